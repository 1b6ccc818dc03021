// Elementwise functions of two operands.
#include "lib/tensor/complex.h"
#include "lib/tensor/half.h"
#include "lib/tensor/loops.h"
#include "lib/tensor/special.h"

#include <math.h>

// Bounds that are each used less often are not worth a look.
enum { MIN_USES_OF_BOUND = 16 };

// The two choices differ only between zeros, where the bits decide, and with a NaN.
static inline float maximum_of(float a, float b) {
  uint32_t bits = qo_f32_bits(a > b ? a : b) & qo_f32_bits(b > a ? b : a);
  return isunordered(a, b) ? a + b : qo_f32_from_bits(bits);
}

static inline float minimum_of(float a, float b) {
  uint32_t bits = qo_f32_bits(a < b ? a : b) | qo_f32_bits(b < a ? b : a);
  return isunordered(a, b) ? a + b : qo_f32_from_bits(bits);
}

// Cheaper, and the same unless the bound is NaN or -0.
static inline float at_least(float x, float bound) { return x <= bound ? bound : x; }
static inline float at_most(float x, float bound) { return bound < x ? bound : x; }

static int64_t quotient(int64_t a, int64_t b) {
  return b == 0 ? -1 : b == -1 ? (int64_t)-(uint64_t)a : a / b;
}

static int64_t rest(int64_t a, int64_t b) { return b == 0 ? a : b == -1 ? 0 : a % b; }

// Whether rounding the quotient toward zero rounded it up.
static bool overshoots(int64_t a, int64_t b) { return b && rest(a, b) && (a < 0) != (b < 0); }

static double floor_mod(double a, double b) {
  double r = fmod(a, b);
  return r != 0 && (r < 0) != (b < 0) ? r + b : r;
}

static uint64_t unsigned_power(uint64_t base, uint64_t exponent) {
  uint64_t power = 1;
  for (; exponent; exponent >>= 1, base *= base)
    if (exponent & 1) power *= base;
  return power;
}

static uint64_t signed_power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  return unsigned_power((uint64_t)base, (uint64_t)exponent);
}

static uint64_t shift_right(int64_t x, int64_t shift, int64_t bits) {
  return shift >= 0 && shift < bits ? qo_low_bits(x, bits) >> shift : 0;
}

static int64_t shift_right_signed(int64_t x, int64_t shift, int64_t bits) {
  int64_t top_aligned = (int64_t)((uint64_t)x << (64 - bits));
  uint64_t sign = top_aligned < 0 ? UINT64_MAX : 0; // AVX2 shifts 64 bits only without their sign.
  int64_t distance = shift >= 0 && shift < bits ? 64 - bits + shift : 63;
  return (int64_t)((((uint64_t)top_aligned ^ sign) >> distance) ^ sign);
}

#define F32(name, formula) QO_HOT static QO_LOOP(name##_f32, 2, float, float, formula)
#define F64(name, formula) static QO_LOOP(name##_f64, 2, double, double, formula)
#define I1(name, formula) static QO_LOOP(name##_i1, 2, uint8_t, uint8_t, formula)
#define I32(name, formula) QO_HOT static QO_LOOP(name##_i32, 2, int32_t, int32_t, formula)
#define I64(name, formula) static QO_LOOP(name##_i64, 2, int64_t, int64_t, formula)
#define U64(name, formula) static QO_LOOP(name##_u64, 2, uint64_t, uint64_t, formula)
#define FUSED(name, formula) QO_HOT static QO_LOOP(name##_f32, 3, float, float, formula)
#define BITS qo_dtype_bits((qo_dtype)parameter)

// clang-format off
F32(add, a + b)
F32(subtract, a - b)
F32(multiply, a * b)
F32(divide, a / b)
F32(maximum, maximum_of(a, b))
F32(minimum, minimum_of(a, b))
F32(at_least, at_least(a, b))
F32(at_most, at_most(a, b))
FUSED(multiply_add, a * b + c)
FUSED(subtract_multiply, (a - b) * c)
FUSED(divide_add, a / b + c)
FUSED(add_add, a + b + c)
FUSED(add_at_least, at_least(a + b, c))
FUSED(at_least_at_most, at_most(at_least(a, b), c))
FUSED(at_most_at_least, at_least(at_most(a, b), c))
static QO_LOOP(add_narrow, 2, float, float, qo_round_to((qo_dtype)parameter, a + b))
static QO_LOOP(multiply_narrow, 2, float, float, qo_round_to((qo_dtype)parameter, a * b))

