// How the options of a pass are spelt: `name=value name="a value" name={a,list}`.
//
// MLIR finds the end of a pass's options by counting braces, in quotes or not. So within a value,
// \7B and \7D can stand for braces, \22 and \27 for quotes, and \5C for a backslash.
#ifndef QO_LIB_IR_OPTION_SYNTAX_H
#define QO_LIB_IR_OPTION_SYNTAX_H

#include "quant-opt/support.h"

// Takes what comes before the first of `separators` outside quotes and brackets, and steps past it.
char *qo_take_piece(qo_arena *arena, const char **text, const char *separators);
// Without a pair of braces or quotes around the whole, if that starts with one of `openers`.
const char *qo_unwrap(qo_arena *arena, const char *text, const char *openers);
const char *qo_unescape(qo_arena *arena, const char *text);
// Escapes the unmatched braces that a pipeline has in quotes.
char *qo_protect_quotes(qo_arena *arena, const char *pipeline);

#endif
