// What every tool has, whichever dialects and passes it adds.
#ifndef QO_LIB_DRIVER_CORE_H
#define QO_LIB_DRIVER_CORE_H

// Registers MLIR's own dialects and general passes, and the flags of lib/.
void qo_register_core(void);

#endif
