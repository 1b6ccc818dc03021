// Ops that read shapes, give a tensor another one, or make a tensor of one.
#include "passes/convert/tf_to_stablehlo/rules.h"

//===--- Reading shapes -----------------------------------------------------------------------===//

static MlirValue shape_without_rank(qo_builder *b, MlirValue x, MlirType element) {
  MlirType extents = qo_tensor_type(QO_DIMS(QO_DYNAMIC), mlirIndexTypeGet(b->context));
  MlirValue sizes = qo_build(b, "shape.shape_of", extents, QO_VALUES(x), QO_NO_ATTRS);
  return qo_build(b, "arith.index_cast", qo_with_element_type(extents, qo_element_type(element)),
                  QO_VALUES(sizes), QO_NO_ATTRS);
}

static bool shapes(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    MlirValue x = qo_operand(op, i);
    out_results[i] = qo_has_rank(qo_type(x)) ? qo_emit_shape(b, x)
                                             : shape_without_rank(b, x, qo_result_type(op, i));
  }
  return true;
}

static MlirValue rank(qo_builder *b, MlirOperation op) {
  return qo_emit_scalar(b, qo_result_type(op, 0), (double)qo_rank(qo_operand_type(op, 0)));
}

static MlirValue count_as(qo_builder *b, MlirValue x, MlirType element) {
  return qo_emit_count(b, x, qo_dims_range(0, qo_value_rank(x)), element);
}

static MlirValue size(qo_builder *b, MlirOperation op) {
  return count_as(b, qo_operand(op, 0), qo_result_type(op, 0));
}

static MlirValue broadcast_args(qo_builder *b, MlirOperation op) {
  MlirValue padded[2], one = qo_emit_scalar(b, qo_result_type(op, 0), 1);
  for (int64_t i = 0; i < 2; ++i) {
    int64_t missing = qo_dim(qo_result_type(op, 0), 0) - qo_dim(qo_operand_type(op, i), 0);
    padded[i] = qo_emit_pad(b, qo_operand(op, i), one, QO_DIMS(missing), QO_DIMS(0));
  }
  return QO_FORMULA(b, "x == 1 ? y : x", {"x", padded[0]}, {"y", padded[1]});
}

// Sorting a permutation inverts it.
static MlirValue invert_permutation(qo_builder *b, MlirOperation op) {
  return qo_result(qo_emit_ranking(b, qo_emit_unary(b, "negate", qo_operand(op, 0))), 1);
}

//===--- Other shapes -------------------------------------------------------------------------===//

static qo_dims result_shape(MlirOperation op) { return qo_shape(qo_result_type(op, 0)); }

// Whether operand `index` is a vector with a size for each axis of the result, if that matters.
static bool lists_sizes(qo_builder *b, MlirOperation op, int64_t index) {
  qo_dims shape = result_shape(op);
  return qo_dims_are_static(shape) ||
         qo_dims_equal(qo_shape(qo_operand_type(op, index)), QO_DIMS(shape.count)) ||
         qo_cannot_lower(b, op, "its list of sizes has a dynamic length");
}

// A size of -1 makes the product of the sizes negative, and stands for what they leave over.
static MlirValue reshape(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), sizes = qo_operand(op, 1);
  if (qo_dims_are_static(result_shape(op))) return qo_emit_reshape(b, x, result_shape(op));
  if (!lists_sizes(b, op, 1)) return (MlirValue){0};
  MlirValue given = qo_emit_product_of_sizes(b, sizes);
  sizes = QO_FORMULA(b, "sizes < 0 ? count / maximum(given, 0 - given) : sizes", {"sizes", sizes},
                     {"given", given}, {"count", count_as(b, x, qo_type(sizes))});
  return qo_emit(b, "dynamic_reshape", qo_result_type(op, 0), QO_VALUES(x, sizes), QO_NO_ATTRS);
}

static int64_t dynamic_count(qo_dims shape) {
  int64_t count = 0;
  for (int64_t i = 0; i < shape.count; ++i) count += shape.at[i] == QO_DYNAMIC;
  return count;
}

// ExpandDims and Squeeze.
static MlirValue change_unit_axes(qo_builder *b, MlirOperation op) {
  qo_dims shape = result_shape(op);
  if (!qo_dims_are_static(shape) &&
      dynamic_count(shape) != dynamic_count(qo_shape(qo_operand_type(op, 0))))
    return qo_leave(b, op, "it is not known which of its axes have size 1");
  return qo_emit_reshape(b, qo_operand(op, 0), shape);
}

static MlirValue transpose(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims order = qo_listed_axes(op, 1, qo_value_rank(x));
  if (order.count != qo_value_rank(x) || !qo_dims_is_permutation(order))
    return qo_leave(b, op, "it does not list each axis once");
  return qo_emit_transpose(b, qo_is(op, "tf.ConjugateTranspose") ? qo_emit_unary(b, "conj", x) : x,
                           order);
}

static MlirValue reverse(qo_builder *b, MlirOperation op) {
  qo_dims axes = qo_listed_axes(op, 1, result_shape(op).count);
  if (!qo_dims_are_axes(axes, result_shape(op).count)) return qo_leave(b, op, "it repeats an axis");
  return qo_emit_reverse(b, qo_operand(op, 0), axes);
}

// BroadcastTo(x, sizes), Fill(sizes, x) and Empty(sizes).
static MlirValue broadcast(qo_builder *b, MlirOperation op) {
  int64_t sizes = qo_is(op, "tf.BroadcastTo") ? 1 : 0;
  if (!lists_sizes(b, op, sizes)) return (MlirValue){0};
  MlirValue x = qo_is(op, "tf.Empty") ? qo_emit_scalar(b, qo_result_type(op, 0), 0)
                                      : qo_operand(op, 1 - sizes);
  return qo_emit_broadcast_to(b, x, result_shape(op), qo_operand(op, sizes));
}

