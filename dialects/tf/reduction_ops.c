// Reductions and running sums.
#include "dialects/tf/rows.h"
#include "lib/tensor/dtype.h"

#include <inttypes.h>

static qo_binary_op kernel_of(MlirOperation op) {
  return *(const qo_binary_op *)qo_row(op)->details;
}

static qo_dims reduced_shape(qo_dims shape, qo_dims axes, bool keeps_axes) {
  for (int64_t i = 0; i < axes.count; ++i) shape.at[axes.at[i]] = 1;
  return keeps_axes ? shape : qo_dims_pick(shape, qo_dims_complement(axes, shape.count));
}

static bool infer_reduction(MlirOperation op, MlirType *types, qo_error *error) {
  bool keeps_axes = qo_attr_bool(op, "keep_dims");
  qo_dims shape, axes;
  if (!qo_tf_operand_shape(op, 0, &shape)) return true;
  if (!qo_tf_known_ints(qo_operand(op, 1), &axes))
    return !keeps_axes || qo_tf_set_shape(types, qo_dims_filled(shape.count, QO_DYNAMIC), error);
  return qo_tf_resolve_axes(&axes, shape.count, error) &&
         qo_tf_set_shape(types, reduced_shape(shape, axes, keeps_axes), error);
}

static qo_tensor *reduce(qo_eval *e, MlirOperation op, qo_tensor *x) {
  qo_dims axes;
  qo_error error;
  if (!x || !qo_input_dims(e, 1, &axes)) return NULL;
  if (!qo_tf_resolve_axes(&axes, x->shape.count, &error))
    return qo_refuse(e->ws, "%s", error.message);
  return (qo_attr_bool(op, "keep_dims") ? qo_reduce_keeping_axes : qo_reduce)(e->ws, kernel_of(op),
                                                                              x, axes);
}

static bool evaluate_reduction(qo_eval *e, MlirOperation op) {
  return qo_return(e, reduce(e, op, qo_input(e, 0)));
}

// Sums in a wide type, so that a mean that fits is never lost to a sum that does not.
static bool evaluate_mean(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_dtype wide = qo_dtype_for_sums(x->dtype);
  qo_tensor *sum = reduce(e, op, qo_convert(e->ws, x, wide));
  if (!sum) return false;
  int64_t count = x->count / QO_MAX(sum->count, 1);
  qo_tensor *divisor = qo_scalar_int(e->ws, wide, wide == QO_I64 ? QO_MAX(count, 1) : count);
  return qo_return(e, qo_convert(e->ws, qo_divide(e->ws, sum, divisor), x->dtype));
}

// Sum(x, []) -> x
static bool fold_sum(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  return qo_element_count(qo_operand_type(op, 1)) == 0 &&
         qo_tf_fold_same_type(op, constants, out_results);
}

static bool infer_scan(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t rank = qo_rank(qo_operand_type(op, 0)), axis;
  if (rank >= 0 && qo_tf_known_int(qo_operand(op, 1), &axis) &&
      !qo_tf_resolve_axis(&axis, rank, error))
    return false;
  return qo_tf_infer_like_operand(op, types, error);
}

static bool evaluate_scan(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  int64_t axis;
  return qo_tf_input_axis(e, 1, x->shape.count, &axis) &&
         qo_return(e, qo_scan(e->ws, kernel_of(op), x, axis, qo_attr_bool(op, "exclusive"),
                              qo_attr_bool(op, "reverse")));
}

static bool infer_arg_extreme(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  int64_t axis;
  if (!qo_tf_operand_shape(op, 0, &shape) || !qo_tf_known_int(qo_operand(op, 1), &axis))
    return true;
  return qo_tf_resolve_axis(&axis, shape.count, error) &&
         qo_tf_set_shape(types, reduced_shape(shape, QO_DIMS(axis), false), error);
}

static bool evaluate_arg_extreme(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  int64_t axis;
  if (!qo_tf_input_axis(e, 1, x->shape.count, &axis)) return false;
  qo_tensor *positions = (qo_is(op, "tf.ArgMax") ? qo_arg_max : qo_arg_min)(e->ws, x, axis);
  return qo_return(e, qo_convert(e->ws, positions, qo_output_dtype(e, 0)));
}

