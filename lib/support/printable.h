// Showing text that came from a model or a file.
#ifndef QO_LIB_SUPPORT_PRINTABLE_H
#define QO_LIB_SUPPORT_PRINTABLE_H

#include "quant-opt/support.h"

// `text` as valid UTF-8 that cannot steer a terminal: the bytes of control characters and of
// malformed sequences become `\xNN`.
const char *qo_printable(qo_arena *arena, const char *text);
// The same, but control characters stay, for formats that have their own escapes.
const char *qo_valid_utf8(qo_arena *arena, const char *text);

#endif
