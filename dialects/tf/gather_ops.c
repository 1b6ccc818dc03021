// Reading and writing elements by their indices.
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"

#include <inttypes.h>

// Resolves `*axis` and `batch_dims`, both of which may count from the end.
static bool resolve_gather(MlirOperation op, int64_t rank, int64_t index_rank, int64_t *axis,
                           int64_t *out_batch_rank, qo_error *error) {
  int64_t written = qo_attr_int(op, "batch_dims");
  *out_batch_rank = written < 0 ? written + index_rank : written;
  if (!qo_tf_resolve_axis(axis, rank, error)) return false;
  if (*out_batch_rank >= 0 && *out_batch_rank <= QO_MIN(index_rank, *axis)) return true;
  return qo_fail(error,
                 "batch_dims is %" PRId64 ", with indices of rank %" PRId64 " along axis %" PRId64,
                 written, index_rank, *axis);
}

static bool infer_gather(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims params, indices;
  int64_t axis = 0, batch_rank;
  if (!qo_tf_operand_shape(op, 0, &params) || !qo_tf_operand_shape(op, 1, &indices) ||
      (qo_operand_count(op) == 3 && !qo_tf_known_int(qo_operand(op, 2), &axis)))
    return true;
  if (!resolve_gather(op, params.count, indices.count, &axis, &batch_rank, error)) return false;
  qo_dims shape = qo_dims_concat(qo_dims_slice(params, 0, axis),
                                 qo_dims_slice(indices, batch_rank, indices.count));
  return qo_tf_set_shape(
      types, qo_dims_concat(shape, qo_dims_slice(params, axis + 1, params.count)), error);
}

static bool evaluate_gather(qo_eval *e, MlirOperation op) {
  qo_tensor *params = qo_input(e, 0), *indices = qo_input(e, 1);
  int64_t axis = 0, batch_rank;
  if (e->inputs.count == 3 && !qo_input_int(e, 2, &axis)) return false;
  if (!resolve_gather(op, params->shape.count, indices->shape.count, &axis, &batch_rank, e->error))
    return false;
  return qo_return(e, qo_take(e->ws, params, indices, axis, batch_rank));
}

static bool infer_gather_nd(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims params, indices;
  int64_t depth = qo_dim(qo_operand_type(op, 1), -1);
  if (!qo_tf_operand_shape(op, 0, &params) || !qo_tf_operand_shape(op, 1, &indices) ||
      depth == QO_DYNAMIC)
    return true;
  return qo_tf_set_shape(types,
                         qo_dims_concat(qo_dims_slice(indices, 0, indices.count - 1),
                                        qo_dims_slice(params, depth, params.count)),
                         error);
}

// For `indices` whose last axis holds coordinates along the first axes of a tensor of `shape`.
// Gives whether each set of coordinates lies outside, which only some ops put up with.
static qo_tensor *index_leading_axes(qo_workspace *ws, MlirOperation op, qo_dims shape,
                                     qo_tensor *indices, qo_indexing *out_indexing) {
  int64_t last = indices->shape.count - 1;
  if (last < 0 || indices->shape.at[last] > shape.count)
    return qo_refuse(ws, "%s does not hold coordinates in %s", qo_tensor_format_type(indices).text,
                     qo_dims_format(shape).text);
  int64_t depth = indices->shape.at[last];
  *out_indexing = (qo_indexing){.window_axes = qo_dims_range(last, last + shape.count - depth),
                                .collapsed_axes = qo_dims_range(0, depth),
                                .index_map = qo_dims_range(0, depth),
                                .index_vector_axis = last};

  // As unsigned numbers, the negative ones are too large as well.
  qo_tensor *limits = qo_tensor_from_dims(ws, QO_U64, qo_dims_slice(shape, 0, depth));
  qo_tensor *coordinates = qo_convert(ws, qo_convert(ws, indices, QO_I64), QO_U64);
  qo_tensor *is_outside =
      qo_reduce(ws, QO_OR, qo_compare(ws, QO_GE, coordinates, limits), QO_DIMS(last));
  if (qo_attr_is(op, "bad_indices_policy", "IGNORE") || !qo_tf_any(ws, is_outside))
    return is_outside;
  return qo_refuse(ws, "an index lies outside %s", qo_dims_format(shape).text);
}

