#include "passes/quantize/fold_multiplier.h"

#include "passes/spelling/arithmetic.h"
#include "passes/spelling/pairs.h"
#include "quant-opt/eval.h"

#include <float.h>
#include <math.h>

//===--- Matching -----------------------------------------------------------------------------===//

// How many operands of `op` can be the one that varies.
static int64_t sides_of(MlirOperation op, qo_role commutative, qo_role other) {
  qo_description is = qo_describe(op);
  if (is.role == commutative) return is.operand_axes ? 1 : 2;
  return is.role == other ? 1 : 0;
}

bool qo_match_scaled_layer(MlirOperation scaling, qo_scaled_layer *out) {
  for (int64_t side = 0; side < sides_of(scaling, QO_ROLE_MULTIPLY, QO_ROLE_DIVIDE); ++side) {
    MlirOperation scaled = qo_def(qo_operand(scaling, side));
    *out = (qo_scaled_layer){.scaling = scaling, .multiplier = 1 - side};
    if (qo_weighted_op_of(scaled, &out->layer)) return true;
    out->shift = scaled;
    for (int64_t term = 0; term < sides_of(scaled, QO_ROLE_ADD, QO_ROLE_SUBTRACT); ++term) {
      out->bias = 1 - term;
      if (qo_weighted_op_of(qo_def(qo_operand(scaled, term)), &out->layer)) return true;
    }
  }
  return false;
}

//===--- Weights ------------------------------------------------------------------------------===//

// Whether the largest weight of each channel stays finite, and keeps its precision.
static bool stays_in_range(qo_workspace *ws, const qo_weighted_op *layer, qo_tensor *weights,
                           qo_tensor *factors) {
  if (!qo_dtype_is_float(weights->dtype)) return true;
  double smallest = weights->dtype == QO_F16   ? 0x1p-14
                    : weights->dtype == QO_F64 ? DBL_MIN
                                               : FLT_MIN;
  qo_dims others = qo_dims_complement(layer->weight_axes, weights->shape.count);
  qo_tensor *before = qo_reshape(
      ws, qo_reduce(ws, QO_MAXIMUM, qo_unary(ws, QO_ABS, weights), others), factors->shape);
  qo_tensor *after = qo_multiply(ws, before, factors);
  for (int64_t i = 0; after && i < after->count; ++i) {
    double old = qo_tensor_double(before, i), scaled = fabs(qo_tensor_double(after, i));
    bool is_zeroed = qo_tensor_double(factors, i) == 0;
    if (!isfinite(scaled) || (scaled < smallest && old >= smallest && !is_zeroed)) return false;
  }
  return after;
}

// The type that stores the same integers for weights times `factors`, or null after declining.
static MlirType scaled_quantized_type(qo_builder *b, const qo_weighted_op *layer, MlirType type,
                                      qo_tensor *factors) {
  qo_quantization old = qo_quantization_of(b->arena, type), scaled = old;
  // Of the two channel axes of a depthwise filter, one usually has size 1.
  scaled.axis = layer->weight_axes.at[layer->weight_axes.count - 1];
  if (qo_dim(type, scaled.axis) != factors->count) scaled.axis = layer->weight_axes.at[0];
  const char *refusal = NULL;
  if (qo_dim(type, scaled.axis) != factors->count || qo_is_per_block(type) ||
      (old.count != 1 && old.axis != scaled.axis))
    refusal = "the quantized weights cannot have a scale for each channel";

  double *scales = QO_NEW(b->arena, double, factors->count);
  for (int64_t i = 0; i < factors->count && !refusal; ++i) {
    double factor = qo_tensor_double(factors, i);
    if (old.zero_points[i % old.count] || (factor < 0 && old.storage_min != -old.storage_max))
      refusal = "the weights are not quantized symmetrically";
    if (!isfinite(factor)) refusal = "the multiplier is not finite";
    scales[i] = old.scales[i % old.count] * (factor == 0 ? 1 : fabs(factor));
  }
  if (refusal) {
    qo_decline(b, "%s", refusal);
    return (MlirType){0};
  }
  bool has_one_scale = old.axis < 0;
  for (int64_t i = 1; i < factors->count; ++i) has_one_scale &= scales[i] == scales[0];
  if (has_one_scale) scaled.axis = -1;
  scaled.count = has_one_scale ? 1 : factors->count;
  scaled.scales = scales;
  scaled.zero_points = QO_NEW(b->arena, int64_t, factors->count);
  return qo_quantized_type(type, scaled);
}

static bool scale_constant_weights(qo_builder *b, const qo_weighted_op *layer, qo_tensor *factors) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirValue old = qo_operand(layer->op, layer->weights);
  qo_tensor *weights = qo_const_tensor(b, old);
  if (!weights) return qo_decline(b, "the weights are no readable constant");
  if (weights->dtype != factors->dtype || qo_is_quantized(qo_type(old)))
    return qo_decline(b, "the weights and the result have different element types");
  if (!stays_in_range(ws, layer, weights, factors))
    return qo_decline(b, "the scaled weights would overflow or underflow");
  weights = qo_compute(ws, qo_multiply(ws, weights, qo_along_weights(ws, layer, factors)));
  if (weights) qo_set_constant_operand(b, layer->op, layer->weights, weights);
  return weights;
}

