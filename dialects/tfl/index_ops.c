// Ops that go by the values of their operands to find places.
#include "dialects/common/hooks.h"
#include "dialects/tf/rows.h"
#include "dialects/tfl/rows.h"

#include <string.h>

static qo_tensor *integers_of(qo_eval *e, int64_t operand) {
  return qo_compute(e->ws, qo_convert(e->ws, qo_input(e, operand), QO_I64));
}

static bool all_within(qo_workspace *ws, qo_tensor *x, qo_tensor *limit) {
  qo_tensor *is_low = qo_compare(ws, QO_LT, x, qo_scalar_like(ws, x, 0));
  return x && !qo_tf_any(ws, qo_binary(ws, QO_OR, is_low, qo_compare(ws, QO_GE, x, limit)));
}

static bool evaluate_bucketize(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  MlirAttribute boundaries = qo_attr(op, "boundaries");
  qo_tensor *x = qo_convert(ws, qo_input(e, 0), QO_F64);
  qo_tensor *bucket = qo_fill(ws, QO_I32, qo_input(e, 0)->shape, 0);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t i = 0; i < qo_list_size(boundaries); ++i) {
    qo_tensor *is_past =
        qo_compare(ws, QO_GE, x, qo_scalar(ws, QO_F64, qo_float_at(boundaries, i)));
    bucket = qo_add(ws, bucket, qo_convert(ws, is_past, QO_I32));
    qo_scope_keep(ws, scope, 1, &bucket);
  }
  return qo_return(e, bucket);
}

static bool evaluate_reverse_sequence(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0), *lengths = integers_of(e, 1);
  qo_dims axes = QO_DIMS(qo_attr_int(op, "seq_dim"), qo_attr_int(op, "batch_dim"));
  if (!qo_dims_are_axes(axes, x->shape.count) ||
      !all_within(ws, lengths, qo_scalar_int(ws, QO_I64, x->shape.at[axes.at[0]] + 1)))
    return qo_eval_error(e, "its axes or its lengths do not fit %s", qo_tensor_format_type(x).text);
  qo_tensor *times = qo_iota(ws, QO_I64, x->shape, axes.at[0]);
  qo_tensor *last = qo_subtract(ws, qo_along_axis(ws, lengths, axes.at[1], x->shape.count),
                                qo_scalar_int(ws, QO_I64, 1));
  qo_tensor *sources =
      qo_select(ws, qo_compare(ws, QO_LE, times, last), qo_subtract(ws, last, times), times);
  return qo_return(e, qo_take_along_axis(ws, x, sources, axes.at[0]));
}

static bool infer_segments(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  if (!qo_tf_operand_shape(op, 0, &shape) || shape.count == 0) return true;
  shape.at[0] = QO_DYNAMIC;
  return qo_tf_set_shape(types, shape, error);
}

// The segments are sorted, so the last row has the highest.
static bool evaluate_segment_sum(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0), *segments = integers_of(e, 1);
  if (!segments || x->shape.count == 0) return qo_eval_error(e, "needs rows");
  qo_dims shape = x->shape;
  shape.at[0] =
      segments->count ? QO_MIN(qo_tensor_int(segments, segments->count - 1), INT32_MAX) + 1 : 0;
  if (!all_within(ws, segments, qo_scalar_int(ws, QO_I64, shape.at[0])))
    return qo_eval_error(e, "its segments must be sorted, and not negative");
  qo_indexing rows = {qo_dims_range(1, shape.count), QO_DIMS(0), .index_map = QO_DIMS(0),
                      .index_vector_axis = 1};
  return qo_return(e, qo_scatter(ws, QO_ADD, qo_fill(ws, x->dtype, shape, 0), segments, x, &rows));
}

static bool infer_dense(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_tf_set_listed_shape(types, op, 1, error);
}

