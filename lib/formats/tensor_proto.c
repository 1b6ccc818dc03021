#include "lib/formats/tensor_proto.h"

#include "lib/formats/proto.h"

#include <inttypes.h>
#include <string.h>

#define TYPE(name) QO__DATA_TYPE__DT_##name

const char *qo_data_type_name(Qo__DataType type) {
  const ProtobufCEnumValue *value =
      protobuf_c_enum_descriptor_get_value(&qo__data_type__descriptor, (int)type);
  return value ? value->name : "an unknown type";
}

int64_t qo_data_type_size(Qo__DataType type) {
  static const int64_t sizes[] = {
      [TYPE(BOOL)] = 1,
      [TYPE(INT8)] = 1,
      [TYPE(UINT8)] = 1,
      [TYPE(QINT8)] = 1,
      [TYPE(QUINT8)] = 1,
      [TYPE(INT4)] = 1,
      [TYPE(UINT4)] = 1,
      [TYPE(INT16)] = 2,
      [TYPE(UINT16)] = 2,
      [TYPE(QINT16)] = 2,
      [TYPE(QUINT16)] = 2,
      [TYPE(HALF)] = 2,
      [TYPE(BFLOAT16)] = 2,
      [TYPE(FLOAT)] = 4,
      [TYPE(INT32)] = 4,
      [TYPE(UINT32)] = 4,
      [TYPE(QINT32)] = 4,
      [TYPE(DOUBLE)] = 8,
      [TYPE(INT64)] = 8,
      [TYPE(UINT64)] = 8,
      [TYPE(COMPLEX64)] = 8,
      [TYPE(COMPLEX128)] = 16,
      [TYPE(FLOAT8_E5M2)] = 1,
      [TYPE(FLOAT8_E4M3FN)] = 1,
      [TYPE(FLOAT8_E4M3FNUZ)] = 1,
      [TYPE(FLOAT8_E4M3B11FNUZ)] = 1,
      [TYPE(FLOAT8_E5M2FNUZ)] = 1,
  };
  return (uint32_t)type < QO_COUNT(sizes) ? sizes[type] : 0;
}

bool qo_shape_of_proto(const Qo__TensorShapeProto *proto, qo_dims *out_shape) {
  *out_shape = QO_NO_DIMS;
  if (!proto) return true;
  if (proto->unknown_rank || proto->n_dim > QO_MAX_RANK) return false;
  int64_t room = INT64_MAX / 128;
  for (size_t axis = 0; axis < proto->n_dim; ++axis) {
    int64_t size = proto->dim[axis]->size;
    room /= QO_MAX(size, 1);
    qo_dims_push(out_shape, size < 0 ? QO_DYNAMIC : size);
  }
  return room > 0;
}

bool qo_static_shape_of_proto(const Qo__TensorShapeProto *proto, qo_dims *out_shape) {
  return qo_shape_of_proto(proto, out_shape) && qo_dims_are_static(*out_shape);
}

Qo__TensorShapeProto *qo_shape_proto(qo_arena *arena, qo_dims shape) {
  Qo__TensorShapeProto *proto = qo_proto_create(arena, &qo__tensor_shape_proto__descriptor);
  proto->n_dim = (size_t)shape.count;
  proto->dim = QO_NEW(arena, Qo__TensorShapeProto__Dim *, shape.count);
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    proto->dim[axis] = qo_proto_create(arena, &qo__tensor_shape_proto__dim__descriptor);
    proto->dim[axis]->size = shape.at[axis] == QO_DYNAMIC ? -1 : shape.at[axis];
  }
  return proto;
}

// The list that holds a type's elements, each in the first bytes of a slot.
typedef struct {
  const void *slots;
  size_t count, slot_bytes;
} value_list;

static value_list list_of(const Qo__TensorProto *p) {
  switch (p->dtype) {
  case TYPE(FLOAT): return (value_list){p->float_val, p->n_float_val, 4};
  case TYPE(DOUBLE): return (value_list){p->double_val, p->n_double_val, 8};
  case TYPE(COMPLEX64): return (value_list){p->scomplex_val, p->n_scomplex_val / 2, 8};
  case TYPE(COMPLEX128): return (value_list){p->dcomplex_val, p->n_dcomplex_val / 2, 16};
  case TYPE(HALF):
  case TYPE(BFLOAT16): return (value_list){p->half_val, p->n_half_val, 4};
  case TYPE(INT64): return (value_list){p->int64_val, p->n_int64_val, 8};
  case TYPE(UINT32): return (value_list){p->uint32_val, p->n_uint32_val, 4};
  case TYPE(UINT64): return (value_list){p->uint64_val, p->n_uint64_val, 8};
  case TYPE(BOOL): return (value_list){p->bool_val, p->n_bool_val, sizeof *p->bool_val};
  default: break;
  }
  if (p->float8_val.len && qo_data_type_size(p->dtype) == 1)
    return (value_list){p->float8_val.data, p->float8_val.len, 1};
  return (value_list){p->int_val, p->n_int_val, 4};
}

// A list that is too short repeats its last value, and an empty one stands for zeros.
bool qo_tensor_proto_bytes(qo_arena *arena, const Qo__TensorProto *proto, int64_t count,
                           int64_t max_bytes, ProtobufCBinaryData *out_bytes, qo_error *error) {
  size_t size = (size_t)qo_data_type_size(proto->dtype), total = (size_t)count;
  if (!size) return qo_fail(error, "it holds %s", qo_data_type_name(proto->dtype));
  value_list list = list_of(proto);
  *out_bytes = proto->tensor_content;
  if (out_bytes->len ? out_bytes->len != total * size : list.count > total)
    return qo_fail(error, "it does not hold %" PRId64 " elements", count);
  if (out_bytes->len) return true;
  if (list.count <= 1) total = QO_MIN(total, 1);
  if (total * size > (uint64_t)max_bytes)
    return qo_fail(
        error, "spelling out its %" PRId64 " elements takes more than --max-tensor-bytes=%" PRId64,
        count, max_bytes);
  *out_bytes = (ProtobufCBinaryData){total * size, qo_arena_alloc(arena, (int64_t)total, size)};
  for (size_t i = 0; list.count && i < total; ++i)
    memcpy(out_bytes->data + i * size,
           (const char *)list.slots + QO_MIN(i, list.count - 1) * list.slot_bytes, size);
  return true;
}
