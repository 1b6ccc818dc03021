// A workspace's threads. The caller works too, and never waits for a thread that has not begun, so
// on a busy machine a kernel is hardly slower than it would be alone.
#include "lib/tensor/parallel.h"

#include "lib/tensor/node.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

// An idle thread yields this often, which bridges the gap between two kernels, before it sleeps.
enum { WORK_PER_THREAD = 20000, YIELDS_BEFORE_SLEEP = 300 };

// Each thread starts on a share of its own, whose input it has probably just written, and then
// helps with the shares of the others.
typedef struct {
  qo_task task;
  const void *context;
  int64_t threads;
  atomic_int_fast64_t joined;
  struct {
    alignas(64) atomic_int_fast64_t next;
    int64_t end;
  } shares[QO_MAX_THREADS];
} team;

struct qo_pool {
  _Atomic(team *) current;
  atomic_int_fast64_t round;            // Grows with each team, and to stop.
  atomic_int_fast64_t inside, sleeping; // Threads that may be looking at `current`, or waiting.
  atomic_bool is_stopping;
  pthread_mutex_t lock;
  pthread_cond_t wake;
  int64_t count;
  pthread_t threads[QO_MAX_THREADS];
};

static void work_on_shares(team *all, int64_t thread) {
  for (int64_t i = 0; thread < all->threads && i < all->threads; ++i) {
    int64_t share = (thread + i) % all->threads, index;
    while ((index = atomic_fetch_add(&all->shares[share].next, 1)) < all->shares[share].end)
      all->task(all->context, index, thread);
  }
}

static void wait_for_round_after(qo_pool *pool, int64_t round) {
  for (int i = 0; i < YIELDS_BEFORE_SLEEP && pool->round == round; ++i) sched_yield();
  if (pool->round != round) return;
  pthread_mutex_lock(&pool->lock);
  ++pool->sleeping;
  while (pool->round == round) pthread_cond_wait(&pool->wake, &pool->lock);
  --pool->sleeping;
  pthread_mutex_unlock(&pool->lock);
}

static void *serve(void *data) {
  qo_pool *pool = data;
  for (int64_t round = pool->round; !pool->is_stopping; round = pool->round) {
    ++pool->inside;
    team *all = pool->current;
    if (all) work_on_shares(all, atomic_fetch_add(&all->joined, 1));
    --pool->inside;
    wait_for_round_after(pool, round);
  }
  return NULL;
}

static void start_round(qo_pool *pool) {
  ++pool->round;
  if (pool->sleeping == 0) return;
  pthread_mutex_lock(&pool->lock);
  pthread_cond_broadcast(&pool->wake);
  pthread_mutex_unlock(&pool->lock);
}

// With fewer threads than asked for, if the system has no more.
static qo_pool *pool_of(qo_workspace *ws, int64_t helpers) {
  if (!ws->pool) {
    ws->pool = qo_alloc(1, sizeof *ws->pool);
    pthread_mutex_init(&ws->pool->lock, NULL);
    pthread_cond_init(&ws->pool->wake, NULL);
  }
  qo_pool *pool = ws->pool;
  while (pool->count < helpers &&
         pthread_create(&pool->threads[pool->count], NULL, serve, pool) == 0)
    ++pool->count;
  return pool;
}

void qo_pool_destroy(qo_pool *pool) {
  if (!pool) return;
  pool->is_stopping = true;
  start_round(pool);
  for (int64_t i = 0; i < pool->count; ++i) pthread_join(pool->threads[i], NULL);
  pthread_cond_destroy(&pool->wake);
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}

int64_t qo_threads_for(const qo_workspace *ws, int64_t work) {
  return QO_MAX(1, QO_MIN(ws->threads, work / WORK_PER_THREAD));
}

void qo_parallel_for(qo_workspace *ws, int64_t threads, int64_t count, qo_task task,
                     const void *context) {
  threads = QO_MIN(threads, count);
  if (threads <= 1) {
    for (int64_t i = 0; i < count; ++i) task(context, i, 0);
    return;
  }
  team all = {.task = task, .context = context, .threads = threads};
  for (int64_t i = 0; i < threads; ++i) {
    atomic_init(&all.shares[i].next, count * i / threads);
    all.shares[i].end = count * (i + 1) / threads;
  }
  qo_pool *pool = pool_of(ws, threads - 1);
  all.joined = 1;
  pool->current = &all;
  start_round(pool);
  work_on_shares(&all, 0);
  pool->current = NULL;
  while (pool->inside) sched_yield();
}
