// Moves the loose StableHLO ops of a TF function into tf.XlaCallModule ops, for a SavedModel.
//
// The function is read from its end. StableHLO ops gather in a group until an op of another dialect
// comes. The group then also takes the producers that nothing else needs, so that the shapes that
// they compute stay known within it, and becomes a function of its own.
#include "dialects/tf/xla_call_module.h"
#include "passes/quantize/layer.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <stdlib.h>

// These limits are TensorFlow 2.19's.
enum { MOST_COPIED_ELEMENTS = 32, MOST_STEPS_TO_GROUP = 6 };

typedef struct {
  QO_LIST(MlirOperation) ops; // The last op first.
  qo_map members;
  QO_LIST(MlirValue) operands; // Of all its ops, each once, in the order in which they came.
  qo_map has_operand;
} group;

typedef struct {
  qo_builder *b;
  MlirBlock block;
  group group;
  qo_map taken; // The ops that the scan has passed, or a group has taken ahead of it.
  // For each value, when the scan first met it as an operand. A group's results are in that order.
  qo_map first_use;
  int64_t *function_count;
} scan;

static bool is_stablehlo(MlirOperation op) { return qo_in_dialect(op, "stablehlo"); }

// The op of the scanned block that is or holds `op`; null for a null op.
static MlirOperation in_block(const scan *s, MlirOperation op) {
  while (!QO_IS_NULL(op) && !QO_SAME(mlirOperationGetBlock(op), s->block)) op = qo_parent(op);
  return op;
}

// Its operands, and the values that its regions use from outside.
static qo_values inputs_of(const scan *s, MlirOperation op) {
  QO_LIST(MlirValue) inputs = {0};
  qo_ops inner = qo_collect(s->b->arena, op, NULL);
  for (int64_t i = -1; i < inner.count; ++i) {
    MlirOperation user = i < 0 ? op : inner.at[i];
    for (int64_t j = 0; j < qo_operand_count(user); ++j)
      if (QO_SAME(qo_home_block(qo_operand(user, j)), s->block))
        QO_PUSH(s->b->arena, &inputs, qo_operand(user, j));
  }
  return (qo_values){inputs.at, inputs.count};
}

static bool in_group(const scan *s, MlirOperation op) {
  return !QO_IS_NULL(op) && qo_map_get(&s->group.members, op.ptr);
}

static void take(scan *s, MlirOperation op) {
  qo_arena *arena = s->b->arena;
  group *g = &s->group;
  qo_map_add(arena, &s->taken, op.ptr);
  if (is_stablehlo(op)) {
    qo_map_add(arena, &g->members, op.ptr);
    QO_PUSH(arena, &g->ops, op);
  }
  QO_FOR_EACH_OF(input, inputs_of(s, op)) {
    int64_t *time = QO_MAP_SLOT(arena, &s->first_use, input.ptr, int64_t);
    if (!*time) *time = s->first_use.count;
    if (is_stablehlo(op) && qo_map_add(arena, &g->has_operand, input.ptr))
      QO_PUSH(arena, &g->operands, input);
  }
}

//===--- Taking producers ---------------------------------------------------------------------===//

typedef enum { TAKEN, NEEDED_ELSEWHERE, TOO_FAR } verdict;

// Takes `producer` and all that depends on it, if each such path soon ends, in the group or
// nowhere.
static verdict take_producer(scan *s, MlirOperation producer) {
  qo_arena *arena = s->b->arena;
  QO_LIST(MlirOperation) found = {0}, step = {0};
  qo_map is_found = {0};
  QO_PUSH(arena, &step, producer);
  for (int64_t steps = 0; step.count > 0; ++steps) {
    if (steps == MOST_STEPS_TO_GROUP) return TOO_FAR;
    qo_ops ops = {step.at, step.count};
    qo_map is_next = {0};
    step = (__typeof__(step)){0};
    for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op) {
      if (!is_stablehlo(*op) || qo_map_get(&s->taken, op->ptr)) return NEEDED_ELSEWHERE;
      if (qo_map_add(arena, &is_found, op->ptr)) QO_PUSH(arena, &found, *op);
      for (int64_t i = 0; i < qo_result_count(*op); ++i) {
        QO_FOR_EACH_USE(use, qo_result(*op, i)) {
          MlirOperation user = in_block(s, mlirOpOperandGetOwner(use));
          if (in_group(s, user) || qo_map_get(&is_next, user.ptr)) continue;
          if (!is_stablehlo(user)) return NEEDED_ELSEWHERE;
          qo_map_add(arena, &is_next, user.ptr);
          QO_PUSH(arena, &step, user);
        }
      }
    }
  }
  while (found.count > 0) take(s, found.at[--found.count]);
  return TAKEN;
}

