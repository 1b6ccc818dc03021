#include "passes/stablehlo/quantizer.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/scalar_regions.h"
#include "passes/quantize/plan.h"
#include "passes/spelling/method.h"
#include "passes/stablehlo/layer_body.h"

//===--- Describing ---------------------------------------------------------------------------===//

static const Qo__QuantizedDimension any_axis = QO__QUANTIZED_DIMENSION__INIT;
static const Qo__QuantizedType per_channel = {.type_case = QO__QUANTIZED_TYPE__TYPE_DIMENSION_SPECS,
                                              .dimension_specs =
                                                  (Qo__QuantizedDimension *)&any_axis};

// A vector, or a batch of them, times a matrix.
static bool is_fully_connected(MlirOperation dot) {
  qo_contraction numbers = qo_hlo_contraction_of(dot);
  int64_t rank = qo_rank(qo_operand_type(dot, 0));
  return rank <= 2 && qo_rank(qo_operand_type(dot, 1)) == 2 && numbers.lhs_batching.count == 0 &&
         qo_dims_equal(numbers.lhs_contracting, QO_DIMS(rank - 1));
}

// The axis along which the weights of a product get their scales: the one that `wanted` names if it
// reaches the result, else that of the output channels. None unless `wanted` has dimension_specs.
static int64_t weights_axis_for(const qo_layer *layer, const Qo__QuantizedType *wanted) {
  if (!wanted || wanted->type_case != QO__QUANTIZED_TYPE__TYPE_DIMENSION_SPECS) return QO_NO_AXIS;
  if (layer->role == QO_ROLE_LOOKUP) return qo_hlo_row_axis(layer->main);
  const Qo__QuantizedDimension *specs = wanted->dimension_specs;
  bool is_given = specs->has_dimension_case && qo_result_axis_for(layer, specs->dimension) >= 0;
  return is_given ? specs->dimension : qo_channel_axis_of(layer);
}

// As in TensorFlow, a fully connected layer has scales for its channels without being asked, and
// the weights of a convolution that is not asked for them are a constant like any other.
static void treat_product(qo_builder *b, const qo_layer *layer, const Qo__QuantizedType *wanted,
                          qo_op_facts *facts) {
  if (!wanted && qo_is(layer->main, "stablehlo.dot_general") && is_fully_connected(layer->main))
    wanted = &per_channel;
  int64_t axis = weights_axis_for(layer, wanted);
  if (axis < 0 && qo_is(layer->main, "stablehlo.convolution")) facts->weights = QO_NO_OPERAND;
  if (!QO_IS_NULL(layer->add) && !qo_has_attr(layer->site, QO_FLOAT_RESULT_ATTR)) {
    facts->bias_axis = qo_bias_axis_for(layer, axis);
    // A bias that all channels share can have only one scale.
    if (facts->bias_axis < 0) axis = QO_NO_AXIS;
  }
  if (qo_option_bool(b->options, QO_PER_CHANNEL_WEIGHT)) facts->weights_axis = axis;
}

// A call without a method counts as a layer unless it is known to stay in float: quantize_layer
// then refuses ranges that would go to waste.
static qo_treatment treatment_of(qo_builder *b, MlirOperation call, const Qo__Method *method) {
  if (!qo_is_quantizable(call)) return QO_LEAVE_IN_FLOAT;
  switch (method->method_case) {
  case QO__METHOD__METHOD_STATIC_RANGE_PTQ: return QO_QUANTIZE_ALL;
  case QO__METHOD__METHOD_WEIGHT_ONLY_PTQ: return QO_QUANTIZE_WEIGHTS;
  case QO__METHOD__METHOD_NO_QUANTIZATION: return QO_LEAVE_IN_FLOAT;
  default: return qo_float_reason(b, call) ? QO_LEAVE_IN_FLOAT : QO_QUANTIZE_ALL;
  }
}

static void treat_layer(qo_builder *b, const qo_layer *layer, qo_op_facts *facts) {
  const Qo__Method *method = qo_layer_method(b, layer->site);
  const Qo__QuantizedType *wanted =
      qo_method_operand_type(method, layer->role == QO_ROLE_WEIGHTED ? 1 : layer->weights);
  facts->treatment = treatment_of(b, layer->site, method);
  if (method->method_case == QO__METHOD__METHOD_WEIGHT_ONLY_PTQ) {
    facts->weights_axis =
        weights_axis_for(layer, wanted && !wanted->type_case ? &per_channel : wanted);
    facts->bias = QO_NO_OPERAND;
  } else if (layer->role == QO_ROLE_WEIGHTED && !QO_IS_NULL(layer->main)) {
    treat_product(b, layer, wanted, facts);
  } else if (layer->role == QO_ROLE_LOOKUP && wanted) {
    if (qo_option_bool(b->options, QO_PER_CHANNEL_WEIGHT))
      facts->weights_axis = weights_axis_for(layer, wanted);
  } else {
    facts->weights = facts->bias = QO_NO_OPERAND;
  }
}

