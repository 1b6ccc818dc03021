#include "passes/quantize/weighted_op.h"

#include "passes/spelling/arithmetic.h"
#include "quant-opt/eval.h"
#include "quant-opt/pattern.h"

#include <inttypes.h>
#include <math.h>

bool qo_weighted_op_of(MlirOperation op, qo_weighted_op *out_layer) {
  qo_description is = qo_describe(op);
  qo_weighted_op layer = {op, is.input, is.weights, .scale_axis = QO_NO_AXIS,
                          .channel_axis = QO_NO_AXIS};
  if (is.role != QO_ROLE_WEIGHTED || !is.weight_axes || !is.weight_axes(op, &layer.axes))
    return false;
  qo_dims in_result = layer.axes.in_result, sizes = QO_NO_DIMS;
  int64_t own_axes = 0;
  for (int64_t i = 0; i < in_result.count; ++i) {
    if (in_result.at[i] < 0 || layer.axes.in_input.at[i] >= 0) continue;
    if (own_axes++ == 0) layer.scale_axis = i;
    layer.channel_axis = in_result.at[i];
  }
  for (int64_t i = 0; own_axes > 0 && i < in_result.count; ++i) {
    if (in_result.at[i] != layer.channel_axis) continue;
    qo_dims_push(&layer.weight_axes, i);
    qo_dims_push(&sizes, qo_dim(qo_operand_type(op, is.weights), i));
  }
  layer.channels = own_axes == 1 ? qo_dims_product(sizes) : QO_DYNAMIC;
  *out_layer = layer;
  return true;
}

bool qo_has_window(const qo_weighted_op *layer) {
  for (int64_t i = 0; i < layer->axes.in_result.count; ++i)
    if (layer->axes.in_result.at[i] < 0 && layer->axes.in_input.at[i] < 0) return true;
  return false;
}

qo_tensor *qo_along_weights(qo_workspace *ws, const qo_weighted_op *layer, qo_tensor *vector) {
  qo_dims shape = qo_dims_filled(layer->axes.in_result.count, 1);
  for (int64_t i = 0; i < layer->weight_axes.count; ++i) {
    int64_t axis = layer->weight_axes.at[i];
    shape.at[axis] = qo_dim(qo_operand_type(layer->op, layer->weights), axis);
  }
  return qo_reshape(ws, vector, shape);
}

//===--- Elementwise constants ----------------------------------------------------------------===//

// What a chain of broadcasts starts from. `axes` goes from where the axes of `value` lie in some
// tensor to where the axes of that source do.
static MlirValue skip_broadcasts(MlirValue value, qo_dims *axes) {
  for (MlirOperation op; qo_role_of(op = qo_def(value)) == QO_ROLE_BROADCAST;) {
    if (!qo_spells_out_broadcasts(op)) break;
    if (axes) *axes = qo_dims_pick(*axes, qo_operand_axes(op, 0, axes->count));
    value = qo_operand(op, 0);
  }
  return value;
}

bool qo_is_broadcast_constant(MlirValue value) {
  return qo_is_constant_op(qo_def(skip_broadcasts(value, NULL)));
}

static qo_tensor *refuse(qo_builder *b, const char *reason) {
  qo_decline(b, "%s", reason);
  return NULL;
}

static qo_tensor *drop_repeats(qo_workspace *ws, qo_tensor *values, int64_t axis) {
  qo_tensor *first = qo_slice_axis(ws, values, axis, 0, 1);
  qo_tensor *all_equal = qo_reduce(ws, QO_AND, qo_compare(ws, QO_EQ, values, first),
                                   qo_dims_range(0, values->shape.count));
  return all_equal && qo_tensor_int(all_equal, 0) ? first : values;
}

