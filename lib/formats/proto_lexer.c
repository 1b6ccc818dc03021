#include "lib/formats/proto_lexer.h"

#include "lib/support/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// The byte at `offset` from here, or 0 past the end.
static unsigned char peek(const qo_proto_lexer *lexer, int offset) {
  return offset < lexer->end - lexer->next ? (unsigned char)lexer->next[offset] : 0;
}

static void skip_blanks(qo_proto_lexer *lexer) {
  for (bool in_comment = false; lexer->next < lexer->end; ++lexer->next) {
    if (*lexer->next == '\n' || (*lexer->next == '\r' && peek(lexer, 1) != '\n')) {
      lexer->line++;
      lexer->line_start = lexer->next + 1;
      in_comment = false;
    }
    in_comment |= *lexer->next == '#';
    if (!in_comment && !isspace(peek(lexer, 0))) return;
  }
}

bool qo_proto_lexer_start(qo_arena *arena, const char *text, size_t length,
                          qo_proto_lexer *out_lexer, qo_error *error) {
  const char *start = text + qo_byte_order_mark_length(text, length);
  *out_lexer = (qo_proto_lexer){start, text + length, start, 1, arena, error};
  if (qo_is_utf16(text, length))
    return qo_fail(error, "1:1: the text is in UTF-16; save it as UTF-8");
  skip_blanks(out_lexer);
  return true;
}

qo_text_position qo_proto_lexer_position(const qo_proto_lexer *lexer) {
  return (qo_text_position){lexer->line, lexer->next - lexer->line_start + 1};
}

bool qo_proto_lexer_fail(qo_proto_lexer *lexer, qo_text_position at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = qo_arena_vprintf(lexer->arena, format, arguments);
  va_end(arguments);
  return qo_fail(lexer->error, "%" PRId64 ":%" PRId64 ": %s", at.line, at.column, message);
}

bool qo_proto_lexer_expected(qo_proto_lexer *lexer, const char *what) {
  qo_text_position at = qo_proto_lexer_position(lexer);
  unsigned char c = peek(lexer, 0);
  if (lexer->next == lexer->end)
    return qo_proto_lexer_fail(lexer, at, "expected %s, but the text ends", what);
  if (!isprint(c))
    return qo_proto_lexer_fail(lexer, at, "expected %s, but found the byte 0x%02X", what, c);
  const char *word = qo_proto_lexer_word(lexer);
  return qo_proto_lexer_fail(lexer, at, "expected %s, but found '%s'", what,
                             word ? word : (char[]){(char)c, '\0'});
}

bool qo_proto_lexer_accept(qo_proto_lexer *lexer, char c) {
  if (peek(lexer, 0) != (unsigned char)c) return false;
  lexer->next++;
  skip_blanks(lexer);
  return true;
}

const char *qo_proto_lexer_word(qo_proto_lexer *lexer) {
  const char *start = lexer->next;
  bool is_number = isdigit(peek(lexer, 0)) || peek(lexer, 0) == '.';
  for (int c, previous = 0; (c = peek(lexer, 0)); previous = c, lexer->next++) {
    bool is_exponent_sign = (c == '+' || c == '-') && tolower(previous) == 'e';
    if (!isalnum(c) && c != '_' && !(is_number && (c == '.' || is_exponent_sign))) break;
  }
  if (lexer->next == start) return NULL;
  const char *word = qo_arena_copy(lexer->arena, start, (size_t)(lexer->next - start));
  skip_blanks(lexer);
  return word;
}

// Consumes up to `limit` digits and returns how many there were.
static int read_digits(qo_proto_lexer *lexer, uint32_t base, int limit, uint32_t *out_value) {
  int count = 0;
  for (*out_value = 0; count < limit && isxdigit(peek(lexer, 0)); ++count, ++lexer->next) {
    int c = tolower(peek(lexer, 0));
    uint32_t digit = (uint32_t)(isdigit(c) ? c - '0' : c - 'a' + 10);
    if (digit >= base) break;
    *out_value = *out_value * base + digit;
  }
  return count;
}

static void append_byte(qo_proto_lexer *lexer, qo_string *bytes, uint32_t byte) {
  qo_string_append(lexer->arena, bytes, &(char){(char)byte}, 1);
}

static bool read_code_point(qo_proto_lexer *lexer, int digits, qo_string *bytes) {
  uint32_t code, low;
  if (read_digits(lexer, 16, digits, &code) != digits) return false;
  if (code >> 10 == 0xD800 >> 10 && peek(lexer, 0) == '\\' && peek(lexer, 1) == 'u') {
    lexer->next += 2;
    if (read_digits(lexer, 16, 4, &low) != 4 || low >> 10 != 0xDC00 >> 10) return false;
    code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
  }
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return false;
  static const uint32_t utf8_leads[] = {0, 0xC0, 0xE0, 0xF0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  append_byte(lexer, bytes, utf8_leads[more] | code >> 6 * more);
  while (more-- > 0) append_byte(lexer, bytes, 0x80 | (code >> 6 * more & 0x3F));
  return true;
}

// Starts after the backslash.
static bool read_escape(qo_proto_lexer *lexer, qo_string *bytes) {
  static const char letters[] = "abfnrtv?\\'\"", meanings[] = "\a\b\f\n\r\t\v?\\'\"";
  unsigned char c = peek(lexer, 0);
  uint32_t byte;
  if (!c) return false;
  if (!read_digits(lexer, 8, 3, &byte)) {
    lexer->next++;
    const char *letter = strchr(letters, c);
    if (c == 'u' || c == 'U') return read_code_point(lexer, c == 'u' ? 4 : 8, bytes);
    if (letter)
      byte = (uint32_t)meanings[letter - letters];
    else if (c != 'x' || !read_digits(lexer, 16, 2, &byte))
      return false;
  }
  append_byte(lexer, bytes, byte);
  return byte <= UINT8_MAX;
}

static bool read_literal(qo_proto_lexer *lexer, qo_string *bytes) {
  qo_text_position start = qo_proto_lexer_position(lexer);
  for (char quote = *lexer->next++; !qo_proto_lexer_accept(lexer, quote);) {
    qo_text_position at = qo_proto_lexer_position(lexer);
    unsigned char c = peek(lexer, 0);
    if (!c || c == '\n') return qo_proto_lexer_fail(lexer, start, "this string is not closed");
    lexer->next++;
    if (c != '\\')
      append_byte(lexer, bytes, c);
    else if (!read_escape(lexer, bytes))
      return qo_proto_lexer_fail(lexer, at, "invalid escape; write a backslash as \\\\");
  }
  return true;
}

static bool is_quote(unsigned char c) { return c == '"' || c == '\''; }

bool qo_proto_lexer_string(qo_proto_lexer *lexer, qo_string *out_bytes) {
  *out_bytes = (qo_string){0};
  qo_string_append(lexer->arena, out_bytes, "", 0);
  if (!is_quote(peek(lexer, 0))) return qo_proto_lexer_expected(lexer, "a string in quotes");
  while (is_quote(peek(lexer, 0)))
    if (!read_literal(lexer, out_bytes)) return false;
  return true;
}
