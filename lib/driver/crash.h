#ifndef QO_LIB_DRIVER_CRASH_H
#define QO_LIB_DRIVER_CRASH_H

// For a tool: from now on a fatal signal first names the pass and the pattern that were running.
// Call it after the other handlers are installed, which then get the signal.
void qo_name_crashes(void);

#endif
