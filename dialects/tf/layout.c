#include "dialects/tf/layout.h"

#include <inttypes.h>
#include <string.h>

// Keeps the arithmetic on windows far from overflow.
#define MAX_STEP INT32_MAX

bool qo_tf_is_channels_first(MlirOperation op) {
  const char *format = qo_attr_string(op, "data_format");
  return format && qo_str_starts_with(format, "NC");
}

int64_t qo_tf_channel_axis(MlirOperation op, int64_t rank) {
  return qo_tf_is_channels_first(op) ? 1 : rank - 1;
}

qo_dims qo_tf_spatial_axes(MlirOperation op, int64_t rank) {
  return qo_dims_complement(QO_DIMS(0, qo_tf_channel_axis(op, rank)), rank);
}

void qo_tf_same_padding(int64_t size, int64_t window, int64_t stride, int64_t dilation,
                        int64_t *out_low, int64_t *out_high) {
  *out_low = *out_high = QO_DYNAMIC;
  if (window == QO_DYNAMIC || (size == QO_DYNAMIC && stride > 1)) return;
  int64_t last_step = size != QO_DYNAMIC && size % stride ? size % stride : stride;
  int64_t total = QO_MAX((window - 1) * dilation + 1 - last_step, 0);
  *out_low = total / 2;
  *out_high = total - total / 2;
}

static bool check_steps(const char *name, qo_dims steps, int64_t count, int64_t least,
                        qo_error *error) {
  if (steps.count != count)
    return qo_fail(error, "%s must have %" PRId64 " values, but is %s", name, count,
                   qo_dims_format(steps).text);
  for (int64_t i = 0; i < count; ++i)
    if (steps.at[i] < least || steps.at[i] > MAX_STEP)
      return qo_fail(error, "%s must be between %" PRId64 " and %d, but is %s", name, least,
                     MAX_STEP, qo_dims_format(steps).text);
  return true;
}

// Fills the padding and the result's spatial sizes, given the rest of the window.
static bool slide(MlirOperation op, qo_dims input, qo_tf_geometry *geometry, qo_error *error) {
  qo_window *window = &geometry->window;
  qo_dims axes = qo_tf_spatial_axes(op, input.count), pads = qo_dims_filled(2 * input.count, 0);
  if (qo_attr_is(op, "padding", "EXPLICIT")) pads = qo_attr_dims(op, "explicit_paddings");
  if (!check_steps("explicit_paddings", pads, 2 * input.count, 0, error)) return false;

  bool is_same = qo_attr_is(op, "padding", "SAME");
  geometry->result_shape = input;
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t axis = axes.at[i], size = input.at[axis], taps = window->sizes.at[i];
    int64_t stride = window->strides.at[i], dilation = window->window_dilations.at[i];
    if (taps > MAX_STEP || size > INT64_MAX / 4)
      return qo_fail(error, "axis %" PRId64 " is too large to slide a window along", axis);
    int64_t low = pads.at[2 * axis], high = pads.at[2 * axis + 1];
    if (is_same) qo_tf_same_padding(size, taps, stride, dilation, &low, &high);
    qo_dims_push(&window->low, low);
    qo_dims_push(&window->high, high);

    int64_t *result = &geometry->result_shape.at[axis];
    if (size == QO_DYNAMIC || (taps == QO_DYNAMIC && !is_same)) {
      *result = QO_DYNAMIC;
      continue;
    }
    int64_t room = is_same ? size - 1 : size + low + high - ((taps - 1) * dilation + 1);
    *result = (room + stride) / stride;
    if (*result < 0)
      return qo_fail(error, "a window of %s does not fit into an input of %s",
                     qo_dims_format(window->sizes).text, qo_dims_format(input).text);
  }
  return true;
}

int64_t qo_tf_image_rank(MlirOperation op) { return strstr(qo_name(op), "3D") ? 5 : 4; }

