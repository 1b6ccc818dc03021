// The distinct values of a tensor. Dumps hold dequantized values and no scale, so these are all
// that tells of the grid that they were rounded to.
#ifndef QO_LIB_DEBUG_DIFF_LEVELS_H
#define QO_LIB_DEBUG_DIFF_LEVELS_H

#include "quant-opt/support.h"

enum { QO_LEVEL_SLOT_BITS = 13, QO_MAX_LEVELS = 1024 };

// Start from {0}.
typedef struct {
  uint32_t slots[1 << QO_LEVEL_SLOT_BITS];
  float values[QO_MAX_LEVELS + 1];
  int64_t count; // Stops at QO_MAX_LEVELS + 1.
} qo_level_set;

// Passes over NaNs and infinities.
void qo_level_set_add(qo_level_set *set, const float *values, int64_t count);
// The least distance between two of the values, or 0.
double qo_level_set_step(qo_level_set *set);

#endif
