#include "passes/tfl/quantizer.h"

#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"

#include <math.h>

// XNNPACK refuses a model with a larger one, and LiteRT's own kernels overflow soon after.
#define MAX_MULTIPLIER 256

static void treat_layer(qo_builder *b QO_UNUSED, const qo_layer *layer, qo_op_facts *facts) {
  if (!qo_is_quantizable(layer->site) || qo_has_attr(layer->site, QO_IDLE_ATTR)) return;
  facts->treatment = QO_QUANTIZE_ALL;
  facts->weights_axis = qo_tfl_weights_axis(layer->site);
}

static double largest_scale(qo_builder *b, MlirType type) {
  qo_quantization q = qo_quantization_of(b->arena, type);
  double largest = 0;
  for (int64_t i = 0; i < q.count; ++i) largest = fmax(largest, q.scales[i]);
  return largest;
}

// What the kernel multiplies its integers with to give steps of the result.
static double multiplier_of(qo_builder *b, const qo_layer *layer, qo_signature signature) {
  bool multiplies = layer->role == QO_ROLE_WEIGHTED || qo_is(layer->main, "tfl.mul");
  double scale = multiplies ? 1 : 0;
  for (int64_t i = 0; i < signature.operands.count; ++i) {
    double own = largest_scale(b, qo_type(signature.operands.at[i]));
    if (own > 0 && i != layer->bias) scale = multiplies ? scale * own : fmax(scale, own);
  }
  return scale / largest_scale(b, signature.results.at[0]);
}

static bool has_one_type(qo_signature signature) {
  for (int64_t i = 0; i < signature.operands.count; ++i)
    if (!QO_SAME(qo_element_type(qo_type(signature.operands.at[i])),
                 qo_element_type(signature.results.at[0])))
      return false;
  return true;
}

static bool check_scales(qo_builder *b, const qo_layer *layer, qo_signature signature,
                         qo_error *error) {
  MlirOperation op = layer->main;
  int64_t bits = qo_bit_width(signature.results.at[0]);
  for (int64_t i = 0; i < signature.operands.count; ++i) {
    MlirType type = qo_type(signature.operands.at[i]);
    if (qo_is_quantized(type) && i != layer->weights && i != layer->bias &&
        (qo_bit_width(type) != bits || !qo_is_per_tensor(type)))
      return qo_fail(error, "its inputs and its result need one width, and one scale each");
  }
  if (!qo_is_per_tensor(signature.results.at[0]) || (bits != 8 && bits != 16) ||
      !qo_tfl_has_kernel(op, bits))
    return qo_fail(error, "LiteRT has no kernel for %s", qo_type_text(signature.results.at[0]));
  if (layer->bias != QO_NO_OPERAND && !qo_is_quantized_constant(signature.operands.at[layer->bias]))
    return qo_fail(error, "its bias is no constant");
  if (qo_tfl_kernel_facts(op, bits).keeps_scale && !has_one_type(signature))
    return qo_fail(error, "its operands and its result do not share one scale");
  bool rescales = layer->role == QO_ROLE_WEIGHTED ||
                  QO_IS_ANY(op, "tfl.add", "tfl.sub", "tfl.mul", "tfl.prelu");
  if (rescales && multiplier_of(b, layer, signature) >= MAX_MULTIPLIER)
    return qo_fail(error, "the range of its result is too small for those of its operands");
  // With 16 bits, the sums have 64. Sums that are coarser than the result are no fault: here a
  // float layer would read a rounded input too.
  return layer->role != QO_ROLE_WEIGHTED || bits == 16 ||
         qo_check_accumulator(b, layer, signature.operands, qo_result_type(op, 0), error);
}

static MlirValue stored_constant(qo_builder *b, MlirOperation qcast) {
  MlirType type = qo_result_type(qcast, 0);
  MlirAttribute stored = qo_quantize_constant(b, qo_operand(qcast, 0), type);
  if (QO_IS_NULL(stored)) return (MlirValue){0};
  MlirValue constant = qo_tfl_build_constant(b, type, stored);
  qo_set_loc(b, qo_def(constant), mlirValueGetLocation(qo_operand(qcast, 0)));
  return constant;
}

