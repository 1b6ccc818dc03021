#include "dialects/tf/control_flow.h"
#include "dialects/tf/emit.h"
#include "passes/tf/control_flow_forms.h"
#include "quant-opt/pass.h"

// The region of a loop has its own arguments, and that of a branch uses the op's operands.
static void add_calling_region(qo_builder *b, MlirOperation op, MlirOperation rebuilt,
                               int64_t part) {
  MlirOperation func = qo_lookup(b, op, qo_tf_part_function(op, part));
  qo_types inputs = qo_function_inputs(b->arena, qo_func_type(func));
  bool is_loop = qo_is(op, "tf.While");
  MlirBlock block = qo_add_block(b, rebuilt, part, is_loop ? inputs : QO_NO_TYPES);
  MlirValue *arguments = QO_NEW(b->arena, MlirValue, inputs.count);
  for (int64_t i = 0; i < inputs.count; ++i)
    arguments[i] = is_loop ? qo_argument(block, i)
                           : qo_tf_cast_if_needed(b, qo_operand(op, i + 1), inputs.at[i]);
  MlirOperation call = qo_func_call(b, func, (qo_values){arguments, inputs.count});
  bool is_condition = is_loop && part == 0;
  qo_create(b, "tf.Yield", QO_NO_TYPES,
            is_condition ? QO_VALUES(qo_tf_to_bool(b, qo_result(call, 0)))
                         : qo_results(b->arena, call),
            QO_NO_ATTRS);
}

// If(c, x) {@then, @else} -> IfRegion(c) {call @then(x)} {call @else(x)}, and likewise Case, While
static bool call_from_regions(qo_builder *b, MlirOperation op) {
  bool is_if = qo_is(op, "tf.If");
  MlirValue selector = is_if ? qo_tf_to_bool(b, qo_operand(op, 0)) : qo_operand(op, 0);
  MlirOperation rebuilt = qo_create_with_regions(
      b, qo_arena_printf(b->arena, "%sRegion", qo_name(op)), qo_result_types(b->arena, op),
      qo_is(op, "tf.While") ? qo_operands(b->arena, op) : QO_VALUES(selector), QO_NO_ATTRS,
      qo_tf_part_count(op));
  qo_copy_control_flow_attrs(b, op, rebuilt);
  if (is_if) {
    qo_set_attr(b, rebuilt, "_then_func_name",
                qo_string_attr(b->context, qo_tf_part_function(op, 0)));
    qo_set_attr(b, rebuilt, "_else_func_name",
                qo_string_attr(b->context, qo_tf_part_function(op, 1)));
  }
  for (int64_t part = 0; part < qo_tf_part_count(op); ++part)
    add_calling_region(b, op, rebuilt, part);
  return qo_replace_all(b, op, qo_results(b->arena, rebuilt));
}

static const qo_pattern *const patterns[] = {
    QO_PATTERN(call_from_regions, "tf.If", "tf.Case", "tf.While"), NULL};

static bool run(qo_builder *b, MlirOperation module) {
  return qo_apply_patterns(b, module, QO_PATTERN_SETS(patterns), QO_ONE_WALK);
}

const qo_pass_def qo_control_flow_to_regions_pass = {
    .name = "tf-functional-control-flow-to-regions",
    .summary = "Turn tf.If, tf.Case and tf.While into their forms with regions",
    .description = "Each region calls the function that the op named. Run `-inline` afterwards to "
                   "have the function's ops there.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(patterns),
    .run = run,
};
