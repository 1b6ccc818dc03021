#include "passes/quantize/channel_scale.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/tf/layout.h"
#include "quant-opt/eval.h"
#include "quant-opt/pattern.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static bool describe_tf_convolution(MlirOperation op, qo_weighted_op *layer) {
  layer->rank = qo_is(op, "tf.Conv3D") ? 5 : 4;
  layer->channel_axis = qo_tf_channel_axis(op, layer->rank);
  layer->weight_axes =
      qo_is(op, "tf.DepthwiseConv2dNative") ? QO_DIMS(2, 3) : QO_DIMS(layer->rank - 1);
  return true;
}

static bool describe_tf_matmul(MlirOperation op, qo_weighted_op *layer) {
  layer->rank = 2;
  layer->channel_axis = 1;
  layer->weight_axes = QO_DIMS(qo_attr_bool(op, "transpose_b") ? 0 : 1);
  return true;
}

static bool describe_tf_batch_matmul(MlirOperation op, qo_weighted_op *layer) {
  int64_t weights_rank = qo_rank(qo_operand_type(op, 1));
  // Without the input's rank, this is the least that the result has.
  layer->rank = QO_MAX(qo_rank(qo_operand_type(op, 0)), weights_rank);
  layer->channel_axis = layer->rank - 1;
  layer->weight_axes = QO_DIMS(weights_rank - (qo_attr_bool(op, "adj_y") ? 2 : 1));
  return weights_rank >= 2;
}

static bool describe_convolution(MlirOperation op, qo_weighted_op *layer) {
  qo_hlo_conv_dims dims = qo_hlo_conv_dims_of(op);
  layer->rank = dims.output_spatial.count + 2;
  layer->channel_axis = dims.output_feature;
  layer->weight_axes = QO_DIMS(dims.kernel_output_feature);
  return true;
}

static bool describe_dot_general(MlirOperation op, qo_weighted_op *layer) {
  qo_contraction dims = qo_hlo_contraction_of(op);
  layer->rank = qo_rank(qo_result_type(op, 0));
  layer->channel_axis = layer->rank - 1;
  layer->weight_axes = qo_dims_complement(qo_dims_concat(dims.rhs_batching, dims.rhs_contracting),
                                          qo_rank(qo_operand_type(op, 1)));
  return layer->rank > 0 && layer->weight_axes.count == 1;
}

bool qo_weighted_op_of(MlirOperation op, qo_weighted_op *out_layer) {
  static const struct {
    const char *name;
    bool (*describe)(MlirOperation op, qo_weighted_op *layer);
  } kinds[] = {
      {"tf.Conv2D", describe_tf_convolution},
      {"tf.Conv3D", describe_tf_convolution},
      {"tf.DepthwiseConv2dNative", describe_tf_convolution},
      {"tf.MatMul", describe_tf_matmul},
      {"tf.BatchMatMulV2", describe_tf_batch_matmul},
      {"stablehlo.convolution", describe_convolution},
      {"stablehlo.dot_general", describe_dot_general},
  };
  for (int64_t i = 0; i < QO_COUNT(kinds); ++i) {
    if (!qo_is(op, kinds[i].name)) continue;
    *out_layer = (qo_weighted_op){.op = op};
    if (!kinds[i].describe(op, out_layer)) return false;
    qo_dims sizes = out_layer->weight_axes;
    for (int64_t j = 0; j < sizes.count; ++j)
      sizes.at[j] = qo_dim(qo_operand_type(op, 1), sizes.at[j]);
    out_layer->channels = qo_dims_product(sizes);
    return true;
  }
  return false;
}

// What a chain of broadcasts starts from. `axes` goes from where the axes of `value` lie in some
// tensor to where the axes of that source do.
static MlirValue skip_broadcasts(MlirValue value, qo_dims *axes) {
  for (MlirOperation op; !QO_IS_NULL(op = qo_match(value, "stablehlo.broadcast_in_dim"));) {
    if (axes) *axes = qo_dims_pick(*axes, qo_attr_dims(op, "broadcast_dimensions"));
    value = qo_operand(op, 0);
  }
  return value;
}

bool qo_is_broadcast_constant(MlirValue value) {
  return qo_is_constant_op(qo_def(skip_broadcasts(value, NULL)));
}

static qo_tensor *refuse(qo_builder *b, const char *reason) {
  qo_decline(b, "%s", reason);
  return NULL;
}

// StableHLO has no implicit broadcasts, so its constants come at full size.
static qo_tensor *drop_repeats(qo_workspace *ws, qo_tensor *values, int64_t axis) {
  qo_tensor *first = qo_slice_axis(ws, values, axis, 0, 1);
  qo_tensor *all_equal = qo_reduce(ws, QO_AND, qo_compare(ws, QO_EQ, values, first),
                                   qo_dims_range(0, values->shape.count));
  return all_equal && qo_tensor_int(all_equal, 0) ? first : values;
}

