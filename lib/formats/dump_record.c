#include "lib/formats/dump_record.h"

// In either direction, the first row that fits decides.
static const struct {
  qo_dtype dtype;
  Qo__DataType type;
} TYPES[] = {
    {QO_F32, QO__DATA_TYPE__DT_FLOAT},  {QO_F64, QO__DATA_TYPE__DT_DOUBLE},
    {QO_F16, QO__DATA_TYPE__DT_HALF},   {QO_BF16, QO__DATA_TYPE__DT_BFLOAT16},
    {QO_I1, QO__DATA_TYPE__DT_BOOL},    {QO_I8, QO__DATA_TYPE__DT_INT8},
    {QO_I16, QO__DATA_TYPE__DT_INT16},  {QO_I32, QO__DATA_TYPE__DT_INT32},
    {QO_I64, QO__DATA_TYPE__DT_INT64},  {QO_U8, QO__DATA_TYPE__DT_UINT8},
    {QO_U16, QO__DATA_TYPE__DT_UINT16}, {QO_U32, QO__DATA_TYPE__DT_UINT32},
    {QO_U64, QO__DATA_TYPE__DT_UINT64}, {QO_I2, QO__DATA_TYPE__DT_INT8},
    {QO_I4, QO__DATA_TYPE__DT_INT8},    {QO_U2, QO__DATA_TYPE__DT_UINT8},
    {QO_U4, QO__DATA_TYPE__DT_UINT8},   {QO_I8, QO__DATA_TYPE__DT_QINT8},
    {QO_I16, QO__DATA_TYPE__DT_QINT16}, {QO_I32, QO__DATA_TYPE__DT_QINT32},
    {QO_U8, QO__DATA_TYPE__DT_QUINT8},  {QO_U16, QO__DATA_TYPE__DT_QUINT16},
};

Qo__DataType qo_data_type_of(qo_dtype dtype) {
  for (int64_t i = 0; i < QO_COUNT(TYPES); ++i)
    if (TYPES[i].dtype == dtype) return TYPES[i].type;
  return QO__DATA_TYPE__DT_INVALID;
}

bool qo_dtype_of_data_type(Qo__DataType type, qo_dtype *out_dtype) {
  for (int64_t i = 0; i < QO_COUNT(TYPES); ++i) {
    *out_dtype = TYPES[i].dtype;
    if (TYPES[i].type == type) return true;
  }
  return false;
}
