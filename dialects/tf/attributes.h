// Attribute values that TensorFlow reads and verifies, but refuses when the op is to run.
#ifndef QO_DIALECTS_TF_ATTRIBUTES_H
#define QO_DIALECTS_TF_ATTRIBUTES_H

#include "quant-opt/ir.h"

// An op that fails this is not executed, folded or lowered.
bool qo_tf_check_attributes(MlirOperation op, qo_error *error);

#endif
