#include "dialects/common/blocks.h"
#include "passes/tf/control_flow_forms.h"
#include "quant-opt/pass.h"

static bool is_loop(MlirOperation op) { return qo_is(op, "tf.WhileRegion"); }

//===--- Regions that only call a function ----------------------------------------------------===//

static bool only_changes_shape(MlirOperation op) {
  return qo_is(op, "tf.Cast") &&
         QO_SAME(qo_element_type(qo_operand_type(op, 0)), qo_element_type(qo_result_type(op, 0)));
}

static MlirValue skip_casts_in(MlirBlock block, MlirValue value) {
  while (only_changes_shape(qo_def(value)) && QO_SAME(mlirOperationGetBlock(qo_def(value)), block))
    value = qo_operand(qo_def(value), 0);
  return value;
}

// The call whose results the region yields, if it does nothing else but cast. Else null.
static MlirOperation only_call(MlirOperation op, int64_t part) {
  MlirBlock block = qo_block(op, part);
  MlirOperation call = {0}, yield = qo_last_op(block);
  QO_FOR_EACH_OP(inner, block) {
    if (only_changes_shape(inner) || QO_IS_ANY(inner, "tf.ToBool", "tf.Yield")) continue;
    if (!qo_is(inner, "func.call") || !QO_IS_NULL(call)) return (MlirOperation){0};
    call = inner;
  }
  if (qo_result_count(call) != qo_operand_count(yield)) return (MlirOperation){0};
  for (int64_t i = 0; i < qo_result_count(call); ++i) {
    MlirValue yielded = qo_operand(yield, i);
    if (is_loop(op) && part == 0 && qo_is(qo_def(yielded), "tf.ToBool"))
      yielded = qo_operand(qo_def(yielded), 0);
    if (!QO_SAME(skip_casts_in(block, yielded), qo_result(call, i))) return (MlirOperation){0};
  }
  return call;
}

// Whether all regions only call, and with the arguments that the functional op would pass: those of
// a loop's region, or the same values from outside, which are then *out_passed.
static bool find_callees(qo_builder *b, MlirOperation op, MlirAttribute *out_callees,
                         qo_values *out_passed) {
  int64_t count = qo_operand_count(is_loop(op) ? op : only_call(op, 0));
  MlirValue *passed = QO_NEW(b->arena, MlirValue, count);
  for (int64_t part = 0; part < mlirOperationGetNumRegions(op); ++part) {
    MlirOperation call = only_call(op, part);
    MlirBlock block = qo_block(op, part);
    if (QO_IS_NULL(call) || qo_operand_count(call) != count) return false;
    for (int64_t i = 0; i < count; ++i) {
      MlirValue value = skip_casts_in(block, qo_operand(call, i));
      if (part == 0) passed[i] = value;
      if (!QO_SAME(value, is_loop(op) ? qo_argument(block, i) : passed[i])) return false;
      if (!QO_IS_NULL(qo_def(value)) && QO_SAME(qo_parent(qo_def(value)), op)) return false;
    }
    out_callees[part] = qo_attr(call, "callee");
  }
  *out_passed = is_loop(op) ? QO_NO_VALUES : (qo_values){passed, count};
  return true;
}

//===--- Any other region ---------------------------------------------------------------------===//

static const char *function_name(qo_builder *b, MlirOperation op, int64_t part) {
  if (is_loop(op)) return part == 0 ? "tf.WhileRegion_cond" : "tf.WhileRegion_body";
  if (qo_is(op, "tf.CaseRegion"))
    return qo_arena_printf(b->arena, "tf.CaseRegion_branch%d", (int)part);
  const char *chosen = qo_attr_string(op, part == 0 ? "_then_func_name" : "_else_func_name");
  if (chosen && *chosen) return chosen;
  return part == 0 ? "tf.IfRegion_then" : "tf.IfRegion_else";
}

// The function takes the region's arguments and then the values `passed`, which a loop's body also
// returns. It gets copies of the `constants`.
static MlirAttribute outline(qo_builder *b, MlirOperation op, int64_t part, qo_values passed,
                             qo_values constants) {
  MlirBlock block = qo_block(op, part);
  qo_values inputs = qo_values_concat(b->arena, qo_arguments(b->arena, block), passed);
  qo_insert_at_start(b, qo_block(qo_ancestor(op, "builtin.module"), 0));
  MlirOperation func =
      qo_func_create(b, function_name(b, op, part), qo_types_of(b->arena, inputs), QO_NO_TYPES);
  qo_values arguments = qo_arguments(b->arena, qo_block(func, 0));
  qo_mapping mapping = qo_mapping_of(b, inputs, arguments);
  for (int64_t i = 0; i < constants.count; ++i) qo_clone(b, qo_def(constants.at[i]), &mapping);
  MlirOperation yield = {0};
  QO_FOR_EACH_OP(inner, block) yield = qo_clone(b, inner, &mapping);

  qo_values results = qo_operands(b->arena, yield);
  if (is_loop(op))
    results = part == 0
                  ? qo_values_slice(results, 0, 1)
                  : qo_values_concat(b->arena, results,
                                     qo_values_slice(arguments, arguments.count - passed.count,
                                                     arguments.count));
  qo_func_return(b, results);
  qo_erase(b, yield);
  for (int64_t i = 0; i < constants.count; ++i)
    qo_erase_if_dead(b, qo_def(qo_mapping_get(&mapping, constants.at[i])));
  qo_func_update_type(b, func);
  return qo_symbol_attr(b->context, qo_symbol_name(func));
}

