// Cuts a rewrite out of its function, from its journal.
#include "lib/bridge/bridge.h"
#include "lib/debug/numerics/check.h"
#include "lib/debug/numerics/journal.h"
#include "quant-opt/description.h"

// How far a constant may be from the op that computes with it, as behind a broadcast.
enum { CONSTANT_DEPTH = 6 };

typedef QO_LIST(MlirValue) value_list;

// One of the two functions.
typedef struct {
  struct cutter *cutter;
  bool is_past;
  MlirBlock body;
  qo_map copy_of;
  value_list results; // In the live function or in the journal's past.
} version;

typedef struct cutter {
  qo_journal *journal;
  qo_arena *arena;
  version before, after;
  value_list inputs;
  qo_map is_added, is_visited, is_being_copied;
  bool has_failed;
} cutter;

static const qo_journal_entry *entry_of(const cutter *c, MlirOperation op) {
  return qo_map_get(&c->journal->entry_of, op.ptr);
}

//===--- The results --------------------------------------------------------------------------===//

static bool is_inside(const cutter *c, MlirOperation op) {
  const qo_journal_entry *entry = entry_of(c, op);
  return entry && entry->part != QO_OP_REWIRED && qo_result_count(op) > 0;
}

static void add_result(cutter *c, MlirValue before, MlirValue after) {
  before = qo_journal_past(c->journal, before);
  if (qo_map_get(&c->is_visited, before.ptr) == after.ptr) return;
  qo_map_set(c->arena, &c->is_visited, before.ptr, (void *)after.ptr);
  QO_PUSH(c->arena, &c->before.results, before);
  QO_PUSH(c->arena, &c->after.results, after);
}

static bool is_part_of_new_op(const cutter *c, MlirOperation op) {
  for (; !QO_IS_NULL(op); op = qo_parent(op))
    if (entry_of(c, op) && entry_of(c, op)->part == QO_OP_NEW) return true;
  return false;
}

// An op outside of the rewrite must get the same operand as before.
static void compare_operand(cutter *c, MlirOperation user, int64_t index) {
  const qo_journal_entry *entry = entry_of(c, user);
  MlirOperation then = entry && !QO_IS_NULL(entry->ghost) ? entry->ghost : user;
  if (qo_operand_count(then) != qo_operand_count(user))
    c->has_failed = true;
  else if (!qo_bridge_is_trivially_dead(user))
    add_result(c, qo_operand(then, index), qo_operand(user, index));
}

// A rewrite need not keep the elements for such a user, and may well not have looked at it.
static bool reads_only_shapes(MlirOperation op) { return qo_role_of(op) == QO_ROLE_SHAPE; }

// Follows the results of an op that may give other values now, to where they leave the rewrite.
static void follow_results(cutter *c, MlirOperation op) {
  if (qo_map_get(&c->is_visited, op.ptr)) return;
  qo_map_set(c->arena, &c->is_visited, op.ptr, c);
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    QO_FOR_EACH_USE(use, qo_result(op, i)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (is_part_of_new_op(c, user)) continue;
      if (reads_only_shapes(user)) qo_map_set(c->arena, &c->is_added, user.ptr, user.ptr);
      if (is_inside(c, user) || reads_only_shapes(user))
        follow_results(c, user);
      else
        compare_operand(c, user, mlirOpOperandGetOperandNumber(use));
    }
}

static void find_results(cutter *c) {
  for (int64_t i = 0; i < c->journal->entries.count; ++i) {
    const qo_journal_entry *entry = c->journal->entries.at[i];
    if (QO_IS_NULL(entry->op) || QO_IS_NULL(entry->ghost)) continue;
    if (is_inside(c, entry->op)) {
      follow_results(c, entry->op);
      continue;
    }
    c->has_failed |= qo_operand_count(entry->ghost) != qo_operand_count(entry->op);
    for (int64_t k = 0; !c->has_failed && k < qo_operand_count(entry->op); ++k)
      if (!QO_SAME(qo_journal_past(c->journal, qo_operand(entry->ghost, k)),
                   qo_journal_past(c->journal, qo_operand(entry->op, k))))
        compare_operand(c, entry->op, k);
  }
}

static MlirValue stage_constant(cutter *c, MlirAttribute value, MlirLocation loc) {
  MlirOperation constant =
      qo_create_detached(loc, "arith.constant", QO_TYPES(mlirAttributeGetType(value)), QO_NO_VALUES,
                         QO_ATTRS({"value", value}));
  mlirBlockAppendOwnedOperation(c->journal->past, constant);
  return qo_result(constant, 0);
}

