// How many threads are worth starting.
#ifndef QO_LIB_SUPPORT_PROCESSORS_H
#define QO_LIB_SUPPORT_PROCESSORS_H

#include <sched.h>
#include <stdint.h>

// Those that this thread may run on, which `taskset` or a container can make fewer than all.
static inline int64_t qo_processor_count(void) {
  cpu_set_t processors;
  return sched_getaffinity(0, sizeof processors, &processors) ? 1 : CPU_COUNT(&processors);
}

#endif
