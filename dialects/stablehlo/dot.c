// dot_general, and the older products that it has replaced.
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "lib/tensor/shapes.h"
#include "quant-opt/description.h"

//===--- Algorithms ---------------------------------------------------------------------------===//

static bool is_8_bit_float(MlirType type) { return qo_is_float(type) && qo_bit_width(type) == 8; }

// The specification asks to refuse an algorithm that no hardware is known to have.
static bool is_known_algorithm(const qo_hlo_algorithm *algorithm) {
  static const struct {
    const char *operands, *accumulation;
    int64_t products;
  } known[] = {{"f16", "f16", 1},  {"f16", "f32", 1},  {"bf16", "bf16", 1}, {"bf16", "f32", 1},
               {"bf16", "f32", 3}, {"bf16", "f32", 6}, {"bf16", "f32", 9},  {"tf32", "f32", 1},
               {"tf32", "f32", 3}, {"f32", "f32", 1},  {"f64", "f64", 1}};
  MlirType lhs = algorithm->lhs_precision_type, rhs = algorithm->rhs_precision_type;
  if (algorithm->lhs_component_count != 1 || algorithm->rhs_component_count != 1) return false;
  if (is_8_bit_float(lhs) && is_8_bit_float(rhs))
    return qo_is_f32(algorithm->accumulation_type) && algorithm->num_primitive_operations == 1;
  if (!QO_SAME(lhs, rhs) || algorithm->allow_imprecise_accumulation) return false;
  for (int64_t i = 0; i < QO_COUNT(known); ++i)
    if (qo_str_eq(known[i].operands, qo_type_text(lhs)) &&
        qo_str_eq(known[i].accumulation, qo_type_text(algorithm->accumulation_type)) &&
        known[i].products == algorithm->num_primitive_operations)
      return true;
  return false;
}

static bool check_algorithm(MlirAttribute attr, qo_error *error) {
  qo_hlo_algorithm algorithm = qo_hlo_as_algorithm(attr);
  if (algorithm.lhs_component_count < 1)
    return qo_hlo_violates(error, 22, "lhs_component_count must be positive");
  if (algorithm.rhs_component_count < 1)
    return qo_hlo_violates(error, 23, "rhs_component_count must be positive");
  if (algorithm.num_primitive_operations < 1)
    return qo_hlo_violates(error, 24, "num_primitive_operations must be positive");
  return is_known_algorithm(&algorithm) || qo_fail(error, "no known hardware has this algorithm");
}

const qo_attr_def qo_hlo_algorithm_row = QO_HLO_RECORD_ROW(
    "stablehlo", "dot_algorithm",
    QO_HLO_FIELDS(
        {"lhs_precision_type", QO_HLO_TYPE_FIELD}, {"rhs_precision_type", QO_HLO_TYPE_FIELD},
        {"accumulation_type", QO_HLO_TYPE_FIELD}, {"lhs_component_count", QO_HLO_INT_FIELD},
        {"rhs_component_count", QO_HLO_INT_FIELD}, {"num_primitive_operations", QO_HLO_INT_FIELD},
        {"allow_imprecise_accumulation", QO_HLO_BOOL_FIELD}),
    .check = check_algorithm);

//===--- Constraints --------------------------------------------------------------------------===//

static bool check_pairs(const char *role, qo_dims lhs, qo_dims rhs, int rule, qo_error *error) {
  return qo_dims_compatible(lhs, rhs) ||
         qo_hlo_violates(error, rule, "the %s axes have the sizes %s in the lhs, but %s in the rhs",
                         role, QO_HLO_TEXT(lhs), QO_HLO_TEXT(rhs));
}

