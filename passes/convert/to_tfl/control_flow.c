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
  return qo_replace(b, op, qo_tfl_build_constant(b, type, value));
}

static void copy_region(qo_builder *b, MlirOperation op, int64_t from, MlirOperation made,
                        int64_t to) {
  MlirBlock old = qo_block(op, from);
  MlirBlock block = qo_add_block(b, made, to, qo_types_of(b->arena, qo_arguments(b->arena, old)));
  qo_values results = qo_clone_body(b, old, qo_arguments(b->arena, block));
  // A condition may also pass the loop's values on.
  if (to == 0 && qo_is(made, "tfl.while")) results = qo_values_slice(results, 0, 1);
  qo_create(b, "tfl.yield", QO_NO_TYPES, results, QO_NO_ATTRS);
}

static bool loop_to_tfl(qo_builder *b, MlirOperation op) {
  if (!qo_is_in_tfl_graph(op)) return false;
  MlirOperation made = qo_create(b, "tfl.while", qo_result_types(b->arena, op),
                                 qo_operands(b->arena, op), QO_NO_ATTRS);
  copy_region(b, op, 0, made, 0);
  copy_region(b, op, 1, made, 1);
  return qo_replace_all(b, op, qo_results(b->arena, made));
}

// Chooses among the regions from `first` on, of which there are at least two.
static qo_values branch_from(qo_builder *b, MlirOperation op, int64_t first) {
  MlirValue choice = qo_operand(op, 0);
  if (!qo_is_bool(qo_type(choice)))
    choice =
        qo_build(b, "tfl.equal", qo_with_element_type(qo_type(choice), qo_int_type(b->context, 1)),
                 QO_VALUES(choice, qo_tfl_scalar(b, choice, (double)first)), QO_NO_ATTRS);
  MlirOperation made =
      qo_create(b, "tfl.if", qo_result_types(b->arena, op), QO_VALUES(choice), QO_NO_ATTRS);
  copy_region(b, op, first, made, 0);
  if (first + 2 == mlirOperationGetNumRegions(op)) {
    copy_region(b, op, first + 1, made, 1);
  } else {
    qo_add_block(b, made, 1, QO_NO_TYPES);
    qo_values results = branch_from(b, op, first + 1);
    qo_insert_at_end(b, qo_block(made, 1));
    qo_create(b, "tfl.yield", QO_NO_TYPES, results, QO_NO_ATTRS);
  }
  return qo_results(b->arena, made);
}

static bool branch_to_tfl(qo_builder *b, MlirOperation op) {
  enum { MAX_BRANCHES = 64 }; // Each lies within the one before.
  int64_t count = mlirOperationGetNumRegions(op);
  bool is_case = QO_IS_ANY(op, "stablehlo.case", "tf.CaseRegion");
  if (!qo_is_in_tfl_graph(op) || is_case == qo_is_bool(qo_operand_type(op, 0))) return false;
  if (count > MAX_BRANCHES) return qo_decline(b, "it has more than %d branches", MAX_BRANCHES);
  return qo_replace_all(
      b, op, count == 1 ? qo_clone_body(b, qo_block(op, 0), QO_NO_VALUES) : branch_from(b, op, 0));
}

const qo_pattern *const qo_control_flow_to_tfl_patterns[] = {
    QO_PATTERN(constant_to_tfl, "tf.Const", "stablehlo.constant", "arith.constant"),
    QO_PATTERN(loop_to_tfl, "tf.WhileRegion", "stablehlo.while"),
    QO_PATTERN(branch_to_tfl, "tf.IfRegion", "tf.CaseRegion", "stablehlo.if", "stablehlo.case"),
    NULL};
