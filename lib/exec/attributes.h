// The part of attributes.c that is not public.
#ifndef QO_LIB_EXEC_ATTRIBUTES_H
#define QO_LIB_EXEC_ATTRIBUTES_H

#include "quant-opt/exec.h"

// The reverse of qo_real_values: `real` as a value of `type` holds it, quantized or converted. It
// stays as it is for a type that no tensor can hold.
qo_tensor *qo_stored_values(qo_workspace *ws, qo_tensor *real, MlirType type);

#endif
