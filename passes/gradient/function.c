// Building a gradient function. All happens in a copy of the module, which is lowered to StableHLO.
#include "quant-opt/gradient.h"

#include "dialects/common/rebuild.h"
#include "passes/gradient/backward.h"
#include "passes/gradient/rules.h"
#include "passes/gradient/unroll.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

//===--- The copy -----------------------------------------------------------------------------===//

// Maps the values of `op` and all within it to those of its copy.
static void pair_values(qo_builder *b, qo_mapping *mapping, MlirOperation op, MlirOperation copy) {
  qo_values old = qo_defined_values(b->arena, op), copies = qo_defined_values(b->arena, copy);
  for (int64_t i = 0; i < old.count; ++i) qo_mapping_set(b, mapping, old.at[i], copies.at[i]);
}

static MlirValue within_island(MlirValue value) {
  while (QO_IS_ANY(qo_def(value), "tf_executor.island", "tf_executor.graph"))
    value = qo_operand(qo_last_op(qo_block(qo_def(value), 0)), mlirOpResultGetResultNumber(value));
  return value;
}

static MlirBlock block_of(MlirValue value) {
  return QO_IS_NULL(qo_def(value)) ? mlirBlockArgumentGetOwner(value)
                                   : mlirOperationGetBlock(qo_def(value));
}

static bool check_value(MlirOperation func, MlirValue value) {
  MlirType type = qo_type(value);
  MlirOperation owner = mlirBlockGetParentOperation(block_of(value));
  while (qo_in_dialect(owner, "tf_executor")) owner = qo_parent(owner);
  const char *fault = NULL;
  if (!QO_SAME(owner, func) && !qo_has_static_shape(type))
    fault = "has a dynamic shape within a region";
  if (!QO_SAME(owner, func) && !QO_SAME(qo_ancestor(owner, "func.func"), func))
    fault = "lies in another function";
  if (!qo_has_rank(type)) fault = "has no rank";
  if (!qo_has_gradient(type) || qo_is_complex(type)) fault = "is no tensor of floats";
  return !fault ||
         qo_error_at(mlirValueGetLocation(value), "there is no gradient at this %s, which %s",
                     qo_type_text(type), fault);
}

static void add_taps(qo_builder *b, MlirOperation func, MlirOperation copy, qo_values values) {
  qo_mapping mapping = {0};
  qo_ops old = qo_collect(b->arena, func, NULL), copies = qo_collect(b->arena, copy, NULL);
  pair_values(b, &mapping, func, copy);
  for (int64_t i = 0; i < old.count; ++i) pair_values(b, &mapping, old.at[i], copies.at[i]);
  for (int64_t i = 0; i < values.count; ++i) {
    MlirValue x = within_island(qo_mapping_get(&mapping, values.at[i]));
    b->loc = mlirValueGetLocation(x);
    MlirValue collector =
        mlirBlockAddArgument(qo_block(copy, 0), qo_expressed_type(qo_type(x)), b->loc);
    qo_insert_after_value(b, x);
    MlirValue tap =
        qo_emit(b, "custom_call", qo_type(x), QO_VALUES(x, collector),
                QO_ATTRS({"call_target_name", qo_string_attr(b->context, QO_TAP_TARGET)},
                         {"has_side_effect", qo_bool_attr(b->context, true)}));
    qo_replace_uses_except(b, x, tap, qo_def(tap));
  }
  // Only once, since the context keeps every type that is made.
  qo_func_update_type(b, copy);
}

// Leaves `entry` as the only public function, and without what describes its arguments.
static void isolate(qo_builder *b, MlirOperation module, MlirOperation entry) {
  qo_set_attr(b, module, "tf_saved_model.semantics", (MlirAttribute){0});
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op) {
    if (qo_is(*op, "func.func")) qo_set_public(b, *op, QO_SAME(*op, entry));
    if (qo_in_dialect(*op, "tf_saved_model")) qo_erase(b, *op);
  }
  for (const char *const *name = QO_NAMES("arg_attrs", "res_attrs", "tf.entry_function",
                                          "tf._input_shapes", "tf_saved_model.exported_names");
       *name; ++name)
    qo_set_attr(b, entry, *name, (MlirAttribute){0});
}

//===--- Lowering -----------------------------------------------------------------------------===//

// An op that stays matters only if it is on the way, and is reported then.
static MlirLogicalResult drop_warning(MlirDiagnostic diagnostic, void *user QO_UNUSED) {
  return mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError ? mlirLogicalResultFailure()
                                                                      : mlirLogicalResultSuccess();
}

