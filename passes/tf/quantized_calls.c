#include "passes/tf/quantized_calls.h"

#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/graph.h"
#include "dialects/tf/layout.h"
#include "dialects/tf_type/types.h"
#include "lib/tensor/equation.h"
#include "passes/quantize/quantized_types.h"
#include "passes/tf/library.h"
#include "passes/tf/quantizer.h"

#include <inttypes.h>

typedef QO_LIST(MlirValue) value_list;

typedef struct {
  qo_tf_settings settings;
  qo_map instance_counts; // By the interned name in the library.
} lowering;

static bool is_uniform(qo_tf_settings settings) {
  return settings.op_set == QO_OP_SET_UNIFORM_QUANTIZED;
}

static qo_library_layer layer_of(qo_builder *b, qo_tf_settings settings, MlirOperation call) {
  return (qo_library_layer){.settings = settings,
                            .fusion = qo_layer_fusion(call),
                            .main_op = qo_layer_main_op(qo_layer_function(b, call))};
}

// As the float op takes it.
static qo_dims filter_shape(MlirOperation call, MlirValue filter) {
  if (qo_has_attr(call, QO_FILTER_SHAPE_ATTR)) return qo_attr_dims(call, QO_FILTER_SHAPE_ATTR);
  return qo_shape(qo_type(filter));
}

//===--- What the library can run -------------------------------------------------------------===//

static bool is_quantized_constant(MlirValue x) {
  return qo_is_constant_op(qo_def(qo_operand(qo_match(x, "quantfork.qcast"), 0)));
}

// Whether the last axis of the weights is that of the output channels, as the scales need.
static bool has_channels_last(const qo_library_layer *layer, MlirType weights) {
  switch (layer->fusion.kind) {
  case QO_LAYER_CONV2D:
  case QO_LAYER_CONV3D: return true;
  case QO_LAYER_DEPTHWISE_CONV2D:
    return qo_dim(weights, 2) == 1 || (qo_dim(weights, 3) == 1 && !is_uniform(layer->settings));
  case QO_LAYER_MATMUL:
    return !qo_attr_bool(layer->main_op, "transpose_b") &&
           layer->fusion.bias != QO_BIAS_AFTER_RESHAPE;
  case QO_LAYER_BATCH_MATMUL: return !qo_attr_bool(layer->main_op, "adj_y");
  default: return false;
  }
}

static bool check_operand(qo_builder *b, const qo_library_layer *layer, int64_t index, MlirValue x,
                          qo_error *error) {
  qo_operand_form form = qo_library_operand_form(b->arena, layer, index);
  MlirType type = qo_type(x);
  if ((form == QO_FLOATS && qo_is_f32(type)) || (form == QO_INDICES && qo_is_integer(type)))
    return true;
  if (form < QO_STORED_IN_8 || !qo_tf_has_stored_form(b->arena, type, form))
    return qo_fail(error, "no quantized function takes %s as operand %" PRId64, qo_type_text(type),
                   index);
  if (!qo_is_per_axis(type)) return true;
  if (index != QO_BIAS_OPERAND && (index != 1 || !has_channels_last(layer, type)))
    return qo_fail(error, "the scales of operand %" PRId64 " do not lie along the output channels",
                   index);
  if (is_uniform(layer->settings) && !is_quantized_constant(x))
    return qo_fail(error, "operand %" PRId64 " has a scale for each channel, but is no constant",
                   index);
  return true;
}

