// Changing the element type. Conversions without a loop of their own go through i32, i64, f32 or
// f64, on a route that rounds only once.
#include "lib/tensor/complex.h"
#include "lib/tensor/half.h"
#include "lib/tensor/loops.h"
#include "lib/tensor/minifloat.h"

#include <math.h>

// Rounds to odd, which keeps what a second rounding to 16 bits needs to know.
static float round_to_odd(double x) {
  float nearest = (float)x;
  if (nearest == x || isnan(x)) return nearest;
  return qo_f32_from_bits((qo_f32_bits(nearest) - (fabsf(nearest) > fabs(x))) | 1);
}

static inline int32_t saturate_narrow(float x, float bottom, float top) {
  x = x == x ? x : 0;
  x = x > bottom ? x : bottom;
  return (int32_t)(x < top ? x : top);
}

static inline int32_t saturate_i32(float x) {
  float low = x > -0x1p31F ? x : -0x1p31F, safe = low < 0x1.fffffep30F ? low : 0x1.fffffep30F;
  int32_t value = x >= 0x1p31F ? INT32_MAX : (int32_t)safe;
  return x == x ? value : 0;
}

static int64_t saturate(double x, qo_dtype dtype) {
  int64_t low = qo_dtype_lowest(dtype), high = qo_dtype_highest(dtype);
  return isnan(x) ? 0 : x <= (double)low ? low : x >= (double)high ? high : (int64_t)x;
}

// To an integer type of at most 16 bits, as i32.
QO_HOT static void f32_to_narrow(void *out, const void *const *in, int64_t count, int64_t dtype) {
  const float *xs = in[0];
  qo_int_range range = qo_dtype_range((qo_dtype)dtype);
  QO_FOR_EACH(i, count)((int32_t *)out)[i] =
      saturate_narrow(xs[i], (float)range.low, (float)range.high);
}

// clang-format off
QO_HOT static QO_LOOP(i8_to_i32, 1, int32_t, int8_t, a)
QO_HOT static QO_LOOP(u8_to_i32, 1, int32_t, uint8_t, a)
QO_HOT static QO_LOOP(i8_to_i16, 1, int16_t, int8_t, a)
QO_HOT static QO_LOOP(i8_to_f32, 1, float, int8_t, a)
QO_HOT static QO_LOOP(i32_to_i8, 1, int8_t, int32_t, a)
QO_HOT static QO_LOOP(i32_to_i16, 1, int16_t, int32_t, a)
QO_HOT static QO_LOOP(i32_to_f32, 1, float, int32_t, a)
QO_HOT static QO_LOOP(f32_to_i32, 1, int32_t, float, saturate_i32(a))
QO_HOT static QO_LOOP(f32_to_bf16, 1, uint16_t, float, qo_f32_to_bf16(a))
QO_HOT static QO_LOOP(bf16_to_f32, 1, float, uint16_t, qo_bf16_to_f32(a))
static QO_LOOP(i16_to_i32, 1, int32_t, int16_t, a)
static QO_LOOP(u16_to_i32, 1, int32_t, uint16_t, a)
QO_HOT static QO_LOOP(i32_to_i64, 1, int64_t, int32_t, a)
static QO_LOOP(u32_to_i64, 1, int64_t, uint32_t, a)
QO_HOT static QO_LOOP(i64_to_i32, 1, int32_t, int64_t, a)
static QO_LOOP(i64_to_f32, 1, float, int64_t, a)
static QO_LOOP(u64_to_f32, 1, float, uint64_t, a)
static QO_LOOP(i64_to_f64, 1, double, int64_t, a)
static QO_LOOP(u64_to_f64, 1, double, uint64_t, a)
static QO_LOOP(f16_to_f32, 1, float, uint16_t, qo_f16_to_f32(a))
static QO_LOOP(f32_to_f16, 1, uint16_t, float, qo_f32_to_f16(a))
static QO_LOOP(f32_to_f64, 1, double, float, a)
static QO_LOOP(f64_to_f32, 1, float, double, a)
static QO_LOOP(f64_to_odd_f32, 1, float, double, round_to_odd(a))
static QO_LOOP(f64_to_i64, 1, int64_t, double, saturate(a, (qo_dtype)parameter))
static QO_LOOP(f64_to_u64, 1, uint64_t, double, a >= 0x1p64 ? UINT64_MAX : a > 0 ? (uint64_t)a : 0)
static QO_LOOP(minifloat_to_f32, 1, float, uint8_t, qo_minifloat_decode(a, (qo_dtype)parameter))
static QO_LOOP(f64_to_minifloat, 1, uint8_t, double, qo_minifloat_encode(a, (qo_dtype)parameter))
static QO_LOOP(keep_signed_bits, 1, int8_t, uint8_t, (int8_t)(a << (8 - parameter)) >> (8 - parameter))
static QO_LOOP(keep_unsigned_bits, 1, uint8_t, uint8_t, a & ((1 << parameter) - 1))

