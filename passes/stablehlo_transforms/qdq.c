// Between a quantized op and its definition: dequantize, compute in floats, quantize.
#include "dialects/stablehlo/ops.h"
#include "passes/stablehlo_transforms/replace.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

// The other ops move stored values, or have regions that say what they compute.
static bool computes_on_real_values(MlirOperation op) {
  if (!qo_in_dialect(op, "stablehlo") || qo_is(op, "stablehlo.is_finite")) return false;
  return qo_has_trait(op, QO_HLO_ELEMENTWISE) ||
         QO_IS_ANY(op, "stablehlo.batch_norm_grad", "stablehlo.batch_norm_inference",
                   "stablehlo.batch_norm_training", "stablehlo.cholesky", "stablehlo.convolution",
                   "stablehlo.dot", "stablehlo.dot_general", "stablehlo.dynamic_conv",
                   "stablehlo.einsum", "stablehlo.triangular_solve");
}

// op(x, y) -> uniform_quantize(op(uniform_dequantize(x), uniform_dequantize(y)))
static bool quantized_op_to_qdq(qo_builder *b, MlirOperation op) {
  if (!computes_on_real_values(op) || !qo_any_has_type(qo_operands(b->arena, op), qo_is_quantized))
    return false;
  int64_t count = qo_operand_count(op), result_count = qo_result_count(op);
  MlirValue *operands = QO_NEW(b->arena, MlirValue, count),
            *results = QO_NEW(b->arena, MlirValue, result_count);
  MlirType *types = QO_NEW(b->arena, MlirType, result_count);
  for (int64_t i = 0; i < count; ++i) {
    MlirValue x = qo_operand(op, i);
    operands[i] = qo_is_quantized(qo_type(x))
                      ? qo_emit(b, "uniform_dequantize", qo_expressed_type(qo_type(x)),
                                QO_VALUES(x), QO_NO_ATTRS)
                      : x;
  }
  for (int64_t i = 0; i < result_count; ++i) types[i] = qo_expressed_type(qo_result_type(op, i));
  MlirOperation in_floats =
      qo_rebuild(b, op, (qo_types){types, result_count}, (qo_values){operands, count});
  for (int64_t i = 0; i < result_count; ++i) {
    MlirValue y = qo_result(in_floats, i);
    MlirType type = qo_result_type(op, i);
    results[i] =
        qo_is_quantized(type) ? qo_emit(b, "uniform_quantize", type, QO_VALUES(y), QO_NO_ATTRS) : y;
  }
  return qo_replace_all(b, op, (qo_values){results, result_count});
}

static bool moves_elements(MlirOperation op) {
  return QO_IS_ANY(op, "stablehlo.broadcast_in_dim", "stablehlo.concatenate",
                   "stablehlo.dynamic_broadcast_in_dim", "stablehlo.dynamic_reshape",
                   "stablehlo.dynamic_slice", "stablehlo.dynamic_update_slice", "stablehlo.gather",
                   "stablehlo.pad", "stablehlo.reshape", "stablehlo.reverse", "stablehlo.slice",
                   "stablehlo.transpose");
}

// uniform_quantize(op(uniform_dequantize(x), uniform_dequantize(y))) -> op(x, y)
static bool qdq_to_quantized_op(qo_builder *b, MlirOperation quantize) {
  MlirOperation op = qo_def(qo_operand(quantize, 0));
  if (qo_result_count(op) != 1 || !qo_is_float(qo_result_type(op, 0)) ||
      (!computes_on_real_values(op) && !moves_elements(op)))
    return false;
  int64_t count = qo_operand_count(op);
  MlirValue *operands = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) {
    operands[i] = qo_operand(op, i);
    if (qo_is_integer(qo_type(operands[i]))) continue;
    operands[i] = qo_operand(qo_match(operands[i], "stablehlo.uniform_dequantize"), 0);
    if (QO_IS_NULL(operands[i]))
      return qo_decline(b, "an operand of its %s is not dequantized", qo_name(op));
  }
  MlirOperation fused =
      qo_rebuild(b, op, QO_TYPES(qo_result_type(quantize, 0)), (qo_values){operands, count});
  if (!qo_keep_if_valid(b, fused)) return false;
  return qo_replace(b, quantize, qo_result(fused, 0));
}

const qo_pass_def qo_quantized_op_to_qdq_pass = {
    .name = "stablehlo-legalize-quantized-op-to-qdq",
    .summary =
        "Turn each quantized op into a float op between uniform_dequantize and uniform_quantize",
    .description =
        "For elementwise ops, products, batch norms and solvers, within regions too. Ops that only "
        "move elements stay quantized. A product then rounds its sums as floats do.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN_FOR_ANY_OP(quantized_op_to_qdq))),
};

const qo_pass_def qo_qdq_to_quantized_op_pass = {
    .name = "stablehlo-legalize-qdq-to-quantized-op",
    .summary =
        "Fuse a float op between uniform_dequantize and uniform_quantize into a quantized op",
    .description =
        "The op has one result and no region, and all of its float operands are dequantized. It "
        "stays as it is where the specification does not allow it those quantized types.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .patterns =
        QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(qdq_to_quantized_op, "stablehlo.uniform_quantize"))),
};