// The axes of the weights that a product sums over.
static qo_dims summed_axes(const qo_library_layer *layer, qo_values operands) {
  MlirOperation op = layer->main_op;
  int64_t rank = qo_rank(qo_type(operands.at[1]));
  switch (layer->fusion.kind) {
  case QO_LAYER_DEPTHWISE_CONV2D: return QO_DIMS(0, 1);
  case QO_LAYER_MATMUL: return QO_DIMS(qo_attr_bool(op, "transpose_b") ? 1 : 0);
  case QO_LAYER_BATCH_MATMUL: return QO_DIMS(qo_attr_bool(op, "adj_y") ? rank - 1 : rank - 2);
  case QO_LAYER_EINSUM: break;
  default: return qo_dims_range(0, rank - 1);
  }
  qo_dims shapes[] = {qo_shape(qo_type(operands.at[0])), qo_shape(qo_type(operands.at[1]))};
  qo_equation equation;
  if (!qo_equation_read_labels(qo_attr_string(op, "equation"), 2, shapes, &equation,
                               &(qo_error){0}))
    return qo_dims_range(0, rank - 1);
  qo_dims summed = QO_NO_DIMS;
  for (int64_t axis = 0; axis < rank; ++axis)
    if (!qo_dims_contains(equation.result, equation.operands[1].at[axis]))
      qo_dims_push(&summed, axis);
  return summed;
}

bool qo_tf_can_call_library(qo_builder *b, qo_tf_settings settings, MlirOperation call,
                            qo_signature signature, qo_error *error) {
  qo_library_layer layer = layer_of(b, settings, call);
  qo_values operands = signature.operands;
  if (!qo_is_lifted_call(call) || !qo_library_has(settings, layer.fusion))
    return qo_fail(error, "the op set has no quantized function for it");
  if (qo_layer_kind_of(layer.main_op) != layer.fusion.kind || signature.results.count != 1 ||
      qo_library_operand_form(b->arena, &layer, operands.count) != QO_NO_OPERAND)
    return qo_fail(error, "its function does not do what the name says");
  if (qo_tf_is_channels_first(layer.main_op)) return qo_fail(error, "its channels come first");
  for (int64_t i = 0; i < operands.count; ++i)
    if (!check_operand(b, &layer, i, operands.at[i], error)) return false;
  if (layer.fusion.kind == QO_LAYER_DEPTHWISE_CONV2D &&
      !qo_has_static_shape(qo_type(operands.at[1])) &&
      (is_uniform(settings) || qo_is_per_axis(qo_type(operands.at[1]))))
    return qo_fail(error, "the shape of its filter is not known");
  if (layer.fusion.kind != QO_LAYER_GATHER && settings.method != QO_WEIGHT_ONLY &&
      !qo_check_accumulator(b, operands, signature.results.at[0], summed_axes(&layer, operands),
                            error))
    return false;
  MlirType result = signature.results.at[0];
  if (qo_is_f32(result) || (qo_tf_has_stored_form(b->arena, result, 8) && !qo_is_per_axis(result)))
    return true;
  return qo_fail(error, "no quantized function gives %s", qo_type_text(result));
}

//===--- Arguments ----------------------------------------------------------------------------===//

static MlirType stored_type(qo_builder *b, qo_tf_settings settings, MlirType quantized) {
  return qo_with_element_type(
      quantized, qo_library_stored_type(b->context, settings.op_set, qo_bit_width(quantized)));
}

static void push_parameters(qo_builder *b, value_list *arguments, MlirType quantized) {
  qo_quantization type = qo_quantization_of(b->arena, quantized);
  if (type.count == 0) return;
  qo_dims shape = type.axis < 0 ? QO_NO_DIMS : QO_DIMS(type.count);
  MlirType floats = qo_tensor_type(shape, qo_f32_type(b->context));
  MlirType integers = qo_tensor_type(shape, qo_int_type(b->context, 32));
  QO_PUSH(b->arena, arguments, qo_tf_const(b, qo_dense_floats_attr(floats, type.scales)));
  QO_PUSH(b->arena, arguments, qo_tf_const(b, qo_dense_ints_attr(integers, type.zero_points)));
}

// A constant of `type` with the integers of qcast(constant). Null for any other value.
static MlirValue stored_constant(qo_builder *b, MlirValue x, MlirType type) {
  if (!is_quantized_constant(x)) return (MlirValue){0};
  MlirAttribute stored = qo_quantize_constant(b, qo_operand(qo_def(x), 0), qo_type(x));
  if (QO_IS_NULL(stored) || !qo_has_static_shape(type)) return (MlirValue){0};
  stored = mlirDenseElementsAttrReshapeGet(stored, qo_tf_storage_type(type));
  return qo_tf_const(b, qo_tf_is_qint(type) ? qo_tf_tensor_proto_encode(type, stored) : stored);
}

