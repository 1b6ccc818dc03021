// A text proto that a pass takes from a file, as NAME=FILE, or inline, as NAME-text=TEXT.
#ifndef QO_PASSES_QUANTIZE_PROTO_OPTION_H
#define QO_PASSES_QUANTIZE_PROTO_OPTION_H

#include "lib/formats/proto.h"
#include "quant-opt/builder.h"

// The state of a pass whose stages take its messages in place of the defaults of their options.
typedef struct {
  const ProtobufCMessage *const *messages; // Ends in NULL. They have different types.
} qo_handed_protos;

// Whether the user set one of the two options, or a message of `type` was handed down.
bool qo_proto_option_is_set(qo_builder *b, const char *name,
                            const ProtobufCMessageDescriptor *type);
// The message, in the builder's arena. With neither option set it is the one that was handed down,
// or else the default of NAME-text. NULL after an error at the builder's location.
const void *qo_proto_option(qo_builder *b, const char *name,
                            const ProtobufCMessageDescriptor *type);

#endif