static bool evaluate_gather_nd(qo_eval *e, MlirOperation op) {
  qo_tensor *params = qo_input(e, 0), *indices = qo_input(e, 1);
  qo_indexing indexing = {0};
  qo_tensor *is_outside = index_leading_axes(e->ws, op, params->shape, indices, &indexing);
  if (!is_outside) return false;
  qo_dims sizes = params->shape;
  for (int64_t i = 0; i < indexing.index_map.count; ++i) sizes.at[i] = 1;
  qo_tensor *slices = qo_gather(e->ws, params, indices, &indexing, sizes);
  if (!slices || !qo_tf_any(e->ws, is_outside)) return qo_return(e, slices);
  is_outside = qo_broadcast_in_dim(e->ws, is_outside, slices->shape,
                                   qo_dims_range(0, is_outside->shape.count));
  return qo_return(e, qo_select(e->ws, is_outside, qo_scalar_like(e->ws, slices, 0), slices));
}

// The kernel skips the updates whose indices lie outside.
static bool scatter(qo_eval *e, MlirOperation op, qo_binary_op how, qo_tensor *x,
                    qo_tensor *indices, qo_tensor *updates) {
  qo_indexing indexing = {0};
  // A plain list of indices stands for coordinates along the first axis.
  if (indices->shape.count == 1) indices = qo_reshape(e->ws, indices, QO_DIMS(indices->count, 1));
  if (!x || !indices || !index_leading_axes(e->ws, op, x->shape, indices, &indexing)) return false;
  qo_dims expected =
      qo_dims_concat(qo_dims_slice(indices->shape, 0, indexing.index_vector_axis),
                     qo_dims_slice(x->shape, indexing.index_map.count, x->shape.count));
  if (!qo_dims_equal(updates->shape, expected))
    return qo_eval_error(e, "needs updates of the shape %s, not %s", qo_dims_format(expected).text,
                         qo_dims_format(updates->shape).text);
  return qo_return(e, qo_scatter(e->ws, how, x, indices, updates, &indexing));
}

static bool infer_scatter_nd(MlirOperation op, MlirType *types, qo_error *error) {
  qo_tf_set_elements(types, op, 1);
  return qo_tf_set_listed_shape(types, op, 2, error);
}

static bool evaluate_scatter_nd(qo_eval *e, MlirOperation op) {
  qo_tensor *updates = qo_input(e, 1);
  qo_dims shape;
  return qo_input_dims(e, 2, &shape) &&
         scatter(e, op, QO_ADD, qo_fill(e->ws, updates->dtype, shape, 0), qo_input(e, 0), updates);
}

static bool evaluate_tensor_scatter(qo_eval *e, MlirOperation op) {
  const qo_binary_op *how = qo_row(op)->details;
  return scatter(e, op, *how, qo_input(e, 0), qo_input(e, 1), qo_input(e, 2));
}

static bool infer_unsorted_segments(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims data, ids;
  int64_t count;
  if (!qo_tf_operand_shape(op, 0, &data) || !qo_tf_operand_shape(op, 1, &ids)) return true;
  if (ids.count > data.count || !qo_dims_compatible(ids, qo_dims_slice(data, 0, ids.count)))
    return qo_fail(error, "needs an id for each row");
  if (!qo_tf_known_int(qo_operand(op, 2), &count)) count = QO_DYNAMIC;
  return qo_tf_set_shape(
      types, qo_dims_concat(QO_DIMS(count), qo_dims_slice(data, ids.count, data.count)), error);
}

qo_tensor *qo_tf_empty_segment(qo_workspace *ws, MlirOperation op, qo_dtype dtype) {
  const qo_binary_op *how = qo_row(op)->details;
  qo_tensor *identity = qo_identity_of(ws, *how, dtype);
  if (!qo_dtype_is_float(dtype) || *how == QO_ADD || *how == QO_MULTIPLY) return identity;
  return qo_binary(ws, QO_NEXT_AFTER, identity, qo_scalar_like(ws, identity, 0));
}

