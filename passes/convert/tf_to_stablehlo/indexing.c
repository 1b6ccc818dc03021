// Reading and writing elements by their indices.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/plans.h"
#include "quant-opt/eval.h"

// Whether `x` has an element along each of `indexed`, and a static size along the other axes.
static bool can_slice(qo_builder *b, MlirOperation op, MlirValue x, qo_dims indexed) {
  qo_dims shape = qo_value_shape(x);
  return (qo_dims_are_static(qo_dims_pick(shape, qo_dims_complement(indexed, shape.count))) &&
          !qo_dims_contains(qo_dims_pick(shape, indexed), 0)) ||
         qo_cannot_lower(b, op, "it takes slices of a dynamic size, or from nothing");
}

static MlirValue gather(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), indices = qo_operand(op, 1);
  int64_t axis = qo_is(op, "tf.Gather") ? 0 : qo_listed_axes(op, 2, qo_value_rank(x)).at[0];
  int64_t batch_rank = qo_attr_int(op, "batch_dims");
  if (batch_rank < 0) batch_rank += qo_value_rank(indices);
  if (!can_slice(b, op, x, qo_dims_concat(qo_dims_range(0, batch_rank), QO_DIMS(axis))))
    return (MlirValue){0};
  return qo_emit_take(b, x, indices, axis, batch_rank);
}

// For indices of `shape`, whose last axis holds coordinates along the first of `rank` axes.
static bool index_leading_axes(qo_builder *b, MlirOperation op, qo_dims shape, int64_t rank,
                               qo_indexing *out_indexing) {
  int64_t last = shape.count - 1, depth = last < 0 ? QO_DYNAMIC : shape.at[last];
  if (depth == QO_DYNAMIC || depth > rank) {
    qo_leave(b, op, "its indices do not have a static number of coordinates that fits");
    return false;
  }
  qo_dims indexed = qo_dims_range(0, depth);
  *out_indexing = (qo_indexing){.window_axes = qo_dims_range(last, last + rank - depth),
                                .collapsed_axes = indexed,
                                .index_map = indexed,
                                .index_vector_axis = last};
  return true;
}

static MlirValue gather_nd(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), indices = qo_operand(op, 1);
  qo_dims sizes = qo_value_shape(x);
  qo_indexing indexing;
  if (!index_leading_axes(b, op, qo_value_shape(indices), sizes.count, &indexing) ||
      !can_slice(b, op, x, indexing.index_map))
    return (MlirValue){0};
  for (int64_t i = 0; i < indexing.index_map.count; ++i) sizes.at[i] = 1;
  bool zeros_bad_slices =
      qo_attr_is(op, "bad_indices_policy", "IGNORE") && indexing.index_map.count > 0;
  MlirValue slices = qo_emit_gather(b, x, indices, &indexing, sizes);
  if (!zeros_bad_slices) return slices;
  MlirValue limits =
      qo_emit_convert(b, qo_emit_sizes(b, x, indexing.index_map), qo_int_type(b->context, 64));
  MlirValue fits = QO_FORMULA(b, "i = convert(index, limit); i >= 0 && i < limit",
                              {"limit", limits}, {"index", indices});
  fits = qo_emit_reduce(b, "and", fits, QO_DIMS(indexing.index_vector_axis));
  fits = qo_emit_spread(b, fits, qo_dims_range(0, indexing.index_vector_axis), slices);
  return QO_FORMULA(b, "fits ? x : 0", {"x", slices}, {"fits", fits});
}

static MlirValue xla_gather(qo_builder *b, MlirOperation op) {
  qo_indexing indexing;
  qo_error error;
  if (!qo_tf_xla_indexing(op, &indexing, &error)) return qo_leave(b, op, "%s", error.message);
  return qo_emit_gather(b, qo_operand(op, 0), qo_operand(op, 1), &indexing, qo_operand_ints(op, 2));
}

// ScatterNd adds into zeros. Without a target, an update overwrites.
static MlirValue scatter(qo_builder *b, MlirOperation op) {
  bool starts_from_zeros = qo_is(op, "tf.ScatterNd");
  int64_t first = starts_from_zeros ? 0 : 1;
  MlirValue indices = qo_operand(op, first), updates = qo_operand(op, first + 1);
  MlirType type = qo_result_type(op, 0);
  qo_dims shape = qo_value_shape(indices);
  // A plain list of indices stands for coordinates along the first axis.
  if (shape.count == 1) qo_dims_push(&shape, 1);
  qo_indexing indexing;
  if (!index_leading_axes(b, op, shape, qo_rank(type), &indexing)) return (MlirValue){0};
  MlirValue x = !starts_from_zeros ? qo_operand(op, 0)
                                   : qo_emit_broadcast_to(b, qo_emit_scalar(b, type, 0),
                                                          qo_shape(type), qo_operand(op, 2));
  return qo_emit_scatter(b, qo_rule_target(b, op), x, qo_emit_reshape(b, indices, shape), updates,
                         &indexing);
}

