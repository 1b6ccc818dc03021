// Constants, loops and branches, which TF and StableHLO write alike.
#include "passes/convert/to_tfl/rules.h"
#include "quant-opt/func.h"

bool qo_is_in_tfl_graph(MlirOperation op) {
  return qo_is(qo_parent(op), QO_FUNC) || qo_in_dialect(qo_parent(op), "tfl");
}

bool qo_replace_with_tfl(qo_builder *b, MlirOperation op, MlirValue value) {
  if (!QO_IS_NULL(value)) qo_replace(b, op, value);
  return !QO_IS_NULL(value);
}

MlirValue qo_no_builtin(qo_builder *b, const char *reason) {
  qo_decline(b, "%s", reason);
  return (MlirValue){0};
}

static bool constant_to_tfl(qo_builder *b, MlirOperation op) {
  MlirAttribute value = qo_constant(qo_result(op, 0));
  MlirType type = qo_result_type(op, 0);
  if (!qo_is_in_tfl_graph(op) || QO_IS_NULL(value) || !qo_is_tensor(type)) return false;
  qo_replace(b, op, qo_tfl_build_constant(b, type, value));
  return true;
}

// Region i of the new op is region sources[i] of the old.
static bool move_regions(qo_builder *b, MlirOperation op, const char *name, qo_values operands,
                         qo_dims sources) {
  MlirOperation made = qo_create(b, name, qo_result_types(b->arena, op), operands, QO_NO_ATTRS);
  for (int64_t i = 0; i < sources.count; ++i) {
    MlirBlock old = qo_block(op, sources.at[i]);
    MlirBlock block = qo_add_block(b, made, i, qo_types_of(b->arena, qo_arguments(b->arena, old)));
    qo_values results = qo_clone_body(b, old, qo_arguments(b->arena, block));
    // A condition may also pass the loop's values on.
    if (i == 0 && qo_is(made, "tfl.while")) results = qo_values_slice(results, 0, 1);
    qo_create(b, "tfl.yield", QO_NO_TYPES, results, QO_NO_ATTRS);
  }
  qo_replace_all(b, op, qo_results(b->arena, made));
  return true;
}

static bool loop_to_tfl(qo_builder *b, MlirOperation op) {
  return qo_is_in_tfl_graph(op) &&
         move_regions(b, op, "tfl.while", qo_operands(b->arena, op), QO_DIMS(0, 1));
}

static bool branch_to_tfl(qo_builder *b, MlirOperation op) {
  MlirValue choice = qo_operand(op, 0);
  if (!qo_is_in_tfl_graph(op)) return false;
  if (mlirOperationGetNumRegions(op) != 2) return qo_decline(b, "the builtin has two branches");
  if (QO_IS_ANY(op, "stablehlo.case", "tf.CaseRegion"))
    choice =
        qo_build(b, "tfl.equal", qo_with_element_type(qo_type(choice), qo_int_type(b->context, 1)),
                 QO_VALUES(choice, qo_tfl_scalar(b, choice, 0)), QO_NO_ATTRS);
  return qo_is_bool(qo_type(choice)) &&
         move_regions(b, op, "tfl.if", QO_VALUES(choice), QO_DIMS(0, 1));
}

const qo_pattern *const qo_control_flow_to_tfl_patterns[] = {
    QO_PATTERN(constant_to_tfl, "tf.Const", "stablehlo.constant", "arith.constant"),
    QO_PATTERN(loop_to_tfl, "tf.WhileRegion", "stablehlo.while"),
    QO_PATTERN(branch_to_tfl, "tf.IfRegion", "tf.CaseRegion", "stablehlo.if", "stablehlo.case"),
    NULL};