// UNIFORM_QUANTIZED convolves in groups, with a flat filter. The other op sets need it as it was.
static MlirValue stored_depthwise_filter(qo_builder *b, qo_tf_settings settings,
                                         MlirOperation call) {
  MlirValue filter = qo_operand(call, 1);
  MlirType type = stored_type(b, settings, qo_type(filter));
  qo_dims shape = filter_shape(call, filter);
  if (is_uniform(settings) && shape.count == 4) shape = qo_tf_grouped_filter(shape);
  if (qo_dims_equal(shape, qo_shape(type))) return qo_build_scast(b, filter, type);
  MlirValue constant = stored_constant(b, filter, qo_with_shape(type, shape));
  if (!QO_IS_NULL(constant)) return constant;
  MlirValue stored = qo_build_scast(b, filter, type);
  return qo_build(b, "tf.Reshape", qo_with_shape(type, shape),
                  QO_VALUES(stored, qo_tf_const_vector(b, 32, shape)), QO_NO_ATTRS);
}

static qo_values build_arguments(qo_builder *b, const qo_library_layer *layer, MlirOperation call) {
  value_list arguments = {0};
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    MlirValue x = qo_operand(call, i);
    if (i == 1 && layer->fusion.kind == QO_LAYER_DEPTHWISE_CONV2D)
      x = stored_depthwise_filter(b, layer->settings, call);
    else if (qo_is_quantized(qo_type(x)))
      x = qo_build_scast(b, x, stored_type(b, layer->settings, qo_type(x)));
    QO_PUSH(b->arena, &arguments, x);
  }
  for (int64_t i = 0; i < qo_operand_count(call); ++i)
    push_parameters(b, &arguments, qo_operand_type(call, i));
  push_parameters(b, &arguments, qo_result_type(call, 0));
  return (qo_values){arguments.at, arguments.count};
}

static MlirValue build_call(qo_builder *b, const char *callee, MlirType type, qo_values arguments) {
  return qo_result(qo_tf_create_call(b, callee, QO_TYPES(type), arguments), 0);
}

//===--- Layers -------------------------------------------------------------------------------===//

// The name in the library and a number, which counts from 0 for each such name.
static const char *next_instance_name(qo_builder *b, lowering *l, MlirOperation call,
                                      const qo_library_layer *layer) {
  const char *stem = qo_intern(b->context, qo_ref(qo_library_name(b->arena, layer)));
  int64_t *count = qo_map_get(&l->instance_counts, stem);
  if (!count) qo_map_set(b->arena, &l->instance_counts, stem, count = QO_NEW(b->arena, int64_t, 1));
  const char *name;
  do name = qo_arena_printf(b->arena, "%s_%" PRId64, stem, (*count)++);
  while (!QO_IS_NULL(qo_lookup(b, call, name)));
  return name;
}

// Adds a function for this one call.
static MlirValue call_instance(qo_builder *b, lowering *l, MlirOperation call,
                               const qo_library_layer *layer, MlirType type, qo_values arguments) {
  const char *name = next_instance_name(b, l, call, layer);
  qo_insert_at_end(b, qo_block(qo_ancestor(call, "builtin.module"), 0));
  qo_library_add_layer(b, name, layer, qo_types_of(b->arena, arguments));
  qo_insert_before(b, call);
  return build_call(b, name, type, arguments);
}

