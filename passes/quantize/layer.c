#include "passes/quantize/layer.h"

#include "lib/ir/registry.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/weighted_op.h"
#include "passes/spelling/pairs.h"

#include <math.h>
#include <string.h>

//===--- Reading a function -------------------------------------------------------------------===//

static bool is_broadcast(MlirOperation op) { return qo_role_of(op) == QO_ROLE_BROADCAST; }

static bool read_bound(MlirOperation op, qo_bound bound, double *out_number) {
  if (bound.kind == QO_BOUND_AT_VALUE) *out_number = bound.value;
  if (bound.kind != QO_BOUND_IN_OPERAND) return true;
  // Preparing may have put a pair on the constant, and on its broadcast.
  MlirValue value = qo_skip_pair(qo_operand(op, bound.operand));
  if (is_broadcast(qo_def(value))) value = qo_skip_pair(qo_operand(qo_def(value), 0));
  return qo_const_splat(value, out_number);
}

bool qo_activation_bounds(MlirOperation op, qo_range *out_bounds) {
  qo_description description = qo_describe(op);
  qo_range bounds = {-INFINITY, INFINITY};
  if (description.role != QO_ROLE_ACTIVATION || !read_bound(op, description.low, &bounds.min) ||
      !read_bound(op, description.high, &bounds.max))
    return false;
  *out_bounds = bounds;
  return true;
}

// Each of these takes one op off the end of a layer. Any other value comes back as it is.
static MlirValue skip_activation(MlirValue y, qo_layer *layer) {
  if (!qo_activation_bounds(qo_def(y), &layer->bounds)) return y;
  layer->activation = qo_def(y);
  return qo_operand(layer->activation, qo_describe(layer->activation).input);
}

static MlirValue skip_bias(MlirValue y, MlirValue bias, qo_layer *layer) {
  MlirOperation add = qo_def(y);
  for (int64_t side = 0; side < 2 && qo_role_of(add) == QO_ROLE_ADD && !QO_IS_NULL(bias); ++side) {
    MlirValue addend = qo_operand(add, side);
    MlirOperation broadcast = is_broadcast(qo_def(addend)) ? qo_def(addend) : (MlirOperation){0};
    if (!QO_SAME(addend, bias) && !QO_SAME(qo_operand(broadcast, 0), bias)) continue;
    layer->add = add;
    layer->broadcast = broadcast;
    layer->bias = mlirBlockArgumentGetArgNumber(bias);
    return qo_operand(add, 1 - side);
  }
  return y;
}

// Only a reshape by the argument after the bias.
static MlirValue skip_reshape(MlirValue y, MlirValue shape, qo_layer *layer) {
  MlirOperation op = qo_def(y);
  if (qo_role_of(op) != QO_ROLE_MOVE || QO_IS_NULL(shape) || !QO_SAME(qo_operand(op, 1), shape))
    return y;
  layer->reshape = op;
  return qo_operand(op, 0);
}

// Whether `user` is the only op that looks at more than the shape of `value`.
static bool is_only_read_by(MlirValue value, MlirOperation user) {
  if (QO_IS_NULL(value) || !qo_is_float(qo_type(value))) return true;
  QO_FOR_EACH_USE(use, value) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    if (!QO_SAME(op, user) && qo_role_of(op) != QO_ROLE_SHAPE) return false;
  }
  return true;
}

