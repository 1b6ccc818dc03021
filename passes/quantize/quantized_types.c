#include "passes/quantize/quantized_types.h"

#include "lib/ir/limits.h"
#include "quant-opt/eval.h"
#include "quant-opt/pattern.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef qo_quant_params params_rule(qo_range range, qo_levels levels, bool symmetric);

// MLIR refuses a scale that the expressed type cannot hold.
static double representable_scale(MlirType expressed, double scale) {
  if (mlirTypeIsAF16(qo_element_type(expressed))) return fmin(fmax(scale, 0x1p-24), 65504);
  return fmin(fmax(scale, FLT_MIN), 0x1p127);
}

// Gives `q` parameters for its `ranges`, and counts those whose scale had to be made up.
static int64_t choose_parameters(qo_arena *arena, qo_quantization *q, const qo_range *ranges,
                                 params_rule *rule, bool is_symmetric, MlirType expressed) {
  double *scales = QO_NEW(arena, double, q->count);
  int64_t *zero_points = QO_NEW(arena, int64_t, q->count), made_up = 0;
  for (int64_t i = 0; i < q->count; ++i) {
    qo_quant_params params =
        rule(ranges[i], (qo_levels){q->storage_min, q->storage_max}, is_symmetric);
    scales[i] = representable_scale(expressed, params.scale);
    zero_points[i] = params.zero_point;
    if (params.doubts & QO_DOUBT_DEGENERATE) ++made_up;
  }
  q->scales = scales;
  q->zero_points = zero_points;
  return made_up;
}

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
      choose_parameters(b->arena, &q, ranges, qo_params_for_activation, bits == 16, real);
  MlirType type = qo_quantized_type(real, q);
  if (made_up > 0)
    qo_explain(b, stats,
               "the calibrated range is empty or not finite, so the scale of %s is made up",
               qo_type_text(type));
  return type;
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
  choose_parameters(b->arena, &q, range, qo_params_for_weights, false, qo_type(constant));
  return qo_quantized_type(qo_type(constant), q);
}

MlirType qo_type_for_weights(qo_builder *b, MlirValue constant, int64_t bits,
                             qo_granularity granularity) {
  qo_quantization q = qo_signed_storage(bits, true);
  const qo_range *ranges = read_ranges(b, constant, granularity, &q);
  if (!ranges) return (MlirType){0};
  int64_t made_up =
      choose_parameters(b->arena, &q, ranges, qo_params_for_weights, true, qo_type(constant));
  if (made_up > 0 && q.axis < 0)
    qo_explain(b, qo_def(constant),
               "the weights are all zero or nearly so: their scale is made up");
  else if (made_up > 0)
    qo_explain(b, qo_def(constant),
               "%" PRId64 " of %" PRId64 " %s are all zero or nearly so: their scales are made up",
               made_up, q.count, q.block.count > 0 ? "blocks" : "channels");
  return qo_quantized_type(qo_type(constant), q);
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
    if (scales[i] != representable_scale(qo_expressed_type(input), scales[i])) return (MlirType){0};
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
    scales[i] = representable_scale(qo_expressed_type(weights),
                                    qo_weight_scale_for_bias(w.scales[i], x.scales[0], largest));
  }
  w.scales = scales;
  return qo_with_element_type(weights, qo_quantized_type(weights, w));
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