static const qo_elementwise direct[QO_TUPLE][QO_TUPLE] = {
    [QO_I8][QO_I16] = {i8_to_i16, QO_LANE_KEEP},
    [QO_I8][QO_I32] = {i8_to_i32, QO_LANE_KEEP},
    [QO_I8][QO_F32] = {i8_to_f32, QO_LANE_I32_TO_F32},
    [QO_I16][QO_I32] = {i16_to_i32, QO_LANE_KEEP},
    [QO_I32][QO_I8] = {i32_to_i8, QO_LANE_WRAP_8},
    [QO_I32][QO_I16] = {i32_to_i16, QO_LANE_WRAP_16},
    [QO_I32][QO_I64] = {i32_to_i64},
    [QO_I32][QO_F32] = {i32_to_f32, QO_LANE_I32_TO_F32},
    [QO_I64][QO_I32] = {i64_to_i32},
    [QO_I64][QO_F32] = {i64_to_f32},
    [QO_I64][QO_F64] = {i64_to_f64},
    [QO_U8][QO_I32] = {u8_to_i32, QO_LANE_LOW_BYTE},
    [QO_U16][QO_I32] = {u16_to_i32},
    [QO_U32][QO_I64] = {u32_to_i64},
    [QO_U64][QO_F32] = {u64_to_f32},
    [QO_U64][QO_F64] = {u64_to_f64},
    [QO_F16][QO_F32] = {f16_to_f32},
    [QO_BF16][QO_F32] = {bf16_to_f32},
    [QO_F32][QO_I32] = {f32_to_i32, QO_LANE_F32_TO_I32},
    [QO_F32][QO_F16] = {f32_to_f16},
    [QO_F32][QO_BF16] = {f32_to_bf16},
    [QO_F32][QO_F64] = {f32_to_f64},
    [QO_F64][QO_U64] = {f64_to_u64},
    [QO_F64][QO_F32] = {f64_to_f32},
};
// clang-format on

static qo_tensor *apply(qo_workspace *ws, qo_loop loop, int64_t parameter, qo_tensor *x,
                        qo_dtype dtype) {
  return qo_map_loop(ws, (qo_elementwise){loop, .parameter = parameter}, dtype, 1, &x);
}

// One step on the way from the float `x` to `dtype`.
static qo_tensor *step_from_float(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  if (qo_dtype_is_minifloat(x->dtype)) return apply(ws, minifloat_to_f32, x->dtype, x, QO_F32);
  if (x->dtype == QO_F16 || x->dtype == QO_BF16) return qo_convert(ws, x, QO_F32);
  if (x->dtype == QO_F64 && qo_dtype_is_float(dtype))
    return apply(ws, f64_to_odd_f32, 0, x, QO_F32);
  if (x->dtype == QO_F64) return apply(ws, f64_to_i64, dtype, x, QO_I64);
  if (qo_dtype_bits(dtype) > 16) return qo_convert(ws, x, QO_F64);
  qo_elementwise saturation = {f32_to_narrow, QO_LANE_F32_TO_NARROW, dtype};
  x = qo_map_loop(ws, saturation, QO_I32, 1, &x);
  qo_range_promise(x, qo_dtype_range(dtype));
  return x;
}

