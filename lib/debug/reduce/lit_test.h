// Writing a module as a lit test.
#ifndef QO_LIB_DEBUG_REDUCE_LIT_TEST_H
#define QO_LIB_DEBUG_REDUCE_LIT_TEST_H

#include "lib/support/arguments.h"
#include "quant-opt/ir.h"

#include <stdio.h>

// The flags that load the plugins of this process, from any folder. They belong to `arena`.
qo_words qo_plugin_flags(qo_arena *arena);
// --name=value, with the whole path if the flag names a file that a test needs.
const char *qo_flag_for_any_folder(qo_arena *arena, const char *name, const char *value);
// `text` as one word of a RUN line, for lit and the shell behind it.
const char *qo_lit_word(qo_arena *arena, const char *text);
// With its locations and all of its numbers, whatever the command line says of printing.
void qo_print_whole_module(FILE *out, MlirOperation module);
// `command` starts the RUN line as it is, and `flags` follow it, each on a line of its own.
// `summary` is one line that says what is wrong.
void qo_print_lit_test(FILE *out, const char *command, qo_words flags, const char *summary,
                       MlirOperation module);

#endif
