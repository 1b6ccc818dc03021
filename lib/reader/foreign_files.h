// Files that users take for a model, and that no format reads. Each gets a message with the cause.
#ifndef QO_LIB_READER_FOREIGN_FILES_H
#define QO_LIB_READER_FOREIGN_FILES_H

#include "quant-opt/support.h"

#include "mlir-c/Support.h"

// Fails for what a download leaves in the place of a file.
bool qo_refuse_placeholder(MlirStringRef bytes, qo_error *error);
// Fails for other frameworks' models, and for archives.
bool qo_refuse_foreign_file(MlirStringRef bytes, qo_error *error);
// Whether the first bytes rule out MLIR's text.
bool qo_starts_as_binary(MlirStringRef bytes);

#endif
