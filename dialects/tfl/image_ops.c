// Pooling and resizing.
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"
#include "dialects/tfl/levels.h"
#include "dialects/tfl/windows.h"

//===--- Pooling ------------------------------------------------------------------------------===//

static bool pool_geometry(MlirOperation op, qo_dims shape, qo_tf_geometry *out_geometry,
                          qo_error *error) {
  qo_dims sizes = QO_DIMS(qo_attr_int(op, "filter_height"), qo_attr_int(op, "filter_width"));
  return qo_tfl_geometry(op, shape, sizes, out_geometry, error);
}

static bool infer_pool(MlirOperation op, MlirType *types, qo_error *error) {
  qo_tf_geometry geometry;
  return pool_geometry(op, qo_tf_operand_shape_or(op, 0, 4), &geometry, error) &&
         qo_tf_set_shape(types, geometry.result_shape, error);
}

static qo_dims over_all_axes(qo_dims spatial, int64_t others) {
  return QO_DIMS(others, spatial.at[0], spatial.at[1], others);
}

static bool window_of(qo_eval *e, MlirOperation op, qo_window *out_window) {
  qo_tf_geometry geometry;
  if (!pool_geometry(op, qo_input(e, 0)->shape, &geometry, e->error)) return false;
  const qo_window *w = &geometry.window;
  *out_window = (qo_window){over_all_axes(w->sizes, 1), over_all_axes(w->strides, 1),
                            over_all_axes(w->low, 0), over_all_axes(w->high, 0)};
  return true;
}

static bool evaluate_max_pool(qo_eval *e, MlirOperation op) {
  qo_window window;
  return window_of(e, op, &window) && qo_return(e, qo_max_pool(e->ws, qo_input(e, 0), &window));
}

static bool evaluate_average_pool(qo_eval *e, MlirOperation op) {
  qo_window window;
  return window_of(e, op, &window) && qo_return(e, qo_average_pool(e->ws, qo_input(e, 0), &window));
}

static bool evaluate_l2_pool(qo_eval *e, MlirOperation op) {
  qo_window window;
  qo_tensor *squares = qo_unary(e->ws, QO_SQUARE, qo_input(e, 0));
  return window_of(e, op, &window) &&
         qo_return(e, qo_unary(e->ws, QO_SQRT, qo_average_pool(e->ws, squares, &window)));
}

// Ties go away from zero.
static qo_tensor *divide_rounding(qo_workspace *ws, qo_tensor *x, qo_tensor *divisor) {
  qo_tensor *half = qo_divide(ws, divisor, qo_scalar_like(ws, divisor, 2));
  return qo_divide(ws, qo_add(ws, x, qo_multiply(ws, qo_unary(ws, QO_SIGN, x), half)), divisor);
}

// The levels of the input are taken for those of the result.
static bool return_levels(qo_eval *e, MlirOperation op, qo_tensor *levels) {
  qo_tensor *zero_point = qo_scalar_int(e->ws, QO_I32, qo_tfl_output_levels(e, op).zero_point);
  return qo_tfl_return_steps(e, op,
                             qo_subtract(e->ws, qo_convert(e->ws, levels, QO_I32), zero_point));
}

static bool max_pool_levels(qo_eval *e, MlirOperation op) {
  return evaluate_max_pool(e, op) && return_levels(e, op, e->outputs[0]);
}

static bool average_pool_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_window window;
  if (!window_of(e, op, &window)) return false;
  qo_tensor *x = qo_input(e, 0), *zero = qo_scalar_int(ws, QO_I32, 0);
  qo_tensor *ones = qo_fill(ws, QO_I32, QO_DIMS(1, x->shape.at[1], x->shape.at[2], 1), 1);
  qo_tensor *sums = qo_reduce_window(ws, QO_ADD, qo_convert(ws, x, QO_I32), zero, &window);
  return return_levels(
      e, op, divide_rounding(ws, sums, qo_reduce_window(ws, QO_ADD, ones, zero, &window)));
}

