// Removes rounding that no op makes use of.
#include "quant-opt/pass.h"

static bool holds_negative_numbers(qo_arena *arena, MlirType quantized) {
  qo_quantization type = qo_quantization_of(arena, quantized);
  for (int64_t i = 0; i < type.count; ++i)
    if (type.zero_points[i] <= type.storage_min) return false;
  return true;
}

// uniform_dequantize(uniform_quantize(x)) -> uniform_dequantize(x), if `x` is quantized
static bool skip_requantization(qo_builder *b, MlirOperation dequantize) {
  MlirValue stored = qo_operand(dequantize, 0);
  MlirValue x = qo_operand(qo_match(stored, "stablehlo.uniform_quantize"), 0);
  if (QO_IS_NULL(x) || !qo_is_quantized(qo_type(x))) return false;
  if (holds_negative_numbers(b->arena, qo_type(x)) &&
      !holds_negative_numbers(b->arena, qo_type(stored)))
    return qo_decline(b, "the requantization clips at zero, so it may stand for an activation");
  qo_set_operand(b, dequantize, 0, x);
  return true;
}

const qo_pass_def qo_optimize_graph_pass = {
    .name = "optimize-graph",
    .aliases = QO_NAMES("tf-optimize-graph"),
    .summary = "Dequantize a value without requantizing it first",
    .description =
        "`uniform_dequantize(uniform_quantize(x))` becomes `uniform_dequantize(x)` for a "
        "quantized `x`. A requantization that clips at zero stays, since that is how a "
        "quantized layer applies its ReLU.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .patterns = QO_PATTERN_SETS(
        QO_PATTERNS(QO_PATTERN(skip_requantization, "stablehlo.uniform_dequantize"))),
};
