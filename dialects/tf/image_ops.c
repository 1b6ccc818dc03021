// Resizing images, moving blocks between their axes, and cutting them into patches.
#include "dialects/tf/layout.h"
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"
#include "lib/tensor/interpolate.h"

#include <inttypes.h>

//===--- Resizing -----------------------------------------------------------------------------===//

static bool infer_resize(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape = qo_tf_operand_shape_or(op, 0, 4), size;
  if (!qo_tf_partly_known_ints(qo_operand(op, 1), &size)) size = qo_dims_filled(2, QO_DYNAMIC);
  if (shape.count != 4 || size.count != 2)
    return qo_fail(error, "needs images of rank 4, a height and a width");
  return qo_tf_set_shape(types, QO_DIMS(shape.at[0], size.at[0], size.at[1], shape.at[3]), error);
}

static bool read_size(qo_eval *e, qo_dims *out_size) {
  qo_dims shape = qo_input(e, 0)->shape;
  if (!qo_input_dims(e, 1, out_size)) return false;
  return (shape.count == 4 && out_size->count == 2 && qo_dims_product(*out_size) > 0) ||
         qo_eval_error(e, "cannot resize images of %s to %s", qo_dims_format(shape).text,
                       qo_dims_format(*out_size).text);
}

qo_tensor *qo_tf_source_positions(qo_workspace *ws, MlirOperation op, int64_t old_size,
                                  int64_t size) {
  bool aligns = qo_attr_bool(op, "align_corners") && size > 1;
  qo_tensor *shift = qo_scalar(ws, QO_F32, qo_attr_bool(op, "half_pixel_centers") ? 0.5 : 0);
  qo_tensor *scale = qo_scalar(ws, QO_F32, (float)(old_size - aligns) / (float)(size - aligns));
  return qo_multiply(ws, qo_add(ws, qo_iota(ws, QO_F32, QO_DIMS(size), 0), shift), scale);
}

static qo_tensor *take_rounded(qo_workspace *ws, qo_tensor *x, int64_t axis, qo_unary_op round,
                               qo_tensor *positions) {
  qo_tensor *indices = qo_convert(ws, qo_unary(ws, round, positions), QO_I64);
  indices = qo_clamp(ws, qo_scalar_int(ws, QO_I64, 0), indices,
                     qo_scalar_int(ws, QO_I64, x->shape.at[axis] - 1));
  return qo_take(ws, x, indices, axis, 0);
}

static bool evaluate_resize_nearest(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims size;
  if (!read_size(e, &size)) return false;
  qo_unary_op round = qo_attr_bool(op, "align_corners") ? QO_ROUND_AWAY : QO_FLOOR;
  for (int64_t axis = 2; x && axis >= 1; --axis)
    x = take_rounded(e->ws, x, axis, round,
                     qo_tf_source_positions(e->ws, op, x->shape.at[axis], size.at[axis - 1]));
  return qo_return(e, x);
}

static bool evaluate_resize_bilinear(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_convert(ws, qo_input(e, 0), QO_F32);
  qo_dims size;
  if (!read_size(e, &size)) return false;
  for (int64_t axis = 2; x && axis >= 1; --axis) {
    qo_tensor *positions = qo_tf_source_positions(ws, op, x->shape.at[axis], size.at[axis - 1]);
    if (qo_attr_bool(op, "half_pixel_centers"))
      positions = qo_subtract(ws, positions, qo_scalar(ws, QO_F32, 0.5));
    x = qo_interpolate(ws, x, axis, positions);
  }
  return qo_return(e, x);
}

//===--- Blocks -------------------------------------------------------------------------------===//

static int64_t times(int64_t a, int64_t b) { return qo_dims_product(QO_DIMS(a, b)); }

static bool divide(int64_t *size, int64_t block, qo_error *error) {
  if (block < 1 || (*size != QO_DYNAMIC && *size % block))
    return qo_fail(error, "cannot cut an axis of size %" PRId64 " into blocks of %" PRId64, *size,
                   block);
  if (*size != QO_DYNAMIC) *size /= block;
  return true;
}

