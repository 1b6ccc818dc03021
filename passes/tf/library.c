// Names, signatures and common parts of the quantized functions.
#include "passes/tf/library_parts.h"

#include "dialects/tf/emit.h"
#include "dialects/tf_type/types.h"

static const qo_library *library_for(qo_tf_op_set op_set) {
  return op_set == QO_OP_SET_UNIFORM_QUANTIZED ? &qo_uniform_library : &qo_arithmetic_library;
}

bool qo_library_check_settings(MlirOperation op, qo_tf_settings settings) {
  if (!qo_is_uniform(settings) || settings.method != QO_WEIGHT_ONLY) return true;
  return qo_error_at(qo_loc(op), "the op set UNIFORM_QUANTIZED has no weight-only functions: use "
                                 "quantization-method=drq, or the op set TF or XLA");
}

bool qo_library_has(const qo_library_layer *layer) {
  qo_fusion fusion = layer->fusion;
  if (!qo_role_has_weights(layer->of.role) || qo_in_dialect(layer->of.main, "stablehlo"))
    return false;
  if (layer->of.role == QO_ROLE_LOOKUP && (fusion.bias || fusion.activation)) return false;
  if (!qo_is_uniform(layer->settings)) return true;
  return fusion.bias != QO_BIAS_AFTER_RESHAPE &&
         qo_str_index(fusion.op, QO_NAMES("tf.Conv2D", "tf.DepthwiseConv2dNative", "tf.MatMul")) >=
             0;
}

const char *qo_library_name(qo_arena *arena, const qo_library_layer *layer) {
  const char *variant = layer->of.role == QO_ROLE_LOOKUP ? "hybrid" : "float_output";
  return qo_fusion_name(arena, "quantized", layer->fusion,
                        layer->has_float_result ? variant : NULL);
}

const char *qo_conversion_name(qo_conversion conversion) {
  static const char *const names[QO_CONVERSION_COUNT] = {[QO_QUANTIZE_I8] = "quantize_i8",
                                                         [QO_QUANTIZE_I16] = "quantize_i16",
                                                         [QO_QUANTIZE_I32] = "quantize_i32",
                                                         [QO_DEQUANTIZE_I8] = "dequantize_i8"};
  return names[conversion];
}

MlirType qo_library_stored_type(MlirContext context, qo_tf_op_set op_set, int64_t bits) {
  if (op_set != QO_OP_SET_UNIFORM_QUANTIZED) return qo_int_type(context, bits);
  return qo_tf_type(context, bits == 8 ? "qint8" : "qint32");
}

//===--- Parts --------------------------------------------------------------------------------===//

MlirValue qo_library_add_bias(qo_builder *b, qo_fusion fusion, qo_layer_arguments arguments,
                              MlirValue products) {
  if (fusion.bias == QO_BIAS_AFTER_RESHAPE)
    products = qo_tf_emit(b, "tf.Reshape",
                          QO_VALUES(products, arguments.indices.at[arguments.indices.count - 1]));
  if (!fusion.bias) return products;
  return qo_tf_emit(b, "tf.AddV2", QO_VALUES(products, arguments.bias.value));
}

MlirValue qo_library_finish_in_float(qo_builder *b, qo_fusion fusion, qo_layer_arguments arguments,
                                     MlirValue products) {
  MlirValue y = qo_library_add_bias(b, fusion, arguments, products);
  if (!fusion.activation) return y;
  return qo_tf_emit(b, fusion.activation == QO_RELU ? "tf.Relu" : "tf.Relu6", QO_VALUES(y));
}

MlirAttribute qo_library_attr(qo_builder *b, const qo_library_layer *layer, const char *name) {
  if (!QO_IS_NULL(layer->of.main)) return qo_attr(layer->of.main, name);
  if (qo_str_eq(name, "padding")) return qo_string_attr(b->context, "VALID");
  if (qo_str_eq(name, "equation")) return qo_string_attr(b->context, "ab,bc->ac");
  if (!qo_str_eq(name, "strides") && !qo_str_eq(name, "dilations")) return (MlirAttribute){0};
  int64_t rank = qo_library_is(layer, "tf.Conv3D") ? 5 : 4;
  return qo_int_list_attr(b->context, qo_dims_filled(rank, 1));
}

//===--- Signatures ---------------------------------------------------------------------------===//

// An operand or the result of a layer.
typedef struct {
  qo_scaled *part; // NULL for indices.
  int64_t bits;    // 0 if it is not quantized.
} slot;
typedef QO_LIST(slot) slots;

static slots operand_slots(qo_arena *arena, const qo_library_layer *layer, qo_layer_arguments *of) {
  bool is_static = layer->settings.method == QO_STATIC_RANGE;
  qo_fusion fusion = layer->fusion;
  int64_t input_bits = layer->has_wide_input ? 16 : 8;
  slots list = {0};
  int64_t usual_count = layer->of.role == QO_ROLE_LOOKUP ? 3 : 2;
  int64_t count = QO_IS_NULL(layer->of.main) ? usual_count : qo_operand_count(layer->of.main);
  for (int64_t i = 0; i < count; ++i)
    QO_PUSH(arena, &list,
            i == layer->of.input     ? (slot){&of->input, is_static ? input_bits : 0}
            : i == layer->of.weights ? (slot){&of->weights, layer->has_wide_weights ? 16 : 8}
                                     : (slot){0});
  if (fusion.bias)
    QO_PUSH(arena, &list, (slot){&of->bias, is_static && !layer->is_unclipped ? 32 : 0});
  if (fusion.bias == QO_BIAS_AFTER_RESHAPE) QO_PUSH(arena, &list, (slot){0});
  for (int64_t i = 0; i < list.count; ++i)
    if (!list.at[i].part) of->indices.count++;
  return list;
}