F64(add, a + b)
F64(subtract, a - b)
F64(multiply, a * b)
F64(divide, a / b)
F64(maximum, isunordered(a, b) ? a + b : a > b || (a == b && signbit(b)) ? a : b)
F64(minimum, isunordered(a, b) ? a + b : a < b || (a == b && signbit(a)) ? a : b)
F64(remainder, fmod(a, b))
F64(floor_mod, floor_mod(a, b))
F64(power, pow(a, b))
F64(atan2, atan2(a, b))
F64(zeta, qo_hurwitz_zeta(a, b))
F64(polygamma, qo_polygamma(a, b))

I1(and, a & b)
I1(or, a | b)
I1(xor, a ^ b)

I32(add, (uint32_t)a + (uint32_t)b)
I32(subtract, (uint32_t)a - (uint32_t)b)
I32(multiply, (uint32_t)a * (uint32_t)b)
I32(maximum, QO_MAX(a, b))
I32(minimum, QO_MIN(a, b))

QO_HOT I64(add, (uint64_t)a + (uint64_t)b)
QO_HOT I64(subtract, (uint64_t)a - (uint64_t)b)
QO_HOT I64(multiply, (uint64_t)a * (uint64_t)b)
QO_HOT I64(maximum, QO_MAX(a, b))
QO_HOT I64(minimum, QO_MIN(a, b))
I64(divide, quotient(a, b))
I64(remainder, rest(a, b))
I64(floor_divide, quotient(a, b) - overshoots(a, b))
I64(floor_mod, rest(a, b) + (overshoots(a, b) ? b : 0))
I64(power, signed_power(a, b))
I64(and, a & b)
I64(or, a | b)
I64(xor, a ^ b)
I64(shift_left, b >= 0 && b < 64 ? (uint64_t)a << b : 0)
I64(shift_right, shift_right(a, b, BITS))
QO_HOT I64(shift_right_signed, shift_right_signed(a, b, BITS))

U64(maximum, QO_MAX(a, b))
U64(minimum, QO_MIN(a, b))
U64(divide, b ? a / b : UINT64_MAX)
U64(remainder, b ? a % b : a)
U64(power, unsigned_power(a, b))

static void replace(void *out, const void *const *in, int64_t count, int64_t dtype) {
  memmove(out, in[1], (size_t)(count * qo_dtype_size((qo_dtype)dtype)));
}

static const qo_loops binary_loops[] = {
    [QO_ADD] = {"add", .i1 = or_i1, .i32 = add_i32, .i64 = add_i64, .f32 = add_f32, .f64 = add_f64,
                .i32_lane = QO_LANE_ADD_I32, .f32_lane = QO_LANE_ADD_F32},
    [QO_SUBTRACT] = {"subtract", .i32 = subtract_i32, .i64 = subtract_i64, .f32 = subtract_f32,
                     .f64 = subtract_f64, .i32_lane = QO_LANE_SUBTRACT_I32,
                     .f32_lane = QO_LANE_SUBTRACT_F32},
    [QO_MULTIPLY] = {"multiply", .i1 = and_i1, .i32 = multiply_i32, .i64 = multiply_i64,
                     .f32 = multiply_f32, .f64 = multiply_f64, .i32_lane = QO_LANE_MULTIPLY_I32,
                     .f32_lane = QO_LANE_MULTIPLY_F32},
    [QO_MAXIMUM] = {"maximum", .i1 = or_i1, .i32 = maximum_i32, .i64 = maximum_i64,
                    .u64 = maximum_u64, .f32 = maximum_f32, .f64 = maximum_f64,
                    .i32_lane = QO_LANE_MAXIMUM_I32},
    [QO_MINIMUM] = {"minimum", .i1 = and_i1, .i32 = minimum_i32, .i64 = minimum_i64,
                    .u64 = minimum_u64, .f32 = minimum_f32, .f64 = minimum_f64,
                    .i32_lane = QO_LANE_MINIMUM_I32},
    [QO_DIVIDE] = {"divide", .i64 = divide_i64, .u64 = divide_u64, .f32 = divide_f32,
                   .f64 = divide_f64, .f32_lane = QO_LANE_DIVIDE_F32},
    [QO_REMAINDER] = {"remainder", .i64 = remainder_i64, .u64 = remainder_u64,
                      .f64 = remainder_f64},
    [QO_FLOOR_DIVIDE] = {"floor_divide", .i64 = floor_divide_i64, .u64 = divide_u64},
    [QO_FLOOR_MOD] = {"floor_mod", .i64 = floor_mod_i64, .u64 = remainder_u64,
                      .f64 = floor_mod_f64},
    [QO_POWER] = {"power", .i64 = power_i64, .u64 = power_u64, .f64 = power_f64},
    [QO_AND] = {"and", .i1 = and_i1, .i64 = and_i64},
    [QO_OR] = {"or", .i1 = or_i1, .i64 = or_i64},
    [QO_XOR] = {"xor", .i1 = xor_i1, .i64 = xor_i64},
    [QO_SHIFT_LEFT] = {"shift_left", .i64 = shift_left_i64},
    [QO_SHIFT_RIGHT_LOGICAL] = {"shift_right_logical", .i64 = shift_right_i64},
    [QO_SHIFT_RIGHT_ARITHMETIC] = {"shift_right_arithmetic", .i64 = shift_right_signed_i64},
    [QO_ATAN2] = {"atan2", .f64 = atan2_f64},
    [QO_NEXT_AFTER] = {.name = "next_after"},
    [QO_ZETA] = {"zeta", .f64 = zeta_f64},
    [QO_POLYGAMMA] = {"polygamma", .f64 = polygamma_f64},
};
// clang-format on

