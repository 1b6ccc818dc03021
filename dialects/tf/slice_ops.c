// Slice, StridedSlice and Roll.
#include "dialects/tf/rows.h"
#include "dialects/tf/slicing.h"

// Replaces each size of -1 by all that is left of its axis.
static bool resolve_sizes(qo_dims shape, qo_dims begin, qo_dims *sizes, qo_error *error) {
  qo_dims written = *sizes;
  bool fits = begin.count == shape.count && sizes->count == shape.count;
  for (int64_t i = 0; fits && i < shape.count; ++i) {
    int64_t start = begin.at[i], *size = &sizes->at[i];
    fits = (start >= 0 || start == QO_DYNAMIC) && (*size >= -1 || *size == QO_DYNAMIC);
    if (!fits) break;
    int64_t left =
        start == QO_DYNAMIC || shape.at[i] == QO_DYNAMIC ? QO_DYNAMIC : shape.at[i] - start;
    if (*size == -1) *size = left;
    fits = left == QO_DYNAMIC || (left >= 0 && *size <= left);
  }
  return fits ||
         qo_fail(error, "a slice of %s at %s does not fit into %s", qo_dims_format(written).text,
                 qo_dims_format(begin).text, qo_dims_format(shape).text);
}

static bool infer_slice(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims begin, sizes;
  if (!qo_tf_partly_known_ints(qo_operand(op, 1), &begin) ||
      !qo_tf_partly_known_ints(qo_operand(op, 2), &sizes))
    return true;
  return resolve_sizes(qo_tf_operand_shape_or(op, 0, sizes.count), begin, &sizes, error) &&
         qo_tf_set_shape(types, sizes, error);
}

static bool evaluate_slice(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims begin, sizes;
  if (!qo_input_dims(e, 1, &begin) || !qo_input_dims(e, 2, &sizes) ||
      !resolve_sizes(x->shape, begin, &sizes, e->error))
    return false;
  return qo_return(e, qo_dynamic_slice(e->ws, x, begin, sizes));
}

static bool verify_strided_slice(MlirOperation op) {
  for (int64_t i = 1; i < 4; ++i)
    if (!qo_tf_verify_rank(op, i, 1, 1)) return false;
  qo_dims strides;
  if (qo_const_dims(qo_operand(op, 3), &strides) && qo_dims_contains(strides, 0))
    return qo_op_error(op, "has a stride of 0");
  uint64_t ellipses = (uint64_t)qo_attr_int(op, "ellipsis_mask");
  return !(ellipses & (ellipses - 1)) || qo_op_error(op, "has more than one ellipsis");
}

static bool infer_strided_slice(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape, bounds[3];
  for (int64_t i = 0; i < 3; ++i)
    if (!qo_tf_partly_known_ints(qo_operand(op, i + 1), &bounds[i])) return true;
  qo_tf_slice slice;
  return !qo_tf_operand_shape(op, 0, &shape) ||
         (qo_tf_strided_slice(op, shape, bounds, &slice, error) &&
          qo_tf_set_shape(types, slice.result_shape, error));
}

static bool evaluate_strided_slice(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims bounds[3];
  for (int64_t i = 0; i < 3; ++i)
    if (!qo_input_dims(e, i + 1, &bounds[i])) return false;
  qo_tf_take_bounds_as_known(bounds);
  qo_tf_slice slice;
  if (!qo_tf_strided_slice(op, x->shape, bounds, &slice, e->error)) return false;
  qo_dims limits = slice.starts;
  for (int64_t i = 0; i < limits.count; ++i) {
    int64_t stride = slice.strides.at[i];
    limits.at[i] += (slice.sizes.at[i] - 1) * stride + (stride > 0 ? 1 : -1);
  }
  return qo_return(e, qo_reshape(e->ws, qo_slice(e->ws, x, slice.starts, limits, slice.strides),
                                 slice.result_shape));
}

// StridedSlice(Shape(x)) -> a constant, if it takes only sizes that are static
static bool fold_strided_slice(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                               qo_folded *out_results) {
  MlirType type = qo_result_type(op, 0);
  qo_dims sizes;
  if (!qo_is(qo_def(qo_operand(op, 0)), "tf.Shape") || !qo_has_static_shape(type) ||
      !qo_tf_known_ints(qo_result(op, 0), &sizes))
    return false;
  out_results[0].constant = qo_dense_ints_attr(type, sizes.at);
  return true;
}

static bool evaluate_roll(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims shape = x->shape, shifts, axes;
  if (!qo_input_dims(e, 1, &shifts) || !qo_input_dims(e, 2, &axes)) return false;
  if (shifts.count != axes.count) return qo_eval_error(e, "needs one shift for each axis");
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t axis = axes.at[i];
    if (!qo_tf_resolve_axis(&axis, shape.count, e->error)) return false;
    int64_t size = shape.at[axis], cut = size ? (size - shifts.at[i] % size) % size : 0;
    qo_tensor *parts[] = {qo_slice_axis(e->ws, x, axis, cut, size),
                          qo_slice_axis(e->ws, x, axis, 0, cut)};
    x = qo_concat(e->ws, 2, parts, axis);
  }
  return qo_return(e, x);
}

const qo_inherent_def qo_tf_strided_slice_attrs[] = {
    {"begin_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
    {"ellipsis_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
    {"end_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
    {"new_axis_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
    {"shrink_axis_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
    {0}};

const qo_op_def qo_tf_slice_ops[] = {
    {.name = "tf.Slice",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"begin", &qo_tf_integers},
                             {"size", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .infer = infer_slice,
     .evaluate = evaluate_slice,
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {.name = "tf.StridedSlice",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"begin", &qo_tf_integers},
                             {"end", &qo_tf_integers}, {"strides", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = qo_tf_strided_slice_attrs,
     .verify = verify_strided_slice,
     .infer = infer_strided_slice,
     .evaluate = evaluate_strided_slice,
     .fold = fold_strided_slice,
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {.name = "tf.Roll",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"shift", &qo_tf_integers},
                             {"axis", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_roll},
    {0},
};
