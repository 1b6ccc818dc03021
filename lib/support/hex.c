#include "lib/support/hex.h"

#include <stdbool.h>
#include <stdint.h>

static bool is_digit(uint8_t c) {
  return ((uint8_t)(c - '0') < 10) | ((uint8_t)((c | 32) - 'a') < 6);
}

size_t qo_hex_span(const char *text, size_t length) {
  enum { BLOCK = 256 };
  size_t span = 0;
  for (; span + BLOCK <= length; span += BLOCK) {
    uint8_t others = 0;
    for (size_t i = 0; i < BLOCK; ++i) others |= !is_digit((uint8_t)text[span + i]);
    if (others) break;
  }
  while (span < length && is_digit((uint8_t)text[span])) ++span;
  return span;
}

static uint8_t value_of(uint8_t digit) { return (uint8_t)((digit & 15) + (digit > '9' ? 9 : 0)); }

void qo_hex_decode(const char *restrict digits, size_t size, void *restrict out_bytes) {
  uint8_t *bytes = out_bytes;
  for (size_t i = 0; i < size; ++i)
    bytes[i] =
        (uint8_t)(value_of((uint8_t)digits[2 * i]) * 16 + value_of((uint8_t)digits[2 * i + 1]));
}

static char digit_of(uint8_t value) { return (char)(value + (value > 9 ? 'A' - 10 : '0')); }

void qo_hex_encode(const void *restrict bytes, size_t size, char *restrict out_digits) {
  const uint8_t *values = bytes;
  for (size_t i = 0; i < size; ++i) {
    out_digits[2 * i] = digit_of(values[i] >> 4);
    out_digits[2 * i + 1] = digit_of(values[i] & 15);
  }
}
