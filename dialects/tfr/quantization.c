// Patterns for the ops with which a definition takes quantized tensors apart.
#include "dialects/tf/emit.h"
#include "dialects/tfr/tfr.h"
#include "quant-opt/eval.h"
#include "quant-opt/kernels.h"

#include <math.h>

static MlirValue wrap_as(qo_builder *b, MlirValue tensor, MlirType type) {
  return qo_build(b, "tfr.cast", type, QO_VALUES(tensor), QO_NO_ATTRS);
}

// quant_raw_data(cast(x)) -> cast(x), and likewise for a list of casts
// Behind a cast, a quantized tensor is its integers already.
static bool resolve_tfr_raw_data(qo_builder *b, MlirOperation op) {
  MlirValue input = qo_operand(op, 0);
  MlirOperation list = qo_match(input, "tfr.build_list");
  QO_FOR_EACH_OF(part, QO_IS_NULL(list) ? QO_VALUES(input) : qo_operands(b->arena, list))
    if (QO_IS_NULL(qo_tfr_unwrap(part))) return false;
  if (!QO_SAME(qo_type(input), qo_result_type(op, 0))) return qo_decline(b, "the types differ");
  return qo_replace(b, op, input);
}

// quant_qparam(cast(x)) -> the scales and the zero points of x's type
static bool resolve_tfr_qparam(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_tfr_unwrap(qo_operand(op, 0));
  if (QO_IS_NULL(x)) return false;
  if (!qo_is_per_tensor(qo_type(x)) && !qo_is_per_axis(qo_type(x)))
    return qo_decline(b, "the tensor is not quantized per tensor or per axis");

  qo_quantization q = qo_quantization_of(b->arena, qo_type(x));
  qo_dims shape = qo_is_per_axis(qo_type(x)) ? QO_DIMS(q.count) : QO_NO_DIMS;
  MlirValue scales = qo_tf_const(
      b, qo_dense_floats_attr(qo_tensor_type(shape, qo_f32_type(b->context)), q.scales));
  MlirValue zero_points = qo_tf_const(
      b, qo_dense_ints_attr(qo_tensor_type(shape, qo_int_type(b->context, 32)), q.zero_points));
  scales = wrap_as(b, scales, qo_result_type(op, 0));
  zero_points = wrap_as(b, zero_points, qo_result_type(op, 1));
  return qo_replace_all(b, op, QO_VALUES(scales, zero_points));
}

// quant_scale_factor(output, [input, filter]) -> input * filter / output
static bool resolve_tfr_scale_factor(qo_builder *b, MlirOperation op) {
  MlirAttribute output = qo_tfr_constant_of(qo_operand(op, 0));
  MlirOperation list = qo_match(qo_operand(op, 1), "tfr.build_list");
  if (QO_IS_NULL(output) || QO_IS_NULL(list)) return false;
  if (qo_operand_count(list) != 2) return qo_decline(b, "the list does not hold two scales");
  qo_tensor *input = qo_const_tensor(b, qo_tfr_unwrap(qo_operand(list, 0)));
  qo_tensor *filter = qo_const_tensor(b, qo_tfr_unwrap(qo_operand(list, 1)));
  if (!input || !filter) return false;
  if (input->dtype != QO_F32 || filter->dtype != QO_F32 || input->count != 1)
    return qo_decline(b, "the scales are not f32, or the input has several");

  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *factor = qo_divide(ws, qo_multiply(ws, qo_reshape(ws, input, QO_NO_DIMS), filter),
                                qo_scalar(ws, QO_F32, qo_as_float(output)));
  if (!factor) return false;
  return qo_replace(b, op, wrap_as(b, qo_tf_const_tensor(b, factor), qo_result_type(op, 0)));
}

static MlirValue call(qo_builder *b, const char *callee, qo_values operands) {
  return qo_build(b, "tfr.call", qo_tfr_type(b->context, &qo_tfr_tensor_row), operands,
                  QO_ATTRS({"callee", qo_symbol_attr(b->context, callee)}));
}

static MlirValue call_cast(qo_builder *b, MlirValue x, MlirType element) {
  MlirValue type = qo_tfr_build_constant(b, mlirTypeAttrGet(element));
  MlirValue truncates = qo_tfr_build_constant(b, qo_bool_attr(b->context, false));
  return call(b, "tf__cast", QO_VALUES(x, type, truncates));
}

