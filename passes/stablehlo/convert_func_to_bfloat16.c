#include "passes/stablehlo/bfloat16.h"

#include "passes/stablehlo/retype.h"
#include "quant-opt/emit.h"
#include "quant-opt/eval.h"

MlirType qo_bfloat16_type(MlirType type) {
  if (!qo_is_float(type) || qo_bit_width(type) <= 16) return type;
  return qo_with_element_type(type, mlirBF16TypeGet(mlirTypeGetContext(type)));
}

static MlirType narrowed(qo_arena *arena QO_UNUSED, MlirType type) {
  return qo_bfloat16_type(type);
}

static bool narrow_constant(qo_builder *b, MlirOperation op) {
  MlirType type = qo_bfloat16_type(qo_result_type(op, 0));
  if (QO_SAME(type, qo_result_type(op, 0))) return true;
  MlirAttribute value = qo_attr(op, "value");
  if (!QO_IS_NULL(value) && mlirAttributeIsAFloat(value)) {
    value = mlirFloatAttrDoubleGet(b->context, type, qo_as_float(value));
  } else if (!QO_IS_NULL(qo_constant(qo_result(op, 0))) && mlirDenseElementsAttrIsSplat(value)) {
    value = qo_splat_attr(qo_bfloat16_type(mlirAttributeGetType(value)), qo_float_at(value, 0));
  } else {
    qo_tensor *wide = qo_const_tensor(b, qo_result(op, 0));
    if (wide)
      value = qo_tensor_attr(b->context, qo_convert(qo_builder_workspace(b), wide, QO_BF16));
    if (!wide || QO_IS_NULL(value))
      return qo_op_error(op, "cannot become bfloat16, since its elements cannot be read");
  }
  qo_set_attr(b, op, "value", value);
  return true;
}

// The width of its floats is part of what such an op means: their bits, the real numbers that a
// quantized type stands for, the parts of a complex number, or the values that it expects.
static bool needs_wide_floats(MlirOperation op) {
  if (QO_IS_ANY(op, "stablehlo.bitcast_convert", "quant.qcast", "quant.dcast") ||
      qo_in_dialect(op, "check"))
    return true;
  if (!qo_in_dialect(op, "stablehlo") || mlirOperationGetNumRegions(op) > 0 ||
      QO_IS_ANY(op, "stablehlo.return", "stablehlo.composite", "stablehlo.tuple"))
    return false;
  return qo_touches_type(op, qo_is_quantized) || qo_touches_type(op, qo_is_complex);
}

static bool is_wide(MlirType type) {
  return qo_is_tensor(type) && !QO_SAME(type, qo_bfloat16_type(type));
}

// op(x : f32) : f32 -> convert(op(convert(x : bf16) : f32) : f32) : bf16
static void keep_wide(qo_builder *b, MlirOperation op, qo_types operand_types) {
  qo_insert_before(b, op);
  for (int64_t i = 0; i < operand_types.count; ++i)
    if (is_wide(operand_types.at[i]))
      qo_set_operand(b, op, i, qo_emit_as(b, qo_operand(op, i), operand_types.at[i]));
  qo_insert_after(b, op);
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    MlirValue result = qo_result(op, i);
    if (!is_wide(qo_type(result))) continue;
    MlirValue narrow = qo_emit_as(b, result, qo_bfloat16_type(qo_type(result)));
    qo_replace_uses_except(b, result, narrow, qo_def(narrow));
  }
}

static bool narrow_op(qo_builder *b, MlirOperation op, qo_types operand_types) {
  if (qo_is(op, "stablehlo.bitcast_convert") && is_wide(operand_types.at[0]) &&
      QO_SAME(operand_types.at[0], qo_result_type(op, 0))) {
    qo_replace(b, op, qo_operand(op, 0));
  } else if (needs_wide_floats(op)) {
    keep_wide(b, op, operand_types);
  } else {
    if (qo_is_constant_op(op) && !narrow_constant(b, op)) return false;
    qo_retype_op(b, narrowed, op);
  }
  return true;
}

bool qo_convert_func_to_bfloat16(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  qo_types *operand_types = QO_NEW(b->arena, qo_types, ops.count); // As they were.
  for (int64_t i = 0; i < ops.count; ++i) operand_types[i] = qo_operand_types(b->arena, ops.at[i]);

  qo_retype_op(b, narrowed, func);
  for (int64_t i = 0; i < ops.count; ++i)
    if (!narrow_op(b, ops.at[i], operand_types[i])) return false;
  return true;
}

const qo_pass_def qo_convert_func_to_bfloat16_pass = {
    .name = "stablehlo-convert-func-to-bfloat16",
    .aliases = QO_NAMES("tf-stablehlo-convert-func-to-bfloat16"),
    .summary = "Turn the f32 and f64 values of a function, its signature included, into bf16",
    .description = "Constants are rounded to the nearest even; an elided one is an error. A "
                   "`bitcast_convert`, and an op on quantized or complex values, keeps its types "
                   "and gets a `convert` on either side.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .run = qo_convert_func_to_bfloat16,
};
