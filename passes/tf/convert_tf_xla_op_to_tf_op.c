#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/emit.h"
#include "quant-opt/pass.h"

//===--- XlaDotV2 -----------------------------------------------------------------------------===//

enum { LABEL_COUNT = 26 };

static void append_labels(qo_arena *arena, qo_string *text, qo_dims labels, const char *after) {
  for (int64_t i = 0; i < labels.count; ++i)
    qo_string_printf(arena, text, "%c", (char)('a' + labels.at[i]));
  qo_string_printf(arena, text, "%s", after);
}

// NULL if the numbers do not suit the ranks, or there are too few letters.
static const char *einsum_equation(qo_arena *arena, const qo_contraction *pairs, int64_t lhs_rank,
                                   int64_t rhs_rank) {
  qo_dims batch = pairs->lhs_batching;
  qo_dims lhs_paired = qo_dims_concat(batch, pairs->lhs_contracting);
  qo_dims rhs_paired = qo_dims_concat(pairs->rhs_batching, pairs->rhs_contracting);
  if (batch.count != pairs->rhs_batching.count || lhs_paired.count != rhs_paired.count ||
      !qo_dims_are_axes(lhs_paired, lhs_rank) || !qo_dims_are_axes(rhs_paired, rhs_rank) ||
      lhs_rank + rhs_rank - rhs_paired.count > LABEL_COUNT)
    return NULL;

  // An axis of the left operand is labelled by its position.
  qo_dims rhs = QO_NO_DIMS,
          result = qo_dims_concat(batch, qo_dims_complement(lhs_paired, lhs_rank));
  int64_t next_label = lhs_rank;
  for (int64_t axis = 0; axis < rhs_rank; ++axis) {
    int64_t pair = qo_dims_find(rhs_paired, axis);
    qo_dims_push(&rhs, pair >= 0 ? lhs_paired.at[pair] : next_label);
    if (pair < 0) qo_dims_push(&result, next_label++);
  }
  qo_string text = {0};
  append_labels(arena, &text, qo_dims_range(0, lhs_rank), ",");
  append_labels(arena, &text, rhs, "->");
  append_labels(arena, &text, result, "");
  return text.text;
}

// XlaDotV2(x, y) -> Einsum(x, y)
static bool xla_dot_to_einsum(qo_builder *b, MlirOperation dot) {
  MlirType lhs = qo_operand_type(dot, 0), rhs = qo_operand_type(dot, 1);
  MlirType type = qo_result_type(dot, 0);
  if (qo_as_bytes(qo_attr(dot, "precision_config")).length > 0)
    return qo_decline(b, "it asks for a precision");
  if (!QO_SAME(qo_element_type(lhs), qo_element_type(type)) ||
      !QO_SAME(qo_element_type(rhs), qo_element_type(type)))
    return qo_decline(b, "its element types differ");
  if (!qo_has_rank(lhs) || !qo_has_rank(rhs)) return qo_decline(b, "an operand has no rank");
  qo_contraction pairs;
  qo_error error;
  if (!qo_tf_xla_contraction(dot, &pairs, &error)) return qo_decline(b, "%s", error.message);
  const char *equation = einsum_equation(b->arena, &pairs, qo_rank(lhs), qo_rank(rhs));
  if (!equation) return qo_decline(b, "no equation says what its dimension numbers say");
  return qo_replace(b, dot,
                    qo_build(b, "tf.Einsum", type, qo_operands(b->arena, dot),
                             QO_ATTRS({"equation", qo_string_attr(b->context, equation)})));
}

//===--- XlaGather ----------------------------------------------------------------------------===//

// A start for every axis: `indices` at `axes`, and zero elsewhere.
static MlirValue build_starts(qo_builder *b, MlirValue indices, qo_dims axes, int64_t rank) {
  MlirType column = qo_tensor_type(QO_DIMS(axes.count, 1), qo_int_type(b->context, 64));
  MlirValue positions = qo_tf_const(b, qo_dense_ints_attr(column, axes.at));
  MlirValue zeros = qo_tf_const_vector(b, 64, qo_dims_filled(rank, 0));
  MlirValue updates = qo_tf_cast_elements(b, indices, qo_element_type(column));
  return qo_build(b, "tf.TensorScatterUpdate", qo_type(zeros), QO_VALUES(zeros, positions, updates),
                  QO_ATTRS({"bad_indices_policy", qo_string_attr(b->context, "")}));
}

// The result's type with the collapsed axes put back.
static MlirType slice_type(MlirType result, qo_dims kept, int64_t rank) {
  if (!qo_has_rank(result)) return result;
  qo_dims shape = qo_dims_filled(rank, 1);
  for (int64_t i = 0; i < kept.count; ++i) shape.at[kept.at[i]] = qo_dim(result, i);
  return qo_with_shape(result, shape);
}