//===--- Quantizing ---------------------------------------------------------------------------===//

static bool has_type_of_call(qo_builder *b, MlirOperation function, MlirOperation call) {
  return QO_SAME(qo_func_type(function),
                 qo_function_type(b->context, qo_operand_types(b->arena, call),
                                  qo_result_types(b->arena, call)));
}

static bool check_layer(qo_builder *b, MlirOperation call, qo_signature signature,
                        qo_error *error) {
  const char *name = qo_layer_function_name(call);
  MlirOperation function = qo_layer_function(b, call);
  qo_fail(error, "it is malformed"); // For the two errors that end the pass.
  if (QO_IS_NULL(function) || QO_IS_NULL(qo_block(function, 0)))
    return qo_abort_pass(b, call,
                         "cannot be quantized: the module does not define its function @%s",
                         name ? name : "?");
  if (signature.results.count != 1) return qo_fail(error, "it does not have exactly one result");
  if (!qo_layer_method(b, call)->method_case) {
    MlirOperation qcast = qo_only_user(qo_result(call, 0));
    return qo_abort_pass(b, QO_IS_NULL(qcast) ? call : qcast,
                         "gives a range to the result of @%s, whose call has no %s: set it to "
                         "static_range_ptq or no_quantization",
                         name, QO_METHOD_ATTR);
  }
  if (!has_type_of_call(b, function, call))
    return qo_fail(error, "its function has other types than its call");
  if (qo_is_quantized(signature.results.at[0]) &&
      qo_any_has_type(signature.operands, qo_is_per_axis) &&
      !qo_option_bool(b->options, QO_PER_CHANNEL_WEIGHT))
    return qo_fail(error, "it has a scale for each channel, but %s is off", QO_PER_CHANNEL_WEIGHT);
  return qo_can_quantize_body(b, function, signature, error);
}

// XlaCallModule @composite_f(x, w) -> call @quantized_f(x, w)
// The function is a copy, since another call of the composite may need other types.
static bool quantize_layer(qo_builder *b, MlirOperation call, qo_signature signature,
                           qo_values *out_results, qo_error *error) {
  if (!check_layer(b, call, signature, error)) return false;
  MlirOperation composite = qo_layer_function(b, call);
  const char *name = qo_quantized_name(b->arena, qo_layer_function_name(call));
  if (!name) name = qo_arena_printf(b->arena, "quantized_%s", qo_layer_function_name(call));
  MlirOperation function = qo_func_clone(b, composite, name);
  qo_quantize_body(b, function, signature);
  MlirOperation direct = qo_func_call(b, function, signature.operands);
  qo_set_attr(b, direct, QO_METHOD_ATTR, qo_attr(call, QO_METHOD_ATTR));
  *out_results = qo_results(b->arena, direct);
  return true;
}

static void set_scalar_types(qo_builder *b, qo_values values, MlirType element) {
  for (int64_t i = 0; i < values.count; ++i)
    qo_set_type(b, values.at[i], qo_tensor_type(QO_NO_DIMS, element));
}

// op(x) -> op(x) on quantized types, in its region too
static bool quantize_same_scale_op(qo_builder *b, MlirOperation op, qo_signature signature,
                                   qo_values *out_results, qo_error *error QO_UNUSED) {
  MlirOperation copy = qo_rebuild(b, op, signature.results, signature.operands);
  MlirOperation reducer = qo_hlo_reducing_op(copy);
  if (!QO_IS_NULL(reducer)) {
    MlirType element = qo_element_type(signature.results.at[0]);
    set_scalar_types(b, qo_operands(b->arena, reducer), element);
    set_scalar_types(b, qo_results(b->arena, reducer), element);
  }
  *out_results = qo_results(b->arena, copy);
  return true;
}

const qo_quantizer qo_hlo_quantizer = {.dialect = "stablehlo",
                                       .calls = QO_XLA_CALL,
                                       .treat_layer = treat_layer,
                                       .quantize_layer = quantize_layer,
                                       .quantize_same_scale_op = quantize_same_scale_op};
