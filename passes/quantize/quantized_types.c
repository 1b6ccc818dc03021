#include "passes/quantize/quantized_types.h"

#include "lib/ir/limits.h"
#include "quant-opt/eval.h"
#include "quant-opt/pattern.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

// The ranges of a tensor's channels along `axis`; for -1, its one range.
typedef struct {
  qo_range *at;
  int64_t count, axis;
} channel_ranges;

typedef qo_quant_params params_rule(qo_range range, qo_levels levels, bool symmetric);

typedef struct {
  params_rule *rule;
  int64_t bits;
  bool is_symmetric, has_narrow_range;
} format;

// MLIR refuses a scale that the expressed type cannot hold.
static double representable_scale(MlirType expressed, double scale) {
  if (mlirTypeIsAF16(qo_element_type(expressed))) return fmin(fmax(scale, 0x1p-24), 65504);
  return fmin(fmax(scale, FLT_MIN), 0x1p127);
}

// Also counts the channels whose scale had to be made up.
static MlirType type_for_ranges(qo_builder *b, channel_ranges ranges, format f, MlirType expressed,
                                int64_t *out_degenerate) {
  qo_levels levels = qo_levels_of(f.bits, true, f.has_narrow_range);
  double *scales = QO_NEW(b->arena, double, ranges.count);
  int64_t *zero_points = QO_NEW(b->arena, int64_t, ranges.count);
  *out_degenerate = 0;
  for (int64_t i = 0; i < ranges.count; ++i) {
    qo_quant_params params = f.rule(ranges.at[i], levels, f.is_symmetric);
    scales[i] = representable_scale(expressed, params.scale);
    zero_points[i] = params.zero_point;
    *out_degenerate += (params.doubts & QO_DOUBT_DEGENERATE) != 0;
  }
  return qo_uniform_type((qo_uniform){.storage = qo_int_type(b->context, f.bits),
                                      .expressed = qo_element_type(expressed),
                                      .is_signed = true,
                                      .storage_min = levels.min,
                                      .storage_max = levels.max,
                                      .axis = ranges.axis,
                                      .count = ranges.count,
                                      .scales = scales,
                                      .zero_points = zero_points});
}

// Unless their axis is the last, axisStats may have several ranges for one channel.
static bool has_range_per_channel(MlirOperation stats) {
  int64_t count = qo_list_size(qo_attr(stats, "axisStats")) / 2;
  // A splat can claim any number.
  if (count > qo_limit("max-tensor-bytes") / (int64_t)sizeof(qo_range)) return false;
  MlirType type = qo_result_type(stats, 0);
  if (count == 0 || !qo_has_rank(type)) return count > 0;
  return qo_dims_compatible(QO_DIMS(qo_dim(type, qo_attr_int(stats, "axis"))), QO_DIMS(count));
}

MlirType qo_type_for_stats(qo_builder *b, MlirOperation stats, int64_t bits) {
  bool is_per_axis = has_range_per_channel(stats);
  MlirAttribute bounds = qo_attr(stats, is_per_axis ? "axisStats" : "layerStats");
  channel_ranges ranges = {.count = is_per_axis ? qo_list_size(bounds) / 2 : 1,
                           .axis = is_per_axis ? qo_attr_int(stats, "axis") : -1};
  ranges.at = QO_NEW(b->arena, qo_range, ranges.count);
  for (int64_t i = 0; i < ranges.count; ++i)
    ranges.at[i] = (qo_range){qo_float_at(bounds, 2 * i), qo_float_at(bounds, 2 * i + 1)};

  format f = {qo_params_for_activation, qo_storage_width(bits), .is_symmetric = bits == 16};
  int64_t degenerate;
  MlirType type = type_for_ranges(b, ranges, f, qo_result_type(stats, 0), &degenerate);
  if (degenerate > 0)
    qo_explain(b, stats,
               "the calibrated range is empty or not finite, so the scale of %s is made up",
               qo_type_text(type));
  return type;
}

static int64_t product_of(qo_dims shape, int64_t first, int64_t end) {
  return qo_dims_product(qo_dims_slice(shape, first, end));
}

static bool read_ranges(qo_builder *b, MlirValue constant, int64_t axis, channel_ranges *out) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *x = qo_compute(ws, qo_convert(ws, qo_const_tensor(b, constant), QO_F32));
  qo_tensor *is_finite = NULL;
  if (x && x->count > 0 && axis < x->shape.count)
    is_finite =
        qo_reduce(ws, QO_AND, qo_unary(ws, QO_IS_FINITE, x), qo_dims_range(0, x->shape.count));
  bool ok = is_finite && qo_tensor_int(is_finite, 0);
  if (ok) {
    int64_t count = axis < 0 ? 1 : x->shape.at[axis];
    int64_t inner = product_of(x->shape, axis + 1, x->shape.count);
    *out = (channel_ranges){QO_NEW(b->arena, qo_range, count), count, axis};
    qo_channel_ranges(qo_tensor_data(x), x->count / count / inner, count, inner, out->at);
  }
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
  return ok;
}

bool qo_range_of_constant(qo_builder *b, MlirValue constant, qo_range *out_range) {
  channel_ranges ranges;
  if (!read_ranges(b, constant, -1, &ranges)) return false;
  *out_range = ranges.at[0];
  return true;
}

MlirType qo_type_for_constant(qo_builder *b, MlirValue constant) {
  channel_ranges ranges;
  int64_t degenerate;
  if (!read_ranges(b, constant, -1, &ranges)) return (MlirType){0};
  format f = {.rule = qo_params_for_weights, .bits = 8};
  return type_for_ranges(b, ranges, f, qo_type(constant), &degenerate);
}

