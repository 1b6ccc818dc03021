// A slice is some ops of one block, as a function of its own. What they use of other ops becomes an
// argument, and what others use of them becomes a result. Constants and callees come along.
#include "lib/debug/reduce/minimize.h"
#include "lib/debug/reduce/search.h"
#include "lib/ir/dependencies.h"

typedef struct {
  qo_search *search;
  qo_ops ops;
  bool has_inputs; // Its arguments get the values of the failing run.
} slice;

typedef struct {
  const slice *slice;
  qo_builder *b;
  MlirOperation func;
  qo_map is_kept; // The ops, with those within them.
  qo_mapping copies;
} slice_builder;

static MlirOperation function_around(MlirOperation op) { return qo_ancestor(op, "func.func"); }

static bool is_defined_within(const slice_builder *sb, MlirValue value) {
  MlirOperation owner = qo_def(value);
  if (QO_IS_NULL(owner)) owner = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
  return qo_map_get(&sb->is_kept, owner.ptr);
}

static void provide_operands(slice_builder *sb, MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue value = qo_operand(op, i);
    if (is_defined_within(sb, value) || !QO_SAME(qo_mapping_get(&sb->copies, value), value))
      continue;
    if (qo_is_constant_op(qo_def(value))) {
      qo_clone(sb->b, qo_def(value), &sb->copies);
      continue;
    }
    MlirValue argument = qo_func_add_argument(sb->b, sb->func, qo_type(value), sb->b->loc);
    qo_mapping_set(sb->b, &sb->copies, value, argument);
    if (sb->slice->has_inputs)
      qo_set_argument_attr(sb->b, sb->func, mlirBlockArgumentGetArgNumber(argument), QO_INPUT_ATTR,
                           qo_search_input(sb->slice->search, value));
  }
}

static bool is_used_outside(const slice_builder *sb, MlirValue value) {
  QO_FOR_EACH_USE(use, value) {
    if (!qo_map_get(&sb->is_kept, mlirOpOperandGetOwner(use).ptr)) return true;
  }
  return false;
}

static void fill_function(slice_builder *sb) {
  qo_builder *b = sb->b;
  qo_ops ops = sb->slice->ops;
  qo_ops *nested = QO_NEW(b->arena, qo_ops, ops.count);
  for (int64_t i = 0; i < ops.count; ++i) {
    nested[i] = qo_collect(b->arena, ops.at[i], NULL);
    qo_map_set(b->arena, &sb->is_kept, ops.at[i].ptr, sb);
    for (int64_t k = 0; k < nested[i].count; ++k)
      qo_map_set(b->arena, &sb->is_kept, nested[i].at[k].ptr, sb);
  }
  QO_LIST(MlirValue) results = {0};
  for (int64_t i = 0; i < ops.count; ++i) {
    provide_operands(sb, ops.at[i]);
    for (int64_t k = 0; k < nested[i].count; ++k) provide_operands(sb, nested[i].at[k]);
    MlirOperation copy = qo_clone(b, ops.at[i], &sb->copies);
    for (int64_t k = 0; k < qo_result_count(copy); ++k)
      if (is_used_outside(sb, qo_result(ops.at[i], k)))
        QO_PUSH(b->arena, &results, qo_result(copy, k));
  }
  qo_func_return(b, (qo_values){results.at, results.count});
  qo_func_update_type(b, sb->func);
}

// Its module and its function have none of the attributes that they would have to live up to.
static bool try_slice(const slice *part) {
  qo_search *s = part->search;
  qo_builder *b = qo_builder_create(s->b->context);
  b->loc = mlirLocationUnknownGet(b->context);
  MlirOperation module = mlirModuleGetOperation(mlirModuleCreateEmpty(b->loc));
  MlirOperation original = function_around(part->ops.at[0]);
  qo_insert_at_end(b, qo_block(module, 0));
  slice_builder sb = {part, b,
                      qo_func_create(b, qo_symbol_name(original), QO_NO_TYPES, QO_NO_TYPES)};
  qo_set_public(b, sb.func, true);
  fill_function(&sb);
  qo_ops needed = qo_dependencies(b->arena, qo_builder_symbols(s->b), s->base, sb.func);
  for (int64_t i = 0; i < needed.count; ++i)
    if (!QO_SAME(needed.at[i], original))
      mlirBlockAppendOwnedOperation(qo_block(module, 0), mlirOperationClone(needed.at[i]));
  qo_builder_destroy(b);
  return qo_search_try(s, module);
}

