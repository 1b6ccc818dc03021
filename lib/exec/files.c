#include "lib/exec/files.h"

#include "lib/exec/executor.h"
#include "lib/ir/files.h"

qo_exec_files *qo_executor_files(qo_executor *executor) { return &executor->files; }

const qo_exec_files *qo_eval_files(qo_eval *e) {
  qo_exec_files *files = &e->internals->executor->files;
  if (!files->run) files->run = qo_run_files_begin(qo_context_files(qo_context(e->internals->op)));
  return files;
}
