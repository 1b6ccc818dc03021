// NumPy's .npy files of booleans, integers and floats. A data set, an array whose first axis counts
// samples, is read and written one sample at a time. Error messages name the file.
#ifndef QO_LIB_FORMATS_NPY_H
#define QO_LIB_FORMATS_NPY_H

#include "lib/support/run_files.h"
#include "quant-opt/tensor.h"

// The last part of a path without ".npy". NULL if it ends otherwise, or is hidden, as the files are
// that macOS leaves beside others.
const char *qo_npy_stem(qo_arena *arena, const char *path);

typedef struct qo_npy_reader qo_npy_reader;

// Checks the header and the file's size. NULL on failure. The caller closes the reader.
qo_npy_reader *qo_npy_open(const char *path, qo_error *error);
// The same for a stream, which it takes. One that cannot seek is copied to a temporary file.
qo_npy_reader *qo_npy_open_stream(FILE *stream, const char *name, qo_error *error);
// Accepts NULL.
void qo_npy_close(qo_npy_reader *reader);
const char *qo_npy_name(const qo_npy_reader *reader);
qo_dtype qo_npy_dtype(const qo_npy_reader *reader);
qo_dims qo_npy_shape(const qo_npy_reader *reader);
// The whole array, array[index] or array[first:first + count], in the file's element type. NULL on
// failure.
qo_tensor *qo_npy_read(qo_workspace *ws, qo_npy_reader *reader, qo_error *error);
qo_tensor *qo_npy_read_sample(qo_workspace *ws, qo_npy_reader *reader, int64_t index,
                              qo_error *error);
qo_tensor *qo_npy_read_rows(qo_workspace *ws, qo_npy_reader *reader, int64_t first, int64_t count,
                            qo_error *error);

// For `sample_count`: the array is the one tensor that is appended, without a new first axis.
#define QO_NPY_UNSTACKED (-1)

// Element types that NumPy lacks are widened: bf16 to float32, and 2 or 4 bits to 8.
// Start from the first two fields.
typedef struct {
  qo_output *output;
  int64_t sample_count, appended;
  qo_tensor_text sample_type;
} qo_npy_writer;

// Refuses a sample whose type differs from that of the first.
bool qo_npy_append(qo_workspace *ws, qo_npy_writer *writer, qo_tensor *sample, qo_error *error);
// Closes the output, if it has all of its samples.
bool qo_npy_finish(qo_npy_writer *writer, qo_error *error);

#endif
