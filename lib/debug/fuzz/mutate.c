// Chooses a mutation, and holds those that rewire ops.
#include "lib/debug/fuzz/mutate.h"

#include "lib/ir/replay.h"
#include "quant-opt/func.h"

MlirValue qo_choose_value(qo_mutation *m, qo_values values) {
  return values.count ? values.at[qo_choose(m, values.count)] : (MlirValue){0};
}

static MlirOperation choose_op(qo_mutation *m, int64_t least_operands) {
  QO_LIST(MlirOperation) fitting = {0};
  for (int64_t i = 0; i < m->ops.count; ++i)
    if (qo_operand_count(m->ops.at[i]) >= least_operands && qo_result_count(m->ops.at[i]) > 0)
      QO_PUSH(m->b->arena, &fitting, m->ops.at[i]);
  return fitting.count ? fitting.at[qo_choose(m, fitting.count)] : (MlirOperation){0};
}

static bool swap_operands(qo_mutation *m) {
  MlirOperation op = choose_op(m, 2);
  if (QO_IS_NULL(op)) return false;
  int64_t count = qo_operand_count(op), first = qo_choose(m, count);
  int64_t second = (first + 1 + qo_choose(m, count - 1)) % count;
  MlirValue value = qo_operand(op, first);
  qo_set_operand(m->b, op, first, qo_operand(op, second));
  qo_set_operand(m->b, op, second, value);
  return true;
}

static bool use_another_value(qo_mutation *m) {
  MlirOperation op = choose_op(m, 1);
  if (QO_IS_NULL(op)) return false;
  int64_t index = qo_choose(m, qo_operand_count(op));
  QO_LIST(MlirValue) alike = {0};
  for (int64_t i = 0; i < m->values.count; ++i) {
    MlirValue value = m->values.at[i];
    if (QO_SAME(qo_type(value), qo_operand_type(op, index)) && !QO_SAME(qo_def(value), op) &&
        !QO_SAME(value, qo_operand(op, index)))
      QO_PUSH(m->b->arena, &alike, value);
  }
  if (alike.count == 0) return false;
  qo_set_operand(m->b, op, index, qo_choose_value(m, (qo_values){alike.at, alike.count}));
  return true;
}

// Makes an operand unknown: a constant, or what a pattern expects to be the same as another value.
static bool use_new_argument(qo_mutation *m) {
  MlirOperation op = choose_op(m, 1);
  if (QO_IS_NULL(op)) return false;
  int64_t index = qo_choose(m, qo_operand_count(op));
  qo_set_operand(m->b, op, index,
                 qo_func_add_argument(m->b, qo_ancestor(op, "func.func"),
                                      qo_operand_type(op, index), qo_loc(op)));
  return true;
}

static bool add_second_user(qo_mutation *m) {
  MlirOperation op = choose_op(m, 0), func = QO_IS_NULL(op) ? op : qo_parent(op);
  MlirOperation end = qo_last_op(qo_block(func, 0));
  if (!qo_is(end, "func.return") || qo_is_unused(qo_result(op, 0))) return false;
  qo_arena *arena = m->b->arena;
  qo_set_operands(m->b, end,
                  qo_values_concat(arena, qo_operands(arena, end), QO_VALUES(qo_result(op, 0))));
  return true;
}

static void survey(qo_mutation *m) {
  qo_arena *arena = m->b->arena;
  qo_ops all = qo_collect(arena, m->module, NULL);
  QO_LIST(MlirOperation) ops = {0};
  QO_LIST(MlirValue) values = {0}, sources = {0};
  for (int64_t i = 0; i < all.count; ++i) {
    MlirOperation op = all.at[i];
    bool is_function = qo_is(op, "func.func");
    if (!is_function && QO_IS_NULL(qo_ancestor(op, "func.func"))) continue;
    if (!is_function) QO_PUSH(arena, &ops, op);
    qo_values defined = qo_results(arena, op);
    for (int64_t k = 0; k < mlirOperationGetNumRegions(op); ++k)
      defined = qo_values_concat(arena, defined, qo_arguments(arena, qo_block(op, k)));
    for (int64_t k = 0; k < defined.count; ++k) {
      if (!qo_is_tensor(qo_type(defined.at[k]))) continue;
      QO_PUSH(arena, &values, defined.at[k]);
      if (is_function || !QO_IS_NULL(qo_constant(defined.at[k])))
        QO_PUSH(arena, &sources, defined.at[k]);
    }
  }
  m->ops = (qo_ops){ops.at, ops.count};
  m->values = (qo_values){values.at, values.count};
  m->sources = (qo_values){sources.at, sources.count};
}

// Those with more to try are there more often.
static qo_mutator *const mutators[] = {qo_mutate_size_everywhere,
                                       qo_mutate_shape_everywhere,
                                       qo_mutate_one_shape,
                                       qo_mutate_one_shape,
                                       qo_mutate_element_type,
                                       qo_mutate_constant,
                                       qo_mutate_constant,
                                       qo_mutate_attribute,
                                       qo_mutate_attribute,
                                       swap_operands,
                                       use_another_value,
                                       use_new_argument,
                                       add_second_user};

bool qo_mutate(MlirOperation module, uint64_t seed) {
  MlirContext context = qo_context(module);
  MlirDiagnosticHandlerID silence = qo_silence_diagnostics(context);
  qo_mutation m = {qo_builder_create(context), module, seed};
  survey(&m);
  bool has_changed = mutators[qo_choose(&m, QO_COUNT(mutators))](&m);
  if (has_changed) qo_repair_types(&m);
  qo_builder_destroy(m.b);
  mlirContextDetachDiagnosticHandler(context, silence);
  return has_changed;
}
