// Replacing an op without losing what was noted on it, such as its sharding.
//
// Each returns whether it did so, to end a pattern.
#ifndef QO_PASSES_STABLEHLO_TRANSFORMS_REPLACE_H
#define QO_PASSES_STABLEHLO_TRANSFORMS_REPLACE_H

#include "quant-opt/builder.h"

// By a value that is there already, or by a new one. Its op takes over the discardable attributes.
// It is converted if its type says more or less about the shape.
bool qo_forward(qo_builder *b, MlirOperation op, MlirValue value);
// By stablehlo.NAME with the same result type.
bool qo_become(qo_builder *b, MlirOperation op, const char *name, qo_values operands,
               qo_attrs attrs);
// By a constant of `number`. Returns false unless the result is static and not quantized.
bool qo_become_splat(qo_builder *b, MlirOperation op, double number);

// Whether `op`, a new one without regions, would pass the
// verifier of StableHLO. If not, it is erased, and the running pattern declines with the reason.
bool qo_keep_if_valid(qo_builder *b, MlirOperation op);

#endif
