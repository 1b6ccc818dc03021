// Gradients of pools, and of convolutions with respect to their filters.
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"
#include "lib/tensor/shapes.h"

static bool check_gradient(qo_dims forward, qo_dims dy, qo_error *error) {
  return qo_dims_compatible(forward, dy) ||
         qo_fail(error, "needs a gradient of shape %s, not %s", qo_dims_format(forward).text,
                 qo_dims_format(dy).text);
}

//===--- Pools --------------------------------------------------------------------------------===//

bool qo_tf_plan_pool_gradient(MlirOperation op, qo_dims shape, qo_dims dy, qo_window *window,
                              qo_window *out_transposed, qo_error *error) {
  qo_tf_geometry forward;
  if (!qo_tf_pool_geometry(op, shape, window->sizes, window->strides, &forward, error) ||
      !check_gradient(forward.result_shape, dy, error) ||
      !qo_tf_plan_pool(op, shape, window, error))
    return false;
  if (!out_transposed) return true;
  qo_dims zeros = qo_dims_filled(shape.count, 0), axes = qo_tf_spatial_axes(op, shape.count);
  if (qo_dims_product(qo_dims_pick(forward.result_shape, axes)) < 1)
    return qo_fail(error, "needs images of a static size that give a result");
  *out_transposed = (qo_window){.sizes = window->sizes,
                                .strides = qo_dims_filled(shape.count, 1),
                                .low = zeros,
                                .high = zeros,
                                .input_dilations = window->strides};
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t axis = axes.at[i],
            covered = (forward.result_shape.at[axis] - 1) * window->strides.at[axis] + 1;
    out_transposed->low.at[axis] = window->sizes.at[axis] - 1 - window->low.at[axis];
    out_transposed->high.at[axis] = shape.at[axis] + window->low.at[axis] - covered;
  }
  return true;
}

static bool windows_of(qo_eval *e, MlirOperation op, qo_dims shape, const qo_tensor *dy,
                       qo_window *out_window, qo_window *out_transposed) {
  *out_window =
      (qo_window){.sizes = qo_attr_dims(op, "ksize"), .strides = qo_attr_dims(op, "strides")};
  if (qo_is(op, "tf.MaxPoolGradV2") &&
      (!qo_input_dims(e, 3, &out_window->sizes) || !qo_input_dims(e, 4, &out_window->strides)))
    return false;
  return qo_tf_plan_pool_gradient(op, shape, dy->shape, out_window, out_transposed, e->error);
}

static bool is_no_less(void *ws, int64_t argument_count QO_UNUSED, qo_tensor *const *x,
                       int64_t result_count QO_UNUSED, qo_tensor **out_results) {
  return (*out_results = qo_compare(ws, QO_GE, x[0], x[1])) != NULL;
}

static bool add(void *ws, int64_t argument_count QO_UNUSED, qo_tensor *const *x,
                int64_t result_count QO_UNUSED, qo_tensor **out_results) {
  return (*out_results = qo_add(ws, x[0], x[1])) != NULL;
}

// The first maximum of each window gets its gradient.
static bool evaluate_max_pool(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0), *dy = qo_input(e, 2);
  qo_window window;
  return windows_of(e, op, x->shape, dy, &window, NULL) &&
         qo_return(e,
                   qo_select_and_scatter(e->ws, (qo_body){is_no_less, e->ws}, (qo_body){add, e->ws},
                                         x, dy, qo_scalar_like(e->ws, dy, 0), &window));
}

// The elements of each window share its gradient.
static bool evaluate_average_pool(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *dy = qo_input(e, 1), *zero = qo_scalar_like(ws, dy, 0);
  qo_dims shape;
  qo_window window, transposed;
  if (!qo_input_dims(e, 0, &shape) || !windows_of(e, op, shape, dy, &window, &transposed))
    return false;
  qo_tensor *counts = qo_reduce_window(ws, QO_ADD, qo_fill(ws, dy->dtype, shape, 1), zero, &window);
  return qo_return(e, qo_reduce_window(ws, QO_ADD, qo_divide(ws, dy, counts), zero, &transposed));
}

//===--- Filters ------------------------------------------------------------------------------===//

