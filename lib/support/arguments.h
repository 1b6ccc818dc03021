// The command lines of the tools that do not use MLIR's option parser.
//
// A flag is written `--name=value` or `--name value`, with one dash or two. `--` ends the flags,
// and `-` is an operand. `--help` and `--version` come for free.
#ifndef QO_LIB_SUPPORT_ARGUMENTS_H
#define QO_LIB_SUPPORT_ARGUMENTS_H

#include "quant-opt/support.h"

// The strings are borrowed from argv.
typedef QO_LIST(const char *) qo_words;

typedef struct {
  const char *name;
  const char *value_name; // Such as "FILE". NULL for a switch.
  const char *implied;    // If set, the value is optional and this is its default.
  const char *help;

  // Where the value goes; at most one of these. It stays as it is if the flag is absent.
  const char **text;
  qo_words *texts; // The flag can be repeated.
  int64_t *count;  // Not negative.
  double *number;  // Finite.

  bool *given; // Set when the flag occurs. A switch has only this.
} qo_flag;

typedef struct {
  const char *name;
  const char *operands; // For the usage line, such as "DIR [DIR_B]".
  const char *summary;
  int64_t min_operands, max_operands;
  const qo_flag *flags; // Ends with a row without a name.
} qo_command;

// Returns true if the tool should go on. Otherwise help, the version or an error has been printed,
// and `main` returns *out_status.
bool qo_command_parse(qo_arena *arena, const qo_command *command, int argc, char **argv,
                      qo_words *out_operands, int *out_status);

// Prints "NAME: error: MESSAGE" with control characters escaped, and returns the exit status 1.
int qo_command_fail(const qo_command *command, const qo_error *error);

#endif
