// Moves the dequantization of weights behind the ops that can take them in 8 bits.
#include "passes/tf/quantize_weights.h"

#include "lib/ir/references.h"
#include "quant-opt/pass.h"

// The function of a call that -quant-quantize-weights made. Null for any other op.
static MlirOperation dequantizer_of(qo_builder *b, MlirOperation call) {
  if (!qo_is(call, "tf.PartitionedCall") || qo_operand_count(call) != 1 ||
      qo_result_count(call) != 1 ||
      !qo_str_starts_with(qo_callee_name(call), QO_DEQUANTIZE_WEIGHTS_FUNCTION))
    return (MlirOperation){0};
  return qo_callee(b, call);
}

// Whether `func` takes any shape and treats all elements alike; with `is_linear`, by scaling them.
static bool is_uniform(MlirOperation func, bool is_linear) {
  MlirBlock body = qo_straight_body(func);
  if (QO_IS_NULL(body) || qo_has_rank(qo_type(qo_argument(body, 0)))) return false;
  QO_FOR_EACH_OP(op, body) {
    bool has_constant = qo_is_constant_op(qo_def(qo_operand(op, 1)));
    if (!QO_IS_ANY(op, "tf.Cast", "tf.Identity", "func.return") &&
        !(qo_is(op, "tf.Const") && qo_rank(qo_result_type(op, 0)) == 0) &&
        !(has_constant &&
          (qo_is(op, "tf.Mul") || (!is_linear && QO_IS_ANY(op, "tf.AddV2", "tf.Sub")))))
      return false;
  }
  return true;
}

static bool defer_operand(qo_builder *b, MlirOperation op, int64_t index, bool is_product) {
  MlirOperation call = qo_def(qo_operand(op, index)), func = dequantizer_of(b, call);
  if (QO_IS_NULL(func) || !qo_is_integer(qo_operand_type(call, 0)) ||
      qo_is_bool(qo_operand_type(call, 0)))
    return false;
  MlirValue result = qo_result(op, 0), stored = qo_operand(call, 0);
  MlirType real = qo_type(result);
  if (qo_has_user(result, "func.return")) return qo_decline(b, "its result is returned");
  if (!QO_SAME(qo_element_type(real), qo_element_type(qo_result_type(call, 0))))
    return qo_decline(b, "its result has other elements than its weights");
  if (!is_uniform(func, is_product))
    return qo_decline(b, "@%s does more than scale the weights", qo_symbol_name(func));

  qo_set_operand(b, op, index, stored);
  if (!is_product)
    qo_set_type(b, result, qo_with_element_type(real, qo_element_type(qo_type(stored))));
  qo_insert_after(b, op);
  MlirOperation later = qo_rebuild(b, call, QO_TYPES(real), QO_VALUES(result));
  qo_replace_uses_except(b, result, qo_result(later, 0), later);
  return true;
}

// GatherV2(dequantize(w), i) -> dequantize(GatherV2(w, i))
static bool dequantize_after_gather(qo_builder *b, MlirOperation gather) {
  return defer_operand(b, gather, 0, false);
}

// XlaDotV2(x, dequantize(w)) -> dequantize(XlaDotV2(x, w))
static bool dequantize_after_product(qo_builder *b, MlirOperation product) {
  return defer_operand(b, product, 1, true) || defer_operand(b, product, 0, true);
}

// A call behind a product passes floats, so its function must take them: the same one if nothing
// else calls it, or else a copy.
static void retype_dequantizers(qo_builder *b, MlirOperation module) {
  qo_references references = qo_references_in(b, module);
  QO_FOR_EACH_OF(call, qo_collect(b->arena, module, "tf.PartitionedCall")) {
    MlirOperation func = dequantizer_of(b, call);
    MlirValue argument = qo_argument(qo_straight_body(func), 0);
    if (QO_IS_NULL(argument) || !qo_is_integer(qo_type(argument)) ||
        !qo_is_float(qo_operand_type(call, 0)))
      continue;
    if (qo_reference_count(&references, func) > 1) {
      qo_reference_forget(&references, func);
      func = qo_func_clone(b, func, qo_symbol_name(func));
      qo_set_attr(b, call, "f", qo_symbol_attr(b->context, qo_symbol_name(func)));
    }
    qo_set_type(b, qo_argument(qo_block(func, 0), 0),
                qo_unranked_type(qo_element_type(qo_operand_type(call, 0))));
    qo_func_update_type(b, func);
  }
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(dequantize_after_gather, QO_TF_GATHER_OPS),
                QO_PATTERN(dequantize_after_product, QO_TF_XLA_PRODUCT_OPS)),
    NULL};

static bool run(qo_builder *b, MlirOperation module) {
  if (!qo_apply_patterns(b, module, patterns, 0)) return false;
  retype_dequantizers(b, module);
  return true;
}

const qo_pass_def qo_propagate_quantize_type_pass = {
    .name = "quant-propagate-quantize-type",
    .summary = "Dequantize weights after the ops that can take them in 8 bits",
    .description =
        "After `-quant-quantize-weights`, a gather reads the 8-bit table and only its result is "
        "dequantized. `tf.XlaDotV2` and `tf.XlaConvV2` take the 8-bit weights, and their result is "
        "scaled. An op whose result the function returns stays as it is.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .patterns = patterns,
    .run = run,
};
