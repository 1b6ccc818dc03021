// The command line of quant-opt, which quant-reduce takes too.
#ifndef QO_LIB_DRIVER_COMMAND_LINE_H
#define QO_LIB_DRIVER_COMMAND_LINE_H

#include "lib/bridge/help.h"
#include "lib/ir/registry.h"

// Makes the registered flags and passes known to LLVM's parser. `arena` must outlive the parsing.
void qo_register_command_line(qo_arena *arena, int argc, char **argv);
// Exits on --version and on a flag that it does not know.
qo_command_line qo_parse_command_line(qo_arena *arena, int argc, char **argv);

// -name=value, with any number of dashes. `value` is NULL without the equals sign, and `name` too
// for an argument that is no flag.
typedef struct {
  const char *name, *value;
} qo_flag_text;
typedef QO_LIST(qo_flag_text) qo_flag_texts;

qo_flag_text qo_split_flag(qo_arena *arena, const char *argument);
const char *qo_join_flag(qo_arena *arena, qo_flag_text flag);
// The flags and passes of a command line, in order, also with values that stand apart.
qo_flag_texts qo_given_flags(qo_arena *arena, int argc, char **argv);

// NULL if there is none. The first knows aliases too, but not MLIR's passes.
const qo_pass_def *qo_find_pass(const char *name);
const qo_known_flag *qo_find_flag(qo_known_flags flags, const char *name);

#endif
