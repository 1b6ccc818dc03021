// The part of memory.c that is not public.
#ifndef QO_LIB_SUPPORT_MEMORY_H
#define QO_LIB_SUPPORT_MEMORY_H

// Says so, and ends the process with status 1.
_Noreturn void qo_exit_out_of_memory(void);

#endif
