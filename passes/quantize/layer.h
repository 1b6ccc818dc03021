// A layer: an op with weights, then an optional bias and an optional activation, which are
// quantized as one. It is read from the descriptions of those ops. A layer in place (calls.h) is
// one op, its own site, and may be any op that gives its result a scale of its own.
#ifndef QO_PASSES_QUANTIZE_LAYER_H
#define QO_PASSES_QUANTIZE_LAYER_H

#include "lib/quant/params.h"
#include "passes/spelling/calls.h"
#include "passes/spelling/units.h"
#include "quant-opt/description.h"

#define QO_NO_OPERAND (-1)

// activation(add(reshape(main(x, w)), broadcast(bias))). The ops that a layer lacks are null.
typedef struct {
  MlirOperation site;     // What stands for it in the model's graph: a call of `function`.
  MlirOperation function; // Null if the module lacks it. Its name then stands in for the ops.
  MlirOperation main, reshape, broadcast, add, activation;
  const char *op; // The name of `main`, or NULL for no layer.
  qo_role role;   // Of `main`: with weights, or QO_ROLE_ADD for a sum of two activations.
  int64_t input, weights, bias; // Operands of `site`, or QO_NO_OPERAND.
  qo_range bounds;              // What the activation clips to; infinite where it does not.
  bool is_whole; // Whether these ops are all that the function does with its float arguments.
} qo_layer;
typedef QO_LIST(qo_layer) qo_layers;

// `call` may be any op.
qo_layer qo_layer_of(qo_builder *b, MlirOperation call);
// The same without a site. `function` may be null.
qo_layer qo_layer_in(MlirOperation function);
// A layer of that op alone, of which only the name is known.
qo_layer qo_layer_named(const char *op);
// The lifted layers within `root` that are to be quantized, in the order of the text.
qo_layers qo_quantized_layers(qo_builder *b, MlirOperation root);

// False unless `op` is an activation whose bounds are the same constants for all elements.
bool qo_activation_bounds(MlirOperation op, qo_range *out_bounds);

// The axis of the result, and of the bias, that an axis of the weights runs along. QO_NO_AXIS if
// there is none, as for an axis that is summed over.
int64_t qo_result_axis_for(const qo_layer *layer, int64_t weights_axis);
int64_t qo_bias_axis_for(const qo_layer *layer, int64_t weights_axis);
// Those that are summed over; all of them if the axes are unknown.
qo_dims qo_summed_axes(const qo_layer *layer, MlirType weights);
// The first axis of the weights that holds only output channels, or QO_NO_AXIS.
int64_t qo_channel_axis_of(const qo_layer *layer);

//===--- Layers that stay in float ------------------------------------------------------------===//

// Notes why `op`, a lifted call or an op that was not lifted, is not quantized, in words that
// complete "stays in float: ". The first note counts, and --explain shows it too. It is metadata in
// the location of the call's composite, or else of the op, so the IR prints as TensorFlow's does.
// Only a pass on the whole module may write to a composite.
void qo_note_float_reason(qo_builder *b, MlirOperation op, const char *reason);
// The same, but also takes the quantizable mark off `op`, and undoes its repairs (plan.h).
void qo_keep_in_float(qo_builder *b, MlirOperation op, const char *format, ...) QO_PRINTF(3);
// That note, or NULL.
const char *qo_float_reason(qo_builder *b, MlirOperation op);

#endif
