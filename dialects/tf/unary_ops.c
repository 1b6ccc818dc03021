// Elementwise ops of one operand, activations among them.
#include "dialects/common/hooks.h"
#include "dialects/tf/rows.h"
#include "lib/tensor/dtype.h"

#include <inttypes.h>

// One kernel, or a formula of several.
typedef struct {
  qo_unary_op kernel;
  qo_tensor *(*formula)(qo_workspace *ws, qo_tensor *x);
} unary;

static qo_tensor *reciprocal(qo_workspace *ws, qo_tensor *x) {
  if (qo_dtype_is_integer(x->dtype) && qo_tf_any(ws, qo_tf_is_zero(ws, x)))
    return qo_refuse(ws, "integer division by zero");
  return qo_divide(ws, qo_scalar_like(ws, x, 1), x);
}

static qo_tensor *ones_like(qo_workspace *ws, qo_tensor *x) {
  return qo_fill(ws, x->dtype, x->shape, 1);
}

static qo_tensor *zeros_like(qo_workspace *ws, qo_tensor *x) {
  return qo_fill(ws, x->dtype, x->shape, 0);
}

static qo_tensor *relu(qo_workspace *ws, qo_tensor *x) {
  return qo_maximum(ws, x, qo_scalar_like(ws, x, 0));
}

static qo_tensor *relu6(qo_workspace *ws, qo_tensor *x) {
  return qo_minimum(ws, relu(ws, x), qo_scalar_like(ws, x, 6));
}

// x > 0 ? x : factor * below
static qo_tensor *bend_at_zero(qo_workspace *ws, qo_tensor *x, double factor, qo_tensor *below) {
  qo_tensor *is_positive = qo_compare(ws, QO_GT, x, qo_scalar_like(ws, x, 0));
  return qo_select(ws, is_positive, x, qo_multiply(ws, below, qo_scalar_like(ws, x, factor)));
}

static qo_tensor *elu(qo_workspace *ws, qo_tensor *x) {
  return bend_at_zero(ws, x, 1, qo_unary(ws, QO_EXPM1, x));
}

// The constants are those of Klambauer et al., "Self-Normalizing Neural Networks".
static qo_tensor *selu(qo_workspace *ws, qo_tensor *x) {
  qo_tensor *bent = bend_at_zero(ws, x, 1.6732632423543772, qo_unary(ws, QO_EXPM1, x));
  return qo_multiply(ws, bent, qo_scalar_like(ws, x, 1.0507009873554805));
}

static qo_tensor *softmax(qo_workspace *ws, qo_tensor *x) {
  return qo_softmax(ws, x, x->shape.count - 1);
}

static qo_tensor *log_softmax(qo_workspace *ws, qo_tensor *x) {
  return qo_log_softmax(ws, x, x->shape.count - 1);
}

// log(1 + exp(x)), in a form that cannot overflow.
static qo_tensor *softplus(qo_workspace *ws, qo_tensor *x) {
  qo_tensor *small = qo_unary(ws, QO_EXP, qo_unary(ws, QO_NEGATE, qo_unary(ws, QO_ABS, x)));
  return qo_add(ws, relu(ws, x), qo_unary(ws, QO_LOG1P, small));
}

static qo_tensor *softsign(qo_workspace *ws, qo_tensor *x) {
  return qo_divide(ws, x, qo_add(ws, qo_unary(ws, QO_ABS, x), qo_scalar_like(ws, x, 1)));
}

static bool evaluate_unary(qo_eval *e, MlirOperation op) {
  const unary *how = qo_row(op)->details;
  qo_tensor *x = qo_input(e, 0);
  return qo_return(e, how->formula ? how->formula(e->ws, x) : qo_unary(e->ws, how->kernel, x));
}

static bool infer_test(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = qo_with_element_type(qo_operand_type(op, 0), qo_int_type(qo_context(op), 1));
  return true;
}

static bool verify_softmax(MlirOperation op) { return qo_tf_verify_rank(op, 0, 1, QO_MAX_RANK); }

static bool evaluate_leaky_relu(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  return qo_return(e, bend_at_zero(e->ws, x, qo_attr_float(op, "alpha"), x));
}

static bool fold_leaky_relu(MlirOperation op, const MlirAttribute *constants,
                            qo_folded *out_results) {
  return qo_attr_float(op, "alpha") == 1 && qo_tf_fold_same_type(op, constants, out_results);
}

static bool evaluate_population_count(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(
      e, qo_convert(e->ws, qo_unary(e->ws, QO_POPCOUNT, qo_input(e, 0)), qo_output_dtype(e, 0)));
}

