// Joining tensors and splitting them.
#include "dialects/common/hooks.h"
#include "dialects/tf/rows.h"

#include <inttypes.h>

// The shape that the operands `parts` share, other than along `axis`, where their sizes add up.
// -1 stands for no such axis.
static bool merge_shapes(MlirOperation op, qo_span parts, int64_t rank, int64_t axis,
                         qo_dims *out_shape, qo_error *error) {
  qo_dims shape = qo_dims_filled(rank, QO_DYNAMIC);
  int64_t total = 0;
  for (int64_t i = parts.first; i < parts.first + parts.count; ++i) {
    qo_dims part = qo_tf_operand_shape_or(op, i, rank);
    if (axis >= 0 && part.count == rank) {
      total = qo_dims_sum(QO_DIMS(total, part.at[axis]));
      part.at[axis] = QO_DYNAMIC;
    }
    if (!qo_dims_compatible(shape, part))
      return qo_fail(error, "cannot join %s to operands of shape %s",
                     qo_type_text(qo_operand_type(op, i)), qo_dims_format(shape).text);
    for (int64_t j = 0; j < rank; ++j) shape.at[j] = QO_MAX(shape.at[j], part.at[j]);
  }
  if (axis >= 0) shape.at[axis] = total;
  *out_shape = shape;
  return true;
}

// -1 if none of them has a rank.
static int64_t rank_of_parts(MlirOperation op, qo_span parts) {
  int64_t rank = -1;
  for (int64_t i = 0; i < parts.count && rank < 0; ++i)
    rank = qo_rank(qo_operand_type(op, parts.first + i));
  return rank;
}

static int64_t concat_axis_operand(MlirOperation op) {
  return qo_is(op, "tf.Concat") ? 0 : qo_operand_count(op) - 1;
}

static bool infer_concat(MlirOperation op, MlirType *types, qo_error *error) {
  qo_span parts = qo_operand_group(op, "values");
  int64_t rank = rank_of_parts(op, parts), axis;
  qo_dims shape;
  if (parts.count == 0) return qo_fail(error, "needs a tensor to join");
  qo_tf_set_elements(types, op, parts.first);
  if (rank < 0) return true;
  if (!qo_tf_known_int(qo_operand(op, concat_axis_operand(op)), &axis))
    return qo_tf_set_shape(types, qo_dims_filled(rank, QO_DYNAMIC), error);
  return qo_tf_resolve_axis(&axis, rank, error) &&
         merge_shapes(op, parts, rank, axis, &shape, error) && qo_tf_set_shape(types, shape, error);
}

static bool evaluate_concat(qo_eval *e, MlirOperation op) {
  qo_span parts = qo_operand_group(op, "values");
  int64_t axis;
  return qo_tf_input_axis(e, concat_axis_operand(op), qo_input(e, parts.first)->shape.count,
                          &axis) &&
         qo_return(e, qo_concat(e->ws, parts.count, e->inputs.at + parts.first, axis));
}

static bool infer_pack(MlirOperation op, MlirType *types, qo_error *error) {
  qo_span parts = {0, qo_operand_count(op)};
  int64_t rank = rank_of_parts(op, parts), axis = qo_attr_int(op, "axis");
  qo_dims shape = QO_NO_DIMS;
  if (parts.count == 0) return qo_fail(error, "needs a tensor to pack");
  return rank < 0 || (qo_tf_resolve_axis(&axis, rank + 1, error) &&
                      merge_shapes(op, parts, rank, -1, &shape, error) &&
                      qo_tf_set_shape(types, qo_dims_insert(shape, axis, parts.count), error));
}

static bool evaluate_pack(qo_eval *e, MlirOperation op) {
  int64_t axis = qo_attr_int(op, "axis");
  if (!qo_tf_resolve_axis(&axis, qo_input(e, 0)->shape.count + 1, e->error)) return false;
  return qo_return(e, qo_stack_inputs(e, axis));
}

