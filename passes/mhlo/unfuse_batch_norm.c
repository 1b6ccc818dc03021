#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

// batch_norm_inference(x, ...) -> (x - mean) * scale / sqrt(variance + epsilon) + offset
static bool unfuse_batch_norm(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), variance = qo_operand(op, 4);
  if (!qo_is_float(qo_type(x))) return qo_decline(b, "it is quantized");
  MlirValue epsilon = qo_emit_filled(b, variance, qo_attr_float(op, "epsilon"));
  MlirValue vectors[] = {
      QO_FORMULA(b, "sqrt(variance + epsilon)", {"variance", variance}, {"epsilon", epsilon}),
      qo_operand(op, 1), qo_operand(op, 2), qo_operand(op, 3)};
  MlirValue sizes = qo_has_static_shape(qo_type(x)) ? (MlirValue){0} : qo_emit_shape(b, x);
  for (int64_t i = 0; i < QO_COUNT(vectors); ++i)
    vectors[i] = qo_emit_broadcast(b, vectors[i], QO_DIMS(qo_attr_int(op, "feature_index")),
                                   qo_type(x), sizes);
  return qo_replace_converting(
      b, op,
      QO_VALUES(QO_FORMULA(b, "(x - mean) * scale / deviation + offset", {"x", x},
                           {"deviation", vectors[0]}, {"scale", vectors[1]}, {"offset", vectors[2]},
                           {"mean", vectors[3]})));
}

const qo_pass_def qo_unfuse_batch_norm_pass = {
    .name = "stablehlo-unfuse-mhlo-batch-norm",
    .summary = "Write batch_norm_inference as elementwise arithmetic",
    .description = "The result is `(x - mean) * scale / sqrt(variance + epsilon) + offset`, in the "
                   "dialect of the op, which may be MHLO or StableHLO.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(
        QO_PATTERNS(QO_PATTERN(unfuse_batch_norm, "stablehlo.batch_norm_inference"))),
};
