// The gradients of a convolution.
#include "passes/gradient/rules.h"

#include "dialects/stablehlo/attrs.h"
#include "lib/tensor/shapes.h"

// A convolution with its features last, and without reversal or batch groups.
typedef struct {
  qo_builder *b;
  MlirValue x;      // [images, spatial..., groups * depth]
  MlirValue w;      // [spatial..., depth, groups * columns]
  MlirValue dy;     // [images, spatial..., groups * columns]
  MlirValue filter; // As the op has it, which `w` is transposed from. Weights are large.
  qo_dims filter_layout;
  qo_window window;
  int64_t spatial_rank, groups, depth, columns;
} layer;

static qo_dims spatial_shape(MlirValue x) {
  return qo_dims_slice(qo_value_shape(x), 1, qo_value_rank(x) - 1);
}

static qo_dims around(int64_t first, qo_dims middle, int64_t last) {
  return qo_dims_concat(qo_dims_insert(middle, 0, first), QO_DIMS(last));
}

static int64_t span_of(int64_t size, int64_t dilation) {
  return size ? (size - 1) * dilation + 1 : 0;
}

//===--- At the input -------------------------------------------------------------------------===//

// The filter with its depth and its columns exchanged within each group.
static MlirValue exchanged_filter(const layer *l, qo_dims *out_layout) {
  *out_layout = l->filter_layout;
  if (l->depth == 1 && l->columns == 1) return l->filter;
  *out_layout = qo_dims_pick(l->filter_layout, qo_dims_swap_last_two(l->spatial_rank + 2));
  if (l->groups == 1) return l->filter;
  *out_layout = QO_NO_DIMS;
  qo_dims sizes = l->window.sizes;
  MlirValue w =
      qo_emit_reshape(l->b, l->w, QO_DIMS(qo_dims_product(sizes), l->depth, l->groups, l->columns));
  return qo_emit_reshape(l->b, qo_emit_transpose(l->b, w, QO_DIMS(0, 3, 2, 1)),
                         qo_dims_concat(sizes, QO_DIMS(l->columns, l->groups * l->depth)));
}

// The filter is turned around, and slides over the gradient with the strides as gaps in it.
static MlirValue transposed_convolution(const layer *l) {
  qo_builder *b = l->b;
  const qo_window *w = &l->window;
  int64_t rank = l->spatial_rank;
  qo_convolution plan = {.window = {.strides = w->input_dilations,
                                    .low = w->low,
                                    .high = w->high,
                                    .input_dilations = w->strides,
                                    .window_dilations = w->window_dilations},
                         .feature_groups = l->groups};
  MlirValue filter = exchanged_filter(l, &plan.filter_layout);
  qo_dims sizes = spatial_shape(l->x), outputs = spatial_shape(l->dy), shape = qo_value_shape(l->x);
  bool is_exact = true;
  for (int64_t i = 0; i < rank; ++i) {
    int64_t span = span_of(w->sizes.at[i], w->window_dilations.at[i]);
    qo_dims_push(&plan.reversal, span > 1 ? 1 : 0);
    plan.window.low.at[i] = span - 1 - w->low.at[i];
    if (sizes.at[i] != QO_DYNAMIC && outputs.at[i] != QO_DYNAMIC) {
      plan.window.high.at[i] = span_of(sizes.at[i], w->input_dilations.at[i]) + w->low.at[i] -
                               span_of(outputs.at[i], w->strides.at[i]);
      continue;
    }
    // Enough for the most elements that the last window can leave over.
    plan.window.high.at[i] = span - 1 - w->high.at[i] + w->strides.at[i] - 1;
    shape.at[i + 1] = QO_DYNAMIC;
    is_exact &= w->strides.at[i] == 1;
  }
  MlirValue dx = qo_emit_convolution(b, l->dy, filter, &plan, qo_with_shape(qo_type(l->dy), shape));
  qo_dims zeros = qo_dims_filled(rank + 2, 0);
  return is_exact ? dx : qo_emit_unpad(b, dx, zeros, zeros, l->x);
}

