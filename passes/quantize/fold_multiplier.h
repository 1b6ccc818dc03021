// Folding a constant multiplier into the weights before it, in any dialect.
#ifndef QO_PASSES_QUANTIZE_FOLD_MULTIPLIER_H
#define QO_PASSES_QUANTIZE_FOLD_MULTIPLIER_H

#include "passes/quantize/weighted_op.h"

// scaling(shift(layer(x, w), bias), multiplier)
typedef struct {
  qo_weighted_op layer;
  MlirOperation shift;      // A sum or a difference, or null.
  MlirOperation scaling;    // A product or a quotient.
  int64_t bias, multiplier; // Operands of those two.
} qo_scaled_layer;

// A sum and a product may have their operands in either order.
bool qo_match_scaled_layer(MlirOperation scaling, qo_scaled_layer *out_match);

// (layer(x, w) + bias) * m -> layer(x, w * m) + bias * m
// The layer and the shift stay the same ops. With `takes_any_operands` the weights and the bias
// need not be constants, and weights between symmetric casts get other scales. For a pattern: it
// says with qo_decline why it changes nothing.
bool qo_fold_multiplier(qo_builder *b, const qo_scaled_layer *match, bool takes_any_operands);

#endif
