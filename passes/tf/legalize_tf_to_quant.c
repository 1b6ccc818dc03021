#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/fake_quant.h"
#include "passes/tf/fake_quant.h"
#include "quant-opt/pass.h"

// fake_quant(x) -> dcast(qcast(fake_quant(x)))
static bool add_casts_after_fake_quant(qo_builder *b, MlirOperation fake_quant) {
  MlirValue result = qo_result(fake_quant, 0);
  if (qo_is_unused(result) || qo_has_user(result, "quantfork.qcast")) return false;
  MlirType type = qo_fake_quant_type(
      b, fake_quant, qo_option_bool(b->options, "exact") ? QO_TYPE_EXACT : QO_TYPE_AS_TENSORFLOW);
  if (QO_IS_NULL(type)) return false;

  // A tf.Identity before a bound would keep the op of a weight from folding.
  for (int64_t i = 1; i < qo_operand_count(fake_quant); ++i)
    qo_set_operand(b, fake_quant, i, qo_tf_skip_identities(qo_operand(fake_quant, i)));
  qo_insert_after(b, fake_quant);
  MlirValue quantized = qo_build_qcast(b, result, type);
  qo_replace_uses_except(b, result, qo_build_dcast(b, quantized), qo_def(quantized));
  return true;
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(add_casts_after_fake_quant, QO_TF_FAKE_QUANT_OPS)),
    NULL,
};

static bool legalize(qo_builder *b, MlirOperation func) {
  // The walk comes first, or the FakeQuant op of a weight would be folded before it got its casts.
  return qo_apply_patterns(b, func, patterns, QO_ONE_WALK) &&
         qo_apply_patterns(b, func, patterns, 0);
}

const qo_pass_def qo_legalize_tf_to_quant_pass = {
    .name = "legalize-tf-to-quant",
    .aliases = QO_NAMES("tf-to-quant"),
    .summary = "Follow each FakeQuant op with a qcast and a dcast of the type that it stands for",
    .description =
        "Takes all `tf.FakeQuantWithMinMax*` ops whose ranges are constants. The op itself stays, "
        "unless it folds. With `exact=false` the types are TensorFlow's, which spread the range "
        "over all levels of 4, 8 or 16 bits. They change the op's values for any other width, and "
        "when the zero point is a tie.",
    .anchor = "func.func",
    .options = QO_OPTIONS({"exact", QO_OPTION_BOOL, "true",
                           .help = "Pick types that reproduce the values of the FakeQuant op"}),
    .patterns = patterns,
    .run = legalize,
};
