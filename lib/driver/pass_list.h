// The passes that a command line asks for, one by one, with our pipelines spelt out.
#ifndef QO_LIB_DRIVER_PASS_LIST_H
#define QO_LIB_DRIVER_PASS_LIST_H

#include "lib/driver/command_line.h"
#include "lib/support/arguments.h"

// Each appends to `passes` what -pass-pipeline would list within builtin.module(...), such as
// "func.func(cse)". The first takes a pass's flag, and the second the value of -pass-pipeline.
bool qo_list_pass(qo_arena *arena, qo_flag_text flag, qo_words *passes, qo_error *error);
bool qo_list_pipeline(qo_arena *arena, const char *pipeline, qo_words *passes, qo_error *error);

#endif
