// The row of SavedModels.
#include "dialects/graph_def/entry.h"
#include "dialects/graph_def/export.h"
#include "dialects/saved_model/read.h"
#include "dialects/saved_model/write.h"

// A folder, or the file in it, which starts with version 1 of the schema and a graph.
static bool detect(const qo_model_file *file) {
  if (!file->is_folder)
    return qo_str_starts_with(file->bytes.data, "\x08\x01\x12") ||
           qo_str_ends_with(file->name, "saved_model.pbtxt");
  QO_SCRATCH(arena);
  return qo_saved_model_file_in(&arena, file->path);
}

const qo_format_def qo_saved_model_format = {
    .name = "saved-model",
    .title = "a SavedModel",
    .description =
        "TensorFlow's folder of version 1 or 2, with `saved_model.pb` or `saved_model.pbtxt`. One "
        "signature becomes `@main`, with its arguments and results in the order of their sorted "
        "keys. Variables become constants, unless the signature writes them. When it is written, "
        "each public function becomes a signature.",
    .flags =
        QO_OPTIONS({"signature", QO_OPTION_STRING, NULL,
                    "The signature to read, if not " QO_DEFAULT_SIGNATURE " or the only one"},
                   {"tags", QO_OPTION_STRING, NULL,
                    "The tags of a SavedModel's graph, if not " QO_DEFAULT_TAG " or the only ones"},
                   QO_GRAPH_FLAGS),
    .dialects = QO_GRAPH_DIALECTS,
    .detect = detect,
    .read = qo_read_saved_model,
    .passes_after_reading = "tf-shape-inference",
    .passes_before_writing = QO_PASSES_BEFORE_GRAPH,
    .write_folder = qo_write_saved_model,
};
