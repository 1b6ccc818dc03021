// Shrinks a failing case by delta debugging over the ops of its function.
//
// A slice keeps some of those ops. What they use of the others becomes an argument, with the values
// that it had, and what the others use of them becomes a result. Constants come along as needed.
// When the fault lies within a call that is left, the callee is shrunk in turn.
#include "lib/debug/numerics/check.h"

#include "lib/debug/numerics/trace.h"
#include "lib/ir/internal.h"

enum { MAX_DESCENTS = 32 };

// A function, and what its values were in the run that fails.
typedef struct {
  qo_test_case test;
  qo_blame blame;
  MlirOperation func;
  qo_builder *b;
  qo_symbols *symbols;
  qo_map tensor_of;
} subject;

typedef QO_LIST(MlirValue) value_list;

static void open_subject(qo_test_case test, qo_blame blame, subject *out_subject) {
  MlirOperation func = qo_find_function(test.module, test.function);
  qo_builder *b = qo_builder_create(qo_context(func));
  *out_subject = (subject){test, blame, func, b, qo_symbols_create()};
  qo_map *tensor_of = &out_subject->tensor_of;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_values parameters = qo_arguments(b->arena, qo_block(func, 0));
  qo_tensor **arguments = QO_NEW(b->arena, qo_tensor *, parameters.count);
  for (int64_t i = 0; i < parameters.count; ++i) {
    arguments[i] = qo_attr_tensor(ws, qo_argument_attr(func, i, QO_INPUT_ATTR));
    qo_map_set(b->arena, tensor_of, parameters.at[i].ptr, arguments[i]);
  }
  qo_error error;
  qo_exec_options options = {.out_error = &error};
  qo_executor *executor = qo_executor_create(ws, func, &options);
  qo_trace trace = {.ws = ws};
  qo_tensors results;
  if (executor)
    qo_trace_run(&trace, NULL, executor, (qo_tensors){arguments, parameters.count}, &results);
  for (int64_t i = 0; i < trace.values.count; ++i) {
    const qo_traced *value = trace.values.at[i];
    if (QO_SAME(qo_parent(value->op), func))
      qo_map_set(b->arena, tensor_of, qo_result(value->op, value->index).ptr,
                 qo_tensor_retain(value->value.stored));
  }
  qo_trace_release(&trace);
  qo_executor_destroy(executor);
}

static void close_subject(subject *s) {
  qo_symbols_destroy(s->symbols);
  qo_builder_destroy(s->b);
}

//===--- Candidates ---------------------------------------------------------------------------===//

// Completes a module that holds only `entry`, a function that takes the place of `original`.
// Returns it if it still fails, and else destroys it.
static MlirOperation try_candidate(subject *s, MlirOperation entry, MlirOperation original,
                                   qo_values inputs) {
  qo_builder *b = s->b;
  MlirOperation module = qo_parent(entry);
  bool has_inputs = true;
  for (int64_t i = 0; has_inputs && i < inputs.count; ++i) {
    MlirAttribute input = qo_tensor_attr(b->context, qo_map_get(&s->tensor_of, inputs.at[i].ptr));
    has_inputs = !QO_IS_NULL(input);
    qo_set_argument_attr(b, entry, i, QO_INPUT_ATTR, input);
  }
  qo_set_public(b, entry, true);
  qo_ops needed = qo_dependencies(b->arena, s->symbols, s->test.module, entry);
  for (int64_t i = 0; i < needed.count; ++i)
    if (!QO_SAME(needed.at[i], original))
      mlirBlockAppendOwnedOperation(qo_block(module, 0), mlirOperationClone(needed.at[i]));

  qo_blame blame = {{QO_UNCHECKED}};
  if (has_inputs)
    blame = qo_find_blame((qo_test_case){s->test.pass, module, qo_symbol_name(entry)});
  if (blame.finding.verdict == QO_DIFFERS && blame.rewrite.pattern == s->blame.rewrite.pattern)
    return module;
  mlirOperationDestroy(module);
  return (MlirOperation){0};
}

// New ops go into it. It has none of the attributes that a function would have to live up to.
static void start_module(subject *s) {
  MlirModule module = mlirModuleCreateEmpty(mlirLocationUnknownGet(s->b->context));
  qo_insert_at_end(s->b, mlirModuleGetBody(module));
}

// The op of the function's own block that is, or holds, `op`.
static MlirOperation top_op(const subject *s, MlirOperation op) {
  while (!QO_SAME(qo_parent(op), s->func)) op = qo_parent(op);
  return op;
}

typedef struct {
  qo_map is_kept;
  qo_mapping copies;
  MlirBlock block;
  value_list inputs;
} slice;

static void provide_operands(subject *s, slice *part, MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue value = qo_operand(op, i);
    MlirOperation def = qo_def(value);
    MlirBlock block =
        QO_IS_NULL(def) ? mlirBlockArgumentGetOwner(value) : mlirOperationGetBlock(def);
    if (!QO_SAME(block, qo_block(s->func, 0)) ||
        !QO_SAME(qo_mapping_get(&part->copies, value), value))
      continue;
    if (qo_is_constant_op(def)) {
      qo_clone(s->b, def, &part->copies);
      continue;
    }
    qo_mapping_set(
        s->b, &part->copies, value,
        mlirBlockAddArgument(part->block, qo_type(value), mlirLocationUnknownGet(s->b->context)));
    QO_PUSH(s->b->arena, &part->inputs, value);
  }
}

static bool is_used_outside(const subject *s, const slice *part, MlirValue value) {
  QO_FOR_EACH_USE(use, value) {
    if (!qo_map_get(&part->is_kept, top_op(s, mlirOpOperandGetOwner(use)).ptr)) return true;
  }
  return false;
}