MlirType qo_type_for_weights(qo_builder *b, MlirValue constant, int64_t axis) {
  channel_ranges ranges;
  int64_t degenerate;
  if (!read_ranges(b, constant, axis, &ranges)) return (MlirType){0};
  format f = {qo_params_for_weights, 8, .is_symmetric = true, .has_narrow_range = true};
  MlirType type = type_for_ranges(b, ranges, f, qo_type(constant), &degenerate);
  if (degenerate > 0 && axis < 0)
    qo_explain(b, qo_def(constant),
               "the weights are all zero or nearly so: their scale is made up");
  else if (degenerate > 0)
    qo_explain(b, qo_def(constant),
               "%" PRId64 " of %" PRId64
               " channels are all zero or nearly so: their scales are made up",
               degenerate, ranges.count);
  return type;
}

static double scale_at(qo_uniform type, int64_t channel) {
  return type.scales[type.count == 1 ? 0 : channel];
}

MlirType qo_accumulator_type(qo_arena *arena, MlirType input, MlirType weights, int64_t axis) {
  qo_uniform x = qo_uniform_of(arena, input), w = qo_uniform_of(arena, weights);
  if (x.count == 0 || w.count == 0) return (MlirType){0};
  if (x.count > 1 && w.count > 1 && x.count != w.count) return (MlirType){0};
  int64_t count = QO_MAX(x.count, w.count);
  double *scales = QO_NEW(arena, double, count);
  for (int64_t i = 0; i < count; ++i) {
    scales[i] = scale_at(x, i) * scale_at(w, i);
    if (scales[i] != representable_scale(x.expressed, scales[i])) return (MlirType){0};
  }
  return qo_uniform_type((qo_uniform){.storage = qo_int_type(mlirTypeGetContext(input), 32),
                                      .expressed = x.expressed,
                                      .is_signed = true,
                                      .storage_min = INT32_MIN,
                                      .storage_max = INT32_MAX,
                                      .axis = x.axis < 0 && w.axis < 0 ? -1 : axis,
                                      .count = count,
                                      .scales = scales,
                                      .zero_points = QO_NEW(arena, int64_t, count)});
}

MlirType qo_weights_type_for_bias(qo_builder *b, MlirType input, MlirType weights, MlirValue bias,
                                  int64_t axis) {
  qo_uniform x = qo_uniform_of(b->arena, input), w = qo_uniform_of(b->arena, weights);
  channel_ranges ranges;
  if (x.count != 1 || !read_ranges(b, bias, w.count > 1 ? axis : -1, &ranges) ||
      ranges.count != w.count)
    return weights;
  double *scales = QO_NEW(b->arena, double, w.count);
  for (int64_t i = 0; i < w.count; ++i) {
    double largest = fmax(fabs(ranges.at[i].min), fabs(ranges.at[i].max));
    scales[i] = representable_scale(w.expressed,
                                    qo_weight_scale_for_bias(w.scales[i], x.scales[0], largest));
  }
  w.scales = scales;
  return qo_with_element_type(weights, qo_uniform_type(w));
}

bool qo_has_zero_point(qo_uniform type) {
  for (int64_t i = 0; i < type.count; ++i)
    if (type.zero_points[i] != 0) return true;
  return false;
}

qo_range qo_range_of_type(qo_arena *arena, MlirType quantized) {
  qo_uniform type = qo_uniform_of(arena, quantized);
  return (qo_range){((double)(type.storage_min - type.zero_points[0]) - 0.5) * type.scales[0],
                    ((double)(type.storage_max - type.zero_points[0]) + 0.5) * type.scales[0]};
}

// The scales or the zero points of `type`, shaped to broadcast against `x`.
static qo_tensor *along_axis(qo_workspace *ws, qo_tensor *x, qo_uniform type, qo_dtype dtype,
                             const void *values) {
  qo_tensor *vector =
      qo_convert(ws, qo_tensor_copy(ws, dtype, QO_DIMS(type.count), values), QO_F64);
  if (type.count == 1) return qo_reshape(ws, vector, QO_NO_DIMS);
  return qo_along_axis(ws, vector, type.axis, x->shape.count);
}

MlirAttribute qo_quantize_constant(qo_builder *b, MlirValue constant, MlirType quantized) {
  qo_uniform type = qo_uniform_of(b->arena, quantized);
  qo_dtype storage;
  if (type.count == 0 || !qo_is_float(qo_type(constant)) ||
      (type.count > 1 && qo_dim(qo_type(constant), type.axis) != type.count) ||
      !qo_dtype_of_integer(qo_bit_width(type.storage), type.is_signed, &storage))
    return (MlirAttribute){0};

  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *x = qo_convert(ws, qo_const_tensor(b, constant), QO_F64);
  if (x) {
    x = qo_add(ws, qo_divide(ws, x, along_axis(ws, x, type, QO_F64, type.scales)),
               along_axis(ws, x, type, QO_I64, type.zero_points));
    // f32 holds every level of up to 16 bits, and its kernels are much faster.
    qo_dtype exact = qo_dtype_bits(storage) <= 16 ? QO_F32 : QO_F64;
    x = qo_clamp(ws, qo_scalar(ws, exact, (double)type.storage_min),
                 qo_convert(ws, qo_unary(ws, QO_ROUND_AWAY, x), exact),
                 qo_scalar(ws, exact, (double)type.storage_max));
  }
  MlirAttribute stored = qo_tensor_attr(b->context, qo_compute(ws, qo_convert(ws, x, storage)));
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
  return stored;
}
