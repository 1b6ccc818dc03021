// XlaCallModule(x) {_entry_function = @f} -> the ops of @f, on x
#include "dialects/tf/emit.h"
#include "passes/quantize/layer.h"
#include "passes/stablehlo/entry_call.h"
#include "quant-opt/func.h"

static void unwrap(qo_builder *b, MlirOperation call) {
  MlirOperation entry = qo_entry_function(b, call);
  if (qo_has_attr(call, QO_QUANT_TRAIT_ATTR) || !qo_has_attr(entry, QO_FROM_XLA_CALL_MODULE_ATTR) ||
      QO_SAME(entry, qo_ancestor(call, "func.func")) || !qo_entry_is_plain(b, call, entry))
    return;
  if (QO_IS_NULL(qo_straight_body(entry))) {
    qo_explain(b, call, "stays: @%s has several blocks", qo_symbol_name(entry));
    return;
  }
  bool has_platform = qo_tf_platform_index(call) >= 0;
  qo_values arguments = qo_entry_arguments(b, call, entry);
  qo_tf_replace_casting(b, call, qo_clone_body(b, qo_block(entry, 0), arguments));
  if (has_platform) qo_erase_if_dead(b, qo_def(arguments.at[0]));
}

static bool run(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(call, qo_collect(b->arena, module, "tf.XlaCallModule")) unwrap(b, call);
  return true;
}

const qo_pass_def qo_unwrap_xla_call_module_pass = {
    .name = "stablehlo-unwrap-xla-call-module-op",
    .aliases = QO_NAMES("tf-stablehlo-unwrap-xla-call-module-op"),
    .summary = "Inline the StableHLO of each tf.XlaCallModule that is not a lifted layer",
    .description = "The op must have no `_tfl_quant_trait`, and its `_entry_function` must have "
                   "`_from_xla_call_module`. That function stays in the module. A platform index "
                   "becomes the constant that selects the CPU.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
