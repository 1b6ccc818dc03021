// Dropping things where they stand, for a failure that needs what is around them: a loop, a graph,
// a call or an attribute.
#include "lib/debug/reduce/minimize.h"
#include "lib/debug/reduce/search.h"

// An op, or one of its arguments, results or attributes.
typedef struct {
  int64_t op; // Its position in all_ops().
  int64_t index;
  const char *name;
} item;

typedef struct editor editor;
// `copy` stands for the item's op in a candidate. False if the item cannot go.
typedef bool dropper(const editor *e, qo_builder *b, MlirOperation copy, item what);
struct editor {
  qo_search *search;
  dropper *drop;
  qo_ops ops;
  const char *const *references; // To symbols, from any op.
  QO_LIST(item) items;
};

// In the order of the text, and with the module first.
static qo_ops all_ops(qo_arena *arena, MlirOperation module) {
  qo_ops nested = qo_collect(arena, module, NULL);
  MlirOperation *ops = QO_NEW(arena, MlirOperation, nested.count + 1);
  ops[0] = module;
  for (int64_t i = 0; i < nested.count; ++i) ops[i + 1] = nested.at[i];
  return (qo_ops){ops, nested.count + 1};
}

// From the last item to the first, so that positions hold and nested ops go before their parents.
static bool try_subset(void *data, const bool *is_kept) {
  const editor *e = data;
  MlirOperation module = mlirOperationClone(e->search->base);
  qo_builder *b = qo_builder_create(qo_context(module));
  qo_ops copies = all_ops(b->arena, module);
  bool ok = true;
  for (int64_t i = e->items.count - 1; ok && i >= 0; --i)
    if (!is_kept[i]) ok = e->drop(e, b, copies.at[e->items.at[i].op], e->items.at[i]);
  qo_builder_destroy(b);
  if (ok) return qo_search_try(e->search, module);
  mlirOperationDestroy(module);
  return false;
}

static editor start_editing(qo_search *s, dropper *drop) {
  return (editor){s, drop, all_ops(s->b->arena, s->base),
                  qo_symbol_references(s->b->arena, s->base)};
}

static bool is_referenced(const editor *e, MlirOperation op) {
  return qo_has_attr(op, "sym_name") && qo_str_index(qo_symbol_name(op), e->references) >= 0;
}

// Whether it is a function whose signature can change, since nothing calls it.
static bool is_root(const editor *e, MlirOperation op) {
  return qo_is(op, "func.func") && !QO_IS_NULL(qo_block(op, 0)) && !is_referenced(e, op);
}

//===--- Ops ----------------------------------------------------------------------------------===//

// Null unless `op` sees the arguments of a function that nothing calls.
static MlirOperation root_around(const editor *e, MlirOperation op) {
  MlirOperation func = qo_parent(op);
  while (!qo_is(func, "func.func")) {
    if (QO_IS_NULL(func) || qo_has_trait(func, QO_ISOLATED)) return (MlirOperation){0};
    func = qo_parent(func);
  }
  return is_root(e, func) ? func : (MlirOperation){0};
}

// Null if there is nothing that could take the place of that result.
static MlirValue stand_in(const editor *e, qo_builder *b, MlirOperation op, item what) {
  MlirType type = qo_result_type(op, what.index);
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (QO_SAME(qo_operand_type(op, i), type) && !QO_SAME(qo_def(qo_operand(op, i)), op))
      return qo_operand(op, i);
  MlirOperation func = root_around(e, op);
  if (!QO_IS_NULL(func)) {
    MlirValue argument = qo_func_add_argument(b, func, type, mlirLocationUnknownGet(b->context));
    qo_set_argument_attr(b, func, mlirBlockArgumentGetArgNumber(argument), QO_INPUT_ATTR,
                         qo_search_input(e->search, qo_result(e->ops.at[what.op], what.index)));
    return argument;
  }
  if (!qo_has_static_shape(type) || !(qo_is_float(type) || qo_is_integer(type)))
    return (MlirValue){0};
  qo_load_dialect(b->context, "arith");
  qo_insert_before(b, op);
  return qo_build_constant(b, "arith.constant", qo_splat_attr(type, 1));
}

