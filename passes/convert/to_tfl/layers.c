// Convolutions, pools and products in their general forms, as the builtins that LiteRT has.
#include "dialects/tf/layout.h"
#include "passes/convert/to_tfl/rules.h"

// Zeros, which a bias can be folded into, or a correction.
static MlirValue no_bias(qo_builder *b, int64_t channels) {
  if (channels == QO_DYNAMIC) return qo_tfl_none(b);
  return qo_tfl_tensor(b, qo_fill(qo_builder_workspace(b), QO_F32, QO_DIMS(channels), 0));
}

static MlirAttribute count_attr(qo_builder *b, int64_t value) {
  return qo_i32_attr(b->context, value);
}

// Whether `window` pads the `sizes` that it slides along as SAME does.
static bool pads_same(const qo_window *window, qo_dims sizes) {
  for (int64_t i = 0; i < sizes.count; ++i) {
    int64_t low, high;
    qo_tf_same_padding(sizes.at[i], window->sizes.at[i], window->strides.at[i],
                       window->window_dilations.at[i], &low, &high);
    if (low != window->low.at[i] || high != window->high.at[i]) return false;
  }
  return true;
}

static bool pads(const qo_window *window) {
  return !qo_dims_all_equal(window->low, 0) || !qo_dims_all_equal(window->high, 0);
}

// For the batch and the channels.
static qo_dims with_ends(qo_dims spatial, int64_t value) {
  return qo_dims_concat(qo_dims_insert(spatial, 0, value), QO_DIMS(value));
}

//===--- Convolutions -------------------------------------------------------------------------===//

MlirValue qo_tfl_convolve_transposed(qo_builder *b, MlirValue x, MlirValue filter, MlirValue shape,
                                     qo_dims strides, const char *padding, MlirType type) {
  return qo_build(b, "tfl.transpose_conv", type,
                  QO_VALUES(shape, filter, x, no_bias(b, qo_dim(qo_type(filter), 0))),
                  QO_ATTRS({"padding", qo_string_attr(b->context, padding)},
                           {"stride_h", count_attr(b, strides.at[0])},
                           {"stride_w", count_attr(b, strides.at[1])}));
}

// With its input dilated, a convolution is the transpose of a strided one, whose filter is turned
// around. Other edges than those of SAME are cut from all that the filter reaches.
static MlirValue convolve_dilated_input(qo_builder *b, MlirValue x, MlirValue filter,
                                        const qo_window *window, MlirType type) {
  for (int64_t axis = 0; axis < 2; ++axis)
    filter = QO_TFL(b, "tfl.reverse_v2", filter, qo_tfl_ints(b, QO_DIMS(axis)));
  filter = qo_tfl_transpose(b, filter, QO_DIMS(3, 0, 1, 2));
  qo_dims strides = window->input_dilations, shape = qo_shape(type), whole = shape;
  qo_dims low = qo_dims_filled(4, 0), high = low;
  bool is_same = true;
  for (int64_t i = 0; i < 2; ++i) {
    int64_t size = qo_dim(qo_type(x), i + 1), reach = window->sizes.at[i] - 1, before, after;
    whole.at[i + 1] = (size - 1) * strides.at[i] + 1 + reach;
    low.at[i + 1] = window->low.at[i] - reach;
    high.at[i + 1] = window->high.at[i] - reach;
    qo_tf_same_padding(shape.at[i + 1], reach + 1, strides.at[i], 1, &before, &after);
    is_same &= shape.at[i + 1] == size * strides.at[i] && before == -low.at[i + 1];
  }
  if (is_same)
    return qo_tfl_convolve_transposed(b, x, filter, qo_tfl_ints(b, shape), strides, "SAME", type);
  MlirValue y = qo_tfl_convolve_transposed(b, x, filter, qo_tfl_ints(b, whole), strides, "VALID",
                                           qo_with_shape(type, whole));
  return qo_tfl_pad(b, y, (MlirValue){0}, low, high);
}