static void find_folded_results(cutter *c, const qo_folded *folded) {
  MlirOperation root = c->journal->root;
  for (int64_t i = 0; !c->has_failed && i < qo_result_count(root); ++i) {
    MlirValue value = folded[i].value;
    if (QO_IS_NULL(value) && mlirAttributeIsADenseElements(folded[i].constant))
      value = stage_constant(c, folded[i].constant, qo_loc(root));
    c->has_failed = QO_IS_NULL(value);
    if (!c->has_failed) add_result(c, qo_result(root, i), value);
  }
}

//===--- The ops ------------------------------------------------------------------------------===//

static bool can_run(MlirOperation op) {
  const qo_op_def *row = qo_row(op);
  return qo_is_constant_op(op) || (row && row->evaluate && qo_is_pure(op));
}

static bool is_made_of_constants(MlirOperation op, int64_t depth) {
  if (qo_is_constant_op(op)) return true;
  if (QO_IS_NULL(op) || depth == 0 || mlirOperationGetNumRegions(op) || !can_run(op)) return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!is_made_of_constants(qo_def(qo_operand(op, i)), depth - 1)) return false;
  return true;
}

static bool is_included(const cutter *c, MlirOperation op) {
  if (QO_IS_NULL(op)) return false;
  const qo_journal_entry *entry = entry_of(c, op);
  if (entry && (entry->part != QO_OP_MATCHED || !QO_IS_NULL(entry->ghost) || can_run(op)))
    return true;
  return QO_SAME(mlirOperationGetBlock(op), c->journal->past) || qo_map_get(&c->is_added, op.ptr) ||
         is_made_of_constants(op, CONSTANT_DEPTH);
}

static void add_input(cutter *c, MlirValue value) {
  QO_PUSH(c->arena, &c->inputs, value);
  version *both[] = {&c->before, &c->after};
  for (int i = 0; i < 2; ++i) {
    MlirLocation nowhere = mlirLocationUnknownGet(mlirValueGetContext(value));
    MlirValue argument = mlirBlockAddArgument(both[i]->body, qo_type(value), nowhere);
    qo_map_set(c->arena, &both[i]->copy_of, value.ptr, (void *)argument.ptr);
  }
}

static MlirValue copy_value(void *data, MlirValue value);

static void copy_op(version *v, MlirOperation op) {
  cutter *c = v->cutter;
  qo_map_set(c->arena, &c->is_being_copied, op.ptr, c);
  MlirOperation copy = mlirOperationClone(op);
  qo_replace_captures(copy, copy_value, v);
  mlirBlockAppendOwnedOperation(v->body, copy);
  qo_map_set(c->arena, &c->is_being_copied, op.ptr, NULL);
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    qo_map_set(c->arena, &v->copy_of, qo_result(op, i).ptr, (void *)qo_result(copy, i).ptr);
}

static MlirValue copy_value(void *data, MlirValue value) {
  version *v = data;
  cutter *c = v->cutter;
  if (v->is_past) value = qo_journal_past(c->journal, value);
  if (!qo_map_get(&v->copy_of, value.ptr)) {
    MlirOperation op = qo_def(value);
    // In a graph region an op may depend on itself.
    bool is_cyclic = !QO_IS_NULL(op) && qo_map_get(&c->is_being_copied, op.ptr);
    c->has_failed |= is_cyclic;
    if (!is_cyclic && is_included(c, op))
      copy_op(v, op);
    else
      add_input(c, value);
  }
  return (MlirValue){qo_map_get(&v->copy_of, value.ptr)};
}

//===--- The functions ------------------------------------------------------------------------===//

static void copy_callees(cutter *c, MlirOperation func, MlirOperation library) {
  MlirBlock body = qo_block(qo_parent(func), 0);
  QO_FOR_EACH_OP(op, body) {
    for (const char *const *name = qo_symbol_references(c->arena, op); *name; ++name) {
      // The excerpt has the name of the function that it is from, but is not that function.
      c->has_failed |= qo_str_eq(*name, qo_symbol_name(func));
      if (!QO_IS_NULL(qo_find_function(qo_parent(func), *name))) continue;
      MlirOperation callee = qo_find_function(library, *name);
      if (QO_IS_NULL(callee)) continue;
      callee = mlirOperationClone(callee);
      mlirOperationSetAttributeByName(callee, qo_ref("sym_visibility"),
                                      qo_string_attr(qo_context(func), "private"));
      mlirBlockAppendOwnedOperation(body, callee);
    }
  }
}

