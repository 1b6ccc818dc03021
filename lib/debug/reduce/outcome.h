// Running a program, and telling whether two runs failed in the same way.
#ifndef QO_LIB_DEBUG_REDUCE_OUTCOME_H
#define QO_LIB_DEBUG_REDUCE_OUTCOME_H

#include "lib/support/arguments.h"

#include <signal.h>

typedef enum { QO_EXITED, QO_CRASHED, QO_TIMED_OUT } qo_ending;

typedef struct {
  qo_ending ending;
  int code;            // The exit status, or the signal.
  const char *message; // Its first error or failed assertion, without the place; or "".
  double seconds;
} qo_outcome;

typedef struct {
  double max_seconds;
  volatile sig_atomic_t *group; // Holds the process group while it runs, for a signal handler.
} qo_supervision;

// `command` starts with the program, which is looked up in PATH if it has no slash. It gets no
// input, and its output is dropped. When the time is up, it is killed with all that it started.
// Fails only if it cannot be started. The message belongs to `arena`.
bool qo_run_program(qo_arena *arena, qo_words command, qo_supervision supervision,
                    qo_outcome *out_outcome, qo_error *error);

bool qo_has_succeeded(qo_outcome outcome);
// The messages may differ in numbers and in the names of symbols, which shrinking changes.
bool qo_same_outcome(qo_outcome a, qo_outcome b);
// As a clause: "crashes with ...".
const char *qo_describe_outcome(qo_arena *arena, qo_outcome outcome);

#endif
