// Convolutions.
#include "dialects/tf/layout.h"
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"
#include "lib/tensor/shapes.h"

static bool infer_convolution(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t rank = qo_tf_image_rank(op);
  qo_tf_geometry geometry;
  qo_tf_set_elements(types, op, 0);
  return qo_tf_conv_geometry(op, qo_tf_operand_shape_or(op, 0, rank),
                             qo_tf_operand_shape_or(op, 1, rank), &geometry, error) &&
         qo_tf_set_shape(types, geometry.result_shape, error);
}

// The input and the result in the op's data format, and the filter in HWIO.
static qo_convolution convolution_of(MlirOperation op, int64_t rank, qo_window window) {
  qo_dims layout = qo_image_layout(0, qo_tf_spatial_axes(op, rank), qo_tf_channel_axis(op, rank));
  return (qo_convolution){.input_layout = layout, .output_layout = layout, .window = window};
}

// A filter for fewer channels than the input has makes groups. A depthwise one makes a group of
// each.
bool qo_tf_plan_convolution(MlirOperation op, qo_dims input, qo_dims *filter,
                            qo_convolution *out_plan, qo_error *error) {
  qo_tf_geometry geometry;
  if (!qo_tf_conv_geometry(op, input, *filter, &geometry, error)) return false;
  int64_t rank = input.count;
  if (qo_is(op, "tf.DepthwiseConv2dNative")) *filter = qo_tf_grouped_filter(*filter);
  *out_plan = convolution_of(op, rank, geometry.window);
  out_plan->feature_groups = input.at[qo_tf_channel_axis(op, rank)] / filter->at[rank - 2];
  return true;
}

static bool evaluate_convolution(qo_eval *e, MlirOperation op) {
  qo_tensor *input = qo_input(e, 0), *filter = qo_input(e, 1);
  qo_dims taps = filter->shape;
  qo_convolution plan;
  if (!qo_tf_plan_convolution(op, input->shape, &taps, &plan, e->error)) return false;
  return qo_return(e,
                   qo_convolve(e->ws, input, qo_reshape(e->ws, filter, taps), &plan, input->dtype));
}

// The transpose of a convolution is one too: over a dilated input, with the filter turned around.
bool qo_tf_plan_transposed_convolution(MlirOperation op, qo_dims shape, qo_dims filter,
                                       qo_dims input, qo_convolution *out_plan, qo_error *error) {
  qo_tf_geometry forward;
  if (qo_dims_product(shape) == QO_DYNAMIC)
    return qo_fail(error, "%s is no shape", qo_dims_format(shape).text);
  if (!qo_tf_conv_geometry(op, shape, filter, &forward, error)) return false;
  int64_t rank = shape.count;
  if (!qo_dims_equal(forward.result_shape, input) ||
      shape.at[qo_tf_channel_axis(op, rank)] != filter.at[rank - 2])
    return qo_fail(error, "convolving %s with %s, without groups, does not give %s",
                   qo_dims_format(shape).text, qo_dims_format(filter).text,
                   qo_dims_format(input).text);

  const qo_window *old = &forward.window;
  qo_window window = {.input_dilations = old->strides, .window_dilations = old->window_dilations};
  qo_dims axes = qo_tf_spatial_axes(op, rank);
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t covered = (input.at[axes.at[i]] - 1) * old->strides.at[i] + 1;
    qo_dims_push(&window.low,
                 (old->sizes.at[i] - 1) * old->window_dilations.at[i] - old->low.at[i]);
    qo_dims_push(&window.high, shape.at[axes.at[i]] + old->low.at[i] - covered);
  }
  *out_plan = convolution_of(op, rank, window);
  out_plan->filter_layout = qo_dims_swap_last_two(rank);
  out_plan->reversal = qo_dims_filled(rank - 2, 1);
  return true;
}

// `sizes` may list only the height and the width.
static qo_dims transposed_shape(MlirOperation op, qo_dims sizes, qo_dims filter, qo_dims input) {
  if (sizes.count != 2 || filter.count != 4 || input.count != 4) return sizes;
  return qo_dims_insert(qo_dims_insert(sizes, 0, input.at[0]), qo_tf_channel_axis(op, 4),
                        filter.at[2]);
}