static bool is_chain(const qo_layer *layer, MlirBlock block) {
  int64_t count = QO_MAX(mlirBlockGetNumArguments(block), qo_operand_count(layer->main));
  MlirOperation takes_bias = QO_IS_NULL(layer->broadcast) ? layer->add : layer->broadcast;
  for (int64_t i = 0; i < count; ++i) {
    MlirValue argument = qo_argument(block, i), operand = qo_operand(layer->main, i);
    if (!QO_IS_NULL(operand) && qo_is_float(qo_type(operand)) && !QO_SAME(operand, argument))
      return false;
    if (!is_only_read_by(argument, i == layer->bias ? takes_bias : layer->main)) return false;
  }
  MlirOperation steps[] = {layer->reshape, layer->add, layer->activation, qo_last_op(block)};
  MlirOperation previous = layer->main;
  for (int64_t i = 0; i < QO_COUNT(steps); ++i) {
    if (QO_IS_NULL(steps[i])) continue;
    if (!is_only_read_by(qo_result(previous, 0), steps[i])) return false;
    previous = steps[i];
  }
  return is_only_read_by(qo_result(layer->broadcast, 0), layer->add);
}

static MlirOperation main_op_of(MlirOperation function) {
  MlirOperation sum = {0};
  if (QO_IS_NULL(function)) return sum;
  QO_FOR_EACH_OP(op, qo_block(function, 0)) {
    qo_role role = qo_role_of(op);
    if (qo_role_has_weights(role)) return op;
    if (role == QO_ROLE_ADD && QO_IS_NULL(sum) && qo_has_composite_name(op)) sum = op;
  }
  return sum;
}

static qo_layer lone_layer(const char *op, qo_description is) {
  return (qo_layer){.op = op,
                    .role = is.role,
                    .input = is.role == QO_ROLE_WEIGHTED ? is.input : QO_NO_OPERAND,
                    .weights = qo_role_has_weights(is.role) ? is.weights : QO_NO_OPERAND,
                    .bias = QO_NO_OPERAND,
                    .bounds = {-INFINITY, INFINITY}};
}

qo_layer qo_layer_named(const char *op) {
  const qo_op_def *row = op ? qo_registered_op(op) : NULL;
  return lone_layer(op, row && row->description ? *row->description : (qo_description){0});
}

qo_layer qo_layer_in(MlirOperation function) {
  MlirOperation main = main_op_of(function);
  qo_layer layer = lone_layer(qo_name(main), qo_describe(main));
  layer.function = function;
  layer.main = main;
  MlirBlock block = qo_straight_body(function);
  if (QO_IS_NULL(main) || qo_operand_count(qo_last_op(block)) != 1) return layer;
  MlirValue y = skip_activation(qo_operand(qo_last_op(block), 0), &layer);
  if (layer.role == QO_ROLE_WEIGHTED)
    y = skip_bias(y, qo_argument(block, qo_operand_count(main)), &layer);
  if (!QO_IS_NULL(layer.add)) y = skip_reshape(y, qo_argument(block, layer.bias + 1), &layer);
  layer.is_whole = QO_SAME(y, qo_result(main, 0)) && is_chain(&layer, block);
  return layer;
}

static qo_layer layer_in_place(MlirOperation op) {
  qo_description is = qo_describe(op);
  qo_layer layer = lone_layer(qo_name(op), is);
  layer.site = layer.main = op;
  layer.is_whole = true;
  if (is.bias > 0 && qo_is_tensor(qo_operand_type(op, is.bias))) layer.bias = is.bias;
  read_bound(op, is.low, &layer.bounds.min);
  read_bound(op, is.high, &layer.bounds.max);
  return layer;
}

qo_layer qo_layer_of(qo_builder *b, MlirOperation call) {
  if (qo_is_call_of_kind(call, QO_IN_PLACE)) return layer_in_place(call);
  const char *name = qo_layer_function_name(call);
  qo_layer layer = qo_layer_in(name ? qo_layer_function(b, call) : (MlirOperation){0});
  if (!layer.is_whole) {
    // A hand-written function may have a form of its own.
    qo_fusion named = qo_fusion_from_name(name);
    MlirOperation function = layer.function;
    if (!layer.op) layer = qo_layer_named(named.op);
    layer.function = function;
    if (named.bias && layer.role == QO_ROLE_WEIGHTED)
      layer.bias = QO_MAX(layer.input, layer.weights) + 1;
  }
  layer.site = call;
  if (layer.weights >= qo_operand_count(call)) layer.weights = QO_NO_OPERAND;
  if (layer.bias >= qo_operand_count(call)) layer.bias = QO_NO_OPERAND;
  return layer;
}

