#include "lib/support/printable.h"

// The length of the character at `bytes`, or 0 if it is malformed.
static size_t decode_utf8(const uint8_t *bytes, uint32_t *out_code) {
  static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  *out_code = bytes[0];
  if (bytes[0] < 0x80) return 1;
  if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return 0;
  size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
  uint32_t code = bytes[0] & 0x7FU >> length;
  for (size_t i = 1; i < length; ++i) {
    if ((bytes[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3FU);
  }
  *out_code = code;
  bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < smallest_of_length[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

static bool is_control(uint32_t code) {
  bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders_text;
}

static const char *escape(qo_arena *arena, const char *text, bool keep_controls) {
  qo_string escaped = {0};
  while (*text) {
    uint32_t code;
    size_t length = decode_utf8((const uint8_t *)text, &code);
    if (length && (keep_controls || !is_control(code))) {
      qo_string_append(arena, &escaped, text, length);
      text += length;
    } else {
      qo_string_printf(arena, &escaped, "\\x%02X", (uint8_t)*text++);
    }
  }
  return escaped.text ? escaped.text : "";
}

const char *qo_printable(qo_arena *arena, const char *text) { return escape(arena, text, false); }
const char *qo_valid_utf8(qo_arena *arena, const char *text) { return escape(arena, text, true); }
