#include "lib/tensor/dtype.h"

#include "lib/tensor/half.h"
#include "lib/tensor/minifloat.h"

static const struct {
  const char *name;
  int64_t bits;
} dtypes[] = {
    [QO_I1] = {"i1", 1},
    [QO_I2] = {"i2", 2},
    [QO_I4] = {"i4", 4},
    [QO_I8] = {"i8", 8},
    [QO_I16] = {"i16", 16},
    [QO_I32] = {"i32", 32},
    [QO_I64] = {"i64", 64},
    [QO_U2] = {"ui2", 2},
    [QO_U4] = {"ui4", 4},
    [QO_U8] = {"ui8", 8},
    [QO_U16] = {"ui16", 16},
    [QO_U32] = {"ui32", 32},
    [QO_U64] = {"ui64", 64},
    [QO_F16] = {"f16", 16},
    [QO_BF16] = {"bf16", 16},
    [QO_F32] = {"f32", 32},
    [QO_F64] = {"f64", 64},
    [QO_F4E2M1FN] = {"f4E2M1FN", 4},
    [QO_F8E3M4] = {"f8E3M4", 8},
    [QO_F8E4M3] = {"f8E4M3", 8},
    [QO_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", 8},
    [QO_F8E4M3FN] = {"f8E4M3FN", 8},
    [QO_F8E4M3FNUZ] = {"f8E4M3FNUZ", 8},
    [QO_F8E5M2] = {"f8E5M2", 8},
    [QO_F8E5M2FNUZ] = {"f8E5M2FNUZ", 8},
    [QO_F8E8M0FNU] = {"f8E8M0FNU", 8},
    [QO_COMPLEX_F32] = {"complex<f32>", 64},
    [QO_COMPLEX_F64] = {"complex<f64>", 128},
    [QO_TUPLE] = {"tuple", 64},
};

const char *qo_dtype_name(qo_dtype dtype) { return dtypes[dtype].name; }
int64_t qo_dtype_bits(qo_dtype dtype) { return dtypes[dtype].bits; }
int64_t qo_dtype_size(qo_dtype dtype) { return (dtypes[dtype].bits + 7) / 8; }
bool qo_dtype_is_float(qo_dtype dtype) { return dtype >= QO_F16 && dtype <= QO_F8E8M0FNU; }
bool qo_dtype_is_minifloat(qo_dtype dtype) {
  return qo_dtype_is_float(dtype) && dtypes[dtype].bits <= 8;
}
bool qo_dtype_is_narrow_float(qo_dtype dtype) {
  return qo_dtype_is_float(dtype) && dtypes[dtype].bits < 32;
}
bool qo_dtype_is_complex(qo_dtype dtype) {
  return dtype == QO_COMPLEX_F32 || dtype == QO_COMPLEX_F64;
}
bool qo_dtype_is_inexact(qo_dtype dtype) {
  return qo_dtype_is_float(dtype) || qo_dtype_is_complex(dtype);
}
bool qo_dtype_is_integer(qo_dtype dtype) { return dtype >= QO_I2 && dtype <= QO_U64; }
bool qo_dtype_is_signed(qo_dtype dtype) { return dtype >= QO_I2 && dtype <= QO_I64; }
bool qo_dtype_is_unsigned(qo_dtype dtype) { return dtype >= QO_U2 && dtype <= QO_U64; }

bool qo_dtype_of_integer(int64_t bits, bool is_signed, qo_dtype *out_dtype) {
  for (qo_dtype dtype = QO_I1; dtype <= QO_U64; ++dtype) {
    if (dtypes[dtype].bits != bits) continue;
    if (dtype != QO_I1 && qo_dtype_is_signed(dtype) != is_signed) continue;
    *out_dtype = dtype;
    return true;
  }
  return false;
}

int64_t qo_dtype_highest(qo_dtype dtype) {
  int64_t bits = dtypes[dtype].bits - qo_dtype_is_signed(dtype);
  return INT64_MAX >> QO_MAX(63 - bits, 0);
}

int64_t qo_dtype_lowest(qo_dtype dtype) {
  return qo_dtype_is_signed(dtype) ? -qo_dtype_highest(dtype) - 1 : 0;
}

int64_t qo_dtype_mantissa_bits(qo_dtype dtype) {
  if (qo_dtype_is_minifloat(dtype)) return qo_minifloat_mantissa_bits(dtype);
  return dtype == QO_F64 ? 52 : dtype == QO_F32 ? 23 : dtype == QO_F16 ? 10 : 7;
}

double qo_round_to(qo_dtype dtype, double x) {
  switch (dtype) {
  case QO_F16: return qo_f16_to_f32(qo_f32_to_f16((float)x));
  case QO_BF16: return qo_bf16_to_f32(qo_f32_to_bf16((float)x));
  case QO_F32: return (float)x;
  case QO_F64: return x;
  default: return qo_minifloat_decode(qo_minifloat_encode(x, dtype), dtype);
  }
}

qo_dtype qo_dtype_for_sums(qo_dtype dtype) {
  if (qo_dtype_is_narrow_float(dtype)) return QO_F32;
  return qo_dtype_is_inexact(dtype) ? dtype : QO_I64;
}

qo_dtype qo_dtype_of_parts(qo_dtype dtype) {
  if (!qo_dtype_is_complex(dtype)) return dtype;
  return dtype == QO_COMPLEX_F32 ? QO_F32 : QO_F64;
}
