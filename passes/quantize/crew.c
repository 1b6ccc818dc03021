#include "passes/quantize/crew.h"

#include "lib/ir/limits.h"
#include "lib/tensor/parallel.h"

#include <stdlib.h>

struct qo_crew {
  qo_workspace *host, *own_host;
  qo_crew_task *task;
  void *state;
  int64_t size;
  qo_workspace *members[];
};

qo_crew *qo_crew_create(MlirContext context, qo_workspace *host) {
  qo_workspace *own_host = host ? NULL : qo_workspace_create();
  if (own_host) qo_workspace_set_threads(host = own_host, 0);
  int64_t size = QO_MIN(qo_threads_for(host, INT64_MAX), mlirContextGetNumThreads(context));
  qo_crew *crew = qo_alloc(1, sizeof *crew + (size_t)size * sizeof(qo_workspace *));
  *crew = (qo_crew){host, own_host, .size = size};
  for (int64_t i = 0; i < size; ++i) crew->members[i] = qo_limited_workspace(context);
  return crew;
}

void qo_crew_destroy(qo_crew *crew) {
  for (int64_t i = 0; i < crew->size; ++i) qo_workspace_destroy(crew->members[i]);
  qo_workspace_destroy(crew->own_host);
  free(crew);
}

static void run_task(const void *context, int64_t index, int64_t thread) {
  const qo_crew *crew = context;
  qo_workspace *ws = crew->members[thread];
  qo_scope scope = qo_scope_begin(ws);
  crew->task(ws, crew->state, index);
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
}

void qo_crew_run(qo_crew *crew, int64_t count, int64_t elements, qo_crew_task *task, void *state) {
  crew->task = task;
  crew->state = state;
  int64_t threads = QO_MIN(crew->size, qo_threads_for(crew->host, elements));
  qo_parallel_for(crew->host, threads, count, run_task, crew);
}
