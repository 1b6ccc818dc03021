// Inlines the helper functions of an export. MLIR's inliner splits the caller's block at each call,
// which takes minutes for a deep model, and it leaves JAX's names incomplete.
#include "passes/stablehlo/prepare_lifting.h"

#include "quant-opt/func.h"

#include <string.h>

// Calls that nest deeper stay calls.
#define MAX_DEPTH 256

// Sets of functions.
typedef struct {
  qo_map started, finished, inlined;
} progress;

static void add_to(qo_builder *b, qo_map *set, MlirOperation function) {
  qo_map_set(b->arena, set, function.ptr, set);
}

static bool is_inlinable(MlirOperation call, MlirOperation callee) {
  MlirBlock body = qo_block(callee, 0);
  return qo_is(qo_last_op(body), "func.return") && QO_IS_NULL(mlirBlockGetNextInRegion(body)) &&
         !qo_has_attr(call, "no_inline") && !qo_has_attr(callee, "no_inline") &&
         !qo_attr_bool(callee, "tf._noinline");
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

static void inline_call(qo_builder *b, MlirOperation call, MlirOperation callee) {
  qo_insert_before(b, call);
  MlirBlock body = qo_block(callee, 0);
  qo_mapping mapping = {0};
  for (int64_t i = 0; i < qo_operand_count(call); i++)
    qo_mapping_set(b, &mapping, qo_argument(body, i), qo_operand(call, i));
  MlirOperation end = qo_last_op(body);
  QO_FOR_EACH_OP(op, body) {
    if (!QO_SAME(op, end))
      qo_set_loc(b, qo_clone(b, op, &mapping), inlined_loc(b, qo_loc(op), qo_loc(call)));
  }
  for (int64_t i = 0; i < qo_result_count(call); i++)
    qo_replace_uses(b, qo_result(call, i), qo_mapping_get(&mapping, qo_operand(end, i)));
  qo_erase(b, call);
}

// Callees go first, so each body is flattened once. One that is not finished by then is recursive.
static void flatten(qo_builder *b, progress *p, MlirOperation function, int64_t depth) {
  if (qo_map_get(&p->started, function.ptr) || depth > MAX_DEPTH) return;
  add_to(b, &p->started, function);
  qo_ops calls = qo_collect(b->arena, function, "func.call");
  for (int64_t i = 0; i < calls.count; i++) {
    MlirOperation callee = qo_callee(b, calls.at[i]);
    if (!is_inlinable(calls.at[i], callee)) continue;
    flatten(b, p, callee, depth + 1);
    if (!qo_map_get(&p->finished, callee.ptr)) continue;
    inline_call(b, calls.at[i], callee);
    add_to(b, &p->inlined, callee);
  }
  add_to(b, &p->finished, function);
}

void qo_inline_helpers(qo_builder *b, MlirOperation module) {
  progress p = {0};
  qo_ops functions = qo_collect(b->arena, module, "func.func");
  for (int64_t i = 0; i < functions.count; i++) flatten(b, &p, functions.at[i], 0);

  qo_map referenced = {0};
  for (const char *const *name = qo_symbol_references(b->arena, module); *name; name++)
    qo_map_set(b->arena, &referenced, qo_intern(b->context, qo_ref(*name)), &referenced);
  for (int64_t i = 0; i < functions.count; i++) {
    MlirOperation function = functions.at[i];
    const char *name = qo_intern(b->context, qo_ref(qo_symbol_name(function)));
    if (qo_map_get(&p.inlined, function.ptr) && !qo_is_public(function) &&
        !qo_map_get(&referenced, name))
      qo_erase(b, function);
  }
}
