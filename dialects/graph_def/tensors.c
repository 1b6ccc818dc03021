#include "dialects/graph_def/tensors.h"

#include "dialects/tf_type/types.h"
#include "lib/formats/proto.h"
#include "lib/ir/limits.h"
#include "quant-opt/eval.h"
#include "quant-opt/kernels.h"

#include <inttypes.h>

#define TYPE(name) QO__DATA_TYPE__DT_##name

static const struct {
  Qo__DataType type;
  const char *spelling;
} elements[] = {
    {TYPE(FLOAT), "f32"},
    {TYPE(INT32), "i32"},
    {TYPE(INT8), "i8"},
    {TYPE(INT64), "i64"},
    {TYPE(BOOL), "i1"},
    {TYPE(HALF), "f16"},
    {TYPE(BFLOAT16), "bf16"},
    {TYPE(DOUBLE), "f64"},
    {TYPE(INT4), "i4"},
    {TYPE(INT16), "i16"},
    {TYPE(UINT4), "ui4"},
    {TYPE(UINT8), "ui8"},
    {TYPE(UINT16), "ui16"},
    {TYPE(UINT32), "ui32"},
    {TYPE(UINT64), "ui64"},
    {TYPE(COMPLEX64), "complex<f32>"},
    {TYPE(COMPLEX128), "complex<f64>"},
    {TYPE(FLOAT8_E5M2), "f8E5M2"},
    {TYPE(FLOAT8_E4M3FN), "f8E4M3FN"},
    {TYPE(FLOAT8_E4M3FNUZ), "f8E4M3FNUZ"},
    {TYPE(FLOAT8_E4M3B11FNUZ), "f8E4M3B11FNUZ"},
    {TYPE(FLOAT8_E5M2FNUZ), "f8E5M2FNUZ"},
    {TYPE(QINT8), "!tf_type.qint8"},
    {TYPE(QINT16), "!tf_type.qint16"},
    {TYPE(QINT32), "!tf_type.qint32"},
    {TYPE(QUINT8), "!tf_type.quint8"},
    {TYPE(QUINT16), "!tf_type.quint16"},
    {TYPE(STRING), "!tf_type.string"},
    {TYPE(RESOURCE), "!tf_type.resource"},
    {TYPE(VARIANT), "!tf_type.variant"},
};

MlirType qo_element_of_data_type(MlirContext context, Qo__DataType type) {
  for (int64_t i = 0; i < QO_COUNT(elements); ++i)
    if (elements[i].type == type) return mlirTypeParseGet(context, qo_ref(elements[i].spelling));
  return (MlirType){0};
}

Qo__DataType qo_data_type_of_elements(MlirType type) {
  const char *spelling = qo_type_text(qo_element_type(qo_tf_drop_subtypes(qo_tf_drop_ref(type))));
  for (int64_t i = 0; i < QO_COUNT(elements); ++i)
    if (qo_str_eq(elements[i].spelling, spelling)) return elements[i].type;
  return TYPE(INVALID);
}

MlirType qo_type_of_shape_proto(const Qo__TensorShapeProto *shape, MlirType element) {
  qo_dims sizes;
  return shape && qo_shape_of_proto(shape, &sizes) ? qo_tensor_type(sizes, element)
                                                   : qo_unranked_type(element);
}

Qo__TensorShapeProto *qo_shape_proto_of_type(qo_arena *arena, MlirType type) {
  Qo__TensorShapeProto *shape = qo_shape_proto(arena, qo_shape(type));
  shape->unknown_rank = !qo_has_rank(type);
  return shape;
}

//===--- From a proto -------------------------------------------------------------------------===//

static bool read_strings(qo_arena *arena, const Qo__TensorProto *proto, MlirType type,
                         int64_t max_bytes, MlirAttribute *out_attr, qo_error *error) {
  int64_t count = qo_element_count(type), listed = (int64_t)proto->n_string_val;
  if (proto->tensor_content.len) return qo_fail(error, "its strings are packed, and not listed");
  if (listed > count) return qo_fail(error, "it does not hold %" PRId64 " elements", count);
  if (listed <= 1) count = QO_MIN(count, 1);
  int64_t last_bytes = listed ? (int64_t)proto->string_val[listed - 1].len : 0;
  if (count - listed > max_bytes / (last_bytes + 64))
    return qo_fail(error, "its strings are too large; --max-tensor-bytes raises the limit");
  MlirStringRef *strings = QO_NEW(arena, MlirStringRef, count);
  for (int64_t i = 0; i < count; ++i) {
    const ProtobufCBinaryData *s = listed ? &proto->string_val[QO_MIN(i, listed - 1)] : NULL;
    strings[i] = s && s->len ? (MlirStringRef){(const char *)s->data, s->len} : qo_ref("");
  }
  *out_attr = mlirDenseElementsAttrStringGet(type, count, strings);
  return true;
}

