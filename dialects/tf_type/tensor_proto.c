// #tf_type<tensor_proto : "0x...">. The digits spell "tftensor$" and a TensorProto in text form.
#include "lib/formats/tensor_proto.h"
#include "dialects/common/attrs.h"
#include "dialects/tf_type/rows.h"
#include "dialects/tf_type/types.h"
#include "lib/formats/proto.h"
#include "lib/ir/limits.h"
#include "quant-opt/syntax.h"
#include "quant-opt/tensor.h"

#include <string.h>

static const char payload_prefix[] = "tftensor$";

//===--- Syntax -------------------------------------------------------------------------------===//

static MlirAttribute with_payload(MlirType type, MlirStringRef bytes) {
  MlirContext context = mlirTypeGetContext(type);
  MlirAttribute payload = mlirStringAttrGet(context, bytes);
  return qo_custom_attr(context, &qo_tf_tensor_proto_row, &payload, 1, type);
}

static MlirAttribute parse(qo_parser *p, const qo_attr_def *row QO_UNUSED, MlirType type) {
  MlirStringRef text, bytes;
  if (!qo_parse(p, ":") || !qo_parse_string(p, &text)) return (MlirAttribute){0};
  if (QO_IS_NULL(type) || !qo_is_tensor(type))
    qo_parse_error_at_name(p, "a tensor_proto must be followed by its tensor type");
  else if (!qo_decode_hex_string(qo_parser_arena(p), text, &bytes))
    qo_parse_error_at_name(p, "a tensor_proto holds \"0x\" and two hexadecimal digits a byte");
  else
    return with_payload(type, bytes);
  return (MlirAttribute){0};
}

const qo_attr_def qo_tf_tensor_proto_row = {
    .dialect = "tf_type",
    .mnemonic = "tensor_proto",
    .parse = parse,
    .print = qo_print_hex_bytes,
    .is_elements = true,
};

bool qo_tf_is_tensor_proto(MlirAttribute attr) {
  return qo_attr_row(attr) == &qo_tf_tensor_proto_row;
}

//===--- The payload --------------------------------------------------------------------------===//

static Qo__DataType data_type_of(MlirType qints) {
  MlirType storage = qo_tf_storage_type(qints);
  bool is_unsigned = qo_is_unsigned(storage);
  if (qo_bit_width(storage) == 8)
    return is_unsigned ? QO__DATA_TYPE__DT_QUINT8 : QO__DATA_TYPE__DT_QINT8;
  if (qo_bit_width(storage) == 16)
    return is_unsigned ? QO__DATA_TYPE__DT_QUINT16 : QO__DATA_TYPE__DT_QINT16;
  return QO__DATA_TYPE__DT_QINT32;
}

static Qo__TensorProto *parse_payload(qo_arena *arena, MlirAttribute attr, qo_error *error) {
  MlirStringRef payload = qo_as_bytes(qo_attr_parameter(attr, 0));
  size_t skip = strlen(payload_prefix);
  if (payload.length < skip || memcmp(payload.data, payload_prefix, skip) != 0) {
    qo_fail(error, "it does not start with \"%s\"", payload_prefix);
    return NULL;
  }
  return qo_proto_parse(arena, &qo__tensor_proto__descriptor, payload.data + skip,
                        payload.length - skip, NULL, error);
}

static MlirAttribute decode(qo_arena *arena, MlirAttribute attr, qo_error *error) {
  MlirType type = mlirAttributeGetType(attr), storage = qo_tf_storage_type(type);
  MlirAttribute dense = {0};
  if (!qo_tf_is_qint(type) || qo_element_count(type) == QO_DYNAMIC) {
    qo_fail(error, "only quantized integers of a static shape can be read");
    return dense;
  }
  const Qo__TensorProto *proto = parse_payload(arena, attr, error);
  if (!proto) return dense;
  if (proto->dtype != data_type_of(type)) {
    qo_fail(error, "it holds another data type");
    return dense;
  }
  ProtobufCBinaryData bytes;
  int64_t max_bytes = qo_limit(mlirTypeGetContext(type), QO_MAX_TENSOR_BYTES);
  // In MLIR, unlike in a GraphDef, the bytes of one element stand for all.
  bool is_splat = (int64_t)proto->tensor_content.len == qo_data_type_size(proto->dtype);
  int64_t count = is_splat ? QO_MIN(qo_element_count(type), 1) : qo_element_count(type);
  if (!qo_tensor_proto_bytes(arena, proto, count, max_bytes, &bytes, error)) return dense;
  return mlirDenseElementsAttrRawBufferGet(storage, bytes.len, bytes.data);
}

MlirAttribute qo_tf_tensor_proto_decode(MlirAttribute attr, qo_error *error) {
  QO_SCRATCH(arena);
  MlirAttribute dense = decode(&arena, attr, error);
  if (QO_IS_NULL(dense))
    qo_fail(error, "cannot read the tensor_proto of type %s: %s",
            qo_type_text(mlirAttributeGetType(attr)), error->message);
  return dense;
}

// As TensorFlow writes them: equal elements as one number, which is left out if it is zero.
static void store_elements(qo_arena *arena, MlirAttribute dense, Qo__TensorProto *proto) {
  MlirType type = mlirAttributeGetType(dense);
  if (mlirDenseElementsAttrIsSplat(dense)) {
    proto->int_val = QO_NEW(arena, int32_t, 1);
    proto->int_val[0] = (int32_t)qo_int_at(dense, 0);
    proto->n_int_val = proto->int_val[0] != 0;
    return;
  }
  proto->tensor_content.len = (size_t)(qo_element_count(type) * qo_bit_width(type) / 8);
  proto->tensor_content.data = (uint8_t *)mlirDenseElementsAttrGetRawData(dense);
}

MlirAttribute qo_tf_tensor_proto_encode(MlirType type, MlirAttribute dense) {
  QO_SCRATCH(arena);
  Qo__TensorProto *proto = qo_proto_create(&arena, &qo__tensor_proto__descriptor);
  proto->dtype = data_type_of(type);
  proto->tensor_shape = qo_shape_proto(&arena, qo_shape(type));
  store_elements(&arena, dense, proto);
  const char *payload =
      qo_arena_printf(&arena, "%s%s", payload_prefix, qo_proto_print_line(&arena, &proto->base));
  return with_payload(type, qo_ref(payload));
}