static MlirOperation start_function(cutter *c, qo_builder *b, version *v) {
  b->loc = qo_loc(c->journal->func);
  qo_insert_at_end(b, mlirModuleGetBody(mlirModuleCreateEmpty(b->loc)));
  MlirOperation func =
      qo_func_create(b, qo_symbol_name(c->journal->func), QO_NO_TYPES, QO_NO_TYPES);
  qo_set_public(b, func, true);
  v->cutter = c;
  v->body = qo_block(func, 0);
  return func;
}

static void fill_function(qo_builder *b, version *v) {
  MlirValue *copies = QO_NEW(b->arena, MlirValue, v->results.count);
  for (int64_t i = 0; i < v->results.count; ++i) copies[i] = copy_value(v, v->results.at[i]);
  qo_insert_at_end(b, v->body);
  qo_create(b, "func.return", QO_NO_TYPES, (qo_values){copies, v->results.count}, QO_NO_ATTRS);
}

// What the user has said about the function's own arguments holds for the excerpt too.
static void inherit_ranges(cutter *c, qo_builder *b, MlirOperation func) {
  MlirOperation source = c->journal->func;
  for (int64_t i = 0; i < c->inputs.count; ++i) {
    MlirValue input = c->inputs.at[i];
    if (mlirValueIsABlockArgument(input) &&
        QO_SAME(mlirBlockArgumentGetOwner(input), qo_block(source, 0)))
      qo_set_argument_attr(
          b, func, i, QO_RANGE_ATTR,
          qo_argument_attr(source, mlirBlockArgumentGetArgNumber(input), QO_RANGE_ATTR));
  }
}

static qo_excerpt cut(cutter *c, qo_excerpt_request request) {
  for (int64_t i = 0; i < request.probes.count; ++i)
    add_result(c, request.probes.at[i], request.probes.at[i]);
  if (request.probes.count == 0 && request.folded) find_folded_results(c, request.folded);
  if (request.probes.count == 0 && !request.folded) find_results(c);
  if (c->has_failed) return (qo_excerpt){0};

  qo_builder *b = qo_builder_create(qo_context(c->journal->func));
  qo_excerpt excerpt = {start_function(c, b, &c->before), start_function(c, b, &c->after)};
  fill_function(b, &c->before);
  fill_function(b, &c->after);
  excerpt.inputs = (qo_values){c->inputs.at, c->inputs.count};
  qo_func_update_type(b, excerpt.before);
  qo_func_update_type(b, excerpt.after);
  inherit_ranges(c, b, excerpt.before);
  qo_builder_destroy(b);
  copy_callees(c, excerpt.before, request.library);
  copy_callees(c, excerpt.after, request.library);
  if (!c->has_failed) return excerpt;
  qo_excerpt_destroy(excerpt);
  return (qo_excerpt){0};
}

// Adds the producers of `values`, and theirs in turn.
static void add_producers(qo_arena *arena, qo_map *is_added, qo_values values, int64_t depth) {
  for (; depth > 0; --depth) {
    value_list next = {0};
    for (int64_t i = 0; i < values.count; ++i) {
      MlirOperation op = qo_def(values.at[i]);
      if (QO_IS_NULL(op) || qo_map_get(is_added, op.ptr) || !can_run(op)) continue;
      qo_map_set(arena, is_added, op.ptr, op.ptr);
      for (int64_t k = 0; k < qo_operand_count(op); ++k) QO_PUSH(arena, &next, qo_operand(op, k));
    }
    values = (qo_values){next.at, next.count};
  }
}

qo_excerpt qo_excerpt_create(qo_journal *journal, qo_excerpt_request request) {
  // A fold has touched nothing yet.
  if (request.folded) qo_journal_touch(journal, QO_WILL_CHANGE, journal->root);
  if (!journal->is_open || journal->is_spoilt) return (qo_excerpt){0};
  cutter c = {journal, &journal->arena, {.is_past = true}};
  if (request.producer_depth > 0) {
    qo_excerpt core =
        qo_excerpt_create(journal, (qo_excerpt_request){request.folded, request.library});
    add_producers(c.arena, &c.is_added, core.inputs, request.producer_depth);
    qo_excerpt_destroy(core);
  }
  return cut(&c, request);
}

void qo_excerpt_destroy(qo_excerpt excerpt) {
  if (!QO_IS_NULL(excerpt.before)) mlirOperationDestroy(qo_parent(excerpt.before));
  if (!QO_IS_NULL(excerpt.after)) mlirOperationDestroy(qo_parent(excerpt.after));
}
