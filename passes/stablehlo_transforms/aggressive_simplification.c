// Rewrites that leave less to compute. Those for one family of ops are in the simplify_*.c files.
#include "dialects/stablehlo/ops.h"
#include "passes/stablehlo_transforms/folding.h"
#include "passes/stablehlo_transforms/replace.h"
#include "passes/stablehlo_transforms/simplification.h"
#include "passes/stablehlo_transforms/static_forms.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

// A result without elements -> constant dense<>
static bool empty_result_to_constant(qo_builder *b, MlirOperation op) {
  if (!qo_in_dialect(op, "stablehlo") || qo_is_constant_op(op) ||
      qo_attr_bool(op, "has_side_effect"))
    return false;
  bool changed = false;
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    MlirValue result = qo_result(op, i);
    MlirType type = qo_type(result);
    if (!qo_hlo_plain_tensor.holds(type) || !qo_is_empty(type) || qo_is_unused(result)) continue;
    qo_replace_uses(b, result, qo_emit_constant(b, mlirDenseElementsAttrGet(type, 0, NULL)));
    changed = true;
  }
  return changed;
}

// get_dimension_size(x) -> its static size, and select(constants...) -> constant
static bool fold_choice_of_constants(qo_builder *b, MlirOperation op) {
  return qo_fold_op(b, op, qo_folding_of(b->options));
}

// get_tuple_element(tuple(x, y), 1) -> y
static bool element_of_new_tuple(qo_builder *b, MlirOperation op) {
  MlirOperation tuple = qo_match(qo_operand(op, 0), "stablehlo.tuple");
  return !QO_IS_NULL(tuple) && qo_forward(b, op, qo_operand(tuple, qo_attr_int(op, "index")));
}

// tuple(get_tuple_element(t, 0), get_tuple_element(t, 1)) -> t
static bool tuple_of_own_elements(qo_builder *b, MlirOperation op) {
  MlirValue tuple = qo_operand(qo_def(qo_operand(op, 0)), 0);
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirOperation element = qo_match(qo_operand(op, i), "stablehlo.get_tuple_element");
    if (QO_IS_NULL(element) || !QO_SAME(qo_operand(element, 0), tuple) ||
        qo_attr_int(element, "index") != i)
      return false;
  }
  return !QO_IS_NULL(tuple) && QO_SAME(qo_type(tuple), qo_result_type(op, 0)) &&
         qo_forward(b, op, tuple);
}

// custom_call {mhlo.backend_config = {...}} -> custom_call {backend_config = {...}, api_version =
// 4}
static bool use_typed_backend_config(qo_builder *b, MlirOperation op) {
  MlirAttribute config = qo_attr(op, "mhlo.backend_config");
  if (QO_IS_NULL(config) || !mlirAttributeIsADictionary(config)) return false;
  if (qo_attr_int(op, "api_version") != 1 || qo_as_bytes(qo_attr(op, "backend_config")).length)
    return qo_decline(b, "it has a configuration of its own");
  qo_set_attrs(b, op,
               QO_ATTRS({"backend_config", config},
                        {"api_version", qo_i32_attr(b->context, QO_HLO_TYPED_FFI)}));
  qo_set_attr(b, op, "mhlo.backend_config", (MlirAttribute){0});
  return true;
}

const qo_pass_def qo_aggressive_simplification_pass = {
    .name = "stablehlo-aggressive-simplification",
    .summary =
        "Remove StableHLO ops that do nothing, merge chains, and move constants to the right",
    .description =
        "Also gives dynamic ops with known sizes their static form, and drops the unused values of "
        "reductions, sorts and loops. `--list-patterns` names each rule. Those that would change a "
        "NaN or an infinity, such as `x * 0` and `x - x`, are for integers only. What replaces an "
        "op takes over its discardable attributes.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = qo_optimization_options,
    .patterns = QO_PATTERN_SETS(
        qo_elementwise_simplifications, qo_reshaping_simplifications, qo_slicing_simplifications,
        qo_region_simplifications, qo_unused_loop_patterns, qo_static_form_patterns,
        QO_PATTERNS(QO_PATTERN(fold_choice_of_constants, "stablehlo.get_dimension_size",
                               "stablehlo.select"),
                    QO_PATTERN(element_of_new_tuple, "stablehlo.get_tuple_element"),
                    QO_PATTERN(tuple_of_own_elements, "stablehlo.tuple"),
                    QO_PATTERN(use_typed_backend_config, "stablehlo.custom_call"),
                    QO_PATTERN_FOR_ANY_OP(empty_result_to_constant))),
};
