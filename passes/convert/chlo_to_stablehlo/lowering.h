// The parts of -chlo-legalize-to-stablehlo. All operands have a rank.
#ifndef QO_PASSES_CONVERT_CHLO_TO_STABLEHLO_LOWERING_H
#define QO_PASSES_CONVERT_CHLO_TO_STABLEHLO_LOWERING_H

#include "passes/stablehlo/build.h"

// The operands of a chlo.broadcast_* op, each in the shape of its result.
qo_values qo_chlo_broadcast_operands(qo_builder *b, MlirOperation op);

// An elementwise function of the floats `x` and `y`, written in a small language:
//
//   a = abs(x); a < 1 ? x * poly(x * x, 1, -0.5) : sign(x) / a
//
// It has C's operators + - * / < > == != ?: and StableHLO's elementwise ops by their names. It can
// call other formulas, `poly(x, c0, c1 ...)` for c0 + c1 * x + ..., and `add_to_bits(x, n)`.
typedef struct {
  const char *name; // Of a CHLO op, without the prefix, or of a part of other formulas.
  const char *text;
  const char *f64_text; // If f64 needs more terms.
  bool keeps_type;      // Otherwise narrower floats are computed in f32.
} qo_formula;

// NULL if there is none.
const qo_formula *qo_chlo_find_formula(const char *name);
// The operands have one shape and one float type. The result may have a wider one.
MlirValue qo_chlo_build_formula(qo_builder *b, const qo_formula *formula, qo_values operands);

#endif
