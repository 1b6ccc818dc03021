// The files that an executor's ops write.
#ifndef QO_LIB_EXEC_FILES_H
#define QO_LIB_EXEC_FILES_H

#include "lib/support/run_files.h"
#include "quant-opt/exec.h"

typedef struct {
  qo_run_files *run;  // NULL while no op has asked for it. qo_executor_finish commits it.
  const char *inputs; // The fingerprint of the data, if the executor's owner sets it by then.
} qo_exec_files;

// Both last as long as the executor.
qo_exec_files *qo_executor_files(qo_executor *executor);
const qo_exec_files *qo_eval_files(qo_eval *e);

#endif