// The pairs that batch norm, bias, residual, activation and quantization are made of.
static const struct {
  qo_lane_op inner, outer;
  qo_loop both;
} fusions[] = {
    {QO_LANE_MULTIPLY_F32, QO_LANE_ADD_F32, multiply_add_f32},
    {QO_LANE_SUBTRACT_F32, QO_LANE_MULTIPLY_F32, subtract_multiply_f32},
    {QO_LANE_DIVIDE_F32, QO_LANE_ADD_F32, divide_add_f32},
    {QO_LANE_ADD_F32, QO_LANE_ADD_F32, add_add_f32},
    {QO_LANE_ADD_F32, QO_LANE_AT_LEAST_F32, add_at_least_f32},
    {QO_LANE_AT_LEAST_F32, QO_LANE_AT_MOST_F32, at_least_at_most_f32},
    {QO_LANE_AT_MOST_F32, QO_LANE_AT_LEAST_F32, at_most_at_least_f32},
};

qo_loop qo_fuse_loops(qo_lane_op outer, qo_lane_op inner) {
  for (int64_t i = 0; i < QO_COUNT(fusions); ++i)
    if (fusions[i].outer == outer && fusions[i].inner == inner) return fusions[i].both;
  return NULL;
}

bool qo_pick_binary_loop(qo_workspace *ws, qo_binary_op op, qo_dtype dtype,
                         qo_arithmetic *out_arithmetic) {
  if (op == QO_REPLACE)
    *out_arithmetic = (qo_arithmetic){replace, dtype};
  else if (qo_dtype_is_complex(dtype) && qo_complex_binary_loop(op))
    *out_arithmetic = (qo_arithmetic){qo_complex_binary_loop(op), QO_COMPLEX_F64};
  else if (qo_dtype_is_narrow_float(dtype) && (op == QO_ADD || op == QO_MULTIPLY))
    *out_arithmetic = (qo_arithmetic){op == QO_ADD ? add_narrow : multiply_narrow, QO_F32};
  else
    return qo_pick_loop(ws, &binary_loops[op], dtype, out_arithmetic);
  return true;
}

// One step along the bits, which count up with the magnitude.
static qo_tensor *next_after(qo_workspace *ws, qo_tensor *from, qo_tensor *to) {
  qo_dtype integer;
  qo_dtype_of_integer(qo_dtype_bits(from->dtype), true, &integer);
  qo_tensor *zero = qo_scalar_like(ws, from, 0), *rises = qo_compare(ws, QO_LT, from, to);
  qo_tensor *grows = qo_compare(ws, QO_EQ, rises, qo_compare(ws, QO_GT, from, zero));
  qo_tensor *step = qo_select(ws, grows, qo_scalar(ws, integer, 1), qo_scalar(ws, integer, -1));
  qo_tensor *next = qo_bitcast(ws, qo_add(ws, qo_bitcast(ws, from, integer), step), from->dtype);

  qo_tensor *tiny = qo_bitcast(ws, qo_scalar(ws, integer, 1), from->dtype);
  tiny = qo_select(ws, rises, tiny, qo_unary(ws, QO_NEGATE, tiny));
  next = qo_select(ws, qo_compare(ws, QO_EQ, from, zero), tiny, next);
  next = qo_select(ws, qo_compare(ws, QO_EQ, from, to), to, next);
  qo_tensor *nan = qo_maximum(ws, from, to);
  return qo_select(ws, qo_unary(ws, QO_IS_NAN, nan), nan, next);
}

// Whether `x` is a few known bounds for `other`, such as one a channel, and none is NaN or -0.
static bool is_plain_bound(qo_tensor *x, const qo_tensor *other) {
  x = qo_unbroadcast(x);
  if (x->dtype != QO_F32 || x->count == 0 || qo_is_recorded(x) ||
      x->count > QO_MAX(other->count / MIN_USES_OF_BOUND, 1))
    return false;
  const float *bounds = qo_tensor_data(x);
  for (int64_t i = 0; i < x->count; ++i)
    if (isnan(bounds[i]) || (bounds[i] == 0 && signbit(bounds[i]))) return false;
  return true;
}

