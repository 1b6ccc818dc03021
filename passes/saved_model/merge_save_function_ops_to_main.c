#include "dialects/tf_executor/executor.h"
#include "passes/saved_model/main_function.h"
#include "passes/saved_model/resources.h"
#include "quant-opt/pass.h"

// As with TensorFlow's own savers, fetching the prefix from the last node writes the checkpoint.
static void merge(qo_builder *b, MlirOperation main_func, MlirOperation save) {
  MlirValue file_prefix = qo_file_prefix(main_func);
  if (QO_IS_NULL(file_prefix)) {
    file_prefix = qo_add_file_prefix(b, main_func);
    qo_add_entry_input(b, file_prefix, QO_FILE_PREFIX ":0");
  }
  qo_mapping mapping = {0};
  qo_mapping_set(b, &mapping, qo_argument(qo_block(save, 0), 0), file_prefix);
  MlirOperation graph = qo_graph_of(main_func);
  qo_values controls = qo_append_graph(b, graph, qo_graph_of(save), &mapping);
  b->loc = qo_name_loc(b->context, QO_SAVE_FUNCTION "_op");
  qo_fetch_control(b, graph,
                   qo_create_island(b, controls, "tf.Identity", QO_TYPES(qo_type(file_prefix)),
                                    QO_VALUES(file_prefix), QO_NO_ATTRS));
}

static bool run(qo_builder *b, MlirOperation module) {
  MlirOperation main_func = qo_require_main(b, module);
  if (QO_IS_NULL(main_func)) return false;
  MlirOperation save = qo_lookup(b, module, QO_SAVE_FUNCTION);
  if (!qo_is(save, "func.func")) return true;

  if (!QO_IS_NULL(qo_graph_of(main_func)) && !QO_IS_NULL(qo_graph_of(save))) {
    if (qo_arguments(b->arena, qo_block(save, 0)).count != 1 ||
        qo_result_count(qo_graph_of(save)) > 0)
      return qo_op_error(save, "must take only the file prefix, and its graph must fetch no data");
    merge(b, main_func, save);
  }
  return qo_erase(b, save);
}

const qo_pass_def qo_merge_save_function_ops_to_main_pass = {
    .name = "quant-merge-save-function-ops-to-main",
    .summary = "Move the nodes of @tf_quant__save into the graph of @main",
    .description = "They end in a node named `tf_quant__save_op` that `@main` waits for. `@main` "
                   "gets an argument for the file prefix unless it has one. If either function is "
                   "no `tf_executor.graph`, the save function is just removed.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .run = run,
};
