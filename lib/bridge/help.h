// What LLVM's command line knows, for tools that show it or take it apart themselves.
#ifndef QO_LIB_BRIDGE_HELP_H
#define QO_LIB_BRIDGE_HELP_H

#include "quant-opt/support.h"

QO_BEGIN_C

// A flag of MLIR's or of ours, or a pass. Its strings belong to the arena that it was listed in.
typedef struct {
  const char *name, *help;
  const char *placeholder; // NULL unless it needs a value.
  bool is_pass, is_hidden;
} qo_known_flag;
typedef QO_LIST(qo_known_flag) qo_known_flags;

// Sorted by name. After qo_bridge_register_command_line.
qo_known_flags qo_bridge_list_flags(qo_arena *arena);
// The value of one of MLIR's boolean flags. False in a program without a command line.
bool qo_bridge_switch_is_on(const char *name);
// Prints a registered pass with its options to standard output, in MLIR's layout.
void qo_bridge_print_pass_help(const char *name);

// How many characters must be added, dropped or replaced, whatever their case.
int64_t qo_bridge_edit_distance(const char *a, const char *b);

QO_END_C
#endif
