#include "dialects/tf/emit.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/pass.h"

static bool is_bf16_tensor(MlirType type) { return qo_is_tensor(type) && qo_is_bf16(type); }

static bool has_subtypes(MlirType type) {
  return qo_tf_is_resource(type) || qo_tf_is_variant(type) || qo_tf_is_ref(type);
}

static MlirType as_f32(MlirType type) {
  return qo_with_element_type(type, qo_f32_type(mlirTypeGetContext(type)));
}

// Each user gets a cast of its own, so that it cancels once that user is widened too.
static void widen_result(qo_builder *b, MlirValue result) {
  MlirType narrow = qo_type(result);
  QO_LIST(MlirOpOperand) uses = {0};
  QO_FOR_EACH_USE(use, result) QO_PUSH(b->arena, &uses, use);
  qo_set_type(b, result, as_f32(narrow));
  qo_insert_after_value(b, result);
  for (int64_t i = 0; i < uses.count; ++i) {
    MlirOperation user = mlirOpOperandGetOwner(uses.at[i]);
    b->loc = qo_loc(user);
    qo_set_operand(b, user, mlirOpOperandGetOperandNumber(uses.at[i]),
                   qo_tf_cast(b, result, narrow));
  }
}

// op(x : bf16) : bf16 -> Cast(op(Cast(x) : f32) : f32) : bf16
static bool compute_bf16_in_f32(qo_builder *b, MlirOperation op) {
  if (!qo_touches_type(op, is_bf16_tensor) || qo_operand_count(op) == 0 || qo_is(op, "tf.Cast") ||
      QO_SAME(mlirBlockGetTerminator(mlirOperationGetBlock(op)), op))
    return false;
  if (mlirOperationGetNumRegions(op) > 0 || *qo_symbol_references(b->arena, op))
    return qo_decline(b, "a function or a region fixes its types");
  if (qo_touches_type(op, has_subtypes) || qo_in_dialect(op, "check") ||
      qo_in_dialect(op, "quant") ||
      (qo_in_dialect(op, "stablehlo") && qo_touches_type(op, qo_is_quantized)) ||
      QO_IS_ANY(op, "stablehlo.bitcast_convert", "tf.Bitcast", "tf.RestoreV2", "tf.SaveV2",
                "tf.XlaCallModule"))
    return qo_decline(b, "it depends on how the numbers are stored");

  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue operand = qo_operand(op, i);
    if (is_bf16_tensor(qo_type(operand)))
      qo_set_operand(b, op, i, qo_tf_cast(b, operand, as_f32(qo_type(operand))));
  }
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (is_bf16_tensor(qo_result_type(op, i))) widen_result(b, qo_result(op, i));
  return true;
}

// Cast(Cast(x : f32) : bf16) : f32 -> x
// Cast(Cast(x : bf16) : f32) : bf16 -> x
static bool cancel_bf16_casts(qo_builder *b, MlirOperation cast) {
  MlirValue middle = qo_operand(cast, 0), x = qo_operand(qo_match(middle, "tf.Cast"), 0);
  if (QO_IS_NULL(x) || !QO_SAME(qo_type(x), qo_result_type(cast, 0))) return false;
  bool is_detour = (qo_is_f32(qo_type(x)) && qo_is_bf16(qo_type(middle))) ||
                   (qo_is_bf16(qo_type(x)) && qo_is_f32(qo_type(middle)));
  if (!is_detour) return qo_decline(b, "the casts are not between bf16 and f32");
  return qo_replace(b, cast, x);
}

const qo_pass_def qo_cast_bf16_ops_to_f32_pass = {
    .name = "quant-cast-bf16-ops-to-f32",
    .summary = "Compute in f32 what was computed in bf16",
    .description =
        "Only f32 layers are quantized. Casts stay where the type is fixed: at the arguments and "
        "results of functions, at ops with regions, at variables and at `tf.Bitcast`. Results "
        "change, since values are no longer rounded to bf16 between ops.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN_FOR_ANY_OP(compute_bf16_in_f32),
                                            QO_PATTERN(cancel_bf16_casts, "tf.Cast"))),
};
