// Running the samples of a data set on separate threads, which scales better than splitting each
// op. Every thread has its own executor and workspace, and the results come in order.
#ifndef QO_LIB_EXEC_SIDE_BY_SIDE_H
#define QO_LIB_EXEC_SIDE_BY_SIDE_H

#include "lib/exec/dataset.h"
#include "quant-opt/exec.h"

// Called on any thread, but for one sample at a time. `results` belong to `ws`. Returning false
// ends the runs.
typedef bool qo_sample_consumer(void *user, qo_workspace *ws, int64_t sample, qo_tensors results);

// Runs the samples from `first` on, and returns the first one that it has not handed over, for the
// caller to go on with. That is `first` if samples depend on each other, are too few or would take
// too much memory. A sample that fails is left too, so that the caller's run of it reports why.
// `executor` has run at least once, and so knows what a run takes.
int64_t qo_run_side_by_side(qo_executor *executor, qo_dataset *dataset, int64_t first,
                            qo_sample_consumer *consume, void *user);

#endif