bool qo_tf_conv_geometry(MlirOperation op, qo_dims input, qo_dims filter,
                         qo_tf_geometry *out_geometry, qo_error *error) {
  int64_t rank = qo_tf_image_rank(op);
  if (input.count != rank || filter.count != rank)
    return qo_fail(error, "input and filter must have rank %" PRId64 ", but are %s and %s", rank,
                   qo_dims_format(input).text, qo_dims_format(filter).text);
  qo_dims strides = qo_attr_dims(op, "strides"), dilations = qo_attr_dims(op, "dilations");
  if (!check_steps("strides", strides, rank, 1, error) ||
      !check_steps("dilations", dilations, rank, 1, error))
    return false;

  qo_dims axes = qo_tf_spatial_axes(op, rank);
  *out_geometry = (qo_tf_geometry){.window = {.sizes = qo_dims_slice(filter, 0, rank - 2),
                                              .strides = qo_dims_pick(strides, axes),
                                              .window_dilations = qo_dims_pick(dilations, axes)}};
  if (!slide(op, input, out_geometry, error)) return false;

  int64_t channel_axis = qo_tf_channel_axis(op, rank), channels = input.at[channel_axis];
  int64_t taken = filter.at[rank - 2], given = filter.at[rank - 1];
  bool is_depthwise = qo_str_starts_with(qo_name(op), "tf.DepthwiseConv2dNative");
  if (channels != QO_DYNAMIC && taken != QO_DYNAMIC &&
      (is_depthwise ? channels != taken : taken == 0 || channels % taken))
    return qo_fail(error, "a filter for %" PRId64 " channels does not fit an input with %" PRId64,
                   taken, channels);
  out_geometry->result_shape.at[channel_axis] =
      is_depthwise ? qo_dims_product(QO_DIMS(taken == QO_DYNAMIC ? channels : taken, given))
                   : given;
  return true;
}

qo_dims qo_tf_grouped_filter(qo_dims filter) {
  return QO_DIMS(filter.at[0], filter.at[1], 1, qo_dims_product(qo_dims_slice(filter, 2, 4)));
}

bool qo_tf_pool_geometry(MlirOperation op, qo_dims input, qo_dims sizes, qo_dims strides,
                         qo_tf_geometry *out_geometry, qo_error *error) {
  int64_t rank = qo_tf_image_rank(op);
  if (input.count != rank)
    return qo_fail(error, "the input must have rank %" PRId64 ", but is %s", rank,
                   qo_dims_format(input).text);
  if (!check_steps("ksize", sizes, rank, 1, error) ||
      !check_steps("strides", strides, rank, 1, error))
    return false;

  qo_dims axes = qo_tf_spatial_axes(op, rank), others = qo_dims_complement(axes, rank);
  if (!qo_dims_all_equal(qo_dims_pick(sizes, others), 1) ||
      !qo_dims_all_equal(qo_dims_pick(strides, others), 1))
    return qo_fail(error, "pooling over the batch or the channels is not supported");
  *out_geometry = (qo_tf_geometry){.window = {.sizes = qo_dims_pick(sizes, axes),
                                              .strides = qo_dims_pick(strides, axes),
                                              .window_dilations = qo_dims_filled(axes.count, 1)}};
  return slide(op, input, out_geometry, error);
}

// The extent of `size` elements that lie `dilation` apart.
static int64_t dilate(int64_t size, int64_t dilation) {
  return size ? (size - 1) * dilation + 1 : 0;
}

bool qo_tf_convolved_shape(qo_dims input, qo_dims filter, const qo_convolution *convolution,
                           qo_dims *out_shape, qo_error *error) {
  const qo_window *window = &convolution->window;
  int64_t rank = input.count, count = rank - 2;
  qo_dims layouts[] = {convolution->input_layout, convolution->filter_layout,
                       convolution->output_layout};
  for (int64_t i = 0; i < QO_COUNT(layouts); ++i)
    if (filter.count != rank || layouts[i].count != rank || !qo_dims_is_permutation(layouts[i]))
      return qo_fail(error, "its dimension numbers do not fit an input of %s and a filter of %s",
                     qo_dims_format(input).text, qo_dims_format(filter).text);
  if (!check_steps("the strides", window->strides, count, 1, error) ||
      !check_steps("lhs_dilation", window->input_dilations, count, 1, error) ||
      !check_steps("rhs_dilation", window->window_dilations, count, 1, error))
    return false;
  if (window->low.count != count || window->high.count != count)
    return qo_fail(error, "the padding must have two values for each spatial axis");

  input = qo_dims_pick(input, convolution->input_layout);
  filter = qo_dims_pick(filter, convolution->filter_layout);
  qo_dims shape = qo_dims_filled(rank, QO_DYNAMIC);
  if (input.at[0] != QO_DYNAMIC) shape.at[0] = input.at[0] / QO_MAX(convolution->batch_groups, 1);
  shape.at[rank - 1] = filter.at[rank - 1];
  for (int64_t i = 0; i < count; ++i) {
    qo_dims known = QO_DIMS(input.at[i + 1], filter.at[i], window->low.at[i], window->high.at[i]);
    if (!qo_dims_are_static(known)) continue;
    if (!check_steps("sizes and paddings", known, known.count, -MAX_STEP, error)) return false;
    int64_t room = dilate(input.at[i + 1], window->input_dilations.at[i]) + window->low.at[i] +
                   window->high.at[i] - dilate(filter.at[i], window->window_dilations.at[i]);
    shape.at[i + 1] = room < 0 ? 0 : room / window->strides.at[i] + 1;
  }
  *out_shape = qo_dims_pick(shape, qo_dims_invert_permutation(convolution->output_layout));
  return true;
}
