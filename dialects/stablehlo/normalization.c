// Batch normalization.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "lib/tensor/batch_norm.h"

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

static qo_batch_norm norm_of(qo_eval *e, MlirOperation op) {
  return (qo_batch_norm){.scale = qo_input(e, 1),
                         .epsilon = qo_attr_float(op, "epsilon"),
                         .axis = qo_attr_int(op, "feature_index")};
}

static bool evaluate_inference(qo_eval *e, MlirOperation op) {
  qo_batch_norm norm = norm_of(e, op);
  norm.offset = qo_input(e, 2);
  norm.mean = qo_input(e, 3);
  norm.variance = qo_input(e, 4);
  return qo_return(e, qo_batch_norm_apply(e->ws, &norm, qo_input(e, 0)));
}

static bool evaluate_training(qo_eval *e, MlirOperation op) {
  qo_batch_norm norm = norm_of(e, op);
  norm.offset = qo_input(e, 2);
  qo_batch_norm_measure(e->ws, &norm, qo_input(e, 0));
  return qo_return_all(
      e, QO_TENSORS(qo_batch_norm_apply(e->ws, &norm, qo_input(e, 0)), norm.mean, norm.variance));
}

static bool evaluate_gradient(qo_eval *e, MlirOperation op) {
  qo_batch_norm norm = norm_of(e, op);
  norm.mean = qo_input(e, 2);
  norm.variance = qo_input(e, 3);
  qo_batch_norm_gradients of =
      qo_batch_norm_backward(e->ws, &norm, qo_input(e, 0), qo_input(e, 4), true);
  return qo_return_all(e, QO_TENSORS(of.x, of.scale, of.offset));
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
