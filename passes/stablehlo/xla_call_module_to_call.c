// Calls the entry functions of tf.XlaCallModule ops directly.
#include "dialects/tf/emit.h"
#include "passes/stablehlo/entry_call.h"

// XlaCallModule(x) {_entry_function = @f} -> func.call @f(x)
static bool xla_call_module_to_call(qo_builder *b, MlirOperation call) {
  MlirOperation entry = qo_entry_function(b, call);
  if (QO_IS_NULL(entry)) return qo_decline(b, "it names no entry function in this module");
  if (!qo_entry_is_plain(b, call, entry)) return false;
  MlirOperation direct = qo_func_call(b, entry, qo_entry_arguments(b, call, entry));
  qo_tf_replace_casting(b, call, qo_results(b->arena, direct));
  return true;
}

const qo_pass_def qo_xla_call_module_to_call_pass = {
    .name = "stablehlo-xla-call-module-to-call",
    .aliases = QO_NAMES("tf-stablehlo-xla-call-module-to-call"),
    .summary = "Turn each tf.XlaCallModule into a func.call of its entry function",
    .description =
        "An op with a serialized payload stays: run `-tf-xla-call-module-deserialization` first. A "
        "platform index becomes the constant that selects the CPU.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .patterns =
        QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(xla_call_module_to_call, "tf.XlaCallModule"))),
};
