#include "lib/exec/side_by_side.h"

#include "lib/exec/executor.h"
#include "lib/ir/limits.h"
#include "lib/tensor/node.h"

#include <pthread.h>

enum {
  MIN_SAMPLES_PER_THREAD = 4, // Each thread has to pack the weights again.
  MIN_BYTES = 256 << 10,      // A smaller model takes less time than to wait for its turn.
  MAX_EXTRA_BYTES = 1 << 30,
  STACK_BYTES = 16 << 20,
};

typedef struct {
  qo_dataset *dataset;
  qo_sample_consumer *consume;
  void *user;
  pthread_mutex_t lock; // Of what follows, of the data set and of the consumer.
  pthread_cond_t moved;
  int64_t next_to_read, next_to_consume, end;
} queue;

typedef struct {
  queue *queue;
  qo_executor *executor;
  qo_error error;
  pthread_t thread;
} runner;

// The lock is held before and after.
static void run_next_sample(runner *r) {
  queue *q = r->queue;
  qo_workspace *ws = r->executor->ws;
  qo_arena arena = {0};
  int64_t sample = q->next_to_read++;
  qo_tensors read, results = QO_NO_TENSORS;
  bool succeeded = qo_dataset_read(ws, q->dataset, sample, &read, &r->error);
  if (succeeded) {
    qo_tensor **arguments = QO_NEW(&arena, qo_tensor *, read.count);
    for (int64_t i = 0; i < read.count; ++i) arguments[i] = read.at[i];
    pthread_mutex_unlock(&q->lock);
    succeeded = qo_executor_run(r->executor, (qo_tensors){arguments, read.count}, &results) &&
                qo_executor_is_stateless(r->executor);
    pthread_mutex_lock(&q->lock);
  }
  if (!succeeded) q->end = QO_MIN(q->end, sample);
  while (q->next_to_consume < sample && sample < q->end) pthread_cond_wait(&q->moved, &q->lock);
  if (sample < q->end) {
    if (!q->consume(q->user, ws, sample, results)) q->end = sample + 1;
    ++q->next_to_consume;
  }
  pthread_cond_broadcast(&q->moved);
  qo_arena_clear(&arena);
}

static void *run_samples(void *data) {
  runner *r = data;
  qo_scope scope = qo_scope_begin(r->executor->ws);
  pthread_mutex_lock(&r->queue->lock);
  while (r->queue->next_to_read < r->queue->end) {
    run_next_sample(r);
    qo_scope_end(r->executor->ws, scope);
  }
  pthread_mutex_unlock(&r->queue->lock);
  return NULL;
}

static bool is_worthwhile(const qo_executor *executor, int64_t samples) {
  const qo_workspace *ws = executor->ws;
  // Hooks make types and attributes, which needs the locks of a context with threads.
  return ws->threads > 1 && mlirContextGetNumThreads(qo_context(executor->func)) > 1 &&
         samples >= MIN_SAMPLES_PER_THREAD * ws->threads && ws->peak_bytes >= MIN_BYTES &&
         ws->peak_bytes <= MAX_EXTRA_BYTES / ws->threads && qo_executor_is_stateless(executor) &&
         !executor->profile && !qo_executor_is_watched(executor);
}

static bool start(runner *r, const qo_executor *like) {
  qo_workspace *ws = qo_limited_workspace(qo_context(like->func));
  qo_workspace_set_threads(ws, 1);
  qo_exec_options options = like->options;
  options.writes_files = false;
  options.out_error = &r->error;
  r->executor = qo_executor_create(ws, like->func, &options);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  bool is_running = r->executor && pthread_create(&r->thread, &attributes, run_samples, r) == 0;
  pthread_attr_destroy(&attributes);
  if (is_running) return true;
  qo_executor_destroy(r->executor);
  qo_workspace_destroy(ws);
  return false;
}

static void join(runner *r) {
  qo_workspace *ws = r->executor->ws;
  pthread_join(r->thread, NULL);
  qo_executor_destroy(r->executor);
  qo_workspace_destroy(ws);
}

int64_t qo_run_side_by_side(qo_executor *executor, qo_dataset *dataset, int64_t first,
                            qo_sample_consumer *consume, void *user) {
  queue q = {dataset,
             consume,
             user,
             PTHREAD_MUTEX_INITIALIZER,
             PTHREAD_COND_INITIALIZER,
             first,
             first,
             qo_dataset_count(dataset)};
  if (!is_worthwhile(executor, q.end - first)) return first;
  qo_arena arena = {0};
  int64_t threads = executor->ws->threads, count = 0;
  runner *runners = QO_NEW(&arena, runner, threads);
  qo_workspace_trim(executor->ws);
  pthread_mutex_lock(&q.lock); // Making an executor may load dialects, so none runs yet.
  for (; count < threads; ++count) {
    runners[count].queue = &q;
    if (!start(&runners[count], executor)) break;
  }
  pthread_mutex_unlock(&q.lock);
  for (int64_t i = 0; i < count; ++i) join(&runners[i]);
  qo_arena_clear(&arena);
  return q.next_to_consume;
}
