// The patterns of -stablehlo-aggressive-simplification, by the file that holds them.
#ifndef QO_PASSES_STABLEHLO_TRANSFORMS_SIMPLIFICATION_H
#define QO_PASSES_STABLEHLO_TRANSFORMS_SIMPLIFICATION_H

#include "quant-opt/pattern.h"

extern const qo_pattern *const qo_elementwise_simplifications[];
extern const qo_pattern *const qo_reshaping_simplifications[];
extern const qo_pattern *const qo_slicing_simplifications[];
extern const qo_pattern *const qo_region_simplifications[];
// Also with the ops that have regions. The folder shares them.
extern const qo_pattern *const qo_unused_loop_patterns[];

static inline bool qo_is_empty(MlirType type) {
  return qo_has_static_shape(type) && qo_element_count(type) == 0;
}

#endif