// Whether the ranges of integer operands say anything about the result.
static bool follows_ranges(qo_binary_op op, qo_dtype dtype) {
  return (op == QO_ADD || op == QO_SUBTRACT || op == QO_MAXIMUM || op == QO_MINIMUM) &&
         qo_dtype_is_integer(dtype) && qo_dtype_highest(dtype) <= INT32_MAX;
}

static qo_int_range result_range(qo_binary_op op, qo_int_range a, qo_int_range b) {
  switch (op) {
  case QO_ADD: return (qo_int_range){a.low + b.low, a.high + b.high};
  case QO_SUBTRACT: return (qo_int_range){a.low - b.high, a.high - b.low};
  case QO_MAXIMUM: return (qo_int_range){QO_MAX(a.low, b.low), QO_MAX(a.high, b.high)};
  default: return (qo_int_range){QO_MIN(a.low, b.low), QO_MIN(a.high, b.high)};
  }
}

// Requantizing is full of zero points that are 0, and of bounds that are never reached.
static bool gives_first(qo_binary_op op, qo_int_range a, qo_int_range b) {
  if (op == QO_MAXIMUM) return a.low >= b.high;
  return op == QO_MINIMUM ? a.high <= b.low : qo_range_within(b, 0, 0);
}

static qo_tensor *map_with_ranges(qo_workspace *ws, qo_binary_op op, qo_tensor *a, qo_tensor *b) {
  qo_int_range x = qo_range_estimate(a), y = qo_range_estimate(b);
  qo_dims shape;
  if (gives_first(op, x, y) && qo_dims_broadcast(a->shape, b->shape, &shape))
    return qo_broadcast_to(ws, a, shape);
  qo_tensor *wide = qo_map_widened(ws, &binary_loops[op], false, 2, (qo_tensor *[]){a, b});
  qo_range_promise(wide, result_range(op, x, y));
  return qo_convert(ws, wide, a->dtype);
}

qo_tensor *qo_binary(qo_workspace *ws, qo_binary_op op, qo_tensor *a, qo_tensor *b) {
  if (!qo_require_same_dtype(ws, a, b)) return NULL;
  qo_tensor *inputs[] = {a, b};
  if (op == QO_REPLACE)
    return qo_map_loop(ws, (qo_elementwise){replace, .parameter = a->dtype}, a->dtype, 2, inputs);
  if (qo_dtype_is_complex(a->dtype) && qo_complex_binary_loop(op))
    return qo_complex_binary(ws, op, a, b);
  if (op == QO_NEXT_AFTER && qo_dtype_is_float(a->dtype) && !qo_dtype_is_minifloat(a->dtype))
    return next_after(ws, a, b);
  if (op == QO_FLOOR_DIVIDE && qo_dtype_is_float(a->dtype))
    return qo_unary(ws, QO_FLOOR, qo_divide(ws, a, b));
  if (op == QO_MAXIMUM || op == QO_MINIMUM) {
    if (!is_plain_bound(b, a)) inputs[0] = b, inputs[1] = a;
    qo_elementwise bound = op == QO_MAXIMUM ? (qo_elementwise){at_least_f32, QO_LANE_AT_LEAST_F32}
                                            : (qo_elementwise){at_most_f32, QO_LANE_AT_MOST_F32};
    if (inputs[1] == b || is_plain_bound(a, b)) return qo_map_loop(ws, bound, QO_F32, 2, inputs);
  }
  if (follows_ranges(op, a->dtype)) return map_with_ranges(ws, op, a, b);
  return qo_convert(ws, qo_map_widened(ws, &binary_loops[op], false, 2, inputs), a->dtype);
}

qo_tensor *qo_add(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  return qo_binary(ws, QO_ADD, a, b);
}

qo_tensor *qo_subtract(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  return qo_binary(ws, QO_SUBTRACT, a, b);
}

qo_tensor *qo_multiply(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  return qo_binary(ws, QO_MULTIPLY, a, b);
}

qo_tensor *qo_divide(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  return qo_binary(ws, QO_DIVIDE, a, b);
}

qo_tensor *qo_maximum(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  return qo_binary(ws, QO_MAXIMUM, a, b);
}

qo_tensor *qo_minimum(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  return qo_binary(ws, QO_MINIMUM, a, b);
}

qo_tensor *qo_clamp(qo_workspace *ws, qo_tensor *low, qo_tensor *x, qo_tensor *high) {
  return qo_minimum(ws, qo_maximum(ws, x, low), high);
}
