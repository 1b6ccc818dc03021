// A workspace's threads. The caller works too, and never waits for a thread that has not begun, so
// on a busy machine a kernel is hardly slower than it would be alone.
#include "lib/tensor/parallel.h"

#include "lib/tensor/node.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

// A thread looks at the share of each other one, so it needs more work the more they are.
enum { WORK_PER_PEER = 3000, MOST_WORK_PER_THREAD = 20000 };

// A thread that waits spins, and now and then yields. An idle one does so for as long as bridges
// the gap between two kernels, and then sleeps.
enum { SPINS_PER_YIELD = 256, SPINS_BEFORE_SLEEP = 64 * SPINS_PER_YIELD };

// One call of qo_parallel_for(). A cache line can take as long to reach another core as a small
// task takes to run, so a round is announced in one line and each share is reported in one.
typedef struct {
  int64_t start; // Grows by `count` from round to round, so that no share has to be reset.
  qo_task task;
  const void *context;
  int64_t threads, count;
} task_round;

enum { NO_ROUND = -1 };

// Each thread starts on a share of its own, whose input it has probably just written, and then
// helps with the shares of the others.
typedef struct {
  alignas(QO_CACHE_LINE) atomic_int_fast64_t taken, finished; // From the start of the round.
  atomic_int_fast64_t joined; // The start of the last round in which its owner came.
  qo_pool *pool;
  pthread_t owner;
} share;

struct qo_pool {
  // The round. `start` is NO_ROUND while the others change.
  alignas(QO_CACHE_LINE) atomic_int_fast64_t start, threads, count;
  _Atomic(qo_task) task;
  _Atomic(const void *) context;
  atomic_int_fast64_t sleeping;
  atomic_bool is_stopping;

  alignas(QO_CACHE_LINE) pthread_mutex_t lock;
  pthread_cond_t wake;
  int64_t helpers, next_start;
  share shares[QO_MAX_THREADS];
};