//===--- The search ---------------------------------------------------------------------------===//

static bool try_subset(void *data, const bool *is_kept) {
  slice part = *(const slice *)data;
  qo_arena arena = {0};
  QO_LIST(MlirOperation) kept = {0};
  for (int64_t i = 0; i < part.ops.count; ++i)
    if (is_kept[i]) QO_PUSH(&arena, &kept, part.ops.at[i]);
  part.ops = (qo_ops){kept.at, kept.count};
  bool fails = kept.count > 0 && try_slice(&part);
  qo_arena_clear(&arena);
  return fails;
}

// A try may execute its slice many times, so on a large model it pays to start from a few ops.
static bool narrow_to_suspect(slice *part) {
  MlirLocation suspect = part->search->failure->suspect;
  qo_ops all = part->ops;
  int64_t middle = 0;
  while (middle < all.count && !QO_SAME(qo_loc(all.at[middle]), suspect)) ++middle;
  for (int64_t radius = 4; middle < all.count && 2 * radius + 1 < all.count; radius *= 4) {
    int64_t first = QO_MAX(middle - radius, 0), end = QO_MIN(middle + radius + 1, all.count);
    part->ops = (qo_ops){all.at + first, end - first};
    if (try_slice(part)) return true;
  }
  part->ops = all;
  return false;
}

static slice whole_block(qo_search *s, MlirBlock block) {
  QO_LIST(MlirOperation) ops = {0};
  QO_FOR_EACH_OP(op, block) {
    if (!qo_is_constant_op(op) && !QO_SAME(op, mlirBlockGetTerminator(block)))
      QO_PUSH(s->b->arena, &ops, op);
  }
  return (slice){s, {ops.at, ops.count}, .has_inputs = true};
}

// Only for a block that is less than its module, or the search would never end.
static bool extract_block(qo_search *s, MlirBlock block) {
  slice part = whole_block(s, block);
  if (part.ops.count == 0) return false;
  if (!narrow_to_suspect(&part) && !try_slice(&part)) {
    // A block that ran several times may have failed on other values than its first.
    part.has_inputs = false;
    if (!s->failure->entry || !try_slice(&part)) return false;
  }
  qo_minimize(part.ops.count, try_subset, &part);
  return true;
}

// Whether the module has no function but `func` and those that it needs.
static bool is_whole_module(qo_search *s, MlirOperation func) {
  int64_t others = 0;
  QO_FOR_EACH_OP(op, qo_block(s->base, 0)) {
    if (!QO_SAME(op, func)) ++others;
  }
  return qo_dependencies(s->b->arena, qo_builder_symbols(s->b), s->base, func).count == others;
}

void qo_extract_function_body(qo_search *s) {
  QO_FOR_EACH_OP(func, qo_block(s->base, 0)) {
    if (!qo_is(func, "func.func") || QO_IS_NULL(qo_block(func, 0))) continue;
    if (is_whole_module(s, func)) {
      slice part = whole_block(s, qo_block(func, 0));
      bool is_narrowed = narrow_to_suspect(&part);
      if (qo_minimize(part.ops.count, try_subset, &part) || is_narrowed) return;
    } else if (extract_block(s, qo_block(func, 0))) {
      return;
    }
  }
}

void qo_extract_region(qo_search *s) {
  qo_ops ops = qo_collect(s->b->arena, s->base, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    bool is_function = qo_is(ops.at[i], "func.func");
    if (!is_function && QO_IS_NULL(function_around(ops.at[i]))) continue;
    for (int64_t k = 0; k < mlirOperationGetNumRegions(ops.at[i]); ++k) {
      MlirBlock block = qo_block(ops.at[i], k);
      if (is_function && !QO_IS_NULL(block) && QO_IS_NULL(mlirBlockGetNextInRegion(block))) break;
      for (; !QO_IS_NULL(block); block = mlirBlockGetNextInRegion(block))
        if (extract_block(s, block)) return;
    }
  }
}
