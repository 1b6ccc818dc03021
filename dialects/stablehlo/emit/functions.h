// The functions that formulas know beyond StableHLO's ops.
#ifndef QO_DIALECTS_STABLEHLO_EMIT_FUNCTIONS_H
#define QO_DIALECTS_STABLEHLO_EMIT_FUNCTIONS_H

#include <stdbool.h>

// A formula of `x` and `y`.
typedef struct {
  const char *name; // Of a CHLO op, without the prefix, or of a part of other functions.
  const char *text;
  const char *f64_text; // If f64 needs more terms.
  const char *complex_text;
  bool keeps_type; // Otherwise narrower floats are computed in f32.
} qo_hlo_function;

// NULL if there is none.
const qo_hlo_function *qo_hlo_find_function(const char *name);

#endif
