// -quant-convert-fake-quant-to-qdq
#include "dialects/quantfork/casts.h"
#include "dialects/tf/fake_quant.h"
#include "passes/tf/fake_quant.h"
#include "quant-opt/pass.h"

// FakeQuant(x) -> dcast(qcast(x))
static bool fake_quant_to_pair(qo_builder *b, MlirOperation op) {
  if (qo_attr_int(op, "num_bits") != 8) return qo_decline(b, "layers are quantized only to 8 bits");
  MlirType type = qo_fake_quant_type(
      b, op, qo_option_bool(b->options, "exact") ? QO_TYPE_OWN_ZERO_POINT : QO_TYPE_AS_TENSORFLOW);
  if (QO_IS_NULL(type)) return false;
  MlirValue stored = qo_build_qcast(b, qo_operand(op, 0), type);
  return qo_replace(b, op,
                    qo_build_cast_op(b, "dcast", qo_result_type(op, 0), stored, QO_NO_ATTRS));
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(fake_quant_to_pair, QO_TF_FAKE_QUANT_OPS)), NULL};

// The walk comes first, or the FakeQuant op of a weight would be folded away.
static bool run(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, patterns, QO_ONE_WALK) &&
         qo_apply_patterns(b, func, patterns, 0);
}

const qo_pass_def qo_convert_fake_quant_to_qdq_pass = {
    .name = "quant-convert-fake-quant-to-qdq",
    .summary = "Turn the FakeQuant ops of quantization-aware training into qcast/dcast pairs",
    .description = "For ops of 8 bits whose ranges are constants. The types are signed; those of "
                   "`tf.FakeQuantWithMinMaxVarsPerChannel` have a scale for each index of the last "
                   "axis.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS({"exact", QO_OPTION_BOOL, "true",
                           .help = "Round a zero point that is a tie as the FakeQuant op does"}),
    .patterns = patterns,
    .run = run,
};