// dcast(layer(...)) -> layer_float_output(...), which XLA runs faster, and which rounds less
static void merge_dcasts(qo_builder *b, lowering *l, MlirOperation call, qo_library_layer layer,
                         qo_values arguments) {
  layer.has_float_result = true;
  qo_ops users = qo_users(b->arena, qo_result(call, 0));
  MlirValue real = {0};
  for (int64_t i = 0; i < users.count; ++i) {
    if (!qo_is(users.at[i], "quantfork.dcast")) continue;
    MlirType type = qo_result_type(users.at[i], 0);
    if (QO_IS_NULL(real)) real = call_instance(b, l, call, &layer, type, arguments);
    qo_replace(b, users.at[i], qo_tf_cast_if_needed(b, real, type));
  }
}

// Returns whether the layer still has a quantized result.
static bool lower_layer(qo_builder *b, lowering *l, MlirOperation call) {
  qo_library_layer layer = layer_of(b, l->settings, call);
  MlirValue weights = qo_operand(call, qo_layer_def_of(layer.fusion.kind)->weight_operand);
  MlirValue result = qo_result(call, 0);
  MlirType type = qo_type(result);
  layer.settings.is_per_channel = qo_is_per_axis(qo_type(weights));
  layer.has_float_result = l->settings.method == QO_STATIC_RANGE && !qo_is_quantized(type);
  layer.depthwise_channels = filter_shape(call, weights).at[2];

  qo_insert_before(b, call);
  qo_values arguments = build_arguments(b, &layer, call);
  if (!qo_is_quantized(type)) {
    qo_replace(b, call, call_instance(b, l, call, &layer, type, arguments));
    return false;
  }
  if (l->settings.op_set == QO_OP_SET_XLA && layer.fusion.kind != QO_LAYER_GATHER)
    merge_dcasts(b, l, call, layer, arguments);
  bool is_used = !qo_is_unused(result);
  if (is_used) {
    MlirValue stored =
        call_instance(b, l, call, &layer, stored_type(b, l->settings, type), arguments);
    qo_replace_uses(b, result, qo_build_scast(b, stored, type));
  } else {
    // TensorFlow adds that function all the same, so later numbers skip it.
    next_instance_name(b, l, call, &layer);
  }
  qo_erase(b, call);
  return is_used;
}

//===--- Casts --------------------------------------------------------------------------------===//

static bool check_cast(qo_builder *b, MlirType quantized, bool allows_32_bits) {
  const lowering *l = b->state;
  bool is_supported = qo_tf_has_stored_form(b->arena, quantized, 8) ||
                      (allows_32_bits && qo_tf_has_stored_form(b->arena, quantized, 32));
  if (is_supported && !(is_uniform(l->settings) && qo_is_per_axis(quantized))) return true;
  return qo_decline(b, "no function converts %s", qo_type_text(quantized));
}

static MlirValue call_conversion(qo_builder *b, qo_conversion conversion, MlirValue x,
                                 MlirType quantized, MlirType type) {
  value_list arguments = {0};
  QO_PUSH(b->arena, &arguments, x);
  push_parameters(b, &arguments, quantized);
  return build_call(b, qo_conversion_name(conversion), type,
                    (qo_values){arguments.at, arguments.count});
}

// qcast(constant) -> scast(integers)
static bool store_constant(qo_builder *b, MlirOperation qcast) {
  const lowering *l = b->state;
  MlirValue quantized = qo_result(qcast, 0);
  int64_t bits = qo_bit_width(qo_type(quantized));
  if (!qo_tf_has_stored_form(b->arena, qo_type(quantized), bits) || (bits != 8 && bits != 32))
    return false;
  MlirType type = qo_with_element_type(
      qo_operand_type(qcast, 0), qo_library_stored_type(b->context, l->settings.op_set, bits));
  MlirValue stored = stored_constant(b, quantized, type);
  if (QO_IS_NULL(stored)) return false;
  qo_replace(b, qcast, qo_build_scast(b, stored, qo_type(quantized)));
  return true;
}

