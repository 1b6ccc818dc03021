// Input files, made fit for MLIR's parser or handed to their format.
#ifndef QO_LIB_READER_SOURCE_H
#define QO_LIB_READER_SOURCE_H

#include "lib/reader/hex_constants.h"
#include "lib/reader/sandbox.h"

#include "quant-opt/format.h"

typedef struct {
  MlirContext context;
  const char *name;            // For messages: the path, or "<stdin>".
  const char *path;            // NULL for standard input and for memory.
  const qo_format_def *format; // NULL for MLIR.
  MlirStringRef bytes;         // What the parser should see. A NUL follows it.
  qo_file_contents file;
  qo_hex_constants constants; // The large constants in `bytes`.
  qo_sandbox *sandbox;        // NULL for one of its own.
  qo_error *refusal; // If set, gets what is refused before parsing, instead of a diagnostic.
} qo_source;

// Drops a byte-order mark, and refuses what would crash or baffle the parser. Returns false
// after reporting an error. The caller releases *out_source, even after a failure.
bool qo_source_read(MlirContext context, const char *path, qo_source *out_source);
// For a tool's one input: reports a flag that is for other formats, and would be ignored.
bool qo_source_check_flags(const qo_source *source);
void qo_source_release(qo_source *source);
// What a source that was read holds, made in `context`. The caller destroys the module; it is null
// after an error.
MlirModule qo_source_module(MlirContext context, qo_source *source);

// qo_module_parse for one of many modules of MLIR, which share `sandbox`. `refusal` is as above.
MlirModule qo_module_parse_with(qo_sandbox *sandbox, MlirContext context, MlirStringRef bytes,
                                const char *name, qo_error *refusal);

#endif