// Clears the bits that the narrower float `dtype` lacks, so that converting has nothing to round.
static qo_tensor *truncate_mantissa(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  int64_t lost = qo_dtype_mantissa_bits(x->dtype) - qo_dtype_mantissa_bits(dtype);
  qo_dtype bits;
  if (lost <= 0 || !qo_dtype_of_integer(qo_dtype_bits(x->dtype), true, &bits)) return x;
  qo_tensor *mask = qo_scalar_int(ws, bits, -(INT64_C(1) << lost));
  qo_tensor *cut = qo_bitcast(ws, qo_binary(ws, QO_AND, qo_bitcast(ws, x, bits), mask), x->dtype);
  return qo_select(ws, qo_unary(ws, QO_IS_NAN, x), x, cut);
}

static bool evaluate_cast(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  if (qo_tf_is_resource(qo_result_type(op, 0)) || qo_tf_is_variant(qo_result_type(op, 0)))
    return qo_return(e, x);
  qo_dtype dtype = qo_output_dtype(e, 0);
  if (qo_dtype_is_float(x->dtype) && qo_dtype_is_float(dtype) && qo_attr_bool(op, "Truncate"))
    x = truncate_mantissa(e->ws, x, dtype);
  return qo_return(e, qo_convert(e->ws, x, dtype));
}

// Between widths, the last axis is split or joined.
static bool infer_bitcast(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t from = qo_bit_width(qo_tf_storage_type(qo_operand_type(op, 0)));
  int64_t to = qo_bit_width(qo_tf_storage_type(types[0]));
  qo_dims shape;
  if (!from || !to || !qo_tf_operand_shape(op, 0, &shape)) return true;
  if (from > to) qo_dims_push(&shape, from / to);
  if (from < to && (shape.count == 0 || !qo_sizes_compatible(shape.at[shape.count - 1], to / from)))
    return qo_fail(error, "needs a last axis of size %" PRId64 " in %s", to / from,
                   qo_type_text(qo_operand_type(op, 0)));
  if (from < to) --shape.count;
  return qo_tf_set_shape(types, shape, error);
}

// Leaves room for more fields. The variadic part is a `unary`.
#define UNARY(op_name, kind, more_traits, ...)                                                     \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_RESULTS | (more_traits),                     \
  .operands = QO_OPERANDS({"x", &(kind)}), .results = QO_RESULTS({"y", &(kind)}),                  \
  .details = &(const unary){__VA_ARGS__}, .infer = qo_tf_infer_like_operand,                       \
  .evaluate = evaluate_unary
#define FLOAT_UNARY(op_name, ...) UNARY(op_name, qo_tf_floats, 0, __VA_ARGS__)
#define FLOAT_TEST(op_name, test)                                                                  \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_RESULTS,                                     \
  .operands = QO_OPERANDS({"x", &qo_tf_floats}), .results = QO_RESULTS({"y", &qo_tf_bools}),       \
  .details = &(const unary){test}, .infer = infer_test, .evaluate = evaluate_unary