// One step on the way from the integer `x` to `dtype`.
static qo_tensor *step_from_integer(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  int64_t from_bits = qo_dtype_bits(x->dtype), to_bits = qo_dtype_bits(dtype);
  if (from_bits < 8) return qo_reinterpret(ws, x, qo_dtype_is_signed(x->dtype) ? QO_I8 : QO_U8);
  if (dtype == QO_F16 || dtype == QO_BF16) return qo_convert(ws, x, QO_F64);
  if (qo_dtype_is_float(dtype)) return qo_convert(ws, x, from_bits < 32 ? QO_I32 : QO_I64);
  if (to_bits < 8)
    return apply(ws, qo_dtype_is_signed(dtype) ? keep_signed_bits : keep_unsigned_bits, to_bits,
                 qo_convert(ws, x, QO_U8), dtype);
  if (from_bits == to_bits) return qo_reinterpret(ws, x, dtype);

  qo_dtype with_sign;
  qo_dtype_of_integer(qo_dtype_is_unsigned(dtype) ? to_bits : from_bits, true, &with_sign);
  if (qo_dtype_is_unsigned(dtype)) return qo_convert(ws, x, with_sign);
  // Narrowing does not depend on the sign.
  if (from_bits > to_bits && x->dtype != with_sign) return qo_reinterpret(ws, x, with_sign);
  return qo_convert(ws, x, QO_I32);
}

qo_tensor *qo_convert(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  if (!qo_require_tensor(ws, x)) return NULL;
  if (x->dtype == dtype) return x;
  if (dtype == QO_TUPLE) return qo_refuse(ws, "cannot convert a tensor to a tuple or token");
  if (dtype == QO_I1) return qo_compare(ws, QO_NE, x, qo_scalar_like(ws, x, 0));
  if (qo_dtype_is_complex(x->dtype) || qo_dtype_is_complex(dtype))
    return qo_complex_convert(ws, x, dtype);
  if (qo_dtype_is_minifloat(dtype))
    return apply(ws, f64_to_minifloat, dtype, qo_convert(ws, x, QO_F64), dtype);

  bool is_float = qo_dtype_is_float(x->dtype);
  qo_elementwise map = direct[x->dtype][dtype];
  bool is_whole = dtype == QO_I32 && qo_is_whole(x);
  if (is_whole) map.lane = QO_LANE_WHOLE_TO_I32;
  qo_tensor *result =
      map.loop
          ? qo_map_loop(ws, map, dtype, 1, &x)
          : qo_convert(ws, (is_float ? step_from_float : step_from_integer)(ws, x, dtype), dtype);
  if (is_whole || (!is_float && (qo_dtype_bits(x->dtype) <= 16 || dtype == QO_F32)))
    qo_range_promise(result, qo_range_estimate(x));
  return result;
}

//===--- Bits ---------------------------------------------------------------------------------===//

static qo_dtype unsigned_like(qo_dtype dtype) {
  qo_dtype_of_integer(qo_dtype_bits(dtype), false, &dtype);
  return dtype;
}

static qo_tensor *bits_of(qo_workspace *ws, qo_tensor *x) {
  qo_dtype bits = unsigned_like(x->dtype);
  return qo_convert(ws, qo_dtype_is_float(x->dtype) ? qo_reinterpret(ws, x, bits) : x, bits);
}

// Takes the low bits of the integers `x`.
static qo_tensor *with_bits(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  if (dtype == QO_I1) x = qo_binary(ws, QO_AND, x, qo_scalar_like(ws, x, 1));
  if (!qo_dtype_is_float(dtype)) return qo_convert(ws, x, dtype);
  return qo_reinterpret(ws, qo_convert(ws, x, unsigned_like(dtype)), dtype);
}

static bool require_last_axis(qo_workspace *ws, const qo_tensor *x, int64_t size, qo_dtype dtype) {
  if (x->shape.count > 0 && x->shape.at[x->shape.count - 1] == size) return true;
  return qo_refuse(ws, "to be cast to %s, %s needs a last axis of size %" PRId64,
                   qo_dtype_name(dtype), qo_tensor_format_type(x).text, size);
}

// Between types of whole bytes, the same memory serves under another shape.
static qo_tensor *cast_bytes(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  qo_dims shape = x->shape;
  if (qo_dtype_size(x->dtype) > qo_dtype_size(dtype))
    qo_dims_push(&shape, qo_dtype_size(x->dtype) / qo_dtype_size(dtype));
  else
    --shape.count;
  return qo_compute(ws, x) ? qo_tensor_copy(ws, dtype, shape, qo_tensor_data(x)) : NULL;
}

