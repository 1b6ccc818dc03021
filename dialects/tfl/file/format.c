#include "dialects/tfl/file/format.h"

#include "dialects/tfl/file/schema.h"

#include <string.h>

// The identifier follows the offset of the root.
static bool detect(const qo_model_file *file) {
  return file->bytes.length >= 8 && memcmp(file->bytes.data + 4, QO_TFLITE_IDENTIFIER, 4) == 0;
}

const qo_format_def qo_tflite_format = {
    .name = "tflite",
    .title = "a .tflite model",
    .description = "LiteRT's FlatBuffer, in the `tfl` dialect. Each subgraph is a function, and "
                   "each tensor's name the location of its op.",
    .suffix = ".tflite",
    .dialects = QO_NAMES("func", "tfl"),
    .detect = detect,
    .read = qo_tflite_read,
    .passes_before_writing = "quant-convert-to-tfl",
    .write = qo_tflite_write,
};
