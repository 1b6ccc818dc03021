// Switches dumps off, so that calibration does not write them.
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(dump, qo_collect(b->arena, module, "tf.DumpTensor"))
    qo_set_attr(b, dump, "enabled", qo_bool_attr(b->context, false));
  return true;
}

const qo_pass_def qo_disable_dump_tensor_op_pass = {
    .name = "quant-disable-dump-tensor-op",
    .summary = "Switch every tf.DumpTensor off",
    .description = "Sets `enabled = false`. The ops stay in place, and write nothing.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
