// Matrix products and Einsum.
#include "dialects/tf/rows.h"
#include "lib/tensor/equation.h"

#include <inttypes.h>

static bool takes_one_matrix(MlirOperation op) {
  return QO_IS_ANY(op, "tf.MatMul", "tf.SparseMatMul");
}

static bool transposes(MlirOperation op, int64_t operand) {
  if (takes_one_matrix(op)) return qo_attr_bool(op, operand ? "transpose_b" : "transpose_a");
  return qo_attr_bool(op, operand ? "adj_y" : "adj_x");
}

static bool matmul_shape(MlirOperation op, qo_dims x, qo_dims y, qo_dims *out_shape,
                         qo_error *error) {
  bool is_plain = takes_one_matrix(op);
  if (x.count < 2 || y.count < 2 || (is_plain && x.count + y.count != 4))
    return qo_fail(error, "needs matrices, not %s and %s", qo_dims_format(x).text,
                   qo_dims_format(y).text);
  const int64_t *left = &x.at[x.count - 2], *right = &y.at[y.count - 2];
  bool swaps_left = transposes(op, 0), swaps_right = transposes(op, 1);
  if (!qo_sizes_compatible(left[!swaps_left], right[swaps_right]) ||
      !qo_dims_broadcast(qo_dims_slice(x, 0, x.count - 2), qo_dims_slice(y, 0, y.count - 2),
                         out_shape))
    return qo_fail(error, "cannot multiply %s by %s", qo_dims_format(x).text,
                   qo_dims_format(y).text);
  *out_shape = qo_dims_concat(*out_shape, QO_DIMS(left[swaps_left], right[!swaps_right]));
  return true;
}

static bool infer_matmul(MlirOperation op, MlirType *types, qo_error *error) {
  bool has_rank = takes_one_matrix(op) ||
                  (qo_has_rank(qo_operand_type(op, 0)) && qo_has_rank(qo_operand_type(op, 1)));
  qo_dims shape = QO_NO_DIMS;
  if (!matmul_shape(op, qo_tf_operand_shape_or(op, 0, 2), qo_tf_operand_shape_or(op, 1, 2), &shape,
                    error))
    return false;
  return !has_rank || qo_tf_set_shape(types, shape, error);
}

// TensorFlow holds the result to the rows, the columns and the rank, but not to the sizes summed
// over.
static bool verify_batch_matmul(MlirOperation op) {
  if (!qo_tf_verify_rank(op, 0, 2, QO_MAX_RANK) || !qo_tf_verify_rank(op, 1, 2, QO_MAX_RANK))
    return false;
  qo_dims x, y, shape = QO_NO_DIMS;
  qo_error error;
  if (!qo_tf_operand_shape(op, 0, &x) || !qo_tf_operand_shape(op, 1, &y)) return true;
  x.at[x.count - 1 - transposes(op, 0)] = QO_DYNAMIC;
  if (!matmul_shape(op, x, y, &shape, &error)) return qo_op_error(op, "%s", error.message);
  MlirType result = qo_result_type(op, 0);
  return !qo_has_rank(result) || qo_dims_compatible(shape, qo_shape(result)) ||
         qo_op_error(op, "gives a result of shape %s, not %s", qo_dims_format(shape).text,
                     qo_type_text(result));
}

static bool evaluate_matmul(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0), *y = qo_input(e, 1);
  qo_dims shape = QO_NO_DIMS;
  if (!matmul_shape(op, x->shape, y->shape, &shape, e->error)) return false;
  if (qo_attr_bool(op, "adj_x")) x = qo_unary(e->ws, QO_CONJUGATE, x);
  if (qo_attr_bool(op, "adj_y")) y = qo_unary(e->ws, QO_CONJUGATE, y);
  return qo_return(
      e, qo_matmul(e->ws, x, y, transposes(op, 0), transposes(op, 1), qo_output_dtype(e, 0)));
}

static bool verify_einsum(MlirOperation op) {
  int64_t count = qo_operand_count(op);
  return count == 1 || count == 2 ||
         qo_op_error(op, "needs one or two operands, not %" PRId64, count);
}

static bool infer_einsum(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shapes[2];
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!qo_tf_operand_shape(op, i, &shapes[i])) return true;
  qo_equation einsum;
  return qo_equation_parse(qo_attr_string(op, "equation"), qo_operand_count(op), shapes, &einsum,
                           error) &&
         qo_tf_set_shape(types, einsum.result_shape, error);
}

static bool evaluate_einsum(qo_eval *e, MlirOperation op) {
  qo_dims shapes[] = {qo_input(e, 0)->shape, qo_input(e, e->inputs.count - 1)->shape};
  qo_equation einsum;
  // Unlike the kernel, TensorFlow broadcasts only the axes under "...".
  const char *equation = qo_attr_string(op, "equation");
  if (!qo_equation_parse(equation, e->inputs.count, shapes, &einsum, e->error)) return false;
  return qo_return(e, qo_einsum(e->ws, equation, e->inputs.count, e->inputs.at));
}

