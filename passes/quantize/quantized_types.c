#include "passes/quantize/quantized_types.h"

#include "dialects/quantfork/casts.h"
#include "lib/ir/limits.h"
#include "lib/quant/accumulator.h"
#include "passes/quantize/plan.h"
#include "quant-opt/eval.h"
#include "quant-opt/pattern.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

// Unless their axis is the last, axisStats may have several ranges for one channel.
static bool has_range_per_channel(MlirOperation stats) {
  int64_t count = qo_list_size(qo_attr(stats, "axisStats")) / 2;
  // A splat can claim any number.
  if (count > qo_limit(qo_context(stats), QO_MAX_TENSOR_BYTES) / (int64_t)sizeof(qo_range))
    return false;
  MlirType type = qo_result_type(stats, 0);
  if (count == 0 || !qo_has_rank(type)) return count > 0;
  return qo_dims_compatible(QO_DIMS(qo_dim(type, qo_attr_int(stats, "axis"))), QO_DIMS(count));
}

MlirType qo_type_for_stats(qo_builder *b, MlirOperation stats, int64_t bits) {
  if (qo_as_int(qo_attr(stats, QO_BITS_ATTR)) == 16) bits = 16;
  bool is_per_axis = has_range_per_channel(stats);
  MlirAttribute bounds = qo_attr(stats, is_per_axis ? "axisStats" : "layerStats");
  qo_quantization q = qo_signed_storage(qo_storage_width(bits), false);
  if (is_per_axis) {
    q.axis = qo_attr_int(stats, "axis");
    q.count = qo_list_size(bounds) / 2;
  }
  qo_range *ranges = QO_NEW(b->arena, qo_range, q.count);
  for (int64_t i = 0; i < q.count; ++i)
    ranges[i] = (qo_range){qo_float_at(bounds, 2 * i), qo_float_at(bounds, 2 * i + 1)};

  MlirType real = qo_result_type(stats, 0);
  int64_t made_up =
      qo_choose_parameters(b->arena, &q, ranges, qo_params_for_activation, bits == 16);
  MlirType type = qo_quantized_type(real, q);
  if (made_up > 0)
    qo_explain(b, stats,
               "the calibrated range is empty or not finite, so the scale of %s is made up",
               qo_type_text(type));
  return type;
}

qo_range qo_range_of_stats(MlirOperation stats) {
  MlirAttribute bounds = qo_attr(stats, "layerStats");
  return (qo_range){QO_MIN(qo_float_at(bounds, 0), 0), QO_MAX(qo_float_at(bounds, 1), 0)};
}

MlirAttribute qo_range_attr(MlirContext context, qo_range range) {
  MlirType pair = qo_tensor_type(QO_DIMS(2), qo_f32_type(context));
  return qo_dense_floats_attr(pair, (double[]){range.min, range.max});
}

void qo_set_stats_range(qo_builder *b, MlirOperation stats, qo_range range) {
  qo_set_attr(b, stats, "layerStats", qo_range_attr(b->context, range));
}

qo_range qo_wide_range_of_stats(MlirOperation stats) {
  MlirAttribute bounds = qo_attr(stats, QO_WIDE_RANGE_ATTR);
  if (qo_list_size(bounds) != 2) return qo_range_of_stats(stats);
  return (qo_range){qo_float_at(bounds, 0), qo_float_at(bounds, 1)};
}

qo_quantization qo_calibrated_type(qo_builder *b, MlirValue value, int64_t bits) {
  MlirOperation stats = qo_match(value, QO_STATS);
  if (QO_IS_NULL(stats)) return (qo_quantization){0};
  qo_quantization type = qo_signed_storage(bits, false);
  qo_range range = bits == 16 ? qo_wide_range_of_stats(stats) : qo_range_of_stats(stats);
  qo_choose_parameters(b->arena, &type, &range, qo_params_for_activation, bits == 16);
  return type;
}

qo_tensor *qo_round_trip(qo_workspace *ws, qo_tensor *x, qo_quantization type) {
  qo_codec codec = qo_codec_for(ws, type, x->dtype);
  return qo_dequantize(ws, qo_quantize(ws, x, &codec), &codec);
}

// Also sets the granularity of `q`. NULL on failure.
static const qo_range *read_ranges(qo_builder *b, MlirValue constant, qo_granularity granularity,
                                   qo_quantization *q) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *x = qo_compute(ws, qo_convert(ws, qo_const_tensor(b, constant), QO_F32));
  qo_tensor *is_finite = NULL;
  if (x && x->count > 0 && qo_set_granularity(q, granularity, x->shape))
    is_finite =
        qo_reduce(ws, QO_AND, qo_unary(ws, QO_IS_FINITE, x), qo_dims_range(0, x->shape.count));
  qo_range *ranges = NULL;
  if (is_finite && qo_tensor_int(is_finite, 0)) {
    ranges = QO_NEW(b->arena, qo_range, q->count);
    qo_ranges_of_groups(qo_tensor_data(x), x->shape, q, ranges);
  }
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
  return ranges;
}

