// How many threads are worth starting.
#ifndef QO_LIB_SUPPORT_PROCESSORS_H
#define QO_LIB_SUPPORT_PROCESSORS_H

#include <stdint.h>

// Those that this thread may run on and has the time of. `taskset` or a container's CPU quota can
// make them fewer than all.
int64_t qo_processor_count(void);

// The least CPU quota of this process's cgroups and their parents, in processors and rounded up;
// INT64_MAX if there is none. `proc` is "/proc/self", or a folder like it.
int64_t qo_cpu_quota(const char *proc);

#endif