// Without the leading axes of size 1.
static qo_tensor *trimmed(qo_workspace *ws, qo_tensor *values, int64_t first) {
  return qo_reshape(ws, values, qo_dims_slice(values->shape, first, values->shape.count));
}

static bool scale_computed_weights(qo_builder *b, const qo_scaled_layer *match,
                                   qo_tensor *factors) {
  qo_workspace *ws = qo_builder_workspace(b);
  const qo_weighted_op *layer = &match->layer;
  MlirValue weights = qo_operand(layer->op, layer->weights);
  MlirOperation dcast = qo_match(weights, QO_DCAST);
  MlirType quantized = {0};
  if (!QO_IS_NULL(dcast)) {
    if (!qo_is_quantized(qo_operand_type(dcast, 0)) || QO_SAME(qo_skip_pair(weights), weights))
      return qo_decline(b, "the weights are already quantized");
    quantized = scaled_quantized_type(b, layer, qo_operand_type(dcast, 0), factors);
    if (QO_IS_NULL(quantized)) return false;
  }
  qo_insert_before(b, layer->op);
  b->loc = qo_loc(match->scaling);
  factors = trimmed(ws, qo_along_weights(ws, layer, factors), layer->weight_axes.at[0]);
  weights = qo_spell_product(b, match->scaling, qo_skip_pair(weights), factors);
  if (!QO_IS_NULL(quantized)) weights = qo_build_dcast(b, qo_build_qcast(b, weights, quantized));
  qo_set_operand(b, layer->op, layer->weights, weights);
  return true;
}

//===--- The whole ----------------------------------------------------------------------------===//

// Whether the shift adds a vector to the channels, which need not be a constant.
static bool adds_channel_vector(const qo_scaled_layer *match) {
  const qo_weighted_op *layer = &match->layer;
  return qo_describe(match->shift).operand_axes &&
         qo_dims_equal(qo_operand_axes(match->shift, match->bias, layer->axes.result_rank),
                       QO_DIMS(layer->channel_axis));
}

static qo_tensor *scaled_bias(qo_builder *b, const qo_scaled_layer *match, qo_tensor *factors) {
  qo_workspace *ws = qo_builder_workspace(b);
  int64_t rank = match->layer.axes.result_rank;
  if (qo_describe(match->shift).operand_axes && !adds_channel_vector(match)) {
    qo_decline(b, "the bias and the layer have different data formats");
    return NULL;
  }
  return qo_multiply(ws, qo_elementwise_constant(b, match->shift, match->bias, rank),
                     qo_along_axis(ws, factors, match->layer.channel_axis, rank));
}

bool qo_fold_multiplier(qo_builder *b, const qo_scaled_layer *match, bool takes_any_operands) {
  qo_workspace *ws = qo_builder_workspace(b);
  const qo_weighted_op *layer = &match->layer;
  MlirOperation shift = match->shift, scaling = match->scaling;
  MlirType type = qo_result_type(scaling, 0);
  bool divides = qo_role_of(scaling) == QO_ROLE_DIVIDE;
  if (qo_is_quantized(type) || qo_is_quantized(qo_result_type(layer->op, 0)) ||
      (divides && !qo_is_float(type)))
    return false;
  if (qo_reader_count(qo_result(layer->op, 0)) > 1 || qo_reader_count(qo_result(shift, 0)) > 1)
    return qo_decline(b, "the unscaled result has other users");
  qo_tensor *factors = qo_channel_vector(b, layer, scaling, match->multiplier), *bias = NULL;
  if (divides) factors = qo_divide(ws, qo_scalar_like(ws, factors, 1), factors);
  if (!factors) return false;

  MlirValue old_bias = qo_operand(shift, match->bias);
  bool computes_bias =
      takes_any_operands && adds_channel_vector(match) && QO_IS_NULL(qo_constant(old_bias));
  if (!QO_IS_NULL(shift) && !computes_bias) {
    bias = scaled_bias(b, match, factors);
    if (!bias) return false;
  }
  bool computes_weights =
      takes_any_operands && QO_IS_NULL(qo_constant(qo_operand(layer->op, layer->weights)));
  if (computes_weights ? !scale_computed_weights(b, match, factors)
                       : !scale_constant_weights(b, layer, factors))
    return false;

  qo_set_loc(b, layer->op, qo_fuse_locs(qo_loc(layer->op), qo_loc(scaling)));
  MlirOperation last = QO_IS_NULL(shift) ? layer->op : shift;
  if (!QO_IS_NULL(shift)) {
    qo_set_loc(b, shift, qo_fuse_locs(qo_loc(shift), qo_loc(scaling)));
    qo_insert_before(b, shift);
    if (bias)
      qo_set_elementwise_constant(b, shift, match->bias, bias);
    else
      qo_set_operand(b, shift, match->bias, qo_spell_product(b, scaling, old_bias, factors));
  }
  qo_set_type(b, qo_result(last, 0), type);
  qo_replace(b, scaling, qo_result(last, 0));
  return true;
}
