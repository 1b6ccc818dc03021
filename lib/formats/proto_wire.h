// The binary form of protobuf, below its messages.
#ifndef QO_LIB_FORMATS_PROTO_WIRE_H
#define QO_LIB_FORMATS_PROTO_WIRE_H

#include "lib/formats/proto.h"

// Borrowed bytes that are taken from the front. A call that gives false found too few.
typedef struct {
  const uint8_t *next;
  size_t left;
} qo_wire;

bool qo_wire_varint(qo_wire *wire, uint64_t *out_value);
bool qo_wire_take(qo_wire *wire, uint64_t size, qo_wire *out_part);

// Says whether a message is cut short, nests too deep for protobuf-c's recursion, or is malformed.
bool qo_wire_check(qo_wire message, const ProtobufCMessageDescriptor *type, qo_error *error);

#endif
