#include "passes/tf/shape_inference.h"

#include "dialects/tf/control_flow.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/known_ints.h"
#include "dialects/tf/shape_list.h"
#include "dialects/tf_type/types.h"
#include "lib/ir/references.h"
#include "lib/ir/validity.h"
#include "quant-opt/exec.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

#define DEFAULT_ROUNDS 10
// A function that is called at a greater depth is visited on its own, which spares the stack.
#define MAX_CALL_DEPTH 200

typedef struct {
  int64_t references;
  int64_t round; // In which it was last visited.
} function;

typedef struct {
  qo_builder *b;
  qo_map functions; // From func.func ops.
  int64_t round, depth;
  bool has_changed;
  bool is_trying; // The types at hand are guesses, which no function may learn from.
} inference;

//===--- Changing a type ----------------------------------------------------------------------===//

// Other ops may demand equal types, or a callee's exact ones.
static bool takes_any_shape(MlirOperation user) {
  return qo_in_dialect(user, "tf") || qo_in_dialect(user, "tf_device") ||
         qo_in_dialect(user, "tf_executor") ||
         QO_IS_ANY(user, "quantfork.stats", "quantfork.stats_ref", "quantfork.coupled_ref");
}

static bool follows_its_operand(MlirOperation user) {
  if (!qo_is(user, "func.return")) return takes_any_shape(user);
  return !QO_IS_NULL(qo_straight_body(qo_parent(user)));
}

// Users that cannot follow get a cast back to the old type.
static void set_type(qo_builder *b, MlirValue value, MlirType type,
                     bool (*follows)(MlirOperation user)) {
  MlirType old = qo_type(value);
  qo_ops users = qo_users(b->arena, value);
  MlirValue cast = {0};
  qo_set_type(b, value, type);
  for (int64_t i = 0; i < users.count; ++i) {
    if (follows(users.at[i])) continue;
    if (QO_IS_NULL(cast)) {
      qo_insert_after_value(b, value);
      b->loc = mlirValueGetLocation(value);
      cast = qo_tf_cast(b, value, old);
    }
    for (int64_t k = 0; k < qo_operand_count(users.at[i]); ++k)
      if (QO_SAME(qo_operand(users.at[i], k), value)) qo_set_operand(b, users.at[i], k, cast);
  }
}

// Kernels take more than verifiers do, such as a scalar for the shape of a tf.Reshape.
static bool users_accept(qo_builder *b, MlirValue value, MlirType type) {
  MlirType old = qo_type(value);
  qo_set_type(b, value, type);
  bool accept = true;
  QO_FOR_EACH_USER(user, value)
    if (accept && qo_in_dialect(user, "tf") && qo_result_count(user) > 0 && !qo_callee_name(user) &&
        qo_tf_part_count(user) == 0)
      accept = qo_verifies_quietly(user);
  qo_set_type(b, value, old);
  return accept;
}

// Adds what `known` says to the type of `value`, unless the two contradict each other.
static void refine(inference *state, MlirValue value, MlirType known) {
  if (QO_IS_NULL(value) || QO_IS_NULL(known) || !qo_is_tensor(known) ||
      !qo_is_tensor(qo_type(value)))
    return;
  MlirType type = qo_tf_refine(qo_type(value), known);
  if (QO_IS_NULL(type) || QO_SAME(type, qo_type(value))) return;
  // The two ends of a loop's back edge must keep one type.
  if (qo_has_user(value, "tf_executor.NextIteration.Sink")) return;
  if (!users_accept(state->b, value, type)) return;
  set_type(state->b, value, type, follows_its_operand);
  state->has_changed = true;
}

static void refine_all(inference *state, qo_values values, qo_values sources) {
  for (int64_t i = 0; i < QO_MIN(values.count, sources.count); ++i)
    refine(state, values.at[i], qo_type(sources.at[i]));
}

//===--- Ops with bodies ----------------------------------------------------------------------===//

static void visit_block(inference *state, MlirBlock block);

// return Cast(x) -> return x, if the cast only forgets the shape
static void return_refined_values(inference *state, MlirOperation last) {
  for (int64_t i = 0; i < qo_operand_count(last); ++i) {
    MlirOperation cast = qo_match(qo_operand(last, i), "tf.Cast");
    MlirType from = qo_operand_type(cast, 0), to = qo_result_type(cast, 0);
    if (QO_IS_NULL(cast) || QO_SAME(from, to) || !QO_SAME(qo_tf_refine(from, to), from)) continue;
    qo_set_operand(state->b, last, i, qo_operand(cast, 0));
    if (qo_is_unused(qo_result(cast, 0))) qo_erase(state->b, cast);
    state->has_changed = true;
  }
}

