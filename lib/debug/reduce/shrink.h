// Shrinks a module for as long as it keeps failing, whatever the failure is.
#ifndef QO_LIB_DEBUG_REDUCE_SHRINK_H
#define QO_LIB_DEBUG_REDUCE_SHRINK_H

#include "quant-opt/ir.h"

// On an argument: dense<...>, the stored values that it gets instead of random ones.
#define QO_INPUT_ATTR "numerics.input"

typedef struct {
  // Sees only modules that verify, and leaves them unchanged.
  bool (*still_fails)(void *data, MlirOperation module);
  void *data;
  // For a failure that depends on values: gives the function to execute on its QO_INPUT_ATTRs, so
  // that what dropped ops computed becomes such inputs. Else NULL.
  MlirOperation (*entry)(void *data, MlirOperation module);
  MlirLocation suspect; // Of an op to start from, or null.
} qo_failure;

// A small module that still fails as `module` does. The caller destroys it.
MlirOperation qo_shrink_module(MlirOperation module, const qo_failure *failure);

#endif
