// What only a tool may do with its process. A program that embeds the library keeps its own.
#ifndef QO_LIB_SUPPORT_TOOL_H
#define QO_LIB_SUPPORT_TOOL_H

#include <stdbool.h>

// First in a tool's `main`. A closed pipe or a file past its size limit is then a failed write, not
// a signal.
void qo_become_tool(void);
bool qo_is_tool(void);

// Maps the heap that a small run needs in one call, which costs less than a fault for each page.
void qo_prefault_heap(void);

// For memory that nothing can do without. A tool exits with status 1; any other program aborts.
_Noreturn void qo_out_of_memory(void);

#endif
