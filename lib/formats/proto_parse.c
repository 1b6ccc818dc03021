// Reads the protobuf text format: https://protobuf.dev/reference/protobuf/textformat-spec/
#include "lib/formats/proto.h"

#include "lib/formats/proto/tensor.pb-c.h"
#include "lib/formats/proto_fields.h"
#include "lib/formats/proto_lexer.h"
#include "lib/support/file.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
  qo_proto_lexer *lexer;
  qo_arena *arena;
  qo_proto_field_uses *uses;
  int depth;
} parser;

// A message whose fields are being read.
typedef struct {
  ProtobufCMessage *message;
  const char *path;    // Empty, or ends in a dot.
  int64_t *capacities; // For each field, the room in its array; 1 once a singular field is set.
} open_message;

//===--- Scalars ------------------------------------------------------------------------------===//

// Decimal, octal or hexadecimal, in [-limit - 1, limit].
static bool to_integer(const char *word, bool negative, int64_t limit, int64_t *out_value) {
  char *end;
  errno = 0;
  uint64_t magnitude = strtoull(word, &end, 0);
  *out_value = (int64_t)(negative ? 0 - magnitude : magnitude);
  return !errno && !*end && magnitude <= (uint64_t)limit + negative;
}

static bool to_int32(const char *word, bool negative, int32_t *out_value) {
  int64_t wide;
  bool ok = to_integer(word, negative, INT32_MAX, &wide);
  *out_value = (int32_t)wide;
  return ok;
}

static bool to_unsigned(const char *word, size_t size, void *out_value) {
  char *end;
  errno = 0;
  uint64_t value = strtoull(word, &end, 0);
  memcpy(out_value, &value, size);
  return !errno && !*end && (size == sizeof value || value <= UINT32_MAX);
}

static bool to_float(const char *word, bool negative, size_t size, void *out_value) {
  char *end;
  if (size == sizeof(float))
    *(float *)out_value = negative ? -strtof(word, &end) : strtof(word, &end);
  else
    *(double *)out_value = negative ? -strtod(word, &end) : strtod(word, &end);
  bool is_octal_or_hex = word[0] == '0' && (isdigit(word[1]) || tolower(word[1]) == 'x');
  bool has_suffix = !isalpha(word[0]) && !strcasecmp(end, "f");
  return end != word && !is_octal_or_hex && (!*end || has_suffix);
}

static bool to_bool(const char *word, protobuf_c_boolean *out_value) {
  int64_t number = qo_str_index(word, QO_NAMES("false", "true", "False", "True", "f", "t"));
  if (number < 0 && !to_integer(word, false, 1, &number)) return false;
  *out_value = number % 2 != 0;
  return true;
}

static bool to_enum(const char *word, bool negative, const ProtobufCEnumDescriptor *type,
                    int32_t *out_value) {
  const ProtobufCEnumValue *named = protobuf_c_enum_descriptor_get_value_by_name(type, word);
  if (named) *out_value = named->value;
  if (named) return !negative;
  return to_int32(word, negative, out_value) &&
         protobuf_c_enum_descriptor_get_value(type, *out_value);
}

static bool to_scalar(const ProtobufCFieldDescriptor *field, const char *word, bool negative,
                      void *out_value) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_INT64: return to_integer(word, negative, INT64_MAX, out_value);
  case PROTOBUF_C_TYPE_UINT32:
  case PROTOBUF_C_TYPE_UINT64:
  case PROTOBUF_C_TYPE_FIXED64:
    return !negative && to_unsigned(word, qo_proto_value_size(field), out_value);
  case PROTOBUF_C_TYPE_DOUBLE:
  case PROTOBUF_C_TYPE_FLOAT:
    return to_float(word, negative, qo_proto_value_size(field), out_value);
  case PROTOBUF_C_TYPE_BOOL: return !negative && to_bool(word, out_value);
  case PROTOBUF_C_TYPE_ENUM: return to_enum(word, negative, field->descriptor, out_value);
  default: return to_int32(word, negative, out_value);
  }
}

