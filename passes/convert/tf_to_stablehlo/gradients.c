// Gradients of biases, pools, filters and slices; and losses.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/tf/plans.h"

static MlirValue bias(qo_builder *b, MlirOperation op) {
  MlirValue dy = qo_operand(op, 0);
  int64_t rank = qo_value_rank(dy);
  return qo_emit_reduce(b, "add", qo_emit_widened(b, dy),
                        qo_dims_complement(QO_DIMS(qo_tf_channel_axis(op, rank)), rank));
}

static MlirValue max_pool(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), dy = qo_operand(op, 2);
  qo_window window = qo_pool_window(op);
  qo_error error;
  if (!qo_tf_plan_pool_gradient(op, qo_value_shape(x), qo_value_shape(dy), &window, NULL, &error))
    return qo_leave(b, op, "%s", error.message);
  if (!qo_dims_are_static(window.low))
    return qo_leave(b, op, "its padding depends on a dynamic size");
  MlirValue zero = qo_emit_scalar(b, qo_type(x), 0);
  MlirValue dx =
      qo_emit(b, "select_and_scatter", qo_type(x), QO_VALUES(x, dy, zero),
              QO_ATTRS({"window_dimensions", qo_dims_attr(b->context, window.sizes)},
                       {"window_strides", qo_dims_attr(b->context, window.strides)},
                       {"padding", qo_hlo_padding_attr(b->context, window.low, window.high)}));
  MlirBlock select = qo_add_block(b, qo_def(dx), 0, QO_TYPES(qo_type(zero), qo_type(zero)));
  qo_emit_return(
      b, qo_def(dx),
      QO_VALUES(qo_emit_compare(b, "GE", qo_argument(select, 0), qo_argument(select, 1))));
  qo_emit_combiner(b, "add", qo_def(dx), 1);
  return dx;
}

static MlirValue average_pool(qo_builder *b, MlirOperation op) {
  qo_dims shape = qo_shape(qo_result_type(op, 0));
  qo_window window = qo_pool_window(op), transposed;
  qo_error error;
  if (!qo_tf_plan_pool_gradient(op, shape, qo_shape(qo_operand_type(op, 1)), &window, &transposed,
                                &error))
    return qo_leave(b, op, "%s", error.message);
  MlirValue dy = qo_emit_widened(b, qo_operand(op, 1));
  MlirValue shares =
      qo_emit_binary(b, "divide", dy, qo_window_counts(b, op, shape, qo_type(dy), &window));
  qo_dims holes = transposed.input_dilations;
  for (int64_t i = 0; i < holes.count; ++i) --holes.at[i];
  shares = qo_emit_dilate(b, shares, (MlirValue){0}, transposed.low, transposed.high, holes);
  transposed.low = transposed.high = qo_dims_filled(shape.count, 0);
  return qo_emit_reduce_window(b, "add", shares, &transposed);
}

static MlirValue filter(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), dy = qo_operand(op, 2);
  qo_dims shape = qo_shape(qo_result_type(op, 0)), input = qo_value_shape(x),
          gradient = qo_value_shape(dy);
  // The plan does not depend on the batch size.
  input.at[0] = gradient.at[0] = 1;
  if (!qo_dims_are_static(qo_dims_concat(input, gradient)))
    return qo_leave(b, op, "a size other than the batch size is dynamic");
  qo_convolution plan;
  qo_error error;
  if (!qo_tf_plan_filter_gradient(op, input, shape, gradient, &plan, &error))
    return qo_leave(b, op, "%s", error.message);
  qo_dims grouped =
      qo_is(op, "tf.DepthwiseConv2dNativeBackpropFilter") ? qo_tf_grouped_filter(shape) : shape;
  return qo_emit_reshape(
      b, qo_emit_convolution(b, x, dy, &plan, qo_with_shape(qo_type(x), grouped)), shape);
}

static MlirValue strided_slice(qo_builder *b, MlirOperation op) {
  MlirValue dy = qo_operand(op, 4);
  qo_dims bounds[] = {qo_operand_ints(op, 1), qo_operand_ints(op, 2), qo_operand_ints(op, 3)};
  qo_tf_unslicing plan;
  qo_error error;
  if (!qo_tf_plan_slice_gradient(op, qo_shape(qo_result_type(op, 0)), bounds, qo_value_shape(dy),
                                 &plan, &error))
    return qo_leave(b, op, "%s", error.message);
  dy = qo_emit_reverse(b, qo_emit_reshape(b, dy, plan.sizes), plan.reversed);
  return qo_emit_dilate(b, dy, (MlirValue){0}, plan.low, plan.high, plan.interior);
}

//===--- Losses -------------------------------------------------------------------------------===//

static MlirValue l2_loss(qo_builder *b, MlirOperation op) {
  MlirValue squares = QO_FORMULA(b, "x * x", {"x", qo_emit_widened(b, qo_operand(op, 0))});
  return QO_FORMULA(
      b, "sum / 2",
      {"sum", qo_emit_reduce(b, "add", squares, qo_dims_range(0, qo_value_rank(squares)))});
}

// `terms` is the formula of what each class adds to the loss.
static bool cross_entropy(qo_builder *b, MlirValue logits, MlirValue labels, const char *terms,
                          MlirValue *out_results) {
  MlirValue log_p = qo_log_softmax_of(b, logits);
  out_results[0] = qo_emit_reduce(
      b, "add", QO_FORMULA(b, terms, {"log_p", log_p}, {"labels", labels}), QO_DIMS(1));
  out_results[1] = QO_FORMULA(b, "exponential(log_p) - convert(labels, log_p)", {"log_p", log_p},
                              {"labels", labels});
  return true;
}

static bool dense_cross_entropy(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  qo_values x = qo_aligned_operands(b, op);
  return cross_entropy(b, x.at[0], x.at[1], "labels * -log_p", out_results);
}

static bool sparse_cross_entropy(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  MlirValue logits = qo_operand(op, 0), labels = qo_operand(op, 1);
  int64_t classes = qo_dim(qo_type(logits), 1);
  if (classes == QO_DYNAMIC) return qo_cannot_lower(b, op, "its number of classes is dynamic");
  MlirValue all = qo_emit_iota(b, qo_with_shape(qo_type(labels), QO_DIMS(classes)), 0);
  labels = qo_emit_compare(b, "EQ", qo_emit_spread(b, labels, QO_DIMS(0), logits), all);
  return cross_entropy(b, logits, labels, "labels ? -log_p : 0", out_results);
}

const qo_rule qo_gradient_rules[] = {
    {"tf.BiasAddGrad", bias, .takes_complex = true},
    {"tf.MaxPoolGrad", max_pool},
    {"tf.MaxPoolGradV2", max_pool, .constants = QO_AT(3) | QO_AT(4)},
    {"tf.MaxPool3DGrad", max_pool},
    {"tf.AvgPoolGrad", average_pool},
    {"tf.AvgPool3DGrad", average_pool},
    {"tf.Conv2DBackpropFilter", filter},
    {"tf.Conv3DBackpropFilterV2", filter},
    {"tf.DepthwiseConv2dNativeBackpropFilter", filter},
    {"tf.StridedSliceGrad", strided_slice, .constants = QO_AT(1) | QO_AT(2) | QO_AT(3),
     .takes_complex = true},
    {"tf.L2Loss", l2_loss},
    {"tf.SoftmaxCrossEntropyWithLogits", .lower_all = dense_cross_entropy},
    {"tf.SparseSoftmaxCrossEntropyWithLogits", .lower_all = sparse_cross_entropy},
    {0},
};