// With tf.Reshape wherever the sizes are known well enough, since later passes see through it.
static MlirValue drop_collapsed_axes(qo_builder *b, MlirOperation gather, MlirValue slice,
                                     qo_dims collapsed, qo_dims kept) {
  MlirType type = qo_result_type(gather, 0);
  qo_dims sizes,
      shape = qo_has_rank(type) ? qo_shape(type) : qo_dims_filled(kept.count, QO_DYNAMIC);
  if (qo_const_dims(qo_operand(gather, 2), &sizes) && sizes.count == kept.count + collapsed.count)
    shape = qo_dims_pick(sizes, kept);
  if (shape.count > 0 && qo_dims_product(qo_dims_slice(shape, 1, shape.count)) > 0)
    shape.at[0] = -1;
  if (!qo_dims_contains(shape, QO_DYNAMIC))
    return qo_build(b, "tf.Reshape", type, QO_VALUES(slice, qo_tf_const_vector(b, 64, shape)),
                    QO_NO_ATTRS);
  if (collapsed.count == 0) return slice;
  return qo_build(b, "tf.Squeeze", type, QO_VALUES(slice),
                  QO_ATTRS({"squeeze_dims", qo_int_list_attr(b->context, collapsed)}));
}

// As far as constants tell. XLA moves a slice that sticks out back inside, and tf.Slice fails.
static bool slice_fits(MlirOperation gather, qo_dims axes) {
  qo_dims shape = qo_shape(qo_operand_type(gather, 0)), starts, sizes;
  if (!qo_const_dims(qo_operand(gather, 1), &starts) ||
      !qo_const_dims(qo_operand(gather, 2), &sizes))
    return true;
  if (starts.count != axes.count || sizes.count != shape.count) return false;
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t start = starts.at[i], size = sizes.at[axes.at[i]], limit = shape.at[axes.at[i]];
    if (start < 0 || size < 0 || start > (limit == QO_DYNAMIC ? 0 : limit - size)) return false;
  }
  return true;
}

// XlaGather(x, one index vector, sizes) -> Reshape(Slice(x, starts, sizes))
static bool xla_gather_to_slice(qo_builder *b, MlirOperation gather) {
  MlirValue x = qo_operand(gather, 0), indices = qo_operand(gather, 1);
  MlirType type = qo_result_type(gather, 0);
  int64_t rank = qo_value_rank(x);
  qo_indexing indexing;
  qo_error error;
  if (!qo_tf_xla_indexing(gather, &indexing, &error) || rank < 0)
    return qo_decline(b, "its dimensions are not known");
  if (qo_value_rank(indices) != 1 || indexing.index_vector_axis != 0)
    return qo_decline(b, "it takes more than one slice");
  qo_dims axes = indexing.index_map, collapsed = indexing.collapsed_axes;
  if (!qo_dims_are_axes(axes, rank) || !qo_dims_are_axes(collapsed, rank) ||
      (qo_has_rank(type) && qo_rank(type) != rank - collapsed.count))
    return qo_decline(b, "its dimension numbers do not suit its types");
  if (!qo_sizes_compatible(qo_element_count(qo_operand_type(gather, 2)), rank))
    return qo_decline(b, "it does not have one size for each axis");
  if (!slice_fits(gather, axes)) return qo_decline(b, "its slice may not lie within its operand");

  qo_dims kept = qo_dims_complement(collapsed, rank);
  MlirValue starts = build_starts(b, indices, axes, rank);
  MlirValue sizes = qo_tf_cast_elements(b, qo_operand(gather, 2), qo_int_type(b->context, 64));
  MlirValue slice = qo_build(b, "tf.Slice", slice_type(type, kept, rank),
                             QO_VALUES(x, starts, sizes), QO_NO_ATTRS);
  return qo_replace(b, gather, drop_collapsed_axes(b, gather, slice, collapsed, kept));
}

const qo_pass_def qo_convert_tf_xla_op_to_tf_op_pass = {
    .name = "quant-convert-tf-xla-op-to-tf-op",
    .summary = "Replace tf.XlaDotV2 and tf.XlaGather with ops that can be quantized",
    .description =
        "`tf.XlaDotV2` with the default precision becomes `tf.Einsum`. `tf.XlaGather` of a single "
        "slice becomes `tf.Slice`, which refuses a start that XLA would clamp into range.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(xla_dot_to_einsum, "tf.XlaDotV2"),
                                            QO_PATTERN(xla_gather_to_slice, "tf.XlaGather"))),
};
