// Bringing the bias, the multiplier and the activation of a layer next to it, past ops that only
// move its elements.
#ifndef QO_PASSES_QUANTIZE_HOISTING_H
#define QO_PASSES_QUANTIZE_HOISTING_H

#include "quant-opt/builder.h"

// How an op moves the elements of its first operand.
typedef struct {
  bool is_reshape;
  // Otherwise, for each axis of the result, the operand's axis that it is in full, or QO_NO_AXIS.
  qo_dims sources;
} qo_move;
// False for an op that nothing is to pass. Its operand and its result have a rank.
typedef bool qo_read_move(MlirOperation op, qo_move *out_move);

// op(move(layer), c) -> move(op(layer, c')), for any number of moves
// The body of a pattern for any op. `op` is arithmetic with a constant that comes to lie along the
// layer's channels, or an activation.
bool qo_hoist_to_layer(qo_builder *b, MlirOperation op, qo_read_move *read_move);

#endif