static bool quantize_layer(qo_builder *b, MlirOperation op, qo_signature signature,
                           qo_values *out_results, qo_error *error) {
  qo_layer layer = qo_layer_of(b, op);
  MlirType result = signature.results.at[0];
  MlirType own = layer.role == QO_ROLE_LOOKUP ? qo_type(signature.operands.at[layer.weights])
                                              : qo_tfl_fixed_type(op, qo_bit_width(result));
  if (!QO_IS_NULL(own)) result = qo_with_element_type(result, qo_element_type(own));
  signature.results = QO_TYPES(result);
  if (!check_scales(b, &layer, signature, error)) return false;
  qo_tensor *wide_bias = NULL;
  if (qo_bit_width(result) == 16 && layer.bias != QO_NO_OPERAND) {
    MlirValue bias = signature.operands.at[layer.bias];
    qo_workspace *ws = qo_builder_workspace(b);
    MlirAttribute stored = qo_quantize_constant(b, qo_operand(qo_def(bias), 0), qo_type(bias));
    if (QO_IS_NULL(stored)) return qo_fail(error, "its bias cannot be read");
    wide_bias = qo_convert(ws, qo_attr_tensor(ws, stored), QO_I64);
  }
  MlirValue bias = wide_bias ? qo_tfl_tensor(b, wide_bias) : (MlirValue){0};
  MlirOperation quantized = qo_rebuild(b, op, signature.results, signature.operands);
  if (wide_bias) qo_set_operand(b, quantized, layer.bias, bias);
  *out_results = qo_results(b->arena, quantized);
  return true;
}

static bool quantize_same_scale_op(qo_builder *b, MlirOperation op, qo_signature signature,
                                   qo_values *out_results, qo_error *error) {
  MlirType type = signature.results.at[0];
  if (qo_is_quantized(type) && !qo_tfl_has_kernel(op, qo_bit_width(type)))
    return qo_fail(error, "LiteRT has no kernel for %s", qo_type_text(type));
  if (qo_tfl_has_activation(op)) return qo_fail(error, "it has an activation");
  *out_results = qo_results(b->arena, qo_rebuild(b, op, signature.results, signature.operands));
  return true;
}

const qo_quantizer qo_tfl_quantizer = {.dialect = "tfl",
                                       .calls = QO_IN_PLACE,
                                       .treat_layer = treat_layer,
                                       .quantize_layer = quantize_layer,
                                       .quantize_same_scale_op = quantize_same_scale_op};

//===--- Casts --------------------------------------------------------------------------------===//

// qcast(constant) -> a quantized constant, qcast(dequantize(x)) -> quantize(x), else quantize
static bool qcast_to_tfl(qo_builder *b, MlirOperation qcast) {
  MlirValue x = qo_operand(qcast, 0), y = stored_constant(b, qcast);
  MlirType type = qo_result_type(qcast, 0);
  if (QO_IS_ANY(qo_def(x), QO_DCAST, "tfl.dequantize") &&
      qo_is_per_tensor(qo_operand_type(qo_def(x), 0)))
    x = qo_operand(qo_def(x), 0);
  if (QO_IS_NULL(y) && QO_SAME(qo_type(x), type)) y = x;
  // It has no name, which would be that of the value that it rounds.
  b->loc = mlirLocationUnknownGet(b->context);
  if (QO_IS_NULL(y))
    y = qo_build(b, "tfl.quantize", type, QO_VALUES(x), QO_ATTRS({"qtype", mlirTypeAttrGet(type)}));
  return qo_replace(b, qcast, y);
}

static bool dcast_to_tfl(qo_builder *b, MlirOperation dcast) {
  b->loc = mlirLocationUnknownGet(b->context);
  return qo_replace_with(b, dcast, "tfl.dequantize", QO_VALUES(qo_operand(dcast, 0)), QO_NO_ATTRS);
}

// arg_max(dequantize(x)) -> arg_max(x)
static bool search_stored_integers(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(qo_match(qo_operand(op, 0), "tfl.dequantize"), 0);
  if (QO_IS_NULL(x) || !qo_is_per_tensor(qo_type(x)) || qo_bit_width(qo_type(x)) != 8) return false;
  qo_set_operand(b, op, 0, x);
  return true;
}

const qo_pattern *const qo_tfl_cast_patterns[] = {
    QO_PATTERN(qcast_to_tfl, QO_QCAST), QO_PATTERN(dcast_to_tfl, QO_DCAST),
    QO_PATTERN(search_stored_integers, "tfl.arg_max", "tfl.arg_min"), NULL};
