#include "dialects/tf_executor/executor.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops graphs = qo_collect(b->arena, func, "tf_executor.graph");
  for (int64_t i = 0; i < graphs.count; ++i) {
    QO_FOR_EACH_OP(node, qo_block(graphs.at[i], 0)) {
      if (!QO_IS_ANY(node, "tf_executor.island", "tf_executor.fetch"))
        return qo_op_error(node,
                           "has no meaning outside of a graph, so only a graph of islands can "
                           "be converted; export the model with control flow v2");
    }
    qo_dissolve_graph(b, graphs.at[i]);
  }
  return true;
}

const qo_pass_def qo_executor_to_functional_pass = {
    .name = "tf-executor-to-functional-conversion",
    .summary = "Replace each tf_executor.graph with the ops in its islands",
    .description = "The ops keep their order, which makes the control edges needless. A graph "
                   "with any other node, such as `Switch` or `Merge`, is an error.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