qo_tensor *qo_channel_vector(qo_builder *b, const qo_weighted_op *layer, MlirValue constant) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirAttribute dense = qo_constant(constant); // A tf.Const can hide its rank.
  int64_t rank = qo_rank(QO_IS_NULL(dense) ? qo_type(constant) : mlirAttributeGetType(dense));
  if (layer->channels == QO_DYNAMIC) return refuse(b, "the number of channels is unknown");
  if (rank < 0) return refuse(b, "the other operand is no readable constant");
  if (rank > layer->rank)
    return refuse(b, "the constant has a higher rank than the layer's result");
  qo_dims axes = qo_dims_range(layer->rank - rank, layer->rank);
  qo_tensor *values = qo_const_tensor(b, skip_broadcasts(constant, &axes));
  if (!values) return refuse(b, "the other operand is no readable constant");

  for (int64_t i = 0; i < values->shape.count; ++i) {
    if (axes.at[i] == layer->channel_axis) continue;
    if (values->shape.at[i] > 1 && qo_in_dialect(layer->op, "stablehlo"))
      values = drop_repeats(ws, values, i);
    if (values->shape.at[i] == 1) continue;
    qo_decline(b, "the constant extends along axis %" PRId64 ", but the channels are axis %" PRId64,
               axes.at[i], layer->channel_axis);
    return NULL;
  }
  if (values->count != 1 && values->count != layer->channels)
    return refuse(b, "the constant has more channels than the layer");
  return qo_broadcast_to(ws, qo_reshape(ws, values, QO_DIMS(values->count)),
                         QO_DIMS(layer->channels));
}

// Whether the largest weight of each channel stays finite, and keeps its precision.
static bool stays_in_range(qo_workspace *ws, const qo_weighted_op *layer, qo_tensor *weights,
                           qo_tensor *factors) {
  if (!qo_dtype_is_float(weights->dtype)) return true;
  double smallest = weights->dtype == QO_F16   ? 0x1p-14
                    : weights->dtype == QO_F64 ? DBL_MIN
                                               : FLT_MIN;
  qo_dims others = qo_dims_complement(layer->weight_axes, weights->shape.count);
  qo_tensor *before = qo_reshape(
      ws, qo_reduce(ws, QO_MAXIMUM, qo_unary(ws, QO_ABS, weights), others), factors->shape);
  qo_tensor *after = qo_multiply(ws, before, factors);
  for (int64_t i = 0; after && i < after->count; ++i) {
    double old = qo_tensor_double(before, i), scaled = fabs(qo_tensor_double(after, i));
    bool is_zeroed = qo_tensor_double(factors, i) == 0;
    if (!isfinite(scaled) || (scaled < smallest && old >= smallest && !is_zeroed)) return false;
  }
  return after;
}

qo_tensor *qo_scaled_weights(qo_builder *b, const qo_weighted_op *layer, qo_tensor *factors) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *weights = qo_const_tensor(b, qo_operand(layer->op, 1));
  if (!factors) return NULL;
  if (!weights) return refuse(b, "the weights are no readable constant");
  if (weights->dtype != factors->dtype || qo_is_quantized(qo_operand_type(layer->op, 1)))
    return refuse(b, "the weights and the result have different element types");
  if (!stays_in_range(ws, layer, weights, factors))
    return refuse(b, "the scaled weights would overflow or underflow");

  qo_dims shape = qo_dims_filled(weights->shape.count, 1);
  for (int64_t i = 0; i < layer->weight_axes.count; ++i)
    shape.at[layer->weight_axes.at[i]] = weights->shape.at[layer->weight_axes.at[i]];
  return qo_compute(ws, qo_multiply(ws, weights, qo_reshape(ws, factors, shape)));
}

MlirValue qo_build_with_weights(qo_builder *b, const qo_weighted_op *layer, qo_tensor *weights,
                                MlirType type) {
  bool is_tf = qo_in_dialect(layer->op, "tf");
  MlirValue old = qo_operand(layer->op, 1);
  qo_position position = qo_position_get(b);
  b->loc = qo_loc(qo_def(old));
  MlirValue constant = qo_build_constant(b, is_tf ? "tf.Const" : "stablehlo.constant",
                                         qo_tensor_attr_as(qo_type(old), weights));
  qo_position_set(b, position);
  MlirOperation copy =
      qo_rebuild(b, layer->op, QO_TYPES(type), QO_VALUES(qo_operand(layer->op, 0), constant));
  if (is_tf) qo_write_defaults(b, copy);
  return qo_result(copy, 0);
}