static void visit_function(inference *state, MlirOperation func) {
  function *facts = qo_map_get(&state->functions, func.ptr);
  if (!facts || facts->round == state->round || state->depth == MAX_CALL_DEPTH) return;
  facts->round = state->round;
  ++state->depth;
  visit_block(state, qo_block(func, 0));
  --state->depth;
  return_refined_values(state, qo_last_op(qo_block(func, 0)));
  qo_func_update_type(state->b, func);
}

// Shapes may depend on the values of arguments, so those that are known stand in as constants for
// the time of the visit.
static void visit_with_arguments(inference *state, MlirOperation func, qo_values given,
                                 bool same_values) {
  qo_builder *b = state->b;
  qo_values arguments = qo_arguments(b->arena, qo_block(func, 0));
  refine_all(state, arguments, given);
  qo_func_update_type(b, func);
  MlirValue *constants = QO_NEW(b->arena, MlirValue, arguments.count);
  for (int64_t i = 0; same_values && i < QO_MIN(arguments.count, given.count); ++i) {
    MlirType type = qo_type(arguments.at[i]);
    qo_dims values;
    if (!qo_is_integer(type) || !qo_tf_known_ints(given.at[i], &values) ||
        values.count != qo_element_count(type))
      continue;
    qo_insert_at_start(b, qo_block(func, 0));
    constants[i] = qo_tf_const(b, qo_dense_ints_attr(type, values.at));
    qo_replace_uses(b, arguments.at[i], constants[i]);
  }
  visit_function(state, func);
  for (int64_t i = 0; i < arguments.count; ++i)
    if (!QO_IS_NULL(constants[i])) qo_replace(b, qo_def(constants[i]), arguments.at[i]);
}

// Visits a function that `op` runs, and gives its result types. One that nothing else refers to
// learns from `arguments`.
static qo_types visit_callee(inference *state, MlirOperation op, const char *name,
                             qo_values arguments) {
  qo_builder *b = state->b;
  MlirOperation func = qo_lookup(b, op, name);
  if (!qo_is(func, "func.func")) return QO_NO_TYPES;
  const function *facts = qo_map_get(&state->functions, func.ptr);
  if (state->is_trying) return qo_function_results(b->arena, qo_func_type(func));
  if (facts && facts->references <= 1 && facts->round != state->round)
    visit_with_arguments(state, func, arguments, !qo_is(op, "tf.While"));
  else
    visit_function(state, func);
  return qo_function_results(b->arena, qo_func_type(func));
}

// The same for a part of a control flow op, which may be a region.
static qo_types visit_part(inference *state, MlirOperation op, int64_t part, qo_values arguments) {
  qo_arena *arena = state->b->arena;
  MlirBlock block = qo_block(op, part);
  if (QO_IS_NULL(block)) return visit_callee(state, op, qo_tf_part_function(op, part), arguments);
  refine_all(state, qo_arguments(arena, block), arguments);
  visit_block(state, block);
  return qo_operand_types(arena, qo_last_op(block));
}

static void visit_call(inference *state, MlirOperation call) {
  bool is_exact = qo_is(call, "func.call");
  if (qo_attr_bool(call, "_disable_call_shape_inference")) return;
  qo_types types = visit_callee(state, call, qo_callee_name(call),
                                is_exact ? QO_NO_VALUES : qo_operands(state->b->arena, call));
  for (int64_t i = 0; i < types.count; ++i) refine(state, qo_result(call, i), types.at[i]);
}

// A result is refined where all branches give one type.
static void visit_branches(inference *state, MlirOperation op) {
  qo_arena *arena = state->b->arena;
  qo_values arguments = qo_values_slice(qo_operands(arena, op), 1, qo_operand_count(op));
  MlirType *common = QO_NEW(arena, MlirType, qo_result_count(op));
  for (int64_t part = 0; part < qo_tf_part_count(op); ++part) {
    qo_types types = visit_part(state, op, part, arguments);
    for (int64_t i = 0; i < types.count && i < qo_result_count(op); ++i)
      common[i] = part == 0 || QO_SAME(common[i], types.at[i]) ? types.at[i] : (MlirType){0};
  }
  for (int64_t i = 0; i < qo_result_count(op); ++i) refine(state, qo_result(op, i), common[i]);
}

