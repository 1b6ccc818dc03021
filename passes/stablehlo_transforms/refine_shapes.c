// Carries static shapes from the arguments of the main function through the program.
//
// A call gets a copy of its callee that is refined for its operands. At the end, a function that
// only such copies have replaced gives its name to the first of them.
#include "lib/ir/references.h"
#include "lib/ir/renaming.h"
#include "lib/ir/validity.h"
#include "passes/stablehlo_transforms/folding.h"
#include "passes/stablehlo_transforms/refinement.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

typedef struct {
  MlirOperation original, func;
  bool is_pure;
} version;

typedef struct {
  qo_arena *arena;
  qo_map by_key;                  // What a call passes -> its version.
  qo_map by_function;             // A copy -> its version.
  qo_map in_progress, is_refined; // Originals.
  QO_LIST(version *) versions;
} refiner;

static bool refine_function(qo_builder *b, MlirOperation func);

static const char *callee_attr(MlirOperation call) {
  return qo_is(call, "func.call") ? "callee" : "decomposition";
}

//===--- Versions of a function ---------------------------------------------------------------===//

// JAX passes the value of each symbolic size as a scalar, before the other operands but for tokens
// and the index of the platform. Null for any other operand.
static MlirAttribute *size_operands(qo_builder *b, MlirOperation call, MlirOperation callee) {
  MlirAttribute *sizes = QO_NEW(b->arena, MlirAttribute, qo_operand_count(call));
  bool is_leading = true;
  for (int64_t i = 0; qo_is(call, "func.call") && i < qo_operand_count(call); ++i) {
    MlirType type = qo_operand_type(call, i);
    bool is_marked = !QO_IS_NULL(qo_argument_attr(callee, i, "jax.global_constant"));
    if ((is_leading || is_marked) && qo_rank(type) == 0 && qo_is_integer(type))
      sizes[i] = qo_constant(qo_operand(call, i));
    if (QO_IS_NULL(sizes[i]) && qo_is_tensor(type)) is_leading = false;
  }
  return sizes;
}

static MlirAttribute key_of(qo_builder *b, MlirOperation call, const MlirAttribute *sizes) {
  int64_t count = qo_operand_count(call);
  MlirAttribute *parts = QO_NEW(b->arena, MlirAttribute, count + 1);
  for (int64_t i = 0; i < count; ++i)
    parts[i] = QO_IS_NULL(sizes[i]) ? mlirTypeAttrGet(qo_operand_type(call, i)) : sizes[i];
  parts[count] = qo_attr(call, callee_attr(call));
  return qo_array_attr(b->context, parts, count + 1);
}

static bool is_pure(qo_builder *b, MlirOperation func) {
  const refiner *r = QO_STATE(b, refiner);
  QO_FOR_EACH_OP(op, qo_block(func, 0)) {
    const version *callee =
        qo_is(op, "func.call") ? qo_map_get(&r->by_function, qo_callee(b, op).ptr) : NULL;
    if (callee ? !callee->is_pure : !qo_is_pure(op)) return false;
  }
  return true;
}

static void fit_arguments(qo_builder *b, MlirOperation func, MlirOperation call,
                          const MlirAttribute *sizes) {
  MlirBlock body = qo_block(func, 0);
  for (int64_t i = qo_operand_count(call) - 1; i >= 0; --i) {
    if (QO_IS_NULL(sizes[i])) {
      qo_refine_value(b, qo_argument(body, i), qo_operand_type(call, i));
      continue;
    }
    qo_insert_at_start(b, body);
    qo_replace_uses(b, qo_argument(body, i), qo_emit_constant(b, sizes[i]));
    qo_func_erase_argument(b, func, i);
  }
}

// NULL after an error.
static const version *version_for(qo_builder *b, MlirOperation call, MlirOperation callee,
                                  const MlirAttribute *sizes) {
  refiner *r = QO_STATE(b, refiner);
  MlirAttribute key = key_of(b, call, sizes);
  if (qo_map_get(&r->in_progress, callee.ptr)) {
    qo_abort_pass(b, callee, "calls itself, and so cannot be refined");
    return NULL;
  }
  version *v = qo_map_get(&r->by_key, key.ptr);
  if (v) return v;
  // Others know it by its name, which only one version can have.
  if (qo_is_public(callee) && qo_map_get(&r->is_refined, callee.ptr)) {
    qo_abort_pass(b, call,
                  "passes other shapes or sizes than an earlier call of the public @%s; only a "
                  "private function gets a copy for each",
                  qo_symbol_name(callee));
    return NULL;
  }
  qo_map_set(r->arena, &r->is_refined, callee.ptr, r);
  v = QO_NEW(r->arena, version, 1);
  *v = (version){callee, qo_func_clone(b, callee, qo_symbol_name(callee))};
  qo_map_set(r->arena, &r->by_key, key.ptr, v);
  qo_map_set(r->arena, &r->by_function, v->func.ptr, v);
  QO_PUSH(r->arena, &r->versions, v);
  fit_arguments(b, v->func, call, sizes);
  qo_map_set(r->arena, &r->in_progress, callee.ptr, v);
  if (!refine_function(b, v->func)) return NULL;
  qo_map_set(r->arena, &r->in_progress, callee.ptr, NULL);
  v->is_pure = is_pure(b, v->func);
  return v;
}

//===--- Calls --------------------------------------------------------------------------------===//