// The option that skips the ops of `dialect` that have a rule.
static const char *skip_ops_with_rules(qo_builder *b, MlirOperation module, const char *dialect) {
  qo_map seen = {0};
  qo_string option = {0};
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL)) {
    if (!qo_in_dialect(op, dialect) || qo_map_get(&seen, qo_name(op))) continue;
    qo_map_set(b->arena, &seen, qo_name(op), &seen);
    if (qo_gradient_hook_of(op))
      qo_string_printf(b->arena, &option, "%s%s", option.text ? "," : "skip-ops=", qo_name(op));
  }
  return option.text ? option.text : "";
}

// Verifying the module after a pass takes longer than most passes do. So none runs without need.
static bool run_for(qo_builder *b, MlirOperation module, const char *dialect,
                    const char *pipeline) {
  return !qo_holds_dialect(module, dialect) || qo_run_pipeline(b, module, pipeline);
}

static bool drop_unused_symbols(qo_builder *b, MlirOperation module) {
  MlirBlock body = qo_block(module, 0);
  return QO_SAME(qo_first_op(body), qo_last_op(body)) || qo_run_pipeline(b, module, "symbol-dce");
}

static bool lower_tensorflow(qo_builder *b, MlirOperation module, const char *options) {
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(b->context, drop_warning, NULL, NULL);
  bool ok = run_for(b, module, "tf", qo_arena_printf(b->arena, "tf-stablehlo{%s}", options)) &&
            run_for(b, module, "tf", "tf-functional-control-flow-to-regions");
  mlirContextDetachDiagnosticHandler(b->context, handler);
  return ok;
}

// Folding would copy LiteRT's weights into TensorFlow's layout. What needs it gets it later.
static bool lower_ops_without_rules(qo_builder *b, MlirOperation module) {
  const char *folding = qo_holds_dialect(module, "tfl") ? "fold-constants=false " : "";
  return run_for(b, module, "tfl",
                 qo_arena_printf(b->arena, "func.func(tfl-to-tf{%s})",
                                 skip_ops_with_rules(b, module, "tfl"))) &&
         lower_tensorflow(
             b, module,
             qo_arena_printf(b->arena, "%s%s", folding, skip_ops_with_rules(b, module, "tf")));
}

// From the last to the first, so that an op's users go before it.
static void erase_dead_ops(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  for (int64_t i = ops.count - 1; i >= 0; --i)
    if (qo_result_count(ops.at[i]) > 0 && !qo_has_used_result(ops.at[i]) && qo_is_pure(ops.at[i]))
      qo_erase(b, ops.at[i]);
}

// Replaces `func` with a public function whose ops are unrolled.
static MlirOperation straighten(qo_builder *b, MlirOperation func, const char *name) {
  qo_insert_after(b, func);
  MlirOperation straight =
      qo_func_create(b, name, qo_function_inputs(b->arena, qo_func_type(func)), QO_NO_TYPES);
  qo_values results =
      qo_unroll(b, qo_block(func, 0), qo_arguments(b->arena, qo_block(straight, 0)));
  b->loc = qo_loc(func);
  qo_create(b, "func.return", QO_NO_TYPES, results, QO_NO_ATTRS);
  qo_func_update_type(b, straight);
  qo_set_public(b, straight, true);
  erase_dead_ops(b, straight);
  qo_set_public(b, func, false);
  // Unless it calls itself, symbol-dce is then needed only for what it called.
  if (qo_str_index(qo_symbol_name(func), qo_symbol_references(b->arena, qo_parent(func))) < 0)
    qo_erase(b, func);
  return straight;
}

//===--- The backward pass --------------------------------------------------------------------===//

// A collector is still used where its gradient is zeros of a dynamic shape.
static void remove_taps(qo_builder *b, MlirOperation func, int64_t first, int64_t count) {
  qo_ops calls = qo_collect(b->arena, func, "stablehlo.custom_call");
  for (const MlirOperation *tap = calls.at; tap < calls.at + calls.count; ++tap) {
    if (!qo_attr_is(*tap, "call_target_name", QO_TAP_TARGET)) continue;
    MlirValue x = qo_operand(*tap, 0), collector = qo_operand(*tap, 1);
    qo_replace(b, *tap, x);
    if (!qo_has_static_shape(qo_type(collector))) qo_replace_uses(b, collector, x);
  }
  for (int64_t i = first + count - 1; i >= first; --i)
    mlirBlockEraseArgument(qo_block(func, 0), (unsigned)i);
}