static qo_tensor *apply(qo_workspace *ws, qo_tensor *x, const qo_tf_shuffle *moves) {
  return qo_reshape(ws, qo_transpose(ws, qo_reshape(ws, x, moves->split), moves->order),
                    moves->result);
}

bool qo_tf_plan_depth_blocks(MlirOperation op, qo_dims shape, qo_tf_shuffle *out_moves,
                             qo_error *error) {
  if (shape.count != 4)
    return qo_fail(error, "needs an input of rank 4, not %s", qo_dims_format(shape).text);
  bool is_first = qo_tf_is_channels_first(op);
  int64_t block = qo_attr_int(op, "block_size"), area = times(block, block);
  int64_t n = shape.at[0], h = shape.at[1 + is_first], w = shape.at[2 + is_first],
          c = shape.at[is_first ? 1 : 3];
  if (qo_is(op, "tf.DepthToSpace")) {
    if (!divide(&c, area, error)) return false;
    *out_moves = is_first
                     ? (qo_tf_shuffle){QO_DIMS(n, block, block, c, h, w), QO_DIMS(0, 3, 4, 1, 5, 2),
                                       QO_DIMS(n, c, times(h, block), times(w, block))}
                     : (qo_tf_shuffle){QO_DIMS(n, h, w, block, block, c), QO_DIMS(0, 1, 3, 2, 4, 5),
                                       QO_DIMS(n, times(h, block), times(w, block), c)};
    return true;
  }
  if (!divide(&h, block, error) || !divide(&w, block, error)) return false;
  *out_moves = is_first
                   ? (qo_tf_shuffle){QO_DIMS(n, c, h, block, w, block), QO_DIMS(0, 3, 5, 1, 2, 4),
                                     QO_DIMS(n, times(c, area), h, w)}
                   : (qo_tf_shuffle){QO_DIMS(n, h, block, w, block, c), QO_DIMS(0, 1, 3, 2, 4, 5),
                                     QO_DIMS(n, h, w, times(c, area))};
  return true;
}

static bool infer_depth_blocks(MlirOperation op, MlirType *types, qo_error *error) {
  qo_tf_shuffle moves = {0};
  return qo_tf_plan_depth_blocks(op, qo_tf_operand_shape_or(op, 0, 4), &moves, error) &&
         qo_tf_set_shape(types, moves.result, error);
}

static bool evaluate_depth_blocks(qo_eval *e, MlirOperation op) {
  qo_tf_shuffle moves = {0};
  if (!qo_tf_plan_depth_blocks(op, qo_input(e, 0)->shape, &moves, e->error)) return false;
  return qo_return(e, apply(e->ws, qo_input(e, 0), &moves));
}

static qo_dims padded(qo_dims shape, const qo_tf_batch_plan *plan) {
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] != QO_DYNAMIC) shape.at[i] += plan->low.at[i] + plan->high.at[i];
  return shape;
}

bool qo_tf_plan_batch_blocks(MlirOperation op, qo_dims shape, qo_dims blocks, qo_dims edges,
                             qo_tf_batch_plan *out_plan, qo_error *error) {
  int64_t count = blocks.count, sign = qo_is(op, "tf.SpaceToBatchND") ? 1 : -1,
          area = qo_dims_product(blocks);
  int64_t total = qo_dims_sum(
      qo_dims_concat(edges, QO_DIMS(qo_dims_are_static(shape) ? qo_dims_sum(shape) : 0)));
  if (count >= shape.count || edges.count != 2 * count || area < 1 || total == QO_DYNAMIC)
    return qo_fail(error, "blocks of %s with edges of %s do not fit %s",
                   qo_dims_format(blocks).text, qo_dims_format(edges).text,
                   qo_dims_format(shape).text);
  out_plan->low = out_plan->high = qo_dims_filled(shape.count, 0);
  for (int64_t i = 0; i < count; ++i) {
    out_plan->low.at[i + 1] = sign * edges.at[2 * i];
    out_plan->high.at[i + 1] = sign * edges.at[2 * i + 1];
  }

  // `space` is the shape with whole blocks in it, `batch` that with the blocks moved out.
  qo_dims space = sign > 0 ? padded(shape, out_plan) : shape, batch = space;
  if (sign > 0)
    batch.at[0] = times(batch.at[0], area);
  else if (!divide(&space.at[0], area, error))
    return false;
  qo_dims split = QO_DIMS(space.at[0]), inner = QO_NO_DIMS;
  for (int64_t i = 0; i < count; ++i) {
    if (sign < 0)
      space.at[i + 1] = times(space.at[i + 1], blocks.at[i]);
    else if (!divide(&batch.at[i + 1], blocks.at[i], error))
      return false;
    split = qo_dims_concat(split, QO_DIMS(batch.at[i + 1], blocks.at[i]));
    qo_dims_push(&inner, split.count - 1);
  }
  split = qo_dims_concat(split, qo_dims_slice(shape, count + 1, shape.count));
  qo_dims order = qo_dims_concat(inner, qo_dims_complement(inner, split.count));
  out_plan->moves = sign > 0 ? (qo_tf_shuffle){split, order, batch}
                             : (qo_tf_shuffle){qo_dims_pick(split, order),
                                               qo_dims_invert_permutation(order), space};
  out_plan->result_shape = sign > 0 ? batch : padded(space, out_plan);
  return true;
}