qo_operand_form qo_library_operand_form(qo_arena *arena, const qo_library_layer *layer,
                                        int64_t index) {
  slots list = operand_slots(arena, layer, &(qo_layer_arguments){0});
  if (index >= list.count) return QO_PAST_OPERANDS;
  if (!list.at[index].part) return QO_INDICES;
  return list.at[index].bits ? (qo_operand_form)list.at[index].bits : QO_FLOATS;
}

static MlirType any_shape(qo_builder *b, qo_tf_op_set op_set, int64_t bits) {
  return qo_unranked_type(bits ? qo_library_stored_type(b->context, op_set, bits)
                               : qo_f32_type(b->context));
}

typedef struct {
  qo_builder *b;
  MlirOperation func;
  qo_types inputs;
  int64_t count;
} signature;

// Of the type that the caller has, or else of the type `generic`.
static MlirValue next_argument(signature *s, MlirType generic) {
  MlirType type = s->count < s->inputs.count ? s->inputs.at[s->count] : generic;
  s->count++;
  return qo_func_add_argument(s->b, s->func, type, s->b->loc);
}

static void add_parameters(signature *s, qo_scaled *part) {
  part->scale = next_argument(s, qo_unranked_type(qo_f32_type(s->b->context)));
  part->zero_point = next_argument(s, qo_unranked_type(qo_int_type(s->b->context, 32)));
}

static qo_layer_arguments add_arguments(signature *s, const qo_library_layer *layer) {
  qo_builder *b = s->b;
  qo_layer_arguments arguments = {0};
  slots list = operand_slots(b->arena, layer, &arguments);
  MlirValue *indices = QO_NEW(b->arena, MlirValue, arguments.indices.count);
  arguments.indices.at = indices;
  for (int64_t i = 0; i < list.count; ++i) {
    if (list.at[i].part)
      list.at[i].part->value =
          next_argument(s, any_shape(b, layer->settings.op_set, list.at[i].bits));
    else
      *indices++ = next_argument(s, qo_unranked_type(qo_int_type(b->context, 32)));
  }
  for (int64_t i = 0; i < list.count; ++i)
    if (list.at[i].bits) add_parameters(s, list.at[i].part);
  if (layer->settings.method == QO_STATIC_RANGE && !layer->is_unclipped &&
      !(layer->of.role == QO_ROLE_LOOKUP && layer->has_float_result))
    add_parameters(s, &arguments.result);
  return arguments;
}

//===--- Functions ----------------------------------------------------------------------------===//

static MlirOperation finish_function(qo_builder *b, MlirOperation func, MlirValue result) {
  qo_func_return(b, QO_VALUES(result));
  qo_func_update_type(b, func);
  qo_insert_after(b, func);
  return func;
}

// ["Conv2D", "BiasAdd", "Relu"]
static MlirAttribute list_fused_ops(qo_builder *b, qo_fusion fusion) {
  const char *names[] = {
      qo_op_title(fusion.op, NULL), fusion.bias == QO_BIAS_AFTER_RESHAPE ? "Reshape" : NULL,
      fusion.bias ? "BiasAdd" : NULL, fusion.activation == QO_RELU ? "Relu" : NULL,
      fusion.activation == QO_RELU6 ? "Relu6" : NULL};
  MlirAttribute present[QO_COUNT(names)];
  int64_t count = 0;
  for (int64_t i = 0; i < QO_COUNT(names); ++i)
    if (names[i]) present[count++] = qo_string_attr(b->context, names[i]);
  return qo_array_attr(b->context, present, count);
}

MlirOperation qo_library_add_layer(qo_builder *b, const char *name, const qo_library_layer *layer,
                                   qo_types inputs) {
  signature s = {b, qo_func_create(b, name, QO_NO_TYPES, QO_NO_TYPES), inputs};
  qo_set_attr(b, s.func, "tf_quant.quantized_ops", list_fused_ops(b, layer->fusion));
  qo_layer_arguments arguments = add_arguments(&s, layer);
  return finish_function(b, s.func,
                         library_for(layer->settings.op_set)->layer(b, layer, arguments));
}

MlirOperation qo_library_add_conversion(qo_builder *b, qo_tf_op_set op_set,
                                        qo_conversion conversion) {
  signature s = {b, qo_func_create(b, qo_conversion_name(conversion), QO_NO_TYPES, QO_NO_TYPES)};
  static const int64_t bits[] = {
      [QO_QUANTIZE_I8] = 8, [QO_QUANTIZE_I16] = 16, [QO_QUANTIZE_I32] = 32, [QO_DEQUANTIZE_I8] = 8};
  bool dequantizes = conversion == QO_DEQUANTIZE_I8;
  qo_scaled x = {next_argument(&s, any_shape(b, op_set, dequantizes ? 8 : 0))};
  add_parameters(&s, &x);
  const qo_library *library = library_for(op_set);
  MlirValue y = dequantizes ? library->dequantize(b, x) : library->quantize(b, x, bits[conversion]);
  return finish_function(b, s.func, y);
}