// quant_rescale(x, scale, zero_point) -> i32(round(f32(x) * scale) + f32(zero_point))
static bool expand_tfr_rescale(qo_builder *b, MlirOperation op) {
  MlirAttribute number = qo_tfr_constant_of(qo_operand(op, 2));
  if (QO_IS_NULL(number) || qo_tfr_key(qo_result_type(op, 0), 0)) return false;

  qo_position here = qo_position_get(b);
  qo_insert_after_value(b, qo_operand(op, 2));
  b->loc = here.loc;
  MlirValue zero_point = qo_tfr_wrap(b, qo_tf_const(b, qo_tfr_tensor_attr(b->arena, number)));
  qo_position_set(b, here);
  MlirType f32 = qo_f32_type(b->context);
  MlirValue x = call_cast(b, qo_operand(op, 0), f32);
  x = call(b, "tf__round", QO_VALUES(call(b, "tf__mul", QO_VALUES(x, qo_operand(op, 1)))));
  x = call(b, "tf__add", QO_VALUES(x, call_cast(b, zero_point, f32)));
  return qo_replace(b, op, call_cast(b, x, qo_int_type(b->context, 32)));
}

const qo_pattern *const qo_tfr_quantization_patterns[] = {
    QO_PATTERN(resolve_tfr_raw_data, "tfr.quant_raw_data"),
    QO_PATTERN(resolve_tfr_qparam, "tfr.quant_qparam"),
    QO_PATTERN(resolve_tfr_scale_factor, "tfr.quant_scale_factor"),
    QO_PATTERN(expand_tfr_rescale, "tfr.quant_rescale"),
    NULL,
};

//===--- Activations --------------------------------------------------------------------------===//

// quant_act_range(activation, scale, zero_point) -> its bounds, quantized to int8
static bool resolve_tfr_activation_range(qo_builder *b, MlirOperation op) {
  static const char *const names[] = {"NONE", "RELU", "RELU6", "RELU_N1_TO_1", NULL};
  static const float bounds[][2] = {{-INFINITY, INFINITY}, {0, INFINITY}, {0, 6}, {-1, 1}};
  int64_t kind = qo_str_index(qo_as_string(qo_tfr_constant_of(qo_operand(op, 0))), names);
  float scale = (float)qo_as_float(qo_tfr_constant_of(qo_operand(op, 1)));
  MlirAttribute zero_point = qo_tfr_constant_of(qo_operand(op, 2));
  if (kind < 0 || !(scale > 0 && isfinite(scale)) || QO_IS_NULL(zero_point)) return false;

  MlirValue levels[2];
  for (int64_t i = 0; i < 2; ++i) {
    double level = roundf(bounds[kind][i] / scale) + qo_as_float(zero_point);
    MlirAttribute clamped = qo_i32_attr(b->context, (int64_t)fmin(fmax(level, INT8_MIN), INT8_MAX));
    levels[i] = qo_build(b, "tfr.constant_tensor", qo_result_type(op, i),
                         QO_VALUES(qo_tfr_build_constant(b, clamped)), QO_NO_ATTRS);
  }
  return qo_replace_all(b, op, (qo_values){levels, 2});
}

const qo_pattern *const qo_tfr_activation_patterns[] = {
    QO_PATTERN(resolve_tfr_activation_range, "tfr.quant_act_range"),
    NULL,
};

//===--- Storage ------------------------------------------------------------------------------===//

// quant.scast knows only signless integers.
static MlirValue change_sign(qo_builder *b, MlirValue x, MlirType type) {
  return QO_SAME(qo_type(x), type) ? x : qo_build(b, "tf.Bitcast", type, QO_VALUES(x), QO_NO_ATTRS);
}

static MlirType signless_type(MlirType quantized) {
  return qo_with_element_type(quantized,
                              qo_int_type(mlirTypeGetContext(quantized), qo_bit_width(quantized)));
}

MlirValue qo_tfr_to_integers(qo_builder *b, MlirValue tensor) {
  MlirType type = qo_type(tensor);
  if (!qo_is_quantized(type)) return tensor;
  MlirValue stored =
      qo_build(b, "quant.scast", signless_type(type), QO_VALUES(tensor), QO_NO_ATTRS);
  return change_sign(b, stored, qo_tfr_integer_type(b->arena, type));
}

// cast(cast(x)) -> the same between the integers that are stored
bool qo_tfr_cast_storage(qo_builder *b, MlirOperation cast) {
  MlirValue x = qo_tfr_unwrap(qo_operand(cast, 0));
  MlirType to = qo_result_type(cast, 0);
  if (QO_IS_NULL(x) || !qo_is_tensor(to) || !(qo_is_quantized(qo_type(x)) || qo_is_quantized(to)))
    return false;
  x = qo_tfr_wrap(b, qo_tfr_to_integers(b, x));
  x = wrap_as(b, x, qo_is_quantized(to) ? qo_tfr_integer_type(b->arena, to) : to);
  if (qo_is_quantized(to))
    x = qo_build(b, "quant.scast", to, QO_VALUES(change_sign(b, x, signless_type(to))),
                 QO_NO_ATTRS);
  return qo_replace(b, cast, x);
}
