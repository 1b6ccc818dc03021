// Calls, branches and loops.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/control_flow.h"

// TensorFlow lets types differ on the two sides of a call; func.call and StableHLO do not.
static qo_values converted(qo_builder *b, qo_values values, qo_types types) {
  MlirValue *results = QO_NEW(b->arena, MlirValue, types.count);
  for (int64_t i = 0; i < types.count; ++i) results[i] = qo_emit_as(b, values.at[i], types.at[i]);
  return (qo_values){results, types.count};
}

static bool fit(qo_types actual, qo_types expected) {
  for (int64_t i = 0; i < QO_MIN(actual.count, expected.count); ++i)
    if (!qo_has_rank(actual.at[i]) || !qo_has_rank(expected.at[i]) ||
        !qo_shapes_compatible(actual.at[i], expected.at[i]))
      return false;
  return true;
}

// Whether a function, or else the op's region `part`, can take `inputs` and give `results`.
static bool can_run(qo_builder *b, MlirOperation op, const char *function, int64_t part,
                    qo_types inputs, qo_types results) {
  qo_arena *arena = b->arena;
  MlirBlock block = qo_block(op, part);
  MlirType type = function
                      ? qo_func_type(qo_lookup(b, op, function))
                      : qo_function_type(b->context, qo_types_of(arena, qo_arguments(arena, block)),
                                         qo_operand_types(arena, qo_last_op(block)));
  return (fit(qo_function_inputs(arena, type), inputs) &&
          fit(qo_function_results(arena, type), results)) ||
         qo_cannot_lower(b, op,
                         "what it runs takes or gives tensors without a rank, or of other shapes");
}

static qo_values run(qo_builder *b, MlirOperation op, const char *function, int64_t part,
                     qo_values inputs) {
  qo_arena *arena = b->arena;
  if (!function) {
    MlirBlock block = qo_block(op, part);
    return qo_clone_body(b, block,
                         converted(b, inputs, qo_types_of(arena, qo_arguments(arena, block))));
  }
  MlirOperation callee = qo_lookup(b, op, function);
  qo_values operands = converted(b, inputs, qo_function_inputs(arena, qo_func_type(callee)));
  return qo_results(arena, qo_func_call(b, callee, operands));
}

static bool copy_out(qo_values values, MlirValue *out_results) {
  for (int64_t i = 0; i < values.count; ++i) out_results[i] = values.at[i];
  return true;
}

static bool call(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  const char *function = qo_as_symbol(qo_attr(op, "f"));
  qo_values inputs = qo_operands(b->arena, op);
  return can_run(b, op, function, 0, qo_types_of(b->arena, inputs),
                 qo_result_types(b->arena, op)) &&
         copy_out(qo_values_slice(run(b, op, function, 0, inputs), 0, qo_result_count(op)),
                  out_results);
}

// A scalar is true unless it is zero, and any other tensor unless it is empty.
static MlirValue truth_of(qo_builder *b, MlirValue x) {
  if (qo_value_rank(x) > 0) x = qo_emit_reduce(b, "minimum", qo_emit_shape(b, x), QO_DIMS(0));
  return qo_is_bool(qo_type(x)) ? x : QO_FORMULA(b, "x != 0", {"x", x});
}

static MlirValue to_bool(qo_builder *b, MlirOperation op) { return truth_of(b, qo_operand(op, 0)); }

static bool branch(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  qo_values inputs = qo_values_slice(qo_operands(b->arena, op), 1, qo_operand_count(op));
  qo_types types = qo_result_types(b->arena, op);
  int64_t count = qo_tf_part_count(op);
  for (int64_t i = 0; i < count; ++i)
    if (!can_run(b, op, qo_tf_part_function(op, i), i, qo_types_of(b->arena, inputs), types))
      return false;

  MlirValue choice = qo_operand(op, 0);
  choice =
      QO_IS_ANY(op, "tf.If", "tf.IfRegion")
          ? truth_of(b, choice)
          : qo_emit_convert(b, qo_emit_reshape(b, choice, QO_NO_DIMS), qo_int_type(b->context, 32));
  MlirOperation new_op = qo_create_with_regions(b, qo_rule_target(b, op), types, QO_VALUES(choice),
                                                QO_NO_ATTRS, count);
  for (int64_t i = 0; i < count; ++i) {
    qo_add_block(b, new_op, i, QO_NO_TYPES);
    qo_emit_return(b, new_op,
                   converted(b, run(b, op, qo_tf_part_function(op, i), i, inputs), types));
  }
  return copy_out(qo_results(b->arena, new_op), out_results);
}

static bool loop(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  const char *condition = qo_tf_part_function(op, 0), *body = qo_tf_part_function(op, 1);
  qo_types types = qo_result_types(b->arena, op);
  MlirOperation verdict =
      qo_last_op(condition ? qo_block(qo_lookup(b, op, condition), 0) : qo_block(op, 0));
  for (int64_t i = 1; i < qo_operand_count(verdict); ++i)
    if (!QO_SAME(qo_operand(verdict, i), qo_argument(mlirOperationGetBlock(verdict), i - 1)))
      return qo_cannot_lower(b, op, "its condition changes the values");
  if (qo_operand_count(verdict) == 0 || !qo_has_rank(qo_operand_type(verdict, 0)))
    return qo_cannot_lower(b, op, "its condition has no rank");
  if (!can_run(b, op, condition, 0, types, QO_NO_TYPES) || !can_run(b, op, body, 1, types, types))
    return false;

  MlirOperation new_op = qo_create(b, "stablehlo.while", types,
                                   converted(b, qo_operands(b->arena, op), types), QO_NO_ATTRS);
  qo_values values = qo_arguments(b->arena, qo_add_block(b, new_op, 0, types));
  qo_emit_return(b, new_op, QO_VALUES(truth_of(b, run(b, op, condition, 0, values).at[0])));
  values = qo_arguments(b->arena, qo_add_block(b, new_op, 1, types));
  qo_emit_return(b, new_op, converted(b, run(b, op, body, 1, values), types));
  return copy_out(qo_results(b->arena, new_op), out_results);
}

const qo_rule qo_control_flow_rules[] = {
    {"tf.BatchFunction", .lower_all = call},
    {"tf.LegacyCall", .lower_all = call},
    {"tf.PartitionedCall", .lower_all = call},
    {"tf.StatefulPartitionedCall", .lower_all = call},
    {"tf.TPUPartitionedCall", .lower_all = call},
    {"tf.If", .lower_all = branch, .target = "stablehlo.if"},
    {"tf.IfRegion", .lower_all = branch, .target = "stablehlo.if"},
    {"tf.Case", .lower_all = branch, .target = "stablehlo.case"},
    {"tf.CaseRegion", .lower_all = branch, .target = "stablehlo.case"},
    {"tf.While", .lower_all = loop},
    {"tf.WhileRegion", .lower_all = loop},
    {"tf.ToBool", to_bool},
    {0},
};
