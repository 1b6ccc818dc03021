// -stablehlo-post-quantize
#include "passes/quantize/quantized_types.h"
#include "passes/stablehlo/quantizer.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

// The casts take any types, and StableHLO's ops do not.
static bool suits_stablehlo(qo_builder *b, MlirType real, MlirType quantized) {
  return (qo_has_rank(real) && qo_shapes_compatible(real, quantized) &&
          QO_SAME(qo_element_type(qo_expressed_type(real)),
                  qo_element_type(qo_expressed_type(quantized)))) ||
         qo_decline(b, "%s does not stand for %s", qo_type_text(quantized), qo_type_text(real));
}

// qcast(constant) or uniform_quantize(constant) -> the constant's stored integers
static bool store_hlo_constant(qo_builder *b, MlirOperation quantize) {
  MlirValue x = qo_operand(quantize, 0);
  MlirType type = qo_result_type(quantize, 0);
  if (!qo_has_static_shape(type)) return false;
  MlirAttribute stored = qo_quantize_constant(b, x, type);
  if (QO_IS_NULL(stored)) return false;
  // Unsigned storage is held in signless integers too.
  MlirType integers = qo_storage_type(type);
  if (!QO_SAME(mlirAttributeGetType(stored), integers)) {
    qo_workspace *ws = qo_builder_workspace(b);
    qo_dtype dtype;
    if (!qo_dtype_of(integers, &dtype)) return false;
    stored = qo_tensor_attr(b->context, qo_bitcast(ws, qo_attr_tensor(ws, stored), dtype));
    if (QO_IS_NULL(stored)) return false;
  }
  b->loc = qo_loc(qo_def(x));
  return qo_replace(
      b, quantize,
      qo_build(b, "stablehlo.constant", type, QO_NO_VALUES, QO_ATTRS({"value", stored})));
}

// qcast(x) -> uniform_quantize(x)
static bool qcast_to_stablehlo(qo_builder *b, MlirOperation qcast) {
  MlirType type = qo_result_type(qcast, 0);
  if (!qo_is_quantized(type) || !qo_has_rank(type))
    return qo_decline(b, "its result is no ranked tensor of a quantized type");
  if (!suits_stablehlo(b, qo_operand_type(qcast, 0), type)) return false;
  return qo_replace(b, qcast,
                    qo_build(b, "stablehlo.uniform_quantize", type, QO_VALUES(qo_operand(qcast, 0)),
                             QO_NO_ATTRS));
}

// dcast(x) -> uniform_dequantize(x)
static bool dcast_to_stablehlo(qo_builder *b, MlirOperation dcast) {
  MlirValue x = qo_operand(dcast, 0);
  if (!qo_is_quantized(qo_type(x)) || !qo_has_rank(qo_type(x)))
    return qo_decline(b, "its operand is no ranked tensor of a quantized type");
  if (qo_is_quantized(qo_result_type(dcast, 0)) ||
      !suits_stablehlo(b, qo_result_type(dcast, 0), qo_type(x)))
    return false;
  return qo_replace_with(b, dcast, "stablehlo.uniform_dequantize", QO_VALUES(x), QO_NO_ATTRS);
}

const qo_pattern *const qo_hlo_cast_patterns[] = {
    QO_PATTERN(store_hlo_constant, "quantfork.qcast", "stablehlo.uniform_quantize"),
    QO_PATTERN(qcast_to_stablehlo, "quantfork.qcast"),
    QO_PATTERN(dcast_to_stablehlo, "quantfork.dcast"), NULL};

// In two rounds: once a cast is StableHLO's, nothing tells that it was volatile.
bool qo_hlo_post_quantize(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_remove_volatile_pair_patterns), 0) &&
         qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_hlo_cast_patterns), 0);
}

const qo_pass_def qo_stablehlo_post_quantize_pass = {
    .name = "stablehlo-post-quantize",
    .aliases = QO_NAMES("tf-stablehlo-post-quantize"),
    .summary = "Remove the casts that quantizing has left unused, and make the rest StableHLO's",
    .description = "Removes each pair whose qcast is `volatile`. The other casts become "
                   "`uniform_quantize` and `uniform_dequantize`, and the `uniform_quantize` of a "
                   "constant becomes a constant of integers.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .patterns = QO_PATTERN_SETS(qo_remove_volatile_pair_patterns, qo_hlo_cast_patterns),
    .run = qo_hlo_post_quantize,
};