static bool infer_transposed_convolution(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims sizes;
  if (!qo_tf_partly_known_ints(qo_operand(op, 0), &sizes)) return true;
  qo_dims filter = qo_tf_operand_shape_or(op, 1, 4), input = qo_tf_operand_shape_or(op, 2, 4);
  return qo_tf_set_shape(types, transposed_shape(op, sizes, filter, input), error);
}

static bool evaluate_transposed_convolution(qo_eval *e, MlirOperation op) {
  qo_tensor *filter = qo_input(e, 1), *input = qo_input(e, 2);
  qo_dims shape;
  qo_convolution plan;
  if (!qo_input_dims(e, 0, &shape)) return false;
  shape = transposed_shape(op, shape, filter->shape, input->shape);
  if (!qo_tf_plan_transposed_convolution(op, shape, filter->shape, input->shape, &plan, e->error))
    return false;
  return qo_return(e, qo_convolve(e->ws, input, filter, &plan, input->dtype));
}

// clang-format off
#define WINDOW_2D_ATTRS \
  QO_TF_FORMAT("NHWC", "NCHW"), \
  {"dilations", &qo_int_list_kind, QO_OPTIONAL, "[1, 1, 1, 1]"}, \
  {"explicit_paddings", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  QO_TF_PADDING("SAME", "VALID", "EXPLICIT"), \
  {"strides", &qo_int_list_kind}
// clang-format on

const qo_inherent_def qo_tf_depthwise_attrs[] = {WINDOW_2D_ATTRS, {0}};
const qo_inherent_def qo_tf_conv_2d_attrs[] = {
    WINDOW_2D_ATTRS, {"use_cudnn_on_gpu", &qo_bool_kind, QO_OPTIONAL, "true"}, {0}};

const qo_inherent_def qo_tf_conv_3d_attrs[] = {
    QO_TF_FORMAT("NDHWC", "NCDHW"),
    {"dilations", &qo_int_list_kind, QO_OPTIONAL, "[1, 1, 1, 1, 1]"},
    QO_TF_PADDING("SAME", "VALID"),
    {"strides", &qo_int_list_kind},
    {0}};

static bool filter_axes(MlirOperation op, qo_weight_axes *out_axes) {
  int64_t rank = qo_is(op, "tf.Conv3D") ? 5 : 4, channels = qo_tf_channel_axis(op, rank);
  *out_axes = qo_filter_axes(rank, channels, rank - 2, rank - 1, channels);
  return true;
}

static bool depthwise_filter_axes(MlirOperation op, qo_weight_axes *out_axes) {
  filter_axes(op, out_axes);
  out_axes->in_result.at[2] = out_axes->in_result.at[3];
  return true;
}

#define CONVOLUTION(op_name, kind, more_traits, axes)                                              \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"input", &(kind)}, {"filter", &(kind)}),                                \
  .results = QO_RESULTS({"output", &(kind)}), .infer = infer_convolution,                          \
  .evaluate = evaluate_convolution,                                                                \
  .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = (axes))
#define TRANSPOSED(op_name, kind)                                                                  \
  .name = (op_name), .traits = QO_PURE,                                                            \
  .operands = QO_OPERANDS({"input_sizes", &qo_tf_integers}, {"filter", &(kind)},                   \
                          {"out_backprop", &(kind)}),                                              \
  .results = QO_RESULTS({"output", &(kind)}), .evaluate = evaluate_transposed_convolution

const qo_op_def qo_tf_convolution_ops[] = {
    {CONVOLUTION("tf.Conv2D", qo_tf_numbers, QO_TF_CHECKS_RESULTS, filter_axes),
     .attrs = qo_tf_conv_2d_attrs},
    {CONVOLUTION("tf.Conv3D", qo_tf_floats, QO_TF_CHECKS_RESULTS, filter_axes),
     .attrs = qo_tf_conv_3d_attrs},
    {CONVOLUTION("tf.DepthwiseConv2dNative", qo_tf_floats, 0, depthwise_filter_axes),
     .attrs = qo_tf_depthwise_attrs},
    {TRANSPOSED("tf.Conv2DBackpropInput", qo_tf_numbers), .attrs = qo_tf_conv_2d_attrs,
     .infer = infer_transposed_convolution},
    {TRANSPOSED("tf.Conv3DBackpropInputV2", qo_tf_floats), .attrs = qo_tf_conv_3d_attrs,
     .infer = qo_tf_infer_from_shape_operand,
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .input = 2, .weights = 1)},
    {0},
};
