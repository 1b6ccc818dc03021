// Protobuf messages in their binary and text forms. The messages are those of proto/*.proto;
// include "lib/formats/proto/NAME.pb-c.h" for their structs and descriptors.
//
// What these functions return lives in the arena: never pass it to protobuf-c's `free_unpacked`.
#ifndef QO_LIB_FORMATS_PROTO_H
#define QO_LIB_FORMATS_PROTO_H

#include "quant-opt/support.h"

#include <protobuf-c/protobuf-c.h>

// A message with no field set.
void *qo_proto_create(qo_arena *arena, const ProtobufCMessageDescriptor *type);

// NULL if the bytes are no message of this type.
void *qo_proto_decode(qo_arena *arena, const ProtobufCMessageDescriptor *type, const void *bytes,
                      size_t size);
// The same for the bytes of a file. The message completes "cannot read FILE: ".
void *qo_proto_decode_file(qo_arena *arena, const ProtobufCMessageDescriptor *type,
                           const void *bytes, size_t size, qo_error *error);
qo_string qo_proto_encode(qo_arena *arena, const ProtobufCMessage *message);

// Decodes a binary file. Errors name the path.
void *qo_proto_read(qo_arena *arena, const ProtobufCMessageDescriptor *type, const char *path,
                    qo_error *error);

// A place where a text sets a field, even to its default value.
typedef struct {
  const char *path; // Such as "calibration_options.calibration_method", without list indices.
  int64_t line, column;
} qo_proto_field_use;

// In the order of the text, so a message comes before its own fields.
typedef QO_LIST(qo_proto_field_use) qo_proto_field_uses;

// Reads the text format. NULL on failure, with a message that starts "LINE:COLUMN: ".
// `out_uses` may be NULL.
void *qo_proto_parse(qo_arena *arena, const ProtobufCMessageDescriptor *type, const char *text,
                     size_t length, qo_proto_field_uses *out_uses, qo_error *error);
// The same for a file; the message starts "PATH:LINE:COLUMN: ".
void *qo_proto_parse_file(qo_arena *arena, const ProtobufCMessageDescriptor *type, const char *path,
                          qo_proto_field_uses *out_uses, qo_error *error);

// The text format, with one field a line.
const char *qo_proto_print(qo_arena *arena, const ProtobufCMessage *message);
// The text format on one line: `static_range_ptq { }`.
const char *qo_proto_print_line(qo_arena *arena, const ProtobufCMessage *message);

#endif
