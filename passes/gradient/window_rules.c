// The gradients of pooling.
#include "passes/gradient/rules.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/scalar_regions.h"

// Up to this many, a few passes over whole tensors for each tap beat select_and_scatter.
enum { MAX_UNROLLED_TAPS = 25 };

static qo_dims less_one(qo_dims values) {
  for (int64_t i = 0; i < values.count; ++i) --values.at[i];
  return values;
}

//===--- Sums ---------------------------------------------------------------------------------===//

// Each of the results along `axis` becomes `size` copies, and zeros up to the `stride`.
static MlirValue repeat(qo_builder *b, MlirValue dy, int64_t axis, int64_t size, int64_t stride) {
  qo_dims shape = qo_value_shape(dy), wide = qo_dims_insert(shape, axis + 1, size);
  qo_dims axes = qo_dims_complement(QO_DIMS(axis + 1), wide.count),
          zeros = qo_dims_filled(wide.count, 0), gap = zeros;
  MlirValue sizes = {0};
  if (!qo_dims_are_static(shape)) {
    MlirValue head = qo_emit_sizes(b, dy, qo_dims_range(0, axis + 1)),
              own = qo_emit_ints(b, QO_DIMS(size));
    sizes = qo_emit_concat(
        b, QO_VALUES(head, own, qo_emit_sizes(b, dy, qo_dims_range(axis + 1, shape.count))), 0);
  }
  gap.at[axis + 1] = stride - size;
  shape.at[axis] *= stride;
  dy = qo_emit_broadcast(b, dy, axes, qo_with_shape(qo_type(dy), wide), sizes);
  return qo_emit_reshape(b, qo_emit_pad(b, dy, (MlirValue){0}, zeros, gap), shape);
}

// For each position along `axis` of the padded input, the sum over the windows that hold it.
static MlirValue spread_along(qo_builder *b, MlirValue dy, const qo_window *w, int64_t axis) {
  int64_t size = w->sizes.at[axis], stride = w->strides.at[axis],
          dilation = w->window_dilations.at[axis];
  qo_dims shape = qo_value_shape(dy), reach = qo_dims_filled(shape.count, 0), gaps = reach;
  if (size == 1 && stride == 1) return dy;
  if (shape.at[axis] == 1) stride = size;
  if (size <= stride && dilation == 1 && shape.at[axis] != QO_DYNAMIC && shape.count < QO_MAX_RANK)
    return repeat(b, dy, axis, size, stride);

  reach.at[axis] = (size - 1) * dilation;
  gaps.at[axis] = stride - 1;
  qo_dims sizes = qo_dims_filled(shape.count, 1), dilations = sizes;
  sizes.at[axis] = size;
  dilations.at[axis] = dilation;
  MlirValue padded = qo_emit_dilate(b, dy, (MlirValue){0}, reach, reach, gaps);
  if (shape.at[axis] != QO_DYNAMIC) shape.at[axis] = qo_dim(qo_type(padded), axis) - reach.at[axis];
  MlirValue sums = qo_emit(b, "reduce_window", qo_with_shape(qo_type(dy), shape),
                           QO_VALUES(padded, qo_emit_identity(b, "add", dy)),
                           QO_ATTRS({"window_dimensions", qo_dims_attr(b->context, sizes)},
                                    {"window_dilations", qo_dims_attr(b->context, dilations)}));
  qo_emit_combiner(b, "add", qo_def(sums), 0);
  return sums;
}

//===--- Extremes -----------------------------------------------------------------------------===//

// Both of these give a window's gradient to the first of its extremes in `padded`.

static MlirValue select_and_scatter(qo_builder *b, MlirValue padded, MlirValue dy,
                                    const qo_window *w, qo_binary_op kernel) {
  MlirValue zero = qo_emit_scalar(b, qo_type(dy), 0);
  MlirValue dx = qo_emit(b, "select_and_scatter", qo_type(padded), QO_VALUES(padded, dy, zero),
                         QO_ATTRS({"window_dimensions", qo_dims_attr(b->context, w->sizes)},
                                  {"window_strides", qo_dims_attr(b->context, w->strides)}));
  MlirBlock select = qo_add_block(b, qo_def(dx), 0, QO_TYPES(qo_type(zero), qo_type(zero)));
  qo_emit_return(b, qo_def(dx),
                 QO_VALUES(qo_emit_compare(b, kernel == QO_MAXIMUM ? "GE" : "LE",
                                           qo_argument(select, 0), qo_argument(select, 1))));
  qo_emit_combiner(b, "add", qo_def(dx), 1);
  return dx;
}

