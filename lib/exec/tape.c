// An op that runs regions or functions is replaced by the ops in them. Its hook passes tensors in
// and out, and which values those stand for is told by their addresses. If a hook computes with
// them itself, its op is recorded whole.
#include "lib/exec/tape.h"

#include <stdlib.h>

// Tensors, which are retained, and the recorded values that they hold.
typedef struct {
  qo_tensor **tensors;
  MlirValue *values;
  int64_t count;
} holding;

// In the order in which they are searched. The first two are of the regions that ran last.
enum { RESULTS, EARLIER_RESULTS, OPERANDS, CAPTURES, HOLDINGS };

// An op that is running.
typedef struct activation {
  struct activation *outer;
  qo_arena arena;
  qo_mapping *mapping;       // Of the function that it is in.
  MlirOperation last_before; // What was recorded last when it began.
  holding held[HOLDINGS];
  bool has_entered, is_opaque;
} activation;

struct qo_tape {
  qo_executor *executor;
  qo_builder *b;
  MlirOperation func, first_op; // Constants go before that op, which is there only for this.
  activation *top;
  qo_mapping *mapping;
  qo_map constants, symbols; // The copies of the first, and by name the originals of the second.
  bool has_failed;
};

//===--- Which value a tensor holds -----------------------------------------------------------===//

static void release(holding *h) {
  for (int64_t i = 0; i < h->count; ++i) qo_tensor_release(h->tensors[i]);
  free(h->tensors);
  free(h->values);
  *h = (holding){0};
}

static holding hold(const qo_tape *tape, qo_tensor *const *tensors, qo_values originals) {
  holding h = {qo_alloc(originals.count, sizeof(qo_tensor *)),
               qo_alloc(originals.count, sizeof(MlirValue)), originals.count};
  for (int64_t i = 0; i < h.count; ++i) {
    h.tensors[i] = qo_tensor_retain(tensors[i]);
    h.values[i] = qo_mapping_get(tape->mapping, originals.at[i]);
  }
  return h;
}

// For the tensor at `index` of `count`. Two values may have one tensor, so its position counts
// first: hooks pass on the end of a list, such as all operands but a condition.
static MlirValue value_of(const activation *a, const qo_tensor *tensor, int64_t index,
                          int64_t count) {
  for (const holding *h = a->held; h < a->held + HOLDINGS; ++h) {
    int64_t likely = index + QO_MAX(h->count - count, 0);
    if (likely < h->count && h->tensors[likely] == tensor) return h->values[likely];
  }
  for (const holding *h = a->held; h < a->held + HOLDINGS; ++h)
    for (int64_t i = 0; i < h->count; ++i)
      if (h->tensors[i] == tensor) return h->values[i];
  return (MlirValue){0};
}

// TensorFlow lets the types on the two sides of a call differ. Its own ops take a type that says
// more, and any type of list.
static void bind_value(qo_tape *tape, MlirValue original, MlirValue value) {
  MlirType type = qo_type(original);
  if (!QO_SAME(type, qo_type(value)) && qo_has_rank(type) && qo_bit_width(type) > 0 &&
      QO_SAME(qo_element_type(type), qo_element_type(qo_type(value))))
    value = qo_build(tape->b, "tensor.cast", type, QO_VALUES(value), QO_NO_ATTRS);
  qo_mapping_set(tape->b, tape->mapping, original, value);
}

//===--- Recording ops ------------------------------------------------------------------------===//