static void spin(int64_t times_so_far) {
  if (times_so_far % SPINS_PER_YIELD == SPINS_PER_YIELD - 1) sched_yield();
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

static int64_t first_task(const task_round *r, int64_t index) {
  return r->count * index / r->threads;
}

static int64_t share_size(const task_round *r, int64_t index) {
  return first_task(r, index + 1) - first_task(r, index);
}

static void add_finished(share *s, const task_round *r, int64_t count) {
  for (int_fast64_t seen = s->finished;
       !atomic_compare_exchange_weak(&s->finished, &seen, QO_MAX(seen, r->start) + count);) {
  }
}

// Of a round that is over, a thread finds all tasks taken.
static void work_on_share(qo_pool *pool, const task_round *r, int64_t index, int64_t thread) {
  share *s = &pool->shares[index];
  int64_t first = first_task(r, index), size = share_size(r, index), count = 0;
  for (int_fast64_t seen = s->taken;;) {
    int64_t next = QO_MAX(seen - r->start, 0);
    // An owner that is at work does its last task sooner than the data would get here.
    bool leaves_last = index != thread && s->joined == r->start;
    if (next >= (leaves_last ? size - 1 : size)) break;
    if (!atomic_compare_exchange_weak(&s->taken, &seen, r->start + next + 1)) continue;
    r->task(r->context, first + next, thread);
    ++count;
    seen = s->taken;
  }
  if (count) add_finished(s, r, count);
}

static void work_on_shares(qo_pool *pool, const task_round *r, int64_t thread) {
  if (thread >= r->threads) return;
  pool->shares[thread].joined = r->start;
  for (int64_t i = 0; i < r->threads; ++i)
    work_on_share(pool, r, (thread + i) % r->threads, thread);
}

static void wait_for_round_after(qo_pool *pool, int64_t start) {
  for (int64_t i = 0; i < SPINS_BEFORE_SLEEP; ++i) {
    if (pool->start > start) return;
    spin(i);
  }
  pthread_mutex_lock(&pool->lock);
  ++pool->sleeping;
  while (pool->start <= start) pthread_cond_wait(&pool->wake, &pool->lock);
  --pool->sleeping;
  pthread_mutex_unlock(&pool->lock);
}

static void *serve(void *data) {
  const share *own = data;
  qo_pool *pool = own->pool;
  for (int64_t last = 0; !pool->is_stopping; wait_for_round_after(pool, last)) {
    task_round r = {.start = pool->start};
    r = (task_round){r.start, pool->task, pool->context, pool->threads, pool->count};
    if (r.start <= last || pool->start != r.start) continue;
    last = r.start;
    work_on_shares(pool, &r, own - pool->shares);
  }
  return NULL;
}

static void announce(qo_pool *pool, const task_round *r) {
  atomic_store_explicit(&pool->start, NO_ROUND, memory_order_relaxed);
  atomic_store_explicit(&pool->task, r->task, memory_order_release);
  atomic_store_explicit(&pool->context, r->context, memory_order_release);
  atomic_store_explicit(&pool->threads, r->threads, memory_order_release);
  atomic_store_explicit(&pool->count, r->count, memory_order_release);
  pool->start = r->start;
  if (pool->sleeping == 0) return;
  pthread_mutex_lock(&pool->lock);
  pthread_cond_broadcast(&pool->wake);
  pthread_mutex_unlock(&pool->lock);
}

// With fewer threads than asked for, if the system has no more.
static qo_pool *pool_of(qo_workspace *ws, int64_t helpers) {
  if (!ws->pool) {
    char *room = qo_arena_alloc(&ws->arena, 1, sizeof *ws->pool + QO_CACHE_LINE);
    ws->pool = qo_align_to_line(room);
    ws->pool->next_start = 1;
    pthread_mutex_init(&ws->pool->lock, NULL);
    pthread_cond_init(&ws->pool->wake, NULL);
  }
  qo_pool *pool = ws->pool;
  for (; pool->helpers < helpers; ++pool->helpers) {
    share *s = &pool->shares[pool->helpers + 1];
    s->pool = pool;
    if (pthread_create(&s->owner, NULL, serve, s) != 0) break;
  }
  return pool;
}

void qo_pool_destroy(qo_pool *pool) {
  if (!pool) return;
  pool->is_stopping = true;
  announce(pool, &(task_round){.start = pool->next_start});
  for (int64_t i = 1; i <= pool->helpers; ++i) pthread_join(pool->shares[i].owner, NULL);
  pthread_cond_destroy(&pool->wake);
  pthread_mutex_destroy(&pool->lock);
}

int64_t qo_threads_for(const qo_workspace *ws, int64_t work) {
  int64_t threads = 1;
  while (threads < ws->threads &&
         work / (threads + 1) >= QO_MIN(threads * WORK_PER_PEER, MOST_WORK_PER_THREAD))
    ++threads;
  return threads;
}

void qo_parallel_for(qo_workspace *ws, int64_t threads, int64_t count, qo_task task,
                     const void *context) {
  threads = QO_MIN(threads, count);
  if (threads <= 1) {
    for (int64_t i = 0; i < count; ++i) task(context, i, 0);
    return;
  }
  qo_pool *pool = pool_of(ws, threads - 1);
  task_round r = {pool->next_start, task, context, threads, count};
  pool->next_start += count;
  announce(pool, &r);
  work_on_shares(pool, &r, 0);
  for (int64_t i = 0, spins = 0; i < threads; ++i)
    while (pool->shares[i].finished < r.start + share_size(&r, i)) spin(spins++);
}

typedef struct {
  char *to;
  const char *from;
  int64_t bytes, pieces;
} copy;

static void copy_piece(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const copy *c = context;
  int64_t start = c->bytes * index / c->pieces, end = c->bytes * (index + 1) / c->pieces;
  memcpy(c->to + start, c->from + start, (size_t)(end - start));
}

void qo_parallel_copy(qo_workspace *ws, void *to, const void *from, int64_t bytes) {
  copy c = {to, from, bytes, qo_threads_for(ws, bytes / 8)};
  qo_parallel_for(ws, c.pieces, c.pieces, copy_piece, &c);
}

char *const *qo_reserve_scratch(qo_workspace *ws, int64_t threads, int64_t bytes) {
  for (int64_t i = 0; i < threads; ++i) {
    if (ws->scratch_bytes[i] >= bytes) continue;
    char *larger = qo_buffer_take(ws, bytes);
    if (!larger) return NULL;
    qo_buffer_return(ws, ws->scratch[i], ws->scratch_bytes[i]);
    ws->scratch[i] = larger;
    ws->scratch_bytes[i] = bytes;
  }
  return ws->scratch;
}