// Row i of the result combines the rows of the data whose id is i. A negative id drops its row.
static bool evaluate_unsorted_segments(qo_eval *e, MlirOperation op) {
  qo_tensor *data = qo_input(e, 0), *ids = qo_input(e, 1);
  int64_t count, id_rank = ids->shape.count;
  if (!qo_input_int(e, 2, &count)) return false;
  if (count < 0 ||
      !qo_dims_equal(ids->shape, qo_dims_slice(data->shape, 0, QO_MIN(id_rank, data->shape.count))))
    return qo_eval_error(e, "needs an id for each row, and a count that is not negative");
  if (qo_tf_any(e->ws, qo_compare(e->ws, QO_GE, qo_convert(e->ws, ids, QO_I64),
                                  qo_scalar_int(e->ws, QO_I64, count))))
    return qo_eval_error(e, "a segment id is not below the count of %" PRId64, count);
  qo_dims shape =
      qo_dims_concat(QO_DIMS(count), qo_dims_slice(data->shape, id_rank, data->shape.count));
  qo_indexing indexing = {.window_axes = qo_dims_range(id_rank, data->shape.count),
                          .collapsed_axes = QO_DIMS(0),
                          .index_map = QO_DIMS(0),
                          .index_vector_axis = id_rank};
  const qo_binary_op *how = qo_row(op)->details;
  qo_tensor *empty = qo_broadcast_to(e->ws, qo_tf_empty_segment(e->ws, op, data->dtype), shape);
  return qo_return(e, qo_scatter(e->ws, *how, empty, ids, data, &indexing));
}

// Zeros all but so many diagonals below and above the main one. A negative number keeps them all.
static bool evaluate_band_part(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0);
  qo_dims matrix = qo_dims_slice(x->shape, x->shape.count - 2, x->shape.count);
  for (int64_t side = 0, kept; side < 2; ++side) {
    if (!qo_input_int(e, side + 1, &kept)) return false;
    if (kept < 0) continue;
    if (matrix.count != 2 || kept > matrix.at[side])
      return qo_eval_error(e, "%s has no band of %" PRId64 " diagonals",
                           qo_tensor_format_type(qo_input(e, 0)).text, kept);
    qo_tensor *distance =
        qo_subtract(ws, qo_iota(ws, QO_I64, matrix, side), qo_iota(ws, QO_I64, matrix, 1 - side));
    x = qo_select(ws, qo_compare(ws, QO_LE, distance, qo_scalar_int(ws, QO_I64, kept)), x,
                  qo_scalar_like(ws, x, 0));
  }
  return qo_return(e, x);
}

static bool infer_where(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  int64_t rank = qo_rank(qo_operand_type(op, 0));
  types[0] = qo_tensor_type(QO_DIMS(QO_DYNAMIC, rank < 0 ? QO_DYNAMIC : rank),
                            qo_int_type(qo_context(op), 64));
  return true;
}

// The coordinates of each element that is not zero.
static bool evaluate_where(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *conditions = qo_compute(e->ws, qo_convert(e->ws, qo_input(e, 0), QO_I1));
  if (!conditions) return false;
  const uint8_t *holds = qo_tensor_data(conditions);
  int64_t count = 0, rank = conditions->shape.count;
  for (int64_t i = 0; i < conditions->count; ++i) count += holds[i];
  qo_tensor *result = qo_tensor_new(e->ws, QO_I64, QO_DIMS(count, rank));
  if (!result) return false;
  int64_t *next = qo_tensor_data(result);
  for (int64_t i = 0; i < conditions->count; ++i) {
    if (!holds[i]) continue;
    qo_dims coordinates = qo_tensor_coordinates(conditions, i);
    for (int64_t axis = 0; axis < rank; ++axis) *next++ = coordinates.at[axis];
  }
  return qo_return(e, result);
}

static const qo_value_def scatter_operands[] = {
    {"tensor", &qo_any_tensor}, {"indices", &qo_tf_integers}, {"updates", &qo_any_tensor}, {0}};

static const qo_inherent_def bad_indices_attrs[] = {
    {"bad_indices_policy", &qo_string_kind, QO_OPTIONAL, "\"\""}, {0}};

