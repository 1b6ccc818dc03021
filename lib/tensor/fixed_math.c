#include "lib/tensor/fixed_math.h"

#include "lib/tensor/fixed_point.h"
#include "lib/tensor/loops.h"

#include <math.h>

//===--- Numbers of 16 or 32 bits -------------------------------------------------------------===//

static int32_t highest(int bits) { return (int32_t)((INT64_C(1) << (bits - 1)) - 1); }

int32_t qo_fixed_saturate(int64_t x, int bits) {
  return (int32_t)QO_MAX(-(int64_t)highest(bits) - 1, QO_MIN(x, highest(bits)));
}

int32_t qo_fixed_shift(int64_t x, int exponent, int bits) {
  if (exponent >= 0)
    return qo_fixed_saturate(qo_fixed_saturate(x, 32) * (INT64_C(1) << QO_MIN(exponent, 31)), bits);
  int distance = QO_MIN(-exponent, 62);
  int64_t half = INT64_C(1) << (distance - 1);
  return qo_fixed_saturate(x < 0 ? -((half - x) >> distance) : (half + x) >> distance, bits);
}

int32_t qo_fixed_multiply(int32_t a, int32_t b, int bits) {
  return qo_fixed_saturate(((int64_t)a * b + (INT64_C(1) << (bits - 2))) >> (bits - 1), bits);
}

// A constant of 16 bits is rounded from the one of 32.
static int32_t constant(double value, int whole_bits, int bits) {
  return qo_fixed_shift(llround(value * (double)(INT64_C(1) << (31 - whole_bits))), bits - 32,
                        bits);
}

// For x in [-1/4, 0): Taylor's series around -1/8, to the fourth power.
static int32_t exp_near_zero(int32_t x, int bits) {
  int32_t d = x + (1 << (bits - 4)), d2 = qo_fixed_multiply(d, d, bits);
  int32_t d3 = qo_fixed_multiply(d2, d, bits), d4 = qo_fixed_multiply(d2, d2, bits);
  int32_t thirds =
      qo_fixed_multiply(qo_fixed_shift(d4, -2, bits) + d3, constant(1.0 / 3, 0, bits), bits);
  int32_t series = d + qo_fixed_shift(thirds + d2, -1, bits);
  int32_t centre = constant(exp(-0.125), 0, bits);
  return qo_fixed_saturate((int64_t)centre + qo_fixed_multiply(centre, series, bits), bits);
}

// x is a small remainder less a sum of powers of two, each of which contributes a factor.
int32_t qo_fixed_exp_of_negative(int32_t x, qo_fixed_format format) {
  int bits = format.bits, fraction_bits = bits - 1 - format.whole_bits;
  if (x == 0) return highest(bits);
  if (x < -(INT64_C(32) << fraction_bits)) return 0;
  int32_t quarter = 1 << (fraction_bits - 2), remainder = (x & (quarter - 1)) - quarter;
  int32_t result = exp_near_zero(qo_fixed_shift(remainder, format.whole_bits, bits), bits);
  int64_t powers = (int64_t)remainder - x;
  for (int k = -2; k < QO_MIN(format.whole_bits, 5); ++k)
    if (powers >> (fraction_bits + k) & 1)
      result = qo_fixed_multiply(result, constant(exp(-ldexp(1, k)), 0, bits), bits);
  return result;
}

// 2 / (1 + x) with two whole bits, by three of Newton's steps from a linear guess.
static int32_t two_over_one_plus(int32_t x, int bits) {
  int32_t divisor = (int32_t)(((int64_t)x + highest(bits) + 1) / 2), one = 1 << (bits - 3);
  int32_t y = constant(48.0 / 17, 2, bits) +
              qo_fixed_multiply(divisor, constant(-32.0 / 17, 2, bits), bits);
  for (int step = 0; step < 3; ++step) {
    int32_t miss = one - qo_fixed_multiply(divisor, y, bits);
    y += qo_fixed_shift(qo_fixed_multiply(y, miss, bits), 2, bits);
  }
  return y;
}

