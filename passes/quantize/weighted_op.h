// The channels of an op with weights, and constants that vary only over them.
//
// The functions that take a builder say with qo_decline why they refuse.
#ifndef QO_PASSES_QUANTIZE_WEIGHTED_OP_H
#define QO_PASSES_QUANTIZE_WEIGHTED_OP_H

#include "lib/quant/params.h"
#include "quant-opt/builder.h"
#include "quant-opt/description.h"

typedef struct {
  MlirOperation op;
  int64_t input, weights; // Operands.
  qo_weight_axes axes;
  int64_t scale_axis; // The first axis of the weights that is in the result alone, or QO_NO_AXIS.
  // These are about the last such axis.
  int64_t channel_axis; // Of the result.
  qo_dims weight_axes;  // Those that make up the channels: two for a depthwise filter.
  int64_t channels;     // QO_DYNAMIC if the weights' type does not tell, or if there are more axes.
} qo_weighted_op;

// False for null, for an op of another role than QO_ROLE_WEIGHTED, and if its axes are unknown.
bool qo_weighted_op_of(MlirOperation op, qo_weighted_op *out_layer);
// Whether it slides its weights over its input, as a convolution does.
bool qo_has_window(const qo_weighted_op *layer);
// Whether each output channel reads only one input channel, in a window.
static inline bool qo_is_depthwise(const qo_weighted_op *layer) {
  return layer->weight_axes.count > 1;
}
// A vector with a value for each channel, shaped to broadcast against the weights.
qo_tensor *qo_along_weights(qo_workspace *ws, const qo_weighted_op *layer, qo_tensor *vector);

// Whether `value` is a constant or a broadcast of one, readable or not.
bool qo_is_broadcast_constant(MlirValue value);
// The constant that is operand `index` of the elementwise `user`, with the rank `rank` of the
// result, and size 1 along the axes where it only repeats. NULL if it is none.
qo_tensor *qo_elementwise_constant(qo_builder *b, MlirOperation user, int64_t index, int64_t rank);
// What that holds for each channel, as a vector, where the other operand is laid out as the layer's
// result. NULL if it varies along another axis, or enlarges the result.
qo_tensor *qo_channel_vector(qo_builder *b, const qo_weighted_op *layer, MlirOperation user,
                             int64_t index);
// The range that the activation `op` leaves as it is in every element. False unless its bounds are
// constants.
bool qo_tightest_bounds(qo_builder *b, MlirOperation op, qo_range *out_bounds);
// Gives `user` another such constant, which broadcasts against its result as in NumPy.
void qo_set_elementwise_constant(qo_builder *b, MlirOperation user, int64_t index,
                                 qo_tensor *values);
// Gives `op` a constant of its own, so that others that share the old one keep it.
void qo_set_constant_operand(qo_builder *b, MlirOperation op, int64_t index, qo_tensor *values);

#endif
