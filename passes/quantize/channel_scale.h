// Folding a constant that varies only over the output channels into a layer's weights, for the
// convolutions and products of TensorFlow and StableHLO alike.
//
// The functions that take a builder say with qo_decline why they refuse.
#ifndef QO_PASSES_QUANTIZE_CHANNEL_SCALE_H
#define QO_PASSES_QUANTIZE_CHANNEL_SCALE_H

#include "quant-opt/builder.h"

// An op that is linear in its second operand, the weights.
typedef struct {
  MlirOperation op;
  int64_t rank, channel_axis; // Of its result.
  int64_t channels;           // QO_DYNAMIC if the type of the weights does not tell.
  qo_dims weight_axes;        // Those that make up the channels: two for a depthwise filter.
} qo_weighted_op;

// For tf.Conv2D, Conv3D, DepthwiseConv2dNative, MatMul and BatchMatMulV2, stablehlo.convolution,
// and a stablehlo.dot_general whose weights have one free axis. False for any other op, or null; a
// dot_general still gets its `weight_axes`.
bool qo_weighted_op_of(MlirOperation op, qo_weighted_op *out_layer);

// What `constant` holds for each channel, as a vector, if it is an elementwise operand beside the
// layer's result, and neither varies along another axis nor enlarges the result. Looks through
// stablehlo.broadcast_in_dim. Else NULL.
qo_tensor *qo_channel_vector(qo_builder *b, const qo_weighted_op *layer, MlirValue constant);
// Whether `value` is a constant or a broadcast of one, readable or not.
bool qo_is_broadcast_constant(MlirValue value);

// The layer's weights times `factors`, one for each channel. NULL if the weights are no readable
// constant, or would overflow or underflow.
qo_tensor *qo_scaled_weights(qo_builder *b, const qo_weighted_op *layer, qo_tensor *factors);
// A copy of the layer with a constant of its own, so that others that share its weights keep them.
MlirValue qo_build_with_weights(qo_builder *b, const qo_weighted_op *layer, qo_tensor *weights,
                                MlirType type);

#endif