static bool matrix_axes(MlirOperation op, qo_weight_axes *out_axes) {
  bool is_plain = qo_is(op, "tf.MatMul");
  int64_t count = is_plain ? 2 : qo_rank(qo_operand_type(op, 1));
  if (count < 2) return false;
  int64_t input_rank = is_plain ? 2 : qo_rank(qo_operand_type(op, 0));
  int64_t rank = QO_MAX(input_rank, count);
  if (input_rank < 2) input_rank = rank;
  *out_axes = (qo_weight_axes){rank, qo_dims_range(input_rank - count, input_rank),
                               qo_dims_range(rank - count, rank)};
  for (int64_t i = 0; i < count; ++i)
    if (out_axes->in_input.at[i] < 0) out_axes->in_input.at[i] = QO_NO_AXIS;
  int64_t rows = transposes(op, 1) ? count - 1 : count - 2;
  int64_t columns = transposes(op, 1) ? count - 2 : count - 1;
  out_axes->in_input.at[rows] = transposes(op, 0) ? input_rank - 2 : input_rank - 1;
  out_axes->in_result.at[columns] = rank - 1;
  out_axes->in_result.at[rows] = out_axes->in_input.at[columns] = QO_NO_AXIS;
  return true;
}

static bool einsum_axes(MlirOperation op, qo_weight_axes *out_axes) {
  qo_dims shapes[2];
  qo_equation einsum;
  qo_error error;
  if (qo_operand_count(op) != 2 || !qo_tf_operand_shape(op, 0, &shapes[0]) ||
      !qo_tf_operand_shape(op, 1, &shapes[1]) ||
      !qo_equation_read_labels(qo_attr_string(op, "equation"), 2, shapes, &einsum, &error) ||
      qo_equation_has_diagonal(&einsum))
    return false;
  *out_axes = (qo_weight_axes){einsum.result.count,
                               qo_equation_positions(einsum.operands[0], einsum.operands[1]),
                               qo_equation_positions(einsum.result, einsum.operands[1])};
  return true;
}

static const qo_inherent_def batch_matmul_attrs[] = {
    {"adj_x", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"adj_y", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"grad_x", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"grad_y", &qo_bool_kind, QO_OPTIONAL, "false"},
    {0},
};

#define BATCH_MATMUL(op_name, more_traits)                                                         \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"x", &qo_tf_numbers}, {"y", &qo_tf_numbers}),                           \
  .results = QO_RESULTS({"output", &qo_tf_numbers}), .attrs = batch_matmul_attrs,                  \
  .infer = infer_matmul, .evaluate = evaluate_matmul,                                              \
  .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = matrix_axes)

const qo_op_def qo_tf_product_ops[] = {
    {.name = "tf.MatMul",
     .traits = QO_PURE | QO_TF_SAME_ELEMENTS,
     .operands = QO_OPERANDS({"a", &qo_tf_numbers}, {"b", &qo_tf_numbers}),
     .results = QO_RESULTS({"product", &qo_tf_numbers}),
     .attrs = QO_INHERENT({"grad_a", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"grad_b", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"transpose_a", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"transpose_b", &qo_bool_kind, QO_OPTIONAL, "false"}),
     .infer = infer_matmul,
     .evaluate = evaluate_matmul,
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = matrix_axes)},
    {.name = "tf.SparseMatMul",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"a", &qo_tf_floats}, {"b", &qo_tf_floats}),
     .results = QO_RESULTS({"product", &qo_tf_floats}),
     .attrs = QO_INHERENT({"a_is_sparse", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"b_is_sparse", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"transpose_a", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"transpose_b", &qo_bool_kind, QO_OPTIONAL, "false"}),
     .infer = infer_matmul,
     .evaluate = evaluate_matmul,
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1)},
    {BATCH_MATMUL("tf.BatchMatMul", QO_TF_SAME_ELEMENTS), .verify = verify_batch_matmul},
    {BATCH_MATMUL("tf.BatchMatMulV2", QO_TF_SAME_ELEMENTS), .verify = verify_batch_matmul},
    {BATCH_MATMUL("tf.BatchMatMulV3", 0)},
    {.name = "tf.Einsum",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"inputs", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"equation", &qo_string_kind}),
     .verify = verify_einsum,
     .infer = infer_einsum,
     .evaluate = evaluate_einsum,
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = einsum_axes)},
    {.name = "tf.XlaEinsum",
     .traits = QO_PURE | QO_TF_NO_FOLDING,
     .operands = QO_OPERANDS({"a", &qo_tf_floats}, {"b", &qo_tf_floats}),
     .results = QO_RESULTS({"product", &qo_tf_floats}),
     .attrs = QO_INHERENT({"equation", &qo_string_kind}),
     .infer = infer_einsum,
     .evaluate = evaluate_einsum,
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1)},
    {0},
};