static const char *describe_values(qo_arena *arena, const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_INT64: return "a 64-bit integer";
  case PROTOBUF_C_TYPE_UINT32: return "an unsigned 32-bit integer";
  case PROTOBUF_C_TYPE_UINT64:
  case PROTOBUF_C_TYPE_FIXED64: return "an unsigned 64-bit integer";
  case PROTOBUF_C_TYPE_DOUBLE:
  case PROTOBUF_C_TYPE_FLOAT: return "a number";
  case PROTOBUF_C_TYPE_BOOL: return "true or false";
  case PROTOBUF_C_TYPE_ENUM: break;
  default: return "a 32-bit integer";
  }
  const ProtobufCEnumDescriptor *type = field->descriptor;
  qo_string names = {0};
  for (unsigned i = 0; i < type->n_values; ++i)
    qo_string_printf(arena, &names, "%s%s", i ? ", " : "one of ", type->values[i].name);
  return names.text;
}

static bool parse_scalar(parser *p, const ProtobufCFieldDescriptor *field, void *out_value) {
  qo_text_position at = qo_proto_lexer_position(p->lexer);
  bool negative = qo_proto_lexer_accept(p->lexer, '-');
  const char *word = qo_proto_lexer_word(p->lexer);
  if (!word) return qo_proto_lexer_expected(p->lexer, describe_values(p->arena, field));
  return to_scalar(field, word, negative, out_value) ||
         qo_proto_lexer_fail(p->lexer, at, "'%s' cannot be '%s%s'; it is %s", field->name,
                             negative ? "-" : "", word, describe_values(p->arena, field));
}

static bool parse_string(parser *p, const ProtobufCFieldDescriptor *field, void *out_value) {
  qo_text_position at = qo_proto_lexer_position(p->lexer);
  qo_string bytes;
  if (!qo_proto_lexer_string(p->lexer, &bytes)) return false;
  if (field->type == PROTOBUF_C_TYPE_BYTES) {
    *(ProtobufCBinaryData *)out_value = (ProtobufCBinaryData){bytes.length, (uint8_t *)bytes.text};
    return true;
  }
  *(char **)out_value = bytes.text;
  return strlen(bytes.text) == bytes.length ||
         qo_proto_lexer_fail(p->lexer, at, "'%s' cannot hold a NUL", field->name);
}

//===--- Messages -----------------------------------------------------------------------------===//

static void *parse_fields(parser *p, const ProtobufCMessageDescriptor *type, const char *path,
                          char closer);

// Steps over the tokens of a message, and the brace that closes it.
static bool skip_fields(qo_proto_lexer *lexer) {
  for (int64_t depth = 1; depth;) {
    if (lexer->next == lexer->end) return qo_proto_lexer_expected(lexer, "'}'");
    char c = *lexer->next;
    qo_string text;
    if (c == '{' || c == '<') ++depth;
    if (c == '}' || c == '>') --depth;
    bool is_token = c == '"' || c == '\''
                        ? qo_proto_lexer_string(lexer, &text)
                        : qo_proto_lexer_word(lexer) ||
                              (ispunct((unsigned char)c) && qo_proto_lexer_accept(lexer, c)) ||
                              qo_proto_lexer_expected(lexer, "a field");
    if (!is_token) return false;
  }
  return true;
}

