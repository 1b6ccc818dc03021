// Resizing images, and moving blocks between their axes.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/plans.h"

static MlirValue take_rounded(qo_builder *b, MlirValue x, int64_t axis, const char *rounding,
                              MlirValue positions) {
  // A gather moves an index that is out of range to the nearest pixel.
  MlirValue indices =
      qo_emit_convert(b, qo_emit_unary(b, rounding, positions), qo_int_type(b->context, 32));
  return qo_emit_take(b, x, indices, axis, 0);
}

static MlirValue interpolate(qo_builder *b, MlirOperation op, MlirValue x, int64_t axis,
                             MlirValue positions) {
  if (qo_attr_bool(op, "half_pixel_centers"))
    positions = QO_FORMULA(b, "p - 0.5", {"p", positions});
  MlirValue below = take_rounded(b, x, axis, "floor", positions);
  MlirValue above = take_rounded(b, x, axis, "ceil", positions);
  MlirValue share = QO_FORMULA(b, "p - floor(p)", {"p", positions});
  return QO_FORMULA(b, "below + (above - below) * share", {"below", below}, {"above", above},
                    {"share", qo_emit_spread(b, share, QO_DIMS(axis), below)});
}

static MlirValue resize(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType type = qo_result_type(op, 0);
  if (qo_value_rank(x) != 4 || qo_element_count(qo_type(x)) == 0 || qo_element_count(type) == 0)
    return qo_leave(b, op, "it does not work on images");
  bool is_bilinear = qo_is(op, "tf.ResizeBilinear");
  const char *rounding = qo_attr_bool(op, "align_corners") ? "round_nearest_afz" : "floor";
  if (is_bilinear) x = qo_emit_convert(b, x, qo_f32_type(b->context));
  for (int64_t axis = 2; axis >= 1; --axis) {
    MlirValue positions =
        qo_emit_tensor(b, qo_tf_source_positions(qo_builder_workspace(b), op,
                                                 qo_dim(qo_type(x), axis), qo_dim(type, axis)));
    x = is_bilinear ? interpolate(b, op, x, axis, positions)
                    : take_rounded(b, x, axis, rounding, positions);
  }
  return x;
}

static MlirValue shuffled(qo_builder *b, MlirValue x, const qo_tf_shuffle *moves) {
  return qo_emit_reshape(b, qo_emit_transpose(b, qo_emit_reshape(b, x, moves->split), moves->order),
                         moves->result);
}

static MlirValue depth_blocks(qo_builder *b, MlirOperation op) {
  qo_dims shape = qo_shape(qo_operand_type(op, 0));
  qo_tf_shuffle moves;
  qo_error error;
  if (!qo_tf_plan_depth_blocks(op, shape, &moves, &error))
    return qo_leave(b, op, "%s", error.message);
  if (!qo_dims_are_static(qo_dims_slice(shape, 1, shape.count)))
    return qo_leave(b, op, "a size other than the batch size is dynamic");
  return shuffled(b, qo_operand(op, 0), &moves);
}

static MlirValue batch_blocks(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), zero = {0};
  qo_tf_batch_plan plan;
  qo_error error;
  if (!qo_tf_plan_batch_blocks(op, qo_value_shape(x), qo_operand_ints(op, 1),
                               qo_operand_ints(op, 2), &plan, &error))
    return qo_leave(b, op, "%s", error.message);
  if (qo_is(op, "tf.SpaceToBatchND"))
    return shuffled(b, qo_emit_pad(b, x, zero, plan.low, plan.high), &plan.moves);
  return qo_emit_pad(b, shuffled(b, x, &plan.moves), zero, plan.low, plan.high);
}

// One strided slice for each place in the patch, joined along the channels.
static MlirValue patches(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_tf_geometry geometry;
  qo_error error;
  if (!qo_tf_plan_patches(op, qo_value_shape(x), &geometry, &error))
    return qo_leave(b, op, "%s", error.message);
  const qo_window *w = &geometry.window;
  qo_dims sizes = geometry.result_shape,
          strides = QO_DIMS(1, w->strides.at[0], w->strides.at[1], 1);
  sizes.at[3] = qo_dim(qo_type(x), 3);
  x = qo_emit_pad(b, x, (MlirValue){0}, QO_DIMS(0, w->low.at[0], w->low.at[1], 0),
                  QO_DIMS(0, w->high.at[0], w->high.at[1], 0));
  int64_t count = qo_dims_product(w->sizes), width = w->sizes.at[1];
  MlirValue *parts = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) {
    qo_dims starts =
        QO_DIMS(0, i / width * w->window_dilations.at[0], i % width * w->window_dilations.at[1], 0);
    parts[i] = qo_emit_slice(b, x, starts, sizes, strides);
  }
  return qo_emit_concat(b, (qo_values){parts, count}, 3);
}

const qo_rule qo_image_rules[] = {
    {"tf.ResizeBilinear", resize, .needs_static_shapes = true},
    {"tf.ResizeNearestNeighbor", resize, .needs_static_shapes = true},
    {"tf.DepthToSpace", depth_blocks},
    {"tf.SpaceToDepth", depth_blocks},
    {"tf.BatchToSpaceND", batch_blocks, .constants = QO_AT(1) | QO_AT(2),
     .needs_static_shapes = true},
    {"tf.SpaceToBatchND", batch_blocks, .constants = QO_AT(1) | QO_AT(2),
     .needs_static_shapes = true},
    {"tf.ExtractImagePatches", patches, .needs_static_shapes = true},
    {0},
};