static bool infer_batch_blocks(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape, blocks, edges;
  qo_tf_batch_plan plan = {0};
  if (!qo_tf_operand_shape(op, 0, &shape)) return true;
  if (!qo_tf_known_ints(qo_operand(op, 1), &blocks) ||
      !qo_tf_known_ints(qo_operand(op, 2), &edges)) {
    int64_t count = qo_element_count(qo_operand_type(op, 1));
    for (int64_t i = 0; i < shape.count && (count == QO_DYNAMIC || i <= count); ++i)
      shape.at[i] = QO_DYNAMIC;
    return qo_tf_set_shape(types, shape, error);
  }
  return qo_tf_plan_batch_blocks(op, shape, blocks, edges, &plan, error) &&
         qo_tf_set_shape(types, plan.result_shape, error);
}

static bool evaluate_batch_blocks(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0), *zero = qo_scalar_like(e->ws, x, 0);
  qo_dims blocks, edges;
  qo_tf_batch_plan plan = {0};
  if (!qo_input_dims(e, 1, &blocks) || !qo_input_dims(e, 2, &edges) ||
      !qo_tf_plan_batch_blocks(op, x->shape, blocks, edges, &plan, e->error))
    return false;
  if (qo_is(op, "tf.SpaceToBatchND"))
    return qo_return(
        e, apply(e->ws, qo_pad(e->ws, x, zero, plan.low, plan.high, QO_NO_DIMS), &plan.moves));
  return qo_return(
      e, qo_pad(e->ws, apply(e->ws, x, &plan.moves), zero, plan.low, plan.high, QO_NO_DIMS));
}

//===--- Patches ------------------------------------------------------------------------------===//

bool qo_tf_plan_patches(MlirOperation op, qo_dims shape, qo_tf_geometry *out_geometry,
                        qo_error *error) {
  qo_dims sizes = qo_attr_dims(op, "ksizes"), rates = qo_attr_dims(op, "rates"), spans = sizes;
  if (rates.count != sizes.count || qo_dims_product(qo_dims_concat(sizes, rates)) < 1)
    return qo_fail(error, "needs positive ksizes, and a positive rate for each");
  for (int64_t i = 0; i < spans.count; ++i) spans.at[i] = (sizes.at[i] - 1) * rates.at[i] + 1;
  if (!qo_tf_pool_geometry(op, shape, spans, qo_attr_dims(op, "strides"), out_geometry, error))
    return false;
  out_geometry->window.sizes = qo_dims_slice(sizes, 1, 3);
  out_geometry->window.window_dilations = qo_dims_slice(rates, 1, 3);
  out_geometry->result_shape.at[3] = times(shape.at[3], qo_dims_product(sizes));
  return true;
}

static bool infer_patches(MlirOperation op, MlirType *types, qo_error *error) {
  qo_tf_geometry geometry = {0};
  return qo_tf_plan_patches(op, qo_tf_operand_shape_or(op, 0, 4), &geometry, error) &&
         qo_tf_set_shape(types, geometry.result_shape, error);
}