// MLIR has its own way to store integers of less than a byte.
static MlirAttribute small_integers(qo_arena *arena, MlirType type, ProtobufCBinaryData bytes) {
  int64_t *values = QO_NEW(arena, int64_t, (int64_t)bytes.len);
  for (size_t i = 0; i < bytes.len; ++i) {
    values[i] = bytes.data[i] & 0xF;
    if (qo_is_bool(type)) values[i] = bytes.data[i] ? 1 : 0;
    if (!qo_is_unsigned(type) && values[i] > 7) values[i] -= 16;
  }
  return bytes.len == 1 ? qo_splat_attr(type, (double)values[0]) : qo_dense_ints_attr(type, values);
}

static bool read_tensor(qo_arena *arena, MlirContext context, const Qo__TensorProto *proto,
                        MlirAttribute *out_attr, qo_error *error) {
  MlirType element = qo_element_of_data_type(context, proto->dtype);
  qo_dims shape;
  if (QO_IS_NULL(element)) return qo_fail(error, "it has no valid type");
  if (!qo_static_shape_of_proto(proto->tensor_shape, &shape))
    return qo_fail(error, "it needs a static shape of at most %d axes", QO_MAX_RANK);
  MlirType type = qo_tensor_type(shape, element), storage = qo_tf_storage_type(type);
  int64_t max_bytes = qo_limit(context, QO_MAX_TENSOR_BYTES);
  if (qo_tf_is_string(type)) return read_strings(arena, proto, type, max_bytes, out_attr, error);
  ProtobufCBinaryData bytes;
  if (!qo_tensor_proto_bytes(arena, proto, qo_element_count(type), max_bytes, &bytes, error))
    return false;
  *out_attr = qo_bit_width(storage) < 8
                  ? small_integers(arena, type, bytes)
                  : mlirDenseElementsAttrRawBufferGet(storage, bytes.len, bytes.data);
  if (qo_tf_is_qint(type)) *out_attr = qo_tf_tensor_proto_encode(type, *out_attr);
  return true;
}

MlirAttribute qo_attr_of_tensor_proto(MlirContext context, const Qo__TensorProto *proto,
                                      qo_error *error) {
  QO_SCRATCH(arena);
  MlirAttribute attr = {0};
  read_tensor(&arena, context, proto, &attr, error);
  return attr;
}

//===--- To a proto ---------------------------------------------------------------------------===//

static void write_strings(qo_arena *arena, MlirAttribute attr, Qo__TensorProto *proto) {
  int64_t count = qo_element_count(mlirAttributeGetType(attr));
  if (mlirDenseElementsAttrIsSplat(attr)) count = QO_MIN(count, 1);
  proto->n_string_val = (size_t)count;
  proto->string_val = QO_NEW(arena, ProtobufCBinaryData, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirStringRef text = mlirDenseElementsAttrGetStringValue(attr, i);
    proto->string_val[i] = (ProtobufCBinaryData){text.length, (uint8_t *)text.data};
  }
}

static bool write_tensor(qo_builder *b, MlirAttribute attr, Qo__TensorProto *proto,
                         qo_error *error) {
  MlirType type = mlirAttributeGetType(attr);
  proto->dtype = qo_data_type_of_elements(type);
  proto->tensor_shape = qo_shape_proto_of_type(b->arena, type);
  if (!proto->dtype) return qo_fail(error, "TensorFlow has no type for %s", qo_type_text(type));
  if (qo_tf_is_string(type) && mlirAttributeIsADenseElements(attr)) {
    write_strings(b->arena, attr, proto);
    return true;
  }
  if (qo_tf_is_tensor_proto(attr)) attr = qo_tf_tensor_proto_decode(attr, error);
  if (QO_IS_NULL(attr)) return false;
  if (qo_is_f32(type) && mlirAttributeIsADenseElements(attr) &&
      mlirDenseElementsAttrIsSplat(attr)) {
    proto->n_float_val = 1;
    proto->float_val = (float *)mlirDenseElementsAttrGetRawData(attr);
    return true;
  }
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *tensor = qo_compute(ws, qo_attr_tensor(ws, attr));
  if (!tensor) return qo_fail(error, "%s", qo_workspace_error(ws));
  proto->tensor_content =
      (ProtobufCBinaryData){(size_t)qo_tensor_bytes(tensor), qo_tensor_data(tensor)};
  return true;
}

Qo__TensorProto *qo_tensor_proto_of_attr(qo_builder *b, MlirAttribute attr, qo_error *error) {
  Qo__TensorProto *proto = qo_proto_create(b->arena, &qo__tensor_proto__descriptor);
  return write_tensor(b, attr, proto, error) ? proto : NULL;
}
