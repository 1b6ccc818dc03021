// Reflection over protobuf-c's structs, for the reader and the writer of the text format.
#ifndef QO_LIB_FORMATS_PROTO_FIELDS_H
#define QO_LIB_FORMATS_PROTO_FIELDS_H

#include "lib/formats/proto.h"

enum { QO_PROTO_MAX_DEPTH = 64 };

// The bytes of one value in a struct or in the array of a repeated field.
size_t qo_proto_value_size(const ProtobufCFieldDescriptor *field);
// Whether this is the key and value pair that a map field repeats.
bool qo_proto_is_map_entry(const ProtobufCMessageDescriptor *type);

static inline bool qo_proto_is_repeated(const ProtobufCFieldDescriptor *field) {
  return field->label == PROTOBUF_C_LABEL_REPEATED;
}

static inline bool qo_proto_is_in_oneof(const ProtobufCFieldDescriptor *field) {
  return field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
}

// The value of a field. For a repeated field, the pointer to its array.
static inline void *qo_proto_member(const ProtobufCMessage *message,
                                    const ProtobufCFieldDescriptor *field) {
  return (char *)message + field->offset;
}

// The size_t length of a repeated field, or the uint32_t number of the field that a oneof holds.
static inline void *qo_proto_quantifier(const ProtobufCMessage *message,
                                        const ProtobufCFieldDescriptor *field) {
  return (char *)message + field->quantifier_offset;
}

#endif