// The same without multiplying the gaps: the positions between two strides each get features of
// their own, from the taps that reach them, and are interleaved afterwards.
static MlirValue convolution_by_phases(const layer *l) {
  qo_builder *b = l->b;
  const qo_window *w = &l->window;
  int64_t rank = l->spatial_rank, phases = qo_dims_product(w->strides);
  qo_dims steps = w->sizes, extra = qo_dims_filled(rank + 2, 0), reach = steps,
          cells = spatial_shape(l->dy), sizes = cells;
  qo_dims split = QO_NO_DIMS, step_axes = QO_NO_DIMS, phase_axes = QO_NO_DIMS,
          interleaved = QO_NO_DIMS;
  for (int64_t i = 0; i < rank; ++i) {
    steps.at[i] = (w->sizes.at[i] + w->strides.at[i] - 1) / w->strides.at[i];
    extra.at[i] = steps.at[i] * w->strides.at[i] - w->sizes.at[i];
    reach.at[i] = steps.at[i] - 1;
    cells.at[i] += reach.at[i];
    sizes.at[i] = cells.at[i] * w->strides.at[i];
    split = qo_dims_concat(split, QO_DIMS(steps.at[i], w->strides.at[i]));
    qo_dims_push(&step_axes, 2 * i);
    qo_dims_push(&phase_axes, 2 * i + 1);
    interleaved = qo_dims_concat(interleaved, QO_DIMS(1 + i, 1 + rank + i));
  }
  MlirValue filter = qo_emit_pad(b, l->w, (MlirValue){0}, qo_dims_filled(rank + 2, 0), extra);
  filter = qo_emit_reshape(b, filter, qo_dims_concat(split, QO_DIMS(l->depth, l->columns)));
  filter = qo_emit_transpose(b, filter,
                             qo_dims_concat(step_axes, around(2 * rank + 1, phase_axes, 2 * rank)));
  filter =
      qo_emit_reshape(b, filter, qo_dims_concat(steps, QO_DIMS(l->columns, phases * l->depth)));

  int64_t images = qo_dim(qo_type(l->dy), 0);
  qo_convolution plan = {.window = {.low = reach, .high = reach},
                         .reversal = qo_dims_filled(rank, 1)};
  MlirValue dx =
      qo_emit_convolution(b, l->dy, filter, &plan,
                          qo_with_shape(qo_type(l->dy), around(images, cells, phases * l->depth)));
  dx = qo_emit_reshape(b, dx, around(images, qo_dims_concat(cells, w->strides), l->depth));
  dx = qo_emit_transpose(b, dx, around(0, interleaved, 2 * rank + 1));
  dx = qo_emit_reshape(b, dx, around(images, sizes, l->depth));
  return qo_emit_unpad(b, dx, around(0, w->low, 0), qo_dims_filled(rank + 2, 0), l->x);
}

static MlirValue input_gradient(const layer *l) {
  const qo_window *w = &l->window;
  bool has_phases = l->groups == 1 && !qo_dims_all_equal(w->strides, 1) &&
                    2 * l->spatial_rank + 2 <= QO_MAX_RANK &&
                    qo_dims_all_equal(qo_dims_concat(w->input_dilations, w->window_dilations), 1) &&
                    qo_dims_are_static(spatial_shape(l->dy));
  return has_phases ? convolution_by_phases(l) : transposed_convolution(l);
}

//===--- At the filter ------------------------------------------------------------------------===//

// After each axis of the input, as far as the last window reaches. A dynamic axis keeps its own.
static qo_dims needed_padding(const layer *l) {
  const qo_window *w = &l->window;
  qo_dims high = w->high, sizes = spatial_shape(l->x), outputs = spatial_shape(l->dy);
  for (int64_t i = 0; i < high.count; ++i)
    if (sizes.at[i] != QO_DYNAMIC && outputs.at[i] != QO_DYNAMIC)
      high.at[i] = span_of(outputs.at[i], w->strides.at[i]) +
                   span_of(w->sizes.at[i], w->window_dilations.at[i]) - 1 -
                   span_of(sizes.at[i], w->input_dilations.at[i]) - w->low.at[i];
  return high;
}

// The gradient slides over the input, whose images and features change places.
static MlirValue correlation(const layer *l) {
  const qo_window *w = &l->window;
  int64_t rank = l->spatial_rank;
  qo_dims spatial = qo_dims_range(1, rank + 1), sizes = spatial_shape(l->x),
          outputs = spatial_shape(l->dy);
  qo_convolution plan = {.input_layout = around(rank + 1, spatial, 0),
                         .filter_layout = qo_dims_concat(spatial, QO_DIMS(0, rank + 1)),
                         .output_layout = around(rank, qo_dims_range(0, rank), rank + 1),
                         .window = {.strides = w->window_dilations,
                                    .low = w->low,
                                    .high = needed_padding(l),
                                    .input_dilations = w->input_dilations,
                                    .window_dilations = w->strides},
                         .batch_groups = l->groups};
  qo_dims shape = qo_value_shape(l->w);
  for (int64_t i = 0; i < rank; ++i)
    if (sizes.at[i] == QO_DYNAMIC || outputs.at[i] == QO_DYNAMIC) shape.at[i] = QO_DYNAMIC;
  MlirValue dw =
      qo_emit_convolution(l->b, l->x, l->dy, &plan, qo_with_shape(qo_type(l->dy), shape));
  return qo_emit_slice(l->b, dw, qo_dims_filled(rank + 2, 0), qo_value_shape(l->w),
                       qo_dims_filled(rank + 2, 1));
}

