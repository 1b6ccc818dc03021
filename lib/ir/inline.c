#include "lib/ir/inline.h"

#include "lib/ir/limits.h"
#include "lib/ir/references.h"
#include "lib/ir/registry.h"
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

static const qo_dialect_def *dialect_of(MlirOperation op) {
  const qo_dialect_def *dialect = qo_registered_dialect(0);
  for (int64_t i = 1; dialect && !qo_in_dialect(op, dialect->name); ++i)
    dialect = qo_registered_dialect(i);
  return dialect;
}

static bool same_types(qo_values a, qo_values b) {
  for (int64_t i = 0; i < a.count; ++i)
    if (!QO_SAME(qo_type(a.at[i]), qo_type(b.at[i]))) return false;
  return true;
}

static bool shapes_fit(qo_values a, qo_values b) {
  for (int64_t i = 0; i < a.count; ++i)
    if (!qo_shapes_compatible(qo_type(a.at[i]), qo_type(b.at[i]))) return false;
  return true;
}

static bool types_fit(qo_arena *arena, MlirOperation call, MlirBlock body) {
  qo_values operands = qo_operands(arena, call), arguments = qo_arguments(arena, body);
  qo_values returned = qo_operands(arena, qo_last_op(body)), results = qo_results(arena, call);
  if (operands.count != arguments.count || returned.count != results.count) return false;
  if (!dialect_of(call)->cast_op)
    return same_types(operands, arguments) && same_types(returned, results);
  return shapes_fit(operands, arguments) && shapes_fit(returned, results);
}

// Unlike MLIR's inliner, this one heeds a dialect's marks on a function whoever calls it.
static bool dialects_allow(qo_builder *b, MlirOperation call, MlirOperation callee) {
  qo_attrs marks = qo_discardable_attrs(b->arena, callee);
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i) {
    if (!dialect->may_inline) continue;
    bool has_a_say = qo_in_dialect(call, dialect->name);
    for (int64_t j = 0; j < marks.count; ++j)
      has_a_say |= qo_str_starts_with(marks.at[j].name, dialect->name) &&
                   marks.at[j].name[strlen(dialect->name)] == '.';
    if (has_a_say && !dialect->may_inline(call, callee)) return false;
  }
  return true;
}

static bool is_inlinable(qo_builder *b, MlirOperation call, MlirOperation callee) {
  MlirBlock body = qo_straight_body(callee);
  if (QO_IS_NULL(body) || qo_has_attr(call, "no_inline") || qo_has_attr(callee, "no_inline"))
    return false;
  if (!dialects_allow(b, call, callee)) return false;
  QO_FOR_EACH_OP(op, body)
    if (qo_has_trait(op, QO_NO_INLINE)) return false;
  return types_fit(b->arena, call, body);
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

static MlirValue as_type_of(qo_builder *b, MlirOperation call, MlirValue value, MlirValue other) {
  if (QO_SAME(qo_type(value), qo_type(other))) return value;
  value = qo_build(b, dialect_of(call)->cast_op, qo_type(other), QO_VALUES(value), QO_NO_ATTRS);
  qo_write_defaults(b, qo_def(value));
  return value;
}

static void adjust(qo_builder *b, const qo_dialect_def *dialect, MlirOperation call,
                   MlirOperation copy) {
  qo_set_loc(b, copy, inlined_loc(b, qo_loc(copy), qo_loc(call)));
  if (!dialect->adjust_inlined) return;
  dialect->adjust_inlined(call, copy);
  QO_FOR_EACH_OF(nested, qo_collect(b->arena, copy, NULL)) dialect->adjust_inlined(call, nested);
}

static void inline_call(qo_builder *b, MlirOperation call, MlirOperation callee) {
  qo_insert_before(b, call);
  MlirBlock body = qo_block(callee, 0);
  qo_mapping mapping = {0};
  for (int64_t i = 0; i < qo_operand_count(call); ++i)
    qo_mapping_set(b, &mapping, qo_argument(body, i),
                   as_type_of(b, call, qo_operand(call, i), qo_argument(body, i)));
  const qo_dialect_def *dialect = dialect_of(call);
  MlirOperation end = qo_last_op(body);
  QO_FOR_EACH_OP(op, body)
    if (!QO_SAME(op, end)) adjust(b, dialect, call, qo_clone(b, op, &mapping));
  for (int64_t i = 0; i < qo_result_count(call); ++i)
    qo_replace_uses(
        b, qo_result(call, i),
        as_type_of(b, call, qo_mapping_get(&mapping, qo_operand(end, i)), qo_result(call, i)));
  qo_erase(b, call);
}

// Functions that each call the next one twice would fill any memory.
static bool may_copy(progress *p, MlirOperation call, MlirOperation callee) {
  QO_SCRATCH(arena);
  p->copied_ops += qo_collect(&arena, callee, NULL).count;
  int64_t limit = qo_limit(qo_context(call), QO_MAX_INLINED_OPS);
  return p->copied_ops <= limit || qo_error_at(qo_loc(call),
                                               "inlining copies more than %" PRId64
                                               " ops; --max-inlined-ops raises the limit",
                                               limit);
}

// Callees go first, so each body is flattened once. One that is not finished by then is recursive.
static bool flatten(qo_builder *b, progress *p, MlirOperation function, int64_t depth) {
  if (depth > MAX_DEPTH || !qo_map_add(b->arena, &p->started, function.ptr)) return true;
  QO_FOR_EACH_OF(call, qo_collect(b->arena, function, p->call_name)) {
    MlirOperation callee = qo_callee(b, call);
    if (!is_inlinable(b, call, callee)) continue;
    if (!flatten(b, p, callee, depth + 1)) return false;
    if (!qo_map_get(&p->finished, callee.ptr)) continue;
    if (!may_copy(p, call, callee)) return false;
    inline_call(b, call, callee);
    qo_map_add(b->arena, &p->inlined, callee.ptr);
  }
  qo_map_add(b->arena, &p->finished, function.ptr);
  return true;
}

bool qo_inline_calls(qo_builder *b, MlirOperation module, const char *name) {
  progress p = {.call_name = name};
  qo_ops functions = qo_collect(b->arena, module, "func.func");
  QO_FOR_EACH_OF(function, functions)
    if (!flatten(b, &p, function, 0)) return false;

  qo_references references = qo_references_in(b, module);
  QO_FOR_EACH_OF(function, functions)
    if (qo_map_get(&p.inlined, function.ptr) && !qo_is_public(function) &&
        !qo_reference_count(&references, function))
      qo_erase(b, function);

  return true;
}