// The last `count` arguments of `func` are the collectors.
static bool append_backward_pass(qo_builder *b, MlirOperation func, int64_t count) {
  qo_absorb_filter_transposes(b, func);
  MlirBlock body = qo_block(func, 0);
  MlirOperation end = qo_last_op(body);
  qo_values arguments = qo_arguments(b->arena, body), gradients;
  QO_LIST(MlirOperation) ops = {0};
  QO_FOR_EACH_OP(op, body) {
    QO_PUSH(b->arena, &ops, op);
  }
  QO_LIST(MlirValue) results = {0}, seeds = {0};
  for (int64_t i = 0; i < qo_operand_count(end); ++i) {
    MlirType type = qo_expressed_type(qo_operand_type(end, i));
    if (!qo_is_tensor(type) || !qo_is_float(type)) continue;
    QO_PUSH(b->arena, &results, qo_operand(end, i));
    QO_PUSH(b->arena, &seeds, qo_func_add_argument(b, func, type, qo_loc(end)));
  }
  qo_forward forward = {{ops.at, ops.count - 1},
                        qo_values_slice(arguments, arguments.count - count, arguments.count),
                        {results.at, results.count},
                        {seeds.at, seeds.count}};
  qo_insert_before(b, end);
  if (!qo_backpropagate(b, &forward, &gradients)) return false;
  qo_set_operands(b, end, gradients);
  remove_taps(b, func, arguments.count - count, count);
  qo_func_update_type(b, func);
  return true;
}

static MlirOperation build_in_copy(qo_builder *b, MlirOperation module, MlirOperation func,
                                   qo_values values, const char *name) {
  MlirOperation entry = qo_lookup(b, module, qo_symbol_name(func));
  isolate(b, module, entry);
  add_taps(b, func, entry, values);
  if (!drop_unused_symbols(b, module) || !lower_ops_without_rules(b, module))
    return (MlirOperation){0};
  MlirOperation gradient = straighten(b, qo_lookup(b, module, qo_symbol_name(func)), name);
  // Without their lists and loops, more ops have the ranks that lowering needs.
  bool ok = drop_unused_symbols(b, module) &&
            lower_tensorflow(b, module, skip_ops_with_rules(b, module, "tf")) &&
            append_backward_pass(b, gradient, values.count);
  if (ok) erase_dead_ops(b, gradient);
  ok = ok && lower_tensorflow(b, module, "") && qo_run_pipeline(b, module, "func.func(cse)");
  return ok ? gradient : (MlirOperation){0};
}

//===--- Its place in the module --------------------------------------------------------------===//

static MlirAttribute one_name(qo_builder *b, const char *prefix, int64_t index) {
  MlirAttribute name =
      qo_string_attr(b->context, qo_arena_printf(b->arena, "%s%" PRId64, prefix, index));
  return qo_array_attr(b->context, &name, 1);
}

// In a SavedModel, a public function is a signature, all of whose values have names.
static void export_signature(qo_builder *b, MlirOperation func, MlirOperation gradient) {
  MlirAttribute name = qo_string_attr(b->context, qo_symbol_name(gradient));
  qo_set_attr(b, gradient, "tf_saved_model.exported_names", qo_array_attr(b->context, &name, 1));
  int64_t own = mlirFunctionTypeGetNumInputs(qo_func_type(func));
  for (int64_t i = 0; i < mlirFunctionTypeGetNumInputs(qo_func_type(gradient)); ++i) {
    if (i >= own)
      qo_set_argument_attr(b, gradient, i, "tf_saved_model.index_path",
                           one_name(b, "seed_", i - own));
    for (const char *const *key =
             QO_NAMES("tf_saved_model.index_path", "tf_saved_model.bound_input");
         i < own && *key; ++key)
      qo_set_argument_attr(b, gradient, i, *key, qo_argument_attr(func, i, *key));
  }
  for (int64_t i = 0; i < mlirFunctionTypeGetNumResults(qo_func_type(gradient)); ++i)
    qo_set_result_attr(b, gradient, i, "tf_saved_model.index_path", one_name(b, "gradient_", i));
}

MlirOperation qo_build_gradient(qo_builder *b, MlirOperation func, qo_values values) {
  MlirOperation module = qo_parent(func), gradient = {0};
  const char *name = qo_arena_printf(b->arena, "%s_gradient", qo_symbol_name(func));
  bool ok = qo_check_gradient_rules(qo_loc(module));
  for (int64_t i = 0; i < values.count; ++i) ok &= check_value(func, values.at[i]);
  if (QO_IS_NULL(qo_straight_body(func)))
    ok = qo_op_error(func, "needs a body of one block to be differentiated");
  if (!QO_IS_NULL(qo_lookup(b, module, name)))
    ok = qo_op_error(func, "has a gradient already, in @%s", name);
  if (!ok) return gradient;

  // A pass's builder can run pipelines only within its own module.
  qo_builder *own = qo_builder_create(b->context);
  qo_load_dialect(b->context, "shape");
  MlirOperation copy = mlirOperationClone(module),
                built = build_in_copy(own, copy, func, values, name);
  if (!QO_IS_NULL(built)) {
    qo_insert_after(b, func);
    gradient = qo_clone(b, built, NULL);
    qo_symbol_insert(b, gradient);
    if (qo_has_attr(module, "tf_saved_model.semantics")) export_signature(b, func, gradient);
  }
  qo_builder_destroy(own);
  mlirOperationDestroy(copy);
  return gradient;
}
