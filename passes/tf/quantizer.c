#include "passes/tf/quantizer.h"

#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "lib/exec/constant_result.h"
#include "passes/quantize/weighted_op.h"

//===--- Describing ---------------------------------------------------------------------------===//

// The axis that a lookup picks along, if each row then has several elements.
static int64_t row_axis(const qo_layer *layer) {
  int64_t axis, rank = qo_rank(qo_operand_type(layer->site, layer->weights));
  if (!qo_is(layer->main, "tf.GatherV2") || qo_attr_int(layer->main, "batch_dims") != 0 ||
      rank < 2 || !qo_const_int(qo_operand(layer->site, 2), &axis))
    return QO_NO_AXIS;
  return axis < 0 ? axis + rank : axis;
}

bool qo_tf_can_scale_along(const qo_layer *layer, int64_t axis) {
  if (layer->role == QO_ROLE_LOOKUP) return axis == row_axis(layer);
  qo_weighted_op product;
  int64_t in_result = qo_result_axis_for(layer, axis);
  if (in_result < 0 || !qo_weighted_op_of(layer->main, &product)) return false;
  if (layer->bias == QO_NO_OPERAND) return true;
  // The bias lies along the last axis, which a reshape may have cut differently.
  int64_t channels = qo_dim(qo_operand_type(layer->site, layer->weights), axis);
  return in_result == product.axes.result_rank - 1 &&
         (QO_IS_NULL(layer->reshape) ||
          qo_dim(qo_operand_type(layer->site, layer->bias), -1) == channels);
}

// In TensorFlow, only the filter of a convolution has a scale for each channel.
static int64_t weights_axis_of(const qo_tf_settings *settings, const qo_layer *layer) {
  qo_weighted_op product;
  bool is_product = qo_weighted_op_of(layer->main, &product);
  if (!settings->is_per_channel || layer->weights == QO_NO_OPERAND) return QO_NO_AXIS;
  if (is_product && qo_has_window(&product)) return product.scale_axis;
  if (!settings->scales_products) return QO_NO_AXIS;
  if (!is_product) return row_axis(layer);
  if (product.weight_axes.count == 0) return QO_NO_AXIS;
  // UNIFORM_QUANTIZED cannot quantize a bias channel by channel at run time.
  MlirValue bias = qo_skip_pair(qo_operand(layer->site, layer->bias));
  if (qo_is_uniform(*settings) && !QO_IS_NULL(bias) && !qo_is_constant_op(qo_def(bias)))
    return QO_NO_AXIS;
  int64_t axis = product.weight_axes.at[0];
  return qo_tf_can_scale_along(layer, axis) ? axis : QO_NO_AXIS;
}

static void treat_layer(qo_builder *b, const qo_layer *layer, qo_op_facts *facts) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  if (!qo_is_lifted_call(layer->site))
    facts->weights = facts->bias = QO_NO_OPERAND;
  else
    facts->weights_axis = weights_axis_of(settings, layer);
  if (!qo_is_quantizable(layer->site)) return;
  facts->treatment = settings->method != QO_STATIC_RANGE ? QO_QUANTIZE_WEIGHTS
                     : layer->role == QO_ROLE_LOOKUP     ? QO_QUANTIZE_OPERANDS
                                                         : QO_QUANTIZE_ALL;
}

//===--- Quantizing ---------------------------------------------------------------------------===//

static bool quantize_layer(qo_builder *b, MlirOperation call, qo_signature signature,
                           qo_values *out_results, qo_error *error QO_UNUSED) {
  *out_results = qo_results(b->arena, qo_rebuild(b, call, signature.results, signature.operands));
  return true;
}

// TensorFlow has no average of integers.
static MlirValue build_integer_average(qo_builder *b, MlirOperation pool, MlirValue x,
                                       MlirType type) {
  x = qo_tf_cast_elements(b, x, qo_f32_type(b->context));
  MlirType real = qo_with_element_type(type, qo_element_type(qo_type(x)));
  MlirValue mean = qo_result(qo_rebuild(b, pool, QO_TYPES(real), QO_VALUES(x)), 0);
  return qo_tf_cast(b, qo_build(b, "tf.Round", real, QO_VALUES(mean), QO_NO_ATTRS), type);
}

bool qo_tf_has_stored_form(qo_arena *arena, MlirType type, int64_t bits) {
  qo_quantization uniform = qo_quantization_of(arena, type);
  return uniform.count > 0 && uniform.is_signed && qo_bit_width(type) == bits &&
         qo_is_f32(qo_expressed_type(type)) && !qo_is_per_block(type);
}

// op(x) -> scast(op(scast(x))), since TF's ops take no quantized types
static bool quantize_same_scale_op(qo_builder *b, MlirOperation op, qo_signature signature,
                                   qo_values *out_results, qo_error *error) {
  qo_values operands = signature.operands;
  qo_types types = signature.results;
  for (int64_t i = 0; i < operands.count; ++i) {
    MlirType type = qo_type(operands.at[i]);
    if (qo_is_quantized(type) && !qo_tf_has_stored_form(b->arena, type, 8))
      return qo_fail(error, "there is no function to quantize %s", qo_type_text(type));
  }
  MlirValue *stored = QO_NEW(b->arena, MlirValue, operands.count);
  for (int64_t i = 0; i < operands.count; ++i) {
    MlirValue x = operands.at[i];
    stored[i] = qo_is_quantized(qo_type(x)) ? qo_build_scast(b, x, qo_storage_type(qo_type(x))) : x;
  }
  qo_types stored_types = qo_map_types(b->arena, types, qo_storage_type);

  MlirOperation copy = qo_is(op, "tf.AvgPool")
                           ? qo_def(build_integer_average(b, op, stored[0], stored_types.at[0]))
                           : qo_rebuild(b, op, stored_types, (qo_values){stored, operands.count});
  MlirValue *results = QO_NEW(b->arena, MlirValue, types.count);
  for (int64_t i = 0; i < types.count; ++i) {
    results[i] = qo_result(copy, i);
    if (qo_is_quantized(types.at[i])) results[i] = qo_build_scast(b, results[i], types.at[i]);
  }
  *out_results = (qo_values){results, types.count};
  return true;
}

const qo_quantizer qo_tf_quantizer = {.dialect = "tf",
                                      .calls = QO_TF_CALL,
                                      .treat_layer = treat_layer,
                                      .quantize_layer = quantize_layer,
                                      .quantize_same_scale_op = quantize_same_scale_op};

//===--- Constants ----------------------------------------------------------------------------===//

// tf.Const -> arith.constant
static bool tf_const_to_arith(qo_builder *b, MlirOperation constant) {
  MlirType element = qo_element_type(qo_result_type(constant, 0));
  bool is_signless = qo_is_integer(element) && mlirIntegerTypeIsSignless(element);
  return (qo_is_float(element) || is_signless) &&
         qo_respell_constant(b, constant, "arith.constant");
}

// arith.constant -> tf.Const
static bool arith_constant_to_tf(qo_builder *b, MlirOperation constant) {
  return qo_respell_constant(b, constant, "tf.Const");
}

const qo_pattern *const qo_tf_to_arith_constant_patterns[] = {
    QO_PATTERN(tf_const_to_arith, "tf.Const"), NULL};
const qo_pattern *const qo_tf_from_arith_constant_patterns[] = {
    QO_PATTERN(arith_constant_to_tf, "arith.constant"), NULL};