qo_layers qo_quantized_layers(qo_builder *b, MlirOperation root) {
  qo_layers layers = {0};
  qo_ops ops = qo_collect(b->arena, root, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is_layer_site(ops.at[i]) && qo_is_quantizable(ops.at[i]) &&
        !qo_float_reason(b, ops.at[i]))
      QO_PUSH(b->arena, &layers, qo_layer_of(b, ops.at[i]));
  return layers;
}

//===--- Axes ---------------------------------------------------------------------------------===//

int64_t qo_result_axis_for(const qo_layer *layer, int64_t weights_axis) {
  qo_weighted_op product;
  bool has_axis = qo_weighted_op_of(layer->main, &product) && weights_axis >= 0 &&
                  weights_axis < product.axes.in_result.count;
  return has_axis ? product.axes.in_result.at[weights_axis] : QO_NO_AXIS;
}

int64_t qo_bias_axis_for(const qo_layer *layer, int64_t weights_axis) {
  int64_t axis = qo_result_axis_for(layer, weights_axis);
  if (axis < 0 || QO_IS_NULL(layer->broadcast)) return axis;
  int64_t rank = qo_rank(qo_result_type(layer->broadcast, 0));
  axis = qo_dims_find(qo_operand_axes(layer->broadcast, 0, rank), axis);
  bool has_channels =
      axis >= 0 && qo_dim(qo_operand_type(layer->broadcast, 0), axis) ==
                       qo_dim(qo_operand_type(layer->main, layer->weights), weights_axis);
  return has_channels ? axis : QO_NO_AXIS;
}

qo_dims qo_summed_axes(const qo_layer *layer, MlirType weights) {
  qo_dims summed = QO_NO_DIMS;
  for (int64_t axis = 0; axis < qo_rank(weights); ++axis)
    if (qo_result_axis_for(layer, axis) == QO_NO_AXIS) qo_dims_push(&summed, axis);
  return summed;
}

int64_t qo_channel_axis_of(const qo_layer *layer) {
  qo_weighted_op product;
  return qo_weighted_op_of(layer->main, &product) ? product.scale_axis : QO_NO_AXIS;
}

//===--- Layers that stay in float ------------------------------------------------------------===//

static const char note_prefix[] = "stays in float: ";

// Tools read the location of a call as a bare quantization unit, so its composite holds the note.
static MlirOperation note_holder(qo_builder *b, MlirOperation op) {
  MlirOperation composite = qo_layer_function(b, op);
  return QO_IS_NULL(composite) ? op : composite;
}

void qo_note_float_reason(qo_builder *b, MlirOperation op, const char *reason) {
  if (qo_float_reason(b, op)) return;
  const char *note = qo_arena_printf(b->arena, "%s%s", note_prefix, reason);
  qo_explain(b, op, "%s", note);
  MlirOperation holder = note_holder(b, op);
  MlirLocation loc = qo_loc(holder);
  qo_set_loc(b, holder,
             mlirLocationFusedGet(b->context, 1, &loc, qo_string_attr(b->context, note)));
}

void qo_keep_in_float(qo_builder *b, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  qo_note_float_reason(b, op, qo_arena_vprintf(b->arena, format, arguments));
  va_end(arguments);
  qo_set_quantizable(b, op, false);
  qo_restore_float_operands(b, op);
}

const char *qo_float_reason(qo_builder *b, MlirOperation op) {
  MlirLocation loc = qo_loc(note_holder(b, op));
  if (!mlirLocationIsAFused(loc)) return NULL;
  const char *note = qo_as_string(mlirLocationFusedGetMetadata(loc));
  return note && qo_str_starts_with(note, note_prefix) ? note + strlen(note_prefix) : NULL;
}
