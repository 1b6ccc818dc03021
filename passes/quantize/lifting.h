// Finding fusions and moving them into composites (calls.h). A dialect only says which biases and
// activations it fuses.
#ifndef QO_PASSES_QUANTIZE_LIFTING_H
#define QO_PASSES_QUANTIZE_LIFTING_H

#include "passes/quantize/layer.h"
#include "quant-opt/pattern.h"

// Where a value enters a layer. Two operands stay two arguments, even if they are one value.
typedef struct {
  MlirOperation op;
  int64_t index;
} qo_spot_input;

// The ops that may become one layer. They are matched from the root upwards.
typedef struct {
  qo_fusion fusion;
  MlirOperation root, main_op;
  // What the call takes after the operands of the main op: the bias, then the shape of a reshape.
  // All else that the root depends on, such as the bounds of a clamp, moves into the composite.
  qo_spot_input bias, shape;
} qo_spot;

typedef struct {
  qo_call_kind calls;
  const char *other_dialect; // Whose ops are left to the other kind of call.
  // If `op` applies an activation, or adds a bias, these record that in `spot` and return the value
  // that it applies to. Otherwise they return null. Without them, main ops are lifted alone.
  MlirValue (*match_activation)(MlirOperation op, qo_spot *spot);
  MlirValue (*match_bias)(MlirOperation op, qo_spot *spot);
  // Why the ops are not to be lifted, in words that complete "stays in float: "; or NULL.
  const char *(*refuse)(qo_builder *b, const qo_spot *spot);
} qo_lifting_rules;

// The body of a dialect's pattern, for any op. Lifts the longest fusion that ends in `root`.
bool qo_lift_layer(qo_builder *b, MlirOperation root);

// Applies `patterns` to each function, and notes on the products that they left why they did.
// Functions go in the order of their names and ops from last to first, which numbers composites as
// TensorFlow does.
bool qo_lift_module(qo_builder *b, MlirOperation module, const qo_lifting_rules *rules,
                    const qo_pattern_set *patterns);

#endif
