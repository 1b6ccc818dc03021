// The tokens of the protobuf text format.
#ifndef QO_LIB_FORMATS_PROTO_LEXER_H
#define QO_LIB_FORMATS_PROTO_LEXER_H

#include "quant-opt/support.h"

typedef struct {
  int64_t line, column;
} qo_text_position;

// Stands on the first byte of a token, or at the end.
typedef struct {
  const char *next, *end, *line_start;
  int64_t line;
  qo_arena *arena;
  qo_error *error;
} qo_proto_lexer;

bool qo_proto_lexer_start(qo_arena *arena, const char *text, size_t length,
                          qo_proto_lexer *out_lexer, qo_error *error);
qo_text_position qo_proto_lexer_position(const qo_proto_lexer *lexer);
// Both set the lexer's error and return false.
bool qo_proto_lexer_fail(qo_proto_lexer *lexer, qo_text_position at, const char *format, ...)
    QO_PRINTF(3);
bool qo_proto_lexer_expected(qo_proto_lexer *lexer, const char *what);

// Consumes the punctuation `c` if it comes next.
bool qo_proto_lexer_accept(qo_proto_lexer *lexer, char c);
// Consumes an identifier or an unsigned number. NULL if something else comes next.
const char *qo_proto_lexer_word(qo_proto_lexer *lexer);
// Consumes adjacent string literals, and joins their bytes.
bool qo_proto_lexer_string(qo_proto_lexer *lexer, qo_string *out_bytes);

#endif