static bool evaluate_sparse_to_dense(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_dims shape;
  if (!qo_input_dims(e, 1, &shape)) return false;
  qo_tensor *places = qo_reshape(ws, integers_of(e, 0), QO_DIMS(QO_DYNAMIC, shape.count));
  if (!all_within(ws, places, qo_tensor_from_dims(ws, QO_I64, shape)))
    return qo_eval_error(e, "its indices do not lie within %s", qo_dims_format(shape).text);
  qo_dims axes = qo_dims_range(0, shape.count);
  qo_indexing points = {.collapsed_axes = axes, .index_map = axes, .index_vector_axis = 1};
  qo_tensor *dense = qo_broadcast_to(ws, qo_reshape(ws, qo_input(e, 3), QO_NO_DIMS), shape);
  qo_tensor *values = qo_broadcast_to(ws, qo_input(e, 2), QO_DIMS(places->shape.at[0]));
  return qo_return(e, qo_scatter(ws, QO_REPLACE, dense, places, values, &points));
}

static bool infer_unique(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_tf_set_shape(types, QO_DIMS(QO_DYNAMIC), error) &&
         qo_infer_same_shape(op, types + 1, error);
}

// In the order in which they first appear. A stable sort starts each run of equal values with that.
static bool evaluate_unique(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_compute(ws, qo_input(e, 0));
  if (!x || x->shape.count != 1) return qo_eval_error(e, "needs a vector");
  qo_tensor *order = qo_compute(ws, qo_arg_sort(ws, x, 0, false));
  qo_tensor *numbers = qo_tensor_new(ws, QO_I64, x->shape),
            *firsts = qo_tensor_new(ws, QO_I64, x->shape);
  if (!order || !numbers || !firsts) return false;
  const int64_t *sorted = qo_tensor_data(order);
  int64_t *number = qo_tensor_data(numbers), *first = qo_tensor_data(firsts), count = 0;
  const char *bytes = qo_tensor_data(x);
  int64_t size = qo_dtype_size(x->dtype);
  for (int64_t i = 0; i < x->count; ++i) {
    bool is_repeated =
        i > 0 && memcmp(bytes + sorted[i] * size, bytes + sorted[i - 1] * size, (size_t)size) == 0;
    number[sorted[i]] = is_repeated ? number[sorted[i - 1]] : sorted[i];
  }
  for (int64_t i = 0; i < x->count; ++i) {
    if (number[i] == i) first[count] = i;
    number[i] = number[i] == i ? count++ : number[number[i]];
  }
  qo_tensor *values = qo_take(ws, x, qo_tensor_copy(ws, QO_I64, QO_DIMS(count), first), 0, 0);
  return qo_return_all(e, QO_TENSORS(values, qo_convert(ws, numbers, qo_output_dtype(e, 1))));
}

const qo_op_def qo_tfl_index_ops[] = {
    {QO_TFL_OP("tfl.bucketize", 147, 115, .infer = qo_infer_same_shape, .real = evaluate_bucketize),
     .operands = QO_OPERANDS({"input"}),
     .attrs = QO_INHERENT({"boundaries", QO_TFL_OPTION("a list", mlirAttributeIsAArray,
                                                       {0, QO_FLAT_F32}, .is_list = true)})},
    {QO_TFL_OP("tfl.reverse_sequence", 112, 87, .infer = qo_infer_same_shape,
               .stored = evaluate_reverse_sequence),
     .operands = QO_OPERANDS({"input"}, {"seq_lengths"}),
     .attrs = QO_INHERENT(QO_TFL_INT(0, "seq_dim"), QO_TFL_INT(1, "batch_dim")),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {QO_TFL_OP("tfl.segment_sum", 125, 100, .infer = infer_segments, .real = evaluate_segment_sum),
     .operands = QO_OPERANDS({"input"}, {"segment_ids"})},
    {QO_TFL_OP("tfl.sparse_to_dense", 68, 50, .infer = infer_dense,
               .stored = evaluate_sparse_to_dense, .input = 2,
               .since = {[QO_I64] = 2, [QO_I8] = 3, [QO_U8] = 3}),
     .operands =
         QO_OPERANDS({"sparse_indices"}, {"output_shape"}, {"sparse_values"}, {"default_value"}),
     .attrs = QO_INHERENT(QO_TFL_FLAG(0, "validate_indices"))},
    {QO_TFL_BUILTIN("tfl.unique", QO_PURE, 103, 80, .infer = infer_unique,
                    .stored = evaluate_unique),
     .operands = QO_OPERANDS({"input"}), .results = QO_RESULTS({"output"}, {"idx"}),
     .attrs = QO_INHERENT(QO_TFL_IMPLIED(0, "idx_out_type", 2, qo_tfl_result_type_code))},
    {0},
};
