#include "dialects/tf_executor/executor.h"
#include "dialects/tf_saved_model/saved_model.h"
#include "passes/saved_model/main_function.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// In the order of merging.
static const char *const initializer_types[] = {QO_RESTORE_OP, QO_INIT_OP, NULL};

static bool check_initializer(MlirOperation func) {
  if (!qo_has_attr(func, QO_INITIALIZER_TYPE))
    return qo_op_error(func, "needs a %s of \"%s\" or \"%s\"", QO_INITIALIZER_TYPE, QO_RESTORE_OP,
                       QO_INIT_OP);
  MlirOperation graph = qo_graph_of(func);
  if (qo_result_count(graph) == 0) return true;
  return qo_op_error(qo_graph_fetch(graph),
                     "of an initializer may wait for nodes, but not fetch %s",
                     qo_type_text(qo_result_type(graph, 0)));
}

// Gives @main an argument for each one that the initializer uses.
static void take_over_arguments(qo_builder *b, MlirOperation main_func, MlirOperation initializer,
                                qo_mapping *mapping) {
  qo_values arguments = qo_arguments(b->arena, qo_block(initializer, 0));
  for (int64_t i = 0; i < arguments.count; ++i) {
    MlirValue own = arguments.at[i];
    if (qo_is_unused(own)) continue;
    MlirAttribute attrs = qo_attr_at(qo_attr(initializer, "arg_attrs"), i);
    MlirValue argument = qo_exported_argument_with(main_func, attrs);
    if (QO_IS_NULL(argument)) {
      argument = qo_add_exported_argument(b, main_func, qo_type(own), mlirValueGetLocation(own),
                                          qo_dict_entries(b->arena, attrs));
      const char *type = qo_attr_string(initializer, QO_INITIALIZER_TYPE);
      qo_add_entry_input(b, argument, qo_arena_printf(b->arena, "%s_%" PRId64 ":0", type, i));
    }
    qo_mapping_set(b, mapping, own, argument);
  }
}

// The NoOp's name is how the exporter finds the node that runs the initializer.
static void merge(qo_builder *b, MlirOperation main_func, MlirOperation initializer) {
  MlirOperation graph = qo_graph_of(main_func);
  qo_mapping mapping = {0};
  take_over_arguments(b, main_func, initializer, &mapping);
  qo_values controls = qo_append_graph(b, graph, qo_graph_of(initializer), &mapping);
  b->loc = qo_name_loc(b->context, qo_arena_printf(b->arena, "%s_%s",
                                                   qo_attr_string(initializer, QO_INITIALIZER_TYPE),
                                                   qo_symbol_name(initializer)));
  qo_fetch_control(
      b, graph, qo_create_island(b, controls, "tf.NoOp", QO_NO_TYPES, QO_NO_VALUES, QO_NO_ATTRS));
}

static MlirOperation find_main(qo_builder *b, MlirOperation module) {
  MlirOperation serving = qo_lookup(b, module, "serving_default");
  if (qo_is(serving, "func.func") && QO_IS_NULL(qo_lookup(b, module, "main"))) return serving;
  return qo_require_main(b, module);
}

static bool run(qo_builder *b, MlirOperation module) {
  MlirOperation main_func = find_main(b, module);
  if (QO_IS_NULL(main_func)) return false;
  if (QO_IS_NULL(qo_graph_of(main_func))) return true;
  if (qo_is_initializer(qo_session_initializer(module), main_func))
    return qo_op_error(main_func, "is an initializer itself, so none can be merged into it");
  QO_FOR_EACH_OF(initializer, qo_initializers(b, module))
    if (!check_initializer(initializer))
      return qo_error_at(qo_loc(module), "cannot merge the initializers into @main");

  for (const char *const *type = initializer_types; *type; ++type) {
    MlirOperation initializer = qo_initializer_of_type(b, module, *type);
    if (qo_operand_count(qo_graph_fetch(qo_graph_of(initializer))) == 0) continue;
    merge(b, main_func, initializer);
    qo_erase_initializer(b, initializer);
  }
  return true;
}

const qo_pass_def qo_merge_initializer_function_ops_to_main_pass = {
    .name = "quant-merge-initializer-function-ops-to-main",
    .summary = "Move the nodes of the initializers into the graph of @main",
    .description =
        "Each initializer's nodes end in a `tf.NoOp` that `@main` waits for, and the arguments "
        "that they use become arguments of `@main`. The `restore_op` initializer goes first. An "
        "initializer stays if it or `@main` is no `tf_executor.graph`, or if it waits for nothing. "
        "Without a `@main`, `@serving_default` stands in for it.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .run = run,
};
