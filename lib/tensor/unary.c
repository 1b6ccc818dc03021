// Elementwise functions of one operand.
#include "lib/tensor/complex.h"
#include "lib/tensor/half.h"
#include "lib/tensor/loops.h"
#include "lib/tensor/special.h"

#include <math.h>

// exp() for the range of f32, good to 1e-11. Unlike the C library's, it vectorizes.
static inline __attribute__((always_inline)) double exponential(double x) {
  x = x < -120 ? -120 : x;
  x = x > 120 ? 120 : x;
  // The sum leaves the nearest integer k in the low bits. Then exp(x) = 2^k * exp(r).
  double shifted = x * M_LOG2E + 0x1.8p52, r = x - (shifted - 0x1.8p52) * M_LN2;
  double high =
      1.0 / 120 + r * (1.0 / 720 + r * (1.0 / 5040 + r * (1.0 / 40320 + r * (1.0 / 362880))));
  double series = 1 + r * (1 + r * (1.0 / 2 + r * (1.0 / 6 + r * (1.0 / 24 + r * high))));
  return series * qo_f64_from_bits((qo_f64_bits(shifted) + 1023) << 52);
}

static inline __attribute__((always_inline)) double hyperbolic_tangent(double x) {
  double e = exponential(2 * x);
  return fabs(x) < 1e-5 ? x : (e - 1) / (e + 1);
}

static int64_t leading_zeros(int64_t x, int64_t bits) {
  return x ? __builtin_clzll(qo_low_bits(x, bits)) - (64 - bits) : bits;
}

#define F32(name, formula) QO_HOT static QO_LOOP(name##_f32, 1, float, float, formula)
#define F64(name, formula) static QO_LOOP(name##_f64, 1, double, double, formula)
#define I64(name, formula) static QO_LOOP(name##_i64, 1, int64_t, int64_t, formula)
#define PREDICATE(name, formula) static QO_LOOP(name##_f64, 1, uint8_t, double, formula)

// clang-format off
F32(abs, fabsf(a))
F32(negate, -a)
F32(ceil, ceilf(a))
F32(floor, floorf(a))
F32(truncate, truncf(a))
F32(round_even, rintf(a))
F32(round_away, truncf(a + copysignf(0x1.fffffep-2F, a)))
F32(sqrt, sqrtf(a))
F32(rsqrt, 1 / sqrtf(a)) // Rounded twice, so that folded constants equal TensorFlow's.
F32(exp, exponential(a))
F32(logistic, 1 / (1 + exponential(-a)))
F32(tanh, hyperbolic_tangent(a))

F64(abs, fabs(a))
F64(negate, -a)
F64(sign, a > 0 ? 1 : a < 0 ? -1 : a)
F64(ceil, ceil(a))
F64(floor, floor(a))
F64(truncate, trunc(a))
F64(round_even, rint(a))
F64(round_away, round(a))
F64(sqrt, sqrt(a))
F64(rsqrt, 1 / sqrt(a))
F64(cbrt, cbrt(a))
F64(exp, exp(a))
F64(expm1, expm1(a))
F64(log, log(a))
F64(log1p, log1p(a))
F64(logistic, 1 / (1 + exp(-a)))
F64(sin, sin(a))
F64(cos, cos(a))
F64(tan, tan(a))
F64(asin, asin(a))
F64(acos, acos(a))
F64(atan, atan(a))
F64(sinh, sinh(a))
F64(cosh, cosh(a))
F64(tanh, tanh(a))
F64(asinh, asinh(a))
F64(acosh, acosh(a))
F64(atanh, atanh(a))
F64(erf, erf(a))
F64(erfc, erfc(a))
F64(erf_inv, qo_erf_inv(a))
F64(lgamma, qo_lgamma(a))
F64(digamma, qo_digamma(a))
F64(bessel_i1e, qo_bessel_i1e(a))
PREDICATE(is_finite, fabs(a) < INFINITY)
PREDICATE(is_inf, fabs(a) == INFINITY)
PREDICATE(is_nan, isnan(a) != 0)

I64(abs, a < 0 ? -(uint64_t)a : (uint64_t)a)
I64(negate, -(uint64_t)a)
I64(sign, (a > 0) - (a < 0))
I64(not, ~a)
I64(popcount, __builtin_popcountll(qo_low_bits(a, qo_dtype_bits((qo_dtype)parameter))))
I64(leading_zeros, leading_zeros(a, qo_dtype_bits((qo_dtype)parameter)))
static QO_LOOP(sign_u64, 1, uint64_t, uint64_t, a != 0)
static QO_LOOP(not_i1, 1, uint8_t, uint8_t, a ^ 1)