//===--- Resizing -----------------------------------------------------------------------------===//

enum { PIXEL = 1 << 10 };

// Interpolates along one axis, at positions with 10 fractional bits, which the result gains too.
static qo_tensor *interpolate(qo_workspace *ws, MlirOperation op, qo_tensor *x, int64_t axis,
                              int64_t size) {
  if (!x) return NULL;
  int64_t old_size = x->shape.at[axis],
          ends = qo_attr_bool(op, "align_corners") && size > 1 ? 1 : 0;
  int64_t step = (PIXEL * (old_size - ends) + (size - ends) / 2) / (size - ends);
  int64_t start = qo_attr_bool(op, "half_pixel_centers") ? step / 2 - PIXEL / 2 : 0;
  qo_tensor *below = qo_tensor_new(ws, QO_I64, QO_DIMS(size)),
            *above = qo_tensor_new(ws, QO_I64, QO_DIMS(size));
  qo_tensor *shares = qo_tensor_new(ws, QO_I64, QO_DIMS(size));
  if (!below || !above || !shares) return NULL;
  for (int64_t i = 0; i < size; ++i) {
    int64_t position = QO_MAX(0, QO_MIN(start + i * step, (old_size - 1) * PIXEL));
    ((int64_t *)qo_tensor_data(below))[i] = position / PIXEL;
    ((int64_t *)qo_tensor_data(above))[i] = (position + PIXEL - 1) / PIXEL;
    ((int64_t *)qo_tensor_data(shares))[i] = position % PIXEL;
  }
  qo_tensor *first = qo_take(ws, x, below, axis, 0);
  qo_tensor *rise = qo_subtract(ws, qo_take(ws, x, above, axis, 0), first);
  return qo_add(
      ws, qo_multiply(ws, first, qo_scalar_like(ws, x, PIXEL)),
      qo_multiply(ws, rise, qo_along_axis(ws, qo_convert(ws, shares, x->dtype), axis, 4)));
}

// The pixel before or after each new one along an axis, and its weight.
typedef struct {
  qo_tensor *indices, *weights;
} neighbours;

static void find_neighbours(qo_workspace *ws, MlirOperation op, qo_tensor *x, int64_t axis,
                            int64_t size, neighbours out_both[2]) {
  qo_tensor *zero = qo_scalar(ws, QO_F32, 0),
            *last = qo_scalar(ws, QO_F32, (double)x->shape.at[axis] - 1);
  qo_tensor *positions =
      qo_subtract(ws, qo_tf_source_positions(ws, op, x->shape.at[axis], size),
                  qo_scalar(ws, QO_F32, qo_attr_bool(op, "half_pixel_centers") ? 0.5 : 0));
  qo_tensor *before = qo_clamp(ws, zero, qo_unary(ws, QO_FLOOR, positions), last);
  qo_tensor *after = qo_clamp(ws, zero, qo_unary(ws, QO_CEIL, positions), last);
  qo_tensor *share = qo_along_axis(ws, qo_subtract(ws, positions, before), axis, 4);
  out_both[0] = (neighbours){qo_convert(ws, before, QO_I64),
                             qo_subtract(ws, qo_scalar(ws, QO_F32, 1), share)};
  out_both[1] = (neighbours){qo_convert(ws, after, QO_I64), share};
}

// Unsigned levels are weighed in floats, one corner after the other.
static qo_tensor *weigh_corners(qo_workspace *ws, MlirOperation op, qo_tensor *x, qo_dims size) {
  neighbours rows[2], columns[2];
  find_neighbours(ws, op, x, 1, size.at[0], rows);
  find_neighbours(ws, op, x, 2, size.at[1], columns);
  qo_tensor *sum = qo_scalar(ws, QO_F32, 0);
  for (const neighbours *column = columns; column < columns + 2; ++column) {
    for (const neighbours *row = rows; row < rows + 2; ++row) {
      qo_tensor *corner = qo_convert(
          ws, qo_take(ws, qo_take(ws, x, row->indices, 1, 0), column->indices, 2, 0), QO_F32);
      sum =
          qo_add(ws, sum, qo_multiply(ws, qo_multiply(ws, corner, row->weights), column->weights));
    }
  }
  return qo_add(ws, sum, qo_scalar(ws, QO_F32, 0.5));
}

