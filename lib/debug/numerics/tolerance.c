#include "lib/debug/numerics/tolerance.h"

#include "lib/tensor/dtype.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

// Enough for a sum of thousands of products in another order. The 16-bit types sum in f32.
static double relative_error(qo_dtype dtype) {
  if (qo_dtype_is_minifloat(dtype)) return ldexp(1, -(int)qo_dtype_mantissa_bits(dtype));
  switch (qo_dtype_of_parts(dtype)) {
  case QO_F16: return 4 * 0x1p-10;
  case QO_BF16: return 4 * 0x1p-7;
  case QO_F32: return 64 * FLT_EPSILON;
  case QO_F64: return 64 * DBL_EPSILON;
  default: return 0;
  }
}

// An element near zero has the error of the terms that cancelled in it, for which the tensor's
// largest magnitude stands. But a mask such as -1e9 must not excuse everything, so that magnitude
// counts only up to 2^OUTLIER_BITS times the lower quartile, except for elements beyond that.
enum { OUTLIER_BITS = 12, EXPONENT_COUNT = 2 * DBL_MAX_EXP, EXPONENT_BIAS = DBL_MAX_EXP - 1 };

typedef struct {
  double usual, largest;
} magnitudes;

static magnitudes magnitudes_of(qo_tensor *x) {
  int64_t counts[EXPONENT_COUNT] = {0}, total = 0;
  double largest = 0;
  // This loop takes most of the time on a large model.
  const float *floats = x->dtype == QO_F32 ? qo_tensor_data(x) : NULL;
  for (int64_t i = 0; i < x->count; ++i) {
    double value =
        floats ? fabsf(floats[i]) : hypot(qo_tensor_double(x, i), qo_tensor_imaginary(x, i));
    if (!isfinite(value)) continue;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    largest = QO_MAX(largest, value);
    counts[bits >> (DBL_MANT_DIG - 1)] += bits != 0;
    total += bits != 0;
  }
  int quartile = 0;
  for (int64_t below = counts[0]; 4 * below < total;) below += counts[++quartile];
  return (magnitudes){fmin(largest, ldexp(1, quartile - EXPONENT_BIAS + OUTLIER_BITS)), largest};
}

double qo_magnitude_of(qo_tensor *x) { return magnitudes_of(x).usual; }

qo_tolerance qo_tolerance_of(qo_tensor *x) {
  double relative = relative_error(x->dtype);
  if (relative == 0) return (qo_tolerance){0};
  // Below its smallest normal number, a type has fewer digits.
  double least = x->dtype == QO_F16 ? 0x1p-14 : FLT_MIN;
  magnitudes m = magnitudes_of(x);
  return (qo_tolerance){relative, relative * fmax(m.usual, least), m.usual, relative * m.largest};
}

static double allowed_error(qo_tolerance tolerance, double x) {
  double among_outliers = fabs(x) > tolerance.outliers_from ? tolerance.absolute_of_outliers : 0;
  return tolerance.relative * fabs(x) + QO_MAX(tolerance.absolute, among_outliers);
}

static double part_distance(double allowed, double a, double b) {
  if (a == b || (!isfinite(a) && !isfinite(b) && (isnan(a) || isnan(b)))) return 0;
  double distance = fabs(a - b) / allowed;
  return isnan(distance) ? INFINITY : distance;
}

double qo_element_distance(qo_tolerance tolerance, qo_tensor *x, qo_tensor *other, int64_t index) {
  if (qo_dtype_is_integer(x->dtype) && x->dtype == other->dtype) // A double is too short for them.
    return qo_tensor_int(x, index) == qo_tensor_int(other, index) ? 0 : INFINITY;
  // Both parts of a complex number have the error of the whole.
  double real = qo_tensor_double(x, index), imaginary = qo_tensor_imaginary(x, index);
  double allowed = allowed_error(
      tolerance, hypot(isfinite(real) ? real : 0, isfinite(imaginary) ? imaginary : 0));
  return fmax(part_distance(allowed, real, qo_tensor_double(other, index)),
              part_distance(allowed, imaginary, qo_tensor_imaginary(other, index)));
}

// The same result as element by element, in a fraction of the time.
static double distance_of_floats(qo_tolerance tolerance, const float *x, const float *other,
                                 int64_t count) {
  double largest = 0;
  for (int64_t i = 0; i < count && largest <= 1; ++i) {
    double allowed = allowed_error(tolerance, x[i]);
    double error = fabs((double)x[i] - other[i]);
    if (!(error <= largest * allowed) || isinf(allowed))
      largest = fmax(largest, part_distance(allowed, x[i], other[i]));
  }
  return largest;
}

double qo_distance(qo_tolerance tolerance, qo_tensor *x, qo_tensor *other) {
  if (x->count == 0 || (x->dtype == other->dtype && memcmp(qo_tensor_data(x), qo_tensor_data(other),
                                                           (size_t)qo_tensor_bytes(x)) == 0))
    return 0;
  if (x->dtype == QO_F32 && other->dtype == QO_F32)
    return distance_of_floats(tolerance, qo_tensor_data(x), qo_tensor_data(other), x->count);
  double largest = 0;
  for (int64_t i = 0; i < x->count && largest <= 1; ++i)
    largest = fmax(largest, qo_element_distance(tolerance, x, other, i));
  return largest;
}

const char *qo_describe_difference(qo_arena *arena, qo_tensor *before, qo_tensor *after) {
  if (!qo_dims_equal(before->shape, after->shape))
    return qo_arena_printf(arena, "was a %s and is now a %s", qo_tensor_format_type(before).text,
                           qo_tensor_format_type(after).text);
  if (qo_distance((qo_tolerance){0}, before, after) == 0) return NULL;
  qo_tolerance tolerance = qo_tolerance_of(before);
  if (qo_distance(tolerance, before, after) <= 1) return NULL;
  int64_t first = 0, count = 0;
  for (int64_t i = 0; i < before->count; ++i)
    if (qo_element_distance(tolerance, before, after, i) > 1 && count++ == 0) first = i;
  const char *values =
      qo_arena_printf(arena, "was %s and is now %s", qo_tensor_format_element(before, first).text,
                      qo_tensor_format_element(after, first).text);
  if (before->shape.count == 0) return values;
  return qo_arena_printf(arena, "%s at %s (%" PRId64 " of %" PRId64 " elements)", values,
                         qo_dims_format(qo_tensor_coordinates(before, first)).text, count,
                         before->count);
}
