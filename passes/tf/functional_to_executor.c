#include "dialects/tf_executor/executor.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation func) {
  qo_wrap_in_graph(b, func);
  return true;
}

const qo_pass_def qo_functional_to_executor_pass = {
    .name = "tf-functional-to-executor-conversion",
    .summary = "Put the ops of each function into the one island of a tf_executor.graph",
    .description = "A function that is a graph already, or has several blocks, stays as it is.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
