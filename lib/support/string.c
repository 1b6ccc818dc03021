#include "quant-opt/support.h"

#include <stdio.h>
#include <string.h>

bool qo_str_eq(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

bool qo_str_starts_with(const char *text, const char *prefix) {
  return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool qo_str_ends_with(const char *text, const char *suffix) {
  return text && strlen(text) >= strlen(suffix) &&
         qo_str_eq(text + strlen(text) - strlen(suffix), suffix);
}

int64_t qo_str_index(const char *text, const char *const *names) {
  for (int64_t i = 0; names && names[i]; ++i)
    if (qo_str_eq(text, names[i])) return i;
  return -1;
}

bool qo_fail(qo_error *error, const char *format, ...) {
  qo_error fresh;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
  va_end(arguments);
  *error = fresh;
  return false;
}

char *qo_arena_copy(qo_arena *arena, const char *bytes, size_t length) {
  char *copy = qo_arena_alloc(arena, 1, length + 1);
  return length ? memcpy(copy, bytes, length) : copy;
}

char *qo_arena_vprintf(qo_arena *arena, const char *format, va_list arguments) {
  va_list for_measuring;
  va_copy(for_measuring, arguments);
  int length = vsnprintf(NULL, 0, format, for_measuring);
  va_end(for_measuring);
  size_t size = (size_t)QO_MAX(length, 0) + 1;
  char *text = qo_arena_alloc(arena, 1, size);
  vsnprintf(text, size, format, arguments);
  return text;
}

char *qo_arena_printf(qo_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = qo_arena_vprintf(arena, format, arguments);
  va_end(arguments);
  return text;
}

void qo_string_append(qo_arena *arena, qo_string *string, const char *bytes, size_t length) {
  if (!string->text || string->length + length >= string->capacity) {
    string->capacity = 2 * (string->length + length) + 32;
    char *larger = qo_arena_alloc(arena, 1, string->capacity);
    string->text = string->text ? memcpy(larger, string->text, string->length) : larger;
  }
  if (length) memcpy(string->text + string->length, bytes, length);
  string->length += length;
  string->text[string->length] = '\0';
}

void qo_string_printf(qo_arena *arena, qo_string *string, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = qo_arena_vprintf(arena, format, arguments);
  va_end(arguments);
  qo_string_append(arena, string, text, strlen(text));
}

const char *qo_str_join(qo_arena *arena, const char *const *names, const char *separator) {
  qo_string joined = {0};
  for (int64_t i = 0; names && names[i]; ++i)
    qo_string_printf(arena, &joined, "%s%s", i ? separator : "", names[i]);
  return joined.text ? joined.text : "";
}
