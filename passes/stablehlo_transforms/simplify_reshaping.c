// Broadcasts, reshapes, transposes, reversals and iotas.
#include "dialects/stablehlo/ops.h"
#include "passes/stablehlo_transforms/replace.h"
#include "passes/stablehlo_transforms/simplification.h"
#include "passes/stablehlo_transforms/static_forms.h"
#include "quant-opt/emit.h"

static bool is_ascending(qo_dims axes) {
  for (int64_t i = 1; i < axes.count; ++i)
    if (axes.at[i - 1] >= axes.at[i]) return false;
  return true;
}

static qo_dims broadcast_axes(MlirOperation op) { return qo_attr_dims(op, "broadcast_dimensions"); }

static bool keeps_type(MlirOperation op) {
  return QO_SAME(qo_operand_type(op, 0), qo_result_type(op, 0));
}

//===--- Static shapes ------------------------------------------------------------------------===//

// A broadcast that repeats nothing -> reshape or transpose
static bool broadcast_without_repeats(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType type = qo_result_type(op, 0);
  qo_dims axes = broadcast_axes(op);
  if (!qo_has_static_shape(type) || qo_is_empty(type) ||
      qo_element_count(type) != qo_element_count(qo_type(x)))
    return false;
  if (is_ascending(axes)) return qo_become(b, op, "reshape", QO_VALUES(x), QO_NO_ATTRS);
  return axes.count == qo_rank(type) &&
         qo_become(
             b, op, "transpose", QO_VALUES(x),
             QO_ATTRS({"permutation", qo_dims_attr(b->context, qo_dims_invert_permutation(axes))}));
}

// broadcast(broadcast(x)) -> broadcast(x), in both forms
static bool broadcast_of_broadcast(qo_builder *b, MlirOperation op) {
  MlirOperation inner = qo_match(qo_operand(op, 0), qo_name(op));
  if (QO_IS_NULL(inner)) return false;
  qo_dims axes = qo_dims_pick(broadcast_axes(op), broadcast_axes(inner));
  qo_set_operand(b, op, 0, qo_operand(inner, 0));
  qo_set_attr(b, op, "broadcast_dimensions", qo_dims_attr(b->context, axes));
  if (qo_operand_count(op) == 1) return true;
  qo_set_attr(b, op, "known_expanding_dimensions", (MlirAttribute){0});
  qo_set_attr(b, op, "known_nonexpanding_dimensions", (MlirAttribute){0});
  return true;
}

// reshape(x) to the type of x -> x
static bool drop_idle_reshape(qo_builder *b, MlirOperation op) {
  return keeps_type(op) && qo_forward(b, op, qo_operand(op, 0));
}

// reshape(reshape(x)) -> reshape(x), in both forms, and past a convert that only changes the shape
static bool reshape_of_reshape(qo_builder *b, MlirOperation op) {
  MlirOperation inner = qo_def(qo_operand(op, 0));
  bool is_cast =
      qo_is(inner, "stablehlo.convert") && QO_SAME(qo_element_type(qo_operand_type(inner, 0)),
                                                   qo_element_type(qo_result_type(inner, 0)));
  if (!is_cast && !qo_is(inner, qo_name(op))) return false;
  qo_set_operand(b, op, 0, qo_operand(inner, 0));
  return true;
}

// transpose(transpose(x)) -> transpose(x)
static bool transpose_of_transpose(qo_builder *b, MlirOperation op) {
  MlirOperation inner = qo_match(qo_operand(op, 0), "stablehlo.transpose");
  if (QO_IS_NULL(inner)) return false;
  qo_dims order = qo_dims_pick(qo_attr_dims(inner, "permutation"), qo_attr_dims(op, "permutation"));
  qo_set_operand(b, op, 0, qo_operand(inner, 0));
  qo_set_attr(b, op, "permutation", qo_dims_attr(b->context, order));
  return true;
}

// A transpose that moves nothing, or only axes of size 1 -> its operand, or a reshape
static bool transpose_in_same_order(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims order = qo_attr_dims(op, "permutation"), moved = QO_NO_DIMS;
  if (is_ascending(order)) return qo_forward(b, op, x);
  for (int64_t i = 0; i < order.count; ++i)
    if (qo_dim(qo_type(x), order.at[i]) != 1) qo_dims_push(&moved, order.at[i]);
  return is_ascending(moved) && qo_has_static_shape(qo_type(x)) &&
         qo_has_static_shape(qo_result_type(op, 0)) && !qo_is_per_axis(qo_type(x)) &&
         qo_become(b, op, "reshape", QO_VALUES(x), QO_NO_ATTRS);
}

// reverse(x) of a splat, or along axes of size 1 -> x
static bool drop_idle_reverse(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims axes = qo_attr_dims(op, "dimensions");
  double number;
  return (qo_dims_all_equal(qo_dims_pick(qo_value_shape(x), axes), 1) || !axes.count ||
          qo_is_empty(qo_type(x)) || qo_const_splat(x, &number)) &&
         qo_forward(b, op, x);
}

// iota along an axis of size 1 -> 0, and of a higher rank -> broadcast(iota)
static bool iota_along_one_axis(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  int64_t axis = qo_attr_int(op, "iota_dimension");
  if (qo_dim(type, axis) == 1) return qo_become_splat(b, op, 0);
  if (qo_rank(type) == 1 || qo_is_empty(type)) return false;
  MlirValue counted = qo_emit_iota(b, qo_with_shape(type, QO_DIMS(qo_dim(type, axis))), 0);
  return qo_forward(b, op, qo_emit_broadcast(b, counted, QO_DIMS(axis), type, (MlirValue){0}));
}