static void take_producers(scan *s) {
  int64_t retry = -1; // The first operand whose producer may have come nearer once the group grew.
  for (int64_t i = 0; i < s->group.operands.count; ++i) {
    MlirOperation producer = qo_def(s->group.operands.at[i]);
    if (QO_IS_NULL(producer) || in_group(s, producer)) continue;
    verdict v = take_producer(s, producer);
    if (v == TOO_FAR && retry < 0) retry = i;
    if (v == TAKEN && retry >= 0) {
      i = retry - 1;
      retry = -1;
    }
  }
}

//===--- From a group to a call ---------------------------------------------------------------===//

typedef struct {
  MlirValue value;
  int64_t first_use;
} output;

static int by_first_use(const void *a, const void *b) {
  return QO_COMPARE(((const output *)a)->first_use, ((const output *)b)->first_use);
}

static bool is_used_outside(const scan *s, MlirValue value) {
  QO_FOR_EACH_USER(user, value)
    if (!in_group(s, in_block(s, user))) return true;
  return false;
}

static qo_values group_outputs(const scan *s) {
  QO_LIST(output) outputs = {0};
  for (int64_t i = 0; i < s->group.ops.count; ++i) {
    for (int64_t j = 0; j < qo_result_count(s->group.ops.at[i]); ++j) {
      MlirValue result = qo_result(s->group.ops.at[i], j);
      if (!is_used_outside(s, result)) continue;
      const int64_t *time = qo_map_get(&s->first_use, result.ptr);
      // The scan meets no use in a later block. Those count as the first.
      QO_PUSH(s->b->arena, &outputs, (output){result, time ? *time : INT64_MIN + outputs.count});
    }
  }
  if (outputs.count > 0) qsort(outputs.at, (size_t)outputs.count, sizeof(output), by_first_use);
  MlirValue *values = QO_NEW(s->b->arena, MlirValue, outputs.count);
  for (int64_t i = 0; i < outputs.count; ++i) values[i] = outputs.at[i].value;
  return (qo_values){values, outputs.count};
}

static qo_values group_inputs(const scan *s) {
  QO_LIST(MlirValue) inputs = {0};
  for (int64_t i = 0; i < s->group.operands.count; ++i)
    if (!in_group(s, qo_def(s->group.operands.at[i])))
      QO_PUSH(s->b->arena, &inputs, s->group.operands.at[i]);
  return (qo_values){inputs.at, inputs.count};
}

// Ops that were taken as producers may be listed before what they use, which then goes first.
static void copy_into_function(scan *s, MlirOperation op, qo_mapping *mapping, qo_map *done) {
  if (!in_group(s, op) || !qo_map_add(s->b->arena, done, op.ptr)) return;
  QO_FOR_EACH_OF(input, inputs_of(s, op)) copy_into_function(s, qo_def(input), mapping, done);
  qo_clone(s->b, op, mapping);
}

static MlirOperation make_function(scan *s, qo_values inputs, qo_values outputs) {
  qo_builder *b = s->b;
  MlirType *types = QO_NEW(b->arena, MlirType, inputs.count + 1);
  types[0] = qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 32)); // The platform index.
  for (int64_t i = 0; i < inputs.count; ++i) types[i + 1] = qo_type(inputs.at[i]);
  qo_insert_at_start(b, qo_block(qo_ancestor(s->group.ops.at[0], "builtin.module"), 0));
  b->loc = qo_loc(s->group.ops.at[0]);
  MlirOperation func = qo_func_create(
      b, qo_arena_printf(b->arena, "_stablehlo_main_%" PRId64, (*s->function_count)++),
      (qo_types){types, inputs.count + 1}, qo_types_of(b->arena, outputs));

  qo_mapping mapping = {0};
  qo_map done = {0};
  for (int64_t i = 0; i < inputs.count; ++i)
    qo_mapping_set(b, &mapping, inputs.at[i], qo_argument(qo_block(func, 0), i + 1));
  for (int64_t i = s->group.ops.count - 1; i >= 0; --i)
    copy_into_function(s, s->group.ops.at[i], &mapping, &done);
  qo_func_return(b, qo_mapped_values(b, &mapping, outputs));
  return func;
}

static bool wrap_group(scan *s) {
  group *g = &s->group;
  if (g->ops.count == 0) return true;
  qo_builder *b = s->b;
  qo_values inputs = group_inputs(s), outputs = group_outputs(s);
  QO_FOR_EACH_OF(value, qo_values_concat(b->arena, inputs, outputs))
    if (!qo_is_tensor(qo_type(value)))
      return qo_op_error(g->ops.at[0],
                         "cannot go into a tf.XlaCallModule: only tensors pass in "
                         "and out of one, but here a %s must",
                         qo_type_text(qo_type(value)));
  MlirOperation func = make_function(s, inputs, outputs);
  qo_insert_after(b, g->ops.at[0]);
  MlirOperation call = qo_tf_build_xla_call_module(b, func, qo_types_of(b->arena, outputs), inputs,
                                                   QO_NAMES("CPU", "TPU"));
  for (int64_t i = 0; i < outputs.count; ++i) qo_replace_uses(b, outputs.at[i], qo_result(call, i));
  *g = (group){0};
  return true;
}