// A row with a negative id is dropped, as any update out of range is.
static MlirValue unsorted_segments(qo_builder *b, MlirOperation op) {
  MlirValue data = qo_operand(op, 0), ids = qo_operand(op, 1);
  MlirType type = qo_result_type(op, 0);
  qo_dtype dtype;
  if (!qo_has_static_shape(type) || !qo_dtype_of(type, &dtype))
    return qo_leave(b, op, "its result has a dynamic shape");
  MlirValue empty = qo_emit_tensor(b, qo_tf_empty_segment(qo_builder_workspace(b), op, dtype));
  qo_indexing indexing = {.window_axes = qo_dims_range(qo_value_rank(ids), qo_value_rank(data)),
                          .collapsed_axes = QO_DIMS(0),
                          .index_map = QO_DIMS(0),
                          .index_vector_axis = qo_value_rank(ids)};
  return qo_emit_scatter(b, qo_rule_target(b, op),
                         qo_emit_broadcast_to(b, empty, qo_shape(type), (MlirValue){0}), ids, data,
                         &indexing);
}

// Zeros all but so many diagonals below and above the main one. A negative number keeps them all.
static MlirValue band_part(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  int64_t rank = qo_value_rank(x);
  if (rank < 2) return qo_leave(b, op, "its operand holds no matrices");
  // One matrix of positions serves the whole batch, unless their size is known only at run time.
  qo_dims matrix = qo_dims_slice(qo_value_shape(x), rank - 2, rank);
  MlirType index = qo_operand_type(op, 1);
  MlirValue at[2];
  for (int64_t i = 0; i < 2; ++i)
    at[i] = qo_dims_are_static(matrix)
                ? qo_emit_iota(b, qo_with_shape(index, matrix), i)
                : qo_emit_convert(b, qo_emit_positions(b, x, rank - 2 + i), index);
  return QO_FORMULA(
      b, "(row - column <= below || below < 0) && (column - row <= above || above < 0) ? x : 0",
      {"x", x}, {"row", at[0]}, {"column", at[1]}, {"below", qo_operand(op, 1)},
      {"above", qo_operand(op, 2)});
}

// Sorts the positions of the elements that are not zero to the front, and keeps only those.
static MlirValue where(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims shape = qo_value_shape(x), strides = shape;
  int64_t count = qo_dims_product(shape);
  if (count < 1) return qo_leave(b, op, "its operand is dynamic or empty");
  MlirValue holds =
      qo_emit_convert(b, QO_FORMULA(b, "x != 0", {"x", x}), qo_int_type(b->context, 32));
  holds = qo_emit_reshape(b, holds, QO_DIMS(count));
  MlirValue positions =
      qo_emit_reshape(b, qo_result(qo_emit_ranking(b, holds), 1), QO_DIMS(count, 1));
  for (int64_t i = 0; i < shape.count; ++i)
    strides.at[i] = qo_dims_product(qo_dims_slice(shape, i + 1, shape.count));
  MlirValue all = qo_emit_binary(b, "divide", positions, qo_emit_ints(b, strides));
  all = qo_emit_binary(b, "remainder", all, qo_emit_ints(b, shape));

  MlirValue rows = qo_emit_reshape(b, qo_emit_reduce(b, "add", holds, QO_DIMS(0)), QO_DIMS(1));
  MlirValue limits = qo_emit_concat(b, QO_VALUES(rows, qo_emit_ints(b, QO_DIMS(shape.count))), 0);
  MlirValue starts = qo_emit_filled(b, limits, 0);
  return qo_emit(b, "real_dynamic_slice",
                 qo_with_shape(qo_type(all), QO_DIMS(QO_DYNAMIC, shape.count)),
                 QO_VALUES(all, starts, limits, qo_emit_filled(b, limits, 1)), QO_NO_ATTRS);
}

const qo_rule qo_indexing_rules[] = {
    {"tf.Gather", gather},
    {"tf.GatherV2", gather, .constants = QO_AT(2)},
    {"tf.GatherNd", gather_nd},
    {"tf.XlaGather", xla_gather, .constants = QO_AT(2)},
    {"tf.ScatterNd", scatter, .target = "add"},
    {"tf.TensorScatterAdd", scatter, .target = "add"},
    {"tf.TensorScatterMax", scatter, .target = "maximum"},
    {"tf.TensorScatterMin", scatter, .target = "minimum"},
    {"tf.TensorScatterSub", scatter, .target = "subtract"},
    {"tf.TensorScatterUpdate", scatter},
    {"tf.InplaceUpdate", scatter},
    {"tf.UnsortedSegmentMax", unsorted_segments, .target = "maximum"},
    {"tf.UnsortedSegmentMin", unsorted_segments, .target = "minimum"},
    {"tf.UnsortedSegmentProd", unsorted_segments, .target = "multiply"},
    {"tf.UnsortedSegmentSum", unsorted_segments, .target = "add"},
    {"tf.MatrixBandPart", band_part, .positions = QO_AT(1) | QO_AT(2)},
    {"tf.Where", where},
    {0},
};
