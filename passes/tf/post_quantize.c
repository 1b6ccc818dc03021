// -quant-post-quantize
#include "dialects/quantfork/casts.h"
#include "passes/tf/quantizer.h"
#include "quant-opt/pass.h"

// scast(x) -> x, if neither side is quantized
static bool remove_idle_scast(qo_builder *b, MlirOperation scast) {
  MlirValue x = qo_operand(scast, 0);
  if (qo_is_quantized(qo_type(x)) || !QO_SAME(qo_type(x), qo_result_type(scast, 0))) return false;
  return qo_replace(b, scast, x);
}

// dcast(scast(Identity(scast(x)))) -> Identity(dcast(x))
// A layer that gives `x` may then merge with the dcast.
static bool dequantize_before_identity(qo_builder *b, MlirOperation dcast) {
  MlirValue stored = qo_operand(qo_match(qo_operand(dcast, 0), "quantfork.scast"), 0);
  MlirOperation identity = qo_match(stored, "tf.Identity");
  MlirValue x = qo_operand(qo_match(qo_operand(identity, 0), "quantfork.scast"), 0);
  if (QO_IS_NULL(x) ||
      !QO_SAME(qo_element_type(qo_type(x)), qo_element_type(qo_operand_type(dcast, 0))))
    return false;
  MlirType type = qo_result_type(dcast, 0);
  MlirValue real = qo_build_cast_op(b, "dcast", type, x, QO_NO_ATTRS);
  b->loc = qo_loc(identity);
  return qo_replace(b, dcast, qo_build(b, "tf.Identity", type, QO_VALUES(real), QO_NO_ATTRS));
}

const qo_pattern *const qo_tf_post_quantize_patterns[] = {
    QO_PATTERN(remove_idle_scast, "quantfork.scast"),
    QO_PATTERN(dequantize_before_identity, "quantfork.dcast"), NULL};

const qo_pass_def qo_post_quantize_pass = {
    .name = "quant-post-quantize",
    .summary = "Remove the casts that quantizing has left unused",
    .description = "Removes each pair whose qcast is `volatile`, and each scast that changes "
                   "nothing. A dcast moves before a `tf.Identity` of stored integers.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .patterns = QO_PATTERN_SETS(qo_remove_volatile_pair_patterns, qo_tf_post_quantize_patterns),
};