qo_tensor *qo_bitcast(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  if (!qo_require_tensor(ws, x)) return NULL;
  if (dtype == QO_TUPLE) return qo_convert(ws, x, dtype);
  int64_t from = qo_dtype_bits(x->dtype), to = qo_dtype_bits(dtype), rank = x->shape.count;
  if (from == to)
    return from < 8 ? with_bits(ws, bits_of(ws, x), dtype) : qo_reinterpret(ws, x, dtype);
  int64_t parts = QO_MAX(from, to) / QO_MIN(from, to);
  if (from < to && !require_last_axis(ws, x, parts, dtype)) return NULL;
  if (QO_MIN(from, to) >= 8) return cast_bytes(ws, x, dtype);
  if (qo_dtype_is_complex(x->dtype) || qo_dtype_is_complex(dtype))
    return qo_refuse(ws, "complex numbers cannot be cast to or from parts of a byte");

  qo_dtype wide = unsigned_like(from > to ? x->dtype : dtype);
  qo_tensor *bits = qo_convert(ws, bits_of(ws, x), wide);
  qo_tensor *shifts = qo_multiply(ws, qo_iota(ws, wide, QO_DIMS(parts), 0),
                                  qo_scalar_int(ws, wide, QO_MIN(from, to)));
  if (from > to) {
    bits = qo_reshape(ws, bits, qo_dims_concat(x->shape, QO_DIMS(1)));
    return with_bits(ws, qo_binary(ws, QO_SHIFT_RIGHT_LOGICAL, bits, shifts), dtype);
  }
  bits = qo_binary(ws, QO_SHIFT_LEFT, bits, shifts);
  return with_bits(ws, qo_reduce(ws, QO_OR, bits, QO_DIMS(rank - 1)), dtype);
}

// `parameter` holds, a byte each: the type, and the exponent and mantissa bits to keep.
static uint64_t reduce_precision(uint64_t bits, int64_t parameter) {
  qo_dtype dtype = (qo_dtype)(parameter >> 16);
  int64_t mantissa = qo_dtype_mantissa_bits(dtype);
  int64_t exponent = qo_dtype_bits(dtype) - 1 - mantissa;
  int64_t kept_exponent = parameter >> 8 & 0xff, dropped = mantissa - (parameter & 0xff);
  uint64_t magnitude = qo_low_bits((int64_t)bits, exponent + mantissa), sign = bits ^ magnitude;
  uint64_t infinity = qo_low_bits(-1, exponent) << mantissa;
  // A format without a mantissa has no NaN.
  if (magnitude > infinity) return parameter & 0xff ? bits : sign | infinity;

  if (dropped > 0) {
    magnitude += (UINT64_C(1) << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
    magnitude = magnitude >> dropped << dropped;
  }
  if (kept_exponent < exponent) {
    int64_t power = (int64_t)(magnitude >> mantissa) - ((INT64_C(1) << (exponent - 1)) - 1);
    int64_t bias = (INT64_C(1) << (kept_exponent - 1)) - 1;
    magnitude = power > bias ? infinity : power <= -bias ? 0 : magnitude;
  }
  return sign | magnitude;
}

// clang-format off
static QO_LOOP(reduce_precision_loop, 1, uint64_t, uint64_t, reduce_precision(a, parameter))

qo_tensor *qo_reduce_precision(qo_workspace *ws, qo_tensor *x, int64_t exponent_bits,
                               int64_t mantissa_bits) {
  // clang-format on
  if (!qo_require_float(ws, x, "the operand")) return NULL;
  if (exponent_bits < 1 || mantissa_bits < 0)
    return qo_refuse(ws, "no float has %" PRId64 " exponent and %" PRId64 " mantissa bits",
                     exponent_bits, mantissa_bits);
  if (qo_dtype_is_minifloat(x->dtype)) {
    qo_tensor *wide = qo_convert(ws, x, QO_F32);
    return qo_convert(ws, qo_reduce_precision(ws, wide, exponent_bits, mantissa_bits), x->dtype);
  }
  int64_t parameter =
      (int64_t)x->dtype << 16 | QO_MIN(exponent_bits, 64) << 8 | QO_MIN(mantissa_bits, 64);
  qo_tensor *bits = qo_convert(ws, bits_of(ws, x), QO_U64);
  return with_bits(ws, apply(ws, reduce_precision_loop, parameter, bits, QO_U64), x->dtype);
}
