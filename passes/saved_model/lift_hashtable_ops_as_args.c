#include "dialects/tf_saved_model/saved_model.h"
#include "lib/ir/references.h"
#include "passes/saved_model/main_function.h"
#include "passes/saved_model/resources.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

typedef struct {
  MlirOperation func;
  QO_LIST(MlirOperation) calls;
  bool is_entry;    // The runtime calls it.
  qo_map arguments; // From the key of a table to the argument that it has become.
} function_info;

typedef struct {
  qo_builder *b;
  qo_references references;
  qo_map functions;              // From an op to its function_info.
  qo_map initialized;            // The keys of the tables that an initializer sets up.
  QO_LIST(MlirOperation) tables; // Still to be lifted.
} lifter;

static function_info *info_of(lifter *l, MlirOperation func) {
  return QO_IS_NULL(func) ? NULL : qo_map_get(&l->functions, func.ptr);
}

static void find_calls(lifter *l, MlirOperation module) {
  QO_FOR_EACH_OF(op, qo_collect(l->b->arena, module, NULL)) {
    if (!QO_IS_ANY(op, "tf.PartitionedCall", "tf.StatefulPartitionedCall")) continue;
    function_info *info = info_of(l, qo_callee(l->b, op));
    if (info) QO_PUSH(l->b->arena, &info->calls, op);
  }
}

static void find_functions_and_tables(lifter *l, MlirOperation module) {
  qo_arena *arena = l->b->arena;
  MlirOperation session_initializer = qo_session_initializer(module);
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    if (!qo_is(func, "func.func") || QO_IS_NULL(qo_block(func, 0))) continue;
    function_info *info = QO_NEW(arena, function_info, 1);
    info->func = func;
    info->is_entry = qo_is_exported(func) ||
                     qo_str_index(qo_symbol_name(func), QO_NAMES("main", QO_SAVE_FUNCTION)) >= 0;
    qo_map_set(arena, &l->functions, func.ptr, info);

    bool is_initializer = qo_is_initializer(session_initializer, func);
    QO_FOR_EACH_OP(op, qo_block(func, 0)) {
      if (!qo_is_hash_table(op) || !qo_resource_key(op)) continue;
      if (is_initializer) qo_map_set(arena, &l->initialized, qo_resource_key(op), op.ptr);
      QO_PUSH(arena, &l->tables, op);
    }
  }
}

// Each caller makes a handle of its own, which is lifted in turn.
static MlirValue add_argument(lifter *l, function_info *info, MlirOperation table) {
  qo_builder *b = l->b;
  MlirValue argument = qo_func_add_argument(b, info->func, qo_result_type(table, 0), qo_loc(table));
  int64_t index = mlirBlockArgumentGetArgNumber(argument);
  qo_add_entry_input(b, argument, qo_arena_printf(b->arena, "hash_table_%" PRId64 ":0", index));
  for (int64_t i = 0; i < info->calls.count; ++i) {
    MlirOperation call = info->calls.at[i];
    qo_insert_before(b, call);
    MlirOperation handle = qo_clone(b, table, NULL);
    qo_set_operands(
        b, call,
        qo_values_concat(b->arena, qo_operands(b->arena, call), QO_VALUES(qo_result(handle, 0))));
    QO_PUSH(b->arena, &l->tables, handle);
  }
  return argument;
}

static void lift(lifter *l, MlirOperation table) {
  function_info *info = info_of(l, qo_parent(table));
  const void *key = qo_resource_key(table);
  if (!info || info->is_entry ||
      qo_reference_count(&l->references, info->func) > info->calls.count ||
      !qo_map_get(&l->initialized, key))
    return;
  MlirValue argument = {qo_map_get(&info->arguments, key)};
  if (QO_IS_NULL(argument)) {
    argument = add_argument(l, info, table);
    qo_map_set(l->b->arena, &info->arguments, key, (void *)argument.ptr);
  }
  if (QO_SAME(qo_type(argument), qo_result_type(table, 0))) qo_replace(l->b, table, argument);
}

static bool run(qo_builder *b, MlirOperation module) {
  lifter l = {.b = b, .references = qo_references_in(b, module)};
  find_functions_and_tables(&l, module);
  find_calls(&l, module);
  for (int64_t i = 0; i < l.tables.count; ++i) lift(&l, l.tables.at[i]);
  return true;
}

const qo_pass_def qo_lift_hashtable_ops_as_args_pass = {
    .name = "quant-lift-hashtable-ops-as-args",
    .summary = "Pass hash tables into functions as arguments",
    .description =
        "A handle of a table that an initializer sets up moves to the function's callers, and on "
        "up to `@main` or another exported function, so that the exported graph has one node for "
        "the table. A function that is used by anything but a partitioned call keeps its handles.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