int32_t qo_fixed_inverse_of_one_plus(int32_t x, int bits) {
  return qo_fixed_shift(two_over_one_plus(x, bits), 1, bits);
}

int32_t qo_fixed_logistic(int32_t x, qo_fixed_format format) {
  if (x == 0) return 1 << (format.bits - 2);
  int32_t above =
      qo_fixed_inverse_of_one_plus(qo_fixed_exp_of_negative(x > 0 ? -x : x, format), format.bits);
  return x > 0 ? above : highest(format.bits) - above;
}

// tanh |x| = 2 / (1 + exp(-2 |x|)) - 1. One more whole bit doubles x.
int32_t qo_fixed_tanh(int32_t x, qo_fixed_format format) {
  int bits = format.bits;
  if (x == 0) return 0;
  int32_t decay =
      qo_fixed_exp_of_negative(x > 0 ? -x : x, (qo_fixed_format){bits, format.whole_bits + 1});
  int32_t above = qo_fixed_shift(two_over_one_plus(decay, bits) - (1 << (bits - 3)), 2, bits);
  return x > 0 ? above : -above;
}

//===--- Multipliers --------------------------------------------------------------------------===//

qo_multiplier qo_multiplier_of(double ratio) {
  int exponent;
  double bounded = fmax(-INT32_MAX, fmin(ratio, INT32_MAX));
  int64_t fraction = llround(ldexp(frexp(bounded, &exponent), 31));
  if (fraction > INT32_MAX) {
    fraction /= 2;
    ++exponent;
  }
  return exponent < -31 ? (qo_multiplier){0, 0} : (qo_multiplier){(int32_t)fraction, exponent};
}

// Powers of four bring x into [2^27, 2^29). Five of Newton's steps follow, with three whole bits.
qo_multiplier qo_inverse_root_multiplier(int32_t x) {
  if (x <= 1) return (qo_multiplier){INT32_MAX, 0};
  int32_t exponent = -11;
  for (; x >= 1 << 29; x /= 4) --exponent;
  for (; x < 1 << 27; x *= 4) ++exponent;
  int32_t half_x = qo_fixed_shift(x >> 1, -1, 32), y = 1 << 28;
  for (int step = 0; step < 5; ++step) {
    int32_t cube = qo_fixed_shift(qo_fixed_multiply(qo_fixed_multiply(y, y, 32), y, 32), 6, 32);
    y = qo_fixed_shift(
        (int64_t)qo_fixed_multiply(3 << 27, y, 32) - qo_fixed_multiply(half_x, cube, 32), 3, 32);
  }
  y = qo_fixed_multiply(y, constant(M_SQRT1_2, 0, 32), 32);
  return exponent > 0 ? (qo_multiplier){qo_fixed_shift(y, exponent, 32), 0}
                      : (qo_multiplier){y, exponent};
}

// Without branches, so that it vectorizes.
static inline int32_t multiply_32(int32_t x, int32_t fraction, int32_t exponent) {
  int32_t left = QO_MAX(exponent, 0), right = QO_MAX(-exponent, 0);
  int32_t high = (int32_t)(((int64_t)(int32_t)((uint32_t)x << left) * fraction + (1 << 30)) >> 31);
  int32_t mask = (int32_t)((UINT32_C(1) << right) - 1);
  int32_t largest_dropped = (mask >> 1) - (high >> 31);
  return (high >> right) + ((high & mask) > largest_dropped ? 1 : 0);
}

static inline int32_t multiply_64(int64_t x, int64_t fraction, int64_t exponent) {
  int64_t distance = QO_MAX(15 - exponent, 1), cut = QO_MIN((fraction + 0x8000) >> 16, 0x7FFF);
  return (int32_t)((int64_t)((uint64_t)x * (uint64_t)cut + (UINT64_C(1) << (distance - 1))) >>
                   distance);
}

int32_t qo_apply_multiplier(int32_t x, qo_multiplier m) {
  return multiply_32(x, m.fraction, QO_MAX(-31, QO_MIN(m.exponent, 31)));
}

