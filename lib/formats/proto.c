// The binary form of messages, and what the text form's reader and writer share.
#include "lib/formats/proto.h"

#include "lib/formats/proto_fields.h"
#include "lib/formats/proto_wire.h"
#include "lib/support/file.h"

void *qo_proto_create(qo_arena *arena, const ProtobufCMessageDescriptor *type) {
  void *message = qo_arena_alloc(arena, 1, type->sizeof_message);
  protobuf_c_message_init(type, message);
  return message;
}

static void *allocate_in_arena(void *arena, size_t size) { return qo_arena_alloc(arena, 1, size); }
static void leave_in_arena(void *arena QO_UNUSED, void *memory QO_UNUSED) {}

void *qo_proto_decode_file(qo_arena *arena, const ProtobufCMessageDescriptor *type,
                           const void *bytes, size_t size, qo_error *error) {
  if (!qo_wire_check((qo_wire){bytes, size}, type, error)) return NULL;
  ProtobufCAllocator allocator = {allocate_in_arena, leave_in_arena, arena};
  void *message = protobuf_c_message_unpack(type, &allocator, size, bytes);
  if (!message) qo_fail(error, "it is damaged, or is no %s", type->short_name);
  return message;
}

void *qo_proto_decode(qo_arena *arena, const ProtobufCMessageDescriptor *type, const void *bytes,
                      size_t size) {
  return qo_proto_decode_file(arena, type, bytes, size, &(qo_error){0});
}

qo_string qo_proto_encode(qo_arena *arena, const ProtobufCMessage *message) {
  size_t size = protobuf_c_message_get_packed_size(message);
  char *bytes = qo_arena_alloc(arena, 1, size + 1);
  protobuf_c_message_pack(message, (uint8_t *)bytes);
  return (qo_string){.text = bytes, .length = size, .capacity = size + 1};
}

void *qo_proto_read(qo_arena *arena, const ProtobufCMessageDescriptor *type, const char *path,
                    qo_error *error) {
  qo_file_contents contents;
  if (!qo_file_read(path, &contents, error)) return NULL;
  void *message = qo_proto_decode(arena, type, contents.bytes, contents.size);
  qo_file_release(&contents);
  if (!message) qo_fail(error, "'%s' is truncated or is no binary %s", path, type->short_name);
  return message;
}

size_t qo_proto_value_size(const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_DOUBLE:
  case PROTOBUF_C_TYPE_FIXED64:
  case PROTOBUF_C_TYPE_UINT64:
  case PROTOBUF_C_TYPE_INT64: return sizeof(int64_t);
  case PROTOBUF_C_TYPE_BYTES: return sizeof(ProtobufCBinaryData);
  case PROTOBUF_C_TYPE_STRING:
  case PROTOBUF_C_TYPE_MESSAGE: return sizeof(void *);
  default: return sizeof(int32_t); // Our other fields have 32 bits.
  }
}

bool qo_proto_is_map_entry(const ProtobufCMessageDescriptor *type) {
  return type->n_fields == 2 && qo_str_ends_with(type->short_name, "Entry");
}