static bool resize_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0);
  qo_dims size;
  if (!qo_input_dims(e, 1, &size)) return false;
  if (x->shape.count != 4 || x->count == 0 || size.count != 2 || qo_dims_product(size) < 1)
    return qo_eval_error(e, "cannot resize images of %s to %s", qo_dims_format(x->shape).text,
                         qo_dims_format(size).text);
  if (x->dtype == QO_U8) return return_levels(e, op, weigh_corners(ws, op, x, size));
  x = qo_convert(ws, x, x->dtype == QO_I8 ? QO_I32 : QO_I64);
  x = interpolate(ws, op, interpolate(ws, op, x, 2, size.at[1]), 1, size.at[0]);
  if (!x || x->dtype == QO_I64)
    return return_levels(e, op, divide_rounding(ws, x, qo_scalar_like(ws, x, PIXEL * PIXEL)));
  // The same, without a division. Doubled, x is left exact by the multiplier's first rounding.
  x = qo_multiply(ws, x, qo_scalar_like(ws, x, 2));
  return return_levels(e, op, qo_tfl_rescale(ws, x, 0.5 / (PIXEL * PIXEL)));
}

static int64_t bilinear_version(MlirOperation op) {
  return qo_attr_bool(op, "half_pixel_centers") ? 3 : 1;
}

static int64_t nearest_version(MlirOperation op) {
  return qo_attr_bool(op, "align_corners") ? 3 : bilinear_version(op);
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define POOL(op_name, code, ...)                                                                   \
  .operands = QO_OPERANDS({"input"}), .attrs = pool_attrs,                                         \
  QO_TFL_OP(op_name, code, 5, .infer = infer_pool, __VA_ARGS__)

static const qo_inherent_def pool_attrs[] = {QO_TFL_PADDING(0),
                                             QO_TFL_COUNT(1, "stride_w", 0),
                                             QO_TFL_COUNT(2, "stride_h", 0),
                                             QO_TFL_COUNT(3, "filter_width", 0),
                                             QO_TFL_COUNT(4, "filter_height", 0),
                                             QO_TFL_ACTIVATION(5),
                                             {0}};

const qo_op_def qo_tfl_image_ops[] = {
    {POOL("tfl.average_pool_2d", 1, .real = evaluate_average_pool, .integer = average_pool_levels,
          .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .description = QO_DESCRIBE(QO_ROLE_AVERAGE)},
    {POOL("tfl.max_pool_2d", 17, .real = evaluate_max_pool, .integer = max_pool_levels,
          .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM)},
    {POOL("tfl.l2_pool_2d", 12, .real = evaluate_l2_pool)},
    {QO_TFL_OP("tfl.resize_bilinear", 23, 15, "tf.ResizeBilinear", .integer = resize_levels,
               .since = {[QO_I8] = 2, [QO_I16] = 4}, .version = bilinear_version),
     .operands = QO_OPERANDS({"input"}, {"size"}),
     .attrs = QO_INHERENT(QO_TFL_FLAG(2, "align_corners"), QO_TFL_FLAG(3, "half_pixel_centers")),
     .description = QO_DESCRIBE(QO_ROLE_AVERAGE)},
    {QO_TFL_OP("tfl.resize_nearest_neighbor", 97, 74, "tf.ResizeNearestNeighbor",
               .stored = qo_tfl_run_twin, .since = {[QO_I8] = 2, [QO_I16] = 4},
               .version = nearest_version),
     .operands = QO_OPERANDS({"input"}, {"size"}),
     .attrs = QO_INHERENT(QO_TFL_FLAG(0, "align_corners"), QO_TFL_FLAG(1, "half_pixel_centers")),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {0},
};