static void drop_size_operands(qo_builder *b, MlirOperation call, const MlirAttribute *sizes) {
  QO_LIST(MlirValue) operands = {0};
  QO_LIST(MlirAttribute) attrs = {0};
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    if (!QO_IS_NULL(sizes[i])) continue;
    QO_PUSH(b->arena, &operands, qo_operand(call, i));
    if (i < qo_list_size(qo_attr(call, "arg_attrs")))
      QO_PUSH(b->arena, &attrs, qo_attr_at(qo_attr(call, "arg_attrs"), i));
  }
  qo_set_operands(b, call, (qo_values){operands.at, operands.count});
  if (qo_has_attr(call, "arg_attrs"))
    qo_set_attr(b, call, "arg_attrs", qo_array_attr(b->context, attrs.at, attrs.count));
}

// A shape that the callee returns is known to the caller too.
static void take_results(qo_builder *b, MlirOperation call, const version *callee) {
  MlirOperation end = qo_last_op(qo_block(callee->func, 0));
  bool is_needed = !callee->is_pure || !qo_is(call, "func.call");
  for (int64_t i = 0; i < qo_result_count(call); ++i) {
    MlirValue result = qo_result(call, i);
    qo_refine_value(b, result, qo_operand_type(end, i));
    MlirAttribute constant = qo_constant(qo_operand(end, i));
    qo_insert_before(b, call);
    if (qo_is(call, "func.call") && !QO_IS_NULL(constant) && qo_is_integer(qo_type(result)))
      qo_replace_uses(b, result, qo_emit_constant(b, constant));
    is_needed = is_needed || !qo_is_unused(result);
  }
  if (!is_needed) qo_erase(b, call);
}

// call @f(size, x) -> call @f_for_that_size_and_type(x)
static bool refine_call(qo_builder *b, MlirOperation call) {
  const refiner *r = QO_STATE(b, refiner);
  MlirOperation callee = qo_lookup(b, call, qo_as_symbol(qo_attr(call, callee_attr(call))));
  if (qo_map_get(&r->by_function, callee.ptr)) return false;
  MlirBlock body = qo_block(callee, 0);
  if (QO_IS_NULL(body) || !QO_IS_NULL(mlirBlockGetNextInRegion(body)))
    return qo_decline(b, "its callee does not have one block");
  const MlirAttribute *sizes = size_operands(b, call, callee);
  const version *v = version_for(b, call, callee, sizes);
  if (!v) return false;
  drop_size_operands(b, call, sizes);
  qo_set_attr(b, call, callee_attr(call), qo_symbol_attr(b->context, qo_symbol_name(v->func)));
  take_results(b, call, v);
  return true;
}

// Shapes are computed in integers. Arithmetic in floats stays as it is written.
static bool fold_shape_arithmetic(qo_builder *b, MlirOperation op) {
  return qo_fold_op(b, op, (qo_folding){.element_limit = QO_FOLDED_ELEMENTS});
}

static const qo_pattern_set patterns[] = {
    qo_refinement_patterns,
    QO_PATTERNS(QO_PATTERN(refine_call, "func.call", "stablehlo.composite"),
                QO_PATTERN_FOR_ANY_OP(fold_shape_arithmetic)),
    NULL,
};

//===--- The pass -----------------------------------------------------------------------------===//

static bool refine_function(qo_builder *b, MlirOperation func) {
  if (!qo_apply_patterns(b, func, patterns, QO_TOP_DOWN)) return false;
  qo_func_update_type(b, func);
  return true;
}

static void replace_originals(qo_builder *b, MlirOperation module, const refiner *r) {
  qo_map originals = {0};
  for (int64_t i = r->versions.count - 1; i >= 0; --i)
    qo_map_set(b->arena, &originals, r->versions.at[i]->original.ptr, r->versions.at[i]);
  qo_map kept = qo_reached_symbols(b, module, &originals);
  qo_renaming renaming = {0};
  for (int64_t i = 0; i < r->versions.count; ++i) {
    const version *v = r->versions.at[i];
    if (qo_map_get(&originals, v->original.ptr) != v || qo_map_get(&kept, v->original.ptr))
      continue;
    const char *name = qo_symbol_name(v->original);
    qo_set_attr(b, v->func, "sym_visibility", qo_attr(v->original, "sym_visibility"));
    qo_erase(b, v->original);
    qo_renaming_add(b, &renaming, qo_symbol_name(v->func), name);
    qo_symbol_rename(b, v->func, name);
  }
  qo_renaming_apply(b, &renaming, module);
}

static bool run(qo_builder *b, MlirOperation module) {
  MlirOperation func;
  if (!qo_find_refined_function(module, &func)) return false;
  if (QO_IS_NULL(func)) return true;
  refiner r = {.arena = b->arena};
  QO_SET_STATE(b, refiner, &r);
  qo_map_set(b->arena, &r.in_progress, func.ptr, &r);
  if (!refine_function(b, func)) return false;
  replace_originals(b, module, &r);
  MlirLocation conflict = qo_find_invalid(module);
  if (QO_IS_NULL(conflict)) return true;
  qo_error error;
  qo_check_validity(module, &error);
  return qo_error_at(conflict, "the refined shapes do not fit each other: %s", error.message);
}

const qo_pass_def qo_refine_shapes_pass = {
    .name = "stablehlo-refine-shapes",
    .summary = "Carry static shapes through the main function and all that it calls",
    .description =
        "Starts from `@main`, or the only function, and folds the integer arithmetic that shapes "
        "are computed with. A callee is refined for its operands, and loses the leading constant "
        "scalars in which JAX passes sizes; calls that differ get a copy each, if it is private. "
        "Recursion is an error, and so is a loop whose values change their shapes. A result that "
        "an op of another dialect uses keeps its type.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .patterns = patterns,
    .run = run,
};
