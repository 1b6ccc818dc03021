// Makes a module write the statistics of its aggregators to files.
#include "lib/support/file.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

typedef QO_LIST(MlirOperation) op_list;

typedef struct {
  qo_map ignored_ids; // By their interned text.
  const char *function_name;
  int64_t file_count; // In that function.
  op_list savers;
} saver_state;

//===--- Savers -------------------------------------------------------------------------------===//

static const char *next_file(qo_builder *b, saver_state *state) {
  const char *name =
      qo_arena_printf(b->arena, "%s_%" PRId64 ".pb", state->function_name, state->file_count++);
  return qo_path_in(b->arena, qo_option_string(b->options, "calibration-data-dir"), name);
}

static void save_block(qo_builder *b, saver_state *state, MlirBlock block) {
  QO_LIST(MlirValue) statistics = {0};
  QO_LIST(MlirAttribute) ids = {0}, methods = {0};
  QO_FOR_EACH_OP(op, block) {
    if (!qo_is(op, "tf.CustomAggregator")) continue;
    const char *id = qo_intern(b->context, qo_ref(qo_attr_string(op, "id")));
    // An aggregator whose statistics are read has its saver from an earlier run.
    if (qo_map_get(&state->ignored_ids, id) || !qo_is_unused(qo_result(op, 1))) continue;
    for (int64_t i = 1; i < qo_result_count(op); ++i)
      QO_PUSH(b->arena, &statistics, qo_result(op, i));
    QO_PUSH(b->arena, &ids, qo_attr(op, "id"));
    QO_PUSH(b->arena, &methods, qo_i32_attr(b->context, qo_attr_int(op, "calibration_method")));
  }
  if (!ids.count) return;
  qo_insert_before(b, qo_last_op(block));
  MlirOperation saver = qo_create(
      b, "tf.CalibrationStatisticsSaver", QO_NO_TYPES, (qo_values){statistics.at, statistics.count},
      QO_ATTRS({"ids", qo_array_attr(b->context, ids.at, ids.count)},
               {"calibration_methods", qo_array_attr(b->context, methods.at, methods.count)},
               {"output_file_path", qo_string_attr(b->context, next_file(b, state))}));
  QO_PUSH(b->arena, &state->savers, saver);
}

// Inner regions come first.
static void save_regions(qo_builder *b, saver_state *state, MlirOperation op) {
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    for (MlirBlock block = qo_block(op, i); !QO_IS_NULL(block);
         block = mlirBlockGetNextInRegion(block)) {
      QO_FOR_EACH_OP(inner, block) save_regions(b, state, inner);
      save_block(b, state, block);
    }
  }
}

//===--- Control flow around them -------------------------------------------------------------===//

// From each function to the list of ops that name it.
static qo_map callers_by_function(qo_builder *b, MlirOperation module) {
  qo_map callers = {0};
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL)) {
    if (mlirOperationGetNumRegions(op)) continue;
    for (const char *const *name = qo_symbol_references(b->arena, op); *name; ++name) {
      MlirOperation function = qo_lookup(b, op, *name);
      if (QO_IS_NULL(function)) continue;
      op_list *list = QO_MAP_SLOT(b->arena, &callers, function.ptr, op_list);
      QO_PUSH(b->arena, list, op);
    }
  }
  return callers;
}

// TensorFlow prunes a saver that runs within stateless control flow, however deep within.
static void mark_stateful(qo_builder *b, MlirOperation module, op_list pending) {
  qo_map callers = callers_by_function(b, module), seen = {0};
  while (pending.count) {
    MlirOperation op = pending.at[--pending.count];
    if (QO_SAME(op, module) || !qo_map_add(b->arena, &seen, op.ptr)) continue;
    if (qo_attr_bool(op, "is_stateless"))
      qo_set_attr(b, op, "is_stateless", qo_bool_attr(b->context, false));
    QO_PUSH(b->arena, &pending, qo_parent(op));
    const op_list *list = qo_map_get(&callers, op.ptr);
    for (int64_t i = 0; list && i < list->count; ++i) QO_PUSH(b->arena, &pending, list->at[i]);
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  saver_state state = {0};
  for (const char *const *id = qo_option_list(b->options, "aggregator-ops-to-ignore"); *id; ++id)
    qo_map_set(b->arena, &state.ignored_ids, qo_intern(b->context, qo_ref(*id)), &state);
  QO_FOR_EACH_OP(function, qo_block(module, 0)) {
    if (!qo_is(function, "func.func")) continue;
    state.function_name = qo_symbol_name(function);
    state.file_count = 0;
    save_regions(b, &state, function);
  }
  mark_stateful(b, module, state.savers);
  return true;
}

const qo_pass_def qo_insert_calibration_statistics_saver_pass = {
    .name = "stablehlo-insert-calibration-statistics-saver",
    .aliases = QO_NAMES("tf-stablehlo-insert-calibration-statistics-saver"),
    .summary = "Save the statistics of each region's aggregators to a file",
    .description =
        "Each block with `tf.CustomAggregator` ops ends in one `tf.CalibrationStatisticsSaver`, "
        "which writes `FUNCTION_N.pb`; N counts the savers of a function, inner regions first. "
        "Control flow that can reach a saver gets `is_stateless = false`.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"calibration-data-dir", QO_OPTION_STRING, NULL, "The folder of the statistics files"},
        {"aggregator-ops-to-ignore", QO_OPTION_LIST, NULL, "The ids of aggregators to leave out"}),
    .run = run,
};
