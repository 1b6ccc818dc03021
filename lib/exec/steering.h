// Replacing the values of a run as they are computed, and how long it took.
#ifndef QO_LIB_EXEC_STEERING_H
#define QO_LIB_EXEC_STEERING_H

#include "quant-opt/exec.h"

typedef struct {
  // Called wherever an observer is, once for each result. Later ops get what it returns: `result`,
  // or a tensor of the same type.
  qo_tensor *(*steer)(void *user, MlirOperation op, qo_tensors operands, int64_t index,
                      qo_tensor *result);
  void *user;
} qo_steering;

// For the runs from now on. {0} ends it.
void qo_executor_steer(qo_executor *executor, qo_steering steering);
// Of all loops in the latest run, whether it succeeded or not.
int64_t qo_executor_iterations(const qo_executor *executor);

#endif
