// Quantizing, dequantizing and requantizing, from real = (stored - zero point) * scale.
#include "passes/convert/quant_to_math/lowering.h"

#include <math.h>

//===--- Types --------------------------------------------------------------------------------===//

MlirType qo_math_storage(MlirContext context, qo_quantization type) {
  return type.is_signed ? qo_int_type(context, type.bits)
                        : mlirIntegerTypeUnsignedGet(context, (unsigned)type.bits);
}

bool qo_math_is_all_i32(qo_quantization type) {
  return type.storage_min == INT32_MIN && type.storage_max == INT32_MAX;
}

bool qo_math_fits_i32(qo_quantization type) { return type.storage_max <= INT32_MAX; }

bool qo_math_same_scale(double a, double b) { return fabs(a / b - 1) <= 0x1p-22; }

bool qo_math_same_meaning(qo_quantization a, qo_quantization b) {
  if (a.axis != b.axis || a.count != b.count) return false;
  for (int64_t i = 0; i < a.count; ++i)
    if (a.zero_points[i] != b.zero_points[i] || !qo_math_same_scale(a.scales[i], b.scales[i]))
      return false;
  return true;
}

// Floats of 16 bits could not hold the levels.
static MlirType working_type(qo_builder *b, MlirType real) {
  return qo_bit_width(real) > 32 ? qo_element_type(real) : qo_f32_type(b->context);
}

//===--- Parameters ---------------------------------------------------------------------------===//

static MlirValue build_numbers(qo_builder *b, qo_quantization type, MlirType element,
                               const double *numbers) {
  qo_dims shape = type.axis < 0 ? QO_NO_DIMS : QO_DIMS(type.count);
  return qo_emit_constant(b, qo_dense_floats_attr(qo_tensor_type(shape, element), numbers));
}

static MlirValue build_scales(qo_builder *b, qo_quantization type, MlirType real) {
  return build_numbers(b, type, working_type(b, real), type.scales);
}

MlirValue qo_math_zero_points(qo_builder *b, qo_quantization type, MlirType element) {
  double *numbers = QO_NEW(b->arena, double, type.count);
  for (int64_t i = 0; i < type.count; ++i) numbers[i] = (double)type.zero_points[i];
  return build_numbers(b, type, element, numbers);
}

//===--- Storing ------------------------------------------------------------------------------===//

typedef struct {
  MlirValue min, max;
} limits;

static limits build_limits(qo_builder *b, qo_quantization type, MlirType element) {
  MlirValue min = qo_emit_scalar(b, element, (double)type.storage_min);
  return (limits){min, qo_emit_scalar(b, element, (double)type.storage_max)};
}

static MlirValue clamp(qo_builder *b, MlirValue x, limits range) {
  return qo_emit(b, "clamp", qo_type(x), QO_VALUES(range.min, x, range.max), QO_NO_ATTRS);
}

static MlirValue round_to(qo_builder *b, MlirValue x, MlirType integer) {
  if (qo_is_float(qo_type(x))) x = qo_emit_unary(b, "round_nearest_even", x);
  // TensorFlow writes this convert even where it changes nothing.
  return qo_emit(b, "convert", qo_with_element_type(qo_type(x), integer), QO_VALUES(x),
                 QO_NO_ATTRS);
}

MlirValue qo_math_store(qo_builder *b, MlirValue levels, qo_quantization to) {
  if (!qo_math_is_all_i32(to)) levels = clamp(b, levels, build_limits(b, to, qo_type(levels)));
  return round_to(b, levels, qo_math_storage(b->context, to));
}

//===--- Between floats and integers ----------------------------------------------------------===//

// x -> round(clamp(x / scale + zero point))
MlirValue qo_math_quantize(qo_builder *b, MlirValue x, qo_quantization to) {
  MlirType real = working_type(b, qo_type(x));
  MlirValue scales = build_scales(b, to, real);
  MlirValue zero_points = qo_math_zero_points(b, to, real);
  limits range = build_limits(b, to, real);
  x = qo_emit_chlo(b, "divide", qo_emit_convert(b, x, real), scales, to.axis);
  x = qo_emit_chlo(b, "add", x, zero_points, to.axis);
  return round_to(b, clamp(b, x, range), qo_math_storage(b->context, to));
}

static MlirValue apply_scales(qo_builder *b, MlirValue centered, MlirValue scales, qo_stored x) {
  return qo_emit_convert(b, qo_emit_chlo(b, "multiply", centered, scales, x.type.axis),
                         x.expressed);
}

// x -> float(x - zero point) * scale
MlirValue qo_math_dequantize(qo_builder *b, qo_stored x) {
  MlirType wide = qo_int_type(b->context, qo_math_fits_i32(x.type) ? 32 : 64);
  MlirValue scales = build_scales(b, x.type, x.expressed);
  MlirValue zero_points = qo_math_zero_points(b, x.type, wide);
  MlirValue centered =
      qo_emit_chlo(b, "subtract", round_to(b, x.value, wide), zero_points, x.type.axis);
  return apply_scales(b, qo_emit_convert(b, centered, qo_type(scales)), scales, x);
}