// Pack(Shape(x)[0], the other sizes of x as constants) -> Shape(x)
static bool fold_pack(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                      qo_folded *out_results) {
  MlirOperation slice = qo_match(qo_operand(op, 0), "tf.StridedSlice");
  MlirOperation shape = qo_match(qo_operand(slice, 0), "tf.Shape");
  qo_dims sizes;
  if (QO_IS_NULL(shape) || !qo_tf_operand_shape(shape, 0, &sizes) ||
      sizes.count != qo_operand_count(op) || qo_attr_int(slice, "shrink_axis_mask") != 1 ||
      !qo_const_equals(qo_operand(slice, 1), 0))
    return false;
  for (int64_t i = 1, size; i < sizes.count; ++i)
    if (!qo_const_int(qo_operand(op, i), &size) || size != sizes.at[i]) return false;
  return qo_tf_fold_to(op, qo_result(shape, 0), out_results);
}

// Turns `shape` into that of each result.
static bool unpack_shape(MlirOperation op, qo_dims *shape, int64_t *out_axis, qo_error *error) {
  *out_axis = qo_attr_int(op, "axis");
  if (!qo_tf_resolve_axis(out_axis, shape->count, error)) return false;
  if (!qo_sizes_compatible(shape->at[*out_axis], qo_result_count(op)))
    return qo_fail(error, "has %" PRId64 " results for an axis of size %" PRId64,
                   qo_result_count(op), shape->at[*out_axis]);
  *shape = qo_dims_pick(*shape, qo_dims_complement(QO_DIMS(*out_axis), shape->count));
  return true;
}

static bool infer_unpack(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  int64_t axis;
  if (!qo_tf_operand_shape(op, 0, &shape)) return true;
  bool ok = unpack_shape(op, &shape, &axis, error);
  for (int64_t i = 0; ok && i < qo_result_count(op); ++i)
    ok = qo_tf_set_shape(&types[i], shape, error);
  return ok;
}

static bool evaluate_unpack(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims shape = x->shape;
  int64_t axis;
  if (!unpack_shape(op, &shape, &axis, e->error)) return false;
  for (int64_t i = 0; i < e->output_count; ++i) {
    e->outputs[i] = qo_reshape(e->ws, qo_slice_axis(e->ws, x, axis, i, i + 1), shape);
    if (!e->outputs[i]) return false;
  }
  return true;
}

// Shares out an axis of size `whole` among the results of a Split.
static bool split_evenly(int64_t whole, int64_t count, int64_t *out_sizes, qo_error *error) {
  for (int64_t i = 0; i < count; ++i) out_sizes[i] = whole == QO_DYNAMIC ? whole : whole / count;
  return whole == QO_DYNAMIC || count == 0 || whole % count == 0 ||
         qo_fail(error, "cannot split an axis of size %" PRId64 " into %" PRId64 " equal parts",
                 whole, count);
}

// The same for a SplitV. It has `listed_count` sizes, one of which may be -1 for the rest.
static bool split_as_listed(int64_t whole, const int64_t *listed, int64_t listed_count,
                            int64_t count, int64_t *out_sizes, qo_error *error) {
  int64_t open = -1, given = 0;
  bool fits = listed_count == count, is_known = whole != QO_DYNAMIC;
  for (int64_t i = 0; fits && i < count; ++i) {
    out_sizes[i] = listed[i];
    if (listed[i] == -1 && open < 0)
      open = i;
    else if (listed[i] == QO_DYNAMIC)
      is_known = false;
    else
      fits = listed[i] >= 0 && !__builtin_add_overflow(given, listed[i], &given);
  }
  if (!fits || (is_known && (open >= 0 ? given > whole : given != whole)))
    return qo_fail(error, "cannot split an axis of size %s into %" PRId64 " parts of sizes %s",
                   qo_dims_format(QO_DIMS(whole)).text, count,
                   qo_dims_format(qo_dims_from(listed, listed_count)).text);
  if (open >= 0) out_sizes[open] = is_known ? whole - given : QO_DYNAMIC;
  return true;
}

