// The last resort for inputs that no limit foresaw.
#ifndef QO_LIB_DRIVER_EXHAUSTION_H
#define QO_LIB_DRIVER_EXHAUSTION_H

// From now on, running out of memory or of the main thread's stack ends the process with a message
// and status 1, instead of a signal. For a tool's main thread, after any other handler is set.
void qo_exit_when_exhausted(void);

#endif