static bool parse_message(parser *p, const ProtobufCFieldDescriptor *field, const char *path,
                          void **out_message) {
  if (p->depth == QO_PROTO_MAX_DEPTH)
    return qo_proto_lexer_fail(p->lexer, qo_proto_lexer_position(p->lexer),
                               "messages nest more than %d deep", QO_PROTO_MAX_DEPTH);
  bool in_braces = qo_proto_lexer_accept(p->lexer, '{');
  if (!in_braces && !qo_proto_lexer_accept(p->lexer, '<'))
    return qo_proto_lexer_expected(p->lexer, "'{'");
  // An Any can be spelt as "[type] { fields }", whose type we would not have.
  const ProtobufCMessageDescriptor *type = field->descriptor;
  bool is_spelt_out = qo_str_eq(type->short_name, "Any") && qo_proto_lexer_accept(p->lexer, '[');
  if (type == &qo__skipped__descriptor || is_spelt_out) {
    *out_message = qo_proto_create(p->arena, field->descriptor);
    return skip_fields(p->lexer);
  }
  p->depth++;
  *out_message =
      parse_fields(p, field->descriptor, p->uses ? qo_arena_printf(p->arena, "%s.", path) : "",
                   in_braces ? '}' : '>');
  p->depth--;
  return *out_message;
}

static int64_t *capacity_of(open_message *open, const ProtobufCFieldDescriptor *field) {
  return &open->capacities[field - open->message->descriptor->fields];
}

// Where the next value of a field goes.
static void *add_slot(parser *p, open_message *open, const ProtobufCFieldDescriptor *field) {
  void **member = qo_proto_member(open->message, field);
  if (!qo_proto_is_repeated(field)) return member;
  size_t *count = qo_proto_quantifier(open->message, field), size = qo_proto_value_size(field);
  *member = qo_list_grow(p->arena, *member, (int64_t)*count, capacity_of(open, field), size);
  return (char *)*member + (*count)++ * size;
}

static bool have_same_key(const ProtobufCMessage *a, const ProtobufCMessage *b) {
  const ProtobufCFieldDescriptor *key = &a->descriptor->fields[0];
  const void *key_a = qo_proto_member(a, key), *key_b = qo_proto_member(b, key);
  if (key->type != PROTOBUF_C_TYPE_STRING) return !memcmp(key_a, key_b, qo_proto_value_size(key));
  return qo_str_eq(*(char *const *)key_a, *(char *const *)key_b);
}

// The newest entry of a map always has a value, and replaces an earlier one with its key.
static void settle_map_entry(parser *p, open_message *open, const ProtobufCFieldDescriptor *field) {
  ProtobufCMessage **entries = *(ProtobufCMessage ***)qo_proto_member(open->message, field);
  size_t *count = qo_proto_quantifier(open->message, field), first = 0;
  ProtobufCMessage *newest = entries[*count - 1];
  const ProtobufCFieldDescriptor *value_field = &newest->descriptor->fields[1];
  void **value = qo_proto_member(newest, value_field);
  if (value_field->type == PROTOBUF_C_TYPE_MESSAGE && !*value)
    *value = qo_proto_create(p->arena, value_field->descriptor);
  while (!have_same_key(entries[first], newest)) ++first;
  entries[first] = newest;
  if (first < *count - 1) --*count;
}

static bool parse_value(parser *p, open_message *open, const ProtobufCFieldDescriptor *field,
                        const char *path) {
  void *slot = add_slot(p, open, field);
  if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_BYTES)
    return parse_string(p, field, slot);
  if (field->type != PROTOBUF_C_TYPE_MESSAGE) return parse_scalar(p, field, slot);
  if (!parse_message(p, field, path, slot)) return false;
  if (qo_proto_is_map_entry(field->descriptor)) settle_map_entry(p, open, field);
  return true;
}

// Starts after the opening bracket.
static bool parse_list(parser *p, open_message *open, const ProtobufCFieldDescriptor *field,
                       const char *path) {
  if (qo_proto_lexer_accept(p->lexer, ']')) return true;
  do {
    if (!parse_value(p, open, field, path)) return false;
  } while (qo_proto_lexer_accept(p->lexer, ','));
  return qo_proto_lexer_accept(p->lexer, ']') || qo_proto_lexer_expected(p->lexer, "',' or ']'");
}

