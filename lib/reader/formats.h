// The registered formats of model files, and reading and writing through their rows.
#ifndef QO_LIB_READER_FORMATS_H
#define QO_LIB_READER_FORMATS_H

#include "quant-opt/format.h"

// The role of the files in a folder that is read, among those of the run.
#define QO_MODEL_PART_ROLE "a part of the model"

// --emit. Its choices grow as formats are registered.
extern const qo_option_def *const qo_emit_flags;

// NULL past the end.
const qo_format_def *qo_registered_format(int64_t index);
// Each flag of any format, once.
const qo_option_def *qo_format_flag(int64_t index);

// *out_format is NULL for what may be MLIR. Fails for what is known to be neither.
bool qo_format_detect(const qo_model_file *file, const qo_format_def **out_format, qo_error *error);
// Fails if a flag is set that only other formats than this one have. It is NULL for MLIR.
bool qo_format_check_flags(MlirContext context, const qo_format_def *format, qo_error *error);
// Errors there quote no line. Line 0 stands for the whole file.
MlirLocation qo_file_loc(MlirContext context, const char *name, int64_t line, int64_t column);
// The caller destroys the module; it is null after an error.
MlirModule qo_format_read(MlirContext context, const qo_format_def *format,
                          const qo_model_file *file);

void qo_format_load_dialects(MlirContext context, const qo_format_def *format);
// Writes to `stream`, or else makes the folder `path`. The passes of the row must have run.
bool qo_format_write(const qo_format_def *format, MlirOperation module, FILE *stream,
                     const char *path, const char *role);
// Runs those passes on a copy of `module`, and writes that as a file of the context's run.
bool qo_format_write_copy(const qo_format_def *format, MlirOperation module, const char *path,
                          const char *role);

#endif
