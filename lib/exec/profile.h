// Where an executor's time goes: to each op, in each path of calls that leads to it.
#ifndef QO_LIB_EXEC_PROFILE_H
#define QO_LIB_EXEC_PROFILE_H

#include "lib/tensor/account.h"
#include "quant-opt/exec.h"

#include <stdio.h>

typedef struct {
  MlirOperation op;
  qo_dims shape;               // Of its first result.
  qo_account current, fastest; // In the present run, and in the one in which it took least.
  qo_account stepped;          // In the last run that was no replay.
  bool is_folded;              // Then it does not count.
} qo_profile_row;

typedef struct {
  QO_LIST(qo_profile_row *) rows; // In the order in which they first ran.
  QO_LIST(int64_t) run_nanoseconds;
  qo_account copying; // Of the arguments and results of a replay.
  bool is_replay;     // The present run.
} qo_profile;

// Times the runs from now on. The profile lasts as long as the executor.
qo_profile *qo_executor_profile(qo_executor *executor);
// After at least one run.
void qo_profile_print(FILE *stream, qo_profile *profile);

//===--- For the executor ---------------------------------------------------------------------===//

qo_profile_row *qo_profile_add(qo_arena *arena, qo_profile *profile, MlirOperation op);
void qo_profile_end_run(qo_arena *arena, qo_profile *profile);

#endif
