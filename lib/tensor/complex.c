// All arithmetic is done in complex<f64>, so that a result in complex<f32> is rounded once.
#include "lib/tensor/complex.h"

#include "lib/tensor/loops.h"

#include <complex.h>
#include <math.h>

typedef float complex narrow;
typedef double complex wide;

// Unlike re + im * I, this keeps infinities and the signs of zeros.
static wide from_parts(double re, double im) { return __builtin_complex(re, im); }

// Neither loses a small `z` to the 1 beside it.
static wide exp_minus_one(wide z) {
  double half_sine = sin(cimag(z) / 2);
  return from_parts(expm1(creal(z)) * cos(cimag(z)) - 2 * half_sine * half_sine, cimag(cexp(z)));
}

static wide log_plus_one(wide z) {
  if (!(cabs(z) < 0.5)) return clog(1 + z);
  return from_parts(log1p(creal(z) * (2 + creal(z)) + cimag(z) * cimag(z)) / 2, carg(1 + z));
}

static bool precedes(wide a, wide b) {
  return creal(a) < creal(b) || (creal(a) == creal(b) && cimag(a) < cimag(b));
}

#define UNARY(name, formula) static QO_LOOP(name##_loop, 1, wide, wide, formula)
#define BINARY(name, formula) static QO_LOOP(name##_loop, 2, wide, wide, formula)
#define TO_FLOAT(name, formula) static QO_LOOP(name##_loop, 1, double, wide, formula)
#define COMPARISON(name, formula) static QO_LOOP(name##_loop, 2, uint8_t, wide, formula)

// clang-format off
static QO_LOOP(widen_loop, 1, wide, narrow, a)
static QO_LOOP(narrow_loop, 1, narrow, wide, a)
static QO_LOOP(join_loop, 2, wide, double, from_parts(a, b))

TO_FLOAT(abs, cabs(a))
TO_FLOAT(real, creal(a))
TO_FLOAT(imaginary, cimag(a))
UNARY(conjugate, conj(a))
UNARY(negate, -a)
UNARY(sign, a == 0 ? a : a / cabs(a))
UNARY(sqrt, csqrt(a))
UNARY(rsqrt, 1 / csqrt(a))
UNARY(cbrt, cbrt(cabs(a)) * cexp(from_parts(0, carg(a) / 3)))
UNARY(exp, cexp(a))
UNARY(expm1, exp_minus_one(a))
UNARY(log, clog(a))
UNARY(log1p, log_plus_one(a))
UNARY(logistic, 1 / (1 + cexp(-a)))
UNARY(sin, csin(a))
UNARY(cos, ccos(a))
UNARY(tan, ctan(a))
UNARY(asin, casin(a))
UNARY(acos, cacos(a))
UNARY(atan, catan(a))
UNARY(sinh, csinh(a))
UNARY(cosh, ccosh(a))
UNARY(tanh, ctanh(a))
UNARY(asinh, casinh(a))
UNARY(acosh, cacosh(a))
UNARY(atanh, catanh(a))

BINARY(add, a + b)
BINARY(subtract, a - b)
BINARY(multiply, a * b)
BINARY(divide, a / b)
BINARY(maximum, precedes(a, b) ? b : a)
BINARY(minimum, precedes(b, a) ? b : a)
BINARY(power, b == 0 ? 1 : cpow(a, b))
BINARY(atan2, -I * clog((b + I * a) / csqrt(a * a + b * b)))

COMPARISON(equal, a == b)
COMPARISON(less, precedes(a, b))
COMPARISON(less_or_equal, a == b || precedes(a, b))

static const qo_loop unary_loops[] = {
    [QO_ABS] = abs_loop,       [QO_NEGATE] = negate_loop,     [QO_SIGN] = sign_loop,
    [QO_SQRT] = sqrt_loop,     [QO_RSQRT] = rsqrt_loop,       [QO_CBRT] = cbrt_loop,
    [QO_EXP] = exp_loop,       [QO_EXPM1] = expm1_loop,       [QO_LOG] = log_loop,
    [QO_LOG1P] = log1p_loop,   [QO_LOGISTIC] = logistic_loop, [QO_SIN] = sin_loop,
    [QO_COS] = cos_loop,       [QO_TAN] = tan_loop,           [QO_ASIN] = asin_loop,
    [QO_ACOS] = acos_loop,     [QO_ATAN] = atan_loop,         [QO_SINH] = sinh_loop,
    [QO_COSH] = cosh_loop,     [QO_TANH] = tanh_loop,         [QO_ASINH] = asinh_loop,
    [QO_ACOSH] = acosh_loop,   [QO_ATANH] = atanh_loop,       [QO_REAL_PART] = real_loop,
    [QO_IMAGINARY_PART] = imaginary_loop,                     [QO_CONJUGATE] = conjugate_loop,
};
// clang-format on