// `dy` slides over the input as a filter would, while the batch and the channels trade places.
bool qo_tf_plan_filter_gradient(MlirOperation op, qo_dims input, qo_dims filter, qo_dims dy,
                                qo_convolution *out_plan, qo_error *error) {
  qo_tf_geometry forward;
  if (qo_dims_product(filter) < 1)
    return qo_fail(error, "%s is no shape of a filter", qo_dims_format(filter).text);
  if (!qo_tf_conv_geometry(op, input, filter, &forward, error) ||
      !check_gradient(forward.result_shape, dy, error))
    return false;
  int64_t rank = input.count, channels = qo_tf_channel_axis(op, rank);
  qo_dims axes = qo_tf_spatial_axes(op, rank);
  const qo_window *old = &forward.window;
  qo_window window = {
      .strides = old->window_dilations, .low = old->low, .window_dilations = old->strides};
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t reach = (dy.at[axes.at[i]] - 1) * old->strides.at[i] +
                    (old->sizes.at[i] - 1) * old->window_dilations.at[i] + 1;
    qo_dims_push(&window.high, reach - input.at[axes.at[i]] - old->low.at[i]);
  }
  bool is_depthwise = qo_is(op, "tf.DepthwiseConv2dNativeBackpropFilter");
  *out_plan = (qo_convolution){
      .input_layout = qo_image_layout(channels, axes, 0),
      .filter_layout = qo_dims_concat(axes, QO_DIMS(0, channels)),
      .output_layout = qo_image_layout(rank - 2, qo_dims_range(0, rank - 2), rank - 1),
      .window = window,
      .batch_groups = input.at[channels] / (is_depthwise ? 1 : filter.at[rank - 2])};
  return true;
}

static bool evaluate_filter(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0), *dy = qo_input(e, 2);
  qo_dims filter;
  qo_convolution plan;
  if (!qo_input_dims(e, 1, &filter) ||
      !qo_tf_plan_filter_gradient(op, x->shape, filter, dy->shape, &plan, e->error))
    return false;
  return qo_return(e, qo_reshape(e->ws, qo_convolve(e->ws, x, dy, &plan, x->dtype), filter));
}

//===--- Rows ---------------------------------------------------------------------------------===//

// clang-format off
#define MAX_POOL_OPERANDS \
  {"orig_input", &qo_tf_numbers}, {"orig_output", &qo_tf_numbers}, {"grad", &qo_tf_numbers}
// clang-format on

#define GRADIENT(op_name)                                                                          \
  .name = (op_name), .traits = QO_PURE, .results = QO_RESULTS({"output", &qo_tf_numbers})
#define MAX_POOL(op_name)                                                                          \
  GRADIENT(op_name), .infer = qo_tf_infer_like_operand, .evaluate = evaluate_max_pool
#define AVERAGE_POOL(op_name)                                                                      \
  GRADIENT(op_name),                                                                               \
      .operands = QO_OPERANDS({"orig_input_shape", &qo_tf_integers}, {"grad", &qo_tf_floats}),     \
      .infer = qo_tf_infer_from_shape_operand, .evaluate = evaluate_average_pool
#define FILTER(op_name)                                                                            \
  GRADIENT(op_name),                                                                               \
      .operands = QO_OPERANDS({"input", &qo_tf_floats}, {"filter_sizes", &qo_tf_integers},         \
                              {"out_backprop", &qo_tf_floats}),                                    \
      .infer = qo_tf_infer_from_second_operand, .evaluate = evaluate_filter

const qo_op_def qo_tf_window_gradient_ops[] = {
    {MAX_POOL("tf.MaxPoolGrad"), .operands = QO_OPERANDS(MAX_POOL_OPERANDS),
     .attrs = QO_INHERENT(QO_TF_FORMAT("NHWC", "NCHW"), QO_TF_PADDING("SAME", "VALID", "EXPLICIT"),
                          {"explicit_paddings", &qo_int_list_kind, QO_OPTIONAL, "[]"},
                          {"ksize", &qo_int_list_kind}, {"strides", &qo_int_list_kind})},
    {MAX_POOL("tf.MaxPoolGradV2"),
     .operands =
         QO_OPERANDS(MAX_POOL_OPERANDS, {"ksize", &qo_tf_integers}, {"strides", &qo_tf_integers}),
     .attrs = QO_INHERENT(QO_TF_FORMAT("NHWC", "NCHW"), QO_TF_PADDING("SAME", "VALID"))},
    {MAX_POOL("tf.MaxPool3DGrad"), .operands = QO_OPERANDS(MAX_POOL_OPERANDS),
     .attrs = qo_tf_pool_3d_attrs},
    {AVERAGE_POOL("tf.AvgPoolGrad"), .attrs = qo_tf_average_pool_attrs},
    {AVERAGE_POOL("tf.AvgPool3DGrad"), .attrs = qo_tf_pool_3d_attrs},
    {FILTER("tf.Conv2DBackpropFilter"), .attrs = qo_tf_conv_2d_attrs},
    {FILTER("tf.DepthwiseConv2dNativeBackpropFilter"), .attrs = qo_tf_depthwise_attrs},
    {FILTER("tf.Conv3DBackpropFilterV2"), .attrs = qo_tf_conv_3d_attrs},
    {0},
};
