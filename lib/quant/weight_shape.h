// Weights as a row-major matrix: [outputs, inputs, taps]. The outputs fall into groups of equal
// size, and each group reads `inputs` channels of its own.
#ifndef QO_LIB_QUANT_WEIGHT_SHAPE_H
#define QO_LIB_QUANT_WEIGHT_SHAPE_H

#include "quant-opt/support.h"

typedef struct {
  int64_t outputs, inputs, taps, groups;
} qo_weight_shape;

static inline int64_t qo_group_of_output(qo_weight_shape shape, int64_t output) {
  return output / (shape.outputs / shape.groups);
}

#endif