bool qo_hlo_contract_shapes(qo_contraction axes, qo_dims lhs, qo_dims rhs, qo_dims *out_shape,
                            qo_error *error) {
  qo_dims lhs_used = qo_dims_concat(axes.lhs_batching, axes.lhs_contracting);
  qo_dims rhs_used = qo_dims_concat(axes.rhs_batching, axes.rhs_contracting);
  const char *rhs_batching = "rhs_batching_dimensions",
             *rhs_contracting = "rhs_contracting_dimensions";
  if (!qo_hlo_check_count(rhs_batching, axes.rhs_batching, axes.lhs_batching.count, 1, error) ||
      !qo_hlo_check_count(rhs_contracting, axes.rhs_contracting, axes.lhs_contracting.count, 2,
                          error) ||
      !qo_hlo_check_unique("the lhs's batching and contracting axes", lhs_used, 3, error) ||
      !qo_hlo_check_unique("the rhs's batching and contracting axes", rhs_used, 4, error) ||
      !qo_hlo_check_axes("lhs_batching_dimensions", axes.lhs_batching, lhs.count, 5, error) ||
      !qo_hlo_check_axes("lhs_contracting_dimensions", axes.lhs_contracting, lhs.count, 6, error) ||
      !qo_hlo_check_axes(rhs_batching, axes.rhs_batching, rhs.count, 7, error) ||
      !qo_hlo_check_axes(rhs_contracting, axes.rhs_contracting, rhs.count, 8, error))
    return false;
  if (!check_pairs("batching", qo_dims_pick(lhs, axes.lhs_batching),
                   qo_dims_pick(rhs, axes.rhs_batching), 9, error) ||
      !check_pairs("contracting", qo_dims_pick(lhs, axes.lhs_contracting),
                   qo_dims_pick(rhs, axes.rhs_contracting), 10, error))
    return false;
  *out_shape = qo_contracted_shape(&axes, lhs, rhs);
  return true;
}

static bool infer_dot_general(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  if (!qo_hlo_contract_shapes(qo_hlo_contraction_of(op), qo_hlo_operand_shape(op, 0),
                              qo_hlo_operand_shape(op, 1), &shape, error))
    return false;
  types[0] = qo_tensor_type(shape, qo_element_type(types[0]));
  return true;
}

static bool infer_dot(MlirOperation op, MlirType *types, qo_error *error) {
  for (int64_t i = 0; i < 2; ++i)
    if (qo_rank(qo_operand_type(op, i)) != 1 && qo_rank(qo_operand_type(op, i)) != 2)
      return qo_fail(error, "takes vectors and matrices, not %s: use dot_general",
                     qo_type_text(qo_operand_type(op, i)));
  return qo_hlo_check_precisions(op, 0, error) && infer_dot_general(op, types, error);
}

static bool is_symmetric(MlirType type) {
  QO_SCRATCH(arena);
  return !qo_has_zero_point(qo_quantization_of(&arena, type));
}

