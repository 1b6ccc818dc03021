// The hooks of the format `tflite`, and the attributes in which a module keeps what else a file
// has.
#ifndef QO_DIALECTS_TFL_FILE_FORMAT_H
#define QO_DIALECTS_TFL_FILE_FORMAT_H

#include "quant-opt/format.h"

#define QO_TFL_DESCRIPTION "tfl.description"
#define QO_TFL_METADATA "tfl.metadata" // A dictionary of strings of bytes.

extern const qo_format_def qo_tflite_format;

bool qo_tflite_read(qo_builder *b, const qo_model_file *file, MlirOperation module);
bool qo_tflite_write(qo_builder *b, MlirOperation module, FILE *stream);

#endif
