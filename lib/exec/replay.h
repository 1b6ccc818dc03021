// After a few runs of a function without effects, one is recorded (lib/tensor/recording.h). Later
// ones with the same shapes launch its kernels again, and step only through the ops that peek.
#ifndef QO_LIB_EXEC_REPLAY_H
#define QO_LIB_EXEC_REPLAY_H

#include "lib/tensor/recording.h"
#include "quant-opt/exec.h"

struct qo_frame;
struct qo_site;

// Where tensors enter or leave a recording.
typedef struct {
  struct qo_port *at;
  int64_t count;
} qo_ports;

// Start from {0}.
typedef struct {
  qo_recording *recording;
  qo_ports arguments, results;
  int64_t attempts;
  int64_t iterations; // Of the loops that were unrolled into the recording.
  bool is_recording;
  bool is_incomplete; // An op turned out to peek, which the next attempt will know beforehand.
} qo_replay;

// Gives what qo_executor_step_through() would.
qo_tensor *qo_run_or_replay(qo_executor *executor, qo_tensors arguments);
// qo_site_evaluate(), while the run is recorded.
bool qo_record_site(struct qo_frame *frame, struct qo_site *site);
void qo_replay_forget(qo_replay *replay);

#endif
