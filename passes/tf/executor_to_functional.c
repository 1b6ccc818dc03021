#include "dialects/tf_executor/executor.h"
#include "dialects/tf_executor/raise.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops graphs = qo_collect(b->arena, func, "tf_executor.graph");
  // Inner graphs first, since raising an outer one copies them.
  for (int64_t i = graphs.count - 1; i >= 0; --i) {
    MlirOperation culprit;
    qo_error error;
    if (!qo_graph_has_control_flow(graphs.at[i]))
      qo_dissolve_graph(b, graphs.at[i]);
    else if (!qo_raise_graph(b, graphs.at[i], &culprit, &error))
      return qo_op_error(culprit, "is no part of an if or a loop: %s", error.message);
  }
  return true;
}

const qo_pass_def qo_executor_to_functional_pass = {
    .name = "tf-executor-to-functional-conversion",
    .summary = "Replace each tf_executor.graph with the ops in its islands",
    .description = "The ops keep their order, which makes the control edges needless. TensorFlow "
                   "1's control flow is raised: `Switch` and `Merge` become `tf.IfRegion` or "
                   "`tf.CaseRegion`, and each frame becomes a `tf.WhileRegion`. It is an error if "
                   "the nodes do not nest as ifs and loops do.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
