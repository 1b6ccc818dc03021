// A shortcut for text with large constants, which MLIR reads one byte at a time, three times over.
//
// Each long dense<"0x..."> is cut out of the text. A private attribute takes its place, whose parse
// hook decodes the digits and gives the real attribute. If anything is reported while that text is
// parsed, the report is dropped, and the caller parses the original instead. So errors stay MLIR's.
#ifndef QO_LIB_READER_HEX_CONSTANTS_H
#define QO_LIB_READER_HEX_CONSTANTS_H

#include "lib/support/file.h"
#include "quant-opt/op.h"

extern const qo_dialect_def qo_hex_constants_dialect;

typedef struct {
  const char *digits;
  size_t length;
  bool was_parsed;
} qo_hex_constant;

// Start from {0}, with `file` set.
typedef struct {
  const qo_file_contents *file;
  QO_LIST(qo_hex_constant) all;
  MlirContext context; // Null until the parser meets a cut.
  MlirDiagnosticHandlerID handler;
  bool has_derailed;
  qo_arena arena;
} qo_hex_constants;

// `quote` starts a string in the file. If that is a constant worth cutting, notes it and returns
// its closing quote; else NULL.
const char *qo_hex_constants_consider(qo_hex_constants *constants, const char *quote);
// `text` with its cuts made, to be parsed next on this thread. It belongs to `constants`.
MlirStringRef qo_hex_constants_begin(qo_hex_constants *constants, MlirStringRef text);
// After a parse that succeeded: whether its result stands.
bool qo_hex_constants_end(qo_hex_constants *constants);
void qo_hex_constants_release(qo_hex_constants *constants);

#endif