static MlirValue tap_by_tap(qo_builder *b, MlirValue padded, MlirValue y, MlirValue dy,
                            const qo_window *w) {
  qo_dims outputs = qo_value_shape(y), starts = outputs, high = outputs;
  MlirValue dx = {0};
  for (int64_t tap = 0; tap < qo_dims_product(w->sizes); ++tap) {
    for (int64_t axis = outputs.count - 1, rest = tap; axis >= 0; rest /= w->sizes.at[axis--]) {
      int64_t position = rest % w->sizes.at[axis];
      starts.at[axis] = position * w->window_dilations.at[axis];
      high.at[axis] = (w->sizes.at[axis] - 1 - position) * w->window_dilations.at[axis];
    }
    MlirValue wins =
        qo_emit_compare(b, "EQ", qo_emit_slice(b, padded, starts, outputs, w->strides), y);
    MlirValue share = QO_FORMULA(b, "wins ? g : 0", {"g", dy}, {"wins", wins});
    dy = QO_FORMULA(b, "wins ? 0 : g", {"g", dy}, {"wins", wins});
    share = qo_emit_dilate(b, share, (MlirValue){0}, starts, high, less_one(w->strides));
    dx = tap ? qo_emit_binary(b, "add", dx, share) : share;
  }
  return dx;
}

static bool slides_along_dynamic_axis(MlirValue y, const qo_window *w) {
  for (int64_t axis = 0; axis < w->sizes.count; ++axis)
    if (qo_dim(qo_type(y), axis) == QO_DYNAMIC &&
        (w->sizes.at[axis] > 1 || w->strides.at[axis] > 1))
      return true;
  return false;
}

static bool differentiate_reduce_window(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  qo_binary_op kernel;
  if (qo_result_count(op) != 1 || !qo_hlo_body_kernel(qo_block(op, 0), &kernel) ||
      (kernel != QO_ADD && kernel != QO_MAXIMUM && kernel != QO_MINIMUM))
    return qo_refuse_gradient(g, "its body is not one add, maximum or minimum");
  if (qo_needs_gradient(g, 1))
    return qo_refuse_gradient(g, "it has no gradient at its initial value");
  MlirValue x = qo_operand(op, 0), y = qo_result(op, 0), dx = qo_result_gradient(g, 0);
  if (qo_dims_contains(qo_value_shape(y), 0)) return true;
  qo_window w = qo_hlo_window_of(op);
  qo_dims interior = less_one(w.input_dilations);
  if (kernel == QO_ADD) {
    for (int64_t axis = 0; axis < w.sizes.count; ++axis) dx = spread_along(b, dx, &w, axis);
    return qo_add_gradient(g, 0, qo_emit_unpad(b, dx, w.low, interior, x));
  }
  bool is_dilated = !qo_dims_all_equal(w.window_dilations, 1),
       is_dynamic = slides_along_dynamic_axis(y, &w);
  if (is_dilated && is_dynamic)
    return qo_refuse_gradient(g, "it has a dilated window and a dynamic size");
  MlirValue padded = qo_emit_convert(
      b, qo_emit_dilate(b, x, qo_operand(op, 1), w.low, w.high, interior), qo_type(y));
  dx = is_dilated || (!is_dynamic && qo_dims_product(w.sizes) <= MAX_UNROLLED_TAPS)
           ? tap_by_tap(b, padded, y, dx, &w)
           : select_and_scatter(b, padded, dx, &w, kernel);
  return qo_add_gradient(g, 0, qo_emit_unpad(b, dx, w.low, interior, x));
}

const qo_gradient_rule qo_window_gradients[] = {
    {"stablehlo.reduce_window", differentiate_reduce_window},
    {0},
};
