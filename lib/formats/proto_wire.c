#include "lib/formats/proto_wire.h"

#include "lib/formats/proto_fields.h"

bool qo_wire_varint(qo_wire *wire, uint64_t *out_value) {
  *out_value = 0;
  for (int shift = 0; wire->left && shift < 64; shift += 7) {
    uint8_t byte = *wire->next++;
    --wire->left;
    *out_value |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

bool qo_wire_take(qo_wire *wire, uint64_t size, qo_wire *out_part) {
  if (size > wire->left) return false;
  *out_part = (qo_wire){wire->next, size};
  *wire = (qo_wire){wire->next + size, wire->left - size};
  return true;
}

static bool check(qo_wire message, const ProtobufCMessageDescriptor *type, int depth,
                  qo_error *error) {
  if (depth > QO_PROTO_MAX_DEPTH)
    return qo_fail(error, "its messages nest more than %d deep", QO_PROTO_MAX_DEPTH);
  while (message.left) {
    uint64_t tag, number;
    qo_wire value = {0};
    bool is_whole = qo_wire_varint(&message, &tag);
    switch (tag & 7) {
    case PROTOBUF_C_WIRE_TYPE_VARINT: is_whole &= qo_wire_varint(&message, &number); break;
    case PROTOBUF_C_WIRE_TYPE_64BIT: is_whole &= qo_wire_take(&message, 8, &value); break;
    case PROTOBUF_C_WIRE_TYPE_32BIT: is_whole &= qo_wire_take(&message, 4, &value); break;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
      is_whole &= qo_wire_varint(&message, &number) && qo_wire_take(&message, number, &value);
      break;
    default: return qo_fail(error, "it is damaged");
    }
    if (!is_whole) return qo_fail(error, depth ? "it is damaged" : "it is truncated");
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(type, (unsigned)(tag >> 3));
    if (field && field->type == PROTOBUF_C_TYPE_MESSAGE &&
        !check(value, field->descriptor, depth + 1, error))
      return false;
  }
  return true;
}

bool qo_wire_check(qo_wire message, const ProtobufCMessageDescriptor *type, qo_error *error) {
  if (message.left > INT32_MAX) return qo_fail(error, "it is over protobuf's limit of 2 GiB");
  return check(message, type, 0, error);
}