//===--- Functions ----------------------------------------------------------------------------===//

// Each user gets its own, so that a shape is a constant within every group that needs it.
static void copy_small_constants(qo_builder *b, qo_ops ops) {
  for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op) {
    MlirValue value = qo_result(*op, 0);
    if (!qo_is(*op, "stablehlo.constant") ||
        qo_element_count(qo_type(value)) > MOST_COPIED_ELEMENTS)
      continue;
    qo_insert_after(b, *op);
    while (!qo_is_unused(value) && !qo_has_one_use(value)) {
      MlirOpOperand use = mlirValueGetFirstUse(value);
      qo_set_operand(b, mlirOpOperandGetOwner(use), mlirOpOperandGetOperandNumber(use),
                     qo_result(qo_clone(b, *op, NULL), 0));
    }
  }
}

static bool wrap_function(qo_builder *b, MlirOperation func, int64_t *function_count) {
  scan s = {.b = b, .block = qo_block(func, 0), .function_count = function_count};
  copy_small_constants(b, qo_ops_in(b->arena, s.block));
  qo_ops ops = qo_ops_in(b->arena, s.block);
  for (int64_t i = ops.count - 1; i >= 0; --i) {
    if (qo_map_get(&s.taken, ops.at[i].ptr)) continue;
    if (!is_stablehlo(ops.at[i])) {
      take_producers(&s);
      if (!wrap_group(&s)) return false;
    }
    take(&s, ops.at[i]);
  }
  if (!wrap_group(&s)) return false;
  // Only now, so that no new op or value gets the address of one that the maps know.
  for (int64_t i = ops.count - 1; i >= 0; --i)
    if (is_stablehlo(ops.at[i])) qo_erase(b, ops.at[i]);
  return true;
}

static MlirOperation main_function(qo_builder *b, MlirOperation module) {
  for (const char *const *name = QO_NAMES("main", "serving_default"); *name; ++name) {
    MlirOperation func = qo_lookup(b, module, *name);
    if (qo_is(func, "func.func") && qo_is_public(func)) return func;
  }
  return (MlirOperation){0};
}

static bool run(qo_builder *b, MlirOperation module) {
  QO_LIST(MlirOperation) waiting = {0};
  MlirOperation main_func = main_function(b, module);
  bool takes_all = qo_option_bool(b->options, "all-functions");
  QO_FOR_EACH_OP(func, qo_block(module, 0))
    if (QO_SAME(func, main_func) ||
        (takes_all && qo_is(func, "func.func") && !qo_has_attr(func, QO_FROM_XLA_CALL_MODULE_ATTR)))
      QO_PUSH(b->arena, &waiting, func);
  if (!waiting.count) return true;
  qo_map done = {0};
  int64_t function_count = 0;
  while (waiting.count > 0) {
    MlirOperation func = waiting.at[--waiting.count];
    if (QO_IS_NULL(func) || QO_IS_NULL(qo_block(func, 0)) || !qo_map_add(b->arena, &done, func.ptr))
      continue;
    for (const char *const *name = QO_NAMES("tf.PartitionedCall", "tf.StatefulPartitionedCall");
         *name; ++name) {
      QO_FOR_EACH_OP(op, qo_block(func, 0))
        if (qo_is(op, *name)) QO_PUSH(b->arena, &waiting, qo_callee(b, op));
    }
    if (!wrap_function(b, func, &function_count)) return false;
  }
  // An artifact cannot hold a unit attribute, and from here on the call marks a layer.
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    qo_set_attr(b, func, QO_COMPOSITE_ATTR, (MlirAttribute){0});
  }
  return true;
}

const qo_pass_def qo_wrap_in_xla_call_modules_pass = {
    .name = "stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops",
    .aliases =
        QO_NAMES("tf-stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops"),
    .summary = "Wrap the StableHLO ops of the main function in tf.XlaCallModule ops",
    .description =
        "Each run of StableHLO ops between ops of other dialects becomes a function "
        "`@_stablehlo_main_N`, together with the producers that only it needs. Constants of up to "
        "32 elements are copied for each use. The pass starts at a public `@main` or "
        "`@serving_default`, follows `tf.PartitionedCall` and `tf.StatefulPartitionedCall`, and "
        "removes `tf_quant.composite_function` from all functions.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"all-functions", QO_OPTION_BOOL, NULL,
                           "Start at every function that belongs to no payload"}),
    .run = run,
};