static MlirOperation try_slice(subject *s, qo_ops ops) {
  qo_builder *b = s->b;
  start_module(s);
  b->loc = mlirLocationUnknownGet(b->context);
  MlirOperation entry = qo_func_create(b, s->test.function, QO_NO_TYPES, QO_NO_TYPES);
  slice part = {.block = qo_block(entry, 0)};
  for (int64_t i = 0; i < ops.count; ++i) qo_map_set(b->arena, &part.is_kept, ops.at[i].ptr, s);
  value_list results = {0};
  for (int64_t i = 0; i < ops.count; ++i) {
    provide_operands(s, &part, ops.at[i]);
    qo_ops nested = qo_collect(b->arena, ops.at[i], NULL);
    for (int64_t k = 0; k < nested.count; ++k) provide_operands(s, &part, nested.at[k]);
    MlirOperation copy = qo_clone(b, ops.at[i], &part.copies);
    for (int64_t k = 0; k < qo_result_count(copy); ++k)
      if (is_used_outside(s, &part, qo_result(ops.at[i], k)))
        QO_PUSH(b->arena, &results, qo_result(copy, k));
  }
  qo_func_return(b, (qo_values){results.at, results.count});
  qo_func_update_type(b, entry);
  qo_symbols_forget_all(b);
  return try_candidate(s, entry, s->func, (qo_values){part.inputs.at, part.inputs.count});
}

//===--- The search ---------------------------------------------------------------------------===//

static void replace_module(qo_test_case *test, MlirOperation module, const char *function) {
  mlirOperationDestroy(test->module);
  *test = (qo_test_case){test->pass, module, function};
}

// Each try executes its slice many times, so on a large model it pays to start from a few ops
// around the one that is blamed. Narrows `ops` to the first such run that fails; null if not even
// all do.
static MlirOperation try_around_blame(subject *s, qo_ops *ops) {
  MlirLocation loc = s->blame.rewrite.pattern ? s->blame.rewrite.loc : s->blame.finding.loc;
  int64_t middle = 0;
  while (middle < ops->count && !mlirLocationEqual(qo_loc(ops->at[middle]), loc)) ++middle;
  for (int64_t radius = middle < ops->count ? 4 : ops->count;; radius *= 4) {
    int64_t first = QO_MAX(middle - radius, 0), end = QO_MIN(middle + radius + 1, ops->count);
    qo_ops near = {ops->at + first, end - first};
    MlirOperation module = try_slice(s, near);
    if (QO_IS_NULL(module) && near.count < ops->count) continue;
    *ops = near;
    return module;
  }
}

// Drops ever smaller runs of ops, until not even a single one can go.
static bool drop_ops(subject *s, qo_test_case *best) {
  qo_arena *arena = s->b->arena;
  QO_LIST(MlirOperation) all = {0};
  MlirBlock body = qo_block(s->func, 0);
  QO_FOR_EACH_OP(op, body) {
    if (!qo_is_constant_op(op) && !QO_SAME(op, qo_last_op(body))) QO_PUSH(arena, &all, op);
  }
  if (all.count == 0) return false;
  qo_ops kept = {all.at, all.count};
  // If all of them together do not fail, the pass needs something that no slice has.
  MlirOperation module = try_around_blame(s, &kept);
  if (QO_IS_NULL(module)) return false;
  replace_module(best, module, s->test.function);

  for (int64_t length = (kept.count + 1) / 2; length > 0;) {
    int64_t count_before = kept.count;
    for (int64_t start = 0; start < kept.count;) {
      MlirOperation *rest = QO_NEW(arena, MlirOperation, kept.count);
      int64_t count = 0;
      for (int64_t i = 0; i < kept.count; ++i)
        if (i < start || i >= start + length) rest[count++] = kept.at[i];
      module = count ? try_slice(s, (qo_ops){rest, count}) : (MlirOperation){0};
      if (QO_IS_NULL(module)) {
        start += length;
        continue;
      }
      replace_module(best, module, s->test.function);
      kept = (qo_ops){rest, count};
    }
    length = length > 1 ? (length + 1) / 2 : kept.count < count_before;
  }
  return true;
}

static bool enter_callee(subject *s, qo_test_case *best) {
  QO_FOR_EACH_OP(call, qo_block(s->func, 0)) {
    for (const char *const *name = qo_symbol_references(s->b->arena, call); *name; ++name) {
      MlirOperation callee = qo_find_function(s->test.module, *name);
      if (QO_IS_NULL(callee) || QO_SAME(callee, s->func) ||
          mlirBlockGetNumArguments(qo_block(callee, 0)) != qo_operand_count(call))
        continue;
      start_module(s);
      MlirOperation module =
          try_candidate(s, qo_clone(s->b, callee, NULL), callee, qo_operands(s->b->arena, call));
      if (QO_IS_NULL(module)) continue;
      replace_module(best, module, qo_symbol_name(callee));
      return true;
    }
  }
  return false;
}

// Works on a copy, which outlives the modules that `best` goes through.
static bool improve(qo_test_case *best, qo_blame blame,
                    bool (*search)(subject *s, qo_test_case *best)) {
  subject s;
  open_subject((qo_test_case){best->pass, mlirOperationClone(best->module), best->function}, blame,
               &s);
  bool has_improved = search(&s, best);
  close_subject(&s);
  mlirOperationDestroy(s.test.module);
  return has_improved;
}

qo_test_case qo_shrink(qo_test_case test, qo_blame blame) {
  test.module = mlirOperationClone(test.module);
  for (int64_t i = 0; i < MAX_DESCENTS; ++i) {
    improve(&test, blame, drop_ops);
    if (!improve(&test, blame, enter_callee)) break;
  }
  return test;
}
