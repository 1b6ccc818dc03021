// Makes a model's dumps the quantized half of a whole-model comparison.
#include "lib/formats/dump.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(dump, qo_collect(b->arena, module, "tf.DumpTensor"))
    qo_set_attr(b, dump, "file_name", qo_string_attr(b->context, QO_QUANTIZED_DUMP_FILE));
  return true;
}

const qo_pass_def qo_rename_dump_to_quantized_pass = {
    .name = "quant-rename-dump-to-quantized",
    .summary = "Make every tf.DumpTensor write quantized_tensor_data.pb",
    .description = "Sets `file_name`. With `debugger_type=whole_model`, run it on the copy of the "
                   "model that is quantized, so that its dumps lie beside those of the float copy.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