// Visits a copy of the loop whose values have the types of `starts`, as far as those are not null.
// Makes null each one whose type the body does not give back, and says whether all held.
static bool try_invariants(qo_builder *b, MlirOperation loop, MlirValue *starts) {
  inference trial = {.b = b, .is_trying = true};
  qo_insert_before(b, loop);
  MlirOperation copy = qo_clone(b, loop, NULL);
  qo_types next = visit_part(&trial, copy, 1, (qo_values){starts, qo_operand_count(loop)});
  bool all_hold = true;
  for (int64_t i = 0; i < next.count; ++i) {
    if (QO_IS_NULL(starts[i]) || QO_SAME(qo_tf_refine(next.at[i], qo_type(starts[i])), next.at[i]))
      continue;
    starts[i] = (MlirValue){0};
    all_hold = false;
  }
  qo_erase(b, copy);
  return all_hold;
}

// The operands of a loop whose shapes last through it, and null for the others. All do, unless it
// has `shape_invariant`.
static qo_values lasting_values(inference *state, MlirOperation loop) {
  qo_values operands = qo_operands(state->b->arena, loop);
  if (!qo_has_attr(loop, "shape_invariant")) return operands;
  if (state->is_trying || !qo_is(loop, "tf.WhileRegion") ||
      qo_operand_count(qo_last_op(qo_block(loop, 0))) > 1)
    return QO_NO_VALUES;
  MlirValue *starts = QO_NEW(state->b->arena, MlirValue, operands.count);
  for (int64_t i = 0; i < operands.count; ++i) starts[i] = operands.at[i];
  while (!try_invariants(state->b, loop, starts)) continue;
  return (qo_values){starts, operands.count};
}

static void visit_loop(inference *state, MlirOperation loop) {
  qo_values values = lasting_values(state, loop);
  visit_part(state, loop, 0, values);
  visit_part(state, loop, 1, values);
  refine_all(state, qo_results(state->b->arena, loop), values);
}

//===--- All ops ------------------------------------------------------------------------------===//

// A cast that is there for users that need the old type must stay as it is.
static bool is_cast_back(MlirOperation op) {
  if (!qo_is(op, "tf.Cast") ||
      !qo_tf_elements_compatible(qo_operand_type(op, 0), qo_result_type(op, 0)))
    return false;
  QO_FOR_EACH_USER(user, qo_result(op, 0))
    if (takes_any_shape(user)) return false;
  return true;
}

static void apply_hook(inference *state, MlirOperation op) {
  const qo_op_def *row = qo_row(op);
  if (!row || !row->infer || !takes_any_shape(op) || is_cast_back(op)) return;
  qo_error error;
  const MlirType *types = qo_infer_result_types(state->b->arena, op, &error);
  if (!types) {
    if (state->round == 1)
      qo_explain(state->b, op, "its shapes stay as they are: %s", error.message);
    return;
  }
  for (int64_t i = 0; i < qo_result_count(op); ++i) refine(state, qo_result(op, i), types[i]);
}

static void visit_op(inference *state, MlirOperation op) {
  qo_arena *arena = state->b->arena;
  if (qo_callee_name(op)) {
    visit_call(state, op);
  } else if (QO_IS_ANY(op, "tf.While", "tf.WhileRegion")) {
    visit_loop(state, op);
  } else if (qo_tf_part_count(op) > 0) {
    visit_branches(state, op);
  } else if (QO_IS_ANY(op, "tf_executor.graph", "tf_executor.island", "tf_device.launch",
                       "tf_device.cluster")) {
    visit_block(state, qo_block(op, 0));
    refine_all(state, qo_results(arena, op), qo_operands(arena, qo_last_op(qo_block(op, 0))));
  } else {
    apply_hook(state, op);
  }
}

static void visit_block(inference *state, MlirBlock block) {
  QO_FOR_EACH_OP(op, block) visit_op(state, op);
}

//===--- The module ---------------------------------------------------------------------------===//

// Functions without a body, or with several blocks, are left alone.
static void find_functions(inference *state, MlirOperation module) {
  qo_builder *b = state->b;
  qo_references references = qo_references_in(b, module);
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    if (QO_IS_NULL(qo_straight_body(func))) continue;
    function *facts = QO_MAP_SLOT(b->arena, &state->functions, func.ptr, function);
    facts->references = qo_reference_count(&references, func);
  }
}

static bool never(MlirOperation user QO_UNUSED) { return false; }