qo_loop qo_complex_binary_loop(qo_binary_op op) {
  static const qo_loop loops[QO_REPLACE + 1] = {
      [QO_ADD] = add_loop,       [QO_SUBTRACT] = subtract_loop, [QO_MULTIPLY] = multiply_loop,
      [QO_DIVIDE] = divide_loop, [QO_MAXIMUM] = maximum_loop,   [QO_MINIMUM] = minimum_loop,
      [QO_POWER] = power_loop,   [QO_ATAN2] = atan2_loop};
  return loops[op];
}

static qo_tensor *map_one(qo_workspace *ws, qo_loop loop, qo_dtype dtype, qo_tensor *x) {
  return qo_map_loop(ws, (qo_elementwise){.loop = loop}, dtype, 1, &x);
}

// Widens both operands to `from`.
static qo_tensor *map_two(qo_workspace *ws, qo_loop loop, qo_dtype from, qo_dtype dtype,
                          qo_tensor *a, qo_tensor *b) {
  qo_tensor *inputs[] = {qo_convert(ws, a, from), qo_convert(ws, b, from)};
  return qo_map_loop(ws, (qo_elementwise){.loop = loop}, dtype, 2, inputs);
}

qo_tensor *qo_complex_unary(qo_workspace *ws, qo_unary_op op, qo_tensor *x) {
  if (!unary_loops[op]) return qo_refuse(ws, "this function is not defined for complex numbers");
  bool gives_float = op == QO_ABS || op == QO_REAL_PART || op == QO_IMAGINARY_PART;
  qo_tensor *y = map_one(ws, unary_loops[op], gives_float ? QO_F64 : QO_COMPLEX_F64,
                         qo_convert(ws, x, QO_COMPLEX_F64));
  return qo_convert(ws, y, gives_float ? qo_dtype_of_parts(x->dtype) : x->dtype);
}

qo_tensor *qo_complex_binary(qo_workspace *ws, qo_binary_op op, qo_tensor *a, qo_tensor *b) {
  qo_tensor *y = map_two(ws, qo_complex_binary_loop(op), QO_COMPLEX_F64, QO_COMPLEX_F64, a, b);
  return qo_convert(ws, y, a->dtype);
}

qo_tensor *qo_complex_compare(qo_workspace *ws, qo_comparison how, qo_tensor *a, qo_tensor *b) {
  qo_loop loop = how == QO_EQ ? equal_loop : how == QO_LT ? less_loop : less_or_equal_loop;
  return map_two(ws, loop, QO_COMPLEX_F64, QO_I1, a, b);
}

qo_tensor *qo_complex(qo_workspace *ws, qo_tensor *real, qo_tensor *imaginary) {
  if (!qo_require_same_dtype(ws, real, imaginary)) return NULL;
  if (real->dtype != QO_F32 && real->dtype != QO_F64)
    return qo_refuse(ws, "the parts of a complex number must be f32 or f64, not %s",
                     qo_dtype_name(real->dtype));
  return qo_convert(ws, map_two(ws, join_loop, QO_F64, QO_COMPLEX_F64, real, imaginary),
                    real->dtype == QO_F32 ? QO_COMPLEX_F32 : QO_COMPLEX_F64);
}

qo_tensor *qo_complex_convert(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  if (!qo_dtype_is_complex(dtype)) return qo_convert(ws, qo_unary(ws, QO_REAL_PART, x), dtype);
  if (qo_dtype_is_complex(x->dtype))
    return map_one(ws, dtype == QO_COMPLEX_F64 ? widen_loop : narrow_loop, dtype, x);
  qo_dtype part = qo_dtype_of_parts(dtype);
  return qo_complex(ws, qo_convert(ws, x, part), qo_scalar(ws, part, 0));
}
