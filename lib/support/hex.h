// Hexadecimal text, in loops that vectorize.
#ifndef QO_LIB_SUPPORT_HEX_H
#define QO_LIB_SUPPORT_HEX_H

#include "quant-opt/support.h"

QO_BEGIN_C

// How many of the first `length` characters are digits, in either case, before any other.
size_t qo_hex_span(const char *text, size_t length);
// Two digits a byte. They must have been checked.
void qo_hex_decode(const char *digits, size_t size, void *out_bytes);
// In upper case, without a NUL.
void qo_hex_encode(const void *bytes, size_t size, char *out_digits);

QO_END_C
#endif