bool qo_range_of_constant(qo_builder *b, MlirValue constant, qo_range *out_range) {
  const qo_range *range = read_ranges(b, constant, QO_PER_TENSOR, &(qo_quantization){0});
  if (range) *out_range = *range;
  return range;
}

MlirType qo_type_for_constant(qo_builder *b, MlirValue constant) {
  qo_quantization q = qo_signed_storage(8, false);
  const qo_range *range = read_ranges(b, constant, QO_PER_TENSOR, &q);
  if (!range) return (MlirType){0};
  qo_choose_parameters(b->arena, &q, range, qo_params_for_weights, false);
  return qo_quantized_type(qo_type(constant), q);
}

MlirType qo_type_for_weights(qo_builder *b, MlirValue constant, int64_t bits,
                             qo_granularity granularity) {
  qo_quantization q = qo_signed_storage(bits, true);
  const qo_range *ranges = read_ranges(b, constant, granularity, &q);
  if (!ranges) return (MlirType){0};
  int64_t made_up = qo_choose_parameters(b->arena, &q, ranges, qo_params_for_weights, true);
  if (made_up > 0 && q.axis < 0)
    qo_explain(b, qo_def(constant), "the weights are all zero: their scale is made up");
  else if (made_up > 0)
    qo_explain(b, qo_def(constant),
               "%" PRId64 " of %" PRId64 " %s are all zero: their scales are made up", made_up,
               q.count, q.block.count > 0 ? "blocks" : "channels");
  return qo_quantized_type(qo_type(constant), q);
}

static bool can_express(MlirType quantized, double scale) {
  if (mlirTypeIsAF16(qo_element_type(qo_expressed_type(quantized))))
    return scale >= 0x1p-24 && scale <= 65504;
  return scale >= FLT_MIN && scale <= 0x1p127;
}

static double scale_at(qo_quantization type, int64_t channel) {
  return type.scales[type.count == 1 ? 0 : channel];
}

MlirType qo_accumulator_type(qo_arena *arena, MlirType input, MlirType weights, int64_t axis) {
  qo_quantization x = qo_quantization_of(arena, input), w = qo_quantization_of(arena, weights);
  if (x.count == 0 || w.count == 0 || qo_is_per_block(input) || qo_is_per_block(weights))
    return (MlirType){0};
  if (x.count > 1 && w.count > 1 && x.count != w.count) return (MlirType){0};
  int64_t count = QO_MAX(x.count, w.count);
  double *scales = QO_NEW(arena, double, count);
  for (int64_t i = 0; i < count; ++i) {
    scales[i] = scale_at(x, i) * scale_at(w, i);
    if (!can_express(input, scales[i])) return (MlirType){0};
  }
  qo_quantization sums = qo_signed_storage(32, false);
  sums.axis = x.axis < 0 && w.axis < 0 ? -1 : axis;
  sums.count = count;
  sums.scales = scales;
  sums.zero_points = QO_NEW(arena, int64_t, count);
  return qo_quantized_type(input, sums);
}

MlirType qo_weights_type_for_bias(qo_builder *b, MlirType input, MlirType weights, MlirValue bias,
                                  int64_t axis) {
  qo_quantization x = qo_quantization_of(b->arena, input),
                  w = qo_quantization_of(b->arena, weights);
  qo_quantization channels = {0};
  const qo_range *ranges = read_ranges(b, bias, QO_PER_AXIS(w.count > 1 ? axis : -1), &channels);
  if (x.count != 1 || qo_is_per_block(weights) || !ranges || channels.count != w.count)
    return weights;
  double *scales = QO_NEW(b->arena, double, w.count);
  for (int64_t i = 0; i < w.count; ++i) {
    double largest = fmax(fabs(ranges[i].min), fabs(ranges[i].max));
    scales[i] = qo_weight_scale_for_bias(w.scales[i], x.scales[0], largest);
  }
  w.scales = scales;
  return qo_with_element_type(weights, qo_quantized_type(weights, w));
}

// The stored values minus their zero points, in the builder's workspace. NULL unless `x` is a
// quantized constant or a cast of a float one.
static qo_tensor *constant_steps(qo_builder *b, MlirValue x) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *stored = qo_const_tensor(b, x);
  MlirValue real = qo_operand(qo_def(x), 0);
  if (!stored && qo_operand_count(qo_def(x)) == 1 && qo_is_constant_op(qo_def(real)))
    stored = qo_attr_tensor(ws, qo_quantize_constant(b, real, qo_type(x)));
  qo_codec codec = qo_codec_of(ws, b->arena, qo_type(x));
  return qo_subtract_zero_points(ws, stored, &codec);
}

