#include "dialects/tfl/element_types.h"

#include "dialects/tf_type/types.h"
#include "dialects/tfl/rows.h"

enum { STRING = 5, RESOURCE = 13, VARIANT = 14 };

static const qo_dtype dtypes[] = {
    QO_F32,   QO_F16,         QO_I32, QO_U8,  QO_I64,         QO_TUPLE, QO_I1,
    QO_I16,   QO_COMPLEX_F32, QO_I8,  QO_F64, QO_COMPLEX_F64, QO_U64,   QO_TUPLE,
    QO_TUPLE, QO_U32,         QO_U16, QO_I4,  QO_BF16,
};

qo_dtype qo_tfl_dtype(MlirType type) {
  qo_dtype dtype;
  return qo_dtype_of(type, &dtype) ? dtype : QO_TUPLE;
}

MlirType qo_tfl_element_type(MlirContext context, int64_t code) {
  if (code < 0 || code >= QO_COUNT(dtypes)) return (MlirType){0};
  if (dtypes[code] != QO_TUPLE) return qo_dtype_type(context, dtypes[code]);
  return qo_tf_type(context, code == STRING ? "string" : code == RESOURCE ? "resource" : "variant");
}

int64_t qo_tfl_type_code(MlirType type) {
  if (qo_tf_is_string(type)) return STRING;
  if (qo_tf_is_resource(type)) return RESOURCE;
  if (qo_tf_is_variant(type)) return VARIANT;
  qo_dtype dtype = qo_tfl_dtype(type);
  for (int64_t code = 0; dtype != QO_TUPLE && code < QO_COUNT(dtypes); ++code)
    if (dtypes[code] == dtype) return code;
  return -1;
}

int64_t qo_tfl_result_type_code(MlirOperation op) {
  return qo_tfl_type_code(qo_result_type(op, qo_result_count(op) - 1));
}
