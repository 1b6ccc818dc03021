// Threads for work on many layers at once. Each has a workspace of its own.
#ifndef QO_PASSES_QUANTIZE_CREW_H
#define QO_PASSES_QUANTIZE_CREW_H

#include "quant-opt/eval.h"

typedef struct qo_crew qo_crew;
// It may read the IR, but not change it. What it makes in `ws` is freed when it returns, unless it
// is retained, and then lasts as long as the crew.
typedef void qo_crew_task(qo_workspace *ws, void *state, int64_t index);

// It takes the threads of `host`, which must outlive it, or for NULL its own. Where MLIR's
// threading is off it has only the caller's. The caller destroys it.
qo_crew *qo_crew_create(MlirContext context, qo_workspace *host);
void qo_crew_destroy(qo_crew *crew);
// Runs the tasks [0, count) and waits for them. `elements` is about how many they read in all.
void qo_crew_run(qo_crew *crew, int64_t count, int64_t elements, qo_crew_task *task, void *state);

#endif
