// The kinds of values that the verifier makes up.
#ifndef QO_LIB_DEBUG_NUMERICS_RECIPES_H
#define QO_LIB_DEBUG_NUMERICS_RECIPES_H

#include "lib/debug/numerics/edges.h"

// Each keeps to one order of magnitude where it can, since a tensor's large elements widen the
// tolerance of its small ones.
typedef enum {
  QO_UNIT_VALUES,     // In [-1, 1).
  QO_LARGE_VALUES,    // In [-8, 8), past the bound of a ReLU6.
  QO_POSITIVE_VALUES, // They get through roots and logarithms.
  QO_BOUND_VALUES,    // At and beside the function's bounds.
  QO_TIE_VALUES,      // Whole numbers and halves, and zeros of both signs.
  QO_WIDE_VALUES,     // Past the range of 8 bits, and of a float's exponential.
  QO_NOT_FINITE_VALUES,
  QO_NEGATIVE_VALUES,
  QO_LEVEL_VALUES, // What a scale or an offset of the function turns into a tie or a bound.
  QO_ZERO_VALUES,
  QO_HUGE_VALUES, // Past the range of 32 bits. For integers, the ends of their type.
  QO_SMALL_VALUES,
  QO_RECIPE_COUNT,
} qo_recipe;

// The stored values of `type`, whose shape is static. NULL if it has none that can be made up.
qo_tensor *qo_make_up_values(qo_workspace *ws, MlirType type, qo_recipe recipe,
                             const qo_edges *edges, uint64_t seed);

#endif