// With the channels last, and a filter in the order spatial..., input, output.
static MlirValue convolve(qo_builder *b, MlirValue x, MlirValue filter, const qo_window *window,
                          int64_t groups, MlirType type) {
  if (!qo_dims_all_equal(window->input_dilations, 1))
    return convolve_dilated_input(b, x, filter, window, type);
  int64_t axes = window->sizes.count, outputs = qo_dim(qo_type(filter), -1);
  bool is_same = pads(window) && pads_same(window, qo_dims_slice(qo_value_shape(x), 1, axes + 1));
  if (!is_same)
    x = qo_tfl_pad(b, x, (MlirValue){0}, with_ends(window->low, 0), with_ends(window->high, 0));
  bool is_depthwise = groups > 1 && qo_dim(qo_type(filter), -2) == 1;
  if (axes == 2)
    filter = qo_tfl_transpose(b, filter, is_depthwise ? QO_DIMS(2, 0, 1, 3) : QO_DIMS(3, 0, 1, 2));
  const char *name = axes == 3      ? "tfl.conv_3d"
                     : is_depthwise ? "tfl.depthwise_conv_2d"
                                    : "tfl.conv_2d";
  MlirValue y =
      qo_build(b, name, type, QO_VALUES(x, filter, no_bias(b, outputs)),
               QO_ATTRS({"padding", qo_string_attr(b->context, is_same ? "SAME" : "VALID")}));
  if (is_depthwise) qo_set_attr(b, qo_def(y), "depth_multiplier", count_attr(b, outputs / groups));
  for (int64_t i = 0; i < axes; ++i) {
    char letter = "dhw"[3 - axes + i];
    qo_set_attr(b, qo_def(y), qo_arena_printf(b->arena, "stride_%c", letter),
                count_attr(b, window->strides.at[i]));
    qo_set_attr(b, qo_def(y), qo_arena_printf(b->arena, "dilation_%c_factor", letter),
                count_attr(b, window->window_dilations.at[i]));
  }
  return y;
}

static qo_window with_leading_axis(qo_window window) {
  qo_dims *ones[] = {&window.sizes, &window.strides, &window.input_dilations,
                     &window.window_dilations};
  for (int64_t i = 0; i < QO_COUNT(ones); ++i) *ones[i] = qo_dims_insert(*ones[i], 0, 1);
  window.low = qo_dims_insert(window.low, 0, 0);
  window.high = qo_dims_insert(window.high, 0, 0);
  return window;
}

static const char *check_convolution(MlirValue x, MlirValue filter, const qo_convolution *plan,
                                     MlirType type) {
  int64_t axes = qo_value_rank(x) - 2;
  const qo_window *window = &plan->window;
  if (!qo_is_f32(qo_type(x)) || !qo_is_f32(qo_type(filter)) || !qo_is_f32(type))
    return "it is not in f32";
  if (axes < 1 || axes > 3 || !qo_has_static_shape(qo_type(filter)) || plan->batch_groups > 1 ||
      !qo_dims_all_equal(plan->reversal, 0) || (axes == 3 && plan->feature_groups > 1))
    return "no builtin has such a filter";
  if (axes == 1 && qo_tfl_dynamic_size_count(qo_value_shape(x)) > 1)
    return "several sizes are dynamic";
  bool is_transposed = !qo_dims_all_equal(window->input_dilations, 1);
  if (is_transposed &&
      (axes == 3 || plan->feature_groups > 1 || !qo_has_static_shape(qo_type(x)) ||
       !qo_dims_all_equal(window->strides, 1) || !qo_dims_all_equal(window->window_dilations, 1)))
    return "no builtin dilates its input in this way";
  return NULL;
}

MlirValue qo_tfl_convolve(qo_builder *b, MlirValue x, MlirValue filter, qo_convolution plan,
                          MlirType type) {
  const char *reason = check_convolution(x, filter, &plan, type);
  if (reason) return qo_no_builtin(b, reason);
  x = qo_tfl_transpose(b, x, plan.input_layout);
  filter = qo_tfl_transpose(b, filter, plan.filter_layout);
  qo_dims shape = qo_dims_pick(qo_shape(type), plan.output_layout);
  plan.window.sizes = qo_dims_slice(qo_value_shape(filter), 0, shape.count - 2);
  MlirValue y;
  if (shape.count == 3) {
    qo_window window = with_leading_axis(plan.window);
    x = qo_tfl_reshape(b, x, qo_dims_insert(qo_value_shape(x), 1, 1));
    filter = qo_tfl_reshape(b, filter, qo_dims_insert(qo_value_shape(filter), 0, 1));
    y = convolve(b, x, filter, &window, plan.feature_groups,
                 qo_with_shape(type, qo_dims_insert(shape, 1, 1)));
    y = qo_tfl_reshape(b, y, shape);
  } else {
    y = convolve(b, x, filter, &plan.window, plan.feature_groups, qo_with_shape(type, shape));
  }
  return qo_tfl_transpose(b, y, qo_dims_invert_permutation(plan.output_layout));
}

