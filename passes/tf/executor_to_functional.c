#include "dialects/tf_executor/executor.h"
#include "dialects/tf_executor/raise.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops graphs = qo_collect(b->arena, func, "tf_executor.graph");
  // Inner graphs first, since raising an outer one copies them.
  for (int64_t i = graphs.count - 1; i >= 0; --i) {
    MlirOperation culprit = qo_graph_control_flow_node(graphs.at[i]);
    qo_error error;
    if (QO_IS_NULL(culprit))
      qo_dissolve_graph(b, graphs.at[i]);
    else if (!qo_option_bool(b->options, "raise-control-flow"))
      return qo_op_error(culprit, "has no meaning outside of a graph; pass raise-control-flow=true "
                                  "to turn such nodes into ifs and loops");
    else if (!qo_raise_graph(b, graphs.at[i], &culprit, &error))
      return qo_op_error(culprit, "is no part of an if or a loop: %s", error.message);
  }
  return true;
}

const qo_pass_def qo_executor_to_functional_pass = {
    .name = "tf-executor-to-functional-conversion",
    .summary = "Replace each tf_executor.graph with the ops in its islands",
    .description = "The ops keep their order, which makes the control edges needless. As in "
                   "TensorFlow, any other node is an error by default. With `raise-control-flow`, "
                   "`Switch` and `Merge` become `tf.IfRegion` or `tf.CaseRegion`, and each frame "
                   "becomes a `tf.WhileRegion`; the nodes must then nest as ifs and loops do.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"raise-control-flow", QO_OPTION_BOOL,
                           .help = "Turn TensorFlow 1's control flow into ifs and loops"}),
    .run = run,
};
