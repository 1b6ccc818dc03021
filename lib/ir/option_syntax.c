#include "lib/ir/option_syntax.h"

#include "quant-opt/pass.h"

#include <ctype.h>
#include <string.h>

// The apostrophe in it's.npy opens nothing.
static bool opens_quotes(const char *start, const char *c) {
  return (*c == '"' || *c == '\'') && (c == start || !isalnum((unsigned char)c[-1]));
}

// What closes the quote or bracket at `c`. `c` itself if it is none, or if nothing does.
static const char *closer(const char *start, const char *c) {
  if (opens_quotes(start, c)) return strchr(c + 1, *c) ? strchr(c + 1, *c) : c;
  const char *pair = *c == '{' ? "{}" : *c == '(' ? "()" : *c == '[' ? "[]" : NULL;
  int64_t depth = 0;
  for (const char *end = c; pair && *end; ++end) {
    if (*end == pair[0]) ++depth;
    if (*end == pair[1] && --depth == 0) return end;
  }
  return c;
}

char *qo_take_piece(qo_arena *arena, const char **text, const char *separators) {
  const char *start = *text, *end = start;
  while (*end && !strchr(separators, *end)) end = closer(start, end) + 1;
  *text = *end ? end + 1 : end;
  return qo_arena_copy(arena, start, (size_t)(end - start));
}

const char *qo_unwrap(qo_arena *arena, const char *text, const char *openers) {
  size_t length = strlen(text);
  if (length < 2 || !strchr(openers, *text)) return text;
  // Quotes may hold more of their kind, as those around a text proto do.
  bool is_wrapped =
      *text == '{' ? closer(text, text) == text + length - 1 : text[length - 1] == *text;
  return is_wrapped ? qo_arena_copy(arena, text + 1, length - 2) : text;
}

// What the escape at `text` stands for, or NUL if there is none.
static char escaped_at(const char *text) {
  for (const char *const *escape = QO_NAMES("{\\7B", "}\\7D", "\"\\22", "'\\27", "\\\\5C"); *escape;
       ++escape)
    if (qo_str_starts_with(text, *escape + 1)) return **escape;
  return '\0';
}

const char *qo_unescape(qo_arena *arena, const char *text) {
  char *plain = QO_NEW(arena, char, (int64_t)strlen(text) + 1), *end = plain;
  for (; *text; ++text, ++end) {
    *end = *text;
    if (!escaped_at(text)) continue;
    *end = escaped_at(text);
    text += 2;
  }
  return plain;
}

static bool has_matched_braces(const char *text, const char *end) {
  int64_t depth = 0;
  for (; text < end && depth >= 0; ++text) {
    if (*text == '{') ++depth;
    if (*text == '}') --depth;
  }
  return depth == 0;
}

static void append_character(qo_arena *arena, qo_string *out, char c, bool is_escaped) {
  if (is_escaped)
    qo_string_printf(arena, out, "\\%02X", (unsigned)c);
  else
    qo_string_append(arena, out, &c, 1);
}

char *qo_protect_quotes(qo_arena *arena, const char *pipeline) {
  qo_string out = {0};
  qo_string_append(arena, &out, "", 0);
  for (const char *c = pipeline; *c;) {
    const char *end = (opens_quotes(pipeline, c) ? closer(pipeline, c) : c) + 1;
    bool escapes_braces = end - c > 1 && !has_matched_braces(c, end);
    for (; c < end; ++c) append_character(arena, &out, *c, escapes_braces && strchr("{}", *c));
  }
  return out.text;
}

void qo_pipeline_option(qo_arena *arena, qo_string *pipeline, const char *name, const char *value) {
  // In braces, unlike in quotes, a list stays a list.
  bool is_plain = *value && !strpbrk(value, " \t\r\n,'\"{}()[]");
  const char *special = has_matched_braces(value, value + strlen(value)) ? "'\"" : "'\"{}";
  qo_string_printf(arena, pipeline, " %s=%s", name, is_plain ? "" : "{");
  for (const char *c = value; *c; ++c)
    append_character(arena, pipeline, *c, strchr(special, *c) || escaped_at(c));
  if (!is_plain) qo_string_printf(arena, pipeline, "}");
}
