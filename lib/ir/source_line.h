// The line of the user's program that made an op.
#ifndef QO_LIB_IR_SOURCE_LINE_H
#define QO_LIB_IR_SOURCE_LINE_H

#include "quant-opt/ir.h"

// Whether the path is that of a file of TensorFlow, Keras, JAX or Python itself.
bool qo_is_framework_file(const char *path);
// "model.py:41": the innermost frame outside those files, in a call stack within `loc`. NULL if
// there is none.
const char *qo_source_line(qo_arena *arena, MlirLocation loc);

#endif
