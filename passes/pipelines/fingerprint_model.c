#include "lib/ir/fingerprint.h"
#include "passes/quantize/saved_statistics.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  bool pairs_twins = qo_option_is(b->options, "for", "dumps");
  qo_set_attr(b, module, pairs_twins ? QO_TWINS_FINGERPRINT_ATTR : QO_SOURCE_FINGERPRINT_ATTR,
              qo_string_attr(b->context, qo_model_fingerprint(b, module)));
  return true;
}

const qo_pass_def qo_fingerprint_model_pass = {
    .name = "quant-fingerprint-model",
    .summary = "Note in an attribute of the module which model it is",
    .description =
        "The fingerprint is a hash of the ops and their weights, without locations.\n\n"
        "- `statistics`: `-quant-calibrate` takes it for the model's, and removes it. Pipelines "
        "that begin with this pass can share saved statistics, however they prepare the model.\n"
        "- `dumps`: it stays. The two halves of `whole_model` share a folder of dumps only if they "
        "have the same.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"for", QO_OPTION_CHOICE, "statistics", "What it tells apart",
                           QO_NAMES("statistics", "dumps")}),
    .run = run,
};
