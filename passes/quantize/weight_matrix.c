#include "passes/quantize/weight_matrix.h"

#include "passes/quantize/quantized_types.h"
#include "passes/spelling/arithmetic.h"
#include "quant-opt/eval.h"

#include <float.h>

bool qo_weight_matrix_of(MlirOperation op, qo_weight_matrix *out_matrix) {
  qo_weight_matrix m = {.input_axis = QO_NO_AXIS, .precision = QO_USUAL_PRECISION};
  if (!qo_weighted_op_of(op, &m.layer) || m.layer.scale_axis == QO_NO_AXIS) return false;
  MlirType weights = qo_operand_type(op, m.layer.weights);
  qo_dims in_input = m.layer.axes.in_input, in_result = m.layer.axes.in_result;
  qo_dims sizes = qo_shape(weights), channel_axes = QO_NO_DIMS;
  if (!qo_is_f32(weights) || qo_element_count(weights) <= 0 || sizes.count != in_result.count)
    return false;

  int64_t contraction = QO_NO_AXIS;
  for (int64_t axis = 0; axis < sizes.count; ++axis) {
    bool is_paired = in_input.at[axis] >= 0, is_in_result = in_result.at[axis] >= 0;
    if (is_paired && is_in_result && !qo_dims_contains(m.layer.weight_axes, axis)) return false;
    if (is_paired && in_input.at[axis] > m.input_axis) {
      m.input_axis = in_input.at[axis];
      contraction = is_in_result ? QO_NO_AXIS : axis;
    }
    if (is_in_result) qo_dims_push(&m.order, axis);
    if (is_in_result && !qo_dims_contains(channel_axes, in_result.at[axis]))
      qo_dims_push(&channel_axes, in_result.at[axis]);
  }
  if (m.input_axis == QO_NO_AXIS) return false;
  m.shape.outputs = qo_dims_product(qo_dims_pick(sizes, m.order));
  m.shape.inputs = contraction == QO_NO_AXIS ? 1 : sizes.at[contraction];
  if (contraction != QO_NO_AXIS) qo_dims_push(&m.order, contraction);
  m.order = qo_dims_concat(m.order, qo_dims_complement(m.order, sizes.count));
  m.shape.taps = qo_element_count(weights) / m.shape.outputs / m.shape.inputs;
  m.result_order =
      qo_dims_concat(qo_dims_complement(channel_axes, m.layer.axes.result_rank), channel_axes);

  int64_t channels = qo_dim(qo_operand_type(op, m.layer.input), m.input_axis);
  m.shape.groups = channels / m.shape.inputs;
  m.scale_axes = m.layer.weight_axes;
  *out_matrix = m;
  return channels > 0 && channels % m.shape.inputs == 0 && m.shape.outputs % m.shape.groups == 0;
}

bool qo_layer_matrix(const qo_layer *layer, qo_weight_matrix *out_matrix) {
  if (!layer->is_whole || !qo_weight_matrix_of(layer->main, out_matrix)) return false;
  qo_precision *precision = &out_matrix->precision;
  *precision = qo_precision_of(layer->site);
  if (precision->block_size > 0 &&
      (out_matrix->shape.inputs % precision->block_size != 0 || out_matrix->shape.inputs == 1))
    precision->block_size = 0;
  // Of several axes of channels, StableHLO scales along the first, and TF along the last.
  if (qo_is_call_of_kind(layer->site, QO_XLA_CALL))
    out_matrix->scale_axes = QO_DIMS(out_matrix->layer.scale_axis);
  return true;
}

qo_tensor *qo_to_matrix(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *weights) {
  qo_weight_shape shape = matrix->shape;
  return qo_compute(ws, qo_reshape(ws, qo_transpose(ws, weights, matrix->order),
                                   QO_DIMS(shape.outputs, shape.inputs, shape.taps)));
}

qo_tensor *qo_from_matrix(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *values) {
  qo_dims sizes = qo_shape(qo_operand_type(matrix->layer.op, matrix->layer.weights));
  return qo_compute(ws, qo_transpose(ws, qo_reshape(ws, values, qo_dims_pick(sizes, matrix->order)),
                                     qo_dims_invert_permutation(matrix->order)));
}

