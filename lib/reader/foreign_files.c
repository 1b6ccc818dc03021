#include "lib/reader/foreign_files.h"

#include "lib/support/file.h"

#include <ctype.h>
#include <string.h>

#define EXPORT_FROM_KERAS "load it in Keras, and write a SavedModel with model.export(\"folder\")"

typedef struct {
  const char *start;
  const char *mention; // Somewhere in the first bytes. May be NULL.
  const char *message;
} signature;

static const signature placeholders[] = {
    {"version https://git-lfs", NULL,
     "this file is a Git LFS pointer, and not what it points to; `git lfs pull` fetches that"},
    {"<!DOCTYPE html", NULL, "this file is a web page; its download may have failed"},
    {"<!doctype html", NULL, "this file is a web page; its download may have failed"},
    {0},
};

static const signature foreign_files[] = {
    {"PK\3\4", "metadata.json", "this is a .keras file, which holds no graph; " EXPORT_FROM_KERAS},
    {"PK\3\4", "config.json", "this is a .keras file, which holds no graph; " EXPORT_FROM_KERAS},
    {"PK\3\4", "data.pkl",
     "this is a PyTorch file, which is not read; export the model as StableHLO or as .tflite"},
    {"PK\3\4", NULL, "this file is a zip archive; unpack it"},
    {"\x1F\x8B", NULL, "this file is compressed with gzip; unpack it"},
    {"\x89HDF\r\n", NULL, "this is an HDF5 (.h5) file, which holds no graph; " EXPORT_FROM_KERAS},
    {"\x93NUMPY", NULL, "this file is a NumPy array, not a model"},
    {0},
};

static bool refuse_matching(const signature *row, MlirStringRef bytes, qo_error *error) {
  size_t head = QO_MIN(bytes.length, 512);
  for (; row->start; ++row) {
    size_t length = strlen(row->start);
    if (head < length || memcmp(bytes.data, row->start, length) != 0) continue;
    if (!row->mention || memmem(bytes.data, head, row->mention, strlen(row->mention)))
      return qo_fail(error, "%s", row->message);
  }
  return true;
}

bool qo_refuse_placeholder(MlirStringRef bytes, qo_error *error) {
  return refuse_matching(placeholders, bytes, error);
}

// A ModelProto starts with its IR version, and goes on with its producer, its domain, its own
// version, its documentation or its graph.
static bool is_onnx(MlirStringRef bytes) {
  static const char next_tags[] = {0x12, 0x1A, 0x22, 0x28, 0x32, 0x3A};
  return bytes.length > 3 && bytes.data[0] == 0x08 && bytes.data[1] >= 3 &&
         memchr(next_tags, bytes.data[2], sizeof next_tags);
}

bool qo_refuse_foreign_file(MlirStringRef bytes, qo_error *error) {
  if (is_onnx(bytes))
    return qo_fail(error, "this is an ONNX model, which is not read; export the model as a "
                          "SavedModel, as StableHLO or as .tflite");
  return refuse_matching(foreign_files, bytes, error);
}

bool qo_starts_as_binary(MlirStringRef bytes) {
  if (qo_is_utf16(bytes.data, bytes.length)) return false;
  for (size_t i = 0; i < QO_MIN(bytes.length, 4); ++i) {
    unsigned char c = (unsigned char)bytes.data[i];
    if (c < ' ' && !isspace(c)) return true;
  }
  return false;
}
