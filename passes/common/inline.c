#include "passes/common/inline.h"

#include "dialects/tf/constants.h"
#include "lib/ir/limits.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <string.h>

// Calls that nest deeper stay calls.
#define MAX_DEPTH 256

typedef struct {
  const char *call_name;
  qo_map started, finished, inlined; // Sets of functions.
  int64_t copied_ops;
} progress;

static void add_to(qo_builder *b, qo_map *set, MlirOperation function) {
  qo_map_set(b->arena, set, function.ptr, set);
}

static bool is_inlinable(MlirOperation call, MlirOperation callee) {
  MlirBlock body = qo_block(callee, 0);
  return qo_is(qo_last_op(body), "func.return") && QO_IS_NULL(mlirBlockGetNextInRegion(body)) &&
         !qo_has_attr(call, "no_inline") && !qo_has_attr(callee, "no_inline") &&
         !qo_attr_bool(callee, "tf._noinline") && !qo_is(call, "tf.TPUPartitionedCall") &&
         mlirBlockGetNumArguments(body) == qo_operand_count(call) &&
         qo_operand_count(qo_last_op(body)) == qo_result_count(call);
}

// JAX names an op of a helper relative to the call: "gather" in "jit(f)/embed/jit(_take)". A name
// that starts as the call's does, or that has TensorFlow's "@function", is complete already.
static MlirLocation inlined_loc(qo_builder *b, MlirLocation op, MlirLocation call) {
  MlirLocation loc = mlirLocationCallSiteGet(op, call);
  const char *inner = qo_loc_name(op), *outer = qo_loc_name(call);
  if (!inner || !outer || strchr(inner, '@') || strchr(outer, '@') ||
      strncmp(inner, outer, strcspn(outer, "/") + 1) == 0)
    return loc;
  return mlirLocationNameGet(b->context, qo_ref(qo_arena_printf(b->arena, "%s/%s", outer, inner)),
                             loc);
}

// Only the types of a TF call can differ from its callee's.
static MlirValue as_type_of(qo_builder *b, MlirValue value, MlirValue other) {
  return QO_SAME(qo_type(value), qo_type(other)) ? value : qo_tf_cast(b, value, qo_type(other));
}

static void inline_call(qo_builder *b, MlirOperation call, MlirOperation callee) {
  qo_insert_before(b, call);
  MlirBlock body = qo_block(callee, 0);
  qo_mapping mapping = {0};
  for (int64_t i = 0; i < qo_operand_count(call); i++)
    qo_mapping_set(b, &mapping, qo_argument(body, i),
                   as_type_of(b, qo_operand(call, i), qo_argument(body, i)));
  MlirOperation end = qo_last_op(body);
  QO_FOR_EACH_OP(op, body) {
    if (!QO_SAME(op, end))
      qo_set_loc(b, qo_clone(b, op, &mapping), inlined_loc(b, qo_loc(op), qo_loc(call)));
  }
  for (int64_t i = 0; i < qo_result_count(call); i++)
    qo_replace_uses(
        b, qo_result(call, i),
        as_type_of(b, qo_mapping_get(&mapping, qo_operand(end, i)), qo_result(call, i)));
  qo_erase(b, call);
}

// Functions that each call the next one twice would fill any memory.
static bool may_copy(progress *p, MlirOperation call, MlirOperation callee) {
  qo_arena arena = {0};
  p->copied_ops += qo_collect(&arena, callee, NULL).count;
  qo_arena_clear(&arena);
  int64_t limit = qo_limit("max-inlined-ops");
  return p->copied_ops <= limit || qo_error_at(qo_loc(call),
                                               "inlining copies more than %" PRId64
                                               " ops; --max-inlined-ops raises the limit",
                                               limit);
}

// Callees go first, so each body is flattened once. One that is not finished by then is recursive.
static bool flatten(qo_builder *b, progress *p, MlirOperation function, int64_t depth) {
  if (qo_map_get(&p->started, function.ptr) || depth > MAX_DEPTH) return true;
  add_to(b, &p->started, function);
  qo_ops calls = qo_collect(b->arena, function, p->call_name);
  for (int64_t i = 0; i < calls.count; i++) {
    MlirOperation callee = qo_callee(b, calls.at[i]);
    if (!is_inlinable(calls.at[i], callee)) continue;
    if (!flatten(b, p, callee, depth + 1)) return false;
    if (!qo_map_get(&p->finished, callee.ptr)) continue;
    if (!may_copy(p, calls.at[i], callee)) return false;
    inline_call(b, calls.at[i], callee);
    add_to(b, &p->inlined, callee);
  }
  add_to(b, &p->finished, function);
  return true;
}

bool qo_inline_calls(qo_builder *b, MlirOperation module, const char *name) {
  progress p = {.call_name = name};
  qo_ops functions = qo_collect(b->arena, module, "func.func");
  for (int64_t i = 0; i < functions.count; i++)
    if (!flatten(b, &p, functions.at[i], 0)) return false;

  qo_map referenced = {0};
  for (const char *const *use = qo_symbol_references(b->arena, module); *use; use++)
    qo_map_set(b->arena, &referenced, qo_intern(b->context, qo_ref(*use)), &referenced);
  for (int64_t i = 0; i < functions.count; i++) {
    MlirOperation function = functions.at[i];
    const char *symbol = qo_intern(b->context, qo_ref(qo_symbol_name(function)));
    if (qo_map_get(&p.inlined, function.ptr) && !qo_is_public(function) &&
        !qo_map_get(&referenced, symbol))
      qo_erase(b, function);
  }
  return true;
}

static bool run(qo_builder *b, MlirOperation module) { return qo_inline_calls(b, module, NULL); }

const qo_pass_def qo_inline_pass = {
    .name = "quant-inline",
    .summary = "Inline all calls, and change nothing else",
    .description = "Unlike `-inline`, it takes linear time and does not canonicalize. A call stays "
                   "if it is recursive, or if its function has `no_inline` or `tf._noinline`.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