// C13 is left out: JAX writes products of operands that differ in element type.
bool qo_hlo_check_dot_general(MlirOperation op, qo_error *error) {
  if (!qo_hlo_check_precisions(op, 11, error)) return false;
  MlirAttribute precisions = qo_attr(op, "precision_config");
  for (int64_t i = 0; qo_has_attr(op, "algorithm") && i < qo_list_size(precisions); ++i)
    if (!qo_str_eq(qo_hlo_enum_name(qo_attr_at(precisions, i)), "DEFAULT"))
      return qo_hlo_violates(error, 21, "with an algorithm, the precisions must be DEFAULT");

  MlirType rhs = qo_operand_type(op, 1);
  if (!qo_is_quantized(qo_operand_type(op, 0)) && !qo_is_quantized(rhs) &&
      !qo_is_quantized(qo_result_type(op, 0)))
    return true;
  if (!qo_hlo_check_quantized_product(op, 14, 17, error)) return false;
  if (!is_symmetric(rhs)) return qo_hlo_violates(error, 15, "the zero points of the rhs must be 0");
  return !qo_dims_contains(qo_hlo_contraction_of(op).rhs_contracting, qo_hlo_quantized_axis(rhs)) ||
         qo_hlo_violates(error, 16, "the rhs must not be quantized along a contracting axis");
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static qo_tensor *contract(qo_eval *e, MlirOperation op, qo_tensor *lhs, qo_tensor *rhs,
                           qo_dtype dtype) {
  qo_contraction axes = qo_hlo_contraction_of(op);
  return qo_dot_general(e->ws, lhs, rhs, &axes, dtype);
}

// Where an axis of the rhs is in the result, or -1.
static int64_t result_axis(MlirOperation op, int64_t rhs_axis) {
  if (rhs_axis < 0) return -1;
  qo_contraction axes = qo_hlo_contraction_of(op);
  qo_dims columns = qo_dims_complement(qo_dims_concat(axes.rhs_batching, axes.rhs_contracting),
                                       qo_rank(qo_operand_type(op, 1)));
  int64_t column = qo_dims_find(columns, rhs_axis);
  if (column < 0) return qo_dims_find(axes.rhs_batching, rhs_axis);
  return qo_rank(qo_result_type(op, 0)) - columns.count + column;
}

static bool evaluate_dot(qo_eval *e, MlirOperation op) {
  const qo_codec *rhs = qo_eval_codec(e, qo_operand_type(op, 1));
  return qo_hlo_return_product(e, op, contract, rhs ? result_axis(op, rhs->of.axis) : -1,
                               qo_hlo_contraction_of(op).rhs_contracting);
}

static bool evaluate_einsum(qo_eval *e, MlirOperation op) {
  return qo_return(
      e, qo_einsum(e->ws, qo_attr_string(op, "einsum_config"), e->inputs.count, e->inputs.at));
}

//===--- Rows ---------------------------------------------------------------------------------===//

QO_HLO_DEFINE_ROW_KIND(dot_kind, qo_hlo_dot_row, "a #stablehlo.dot");
QO_HLO_DEFINE_ROW_KIND(algorithm_kind, qo_hlo_algorithm_row, "a #stablehlo.dot_algorithm");

static bool rhs_axes(MlirOperation op, qo_weight_axes *out_axes) {
  qo_contraction pairs = qo_hlo_contraction_of(op);
  int64_t count = qo_rank(qo_operand_type(op, 1)), rank = qo_rank(qo_result_type(op, 0));
  if (count < 0 || rank < 0) return false;
  *out_axes =
      (qo_weight_axes){rank, qo_dims_filled(count, QO_NO_AXIS), qo_dims_filled(count, QO_NO_AXIS)};
  qo_dims paired = qo_dims_concat(pairs.rhs_batching, pairs.rhs_contracting);
  qo_dims partners = qo_dims_concat(pairs.lhs_batching, pairs.lhs_contracting);
  qo_dims own = qo_dims_complement(paired, count);
  for (int64_t i = 0; i < paired.count; ++i) out_axes->in_input.at[paired.at[i]] = partners.at[i];
  for (int64_t i = 0; i < pairs.rhs_batching.count; ++i) out_axes->in_result.at[paired.at[i]] = i;
  for (int64_t i = 0; i < own.count; ++i) out_axes->in_result.at[own.at[i]] = rank - own.count + i;
  return true;
}

const qo_op_def qo_hlo_dot_ops[] = {
    {"stablehlo.dot", QO_PURE | QO_SEES_STORAGE,
     QO_OPERANDS({"lhs", &qo_hlo_tensor}, {"rhs", &qo_hlo_weights}),
     QO_HLO_RESULT(qo_hlo_any_tensor),
     QO_INHERENT({"precision_config", &qo_hlo_precisions_kind, QO_OPTIONAL}), .infer = infer_dot,
     .evaluate = evaluate_dot,
     QO_HLO_SYNTAX(" $operands<, precision = $precisions(precision_config)>$attrs : $signature"),
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1)},
    {"stablehlo.dot_general", QO_PURE | QO_SEES_STORAGE,
     QO_OPERANDS({"lhs", &qo_hlo_tensor}, {"rhs", &qo_hlo_weights}),
     QO_HLO_RESULT(qo_hlo_any_tensor),
     QO_INHERENT({"dot_dimension_numbers", &dot_kind},
                 {"precision_config", &qo_hlo_precisions_kind, QO_OPTIONAL},
                 {"algorithm", &algorithm_kind, QO_OPTIONAL}),
     .infer = infer_dot_general, .evaluate = evaluate_dot,
     QO_HLO_SYNTAX(" $operands, $contraction(dot_dimension_numbers)"
                   "<, precision = $precisions(precision_config)>"
                   "<, algorithm = $algorithm(algorithm)>$attrs : $signature",
                   .check = qo_hlo_check_dot_general),
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = rhs_axes)},
    {"stablehlo.einsum", QO_PURE, QO_OPERANDS({"lhs", &qo_hlo_tensor}, {"rhs", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"einsum_config", &qo_string_kind}),
     .evaluate = evaluate_einsum,
     QO_HLO_SYNTAX(" $operands, config = $string(einsum_config)$attrs : $signature"),
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1)},
    {"stablehlo.unary_einsum", QO_PURE, QO_OPERANDS({"operand", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"einsum_config", &qo_string_kind}),
     .evaluate = evaluate_einsum,
     QO_HLO_SYNTAX(" $operands, config = $string(einsum_config)$attrs : $signature")},
    {0},
};
