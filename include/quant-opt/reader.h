// Reading modules.
#ifndef QO_READER_H
#define QO_READER_H

#include "quant-opt/ir.h"

QO_BEGIN_C

// Reads and verifies text, bytecode or a model of any registered format, from a file, a folder, or
// standard input for "-". Functions without a module get one. The caller destroys the module; it is
// null after an error.
MlirModule qo_module_read(MlirContext context, const char *path);
// The same from memory, which need not outlive the call. Errors call it `name`.
MlirModule qo_module_parse(MlirContext context, MlirStringRef bytes, const char *name);

QO_END_C
#endif
