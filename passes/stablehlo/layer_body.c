#include "passes/stablehlo/layer_body.h"

#include "dialects/stablehlo/attrs.h"
#include "passes/quantize/channel_scale.h"
#include "passes/quantize/matching.h"

#include <math.h>

//===--- Matching -----------------------------------------------------------------------------===//

static bool is_broadcast(MlirOperation op) {
  return QO_IS_ANY(op, "stablehlo.broadcast_in_dim", "stablehlo.dynamic_broadcast_in_dim");
}

// Preparing may have put a pair on the constant, and on its broadcast.
static bool read_bound(MlirValue value, double *out_bound) {
  value = qo_skip_pair(value);
  if (is_broadcast(qo_def(value))) value = qo_skip_pair(qo_operand(qo_def(value), 0));
  return qo_const_splat(value, out_bound);
}

// For maximum(x, low) and clamp(low, x, high), x. Any other value comes back as it is.
static MlirValue skip_activation(MlirValue y, qo_layer_body *body) {
  MlirOperation op = qo_def(y);
  bool is_clamp = qo_is(op, "stablehlo.clamp");
  if (!is_clamp && !qo_is(op, "stablehlo.maximum")) return y;
  qo_range bounds = body->bounds;
  if (!read_bound(qo_operand(op, is_clamp ? 0 : 1), &bounds.min) ||
      (is_clamp && !read_bound(qo_operand(op, 2), &bounds.max)))
    return y;
  body->activation = op;
  body->bounds = bounds;
  return qo_operand(op, is_clamp ? 1 : 0);
}

// For add(x, bias) and add(x, broadcast(bias)) in either order, x.
static MlirValue skip_bias(MlirValue y, MlirValue bias, qo_layer_body *body) {
  MlirOperation add = qo_match(y, "stablehlo.add");
  for (int64_t side = 0; side < qo_operand_count(add) && !QO_IS_NULL(bias); ++side) {
    MlirValue addend = qo_operand(add, side);
    MlirOperation broadcast = is_broadcast(qo_def(addend)) ? qo_def(addend) : (MlirOperation){0};
    if (!QO_SAME(addend, bias) && !QO_SAME(qo_operand(broadcast, 0), bias)) continue;
    body->add = add;
    body->broadcast = broadcast;
    return qo_operand(add, 1 - side);
  }
  return y;
}

// Whether `user` is the only op that looks at more than the shape of `value`.
static bool is_only_read_by(MlirValue value, MlirOperation user) {
  if (QO_IS_NULL(value) || !qo_is_float(qo_type(value))) return true;
  QO_FOR_EACH_USE(use, value) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    if (!QO_SAME(op, user) && !QO_IS_ANY(op, "stablehlo.get_dimension_size", "shape.shape_of"))
      return false;
  }
  return true;
}

static MlirOperation first_of(MlirOperation op, MlirOperation otherwise) {
  return QO_IS_NULL(op) ? otherwise : op;
}

static bool is_chain(const qo_layer_body *body, MlirBlock block) {
  for (int64_t i = 0; i < QO_MAX(mlirBlockGetNumArguments(block), QO_BIAS_OPERAND); ++i) {
    MlirValue argument = qo_argument(block, i), operand = qo_operand(body->main, i);
    if (!QO_IS_NULL(operand) && qo_is_float(qo_type(operand)) && !QO_SAME(operand, argument))
      return false;
    bool is_bias = i == QO_BIAS_OPERAND;
    if (!is_only_read_by(argument, is_bias ? first_of(body->broadcast, body->add) : body->main))
      return false;
  }
  MlirOperation after_add = first_of(body->activation, qo_last_op(block));
  return is_only_read_by(qo_result(body->main, 0), first_of(body->add, after_add)) &&
         is_only_read_by(qo_result(body->broadcast, 0), body->add) &&
         is_only_read_by(qo_result(body->add, 0), after_add) &&
         is_only_read_by(qo_result(body->activation, 0), qo_last_op(block));
}

qo_layer_body qo_layer_body_of(MlirOperation function) {
  qo_layer_body body = {.bounds = {-INFINITY, INFINITY}};
  MlirOperation main = qo_layer_main_op(function);
  if (QO_IS_NULL(main) || !qo_in_dialect(main, "stablehlo")) return body;
  body.main = main;
  body.kind = qo_layer_kind_of(main);

  MlirBlock block = qo_straight_body(function);
  MlirOperation end = qo_last_op(block);
  if (qo_operand_count(end) != 1) return body;
  MlirValue y = skip_activation(qo_operand(end, 0), &body);
  if (qo_layer_is_product(body.kind)) y = skip_bias(y, qo_argument(block, QO_BIAS_OPERAND), &body);
  body.is_whole = QO_SAME(y, qo_result(main, 0)) && is_chain(&body, block);
  return body;
}

//===--- Axes ---------------------------------------------------------------------------------===//

// Without weight axes unless the layer is a product.
static qo_weighted_op channels_of(const qo_layer_body *body) {
  qo_weighted_op product = {0};
  qo_weighted_op_of(body->main, &product);
  return product;
}

int64_t qo_result_axis_for(const qo_layer_body *body, int64_t weights_axis) {
  qo_weighted_op product = channels_of(body);
  int64_t position = qo_dims_find(product.weight_axes, weights_axis);
  if (position >= 0) return product.channel_axis - (product.weight_axes.count - 1 - position);
  if (body->kind != QO_LAYER_DOT_GENERAL) return -1;
  return qo_dims_find(qo_hlo_contraction_of(body->main).rhs_batching, weights_axis);
}

int64_t qo_bias_axis_for(const qo_layer_body *body, int64_t weights_axis) {
  int64_t axis = qo_result_axis_for(body, weights_axis);
  if (axis < 0 || QO_IS_NULL(body->broadcast)) return axis;
  axis = qo_dims_find(qo_attr_dims(body->broadcast, "broadcast_dimensions"), axis);
  bool has_channels = axis >= 0 && qo_dim(qo_operand_type(body->broadcast, 0), axis) ==
                                       qo_dim(qo_operand_type(body->main, 1), weights_axis);
  return has_channels ? axis : -1;
}

const Qo__QuantizedType *qo_method_operand_type(const Qo__Method *method, int64_t operand) {
  const Qo__QuantizedType *found = NULL;
  if (method->method_case == QO__METHOD__METHOD_STATIC_RANGE_PTQ) {
    const Qo__StaticRangePtq *ptq = method->static_range_ptq;
    for (size_t i = 0; i < ptq->n_input_quantized_types; ++i)
      if (ptq->input_quantized_types[i]->key == operand)
        found = ptq->input_quantized_types[i]->value;
  } else if (method->method_case == QO__METHOD__METHOD_WEIGHT_ONLY_PTQ) {
    const Qo__WeightOnlyPtq *ptq = method->weight_only_ptq;
    for (size_t i = 0; i < ptq->n_input_quantized_types; ++i)
      if (ptq->input_quantized_types[i]->key == operand)
        found = ptq->input_quantized_types[i]->value;
  }
  return found;
}

int64_t qo_weights_axis_for(const qo_layer_body *body, const Qo__QuantizedType *wanted) {
  if (!wanted || wanted->type_case != QO__QUANTIZED_TYPE__TYPE_DIMENSION_SPECS) return -1;
  const Qo__QuantizedDimension *specs = wanted->dimension_specs;
  if (specs->has_dimension_case && qo_result_axis_for(body, specs->dimension) >= 0)
    return specs->dimension;
  qo_dims axes = channels_of(body).weight_axes;
  return axes.count ? axes.at[0] : -1;
}