static bool claim_singular(parser *p, open_message *open, const ProtobufCFieldDescriptor *field,
                           qo_text_position at) {
  if ((*capacity_of(open, field))++)
    return qo_proto_lexer_fail(p->lexer, at, "'%s' is set twice", field->name);
  if (!qo_proto_is_in_oneof(field)) return true;
  uint32_t *chosen = qo_proto_quantifier(open->message, field);
  if (*chosen)
    return qo_proto_lexer_fail(
        p->lexer, at, "'%s' and '%s' exclude each other", field->name,
        protobuf_c_message_descriptor_get_field(open->message->descriptor, *chosen)->name);
  *chosen = field->id;
  return true;
}

static bool fail_on_unknown_field(parser *p, const ProtobufCMessageDescriptor *type,
                                  const char *name, qo_text_position at) {
  qo_string names = {0};
  for (unsigned i = 0; i < type->n_fields; ++i)
    qo_string_printf(p->arena, &names, "%s%s", i ? ", " : "", type->fields[i].name);
  return qo_proto_lexer_fail(p->lexer, at, "%s has no field '%s'; it has %s", type->short_name,
                             name, names.text ? names.text : "none");
}

static bool parse_field(parser *p, open_message *open, const char *name, qo_text_position at) {
  const ProtobufCMessageDescriptor *type = open->message->descriptor;
  const ProtobufCFieldDescriptor *field =
      protobuf_c_message_descriptor_get_field_by_name(type, name);
  if (!field) return fail_on_unknown_field(p, type, name, at);
  const char *path = p->uses ? qo_arena_printf(p->arena, "%s%s", open->path, name) : "";
  if (p->uses) QO_PUSH(p->arena, p->uses, (qo_proto_field_use){path, at.line, at.column});

  if (!qo_proto_lexer_accept(p->lexer, ':') && field->type != PROTOBUF_C_TYPE_MESSAGE)
    return qo_proto_lexer_expected(p->lexer, "':'");
  if (!qo_proto_is_repeated(field))
    return claim_singular(p, open, field, at) && parse_value(p, open, field, path);
  return qo_proto_lexer_accept(p->lexer, '[') ? parse_list(p, open, field, path)
                                              : parse_value(p, open, field, path);
}

// Reads up to `closer`, or without one to the end of the text.
static void *parse_fields(parser *p, const ProtobufCMessageDescriptor *type, const char *path,
                          char closer) {
  open_message open = {qo_proto_create(p->arena, type), path,
                       QO_NEW(p->arena, int64_t, type->n_fields)};
  while (closer ? !qo_proto_lexer_accept(p->lexer, closer) : p->lexer->next < p->lexer->end) {
    qo_text_position at = qo_proto_lexer_position(p->lexer);
    const char *name = qo_proto_lexer_word(p->lexer);
    if (!name) {
      qo_proto_lexer_expected(
          p->lexer, closer ? qo_arena_printf(p->arena, "a field or '%c'", closer) : "a field");
      return NULL;
    }
    if (!parse_field(p, &open, name, at)) return NULL;
    if (!qo_proto_lexer_accept(p->lexer, ',')) qo_proto_lexer_accept(p->lexer, ';');
  }
  return open.message;
}

void *qo_proto_parse(qo_arena *arena, const ProtobufCMessageDescriptor *type, const char *text,
                     size_t length, qo_proto_field_uses *out_uses, qo_error *error) {
  if (out_uses) *out_uses = (qo_proto_field_uses){0};
  qo_proto_lexer lexer;
  if (!qo_proto_lexer_start(arena, text, length, &lexer, error)) return NULL;
  return parse_fields(&(parser){.lexer = &lexer, .arena = arena, .uses = out_uses}, type, "", '\0');
}

void *qo_proto_parse_file(qo_arena *arena, const ProtobufCMessageDescriptor *type, const char *path,
                          qo_proto_field_uses *out_uses, qo_error *error) {
  qo_file_contents contents;
  if (!qo_file_read(path, &contents, error)) return NULL;
  void *message = qo_proto_parse(arena, type, contents.bytes, contents.size, out_uses, error);
  qo_file_release(&contents);
  if (!message) qo_fail(error, "%s:%s", path, error->message);
  return message;
}