const qo_op_def qo_tf_unary_ops[] = {
    {UNARY("tf.Abs", qo_tf_numbers, QO_TF_IDEMPOTENT, QO_ABS)},
    {UNARY("tf.Ceil", qo_tf_floats, QO_TF_IDEMPOTENT, QO_CEIL)},
    {UNARY("tf.Floor", qo_tf_floats, QO_TF_IDEMPOTENT, QO_FLOOR)},
    {UNARY("tf.Inv", qo_tf_numbers, 0, .formula = reciprocal)},
    {UNARY("tf.Invert", qo_tf_integers, QO_TF_INVOLUTION, QO_NOT)},
    {UNARY("tf.LogicalNot", qo_tf_bools, QO_TF_INVOLUTION, QO_NOT)},
    {UNARY("tf.Neg", qo_tf_numbers, QO_TF_INVOLUTION, QO_NEGATE)},
    {UNARY("tf.OnesLike", qo_any_tensor, QO_TF_IDEMPOTENT, .formula = ones_like)},
    {UNARY("tf.Reciprocal", qo_tf_numbers, QO_TF_INVOLUTION, .formula = reciprocal)},
    {UNARY("tf.Rint", qo_tf_floats, QO_TF_IDEMPOTENT, QO_ROUND_EVEN)},
    {UNARY("tf.Round", qo_tf_numbers, QO_TF_IDEMPOTENT, QO_ROUND_EVEN)},
    {UNARY("tf.Sign", qo_tf_numbers, QO_TF_IDEMPOTENT, QO_SIGN)},
    {UNARY("tf.Square", qo_tf_numbers, 0, QO_SQUARE)},
    {UNARY("tf.ZerosLike", qo_any_tensor, QO_TF_IDEMPOTENT, .formula = zeros_like)},

    {FLOAT_UNARY("tf.Acos", QO_ACOS)},
    {FLOAT_UNARY("tf.Acosh", QO_ACOSH)},
    {FLOAT_UNARY("tf.Asin", QO_ASIN)},
    {FLOAT_UNARY("tf.Asinh", QO_ASINH)},
    {FLOAT_UNARY("tf.Atan", QO_ATAN)},
    {FLOAT_UNARY("tf.Atanh", QO_ATANH)},
    {FLOAT_UNARY("tf.Cos", QO_COS)},
    {FLOAT_UNARY("tf.Cosh", QO_COSH)},
    {FLOAT_UNARY("tf.Digamma", QO_DIGAMMA)},
    {FLOAT_UNARY("tf.Erf", QO_ERF)},
    {FLOAT_UNARY("tf.Erfc", QO_ERFC)},
    {FLOAT_UNARY("tf.Erfinv", QO_ERF_INV)},
    {FLOAT_UNARY("tf.Exp", QO_EXP)},
    {FLOAT_UNARY("tf.Expm1", QO_EXPM1)},
    {FLOAT_UNARY("tf.Lgamma", QO_LGAMMA)},
    {FLOAT_UNARY("tf.Log", QO_LOG)},
    {FLOAT_UNARY("tf.Log1p", QO_LOG1P)},
    {FLOAT_UNARY("tf.Rsqrt", QO_RSQRT)},
    {FLOAT_UNARY("tf.Sin", QO_SIN)},
    {FLOAT_UNARY("tf.Sinh", QO_SINH)},
    {FLOAT_UNARY("tf.Sqrt", QO_SQRT)},
    {FLOAT_UNARY("tf.Tan", QO_TAN)},

    {FLOAT_TEST("tf.IsFinite", QO_IS_FINITE)},
    {FLOAT_TEST("tf.IsInf", QO_IS_INF)},
    {FLOAT_TEST("tf.IsNan", QO_IS_NAN)},

    {UNARY("tf.Relu", qo_tf_numbers, QO_TF_IDEMPOTENT, .formula = relu),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .low = QO_BOUND_AT(0))},
    {UNARY("tf.Relu6", qo_tf_numbers, QO_TF_IDEMPOTENT, .formula = relu6),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .low = QO_BOUND_AT(0), .high = QO_BOUND_AT(6))},
    {FLOAT_UNARY("tf.Elu", .formula = elu)},
    {FLOAT_UNARY("tf.LogSoftmax", .formula = log_softmax)},
    {FLOAT_UNARY("tf.Selu", .formula = selu)},
    {FLOAT_UNARY("tf.Sigmoid", QO_LOGISTIC)},
    {FLOAT_UNARY("tf.Softmax", .formula = softmax), .verify = verify_softmax},
    {FLOAT_UNARY("tf.Softplus", .formula = softplus)},
    {FLOAT_UNARY("tf.Softsign", .formula = softsign)},
    {FLOAT_UNARY("tf.Tanh", QO_TANH)},
    {.name = "tf.LeakyRelu",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"features", &qo_tf_floats}),
     .results = QO_RESULTS({"activations", &qo_tf_floats}),
     .attrs = QO_INHERENT({"alpha", &qo_float_kind, QO_OPTIONAL, "0.2 : f32"}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_leaky_relu,
     .fold = fold_leaky_relu,
     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM, .needs_floats = true)},
    {.name = "tf.PopulationCount",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"x", &qo_tf_integers}),
     .results = QO_RESULTS({"y", &qo_tf_integers}),
     .infer = qo_infer_same_shape,
     .evaluate = evaluate_population_count},
    {.name = "tf.Cast",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"x", &qo_any_tensor}),
     .results = QO_RESULTS({"y", &qo_any_tensor}),
     .attrs = QO_INHERENT({"Truncate", &qo_bool_kind, QO_OPTIONAL, "false"}),
     .infer = qo_infer_same_shape,
     .evaluate = evaluate_cast,
     .fold = qo_tf_fold_same_type},
    {.name = "tf.Bitcast",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .infer = infer_bitcast,
     .evaluate = qo_evaluate_bitcast,
     .fold = qo_tf_fold_same_type},
    {0},
};
