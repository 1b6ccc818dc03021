#include "lib/driver/check_line.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct qo_capture {
  const char *value; // As it is printed, without its percent sign.
  const char *stem, *name;
  int64_t number; // Among those with its stem.
} capture;

static size_t name_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_$.-", text[length])))
    ++length;
  return length;
}

// "tf.BiasAdd" -> "BIAS_ADD", "stablehlo.dot_general" -> "DOT_GENERAL"
static const char *stem_of(qo_arena *arena, const char *op) {
  if (*op == '"') ++op;
  const char *end = op + name_length(op), *start = end;
  while (start > op && start[-1] != '.') --start;
  qo_string stem = {0};
  for (const char *c = start; c < end; ++c) {
    if (c > start && isupper((unsigned char)*c) && islower((unsigned char)c[-1]))
      qo_string_append(arena, &stem, "_", 1);
    qo_string_printf(arena, &stem, "%c", isalnum((unsigned char)*c) ? toupper(*c) : '_');
  }
  return stem.length && !isdigit((unsigned char)*stem.text) ? stem.text : "VALUE";
}

static const capture *define(qo_arena *arena, qo_captures *captures, const char *value,
                             const char *stem) {
  capture *c = QO_NEW(arena, capture, 1);
  *c = (capture){value, stem, stem};
  for (int64_t i = captures->all.count - 1; i >= 0 && !c->number; --i)
    if (qo_str_eq(captures->all.at[i]->stem, stem)) c->number = captures->all.at[i]->number + 1;
  if (qo_str_eq(stem, "ARG"))
    c->name = qo_arena_printf(arena, "ARG%" PRId64, c->number);
  else if (c->number)
    c->name = qo_arena_printf(arena, "%s_%" PRId64, stem, c->number);
  QO_PUSH(arena, &captures->all, c);
  return c;
}

// NULL for a use that comes before its definition, as in a graph.
static const capture *look_up(const qo_captures *captures, const char *value) {
  for (int64_t i = captures->all.count - 1; i >= 0; --i)
    if (qo_str_eq(captures->all.at[i]->value, value)) return captures->all.at[i];
  return NULL;
}

typedef struct {
  qo_arena *arena;
  qo_captures *captures;
  const char *op; // Where its name starts, behind its results.
  qo_string pattern;
} writer;

// The functions below take one thing from the start of `text`, and return what follows it.

static const char *add_value(writer *w, const char *text) {
  size_t length = name_length(text + 1);
  const char *value = qo_arena_copy(w->arena, text + 1, length), *rest = text + 1 + length;
  bool is_result = text < w->op;
  bool is_argument = qo_str_starts_with(rest, ": ") || qo_str_starts_with(rest, " = ");
  const capture *known = is_result || is_argument ? NULL : look_up(w->captures, value);
  if (known) {
    qo_string_printf(w->arena, &w->pattern, "%%[[%s]]", known->name);
    return rest;
  }
  const char *stem = is_result ? stem_of(w->arena, w->op) : is_argument ? "ARG" : "VALUE";
  qo_string_printf(w->arena, &w->pattern, "%%[[%s:%s]]",
                   define(w->arena, w->captures, value, stem)->name,
                   *rest == ':' ? "[^:]+"
                   : is_result  ? "[^ ]+"
                                : "[^ ,)#]+");
  return rest;
}

// Two of these brackets would start a capture or a regular expression.
static const char *add_literal(writer *w, const char *text) {
  size_t length = strspn(text, "[{");
  if (length < 2 || (length == 2 && text[0] != text[1])) {
    qo_string_append(w->arena, &w->pattern, text, 1);
    return text + 1;
  }
  qo_string_append(w->arena, &w->pattern, "{{", 2);
  for (size_t i = 0; i < length; ++i) qo_string_printf(w->arena, &w->pattern, "\\%c", text[i]);
  qo_string_append(w->arena, &w->pattern, "}}", 2);
  return text + length;
}

static const char *add_string(writer *w, const char *text) {
  const char *end = text + 1;
  while (*end && *end != '"') end += *end == '\\' && end[1] ? 2 : 1;
  const char *file = w->captures->file;
  if (qo_str_starts_with(end, "\":") && isdigit((unsigned char)end[2]) &&
      qo_str_eq(qo_arena_copy(w->arena, text + 1, (size_t)(end - text - 1)), file)) {
    qo_string_printf(w->arena, &w->pattern, "\"{{[^\"]*}}\":{{[0-9:]+}}");
    return end + 1 + strspn(end + 1, "0123456789:");
  }
  // FileCheck would take minutes for a line with both a capture and a whole weight.
  enum { LONG_STRING = 256, KEPT_BYTES = 32 };
  if (end - text > LONG_STRING && qo_str_starts_with(text, "\"0x")) {
    qo_string_printf(w->arena, &w->pattern, "%.*s\n", KEPT_BYTES, text);
    text = end;
  }
  while (*text && text <= end) text = add_literal(w, text);
  return text;
}

const char *qo_check_pattern(qo_arena *arena, qo_captures *captures, const char *line) {
  const char *start = line + strspn(line, " "), *equals = strstr(start, " = ");
  // The rest of a function's first line starts with a value too.
  const char *type = strstr(start, ": ");
  bool has_results = *start == '%' && equals && !(type && type < equals);
  writer w = {arena, captures, has_results ? equals + strlen(" = ") : line};
  while (*line)
    if (*line == '"')
      line = add_string(&w, line);
    else if (*line == '%' && name_length(line + 1))
      line = add_value(&w, line);
    else
      line = add_literal(&w, line);
  return w.pattern.text ? w.pattern.text : "{{$}}";
}