// A number for each block, repeated for each element of `w`.
static MlirValue spread_over_blocks(qo_builder *b, qo_quantization type, const double *numbers,
                                    MlirValue w) {
  qo_dims shape = qo_value_shape(w), split = QO_NO_DIMS, axes = QO_NO_DIMS, grid = QO_NO_DIMS;
  for (int64_t i = 0; i < shape.count; ++i) {
    if (type.grid.at[i] > 1) {
      qo_dims_push(&axes, split.count);
      qo_dims_push(&split, type.grid.at[i]);
      qo_dims_push(&grid, type.grid.at[i]);
    }
    if (type.grid.at[i] != shape.at[i]) qo_dims_push(&split, shape.at[i] / type.grid.at[i]);
  }
  MlirType element = qo_element_type(qo_type(w));
  MlirValue each =
      qo_emit_constant(b, qo_dense_floats_attr(qo_tensor_type(grid, element), numbers));
  return qo_emit_reshape(
      b, qo_emit_broadcast(b, each, axes, qo_tensor_type(split, element), (MlirValue){0}), shape);
}

static MlirValue dequantize_blocks(qo_builder *b, qo_quantization type, MlirValue w) {
  double *zero_points = QO_NEW(b->arena, double, type.count);
  for (int64_t i = 0; i < type.count; ++i) zero_points[i] = (double)type.zero_points[i];
  if (qo_has_zero_point(type))
    w = qo_emit_binary(b, "subtract", w, spread_over_blocks(b, type, zero_points, w));
  return qo_emit_binary(b, "multiply", w, spread_over_blocks(b, type, type.scales, w));
}

// w -> (float(optimization_barrier(w)) - zero point) * scale
MlirValue qo_math_dequantize_weights(qo_builder *b, qo_stored weights) {
  MlirType real = working_type(b, weights.expressed);
  MlirValue w = qo_build_unary(b, "stablehlo.optimization_barrier", weights.value);
  if (weights.type.block.count > 0)
    return qo_emit_convert(b, dequantize_blocks(b, weights.type, qo_emit_convert(b, w, real)),
                           weights.expressed);
  MlirValue scales = build_scales(b, weights.type, real);
  MlirValue zero_points = qo_math_zero_points(b, weights.type, real);
  w = qo_emit_convert(b, w, real);
  if (qo_has_zero_point(weights.type))
    w = qo_emit_chlo(b, "subtract", w, zero_points, weights.type.axis);
  return apply_scales(b, w, scales, weights);
}

//===--- Between two quantized types ----------------------------------------------------------===//

// Dequantizing and quantizing merged into one step: x * ratio + offset
typedef struct {
  double ratio, offset;
} merged_step;

static merged_step merge(qo_quantization from, qo_quantization to, int64_t channel) {
  int64_t source = channel % from.count, target = channel % to.count;
  double ratio = from.scales[source] / to.scales[target];
  return (merged_step){ratio,
                       (double)to.zero_points[target] - (double)from.zero_points[source] * ratio};
}

// Whether the merged step rounds every stored value as the two steps of the specification do. A
// deep model magnifies the few that come out on the other side of a half.
static bool merging_is_exact(qo_quantization from, qo_quantization to) {
  if (from.bits > 8) return false;
  for (int64_t channel = 0; channel < QO_MAX(from.count, to.count); ++channel) {
    int64_t source = channel % from.count, target = channel % to.count;
    merged_step step = merge(from, to, channel);
    for (int64_t x = from.storage_min; x <= from.storage_max; ++x) {
      float real = (float)(x - from.zero_points[source]) * (float)from.scales[source];
      float level = real / (float)to.scales[target] + (float)to.zero_points[target];
      float scaled = (float)x * (float)step.ratio;
      if (rintf(level) != rintf(scaled + (float)step.offset)) return false;
    }
  }
  return true;
}

// The levels of `to`, neither rounded nor clamped: x -> float(x) * ratio + offset
static MlirValue rescale(qo_builder *b, qo_stored x, qo_quantization to) {
  qo_quantization finer = to.axis >= 0 ? to : x.type;
  double *ratios = QO_NEW(b->arena, double, finer.count);
  double *offsets = QO_NEW(b->arena, double, finer.count);
  bool has_offset = false;
  for (int64_t i = 0; i < finer.count; ++i) {
    merged_step step = merge(x.type, to, i);
    ratios[i] = step.ratio;
    offsets[i] = step.offset;
    has_offset |= step.offset != 0;
  }
  MlirType real = working_type(b, x.expressed);
  MlirValue y = qo_emit_convert(b, x.value, real);
  y = qo_emit_chlo(b, "multiply", y, build_numbers(b, finer, real, ratios), finer.axis);
  if (!has_offset) return y;
  return qo_emit_chlo(b, "add", y, build_numbers(b, finer, real, offsets), finer.axis);
}

MlirValue qo_math_rescale_to_i32(qo_builder *b, qo_stored x, qo_quantization to) {
  MlirValue levels = qo_math_same_meaning(x.type, to) ? x.value : rescale(b, x, to);
  return round_to(b, levels, qo_int_type(b->context, 32));
}

MlirValue qo_math_requantize(qo_builder *b, qo_stored x, qo_quantization to) {
  if (qo_math_same_meaning(x.type, to) && x.type.storage_min >= to.storage_min &&
      x.type.storage_max <= to.storage_max)
    return round_to(b, x.value, qo_math_storage(b->context, to));
  if (!qo_is_f32(x.expressed) || !merging_is_exact(x.type, to))
    return qo_math_quantize(b, qo_math_dequantize(b, x), to);
  return qo_math_store(b, rescale(b, x, to), to);
}
