#include "passes/tf/quantized_calls.h"

#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/layout.h"
#include "passes/tf/library.h"
#include "passes/tf/quantizer.h"

#include <inttypes.h>

typedef struct {
  qo_tf_settings settings;
  qo_map instance_counts; // By the interned name in the library.
} lowering;

// As the float op takes it.
static qo_dims filter_shape(MlirOperation call, MlirValue filter) {
  if (qo_has_attr(call, QO_FILTER_SHAPE_ATTR)) return qo_attr_dims(call, QO_FILTER_SHAPE_ATTR);
  return qo_value_shape(filter);
}

//===--- Arguments ----------------------------------------------------------------------------===//

// UNIFORM_QUANTIZED convolves in groups, with a flat filter. The other op sets need it as it was.
static MlirValue stored_depthwise_filter(qo_builder *b, qo_tf_settings settings,
                                         MlirOperation call) {
  MlirValue filter = qo_operand(call, 1);
  MlirType type = qo_tf_stored_type(b, settings, qo_type(filter));
  qo_dims shape = filter_shape(call, filter);
  if (qo_is_uniform(settings) && shape.count == 4) shape = qo_tf_grouped_filter(shape);
  if (qo_dims_equal(shape, qo_shape(type))) return qo_build_scast(b, filter, type);
  MlirValue constant = qo_tf_stored_constant(b, filter, qo_with_shape(type, shape));
  if (!QO_IS_NULL(constant)) return constant;
  return qo_tf_with_vector(b, "tf.Reshape", qo_build_scast(b, filter, type), 32, shape, shape);
}

static qo_values build_arguments(qo_builder *b, const qo_library_layer *layer, MlirOperation call) {
  qo_value_list arguments = {0};
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    MlirValue x = qo_operand(call, i);
    if (i == 1 && qo_library_is(layer, "tf.DepthwiseConv2dNative"))
      x = stored_depthwise_filter(b, layer->settings, call);
    else if (qo_is_quantized(qo_type(x)))
      x = qo_build_scast(b, x, qo_tf_stored_type(b, layer->settings, qo_type(x)));
    QO_PUSH(b->arena, &arguments, x);
  }
  for (int64_t i = 0; i < qo_operand_count(call); ++i)
    qo_tf_push_parameters(b, &arguments, qo_operand_type(call, i));
  qo_tf_push_parameters(b, &arguments, qo_result_type(call, 0));
  return (qo_values){arguments.at, arguments.count};
}

//===--- Layers -------------------------------------------------------------------------------===//

// The name in the library and a number, which counts from 0 for each such name.
static const char *next_instance_name(qo_builder *b, lowering *l, MlirOperation call,
                                      const qo_library_layer *layer) {
  const char *stem = qo_intern(b->context, qo_ref(qo_library_name(b->arena, layer)));
  int64_t *count = QO_MAP_SLOT(b->arena, &l->instance_counts, stem, int64_t);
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
  return qo_tf_call_on_integers(b, name, type, arguments);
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
  qo_library_layer layer = qo_library_layer_of(b, l->settings, call);
  MlirValue weights = qo_operand(call, layer.of.weights);
  MlirValue result = qo_result(call, 0);
  MlirType type = qo_type(result);
  layer.settings.is_per_channel = qo_is_per_axis(qo_type(weights));
  layer.scale_axis = qo_quantization_of(b->arena, qo_type(weights)).axis;
  layer.has_float_result = l->settings.method == QO_STATIC_RANGE && !qo_is_quantized(type);
  layer.depthwise_channels = filter_shape(call, weights).at[2];

  qo_insert_before(b, call);
  qo_values arguments = build_arguments(b, &layer, call);
  if (!qo_is_quantized(type)) {
    qo_replace(b, call, call_instance(b, l, call, &layer, type, arguments));
    return false;
  }
  if (l->settings.op_set == QO_OP_SET_XLA && layer.of.role != QO_ROLE_LOOKUP)
    merge_dcasts(b, l, call, layer, arguments);
  bool is_used = !qo_is_unused(result);
  if (is_used) {
    MlirValue stored =
        call_instance(b, l, call, &layer, qo_tf_stored_type(b, l->settings, type), arguments);
    qo_replace_uses(b, result, qo_build_scast(b, stored, type));
  } else {
    // TensorFlow adds that function all the same, so later numbers skip it.
    next_instance_name(b, l, call, &layer);
  }
  qo_erase(b, call);
  return is_used;
}

static bool lower_layers(qo_builder *b, lowering *l, MlirOperation func, qo_summary *summary) {
  qo_ops calls = qo_collect(b->arena, func, "tf.PartitionedCall");
  for (int64_t i = calls.count - 1; i >= 0; --i) {
    MlirOperation call = calls.at[i];
    if (!qo_is_lifted_call(call) || !qo_has_quantized_operand(call)) continue;
    // It may have come quantized, from -quant-quantize, which does not ask the library.
    qo_signature signature = {qo_operands(b->arena, call), qo_result_types(b->arena, call)};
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
  bool ok = true;
  for (int64_t i = funcs.count - 1; ok && i >= 0; --i)
    ok = lower_layers(b, &l, funcs.at[i], summary) &&
         qo_apply_patterns(b, funcs.at[i], patterns, 0) &&
         qo_tf_provide_conversions(b, settings.op_set, funcs.at[i], summary);
  return ok;
}
