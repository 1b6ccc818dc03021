// -quant-quantize
#include "passes/tf/quantizer.h"
#include "quant-opt/pass.h"

bool qo_tf_quantize(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer, int mode) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  bool is_static = settings->method == QO_STATIC_RANGE, is_xla = settings->op_set == QO_OP_SET_XLA;
  if (is_static && settings->op_set != QO_OP_SET_UNIFORM_QUANTIZED)
    mode |= QO_QUANTIZE_SAME_SCALE_OPS | (is_xla ? QO_ONLY_NEXT_TO_LAYERS : 0);
  if (!qo_quantize_ops(b, func, quantizer, mode)) return false;
  // XLA can dequantize the weights of a float op as it goes, so their pairs are worth keeping.
  if (is_xla && !is_static) return true;
  return qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_remove_pair_patterns), 0);
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_tf_settings settings = qo_tf_settings_of(b->options);
  if (qo_option_bool(b->options, "weight-quantization")) settings.method = QO_DYNAMIC_RANGE;
  QO_SET_STATE(b, qo_tf_settings, &settings);
  return qo_tf_quantize(b, func, &qo_tf_quantizer, 0);
}

const qo_pass_def qo_quantize_pass = {
    .name = "quant-quantize",
    .summary = "Fuse lifted layers and same-scale ops with the casts around them",
    .description =
        "A quantizable call between dcasts and qcasts takes and gives quantized types. It still "
        "names its float composite, so the module cannot run until "
        "`-quant-quantize-composite-functions` gives it a quantized function.\n\n"
        "A same-scale op whose casts all have one type works on the stored integers: for XLA only "
        "next to another quantized op, and never for UNIFORM_QUANTIZED. Pairs that no op has used "
        "are removed, except for XLA with `weight-quantization`.",
    .anchor = "func.func",
    .promise = QO_NO_PROMISE,
    .options = QO_OPTIONS(
        {"weight-quantization", QO_OPTION_BOOL, "false", "Quantize only the weights of each layer"},
        QO_OP_SET_OPTION("TF")),
    .patterns = QO_PATTERN_SETS(qo_quantize_op_patterns, qo_remove_pair_patterns),
    .run = run,
};