// qcast(x) -> scast(quantize_i8(x, scale, zero_point))
static bool call_quantize(qo_builder *b, MlirOperation qcast) {
  const lowering *l = b->state;
  MlirValue x = qo_operand(qcast, 0);
  MlirType type = qo_result_type(qcast, 0);
  if (!check_cast(b, type, true)) return false;
  if (qo_is_quantized(qo_type(x))) x = qo_build_dcast(b, x);
  qo_conversion conversion = qo_bit_width(type) == 8 ? QO_QUANTIZE_I8 : QO_QUANTIZE_I32;
  MlirValue stored = call_conversion(b, conversion, x, type, stored_type(b, l->settings, type));
  qo_replace(b, qcast, qo_build_scast(b, stored, type));
  return true;
}

// dcast(x) -> dequantize_i8(scast(x), scale, zero_point)
static bool call_dequantize(qo_builder *b, MlirOperation dcast) {
  const lowering *l = b->state;
  MlirType type = qo_operand_type(dcast, 0);
  if (!check_cast(b, type, false)) return false;
  MlirValue stored = qo_build_scast(b, qo_operand(dcast, 0), stored_type(b, l->settings, type));
  qo_replace(b, dcast,
             call_conversion(b, QO_DEQUANTIZE_I8, stored, type, qo_result_type(dcast, 0)));
  return true;
}

// scast(scast(x)) -> Cast(x), for what folding leaves: the two know different parts of the shape
static bool join_scasts(qo_builder *b, MlirOperation scast) {
  MlirValue x = qo_operand(qo_match(qo_operand(scast, 0), "quantfork.scast"), 0);
  if (QO_IS_NULL(x) || qo_is_quantized(qo_type(x)) || qo_is_quantized(qo_result_type(scast, 0)))
    return false;
  qo_replace(b, scast, qo_tf_cast(b, x, qo_result_type(scast, 0)));
  return true;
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

static bool provide_conversions(qo_builder *b, qo_tf_op_set op_set, MlirOperation func,
                                qo_summary *summary) {
  qo_ops calls = qo_collect(b->arena, func, "tf.PartitionedCall");
  for (int64_t i = 0; i < calls.count; ++i)
    for (qo_conversion conversion = 0; conversion < QO_CONVERSION_COUNT; ++conversion) {
      if (!qo_str_eq(qo_callee_name(calls.at[i]), qo_conversion_name(conversion))) continue;
      if (!provide_conversion(b, op_set, calls.at[i], conversion)) return false;
      ++*(conversion == QO_DEQUANTIZE_I8 ? &summary->dequantize_ops : &summary->quantize_ops);
    }
  return true;
}

static bool lower_layers(qo_builder *b, lowering *l, MlirOperation func, qo_summary *summary) {
  qo_ops calls = qo_collect(b->arena, func, "tf.PartitionedCall");
  for (int64_t i = calls.count - 1; i >= 0; --i) {
    MlirOperation call = calls.at[i];
    if (!qo_is_lifted_call(call) || !qo_has_quantized_operand(call)) continue;
    // It may have come quantized, from -quant-quantize, which does not ask the library.
    qo_signature signature = {qo_operands(b->arena, call),
                              qo_types_of(b->arena, qo_results(b->arena, call))};
    qo_error error;
    if (!qo_tf_can_call_library(b, l->settings, call, signature, &error))
      return qo_op_error(call, "has quantized types, but %s", error.message);
    summary->quantized_outputs += lower_layer(b, l, call);
  }
  return true;
}

// From the last layer to the first, since that is how TensorFlow numbers their functions.
bool qo_tf_call_library(qo_builder *b, qo_tf_settings settings, qo_ops funcs, qo_summary *summary) {
  lowering l = {.settings = settings};
  const qo_pattern_set *patterns =
      QO_PATTERN_SETS(qo_tf_cast_to_call_patterns, qo_tf_from_arith_constant_patterns);
  void *state = b->state;
  b->state = &l;
  bool ok = true;
  for (int64_t i = funcs.count - 1; ok && i >= 0; --i)
    ok = lower_layers(b, &l, funcs.at[i], summary) &&
         qo_apply_patterns(b, funcs.at[i], patterns, 0) &&
         provide_conversions(b, settings.op_set, funcs.at[i], summary);
  b->state = state;
  return ok;
}