#define TENSOR_SCATTER(op_name, how)                                                               \
  .name = (op_name), .traits = QO_PURE, .operands = scatter_operands,                              \
  .results = QO_RESULTS({"output", &qo_any_tensor}), .attrs = bad_indices_attrs,                   \
  .infer = qo_tf_infer_like_operand, .details = &(const qo_binary_op){how},                        \
  .evaluate = evaluate_tensor_scatter

static const qo_value_def segment_operands[] = {{"data", &qo_tf_numbers},
                                                {"segment_ids", &qo_tf_integers},
                                                {"num_segments", &qo_tf_integers},
                                                {0}};

#define UNSORTED_SEGMENTS(op_name, how)                                                            \
  .name = (op_name), .traits = QO_PURE, .operands = segment_operands,                              \
  .results = QO_RESULTS({"output", &qo_tf_numbers}), .details = &(const qo_binary_op){how},        \
  .infer = infer_unsorted_segments, .evaluate = evaluate_unsorted_segments

#define LOOKUP(op_name, more_traits)                                                               \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .results = QO_RESULTS({"output", &qo_any_tensor}),                                               \
  .description = QO_DESCRIBE(QO_ROLE_LOOKUP, .needs_floats = true)

const qo_op_def qo_tf_gather_ops[] = {
    {LOOKUP("tf.Gather", 0),
     .operands = QO_OPERANDS({"params", &qo_any_tensor}, {"indices", &qo_tf_integers}),
     .attrs = QO_INHERENT({"validate_indices", &qo_bool_kind, QO_OPTIONAL, "true"}),
     .infer = infer_gather, .evaluate = evaluate_gather},
    {LOOKUP("tf.GatherV2", QO_TF_CHECKS_OPERANDS),
     .operands = QO_OPERANDS({"params", &qo_any_tensor}, {"indices", &qo_tf_integers},
                             {"axis", &qo_tf_integers}),
     .attrs = QO_INHERENT({"batch_dims", &qo_i64_kind, QO_OPTIONAL, "0"}), .infer = infer_gather,
     .evaluate = evaluate_gather},
    {LOOKUP("tf.GatherNd", 0),
     .operands = QO_OPERANDS({"params", &qo_any_tensor}, {"indices", &qo_tf_integers}),
     .attrs = bad_indices_attrs, .infer = infer_gather_nd, .evaluate = evaluate_gather_nd},
    {.name = "tf.ScatterNd",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"indices", &qo_tf_integers}, {"updates", &qo_any_tensor},
                             {"shape", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = bad_indices_attrs,
     .infer = infer_scatter_nd,
     .evaluate = evaluate_scatter_nd},
    {TENSOR_SCATTER("tf.InplaceUpdate", QO_REPLACE)},
    {TENSOR_SCATTER("tf.TensorScatterAdd", QO_ADD)},
    {TENSOR_SCATTER("tf.TensorScatterMax", QO_MAXIMUM)},
    {TENSOR_SCATTER("tf.TensorScatterMin", QO_MINIMUM)},
    {TENSOR_SCATTER("tf.TensorScatterSub", QO_SUBTRACT)},
    {TENSOR_SCATTER("tf.TensorScatterUpdate", QO_REPLACE)},
    {UNSORTED_SEGMENTS("tf.UnsortedSegmentMax", QO_MAXIMUM)},
    {UNSORTED_SEGMENTS("tf.UnsortedSegmentMin", QO_MINIMUM)},
    {UNSORTED_SEGMENTS("tf.UnsortedSegmentProd", QO_MULTIPLY)},
    {UNSORTED_SEGMENTS("tf.UnsortedSegmentSum", QO_ADD)},
    {.name = "tf.MatrixBandPart",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"num_lower", &qo_tf_integers},
                             {"num_upper", &qo_tf_integers}),
     .results = QO_RESULTS({"band", &qo_any_tensor}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_band_part},
    {.name = "tf.Where",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .results = QO_RESULTS({"index", &qo_tf_integers}),
     .infer = infer_where,
     .evaluate = evaluate_where},
    {0},
};
