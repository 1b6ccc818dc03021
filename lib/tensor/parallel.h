// Spreading a kernel's work over threads.
#ifndef QO_LIB_TENSOR_PARALLEL_H
#define QO_LIB_TENSOR_PARALLEL_H

#include "quant-opt/tensor.h"

// `thread` is in [0, threads), and no two tasks run with the same one at once.
typedef void (*qo_task)(const void *context, int64_t index, int64_t thread);

// How many threads pay for `work`, in units of about a processor cycle.
int64_t qo_threads_for(const qo_workspace *ws, int64_t work);
// Runs the tasks [0, count) and waits for them. They must not touch the workspace.
void qo_parallel_for(qo_workspace *ws, int64_t threads, int64_t count, qo_task task,
                     const void *context);

void qo_parallel_copy(qo_workspace *ws, void *to, const void *from, int64_t bytes);

// Memory for each of `threads`, which stays in that thread's cache from kernel to kernel. The array
// lasts as long as `ws`, and its entries only grow. NULL without memory.
char *const *qo_reserve_scratch(qo_workspace *ws, int64_t threads, int64_t bytes);

typedef struct qo_pool qo_pool;
// Stops the threads. Accepts NULL.
void qo_pool_destroy(qo_pool *pool);

static inline int64_t qo_divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

// How many of `count` items a task gets, at most `most`, for even shares. Successive kernels then
// split a tensor in the same places, and little of it passes from one cache to another.
static inline int64_t qo_task_size(int64_t count, int64_t most, int64_t threads) {
  return qo_divide_up(count, qo_divide_up(count, QO_MAX(most, 1) * threads) * threads);
}

#endif
