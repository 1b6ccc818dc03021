#include "dialects/tf_executor/executor.h"
#include "dialects/tf_executor/raise.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  if (!qo_run_pipeline(b, module, "func.func(tf-executor-graph-pruning)")) return false;
  QO_FOR_EACH_OF(graph, qo_collect(b->arena, module, "tf_executor.graph"))
    if (QO_IS_NULL(qo_graph_control_flow_node(graph))) qo_dissolve_graph(b, graph);
  const char *inliner = qo_option_bool(b->options, "enable-inliner") ? "inline," : "";
  return qo_run_pipeline(b, module,
                         qo_arena_printf(b->arena,
                                         "func.func(canonicalize),tf-shape-inference,%ssymbol-dce,"
                                         "func.func(tf-optimize,cse)",
                                         inliner));
}

const qo_pass_def qo_standard_pipeline_pass = {
    .name = "tf-standard-pipeline",
    .summary = "Clean up an imported TensorFlow graph",
    .description =
        "Prunes each graph, and dissolves those that have only islands. Then runs "
        "`-canonicalize`, `-tf-shape-inference`, `-symbol-dce`, `-tf-optimize` and `-cse`.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"enable-inliner", QO_OPTION_BOOL, "false", "Inline calls after inferring shapes"}),
    .run = run,
};