qo_tensor *qo_elementwise_constant(qo_builder *b, MlirOperation user, int64_t index, int64_t rank) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirValue operand = qo_operand(user, index);
  qo_tensor *values = qo_const_tensor(b, skip_broadcasts(operand, NULL));
  if (!values) return refuse(b, "the other operand is no readable constant");
  qo_dims axes = qo_operand_axes(user, index, rank), shape = qo_dims_filled(rank, 1);
  if (!qo_dims_are_axes(axes, rank))
    return refuse(b, "the constant has a higher rank than the layer's result");
  skip_broadcasts(operand, &axes);
  if (axes.count != values->shape.count) return refuse(b, "the constant has the wrong rank");
  for (int64_t i = 0; i < axes.count; ++i) {
    if (values->shape.at[i] > 1 && qo_spells_out_broadcasts(user))
      values = drop_repeats(ws, values, i);
    shape.at[axes.at[i]] = values->shape.at[i];
  }
  return qo_broadcast_in_dim(ws, values, shape, axes);
}

qo_tensor *qo_channel_vector(qo_builder *b, const qo_weighted_op *layer, MlirOperation user,
                             int64_t index) {
  qo_workspace *ws = qo_builder_workspace(b);
  if (layer->channels == QO_DYNAMIC) return refuse(b, "the number of channels is unknown");
  qo_tensor *values = qo_elementwise_constant(b, user, index, layer->axes.result_rank);
  if (!values) return NULL;
  for (int64_t axis = 0; axis < values->shape.count; ++axis) {
    if (axis == layer->channel_axis || values->shape.at[axis] == 1) continue;
    qo_decline(b, "the constant extends along axis %" PRId64 ", but the channels are axis %" PRId64,
               axis, layer->channel_axis);
    return NULL;
  }
  if (values->count != 1 && values->count != layer->channels)
    return refuse(b, "the constant has more channels than the layer");
  return qo_broadcast_to(ws, qo_reshape(ws, values, QO_DIMS(values->count)),
                         QO_DIMS(layer->channels));
}

static bool read_bound(qo_builder *b, MlirOperation op, qo_bound bound, qo_binary_op tightest,
                       double *out_number) {
  if (bound.kind == QO_BOUND_AT_VALUE) *out_number = bound.value;
  if (bound.kind != QO_BOUND_IN_OPERAND) return true;
  qo_tensor *values = qo_const_tensor(b, skip_broadcasts(qo_operand(op, bound.operand), NULL));
  if (values)
    values =
        qo_reduce(qo_builder_workspace(b), tightest, values, qo_dims_range(0, values->shape.count));
  if (values) *out_number = qo_tensor_double(values, 0);
  return values;
}

bool qo_tightest_bounds(qo_builder *b, MlirOperation op, qo_range *out_bounds) {
  qo_description is = qo_describe(op);
  qo_range bounds = {-INFINITY, INFINITY};
  // Bounds of a larger shape would enlarge the result.
  if (!QO_SAME(qo_operand_type(op, is.input), qo_result_type(op, 0)) ||
      !read_bound(b, op, is.low, QO_MAXIMUM, &bounds.min) ||
      !read_bound(b, op, is.high, QO_MINIMUM, &bounds.max))
    return false;
  *out_bounds = bounds;
  return true;
}

void qo_set_elementwise_constant(qo_builder *b, MlirOperation user, int64_t index,
                                 qo_tensor *values) {
  qo_dims shape = values->shape;
  int64_t rank = shape.count;
  if (qo_describe(user).operand_axes) {
    shape = qo_dims_pick(shape, qo_operand_axes(user, index, rank));
  } else if (!qo_spells_out_broadcasts(user)) {
    int64_t first = 0, last_spare = rank - qo_operand_axes(user, index, rank).count;
    while (first < last_spare && shape.at[first] == 1) ++first;
    shape = qo_dims_slice(shape, first, rank);
  }
  qo_insert_before(b, user);
  values = qo_reshape(qo_builder_workspace(b), values, shape);
  qo_set_operand(b, user, index, qo_spell_operand(b, user, values, qo_operand(user, 1 - index)));
}

void qo_set_constant_operand(qo_builder *b, MlirOperation op, int64_t index, qo_tensor *values) {
  MlirOperation old = qo_def(qo_operand(op, index));
  qo_insert_before(b, op);
  b->loc = qo_loc(old);
  qo_set_operand(b, op, index, qo_spell_constant(b, qo_has_spelling(op) ? op : old, values));
}
