#include "dialects/tf/uniform_ops.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL)) {
    if (qo_is_tf_uniform_op(op)) return qo_op_error(op, "is a quantized op that was not lowered");
    QO_FOR_EACH_OF(value, qo_operands_and_results(b->arena, op)) {
      MlirType type = qo_type(value);
      if (qo_is_quantized(type) || qo_tf_is_qint(type))
        return qo_op_error(op, "has the quantized type %s, which was not lowered",
                           qo_type_text(type));
    }
  }
  return true;
}

const qo_pass_def qo_verify_quant_legalization_pass = {
    .name = "verify-quant-legalization",
    .summary = "Fail if a quantized op or type is left",
    .description = "Reports the first op of each function that is one of TensorFlow's `Uniform*` "
                   "ops, or has a `!quant.uniform` or a `qint` among its operands and results.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
