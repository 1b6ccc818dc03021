// What happens when memory that nothing can do without is not to be had.
#ifndef QO_LIB_SUPPORT_MEMORY_H
#define QO_LIB_SUPPORT_MEMORY_H

// Says so, and aborts.
_Noreturn void qo_out_of_memory(void);
// For a tool's `main`: makes that an exit with status 1.
void qo_exit_when_out_of_memory(void);

#endif
