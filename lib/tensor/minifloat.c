#include "lib/tensor/minifloat.h"

#include <math.h>

// What a format does with the codes that IEEE 754 sets aside.
typedef enum {
  AS_IEEE,        // The highest exponent holds the infinities and NaNs.
  NAN_IS_HIGHEST, // No infinities; only the highest magnitude is NaN.
  NAN_IS_MINUS_ZERO,
  ALL_FINITE,
  POWERS_OF_TWO, // No sign, zero or infinity; the highest code is NaN.
} special_codes;

typedef struct {
  int exponent_bits, mantissa_bits, bias;
  special_codes specials;
} format;

static const format formats[] = {
    [QO_F4E2M1FN] = {2, 1, 1, ALL_FINITE},
    [QO_F8E3M4] = {3, 4, 3, AS_IEEE},
    [QO_F8E4M3] = {4, 3, 7, AS_IEEE},
    [QO_F8E4M3B11FNUZ] = {4, 3, 11, NAN_IS_MINUS_ZERO},
    [QO_F8E4M3FN] = {4, 3, 7, NAN_IS_HIGHEST},
    [QO_F8E4M3FNUZ] = {4, 3, 8, NAN_IS_MINUS_ZERO},
    [QO_F8E5M2] = {5, 2, 15, AS_IEEE},
    [QO_F8E5M2FNUZ] = {5, 2, 16, NAN_IS_MINUS_ZERO},
    [QO_F8E8M0FNU] = {8, 0, 127, POWERS_OF_TWO},
};

// Beyond the byte for a format without a sign.
static int sign_bit(const format *f) { return 1 << (f->exponent_bits + f->mantissa_bits); }

static int highest_finite(const format *f) {
  int highest = sign_bit(f) - 1;
  if (f->specials == AS_IEEE) return highest - (1 << f->mantissa_bits);
  return f->specials == NAN_IS_HIGHEST || f->specials == POWERS_OF_TWO ? highest - 1 : highest;
}

static double value_of(int magnitude, const format *f) {
  if (f->specials == POWERS_OF_TWO) return ldexp(1, magnitude - f->bias);
  int one = 1 << f->mantissa_bits, exponent = magnitude / one, fraction = magnitude % one;
  return ldexp(exponent > 0 ? one + fraction : fraction,
               QO_MAX(exponent, 1) - f->bias - f->mantissa_bits);
}

float qo_minifloat_decode(uint8_t code, qo_dtype dtype) {
  const format *f = &formats[dtype];
  if (f->specials == NAN_IS_MINUS_ZERO && code == sign_bit(f)) return NAN;
  int magnitude = code % sign_bit(f), excess = magnitude - highest_finite(f);
  float value = (float)value_of(QO_MIN(magnitude, highest_finite(f)), f);
  if (excess > 0) value = f->specials == AS_IEEE && excess == 1 ? INFINITY : NAN;
  return code & sign_bit(f) ? -value : value;
}

// The code of a finite `x` >= 0, as if the exponents had no upper end.
static int nearest_magnitude(double x, const format *f) {
  int lowest_exponent = f->specials == POWERS_OF_TWO ? -f->bias : 1 - f->bias;
  int exponent = x > 0 ? QO_MAX(ilogb(x), lowest_exponent) : lowest_exponent;
  // A significand that rounds up to 2 carries into the exponent.
  int significand = (int)rint(ldexp(x, f->mantissa_bits - exponent));
  return QO_MAX((exponent + f->bias - 1) * (1 << f->mantissa_bits) + significand, 0);
}

static int nan_code(int sign, const format *f) {
  switch (f->specials) {
  case AS_IEEE: return sign | (highest_finite(f) + 1) | 1 << (f->mantissa_bits - 1);
  case NAN_IS_MINUS_ZERO: return sign_bit(f);
  case ALL_FINITE: return 0;
  default: return sign | (highest_finite(f) + 1);
  }
}

uint8_t qo_minifloat_encode(double x, qo_dtype dtype) {
  const format *f = &formats[dtype];
  int sign = signbit(x) ? sign_bit(f) : 0;
  if (isnan(x) || (f->specials == POWERS_OF_TWO && x <= 0)) return (uint8_t)nan_code(sign, f);
  int overflow = highest_finite(f) + 1;
  int magnitude = isinf(x) ? overflow : QO_MIN(nearest_magnitude(fabs(x), f), overflow);
  if (magnitude == overflow && f->specials == ALL_FINITE) --magnitude;
  if (magnitude == overflow && f->specials != AS_IEEE) return (uint8_t)nan_code(sign, f);
  return (uint8_t)(magnitude == 0 && f->specials == NAN_IS_MINUS_ZERO ? 0 : sign | magnitude);
}

int qo_minifloat_order(uint8_t code, qo_dtype dtype) {
  const format *f = &formats[dtype];
  if (f->specials == NAN_IS_MINUS_ZERO && code == sign_bit(f)) return code;
  return code & sign_bit(f) ? -1 - code % sign_bit(f) : code;
}

int qo_minifloat_mantissa_bits(qo_dtype dtype) { return formats[dtype].mantissa_bits; }

double qo_minifloat_highest(qo_dtype dtype) {
  const format *f = &formats[dtype];
  return f->specials == AS_IEEE ? INFINITY : value_of(highest_finite(f), f);
}

double qo_minifloat_lowest(qo_dtype dtype) {
  const format *f = &formats[dtype];
  return f->specials == POWERS_OF_TWO ? value_of(0, f) : -qo_minifloat_highest(dtype);
}
