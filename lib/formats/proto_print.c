// Writes the protobuf text format.
#include "lib/formats/proto.h"

#include "lib/formats/proto_fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  qo_arena *arena;
  qo_string text;
  int indent; // Spaces for each level; none on a single line.
  char separator;
} printer;

static void print_quoted(printer *p, const uint8_t *bytes, size_t size) {
  qo_string_append(p->arena, &p->text, "\"", 1);
  for (size_t i = 0; i < size; ++i) {
    if (bytes[i] == '"' || bytes[i] == '\'' || bytes[i] == '\\')
      qo_string_printf(p->arena, &p->text, "\\%c", bytes[i]);
    else if (bytes[i] == '\n' || bytes[i] == '\r' || bytes[i] == '\t')
      qo_string_printf(p->arena, &p->text, "\\%c",
                       bytes[i] == '\n'   ? 'n'
                       : bytes[i] == '\r' ? 'r'
                                          : 't');
    else if (bytes[i] < ' ' || bytes[i] > '~')
      qo_string_printf(p->arena, &p->text, "\\%03o", bytes[i]);
    else
      qo_string_append(p->arena, &p->text, (const char *)&bytes[i], 1);
  }
  qo_string_append(p->arena, &p->text, "\"", 1);
}

// Six digits, unless it takes nine to read the same value back.
static void print_float(printer *p, float value) {
  const char *brief = isnan(value) ? "nan" : qo_arena_printf(p->arena, "%g", value);
  if (isnan(value) || strtof(brief, NULL) == value)
    qo_string_printf(p->arena, &p->text, "%s", brief);
  else
    qo_string_printf(p->arena, &p->text, "%.9g", value);
}

static void print_scalar(printer *p, const ProtobufCFieldDescriptor *field, const void *value) {
  const ProtobufCEnumValue *named = NULL;
  switch (field->type) {
  case PROTOBUF_C_TYPE_STRING: {
    const char *text = *(char *const *)value;
    print_quoted(p, (const uint8_t *)text, text ? strlen(text) : 0);
    return;
  }
  case PROTOBUF_C_TYPE_BYTES: {
    const ProtobufCBinaryData *bytes = value;
    print_quoted(p, bytes->data, bytes->len);
    return;
  }
  case PROTOBUF_C_TYPE_FLOAT: print_float(p, *(const float *)value); return;
  case PROTOBUF_C_TYPE_DOUBLE:
    qo_string_printf(p->arena, &p->text, "%.17g", *(const double *)value);
    return;
  case PROTOBUF_C_TYPE_UINT32:
    qo_string_printf(p->arena, &p->text, "%" PRIu32, *(const uint32_t *)value);
    return;
  case PROTOBUF_C_TYPE_UINT64:
  case PROTOBUF_C_TYPE_FIXED64:
    qo_string_printf(p->arena, &p->text, "%" PRIu64, *(const uint64_t *)value);
    return;
  case PROTOBUF_C_TYPE_BOOL:
    qo_string_printf(p->arena, &p->text, "%s", *(const int *)value ? "true" : "false");
    return;
  case PROTOBUF_C_TYPE_INT64:
    qo_string_printf(p->arena, &p->text, "%" PRId64, *(const int64_t *)value);
    return;
  case PROTOBUF_C_TYPE_ENUM:
    named = protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value);
    break;
  default: break;
  }
  if (named)
    qo_string_printf(p->arena, &p->text, "%s", named->name);
  else
    qo_string_printf(p->arena, &p->text, "%d", *(const int *)value);
}

static bool is_set(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
  if (qo_proto_is_in_oneof(field))
    return *(const uint32_t *)qo_proto_quantifier(message, field) == field->id;
  if (qo_proto_is_map_entry(message->descriptor)) return true;
  const void *value = qo_proto_member(message, field);
  if (field->type == PROTOBUF_C_TYPE_STRING) return *(char *const *)value && **(char *const *)value;
  if (field->type == PROTOBUF_C_TYPE_BYTES) return ((const ProtobufCBinaryData *)value)->len > 0;
  return memcmp(value, &(int64_t){0}, qo_proto_value_size(field)) != 0;
}

static void print_fields(printer *p, const ProtobufCMessage *message, int depth);

static void print_field(printer *p, const ProtobufCFieldDescriptor *field, const void *value,
                        int depth) {
  qo_string_printf(p->arena, &p->text, "%*s%s", depth * p->indent, "", field->name);
  if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
    qo_string_printf(p->arena, &p->text, " {%c", p->separator);
    print_fields(p, *(ProtobufCMessage *const *)value, depth + 1);
    qo_string_printf(p->arena, &p->text, "%*s}", depth * p->indent, "");
  } else {
    qo_string_append(p->arena, &p->text, ": ", 2);
    print_scalar(p, field, value);
  }
  qo_string_append(p->arena, &p->text, &p->separator, 1);
}

static void print_fields(printer *p, const ProtobufCMessage *message, int depth) {
  for (unsigned f = 0; message && f < message->descriptor->n_fields; ++f) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[f];
    const void *member = qo_proto_member(message, field);
    if (qo_proto_is_repeated(field))
      for (size_t i = 0; i < *(const size_t *)qo_proto_quantifier(message, field); ++i)
        print_field(p, field, *(char *const *)member + i * qo_proto_value_size(field), depth);
    else if (is_set(message, field))
      print_field(p, field, member, depth);
  }
}

const char *qo_proto_print(qo_arena *arena, const ProtobufCMessage *message) {
  printer p = {.arena = arena, .indent = 2, .separator = '\n'};
  print_fields(&p, message, 0);
  return p.text.text ? p.text.text : "";
}

const char *qo_proto_print_line(qo_arena *arena, const ProtobufCMessage *message) {
  printer p = {.arena = arena, .separator = ' '};
  print_fields(&p, message, 0);
  return p.text.text ? qo_arena_copy(arena, p.text.text, p.text.length - 1) : "";
}