// NaN unless `x` is constant.
static double worst_sum(qo_builder *b, MlirValue x, qo_dims summed, qo_reach input) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  double worst = qo_worst_sum(ws, constant_steps(b, x), summed, input);
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
  return worst;
}

// The scale of the sums can be too coarse for the bias itself. And where a bias that an activation
// hides has enlarged the scale of the weights, it can be too coarse for those.
static bool bias_suits_result(qo_quantization bias, double largest, qo_reach input,
                              qo_quantization result) {
  double finest = INFINITY;
  for (int64_t i = 0; i < bias.count; ++i) finest = fmin(finest, bias.scales[i]);
  bool has_enlarged_weights = largest >= 0.499 * INT32_MAX;
  if (has_enlarged_weights) finest *= fmax(input.below, input.above) / 4;
  return result.count != 1 || finest <= result.scales[0];
}

bool qo_check_accumulator(qo_builder *b, const qo_layer *layer, qo_values operands, MlirType result,
                          qo_error *error) {
  MlirType input = qo_type(operands.at[layer->input]),
           weights = qo_type(operands.at[layer->weights]);
  qo_dims summed = qo_summed_axes(layer, weights);
  bool is_static = qo_is_quantized(input);
  if (qo_is_per_block(input) || qo_is_per_block(weights))
    return qo_fail(error, "integers that have a scale for each block cannot be summed");
  if (is_static && QO_IS_NULL(qo_accumulator_type(b->arena, input, weights, 0)))
    return qo_fail(error, "the product of its two scales is beyond the range of %s",
                   qo_type_text(qo_element_type(qo_expressed_type(input))));

  // At run time, the zero point may come to lie at either end.
  qo_reach x =
      is_static ? qo_reach_of(qo_quantization_of(b->arena, input)) : (qo_reach){0, UINT8_MAX};
  qo_reach w = qo_reach_of(qo_quantization_of(b->arena, weights));
  double bias = 0;
  if (is_static && layer->bias != QO_NO_OPERAND &&
      qo_is_quantized(qo_type(operands.at[layer->bias]))) {
    bias = fmax(worst_sum(b, operands.at[layer->bias], QO_NO_DIMS, (qo_reach){1, 1}), 0);
    if (!bias_suits_result(qo_quantization_of(b->arena, qo_type(operands.at[layer->bias])), bias, x,
                           qo_quantization_of(b->arena, result)))
      return qo_fail(error, "no scale in 32 bits suits both its bias and its products");
  }

  int64_t terms = QO_MAX(qo_dims_product(qo_dims_pick(qo_shape(weights), summed)), 1);
  // The types alone settle it for all but the deepest products.
  double worst = (double)terms * fmax(x.below, x.above) * fmax(w.below, w.above);
  if (worst + bias > INT32_MAX)
    worst = fmin(worst, worst_sum(b, operands.at[layer->weights], summed, x));
  return worst + bias <= INT32_MAX ||
         qo_fail(error, "its sum of %" PRId64 " products%s can overflow 32 bits", terms,
                 bias > 0 ? " and a bias" : "");
}

qo_range qo_range_of_type(qo_arena *arena, MlirType quantized) {
  qo_quantization type = qo_quantization_of(arena, quantized);
  return (qo_range){((double)(type.storage_min - type.zero_points[0]) - 0.5) * type.scales[0],
                    ((double)(type.storage_max - type.zero_points[0]) + 0.5) * type.scales[0]};
}

MlirAttribute qo_quantize_constant(qo_builder *b, MlirValue constant, MlirType quantized) {
  qo_quantization type = qo_quantization_of(b->arena, quantized);
  qo_dtype storage;
  if (type.count == 0 || !qo_is_float(qo_type(constant)) ||
      !qo_dtype_of_integer(type.bits, type.is_signed, &storage))
    return (MlirAttribute){0};

  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  qo_codec codec = qo_codec_for(ws, type, QO_F64);
  qo_tensor *x = qo_convert(ws, qo_const_tensor(b, constant), QO_F64);
  x = qo_add(ws, qo_divide(ws, x, qo_spread_parameters(ws, codec.scales, &type, x)),
             qo_spread_parameters(ws, qo_convert(ws, codec.zero_points, QO_F64), &type, x));
  // f32 holds every level of up to 16 bits, and its kernels are much faster.
  qo_dtype exact = type.bits <= 16 ? QO_F32 : QO_F64;
  x = qo_clamp(ws, qo_scalar(ws, exact, (double)type.storage_min),
               qo_convert(ws, qo_unary(ws, QO_ROUND_AWAY, x), exact),
               qo_scalar(ws, exact, (double)type.storage_max));
  MlirAttribute stored = qo_tensor_attr(b->context, qo_compute(ws, qo_convert(ws, x, storage)));
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
  return stored;
}