//===--- Dynamic shapes -----------------------------------------------------------------------===//

// dynamic_reshape(x, shape) with a static type -> reshape(x), and likewise for broadcasts and iotas
static bool drop_shape_of_static_result(qo_builder *b, MlirOperation op) {
  return qo_has_static_shape(qo_result_type(op, 0)) && qo_drop_shape_operand(b, op);
}

// dynamic_broadcast_in_dim(x, constant) -> convert(broadcast_in_dim(x))
static bool broadcast_to_known_shape(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims shape;
  if (!qo_has_static_shape(qo_type(x)) || qo_is_quantized(qo_type(x)) ||
      !qo_known_dims(qo_operand(op, 1), &shape) || qo_dims_product(shape) == QO_DYNAMIC)
    return false;
  MlirValue y = qo_emit_broadcast(
      b, x, broadcast_axes(op), qo_tensor_type(shape, qo_element_type(qo_type(x))), (MlirValue){0});
  return qo_keep_if_valid(b, qo_def(y)) && qo_forward(b, op, y);
}

// Whether `x` has the sizes that `shape` holds.
static bool has_shape(MlirValue x, MlirValue shape) {
  if (QO_SAME(qo_operand(qo_match(shape, "shape.shape_of"), 0), x)) return true;
  MlirOperation op = qo_def(x);
  // The last operand of an elementwise op is shaped like its result, unless it is a clamp's bound.
  if (qo_in_dialect(op, "stablehlo") && qo_has_trait(op, QO_HLO_ELEMENTWISE))
    op = qo_def(qo_operand(op, qo_is(op, "stablehlo.clamp") ? 1 : qo_operand_count(op) - 1));
  return qo_is(op, "stablehlo.dynamic_reshape") && QO_SAME(qo_operand(op, 1), shape);
}

// dynamic_broadcast_in_dim(x, the shape of x) -> x
static bool drop_idle_dynamic_broadcast(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  int64_t rank = qo_rank(qo_result_type(op, 0));
  return qo_dims_equal(broadcast_axes(op), qo_dims_range(0, rank)) &&
         (qo_attr_dims(op, "known_nonexpanding_dimensions").count == rank ||
          has_shape(x, qo_operand(op, 1))) &&
         qo_forward(b, op, x);
}

// dynamic_reshape(x, the shape of x) -> x
static bool drop_idle_dynamic_reshape(qo_builder *b, MlirOperation op) {
  return has_shape(qo_operand(op, 0), qo_operand(op, 1)) && qo_forward(b, op, qo_operand(op, 0));
}

// shape_of(dynamic_reshape(x, shape)) -> shape
static bool shape_of_dynamic_reshape(qo_builder *b, MlirOperation op) {
  MlirValue shape = qo_operand(qo_match(qo_operand(op, 0), "stablehlo.dynamic_reshape"), 1);
  return !QO_IS_NULL(shape) && QO_SAME(qo_type(shape), qo_result_type(op, 0)) &&
         qo_forward(b, op, shape);
}

// dynamic_iota(shape) of a higher rank -> dynamic_broadcast_in_dim(dynamic_iota(shape[axis]),
// shape)
static bool dynamic_iota_along_one_axis(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  if (qo_rank(type) == 1) return false;
  int64_t axis = qo_attr_int(op, "iota_dimension");
  MlirValue shape = qo_operand(op, 0), sizes = shape;
  if (!qo_is_integer(qo_type(shape)))
    sizes = qo_build(b, "arith.index_cast",
                     qo_with_element_type(qo_type(shape), qo_int_type(b->context, 64)),
                     QO_VALUES(shape), QO_NO_ATTRS);
  MlirValue counted =
      qo_emit(b, "dynamic_iota", qo_tensor_type(QO_DIMS(qo_dim(type, axis)), qo_element_type(type)),
              QO_VALUES(qo_emit_slice_axis(b, sizes, 0, axis, 1)),
              QO_ATTRS({"iota_dimension", qo_i64_attr(b->context, 0)}));
  return qo_forward(b, op, qo_emit_broadcast(b, counted, QO_DIMS(axis), type, shape));
}

const qo_pattern *const qo_reshaping_simplifications[] = {
    QO_PATTERN(broadcast_of_broadcast, "stablehlo.broadcast_in_dim",
               "stablehlo.dynamic_broadcast_in_dim"),
    QO_PATTERN(broadcast_without_repeats, "stablehlo.broadcast_in_dim"),
    QO_PATTERN(drop_idle_reshape, "stablehlo.reshape"),
    QO_PATTERN(reshape_of_reshape, "stablehlo.reshape", "stablehlo.dynamic_reshape"),
    QO_PATTERN(transpose_of_transpose, "stablehlo.transpose"),
    QO_PATTERN(transpose_in_same_order, "stablehlo.transpose"),
    QO_PATTERN(drop_idle_reverse, "stablehlo.reverse"),
    QO_PATTERN(iota_along_one_axis, "stablehlo.iota"),
    QO_PATTERN(drop_shape_of_static_result, "stablehlo.dynamic_broadcast_in_dim",
               "stablehlo.dynamic_iota", "stablehlo.dynamic_reshape"),
    QO_PATTERN(broadcast_to_known_shape, "stablehlo.dynamic_broadcast_in_dim"),
    QO_PATTERN(drop_idle_dynamic_broadcast, "stablehlo.dynamic_broadcast_in_dim"),
    QO_PATTERN(drop_idle_dynamic_reshape, "stablehlo.dynamic_reshape"),
    QO_PATTERN(shape_of_dynamic_reshape, "shape.shape_of"),
    QO_PATTERN(dynamic_iota_along_one_axis, "stablehlo.dynamic_iota"),
    NULL,
};
