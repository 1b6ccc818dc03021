#include "passes/quantize/proto_option.h"

#include "lib/ir/files.h"
#include "quant-opt/pass.h"

#include <string.h>

static const char *inline_name(qo_builder *b, const char *name) {
  return qo_arena_printf(b->arena, "%s-text", name);
}

static bool is_given(qo_builder *b, const char *name) {
  return qo_option_is_set(b->options, name) || qo_option_is_set(b->options, inline_name(b, name));
}

static const void *handed_down(qo_builder *b, const ProtobufCMessageDescriptor *type) {
  const qo_handed_protos *handed = QO_CALLER_STATE(b, qo_handed_protos);
  for (int64_t i = 0; handed && handed->messages[i]; ++i)
    if (handed->messages[i]->descriptor == type) return handed->messages[i];
  return NULL;
}

bool qo_proto_option_is_set(qo_builder *b, const char *name,
                            const ProtobufCMessageDescriptor *type) {
  return is_given(b, name) || handed_down(b, type);
}

const void *qo_proto_option(qo_builder *b, const char *name,
                            const ProtobufCMessageDescriptor *type) {
  if (!is_given(b, name) && handed_down(b, type)) return handed_down(b, type);
  const char *text_name = inline_name(b, name);
  const char *path = qo_option_string(b->options, name);
  const char *text = qo_option_string(b->options, text_name);
  const void *message = NULL;
  qo_error error;
  if (!*path) {
    message = qo_proto_parse(b->arena, type, text, strlen(text), NULL, &error);
    if (!message) qo_fail(&error, "%s:%s", text_name, error.message);
  } else if (*text && qo_option_is_set(b->options, text_name)) {
    qo_fail(&error, "give either %s or %s, not both", name, text_name);
  } else {
    if (!qo_add_input_file(b->loc, path, "the options")) return NULL;
    message = qo_proto_parse_file(b->arena, type, path, NULL, &error);
  }
  if (!message) qo_error_at(b->loc, "%s", error.message);
  return message;
}