//===--- Pools --------------------------------------------------------------------------------===//

static MlirValue pool_2d(qo_builder *b, const char *name, MlirValue x, qo_dims sizes,
                         qo_dims strides, const char *padding) {
  return qo_build(b, name, QO_INFER, QO_VALUES(x),
                  QO_ATTRS({"padding", qo_string_attr(b->context, padding)},
                           {"filter_height", count_attr(b, sizes.at[0])},
                           {"filter_width", count_attr(b, sizes.at[1])},
                           {"stride_h", count_attr(b, strides.at[0])},
                           {"stride_w", count_attr(b, strides.at[1])}));
}

static bool slides_along(const qo_window *window, int64_t axis) {
  return window->sizes.at[axis] > 1 || window->strides.at[axis] > 1;
}

MlirValue qo_tfl_pool(qo_builder *b, const char *name, MlirValue x, qo_window window,
                      const double *fill) {
  qo_dims shape = qo_value_shape(x);
  bool is_2d = shape.count == 4 && !slides_along(&window, 0) && !slides_along(&window, 3);
  bool is_average = qo_str_eq(name, "tfl.average_pool_2d");
  bool is_same = pads(&window) && pads_same(&window, shape) && !(is_average && fill);
  if (!qo_is_f32(qo_type(x)) || !qo_dims_all_equal(window.input_dilations, 1) ||
      !qo_dims_all_equal(window.window_dilations, 1) || (pads(&window) && !is_same && !fill) ||
      (!is_2d && (shape.count < 2 || slides_along(&window, 0) ||
                  !qo_dims_are_static(qo_dims_slice(shape, 1, shape.count)))))
    return qo_no_builtin(b, "no builtin has such a window");
  if (fill && !is_same) x = qo_tfl_pad(b, x, qo_tfl_scalar(b, x, *fill), window.low, window.high);
  const char *padding = is_same ? "SAME" : "VALID";
  if (is_2d)
    return pool_2d(b, name, x, qo_dims_slice(window.sizes, 1, 3),
                   qo_dims_slice(window.strides, 1, 3), padding);
  for (int64_t axis = 1; axis < shape.count; ++axis) {
    if (!slides_along(&window, axis)) continue;
    shape = qo_value_shape(x);
    x = qo_tfl_reshape(b, x,
                       QO_DIMS(qo_dims_product(qo_dims_slice(shape, 0, axis)), shape.at[axis], 1,
                               qo_dims_product(qo_dims_slice(shape, axis + 1, shape.count))));
    x = pool_2d(b, name, x, QO_DIMS(window.sizes.at[axis], 1), QO_DIMS(window.strides.at[axis], 1),
                padding);
    shape.at[axis] = qo_dim(qo_type(x), 1);
    x = qo_tfl_reshape(b, x, shape);
  }
  return x;
}

//===--- Products -----------------------------------------------------------------------------===//

// x times the transpose of the matrix `weights`.
static MlirValue dense(qo_builder *b, MlirValue x, MlirValue weights) {
  return qo_build(b, "tfl.fully_connected", QO_INFER,
                  QO_VALUES(x, weights, no_bias(b, qo_dim(qo_type(weights), 0))),
                  QO_ATTRS({"keep_num_dims", qo_bool_attr(b->context, qo_value_rank(x) != 2)}));
}

// The sizes of an operand of a product, by what becomes of their axes.
typedef struct {
  qo_dims batch, free, summed;
  qo_dims order; // Its axes, in that order.
} factor;

