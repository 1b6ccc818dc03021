// Batch normalization.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"

//===--- Constraints --------------------------------------------------------------------------===//

// The first result is like the first operand. The others, like the operands between the first and
// `grad_output`, have one element for each feature.
static bool infer_batch_norm(MlirOperation op, MlirType *types, qo_error *error) {
  bool is_gradient = qo_is(op, "stablehlo.batch_norm_grad");
  int64_t count = qo_operand_count(op), vectors = count - 1 - is_gradient;
  MlirType operand = qo_operand_type(op, 0);
  if (!qo_hlo_check_axis_attr(op, "feature_index", 1, error) ||
      !qo_hlo_check_same_baselines(op, 0, count, 2, error) ||
      !qo_hlo_check_same_shapes(op, 1, vectors, 4, error))
    return false;
  if (is_gradient && !qo_hlo_shapes_fit(operand, qo_operand_type(op, count - 1)))
    return qo_hlo_violates(error, 3, "grad_output must be shaped like %s", qo_type_text(operand));
  qo_dims features = QO_DIMS(qo_attr_int(op, "feature_index"));
  MlirType vector = qo_hlo_pick_axes(operand, features, qo_element_type(operand));
  for (int64_t i = 1; i <= vectors; ++i)
    if (!qo_hlo_shapes_fit(vector, qo_operand_type(op, i)))
      return qo_hlo_violates(error, is_gradient ? 5 : 2 + (int)i,
                             "operand %" PRId64 " must be a %s, with one element for each feature",
                             i, qo_type_text(vector));
  for (int64_t i = 0; i < qo_result_count(op); ++i) types[i] = i ? vector : operand;
  return true;
}

//===--- Evaluation ---------------------------------------------------------------------------===//

// The first operand, and how vectors over the features line up with it.
typedef struct {
  qo_workspace *ws;
  qo_tensor *x;
  int64_t axis;
  double epsilon;
} batch;

static batch batch_of(qo_eval *e, MlirOperation op) {
  return (batch){e->ws, qo_input(e, 0), qo_attr_int(op, "feature_index"),
                 qo_attr_float(op, "epsilon")};
}

static qo_tensor *spread(const batch *b, qo_tensor *vector) {
  return qo_along_axis(b->ws, vector, b->axis, b->x->shape.count);
}

static qo_tensor *sum_of(const batch *b, qo_tensor *values) {
  return qo_reduce(b->ws, QO_ADD, values, qo_dims_complement(QO_DIMS(b->axis), b->x->shape.count));
}

static qo_tensor *mean_of(const batch *b, qo_tensor *values) {
  int64_t count = b->x->count / QO_MAX(b->x->shape.at[b->axis], 1);
  return qo_divide(b->ws, sum_of(b, values), qo_scalar_like(b->ws, b->x, (double)count));
}

static qo_tensor *deviation(const batch *b, qo_tensor *variance) {
  qo_tensor *epsilon = qo_scalar_like(b->ws, variance, b->epsilon);
  return spread(b, qo_unary(b->ws, QO_SQRT, qo_add(b->ws, variance, epsilon)));
}

static qo_tensor *normalize(const batch *b, qo_tensor *mean, qo_tensor *variance) {
  return qo_divide(b->ws, qo_subtract(b->ws, b->x, spread(b, mean)), deviation(b, variance));
}

static qo_tensor *scale_and_shift(qo_eval *e, const batch *b, qo_tensor *normalized) {
  return qo_add(b->ws, qo_multiply(b->ws, normalized, spread(b, qo_input(e, 1))),
                spread(b, qo_input(e, 2)));
}

static bool evaluate_inference(qo_eval *e, MlirOperation op) {
  batch b = batch_of(e, op);
  return qo_return(e, scale_and_shift(e, &b, normalize(&b, qo_input(e, 3), qo_input(e, 4))));
}

static bool evaluate_training(qo_eval *e, MlirOperation op) {
  batch b = batch_of(e, op);
  qo_tensor *mean = mean_of(&b, b.x);
  qo_tensor *variance =
      mean_of(&b, qo_unary(b.ws, QO_SQUARE, qo_subtract(b.ws, b.x, spread(&b, mean))));
  qo_tensor *output = scale_and_shift(e, &b, normalize(&b, mean, variance));
  return qo_return_all(e, QO_TENSORS(output, mean, variance));
}

// With n the normalized operand: (grad - mean(grad) - n * mean(grad * n)) * scale / deviation
static bool evaluate_gradient(qo_eval *e, MlirOperation op) {
  batch b = batch_of(e, op);
  qo_tensor *variance = qo_input(e, 3), *grad = qo_input(e, 4);
  qo_tensor *normalized = normalize(&b, qo_input(e, 2), variance);
  qo_tensor *weighted = qo_multiply(b.ws, grad, normalized);
  qo_tensor *centered = qo_subtract(b.ws, grad, spread(&b, mean_of(&b, grad)));
  qo_tensor *along = qo_multiply(b.ws, normalized, spread(&b, mean_of(&b, weighted)));
  qo_tensor *gain = qo_divide(b.ws, spread(&b, qo_input(e, 1)), deviation(&b, variance));
  qo_tensor *grad_operand = qo_multiply(b.ws, qo_subtract(b.ws, centered, along), gain);
  return qo_return_all(e, QO_TENSORS(grad_operand, sum_of(&b, weighted), sum_of(&b, grad)));
}

//===--- Rows ---------------------------------------------------------------------------------===//

static bool is_f32(MlirAttribute attr) {
  return mlirAttributeIsAFloat(attr) && qo_is_f32(mlirAttributeGetType(attr));
}
static const qo_attr_kind f32_kind = {"an f32", is_f32};

static const qo_inherent_def attrs[] = {
    {"epsilon", &f32_kind}, {"feature_index", &qo_hlo_axis_kind}, {0}};

#define TENSOR(name) {name, &qo_hlo_floats}
#define VECTOR(name) {name, &qo_hlo_float_vector}

const qo_op_def qo_hlo_normalization_ops[] = {
    {"stablehlo.batch_norm_grad", QO_PURE | QO_NAMED_RESULTS,
     QO_OPERANDS(TENSOR("operand"), VECTOR("scale"), VECTOR("mean"), VECTOR("variance"),
                 TENSOR("grad_output")),
     QO_RESULTS(TENSOR("grad_operand"), VECTOR("grad_scale"), VECTOR("grad_offset")), attrs,
     .infer = infer_batch_norm, .evaluate = evaluate_gradient},
    {"stablehlo.batch_norm_inference", QO_PURE,
     QO_OPERANDS(TENSOR("operand"), VECTOR("scale"), VECTOR("offset"), VECTOR("mean"),
                 VECTOR("variance")),
     QO_RESULTS(TENSOR("result")), attrs, .infer = infer_batch_norm,
     .evaluate = evaluate_inference},
    {"stablehlo.batch_norm_training", QO_PURE | QO_NAMED_RESULTS,
     QO_OPERANDS(TENSOR("operand"), VECTOR("scale"), VECTOR("offset")),
     QO_RESULTS(TENSOR("output"), VECTOR("batch_mean"), VECTOR("batch_var")), attrs,
     .infer = infer_batch_norm, .evaluate = evaluate_training},
    {0},
};