static bool infer_split(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t input = qo_operand_group(op, "value").first, axis;
  qo_dims shape, listed = QO_NO_DIMS;
  if (!qo_tf_operand_shape(op, input, &shape) ||
      !qo_tf_known_int(qo_operand(op, qo_operand_group(op, "split_dim").first), &axis) ||
      (qo_is(op, "tf.SplitV") && !qo_tf_partly_known_ints(qo_operand(op, 1), &listed)))
    return true;
  if (!qo_tf_resolve_axis(&axis, shape.count, error)) return false;
  QO_SCRATCH(arena);
  int64_t count = qo_result_count(op), *sizes = QO_NEW(&arena, int64_t, count);
  bool ok = qo_is(op, "tf.Split")
                ? split_evenly(shape.at[axis], count, sizes, error)
                : split_as_listed(shape.at[axis], listed.at, listed.count, count, sizes, error);
  for (int64_t i = 0; ok && i < count; ++i) {
    shape.at[axis] = sizes[i];
    qo_tf_set_elements(&types[i], op, input);
    ok = qo_tf_set_shape(&types[i], shape, error);
  }
  return ok;
}

// A SplitV may have more parts than qo_dims can hold.
static bool read_part_sizes(qo_eval *e, MlirOperation op, int64_t whole, int64_t *out_sizes) {
  if (qo_is(op, "tf.Split")) return split_evenly(whole, e->output_count, out_sizes, e->error);
  qo_tensor *listed = qo_compute(e->ws, qo_convert(e->ws, qo_input(e, 1), QO_I64));
  return listed && (split_as_listed(whole, qo_tensor_data(listed), listed->count, e->output_count,
                                    out_sizes, e->error));
}

static bool evaluate_split(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, qo_operand_group(op, "value").first);
  int64_t axis;
  if (!qo_tf_input_axis(e, qo_operand_group(op, "split_dim").first, x->shape.count, &axis))
    return false;
  QO_SCRATCH(arena);
  int64_t *sizes = QO_NEW(&arena, int64_t, e->output_count);
  if (!read_part_sizes(e, op, x->shape.at[axis], sizes)) return false;
  for (int64_t i = 0, start = 0; i < e->output_count; start += sizes[i++])
    e->outputs[i] = qo_slice_axis(e->ws, x, axis, start, start + sizes[i]);
  return !qo_workspace_error(e->ws);
}

#define REGROUPING(op_name, result_arity, infer_hook, evaluate_hook)                               \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,                                    \
  .results = QO_RESULTS({"output", &qo_any_tensor, result_arity}), .infer = (infer_hook),          \
  .evaluate = (evaluate_hook)

const qo_op_def qo_tf_join_ops[] = {
    {REGROUPING("tf.Concat", QO_SINGLE, infer_concat, evaluate_concat),
     .operands =
         QO_OPERANDS({"concat_dim", &qo_tf_integers}, {"values", &qo_any_tensor, QO_VARIADIC}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {REGROUPING("tf.ConcatV2", QO_SINGLE, infer_concat, evaluate_concat),
     .operands = QO_OPERANDS({"values", &qo_any_tensor, QO_VARIADIC}, {"axis", &qo_tf_integers}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {REGROUPING("tf.Pack", QO_SINGLE, infer_pack, evaluate_pack),
     .operands = QO_OPERANDS({"values", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"axis", &qo_i64_kind, QO_OPTIONAL, "0"}), .fold = fold_pack,
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {REGROUPING("tf.Unpack", QO_VARIADIC, infer_unpack, evaluate_unpack),
     .operands = QO_OPERANDS({"value", &qo_any_tensor}),
     .attrs = QO_INHERENT({"axis", &qo_i64_kind, QO_OPTIONAL, "0"}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {REGROUPING("tf.Split", QO_VARIADIC, infer_split, evaluate_split),
     .operands = QO_OPERANDS({"split_dim", &qo_tf_integers}, {"value", &qo_any_tensor}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {REGROUPING("tf.SplitV", QO_VARIADIC, infer_split, evaluate_split),
     .operands = QO_OPERANDS({"value", &qo_any_tensor}, {"size_splits", &qo_tf_integers},
                             {"split_dim", &qo_tf_integers}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {0},
};
