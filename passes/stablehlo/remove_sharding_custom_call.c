// Removes sharding annotations, which would keep the ops of a layer apart.
#include "quant-opt/pass.h"

// custom_call @Sharding(x) -> x
static bool remove_sharding(qo_builder *b, MlirOperation call) {
  if (!qo_attr_is(call, "call_target_name", "Sharding")) return false;
  bool is_identity = qo_operand_count(call) == qo_result_count(call);
  for (int64_t i = 0; i < qo_result_count(call); ++i)
    is_identity &= QO_SAME(qo_operand_type(call, i), qo_result_type(call, i));
  if (!is_identity) return qo_decline(b, "its results are not of the types of its operands");
  return qo_replace_all(b, call, qo_operands(b->arena, call));
}

const qo_pass_def qo_remove_sharding_custom_call_pass = {
    .name = "stablehlo-remove-sharding-custom-call",
    .aliases = QO_NAMES("tf-stablehlo-remove-sharding-custom-call"),
    .summary = "Remove each stablehlo.custom_call @Sharding",
    .description = "Such a call returns its operand, and only says how to spread it over devices.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(remove_sharding, "stablehlo.custom_call"))),
};
