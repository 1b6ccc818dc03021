// Ops that read shapes, or compute with them.
#include "dialects/common/hooks.h"
#include "dialects/tf/rows.h"

// Shape and ShapeN, which gives one result for each operand.
static bool infer_shape(MlirOperation op, MlirType *types, qo_error *error) {
  if (qo_operand_count(op) != qo_result_count(op))
    return qo_fail(error, "needs one result for each operand");
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    int64_t rank = qo_rank(qo_operand_type(op, i));
    MlirType element = qo_int_type(qo_context(op), qo_is_integer_of_width(types[i], 64) ? 64 : 32);
    types[i] = qo_tensor_type(QO_DIMS(rank < 0 ? QO_DYNAMIC : rank), element);
  }
  return true;
}

static bool evaluate_shape(qo_eval *e, MlirOperation op QO_UNUSED) {
  for (int64_t i = 0; i < e->output_count; ++i) {
    e->outputs[i] = qo_tensor_from_dims(e->ws, qo_output_dtype(e, i), qo_input(e, i)->shape);
    if (!e->outputs[i]) return false;
  }
  return true;
}

static bool fold_shape(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                       qo_folded *out_results) {
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_has_static_shape(qo_operand_type(op, i))) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    out_results[i].constant = qo_int_vector_attr(
        qo_context(op), qo_bit_width(qo_result_type(op, i)), qo_shape(qo_operand_type(op, i)));
  return true;
}

// `number` is negative if it is not known.
static bool fold_to_scalar(MlirOperation op, int64_t number, qo_folded *out_results) {
  MlirType type = qo_result_type(op, 0);
  if (number < 0 || qo_rank(type) != 0) return false;
  out_results[0].constant = qo_dense_ints_attr(type, &number);
  return true;
}

static bool fold_rank(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                      qo_folded *out_results) {
  return fold_to_scalar(op, qo_rank(qo_operand_type(op, 0)), out_results);
}

static bool evaluate_size(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_scalar_int(e->ws, qo_output_dtype(e, 0), qo_input(e, 0)->count));
}

static bool fold_size(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                      qo_folded *out_results) {
  return fold_to_scalar(op, qo_element_count(qo_operand_type(op, 0)), out_results);
}

static bool infer_broadcast_args(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t a = qo_dim(qo_operand_type(op, 0), 0), b = qo_dim(qo_operand_type(op, 1), 0);
  return qo_tf_set_shape(
      types, QO_DIMS(a == QO_DYNAMIC || b == QO_DYNAMIC ? QO_DYNAMIC : QO_MAX(a, b)), error);
}

static bool evaluate_broadcast_args(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims a, b, shape;
  if (!qo_input_dims(e, 0, &a) || !qo_input_dims(e, 1, &b)) return false;
  if (!qo_dims_broadcast(a, b, &shape))
    return qo_eval_error(e, "cannot broadcast %s with %s", qo_dims_format(a).text,
                         qo_dims_format(b).text);
  return qo_return(e, qo_tensor_from_dims(e->ws, qo_output_dtype(e, 0), shape));
}

// Sorting a permutation inverts it.
static bool evaluate_invert_permutation(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0), *inverse = qo_arg_sort(ws, x, 0, false);
  qo_tensor *sorted = qo_take_along_axis(ws, x, inverse, 0);
  if (x->shape.count != 1 ||
      qo_tf_any(ws, qo_compare(ws, QO_NE, sorted, qo_iota(ws, x->dtype, x->shape, 0))))
    return qo_eval_error(e, "the operand is no permutation");
  return qo_return(e, qo_convert(ws, inverse, x->dtype));
}

#define MEASURE(op_name, more_traits, arity)                                                       \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"input", &qo_any_tensor, arity}),                                       \
  .results = QO_RESULTS({"output", &qo_tf_integers, arity}),                                       \
  .description = QO_DESCRIBE(QO_ROLE_SHAPE)

const qo_op_def qo_tf_shape_ops[] = {
    {MEASURE("tf.Shape", QO_TF_CHECKS_OPERANDS, QO_SINGLE), .infer = infer_shape,
     .evaluate = evaluate_shape, .fold = fold_shape},
    {MEASURE("tf.ShapeN", QO_TF_CHECKS_OPERANDS, QO_VARIADIC), .infer = infer_shape,
     .evaluate = evaluate_shape, .fold = fold_shape},
    {MEASURE("tf.Rank", 0, QO_SINGLE), .infer = qo_tf_infer_scalar, .evaluate = qo_evaluate_rank,
     .fold = fold_rank},
    {MEASURE("tf.Size", QO_TF_CHECKS_RESULTS, QO_SINGLE), .infer = qo_tf_infer_scalar,
     .evaluate = evaluate_size, .fold = fold_size},
    {.name = "tf.BroadcastArgs",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"s0", &qo_tf_integers}, {"s1", &qo_tf_integers}),
     .results = QO_RESULTS({"r0", &qo_tf_integers}),
     .infer = infer_broadcast_args,
     .evaluate = evaluate_broadcast_args},
    {.name = "tf.InvertPermutation",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"x", &qo_tf_integers}),
     .results = QO_RESULTS({"y", &qo_tf_integers}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_invert_permutation},
    {0},
};