// A matrix product, which transposes its left factor. With the gradient there, the result has its
// columns first, which can save transposing that. It is in the layout of `filter`.
static MlirValue pointwise_product(const layer *l) {
  qo_builder *b = l->b;
  const qo_window *w = &l->window;
  int64_t rank = l->spatial_rank;
  // For choosing the order, a dynamic batch counts as 1.
  double rows =
      (double)qo_dims_product(spatial_shape(l->dy)) * (double)QO_MAX(qo_dim(qo_type(l->dy), 0), 1);
  qo_dims sizes = qo_value_shape(l->dy);
  sizes.at[rank + 1] = l->depth;
  MlirValue x = qo_emit_pad(b, l->x, (MlirValue){0}, around(0, w->low, 0), around(0, w->high, 0));
  x = qo_emit_slice(b, x, qo_dims_filled(rank + 2, 0), sizes, around(1, w->strides, 1));

  bool has_columns_first =
      l->filter_layout.at[rank + 1] == 0 &&
      rows * (double)(l->columns - l->depth) < (double)l->depth * (double)l->columns;
  MlirValue lhs = has_columns_first ? l->dy : x, rhs = has_columns_first ? x : l->dy;
  qo_dims positions = qo_dims_range(0, rank + 1);
  qo_dims axes = qo_dims_insert(positions, has_columns_first ? 0 : rank + 1, rank + 1);
  qo_contraction pairs = {.lhs_contracting = positions, .rhs_contracting = positions};
  MlirType type =
      qo_with_shape(qo_type(l->dy), QO_DIMS(qo_dim(qo_type(lhs), -1), qo_dim(qo_type(rhs), -1)));
  MlirValue dw = qo_emit_reshape(b, qo_emit_dot(b, lhs, rhs, &pairs, type),
                                 qo_dims_pick(qo_value_shape(l->w), axes));
  return qo_emit_transpose(b, dw, qo_dims_invert_permutation(qo_dims_pick(l->filter_layout, axes)));
}

// A depthwise convolution again, with the gradient as its filter and the images as one more
// spatial axis.
static MlirValue depthwise_correlation(const layer *l) {
  qo_builder *b = l->b;
  const qo_window *w = &l->window;
  qo_dims x = qo_value_shape(l->x), dy = qo_value_shape(l->dy);
  qo_convolution plan = {.window = {.strides = qo_dims_insert(w->window_dilations, 0, 1),
                                    .low = qo_dims_insert(w->low, 0, 0),
                                    .high = qo_dims_insert(needed_padding(l), 0, 0),
                                    .input_dilations = qo_dims_insert(w->input_dilations, 0, 1),
                                    .window_dilations = qo_dims_insert(w->strides, 0, 1)},
                         .feature_groups = l->groups};
  qo_dims shape = around(1, qo_dims_insert(w->sizes, 0, 1), l->groups);
  MlirValue dw = qo_emit_convolution(b, qo_emit_reshape(b, l->x, qo_dims_insert(x, 0, 1)),
                                     qo_emit_reshape(b, l->dy, qo_dims_insert(dy, dy.count - 1, 1)),
                                     &plan, qo_with_shape(qo_type(l->dy), shape));
  return qo_emit_reshape(b, dw, qo_value_shape(l->w));
}

// In the layout of `filter`.
static MlirValue filter_gradient(const layer *l) {
  const qo_window *w = &l->window;
  if (l->groups == 1 && qo_dims_all_equal(w->sizes, 1) &&
      qo_dims_all_equal(w->input_dilations, 1) && qo_dims_are_static(spatial_shape(l->dy)))
    return pointwise_product(l);
  bool is_depthwise = l->depth == 1 && l->columns == 1 && l->spatial_rank + 2 < QO_MAX_RANK &&
                      qo_dims_are_static(qo_dims_concat(spatial_shape(l->x), spatial_shape(l->dy)));
  return qo_emit_transpose(l->b, is_depthwise ? depthwise_correlation(l) : correlation(l),
                           qo_dims_invert_permutation(l->filter_layout));
}

//===--- The rule -----------------------------------------------------------------------------===//

