// Loops whose conditions are not read as qo_is_true reads them.
#ifndef QO_LIB_EXEC_LOOP_H
#define QO_LIB_EXEC_LOOP_H

#include "quant-opt/eval.h"

// As qo_return_while, for as long as the condition's first result `is_true`.
bool qo_return_loop(qo_eval *e, MlirRegion condition, MlirRegion body,
                    bool (*is_true)(qo_tensor *verdict));

#endif