// clang-format off
QO_HOT static QO_LOOP(apply_32, 3, int32_t, int32_t, multiply_32(a, b, c))
static QO_LOOP(apply_64, 3, int32_t, int64_t, multiply_64(a, b, c))

qo_tensor *qo_apply_multipliers(qo_workspace *ws, qo_tensor *x, qo_tensor *fractions,
                                qo_tensor *exponents) {
  // clang-format on
  qo_dtype lanes = x && x->dtype == QO_I64 ? QO_I64 : QO_I32;
  qo_elementwise narrow = {apply_32, QO_LANE_APPLY_MULTIPLIER}, wide = {apply_64};
  return qo_map_loop(ws, lanes == QO_I64 ? wide : narrow, QO_I32, 3,
                     (qo_tensor *[]){qo_convert(ws, x, lanes), qo_convert(ws, fractions, lanes),
                                     qo_convert(ws, exponents, lanes)});
}

// Above zero both roundings go up, and so come to one addition: with m = floor(x * fraction /
// 2^30), the result is (m + 1 + 2^distance) >> (distance + 1).
qo_tensor *qo_apply_multipliers_above_zero(qo_workspace *ws, qo_tensor *x, qo_tensor *fractions,
                                           qo_tensor *exponents) {
  if (!x || !exponents || x->dtype != QO_I32 ||
      !qo_range_within(qo_range_estimate(x), -(1 << 29), (1 << 29) - 1) ||
      !qo_range_within(qo_range_measure(ws, exponents), -29, -1))
    return qo_apply_multipliers(ws, x, fractions, exponents);
  qo_tensor *one = qo_scalar_int(ws, QO_I32, 1), *distances = qo_unary(ws, QO_NEGATE, exponents);
  qo_tensor *addends = qo_add(ws, qo_binary(ws, QO_SHIFT_LEFT, one, distances), one);
  return qo_multiply_high_and_shift(ws, qo_multiply(ws, x, qo_scalar_int(ws, QO_I32, 4)), fractions,
                                    qo_compute(ws, addends),
                                    qo_compute(ws, qo_add(ws, distances, one)));
}

//===--- Functions as tables ------------------------------------------------------------------===//

qo_tensor *qo_look_up(qo_workspace *ws, qo_tensor *table, qo_tensor *positions) {
  if (!qo_compute(ws, table) || !qo_compute(ws, positions)) return NULL;
  qo_tensor *result = qo_tensor_new(ws, table->dtype, positions->shape);
  if (!result) return NULL;
  const int32_t *at = qo_tensor_data(positions);
  const void *from = qo_tensor_data(table);
  void *to = qo_tensor_data(result);
  int64_t count = result->count;
  if (qo_dtype_size(table->dtype) == 1)
    for (int64_t i = 0; i < count; ++i) ((uint8_t *)to)[i] = ((const uint8_t *)from)[at[i]];
  else
    for (int64_t i = 0; i < count; ++i) ((uint16_t *)to)[i] = ((const uint16_t *)from)[at[i]];
  return result;
}

static int16_t knot(float level) { return (int16_t)fminf(fmaxf(level, INT16_MIN), INT16_MAX); }

// Each knot takes on half of the error in the middle of its segment.
void qo_curve_fill(qo_curve *curve, float (*function)(float), float low, float high, float range) {
  int64_t last = QO_COUNT(curve->knots) - 1;
  float step = (high - low) / (float)last, gain = 65536 / range;
  for (int64_t i = 0; i < last; ++i) {
    float x = low + (float)i * step, start = roundf(function(x) * gain);
    float chord = roundf((function(low + (float)(i + 1) * step) * gain + start) / 2);
    curve->knots[i] = knot(start - roundf((chord - roundf(function(x + step / 2) * gain)) / 2));
  }
  curve->knots[last] = knot(roundf(function(high) * gain));
}

int32_t qo_curve_at(const qo_curve *curve, int32_t x) {
  x = qo_fixed_saturate(x, 16);
  const int16_t *knots = &curve->knots[256 + (x >> 7)];
  return (int16_t)(knots[0] + (((int16_t)(knots[1] - knots[0]) * (x & 127) + 64) >> 7));
}
