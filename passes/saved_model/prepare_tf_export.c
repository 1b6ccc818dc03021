// Any module -> functions of tf ops without regions, which is what a GraphDef can hold.
#include "dialects/tf/xla_call_module.h"
#include "quant-opt/pass.h"

static bool has_op(qo_builder *b, MlirOperation module, bool (*is_wanted)(MlirOperation op)) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL))
    if (is_wanted(op)) return true;
  return false;
}

static bool lacks_payload(MlirOperation op) {
  return qo_is(op, "tf.XlaCallModule") && !qo_tf_has_payload(op);
}

static bool is_for_xla(MlirOperation op) {
  return qo_in_dialect(op, "stablehlo") || qo_in_dialect(op, "chlo");
}

static bool run(qo_builder *b, MlirOperation module) {
  if (!qo_run_pipeline(b, module,
                       "stablehlo-deserialize,hlo-legalize-to-stablehlo,stablehlo-select-platform,"
                       "func.func(tf-executor-graph-pruning,"
                       "tf-executor-to-functional-conversion{raise-control-flow=true})"))
    return false;
  if (has_op(b, module, lacks_payload) &&
      !qo_run_pipeline(b, module, "stablehlo-xla-call-module-to-call"))
    return false;
  if (!has_op(b, module, is_for_xla))
    return qo_run_pipeline(b, module, "tf-region-control-flow-to-functional");
  return qo_run_pipeline(
      b, module,
      "func.func(stablehlo-legalize-composite-to-call),quant-inline,symbol-dce,"
      "func.func(stablehlo-legalize-quant-to-math{all-ops=true},chlo-legalize-to-stablehlo,cse),"
      "tf-region-control-flow-to-functional,"
      "stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops{all-functions="
      "true},"
      "tf-xla-call-module-serialization");
}

const qo_pass_def qo_prepare_tf_export_pass = {
    .name = "quant-prepare-tf-export",
    .summary = "Leave only what a TensorFlow graph can hold",
    .description =
        "Islands are dissolved, and the regions of branches and loops become functions. StableHLO "
        "gets integer arithmetic for its quantized types, and goes into the payloads of "
        "`tf.XlaCallModule` ops. `--emit=saved-model` and `--emit=graphdef` run it.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .run = run,
    .has_stages = true,
};
