#include "dialects/tfl/levels.h"

#include "lib/quant/accumulator.h"
#include "lib/tensor/range.h"

#include <math.h>

bool qo_tfl_has_levels(MlirType type) {
  return qo_is_per_tensor(type) && (qo_bit_width(type) == 8 || qo_bit_width(type) == 16);
}

qo_tfl_levels qo_tfl_levels_of(qo_eval *e, MlirType type) {
  const qo_codec *codec = qo_tfl_has_levels(type) ? qo_eval_codec(e, type) : NULL;
  if (!codec) {
    qo_eval_error(e, "%s is not quantized per tensor in 8 or 16 bits", qo_type_text(type));
    return (qo_tfl_levels){.scale = 1, .storage = QO_I8};
  }
  qo_int_range range = qo_dtype_range(codec->storage);
  int64_t zero_point = QO_MAX(range.low, QO_MIN(codec->of.zero_points[0], range.high));
  return (qo_tfl_levels){(float)codec->of.scales[0], (int32_t)zero_point, (int32_t)range.low,
                         (int32_t)range.high, codec->storage};
}

qo_tfl_levels qo_tfl_input_levels(qo_eval *e, MlirOperation op, int64_t operand) {
  return qo_tfl_levels_of(e, qo_operand_type(op, operand));
}

qo_tfl_levels qo_tfl_output_levels(qo_eval *e, MlirOperation op) {
  return qo_tfl_levels_of(e, qo_result_type(op, 0));
}

int32_t qo_tfl_level_of(float real, qo_tfl_levels levels) {
  float level = roundf(real / levels.scale) + (float)levels.zero_point;
  return (int32_t)fminf(fmaxf(level, (float)levels.lowest), (float)levels.highest);
}

qo_tensor *qo_tfl_quantize(qo_eval *e, MlirOperation op, int64_t index, qo_tensor *real) {
  qo_workspace *ws = e->ws;
  const qo_codec *to = qo_eval_codec(e, qo_result_type(op, index));
  qo_tensor *x = qo_convert(ws, real, QO_F32);
  if (!to || !x) return NULL;
  qo_tensor *scales = qo_spread_parameters(ws, qo_convert(ws, to->scales, QO_F32), &to->of, x);
  qo_tensor *zero_points =
      qo_spread_parameters(ws, qo_convert(ws, to->zero_points, QO_F32), &to->of, x);
  qo_tensor *steps = qo_unary(ws, QO_ROUND_AWAY, qo_divide(ws, x, scales));
  // Weights are quantized before they reach a file, so their narrow range holds.
  return qo_convert(ws,
                    qo_clamp(ws, qo_scalar_int(ws, QO_F32, to->of.storage_min),
                             qo_add(ws, steps, zero_points),
                             qo_scalar_int(ws, QO_F32, to->of.storage_max)),
                    to->storage);
}

qo_tensor *qo_tfl_rescale(qo_workspace *ws, qo_tensor *x, double ratio) {
  qo_multiplier m = qo_multiplier_of(ratio);
  return qo_apply_multipliers(ws, x, qo_scalar_int(ws, QO_I32, m.fraction),
                              qo_scalar_int(ws, QO_I32, m.exponent));
}

qo_tensor *qo_tfl_store(qo_workspace *ws, qo_tensor *steps, qo_tfl_levels levels) {
  qo_tensor *x = qo_add(ws, steps, qo_scalar_int(ws, QO_I32, levels.zero_point));
  return qo_convert(ws,
                    qo_clamp(ws, qo_scalar_int(ws, QO_I32, levels.lowest), x,
                             qo_scalar_int(ws, QO_I32, levels.highest)),
                    levels.storage);
}

qo_tfl_levels qo_tfl_activated_levels(qo_eval *e, MlirOperation op) {
  qo_tfl_levels whole = qo_tfl_output_levels(e, op), clipped = whole;
  float low, high;
  qo_tfl_activation_bounds(op, &low, &high);
  clipped.lowest = qo_tfl_level_of(low, whole);
  clipped.highest = qo_tfl_level_of(high, whole);
  return clipped;
}

bool qo_tfl_return_steps(qo_eval *e, MlirOperation op, qo_tensor *steps) {
  return qo_return(e, qo_tfl_store(e->ws, steps, qo_tfl_activated_levels(e, op)));
}

//===--- Products of real values --------------------------------------------------------------===//

qo_tensor *qo_tfl_dense_product(qo_eval *e, MlirOperation op QO_UNUSED, qo_tensor *x,
                                qo_tensor *weights, qo_dtype dtype) {
  return qo_matmul(e->ws, x, weights, false, true, dtype);
}

// Fills `steps` with the levels of `x` less their zero point, and returns their scale.
static float quantize_row(const float *x, int64_t count, bool is_asymmetric, int16_t *steps) {
  float low = 0, high = 0;
  for (int64_t i = 0; i < count; ++i) {
    low = fminf(low, x[i]);
    high = fmaxf(high, x[i]);
  }
  if (low == high) high = 1;
  float largest = fmaxf(-low, high), scale = largest / 127, gain = 127 / largest;
  float zero_point = 0, lowest = -127;
  if (is_asymmetric) {
    double step = ((double)high - low) / 255;
    bool is_low_nearer = 128 - low / step < 127 + high / step;
    zero_point =
        (float)round(fmin(fmax(is_low_nearer ? -128 - low / step : 127 - high / step, -128), 127));
    scale = (float)step;
    gain = 1 / scale;
    lowest = -128;
  }
  for (int64_t i = 0; i < count; ++i)
    steps[i] = (int16_t)(fminf(fmaxf(roundf(zero_point + x[i] * gain), lowest), 127) - zero_point);
  return scale;
}

qo_tensor *qo_tfl_weigh(qo_eval *e, MlirOperation op, qo_tfl_product *product, qo_tensor *x,
                        int64_t weights, qo_tfl_dynamic_range range) {
  qo_workspace *ws = e->ws;
  MlirType type = qo_operand_type(op, weights);
  if (!x) return NULL;
  if (!qo_is_quantized(type) || qo_is_per_block(type) || qo_bit_width(type) > 8 ||
      x->dtype != QO_F32 || x->count == 0)
    return product(e, op, x, qo_input_dequantized(e, weights), x->dtype);

  qo_dims rows = x->shape;
  for (int64_t i = QO_MAX(rows.count - range.shared_axes, 0); i < rows.count; ++i) rows.at[i] = 1;
  qo_tensor *steps = qo_tensor_new(ws, QO_I16, x->shape), *scales = qo_tensor_new(ws, QO_F32, rows);
  const qo_codec *codec = qo_eval_codec(e, type);
  if (!steps || !scales || !codec || !qo_compute(ws, x)) return NULL;
  int64_t length = x->count / scales->count;
  for (int64_t i = 0; i < scales->count; ++i)
    ((float *)qo_tensor_data(scales))[i] =
        quantize_row((float *)qo_tensor_data(x) + i * length, length, range.is_asymmetric,
                     (int16_t *)qo_tensor_data(steps) + i * length);
  bool fits = qo_sums_surely_fit(QO_REACH_OF_BYTES, qo_reach_of(codec->of), range.depth);
  qo_tensor *sums = product(e, op, steps, qo_input_centered(e, weights), fits ? QO_I32 : QO_I64);
  if (!fits) sums = qo_narrow_sums(ws, sums);
  return qo_multiply(ws, qo_convert(ws, sums, QO_F32),
                     qo_multiply(ws, scales, qo_convert(ws, codec->scales, QO_F32)));
}