static const qo_loops unary_loops[] = {
    [QO_ABS] = {"abs", .i64 = abs_i64, .f32 = abs_f32, .f64 = abs_f64},
    [QO_NEGATE] = {"negate", .i64 = negate_i64, .f32 = negate_f32, .f64 = negate_f64,
                   .f32_lane = QO_LANE_NEGATE_F32},
    [QO_SIGN] = {"sign", .i64 = sign_i64, .u64 = sign_u64, .f64 = sign_f64},
    [QO_CEIL] = {"ceil", .f32 = ceil_f32, .f64 = ceil_f64},
    [QO_FLOOR] = {"floor", .f32 = floor_f32, .f64 = floor_f64, .f32_lane = QO_LANE_FLOOR_F32},
    [QO_TRUNCATE] = {"truncate", .f32 = truncate_f32, .f64 = truncate_f64},
    [QO_ROUND_EVEN] = {"round", .f32 = round_even_f32, .f64 = round_even_f64,
                       .f32_lane = QO_LANE_ROUND_F32},
    [QO_ROUND_AWAY] = {"round", .f32 = round_away_f32, .f64 = round_away_f64},
    [QO_NOT] = {"not", .i1 = not_i1, .i64 = not_i64},
    [QO_POPCOUNT] = {"popcount", .i64 = popcount_i64},
    [QO_COUNT_LEADING_ZEROS] = {"count_leading_zeros", .i64 = leading_zeros_i64},
    [QO_IS_FINITE] = {"is_finite", .f64 = is_finite_f64},
    [QO_IS_INF] = {"is_inf", .f64 = is_inf_f64},
    [QO_IS_NAN] = {"is_nan", .f64 = is_nan_f64},
    [QO_SQRT] = {"sqrt", .f32 = sqrt_f32, .f64 = sqrt_f64},
    [QO_RSQRT] = {"rsqrt", .f32 = rsqrt_f32, .f64 = rsqrt_f64},
    [QO_CBRT] = {"cbrt", .f64 = cbrt_f64},
    [QO_EXP] = {"exp", .f32 = exp_f32, .f64 = exp_f64},
    [QO_EXPM1] = {"expm1", .f64 = expm1_f64},
    [QO_LOG] = {"log", .f64 = log_f64},
    [QO_LOG1P] = {"log1p", .f64 = log1p_f64},
    [QO_LOGISTIC] = {"logistic", .f32 = logistic_f32, .f64 = logistic_f64},
    [QO_SIN] = {"sin", .f64 = sin_f64},
    [QO_COS] = {"cos", .f64 = cos_f64},
    [QO_TAN] = {"tan", .f64 = tan_f64},
    [QO_ASIN] = {"asin", .f64 = asin_f64},
    [QO_ACOS] = {"acos", .f64 = acos_f64},
    [QO_ATAN] = {"atan", .f64 = atan_f64},
    [QO_SINH] = {"sinh", .f64 = sinh_f64},
    [QO_COSH] = {"cosh", .f64 = cosh_f64},
    [QO_TANH] = {"tanh", .f32 = tanh_f32, .f64 = tanh_f64},
    [QO_ASINH] = {"asinh", .f64 = asinh_f64},
    [QO_ACOSH] = {"acosh", .f64 = acosh_f64},
    [QO_ATANH] = {"atanh", .f64 = atanh_f64},
    [QO_ERF] = {"erf", .f64 = erf_f64},
    [QO_ERFC] = {"erfc", .f64 = erfc_f64},
    [QO_ERF_INV] = {"erf_inv", .f64 = erf_inv_f64},
    [QO_LGAMMA] = {"lgamma", .f64 = lgamma_f64},
    [QO_DIGAMMA] = {"digamma", .f64 = digamma_f64},
    [QO_BESSEL_I1E] = {"bessel_i1e", .f64 = bessel_i1e_f64},
};
// clang-format on

qo_tensor *qo_unary(qo_workspace *ws, qo_unary_op op, qo_tensor *x) {
  if (!x) return NULL;
  if (op == QO_SQUARE) return qo_multiply(ws, x, x);
  if (qo_dtype_is_complex(x->dtype)) return qo_complex_unary(ws, op, x);
  if (op == QO_REAL_PART || op == QO_CONJUGATE) return x;
  if (op == QO_IMAGINARY_PART) return qo_fill(ws, x->dtype, x->shape, 0);
  if (op == QO_ABS && qo_dtype_is_unsigned(x->dtype)) return x;
  if (op >= QO_CEIL && op <= QO_ROUND_AWAY && qo_dtype_is_integer(x->dtype)) return x;
  bool is_predicate = op >= QO_IS_FINITE && op <= QO_IS_NAN;
  qo_tensor *wide = qo_map_widened(ws, &unary_loops[op], is_predicate, 1, &x);
  return is_predicate ? wide : qo_convert(ws, wide, x->dtype);
}
