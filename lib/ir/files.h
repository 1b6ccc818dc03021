// The files of the run that a context works for.
#ifndef QO_LIB_IR_FILES_H
#define QO_LIB_IR_FILES_H

#include "lib/support/run_files.h"
#include "quant-opt/ir.h"

// NULL unless a tool has set them. So code that writes calls qo_run_files_begin on the result,
// and is then either a part of the tool's run or a run of its own.
qo_run_files *qo_context_files(MlirContext context);
// Borrows `files`. Call it before any pass runs.
void qo_context_set_files(MlirContext context, qo_run_files *files);

// These two report their errors at `loc`.
bool qo_add_input_file(MlirLocation loc, const char *path, const char *role);
// `print` need not check its writes.
bool qo_write_output_file(MlirLocation loc, const char *path, const char *role,
                          void (*print)(FILE *stream, const void *user), const void *user);
// A `print` for a string.
void qo_print_text(FILE *stream, const void *text);

#endif
