#include "passes/tf/quantized_casts.h"

#include "dialects/tf/emit.h"
#include "dialects/tf/graph.h"
#include "dialects/tf_type/types.h"
#include "passes/quantize/quantized_types.h"
#include "passes/tf/library.h"
#include "passes/tf/quantizer.h"

//===--- Arguments ----------------------------------------------------------------------------===//

MlirType qo_tf_stored_type(qo_builder *b, qo_tf_settings settings, MlirType quantized) {
  return qo_with_element_type(
      quantized, qo_library_stored_type(b->context, settings.op_set, qo_bit_width(quantized)));
}

// Several scales are followed by `unit_axes` axes of size 1.
static void push_parameters(qo_builder *b, qo_value_list *arguments, qo_quantization type,
                            int64_t unit_axes) {
  if (type.count == 0) return;
  qo_dims shape =
      type.axis < 0 ? QO_NO_DIMS : qo_dims_insert(qo_dims_filled(unit_axes, 1), 0, type.count);
  MlirType floats = qo_tensor_type(shape, qo_f32_type(b->context));
  MlirType integers = qo_tensor_type(shape, qo_int_type(b->context, 32));
  QO_PUSH(b->arena, arguments, qo_tf_const(b, qo_dense_floats_attr(floats, type.scales)));
  QO_PUSH(b->arena, arguments, qo_tf_const(b, qo_dense_ints_attr(integers, type.zero_points)));
}

void qo_tf_push_parameters(qo_builder *b, qo_value_list *arguments, MlirType quantized) {
  push_parameters(b, arguments, qo_quantization_of(b->arena, quantized), 0);
}

MlirValue qo_tf_stored_constant(qo_builder *b, MlirValue x, MlirType type) {
  if (!qo_is_quantized_constant(x)) return (MlirValue){0};
  MlirAttribute stored = qo_quantize_constant(b, qo_operand(qo_def(x), 0), qo_type(x));
  if (QO_IS_NULL(stored) || !qo_has_static_shape(type)) return (MlirValue){0};
  stored = mlirDenseElementsAttrReshapeGet(stored, qo_tf_storage_type(type));
  return qo_tf_const(b, qo_tf_is_qint(type) ? qo_tf_tensor_proto_encode(type, stored) : stored);
}

MlirValue qo_tf_call_on_integers(qo_builder *b, const char *callee, MlirType type,
                                 qo_values arguments) {
  return qo_result(qo_tf_create_call(b, callee, QO_TYPES(type), arguments), 0);
}

//===--- Casts --------------------------------------------------------------------------------===//

static bool check_cast(qo_builder *b, MlirType quantized, bool allows_more_bits) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  bool is_supported = qo_tf_has_stored_form(b->arena, quantized, 8) ||
                      (allows_more_bits && qo_tf_has_stored_form(b->arena, quantized, 32)) ||
                      (allows_more_bits && !qo_is_uniform(*settings) &&
                       qo_tf_has_stored_form(b->arena, quantized, 16));
  if (is_supported && !(qo_is_uniform(*settings) && qo_is_per_axis(quantized))) return true;
  return qo_decline(b, "no function converts %s", qo_type_text(quantized));
}

static MlirValue call_conversion(qo_builder *b, qo_conversion conversion, MlirValue x,
                                 MlirType quantized, MlirType type) {
  qo_value_list arguments = {0};
  QO_PUSH(b->arena, &arguments, x);
  qo_quantization parameters = qo_quantization_of(b->arena, quantized);
  int64_t later_axes = qo_has_rank(quantized) ? qo_rank(quantized) - 1 - parameters.axis : 0;
  push_parameters(b, &arguments, parameters, later_axes);
  return qo_tf_call_on_integers(b, qo_conversion_name(conversion), type,
                                (qo_values){arguments.at, arguments.count});
}

// qcast(constant) -> scast(integers)
static bool store_constant(qo_builder *b, MlirOperation qcast) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  MlirValue quantized = qo_result(qcast, 0);
  int64_t bits = qo_bit_width(qo_type(quantized));
  if (!qo_tf_has_stored_form(b->arena, qo_type(quantized), bits) ||
      !qo_dims_contains(qo_is_uniform(*settings) ? QO_DIMS(8, 32) : QO_DIMS(8, 16, 32), bits))
    return false;
  MlirType type = qo_with_element_type(qo_operand_type(qcast, 0),
                                       qo_library_stored_type(b->context, settings->op_set, bits));
  MlirValue stored = qo_tf_stored_constant(b, quantized, type);
  if (QO_IS_NULL(stored)) return false;
  return qo_replace(b, qcast, qo_build_scast(b, stored, qo_type(quantized)));
}