static bool infer_top_k(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  if (qo_rank(qo_operand_type(op, 1)) > 0) return qo_fail(error, "needs a scalar as k");
  if (!qo_tf_operand_shape(op, 0, &shape)) return true;
  if (shape.count == 0) return qo_fail(error, "needs an input of at least one axis");
  if (!qo_tf_known_int(qo_operand(op, 1), &shape.at[shape.count - 1]))
    shape.at[shape.count - 1] = QO_DYNAMIC;
  return qo_tf_set_shape(&types[0], shape, error) && qo_tf_set_shape(&types[1], shape, error);
}

static bool evaluate_top_k(qo_eval *e, MlirOperation op QO_UNUSED) {
  int64_t k;
  if (!qo_input_int(e, 1, &k)) return false;
  // -0 ties with 0, which it becomes in a sum.
  qo_tensor *x = qo_input(e, 0), *positions;
  if (!qo_top_k(e->ws, qo_add(e->ws, x, qo_scalar_like(e->ws, x, 0)), k, &positions)) return false;
  qo_tensor *values = qo_take_along_axis(e->ws, x, positions, x->shape.count - 1);
  return qo_return_all(e, QO_TENSORS(values, qo_convert(e->ws, positions, qo_output_dtype(e, 1))));
}

// Leaves room for more fields.
#define REDUCTION(op_name, kind, kernel)                                                           \
  .name = (op_name), .traits = QO_PURE,                                                            \
  .operands = QO_OPERANDS({"input", &(kind)}, {"reduction_indices", &qo_tf_integers}),             \
  .results = QO_RESULTS({"output", &(kind)}),                                                      \
  .attrs = QO_INHERENT({"keep_dims", &qo_bool_kind, QO_OPTIONAL, "false"}),                        \
  .details = &(const qo_binary_op){kernel}, .infer = infer_reduction
#define SCAN(op_name, kernel)                                                                      \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,                                    \
  .operands = QO_OPERANDS({"x", &qo_tf_numbers}, {"axis", &qo_tf_integers}),                       \
  .results = QO_RESULTS({"out", &qo_tf_numbers}),                                                  \
  .attrs = QO_INHERENT({"exclusive", &qo_bool_kind, QO_OPTIONAL, "false"},                         \
                       {"reverse", &qo_bool_kind, QO_OPTIONAL, "false"}),                          \
  .details = &(const qo_binary_op){kernel}, .infer = infer_scan, .evaluate = evaluate_scan

#define ARG_EXTREME(op_name)                                                                       \
  .name = (op_name), .traits = QO_PURE,                                                            \
  .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"dimension", &qo_tf_integers}),              \
  .results = QO_RESULTS({"output", &qo_tf_integers}), .infer = infer_arg_extreme,                  \
  .evaluate = evaluate_arg_extreme

const qo_op_def qo_tf_reduction_ops[] = {
    {REDUCTION("tf.All", qo_tf_bools, QO_AND), .evaluate = evaluate_reduction},
    {REDUCTION("tf.Any", qo_tf_bools, QO_OR), .evaluate = evaluate_reduction},
    {REDUCTION("tf.Max", qo_tf_numbers, QO_MAXIMUM), .evaluate = evaluate_reduction,
     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM, .needs_floats = true)},
    {REDUCTION("tf.Min", qo_tf_numbers, QO_MINIMUM), .evaluate = evaluate_reduction},
    {REDUCTION("tf.Prod", qo_tf_numbers, QO_MULTIPLY), .evaluate = evaluate_reduction},
    {REDUCTION("tf.Sum", qo_tf_numbers, QO_ADD), .evaluate = evaluate_reduction, .fold = fold_sum,
     .description = QO_DESCRIBE(QO_ROLE_AVERAGE, .needs_floats = true)},
    {REDUCTION("tf.Mean", qo_tf_numbers, QO_ADD), .evaluate = evaluate_mean,
     .description = QO_DESCRIBE(QO_ROLE_AVERAGE, .needs_floats = true)},
    {SCAN("tf.Cumprod", QO_MULTIPLY)},
    {SCAN("tf.Cumsum", QO_ADD)},
    {ARG_EXTREME("tf.ArgMax")},
    {ARG_EXTREME("tf.ArgMin")},
    {.name = "tf.TopKV2",
     .traits = QO_PURE | QO_NAMED_RESULTS | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}, {"k", &qo_tf_integers}),
     .results = QO_RESULTS({"values", &qo_tf_numbers}, {"indices", &qo_tf_integers}),
     .attrs = QO_INHERENT({"sorted", &qo_bool_kind, QO_OPTIONAL, "true"}),
     .infer = infer_top_k,
     .evaluate = evaluate_top_k},
    {0},
};
