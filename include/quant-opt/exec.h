// Executing a function through its ops' `evaluate` hooks: plan once, run many times.
#ifndef QO_EXEC_H
#define QO_EXEC_H

#include "quant-opt/eval.h"

QO_BEGIN_C

// Called after each op, also inside functions, payloads and control flow, but not inside the scalar
// regions of reductions and the like. Quantized values come as they are stored. The tensors last
// until it returns, unless it retains them; those that it does not read cost nothing. Returning
// false ends the run without a message.
typedef bool qo_observer(void *user, MlirOperation op, qo_tensors operands, qo_tensors results);

// A limit of 0 stands for the context's. The workspace has the thread count and the limit on a
// tensor's size.
typedef struct {
  bool writes_files;   // Lets ops write their dumps and statistics.
  const char *log_dir; // Borrowed. Takes the place of the folders that those ops name.
  int64_t max_call_depth;
  int64_t max_loop_iterations; // Of all loops together, in one run.
  qo_observer *observer;
  void *user;
  // Gets the first error and its location, which then is not reported as a diagnostic.
  qo_error *out_error;
} qo_exec_options;

// The function `name`; for NULL, a public @main or else the only public function. A private @main
// serves only if none is public. Null after reporting an error that lists the candidates.
MlirOperation qo_find_entry(MlirOperation module, const char *name);

typedef struct qo_executor qo_executor;

// Checks all that `func` can reach. Returns NULL after reporting every op that cannot run and every
// elided constant. The workspace and the module, unchanged, must outlive the executor.
qo_executor *qo_executor_create(qo_workspace *ws, MlirOperation func,
                                const qo_exec_options *options);
// Accepts NULL. Files that were not finished are discarded.
void qo_executor_destroy(qo_executor *executor);

// The results belong to the workspace's current scope, so give each run a scope of its own. They
// are computed. The first run also folds constants and packs weights.
bool qo_executor_run(qo_executor *executor, qo_tensors arguments, qo_tensors *out_results);
// The same, and records the ops that ran as a function of the same name and arguments, without
// calls, branches or loops. For other arguments it is right as long as they take the same path. The
// caller destroys the module; it is null after an error. Later runs fold no constants.
MlirModule qo_executor_trace(qo_executor *executor, qo_tensors arguments, qo_tensors *out_results);
// Completes the files that the runs wrote.
bool qo_executor_finish(qo_executor *executor);

// The real values of a tensor that holds a value of `type`: dequantized, or else `stored` itself.
qo_tensor *qo_real_values(qo_workspace *ws, qo_tensor *stored, MlirType type);

QO_END_C
#endif