static bool drop_op(const editor *e, qo_builder *b, MlirOperation op, item what) {
  for (what.index = 0; what.index < qo_result_count(op); ++what.index) {
    if (qo_is_unused(qo_result(op, what.index))) continue;
    MlirValue value = stand_in(e, b, op, what);
    if (QO_IS_NULL(value)) return false;
    qo_replace_uses(b, qo_result(op, what.index), value);
  }
  qo_erase(b, op);
  return true;
}

// A constant that is used stays: it says more than an argument would.
void qo_drop_ops(qo_search *s) {
  editor e = start_editing(s, drop_op);
  for (int64_t i = 1; i < e.ops.count; ++i) {
    MlirOperation op = e.ops.at[i];
    if (QO_SAME(op, mlirBlockGetTerminator(mlirOperationGetBlock(op))) ||
        (qo_is_constant_op(op) && !qo_is_unused(qo_result(op, 0))) || is_referenced(&e, op))
      continue;
    QO_PUSH(s->b->arena, &e.items, (item){i});
  }
  qo_minimize(e.items.count, try_subset, &e);
}

//===--- Signatures ---------------------------------------------------------------------------===//

static bool drop_argument(const editor *e QO_UNUSED, qo_builder *b, MlirOperation func, item what) {
  qo_func_erase_argument(b, func, what.index);
  return true;
}

void qo_drop_arguments(qo_search *s) {
  editor e = start_editing(s, drop_argument);
  for (int64_t i = 0; i < e.ops.count; ++i) {
    if (!is_root(&e, e.ops.at[i])) continue;
    qo_values arguments = qo_arguments(s->b->arena, qo_block(e.ops.at[i], 0));
    for (int64_t k = 0; k < arguments.count; ++k)
      if (qo_is_unused(arguments.at[k])) QO_PUSH(s->b->arena, &e.items, (item){i, k});
  }
  qo_minimize(e.items.count, try_subset, &e);
}

static bool drop_result(const editor *e QO_UNUSED, qo_builder *b, MlirOperation func, item what) {
  MlirOperation end = qo_last_op(qo_block(func, 0));
  qo_values results = qo_operands(b->arena, end);
  qo_set_operands(b, end,
                  qo_values_concat(b->arena, qo_values_slice(results, 0, what.index),
                                   qo_values_slice(results, what.index + 1, results.count)));
  qo_set_attr(b, func, "res_attrs", (MlirAttribute){0});
  qo_func_update_type(b, func);
  return true;
}

// The last or else the first one stays, or the test would have only dead code.
void qo_drop_results(qo_search *s) {
  for (int64_t first = 0; first < 2 && QO_IS_NULL(s->best); ++first) {
    editor e = start_editing(s, drop_result);
    for (int64_t i = 0; i < e.ops.count; ++i) {
      if (!is_root(&e, e.ops.at[i])) continue;
      MlirOperation end = qo_last_op(qo_block(e.ops.at[i], 0));
      int64_t count = qo_is(end, "func.return") ? qo_operand_count(end) : 0;
      for (int64_t k = 0; k < count - 1; ++k) QO_PUSH(s->b->arena, &e.items, (item){i, first + k});
    }
    qo_minimize(e.items.count, try_subset, &e);
  }
}

//===--- Attributes ---------------------------------------------------------------------------===//

static bool drop_attribute(const editor *e QO_UNUSED, qo_builder *b, MlirOperation op, item what) {
  qo_set_attr(b, op, what.name, (MlirAttribute){0});
  return true;
}

// An op without a row keeps its own, since there is no telling what it needs.
void qo_drop_attributes(qo_search *s) {
  editor e = start_editing(s, drop_attribute);
  for (int64_t i = 0; i < e.ops.count; ++i) {
    if (!qo_row(e.ops.at[i]) && !QO_IS_ANY(e.ops.at[i], "builtin.module", "func.func")) continue;
    qo_attrs attrs = qo_discardable_attrs(s->b->arena, e.ops.at[i]);
    for (int64_t k = 0; k < attrs.count; ++k)
      QO_PUSH(s->b->arena, &e.items, (item){i, .name = attrs.at[k].name});
  }
  qo_minimize(e.items.count, try_subset, &e);
}
