// The threads are those of GCC's OpenMP runtime, which oneDNN uses too: two pools would spin on
// each other's processors. It is loaded on first use, so that small runs start sooner.
#include "lib/tensor/parallel.h"

#include "lib/tensor/node.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

enum { WORK_PER_THREAD = 20000 };

// Written once.
static struct {
  void (*parallel)(void (*body)(void *), void *data, unsigned threads, unsigned flags);
  int (*thread_number)(void);
} openmp;

static void load_openmp(void) {
  void *library = dlopen("libgomp.so.1", RTLD_NOW);
  if (!library) return;
  *(void **)&openmp.parallel = dlsym(library, "GOMP_parallel");
  *(void **)&openmp.thread_number = dlsym(library, "omp_get_thread_num");
}

// Each thread starts on a share of its own, whose input it has probably just written, and then
// helps with the shares of the others.
typedef struct {
  qo_task task;
  const void *context;
  int64_t threads;
  struct {
    alignas(64) atomic_int_fast64_t next;
    int64_t end;
  } shares[QO_MAX_THREADS];
} team;

static void work_on_shares(void *data) {
  team *all = data;
  int64_t thread = openmp.thread_number();
  for (int64_t i = 0; i < all->threads; ++i) {
    int64_t share = (thread + i) % all->threads, index;
    while ((index = atomic_fetch_add(&all->shares[share].next, 1)) < all->shares[share].end)
      all->task(all->context, index, thread);
  }
}

int64_t qo_threads_for(const qo_workspace *ws, int64_t work) {
  return QO_MAX(1, QO_MIN(ws->threads, work / WORK_PER_THREAD));
}

void qo_parallel_for(int64_t threads, int64_t count, qo_task task, const void *context) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  threads = QO_MIN(threads, count);
  if (threads > 1) pthread_once(&once, load_openmp);
  if (threads <= 1 || !openmp.parallel) {
    for (int64_t i = 0; i < count; ++i) task(context, i, 0);
    return;
  }
  team all = {.task = task, .context = context, .threads = threads};
  for (int64_t i = 0; i < threads; ++i) {
    atomic_init(&all.shares[i].next, count * i / threads);
    all.shares[i].end = count * (i + 1) / threads;
  }
  openmp.parallel(work_on_shares, &all, (unsigned)threads, 0);
}
