#include "lib/tensor/dtype.h"

static const struct {
  const char *name;
  int64_t bits;
} dtypes[] = {
    [QO_I1] = {"i1", 1},     [QO_I2] = {"i2", 2},     [QO_I4] = {"i4", 4},
    [QO_I8] = {"i8", 8},     [QO_I16] = {"i16", 16},  [QO_I32] = {"i32", 32},
    [QO_I64] = {"i64", 64},  [QO_U2] = {"ui2", 2},    [QO_U4] = {"ui4", 4},
    [QO_U8] = {"ui8", 8},    [QO_U16] = {"ui16", 16}, [QO_U32] = {"ui32", 32},
    [QO_U64] = {"ui64", 64}, [QO_F16] = {"f16", 16},  [QO_BF16] = {"bf16", 16},
    [QO_F32] = {"f32", 32},  [QO_F64] = {"f64", 64},  [QO_TUPLE] = {"tuple", 64},
};

const char *qo_dtype_name(qo_dtype dtype) { return dtypes[dtype].name; }
int64_t qo_dtype_bits(qo_dtype dtype) { return dtypes[dtype].bits; }
int64_t qo_dtype_size(qo_dtype dtype) { return (dtypes[dtype].bits + 7) / 8; }
bool qo_dtype_is_float(qo_dtype dtype) { return dtype >= QO_F16 && dtype <= QO_F64; }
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
  return dtype == QO_F64 ? 52 : dtype == QO_F32 ? 23 : dtype == QO_F16 ? 10 : 7;
}

qo_dtype qo_dtype_for_sums(qo_dtype dtype) {
  return !qo_dtype_is_float(dtype) ? QO_I64 : dtype == QO_F64 ? QO_F64 : QO_F32;
}