// qcast(x) -> scast(quantize_i8(x, scale, zero_point))
static bool call_quantize(qo_builder *b, MlirOperation qcast) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  MlirValue x = qo_operand(qcast, 0);
  MlirType type = qo_result_type(qcast, 0);
  if (!check_cast(b, type, true)) return false;
  if (qo_is_quantized(qo_type(x))) x = qo_build_dcast(b, x);
  qo_conversion conversion = qo_bit_width(type) == 8    ? QO_QUANTIZE_I8
                             : qo_bit_width(type) == 16 ? QO_QUANTIZE_I16
                                                        : QO_QUANTIZE_I32;
  MlirValue stored = call_conversion(b, conversion, x, type, qo_tf_stored_type(b, *settings, type));
  return qo_replace(b, qcast, qo_build_scast(b, stored, type));
}

// dcast(x) -> dequantize_i8(scast(x), scale, zero_point)
static bool call_dequantize(qo_builder *b, MlirOperation dcast) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  MlirType type = qo_operand_type(dcast, 0);
  if (!check_cast(b, type, false)) return false;
  MlirValue stored = qo_build_scast(b, qo_operand(dcast, 0), qo_tf_stored_type(b, *settings, type));
  return qo_replace(b, dcast,
                    call_conversion(b, QO_DEQUANTIZE_I8, stored, type, qo_result_type(dcast, 0)));
}

// scast(scast(x)) -> Cast(x), for what folding leaves: the two know different parts of the shape
static bool join_scasts(qo_builder *b, MlirOperation scast) {
  MlirValue x = qo_operand(qo_match(qo_operand(scast, 0), "quantfork.scast"), 0);
  if (QO_IS_NULL(x) || qo_is_quantized(qo_type(x)) || qo_is_quantized(qo_result_type(scast, 0)))
    return false;
  return qo_replace(b, scast, qo_tf_cast(b, x, qo_result_type(scast, 0)));
}

const qo_pattern *const qo_tf_cast_to_call_patterns[] = {
    QO_PATTERN(store_constant, "quantfork.qcast"), QO_PATTERN(call_quantize, "quantfork.qcast"),
    QO_PATTERN(call_dequantize, "quantfork.dcast"), QO_PATTERN(join_scasts, "quantfork.scast"),
    NULL};

// Adds the function if the module lacks it. One from another op set would take other types.
static bool provide_conversion(qo_builder *b, qo_tf_op_set op_set, MlirOperation call,
                               qo_conversion conversion) {
  MlirOperation func = qo_callee(b, call);
  if (QO_IS_NULL(func)) {
    qo_insert_at_end(b, qo_block(qo_ancestor(call, "builtin.module"), 0));
    func = qo_library_add_conversion(b, op_set, conversion);
  }
  MlirType type = qo_is(func, "func.func") ? qo_func_type(func) : (MlirType){0};
  if (!QO_IS_NULL(type) && mlirFunctionTypeGetNumInputs(type) == 3 &&
      mlirFunctionTypeGetNumResults(type) == 1 &&
      qo_tf_elements_compatible(mlirFunctionTypeGetInput(type, 0), qo_operand_type(call, 0)) &&
      qo_tf_elements_compatible(mlirFunctionTypeGetResult(type, 0), qo_result_type(call, 0)))
    return true;
  return qo_op_error(call, "cannot use the module's @%s: insert the functions of the same op set",
                     qo_conversion_name(conversion));
}

bool qo_tf_provide_conversions(qo_builder *b, qo_tf_op_set op_set, MlirOperation func,
                               qo_summary *summary) {
  QO_FOR_EACH_OF(call, qo_collect(b->arena, func, "tf.PartitionedCall"))
    for (qo_conversion conversion = 0; conversion < QO_CONVERSION_COUNT; ++conversion) {
      if (!qo_str_eq(qo_callee_name(call), qo_conversion_name(conversion))) continue;
      if (!provide_conversion(b, op_set, call, conversion)) return false;
      ++*(conversion == QO_DEQUANTIZE_I8 ? &summary->dequantize_ops : &summary->quantize_ops);
    }
  return true;
}