// [groups * images, spatial..., depth] -> [images, spatial..., groups * depth]
static MlirValue groups_to_features(qo_builder *b, MlirValue x, int64_t groups) {
  if (groups == 1) return x;
  int64_t images = qo_dim(qo_type(x), 0) / groups, depth = qo_dim(qo_type(x), -1);
  qo_dims sizes = spatial_shape(x);
  x = qo_emit_reshape(b, x, QO_DIMS(groups, images * qo_dims_product(sizes), depth));
  return qo_emit_reshape(b, qo_emit_transpose(b, x, QO_DIMS(1, 0, 2)),
                         around(images, sizes, groups * depth));
}

static MlirValue groups_to_images(qo_builder *b, MlirValue x, int64_t groups) {
  if (groups == 1) return x;
  int64_t images = qo_dim(qo_type(x), 0), depth = qo_dim(qo_type(x), -1) / groups;
  qo_dims sizes = spatial_shape(x);
  x = qo_emit_reshape(b, x, QO_DIMS(images * qo_dims_product(sizes), groups, depth));
  return qo_emit_reshape(b, qo_emit_transpose(b, x, QO_DIMS(1, 0, 2)),
                         around(groups * images, sizes, depth));
}

static bool differentiate_convolution(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  qo_convolution plan = qo_hlo_convolution_of(op);
  if (qo_is(op, "stablehlo.dynamic_conv")) {
    qo_dims pairs;
    if (!qo_const_dims(qo_operand(op, 2), &pairs))
      return qo_refuse_gradient(g, "its padding is no constant");
    qo_window_set_padding(&plan.window, pairs);
  }
  if (!qo_has_static_shape(qo_operand_type(op, 1)))
    return qo_refuse_gradient(g, "its filter has a dynamic shape");
  if (plan.batch_groups > 1 && !qo_has_static_shape(qo_operand_type(op, 0)))
    return qo_refuse_gradient(g, "it has batch groups and a dynamic shape");
  if (qo_element_count(qo_result_type(op, 0)) == 0 ||
      qo_element_count(qo_operand_type(op, 0)) == 0 ||
      qo_element_count(qo_operand_type(op, 1)) == 0)
    return true;

  layer l = {.b = b,
             .filter_layout = plan.filter_layout,
             .window = plan.window,
             .spatial_rank = plan.reversal.count,
             .groups = QO_MAX(plan.feature_groups, plan.batch_groups)};
  qo_dims reversed = QO_NO_DIMS;
  for (int64_t i = 0; i < l.spatial_rank; ++i)
    if (plan.reversal.at[i]) qo_dims_push(&reversed, plan.filter_layout.at[i]);
  l.x = groups_to_features(b, qo_emit_transpose(b, qo_operand(op, 0), plan.input_layout),
                           plan.batch_groups);
  l.filter = qo_emit_reverse(b, qo_operand(op, 1), reversed);
  l.w = qo_emit_transpose(b, l.filter, plan.filter_layout);
  l.dy = qo_emit_transpose(b, qo_result_gradient(g, 0), plan.output_layout);
  l.window.sizes = qo_dims_slice(qo_value_shape(l.w), 0, l.spatial_rank);
  l.depth = qo_dim(qo_type(l.w), -2);
  l.columns = qo_dim(qo_type(l.w), -1) / l.groups;

  if (qo_needs_gradient(g, 0)) {
    MlirValue dx = groups_to_images(b, input_gradient(&l), plan.batch_groups);
    if (!qo_add_gradient(g, 0,
                         qo_emit_transpose(b, dx, qo_dims_invert_permutation(plan.input_layout))))
      return false;
  }
  return !qo_needs_gradient(g, 1) ||
         qo_add_gradient(g, 1, qo_emit_reverse(b, filter_gradient(&l), reversed));
}

void qo_absorb_filter_transposes(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, "stablehlo.convolution")) {
    MlirOperation transpose = qo_match(qo_operand(op, 1), "stablehlo.transpose");
    if (QO_IS_NULL(transpose)) continue;
    qo_convolution plan = qo_hlo_convolution_of(op);
    plan.filter_layout = qo_dims_pick(qo_attr_dims(transpose, "permutation"), plan.filter_layout);
    qo_hlo_conv_dims numbers = qo_hlo_conv_dims_from(&plan, plan.filter_layout.count);
    qo_set_attr(b, op, "dimension_numbers", qo_hlo_conv_attr(b->context, &numbers));
    qo_set_operand(b, op, 1, qo_operand(transpose, 0));
  }
}

const qo_gradient_rule qo_convolution_gradients[] = {
    {"stablehlo.convolution", differentiate_convolution},
    {"stablehlo.dynamic_conv", differentiate_convolution},
    {0},
};