// If the rounds ran out, a func.call may still lag behind its callee.
static void catch_up_calls(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(call, qo_collect(b->arena, module, "func.call")) {
    qo_types types = qo_function_results(b->arena, qo_func_type(qo_callee(b, call)));
    for (int64_t k = 0; k < types.count; ++k)
      if (!QO_SAME(types.at[k], qo_result_type(call, k)))
        set_type(b, qo_result(call, k), types.at[k], never);
  }
}

static void infer(qo_builder *b, MlirOperation module, int64_t rounds) {
  inference state = {.b = b, .has_changed = true};
  find_functions(&state, module);
  while (state.has_changed && state.round < rounds) {
    state.has_changed = false;
    ++state.round;
    // A function with one user waits for it, so as to know its arguments.
    for (int waited = 0; waited < 2; ++waited) {
      QO_FOR_EACH_OP(func, qo_block(module, 0)) {
        const function *facts = qo_map_get(&state.functions, func.ptr);
        if (facts && (waited || facts->references != 1)) visit_function(&state, func);
      }
    }
  }
  catch_up_calls(b, module);
}

void qo_tf_infer_shapes(qo_builder *b, MlirOperation module) { infer(b, module, DEFAULT_ROUNDS); }

static bool set_input_shapes(qo_builder *b, MlirOperation module, const char *shapes) {
  MlirOperation entry = qo_lookup(b, module, "main");
  if (QO_IS_NULL(qo_block(entry, 0)))
    return qo_abort_pass(b, module, "input-arg-shapes needs a function @main");
  if (!qo_is_public(entry)) entry = qo_find_entry(module, NULL);
  if (QO_IS_NULL(entry)) return false;
  qo_values arguments = qo_arguments(b->arena, qo_block(entry, 0));
  const char *text = shapes;
  for (int64_t i = 0; i < arguments.count; ++i) {
    MlirType old = qo_type(arguments.at[i]);
    qo_dims shape;
    if (!qo_tf_parse_next_shape(&text, &shape))
      return qo_abort_pass(b, entry, "input-arg-shapes must look like 1,?,8:4, but is '%s'",
                           shapes);
    if (!qo_is_tensor(old) || !qo_shapes_compatible(old, qo_with_shape(old, shape)))
      return qo_abort_pass(b, entry, "argument %" PRId64 " is a %s, which cannot have the shape %s",
                           i, qo_type_text(old), qo_dims_format(shape).text);
    MlirType type = qo_tf_refine(old, qo_with_shape(old, shape));
    if (!users_accept(b, arguments.at[i], type))
      return qo_abort_pass(b, entry, "the users of argument %" PRId64 " cannot take a %s", i,
                           qo_type_text(type));
    refine(&(inference){.b = b}, arguments.at[i], type);
  }
  qo_func_update_type(b, entry);
  return !*text ||
         qo_abort_pass(b, entry, "input-arg-shapes has more shapes than @main has arguments");
}

static bool run(qo_builder *b, MlirOperation module) {
  const char *shapes = qo_option_string(b->options, "input-arg-shapes");
  if (!qo_has_attr(module, "tf.versions") && qo_option_bool(b->options, "require-versions") &&
      !*shapes) {
    qo_explain(b, module,
               "no shapes are inferred, since the module has no tf.versions; pass "
               "require-versions=false to infer them");
    return true;
  }
  if (*shapes && !set_input_shapes(b, module, shapes)) return false;
  infer(b, module, QO_MAX(qo_option_int(b->options, "max-iterations"), 1));
  return true;
}

const qo_pass_def qo_tf_shape_inference_pass = {
    .name = "tf-shape-inference",
    .summary = "Refines the types of tf ops from those of their operands",
    .description =
        "Works through calls, control flow and islands, and refines the results of functions. "
        "A function learns its arguments' shapes only if a single op refers to it. An op of "
        "another dialect keeps its operand types through a `tf.Cast`, and an op that quant-opt "
        "does not know keeps its result types.\n\n"
        "As in TensorFlow, a module without a `tf.versions` attribute is left as it is, unless an "
        "option says otherwise.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"max-iterations", QO_OPTION_INT, "10", "How often to go over the module at most"},
        {"input-arg-shapes", QO_OPTION_STRING, NULL,
         "Shapes for the arguments of @main, such as 1,?,8:4 for two"},
        {"require-versions", QO_OPTION_BOOL, "true",
         "Leave a module without tf.versions as it is"}),
    .run = run,
};