static bool evaluate_patches(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0);
  qo_tf_geometry geometry = {0};
  if (!qo_tf_plan_patches(op, x->shape, &geometry, e->error)) return false;
  const qo_window *window = &geometry.window;
  x = qo_pad(ws, x, qo_scalar_like(ws, x, 0), QO_DIMS(0, window->low.at[0], window->low.at[1], 0),
             QO_DIMS(0, window->high.at[0], window->high.at[1], 0), QO_NO_DIMS);
  // Turns each spatial axis into two: which patch, and where in it.
  for (int64_t i = 1; i >= 0; --i) {
    qo_dims grid = QO_DIMS(geometry.result_shape.at[i + 1], window->sizes.at[i]);
    qo_tensor *starts = qo_multiply(ws, qo_iota(ws, QO_I64, grid, 0),
                                    qo_scalar_int(ws, QO_I64, window->strides.at[i]));
    qo_tensor *offsets = qo_multiply(ws, qo_iota(ws, QO_I64, grid, 1),
                                     qo_scalar_int(ws, QO_I64, window->window_dilations.at[i]));
    x = qo_take(ws, x, qo_add(ws, starts, offsets), i + 1, 0);
  }
  return qo_return(
      e, qo_reshape(ws, qo_transpose(ws, x, QO_DIMS(0, 1, 3, 2, 4, 5)), geometry.result_shape));
}

static const qo_inherent_def resize_attrs[] = {
    {"align_corners", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"half_pixel_centers", &qo_bool_kind, QO_OPTIONAL, "false"},
    {0}};

static const qo_inherent_def block_attrs[] = {
    {"block_size", &qo_i64_kind}, QO_TF_FORMAT("NHWC", "NCHW", "NCHW_VECT_C"), {0}};

#define RESIZE(op_name, result_kind, role)                                                         \
  .name = (op_name), .traits = QO_PURE,                                                            \
  .operands = QO_OPERANDS({"images", &qo_tf_numbers}, {"size", &qo_tf_integers}),                  \
  .results = QO_RESULTS({"resized_images", &(result_kind)}), .attrs = resize_attrs,                \
  .infer = infer_resize, .description = QO_DESCRIBE(role, .needs_floats = true)
#define DEPTH_BLOCKS(op_name)                                                                      \
  .name = (op_name), .traits = QO_PURE, .operands = QO_OPERANDS({"input", &qo_any_tensor}),        \
  .results = QO_RESULTS({"output", &qo_any_tensor}), .attrs = block_attrs,                         \
  .infer = infer_depth_blocks, .evaluate = evaluate_depth_blocks,                                  \
  .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)
#define BATCH_BLOCKS(op_name, edges)                                                               \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,                                    \
  .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"block_shape", &qo_tf_integers},             \
                          {edges, &qo_tf_integers}),                                               \
  .results = QO_RESULTS({"output", &qo_any_tensor}), .infer = infer_batch_blocks,                  \
  .evaluate = evaluate_batch_blocks,                                                               \
  .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)

const qo_op_def qo_tf_image_ops[] = {
    {RESIZE("tf.ResizeBilinear", qo_tf_floats, QO_ROLE_AVERAGE),
     .evaluate = evaluate_resize_bilinear},
    {RESIZE("tf.ResizeNearestNeighbor", qo_tf_numbers, QO_ROLE_MOVE),
     .evaluate = evaluate_resize_nearest},
    {DEPTH_BLOCKS("tf.DepthToSpace")},
    {DEPTH_BLOCKS("tf.SpaceToDepth")},
    {BATCH_BLOCKS("tf.BatchToSpaceND", "crops")},
    {BATCH_BLOCKS("tf.SpaceToBatchND", "paddings")},
    {.name = "tf.ExtractImagePatches",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"images", &qo_any_tensor}),
     .results = QO_RESULTS({"patches", &qo_any_tensor}),
     .attrs = QO_INHERENT({"ksizes", &qo_int_list_kind}, QO_TF_PADDING("SAME", "VALID"),
                          {"rates", &qo_int_list_kind}, {"strides", &qo_int_list_kind}),
     .infer = infer_patches,
     .evaluate = evaluate_patches},
    {0},
};
