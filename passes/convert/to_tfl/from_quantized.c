// A quantized model as a float one with pairs of casts, from which -tfl-quantize makes LiteRT's
// layers. Those differ from other op sets' in their biases, their activations and their layouts.
#include "dialects/stablehlo/scalar_regions.h"
#include "passes/convert/to_tfl/rules.h"
#include "passes/quantize/quantized_types.h"
#include "passes/spelling/pairs.h"

#include <math.h>

static bool is_cast(MlirOperation op) {
  return QO_IS_ANY(op, "stablehlo.uniform_quantize", "stablehlo.uniform_dequantize");
}

static bool starts_maximum(MlirValue value) {
  MlirOperation user = qo_only_user(value);
  return qo_is(qo_hlo_reducing_op(user), "stablehlo.maximum") &&
         QO_SAME(qo_operand(user, 1), value);
}

static void replace_constant(qo_builder *b, MlirOperation op, qo_tensor *values) {
  qo_insert_before(b, op);
  if (values) qo_replace(b, op, qo_emit_tensor(b, values));
}

static void dequantize_constant(qo_builder *b, MlirOperation op) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirValue x = qo_result(op, 0);
  qo_codec codec = qo_codec_of(ws, b->arena, qo_type(x));
  qo_tensor *stored = qo_const_tensor(b, x), *values = qo_dequantize(ws, stored, &codec);
  if (values && starts_maximum(x) && qo_tensor_int(stored, 0) == codec.of.storage_min)
    values = qo_scalar_like(ws, values, -INFINITY);
  replace_constant(b, op, values);
}

// Sums of 32 bits are no tensors in LiteRT, and the scalars of a reduction are none either.
static void make_float(qo_builder *b, MlirValue x, bool is_in_graph) {
  MlirType type = qo_type(x);
  if (!qo_is_quantized(type)) return;
  qo_set_type(b, x, qo_expressed_type(type));
  if (!is_in_graph || qo_bit_width(type) > 16) return;
  qo_insert_after_value(b, x);
  MlirValue pair = qo_build_pair(b, x, qo_element_type(type), false);
  qo_replace_uses_except(b, x, pair, qo_def(qo_operand(qo_def(pair), 0)));
}

static bool is_scalar_region_of(MlirOperation op) {
  return qo_in_dialect(op, "stablehlo") &&
         !QO_IS_ANY(op, "stablehlo.while", "stablehlo.if", "stablehlo.case");
}

static void dequantize_op(qo_builder *b, MlirOperation op) {
  bool is_in_graph = !is_scalar_region_of(qo_parent(op));
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    QO_FOR_EACH_OF(argument, qo_arguments(b->arena, qo_block(op, i)))
      make_float(b, argument, !is_scalar_region_of(op));
  }
  for (int64_t i = 0; i < qo_result_count(op); ++i) make_float(b, qo_result(op, i), is_in_graph);
  if (is_cast(op)) qo_replace(b, op, qo_operand(op, 0));
}

// Its arguments and results keep their types.
static void dequantize_function(qo_builder *b, MlirOperation func) {
  MlirBlock body = qo_straight_body(func);
  if (QO_IS_NULL(body)) return;
  qo_ops ops = qo_collect(b->arena, func, NULL);
  MlirOperation end = qo_last_op(body);
  qo_types results = qo_operand_types(b->arena, end);
  QO_FOR_EACH_OF(argument, qo_arguments(b->arena, body)) {
    if (!qo_is_quantized(qo_type(argument))) continue;
    qo_insert_after_value(b, argument);
    MlirValue real = qo_build_dcast(b, argument);
    qo_replace_uses_except(b, argument, real, qo_def(real));
  }
  for (int64_t i = 0; i < ops.count; ++i) {
    if (!qo_in_dialect(ops.at[i], "stablehlo")) continue;
    if (!qo_is_constant_op(ops.at[i]))
      dequantize_op(b, ops.at[i]);
    else if (qo_is_quantized(qo_result_type(ops.at[i], 0)))
      dequantize_constant(b, ops.at[i]);
  }
  qo_insert_before(b, end);
  for (int64_t i = 0; i < results.count; ++i)
    if (!QO_SAME(qo_operand_type(end, i), results.at[i]))
      qo_set_operand(b, end, i, qo_build_qcast(b, qo_operand(end, i), results.at[i]));
}

// dcast(qcast(constant)) -> the constant as it is rounded
static void round_constants(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(dcast, qo_collect(b->arena, module, QO_DCAST)) {
    qo_workspace *ws = qo_builder_workspace(b);
    MlirOperation qcast = qo_match(qo_operand(dcast, 0), QO_QCAST);
    if (!qo_is_quantized_constant(qo_result(qcast, 0))) continue;
    MlirType type = qo_result_type(qcast, 0);
    MlirAttribute stored = qo_quantize_constant(b, qo_operand(qcast, 0), type);
    if (QO_IS_NULL(stored)) continue;
    qo_codec codec = qo_codec_of(ws, b->arena, type);
    replace_constant(b, dcast, qo_dequantize(ws, qo_attr_tensor(ws, stored), &codec));
  }
}

static bool is_sign_of_quantization(MlirOperation op) {
  if (qo_in_dialect(op, "tfl") || qo_result_count(op) == 0) return false;
  MlirType type = qo_result_type(op, 0);
  return qo_is_quantized(type) || is_cast(op) ||
         (qo_is_constant_op(op) && qo_is_integer_of_width(type, 8) && qo_rank(type) > 1);
}

bool qo_quantized_types_to_pairs(qo_builder *b, MlirOperation module) {
  bool is_quantized = false;
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL))
    is_quantized |= is_sign_of_quantization(op);
  if (!is_quantized) return false;
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, QO_FUNC)) dequantize_function(b, func);
  round_constants(b, module);
  return true;
}
