// Lets a quantized layer give floats straight from its accumulator.
#include "lib/ir/references.h"
#include "passes/spelling/composite_names.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

// The uniform_quantize of an accumulator that `function` ends in, before any activation. Or null.
static MlirOperation final_requantization(MlirOperation function, qo_activation activation) {
  MlirValue y = qo_operand(qo_last_op(qo_straight_body(function)), 0);
  if (activation && qo_is(qo_def(y), "stablehlo.clamp")) y = qo_operand(qo_def(y), 1);
  MlirOperation op = qo_match(y, "stablehlo.uniform_quantize");
  return !QO_IS_NULL(op) && qo_is_quantized(qo_operand_type(op, 0)) ? op : (MlirOperation){0};
}

// Requantizing stood in for the activation.
static MlirValue build_activation(qo_builder *b, MlirValue x, qo_activation activation) {
  if (!activation) return x;
  if (activation == QO_RELU6) return QO_FORMULA(b, "clamp(0, x, 6)", {"x", x});
  MlirValue zero = qo_emit_scalar(b, qo_type(x), 0);
  return qo_build(b, "chlo.broadcast_maximum", qo_type(x), QO_VALUES(x, zero), QO_NO_ATTRS);
}

static void give_floats(qo_builder *b, MlirOperation function, qo_activation activation) {
  MlirOperation requantization = final_requantization(function, activation);
  MlirOperation end = qo_last_op(qo_block(function, 0));
  MlirOperation old = qo_def(qo_operand(end, 0));
  qo_insert_before(b, requantization);
  MlirValue y = qo_build_unary(b, "stablehlo.uniform_dequantize", qo_operand(requantization, 0));
  qo_set_operand(b, end, 0, build_activation(b, y, activation));
  qo_erase_if_dead(b, old);
  qo_func_update_type(b, function);
}

// `function`, or a copy of it if anything but one call could see its type change.
static MlirOperation unshare(qo_builder *b, MlirOperation function) {
  qo_references *references = QO_STATE(b, qo_references);
  if (qo_reference_count(references, function) == 1 && !qo_is_public(function)) return function;
  qo_reference_forget(references, function);
  return qo_func_clone(b, function, qo_symbol_name(function));
}

// uniform_dequantize(call @quantized_f(x)) -> call @quantized_f(x)
// In the function, uniform_quantize(sum) -> activation(uniform_dequantize(sum))
static bool merge_fusion_with_dequantize(qo_builder *b, MlirOperation call) {
  const char *name = qo_callee_name(call);
  MlirValue result = qo_result(call, 0);
  if (!qo_is_quantized_name(name) || qo_result_count(call) != 1 ||
      !qo_is_quantized(qo_type(result)))
    return false;
  if (qo_is_unused(result) || !qo_has_only_users(result, "stablehlo.uniform_dequantize"))
    return qo_decline(b, "its integers are in use");
  MlirOperation function = qo_callee(b, call);
  qo_activation activation = qo_fusion_from_name(name).activation;
  if (QO_IS_NULL(final_requantization(function, activation)))
    return qo_decline(b, "its function does not end in a requantization");
  qo_ops users = qo_users(b->arena, result);
  MlirType real = qo_expressed_type(qo_type(result));
  for (int64_t i = 0; i < users.count; ++i)
    if (!QO_SAME(qo_result_type(users.at[i], 0), real))
      return qo_decline(b, "it is dequantized to another shape");

  function = unshare(b, function);
  give_floats(b, function, activation);
  qo_set_attr(b, call, "callee", qo_symbol_attr(b->context, qo_symbol_name(function)));
  qo_set_type(b, result, real);
  for (int64_t i = 0; i < users.count; ++i) qo_replace(b, users.at[i], result);
  return true;
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(merge_fusion_with_dequantize, "func.call")), NULL};

static bool run(qo_builder *b, MlirOperation module) {
  qo_references references = qo_references_in(b, module);
  QO_SET_STATE(b, qo_references, &references);
  return qo_apply_patterns(b, module, patterns, 0);
}

const qo_pass_def qo_merge_fusion_with_dequantize_pass = {
    .name = "stablehlo-merge-fusion-with-dequantize",
    .aliases = QO_NAMES("tf-stablehlo-merge-fusion-with-dequantize"),
    .summary = "Make a quantized layer whose result is only dequantized give floats itself",
    .description =
        "The `quantized_*` function dequantizes its 32-bit sums instead of rounding them "
        "to 8 bits first, and applies in float the activation that its name has. A "
        "function that is public or has other callers is copied.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .patterns = patterns,
    .run = run,
};