// Copies what `op` names, such as a function that a reduction calls.
static void copy_symbols(qo_tape *tape, MlirOperation op) {
  qo_builder *b = tape->b;
  qo_arena arena = {0};
  for (const char *const *name = qo_symbol_references(&arena, op); *name; ++name) {
    MlirOperation symbol = qo_symbols_lookup(tape->executor->symbols, op, *name);
    const char *key = qo_intern(b->context, qo_ref(*name));
    const void *known = qo_map_get(&tape->symbols, key);
    if (QO_IS_NULL(symbol) || known == symbol.ptr) continue;
    if (known && !tape->has_failed)
      qo_executor_report(tape->executor, op, "cannot be traced: two functions are called @%s",
                         *name);
    tape->has_failed |= known != NULL;
    if (known) continue;
    qo_map_set(b->arena, &tape->symbols, key, symbol.ptr);
    MlirOperation copy = mlirOperationClone(symbol);
    mlirBlockAppendOwnedOperation(mlirOperationGetBlock(tape->func), copy);
    qo_set_public(b, copy, false);
    copy_symbols(tape, symbol);
  }
  qo_arena_clear(&arena);
}

static void record_constant(qo_tape *tape, MlirOperation op) {
  MlirOperation copy = {qo_map_get(&tape->constants, op.ptr)};
  if (QO_IS_NULL(copy)) {
    copy = mlirOperationClone(op);
    mlirBlockInsertOwnedOperationBefore(qo_block(tape->func, 0), tape->first_op, copy);
    qo_map_set(tape->b->arena, &tape->constants, op.ptr, copy.ptr);
  }
  qo_mapping_set(tape->b, tape->mapping, qo_result(op, 0), qo_result(copy, 0));
}

static bool bind_results(qo_tape *tape, const qo_site *site) {
  const qo_step *step = site->step;
  for (int64_t i = 0; i < step->output_count; ++i) {
    MlirValue result = qo_result(step->op, i);
    MlirValue value = value_of(tape->top, site->outputs[i], i, step->output_count);
    // What is left is a graph's control edge, which straight code does not need.
    if (QO_IS_NULL(value) && qo_is_tensor(qo_type(result))) return false;
    if (!QO_IS_NULL(value)) bind_value(tape, result, value);
  }
  return true;
}

static void push(qo_tape *tape) {
  activation *a = qo_alloc(1, sizeof *a);
  *a = (activation){.outer = tape->top,
                    .mapping = tape->mapping,
                    .last_before = qo_last_op(qo_block(tape->func, 0))};
  tape->top = a;
}

static void pop(qo_tape *tape) {
  activation *a = tape->top;
  for (int64_t i = 0; i < HOLDINGS; ++i) release(&a->held[i]);
  qo_arena_clear(&a->arena);
  tape->top = a->outer;
  free(a);
}

void qo_tape_begin_op(qo_tape *tape, const qo_site *site) {
  const qo_step *step = site->step;
  push(tape);
  activation *a = tape->top;
  qo_values captures = QO_NO_VALUES;
  for (int64_t i = 0; i < mlirOperationGetNumRegions(step->op); ++i) {
    const qo_plan *plan = qo_plan_of(&tape->executor->planner, mlirOperationGetRegion(step->op, i));
    captures =
        qo_values_concat(&a->arena, captures, (qo_values){plan->captures.at, plan->captures.count});
  }
  a->held[OPERANDS] = hold(tape, site->inputs, qo_operands(&a->arena, step->op));
  a->held[CAPTURES] = hold(tape, site->inputs + step->operand_count, captures);
  tape->b->loc = qo_loc(step->op);
}

void qo_tape_end_op(qo_tape *tape, const qo_site *site) {
  MlirOperation op = site->step->op;
  const activation *a = tape->top;
  if (qo_is_constant_op(op)) {
    record_constant(tape, op);
  } else if (!a->has_entered || a->is_opaque || !bind_results(tape, site)) {
    MlirBlock body = qo_block(tape->func, 0);
    while (!QO_SAME(qo_last_op(body), a->last_before)) qo_erase(tape->b, qo_last_op(body));
    qo_clone(tape->b, op, tape->mapping);
    copy_symbols(tape, op);
  }
  pop(tape);
}