static qo_values outline_all(qo_builder *b, MlirOperation op, MlirAttribute *out_callees) {
  qo_values captured = qo_captured_values(b->arena, op);
  QO_LIST(MlirValue) passed = {0}, constants = {0};
  for (int64_t i = 0; i < captured.count; ++i) {
    if (qo_is_constant_op(qo_def(captured.at[i])))
      QO_PUSH(b->arena, &constants, captured.at[i]);
    else
      QO_PUSH(b->arena, &passed, captured.at[i]);
  }
  for (int64_t part = 0; part < mlirOperationGetNumRegions(op); ++part)
    out_callees[part] = outline(b, op, part, (qo_values){passed.at, passed.count},
                                (qo_values){constants.at, constants.count});
  return (qo_values){passed.at, passed.count};
}

//===--- The pass -----------------------------------------------------------------------------===//

static bool condition_changes_values(MlirOperation loop) {
  MlirBlock condition = qo_block(loop, 0);
  MlirOperation yield = qo_last_op(condition);
  for (int64_t i = 1; i < qo_operand_count(yield); ++i)
    if (!QO_SAME(qo_operand(yield, i), qo_argument(condition, i - 1))) return true;
  return false;
}

static MlirOperation create_functional(qo_builder *b, MlirOperation op,
                                       const MlirAttribute *callees, qo_values passed) {
  qo_values operands = qo_values_concat(b->arena, qo_operands(b->arena, op), passed);
  qo_values results = qo_results(b->arena, op);
  if (is_loop(op))
    return qo_create(b, "tf.While",
                     qo_types_of(b->arena, qo_values_concat(b->arena, results, passed)), operands,
                     QO_ATTRS({"cond", callees[0]}, {"body", callees[1]}));
  if (qo_is(op, "tf.CaseRegion"))
    return qo_create(
        b, "tf.Case", qo_types_of(b->arena, results), operands,
        QO_ATTRS({"branches", qo_array_attr(b->context, callees, mlirOperationGetNumRegions(op))}));
  MlirOperation branch =
      qo_create(b, "tf.If", qo_types_of(b->arena, results), operands,
                QO_ATTRS({"then_branch", callees[0]}, {"else_branch", callees[1]}));
  MlirOperation to_bool = qo_match(qo_operand(op, 0), "tf.ToBool");
  if (!QO_IS_NULL(to_bool)) qo_set_operand(b, branch, 0, qo_operand(to_bool, 0));
  return branch;
}

static bool convert(qo_builder *b, MlirOperation op) {
  if (is_loop(op) && condition_changes_values(op))
    return qo_op_error(op, "has a condition that changes the loop's values, which tf.While cannot");
  MlirAttribute *callees = QO_NEW(b->arena, MlirAttribute, mlirOperationGetNumRegions(op));
  qo_values passed;
  b->loc = qo_loc(op);
  if (!find_callees(b, op, callees, &passed)) passed = outline_all(b, op, callees);

  qo_insert_before(b, op);
  MlirOperation functional = create_functional(b, op, callees, passed);
  qo_copy_control_flow_attrs(b, op, functional);
  qo_set_attr(b, functional, "_xla_propagate_compile_time_consts", qo_bool_attr(b->context, true));
  MlirOperation to_bool = qo_match(qo_operand(op, 0), "tf.ToBool");
  qo_replace_all(b, op, qo_values_slice(qo_results(b->arena, functional), 0, qo_result_count(op)));
  qo_erase_if_dead(b, to_bool);
  return true;
}

typedef struct {
  qo_arena *arena;
  QO_LIST(MlirOperation) ops;
} found_ops;

static MlirWalkResult visit(MlirOperation op, void *data) {
  found_ops *found = data;
  if (QO_IS_ANY(op, "tf.IfRegion", "tf.CaseRegion", "tf.WhileRegion"))
    QO_PUSH(found->arena, &found->ops, op);
  return MlirWalkResultAdvance;
}

static bool run(qo_builder *b, MlirOperation module) {
  // Inner ops come first, so that no region is copied more than once.
  found_ops found = {.arena = b->arena};
  mlirOperationWalk(module, visit, &found, MlirWalkPostOrder);
  for (int64_t i = 0; i < found.ops.count; ++i)
    if (!convert(b, found.ops.at[i])) return false;
  return true;
}

const qo_pass_def qo_control_flow_to_functional_pass = {
    .name = "tf-region-control-flow-to-functional",
    .summary = "Turn tf.IfRegion, tf.CaseRegion and tf.WhileRegion into their forms with functions",
    .description = "Each region becomes a private function, which takes the values that it used "
                   "from outside and has copies of the constants. Regions that only call a "
                   "function need no new one.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