#define MAX_OPERANDS 8

qo_tensor *qo_apply_weights(qo_workspace *ws, const qo_weight_matrix *matrix, MlirOperation site,
                            qo_tensor *input, qo_tensor *weights) {
  const qo_weighted_op *layer = &matrix->layer;
  qo_tensor *operands[MAX_OPERANDS], *result;
  int64_t count = qo_operand_count(layer->op), own_bias = qo_describe(layer->op).bias;
  if (count > MAX_OPERANDS || qo_result_count(layer->op) != 1) return NULL;
  for (int64_t i = 0; i < count; ++i) {
    MlirAttribute constant = qo_constant(qo_operand(site, i));
    operands[i] = i == layer->input      ? input
                  : i == layer->weights  ? weights
                  : QO_IS_NULL(constant) ? NULL
                                         : qo_attr_tensor(ws, constant);
    if (own_bias > 0 && i == own_bias) operands[i] = qo_scalar(ws, QO_F32, 0);
    if (!operands[i]) return NULL;
  }
  qo_tensors inputs = {operands, count};
  if (!(own_bias > 0 ? qo_evaluate_bare(ws, layer->op, inputs, &result)
                     : qo_evaluate_op(ws, layer->op, inputs, &result)))
    return NULL;
  return qo_compute(ws, qo_reshape(ws, qo_transpose(ws, result, matrix->result_order),
                                   QO_DIMS(QO_DYNAMIC, matrix->shape.outputs)));
}

qo_tensor *qo_weight_steps(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *weights,
                           bool is_per_channel) {
  if (!weights) return NULL;
  qo_weight_shape shape = matrix->shape;
  int64_t block = matrix->precision.block_size;
  if (block > 0)
    weights = qo_reshape(ws, qo_to_matrix(ws, matrix, weights),
                         QO_DIMS(shape.outputs, shape.inputs / block, block, shape.taps));
  if (!weights) return NULL;
  qo_dims shared = block > 0 ? QO_DIMS(2)
                             : qo_dims_complement(is_per_channel ? matrix->scale_axes : QO_NO_DIMS,
                                                  weights->shape.count);
  qo_tensor *largest =
      qo_reduce_keeping_axes(ws, QO_MAXIMUM, qo_unary(ws, QO_ABS, weights), shared);
  qo_tensor *steps = qo_divide(ws, largest, qo_scalar(ws, QO_F32, qo_weight_levels(matrix)));
  steps =
      qo_broadcast_to(ws, qo_maximum(ws, steps, qo_scalar(ws, QO_F32, FLT_MIN)), weights->shape);
  return block > 0 ? qo_from_matrix(ws, matrix, steps) : steps;
}

qo_tensor *qo_rounded_weights(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *weights,
                              bool is_per_channel) {
  qo_tensor *steps = qo_weight_steps(ws, matrix, weights, is_per_channel);
  return qo_multiply(ws, qo_unary(ws, QO_ROUND_AWAY, qo_divide(ws, weights, steps)), steps);
}

MlirType qo_planned_weights_type(qo_builder *b, MlirOperation call, MlirValue weights,
                                 int64_t axis) {
  qo_precision precision = qo_precision_of(call);
  qo_layer layer = precision.block_size > 0 ? qo_layer_of(b, call) : (qo_layer){0};
  qo_weight_matrix matrix;
  if (!qo_layer_matrix(&layer, &matrix) || matrix.precision.block_size == 0)
    return qo_type_for_weights(b, weights, precision.weight_bits, QO_PER_AXIS(axis));
  qo_dims block = qo_dims_filled(matrix.order.count, 1);
  for (int64_t i = 0; i < block.count; ++i)
    if (matrix.layer.axes.in_input.at[i] == matrix.input_axis) block.at[i] = precision.block_size;
  return qo_type_for_weights(b, weights, precision.weight_bits, QO_PER_BLOCK(block));
}