// Gives each axis that is repeated a new one before it, and merges the two.
static MlirValue tile(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), sizes[2 * QO_MAX_RANK] = {0};
  qo_dims multiples = qo_operand_ints(op, 1), shape = QO_NO_DIMS, axes = QO_NO_DIMS;
  for (int64_t i = 0; i < multiples.count; ++i) {
    if (multiples.at[i] != 1) qo_dims_push(&shape, multiples.at[i]);
    qo_dims_push(&axes, shape.count);
    qo_dims_push(&shape, qo_dim(qo_type(x), i));
  }
  if (shape.count == multiples.count) return x;
  if (shape.count > QO_MAX_RANK) return qo_leave(b, op, "it repeats too many axes");
  MlirType type = qo_with_shape(qo_type(x), shape);
  if (qo_has_static_shape(type))
    return qo_emit_reshape(b, qo_emit_broadcast(b, x, axes, type, (MlirValue){0}),
                           result_shape(op));

  for (int64_t i = 0; i < axes.count; ++i) sizes[axes.at[i]] = qo_emit_size(b, x, i);
  MlirValue copies = qo_emit_broadcast(b, x, axes, type, qo_emit_shape_i64(b, shape, x, sizes));
  MlirValue merged = qo_emit_shape(b, x);
  merged = qo_emit_binary(b, "multiply", merged, qo_emit_ints(b, multiples));
  return qo_emit(b, "dynamic_reshape", qo_result_type(op, 0), QO_VALUES(copies, merged),
                 QO_NO_ATTRS);
}

//===--- New tensors --------------------------------------------------------------------------===//

// ceil((limit - start) / delta), in f64 for integers.
static MlirValue range_size(qo_builder *b, MlirOperation op) {
  MlirType type = qo_operand_type(op, 0),
           real = qo_is_float(type) ? type : mlirF64TypeGet(b->context);
  MlirValue distance = qo_emit_binary(b, "subtract", qo_operand(op, 1), qo_operand(op, 0));
  distance = qo_emit_convert(b, distance, real);
  MlirValue steps =
      qo_emit_binary(b, "divide", distance, qo_emit_convert(b, qo_operand(op, 2), real));
  steps = qo_emit_convert(b, qo_emit_unary(b, "ceil", steps), qo_int_type(b->context, 32));
  return qo_emit_reshape(b, steps, QO_DIMS(1));
}

static MlirValue range(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  MlirValue steps = qo_has_static_shape(type)
                        ? qo_emit_iota(b, type, 0)
                        : qo_emit(b, "dynamic_iota", type, QO_VALUES(range_size(b, op)),
                                  QO_ATTRS({"iota_dimension", qo_i64_attr(b->context, 0)}));
  return QO_FORMULA(b, "i * delta + start", {"i", steps}, {"delta", qo_operand(op, 2)},
                    {"start", qo_operand(op, 0)});
}

static MlirValue lin_space(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  return QO_FORMULA(b, "i == steps ? stop : start + i * ((stop - start) / steps)",
                    {"i", qo_emit_iota(b, type, 0)}, {"start", qo_operand(op, 0)},
                    {"stop", qo_operand(op, 1)},
                    {"steps", .number = (double)QO_MAX(qo_dim(type, 0) - 1, 1)});
}

static MlirValue one_hot(qo_builder *b, MlirOperation op) {
  MlirType i64 = qo_int_type(b->context, 64);
  MlirValue indices = qo_emit_convert(b, qo_operand(op, 0), i64);
  int64_t count = qo_value_rank(indices) + 1,
          axis = qo_axis_from_start(qo_attr_int(op, "axis"), count);
  qo_dims shape = qo_dims_filled(count, 1);
  shape.at[axis] = qo_operand_ints(op, 1).at[0];
  indices = qo_emit_reshape(b, indices, qo_dims_insert(qo_value_shape(indices), axis, 1));
  return QO_FORMULA(b, "index == i ? on : off", {"index", indices},
                    {"i", qo_emit_iota(b, qo_tensor_type(shape, i64), axis)},
                    {"on", qo_operand(op, 2)}, {"off", qo_operand(op, 3)});
}

const qo_rule qo_shape_rules[] = {
    {"tf.Shape", .lower_all = shapes, .takes_unranked = true},
    {"tf.ShapeN", .lower_all = shapes, .takes_unranked = true},
    {"tf.Rank", rank},
    {"tf.Size", size},
    {"tf.BroadcastArgs", broadcast_args, .needs_static_shapes = true},
    {"tf.InvertPermutation", invert_permutation, .needs_static_shapes = true},
    {"tf.Reshape", reshape, .positions = QO_AT(1)},
    {"tf.ExpandDims", change_unit_axes},
    {"tf.Squeeze", change_unit_axes},
    {"tf.Transpose", transpose, .constants = QO_AT(1)},
    {"tf.ConjugateTranspose", transpose, .constants = QO_AT(1)},
    {"tf.ReverseV2", reverse, .constants = QO_AT(1)},
    {"tf.BroadcastTo", broadcast},
    {"tf.Empty", broadcast},
    {"tf.Fill", broadcast},
    {"tf.Tile", tile, .constants = QO_AT(1)},
    {"tf.Range", range},
    {"tf.LinSpace", lin_space, .needs_static_shapes = true},
    {"tf.OneHot", one_hot, .constants = QO_AT(1)},
    {0},
};