static factor factor_of(MlirValue x, qo_dims batch, qo_dims summed) {
  qo_dims shape = qo_value_shape(x);
  qo_dims free = qo_dims_complement(qo_dims_concat(batch, summed), shape.count);
  return (factor){qo_dims_pick(shape, batch), qo_dims_pick(shape, free),
                  qo_dims_pick(shape, summed), qo_dims_concat(qo_dims_concat(batch, free), summed)};
}

// As [batch..., rows..., what is summed over].
static MlirValue arrange(qo_builder *b, MlirValue x, const factor *f, qo_dims rows) {
  qo_dims shape = qo_dims_concat(f->batch, rows);
  qo_dims_push(&shape, qo_dims_product(f->summed));
  return qo_tfl_reshape(b, qo_tfl_transpose(b, x, f->order), shape);
}

static MlirValue as_matrices(qo_builder *b, MlirValue x, const factor *f) {
  return arrange(b, x, f, QO_DIMS(qo_dims_product(f->free)));
}

static bool is_stored(MlirValue x) {
  MlirOperation op = qo_def(x);
  return qo_is_constant_op(op) || (qo_operand_count(op) == 1 && is_stored(qo_operand(op, 0)));
}

MlirValue qo_tfl_contract(qo_builder *b, MlirValue x, MlirValue y, qo_contraction pairs,
                          MlirType type) {
  if (!qo_is_f32(qo_type(x)) || !qo_is_f32(qo_type(y)) || !qo_is_f32(type))
    return qo_no_builtin(b, "it is not in f32");
  factor lhs = factor_of(x, pairs.lhs_batching, pairs.lhs_contracting);
  factor rhs = factor_of(y, pairs.rhs_batching, pairs.rhs_contracting);
  bool is_plain = lhs.summed.count == 1 && rhs.free.count == 1 &&
                  (lhs.free.count == 1 || (lhs.batch.count == 0 && lhs.free.count > 0));
  if (!is_plain && (qo_tfl_dynamic_size_count(qo_value_shape(x)) > 1 ||
                    qo_tfl_dynamic_size_count(qo_value_shape(y)) > 1 ||
                    qo_tfl_dynamic_size_count(qo_shape(type)) > 1))
    return qo_no_builtin(b, "several sizes are dynamic");
  if (lhs.batch.count > 3) return qo_no_builtin(b, "it has more than 3 batch axes");

  MlirValue product;
  if (lhs.batch.count > 0) {
    MlirValue rows = as_matrices(b, x, &lhs), columns = as_matrices(b, y, &rhs);
    qo_dims swap = qo_dims_swap_last_two(lhs.batch.count + 2);
    product = QO_TFL(b, "tfl.batch_matmul", rows, qo_tfl_transpose(b, columns, swap));
  } else if (is_stored(x) && !is_stored(y)) {
    MlirValue rows = as_matrices(b, y, &rhs);
    product = qo_tfl_transpose(b, dense(b, rows, as_matrices(b, x, &lhs)), QO_DIMS(1, 0));
  } else {
    MlirValue rows = arrange(b, x, &lhs, lhs.free.count ? lhs.free : QO_DIMS(1));
    product = dense(b, rows, as_matrices(b, y, &rhs));
  }
  return qo_tfl_dynamic_size_count(qo_shape(type)) > 1 ? product
                                                       : qo_tfl_reshape(b, product, qo_shape(type));
}

MlirValue qo_tfl_real_fft(qo_builder *b, MlirValue x, int64_t length, MlirType type) {
  qo_dims shape = qo_shape(type);
  if (length < 2 || (length & (length - 1)) || !qo_is_f32(qo_type(x)) || shape.count < 1 ||
      qo_value_rank(x) != shape.count || qo_tfl_dynamic_size_count(qo_value_shape(x)) > 1)
    return qo_no_builtin(b, "the builtin takes f32, and lengths that are powers of two");
  x = qo_tfl_reshape(b, x, qo_dims_insert(qo_value_shape(x), shape.count - 1, 1));
  MlirValue y =
      qo_build(b, "tfl.rfft2d", qo_with_shape(type, qo_dims_insert(shape, shape.count - 1, 1)),
               QO_VALUES(x, qo_tfl_ints(b, QO_DIMS(1, length))), QO_NO_ATTRS);
  return qo_tfl_reshape(b, y, shape);
}