void qo_tape_enter(qo_tape *tape, const qo_frame *frame, qo_tensors arguments) {
  activation *a = tape->top;
  qo_builder *b = tape->b;
  a->has_entered = true;
  if (frame->is_function) tape->mapping = QO_NEW(b->arena, qo_mapping, 1);
  for (int64_t i = 0; i < arguments.count; ++i) {
    MlirValue original = qo_argument(mlirRegionGetFirstBlock(frame->region), i);
    MlirValue value = value_of(a, arguments.at[i], i, arguments.count);
    // A hook may pass a size, or the number of a platform.
    if (QO_IS_NULL(value) && qo_rank(qo_type(original)) == 0 && qo_is_integer(qo_type(original)))
      value = qo_build_constant(b, "arith.constant", qo_tensor_attr(b->context, arguments.at[i]));
    a->is_opaque |= QO_IS_NULL(value);
    bind_value(tape, original, QO_IS_NULL(value) ? original : value);
  }
}

void qo_tape_leave(qo_tape *tape, const qo_site *last) {
  activation *a = tape->top;
  release(&a->held[EARLIER_RESULTS]);
  a->held[EARLIER_RESULTS] = a->held[RESULTS];
  a->held[RESULTS] = hold(tape, last->inputs, qo_operands(&a->arena, last->step->op));
  tape->mapping = a->mapping;
}

void qo_tape_branch(qo_tape *tape, MlirOperation terminator, int64_t successor,
                    int64_t first_operand) {
  qo_values arguments =
      qo_arguments(tape->b->arena, mlirOperationGetSuccessor(terminator, successor));
  MlirValue *values = QO_NEW(tape->b->arena, MlirValue, arguments.count);
  for (int64_t i = 0; i < arguments.count; ++i)
    values[i] = qo_mapping_get(tape->mapping, qo_operand(terminator, first_operand + i));
  for (int64_t i = 0; i < arguments.count; ++i) bind_value(tape, arguments.at[i], values[i]);
}

//===--- A whole run --------------------------------------------------------------------------===//

MlirModule qo_executor_trace(qo_executor *executor, qo_tensors arguments, qo_tensors *out_results) {
  MlirOperation entry = executor->func;
  MlirModule module = mlirModuleCreateEmpty(qo_loc(qo_parent(entry)));
  qo_builder *b = qo_builder_create(qo_context(entry));
  qo_load_dialect(b->context, "tensor");
  qo_tape tape = {.executor = executor, .b = b, .mapping = QO_NEW(b->arena, qo_mapping, 1)};
  qo_insert_at_end(b, mlirModuleGetBody(module));
  b->loc = qo_loc(entry);
  tape.func = qo_func_create(b, qo_symbol_name(entry),
                             qo_function_inputs(b->arena, qo_func_type(entry)), QO_NO_TYPES);
  qo_set_public(b, tape.func, true);
  qo_map_set(b->arena, &tape.symbols, qo_intern(b->context, qo_ref(qo_symbol_name(entry))),
             tape.func.ptr);
  tape.first_op = qo_create(b, "func.return", QO_NO_TYPES, QO_NO_VALUES, QO_NO_ATTRS);

  // The run is like a call, of an op that has the new function's arguments.
  push(&tape);
  qo_values own = qo_arguments(b->arena, qo_block(tape.func, 0));
  if (arguments.count == own.count) tape.top->held[OPERANDS] = hold(&tape, arguments.at, own);
  executor->tape = &tape;
  bool ok = qo_executor_run(executor, arguments, out_results) && !tape.has_failed;
  executor->tape = NULL;
  if (ok) {
    const holding *results = &tape.top->held[RESULTS];
    b->loc = qo_loc(entry);
    qo_create(b, "func.return", QO_NO_TYPES, (qo_values){results->values, results->count},
              QO_NO_ATTRS);
    qo_erase(b, tape.first_op);
    qo_func_update_type(b, tape.func);
  }
  while (tape.top) pop(&tape);
  qo_builder_destroy(b);
  if (ok) return module;
  mlirModuleDestroy(module);
  return (MlirModule){0};
}
