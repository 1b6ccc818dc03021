// What the files that read a .tflite share. A function that fails has reported an error.
#ifndef QO_DIALECTS_TFL_FILE_READER_H
#define QO_DIALECTS_TFL_FILE_READER_H

#include "dialects/tfl/file/schema.h"
#include "dialects/tfl/rows.h"
#include "quant-opt/format.h"

typedef struct {
  qo_builder *b;
  MlirStringRef bytes;
  MlirLocation file_loc;
  qo_flat_reader *flat;
  qo_flat_vector buffers, codes;
  int64_t bytes_made; // Of constants, beyond what `flat` counts.

  int64_t subgraph_count;
  MlirOperation *functions; // One for each subgraph.
  // Regions that are to call a function, once its type is known.
  QO_LIST(struct qo_tflite_call) calls;
} qo_tflite_reader;

struct qo_tflite_call {
  MlirOperation op, callee;
  int64_t region;
};

typedef struct {
  qo_tflite_reader *reader;
  qo_flat_vector tensors;
  MlirValue *values; // Null for a tensor that nothing has given or used yet.
  bool *is_state;    // An op keeps its state in that tensor.
  MlirValue no_value;
} qo_tflite_graph;

//===--- read.c -------------------------------------------------------------------------------===//

// At the builder's location. If the file is damaged, it says that instead. Returns false.
bool qo_tflite_refuse(qo_tflite_reader *reader, const char *format, ...) QO_PRINTF(2);
// Whether all that was read so far is undamaged, and within the limit. The first reports nothing.
bool qo_tflite_is_sound(const qo_tflite_reader *reader);
bool qo_tflite_check(qo_tflite_reader *reader);
// The bytes of a table: those of `data`, or those that `offset` and `size` find in the file.
bool qo_tflite_bytes(qo_tflite_reader *reader, qo_flat_table table, qo_flat_field data,
                     qo_flat_field offset, qo_flat_field size, MlirStringRef *out_bytes);
bool qo_tflite_buffer(qo_tflite_reader *reader, int64_t index, MlirStringRef *out_bytes);

//===--- read_tensors.c -----------------------------------------------------------------------===//

// Absent after an error.
qo_flat_table qo_tflite_tensor(qo_tflite_graph *graph, int64_t index);
MlirLocation qo_tflite_tensor_loc(qo_tflite_graph *graph, int64_t index);
// Null after an error. With a `code` that is not negative, the tensor has those elements instead.
MlirType qo_tflite_tensor_type(qo_tflite_graph *graph, int64_t index, int64_t code);
// Whether its shape is more than a first guess. LiteRT computes each anew, so older files hold any.
bool qo_tflite_states_shape(qo_tflite_graph *graph, int64_t index);
// The range that calibration found for a tensor of floats.
bool qo_tflite_tensor_range(qo_tflite_graph *graph, int64_t index, double out_range[2]);

// Makes `value` what the tensor holds from now on.
void qo_tflite_define(qo_tflite_graph *graph, int64_t index, MlirValue value);
// What it holds. A constant is built at its first use. Null after an error.
MlirValue qo_tflite_value(qo_tflite_graph *graph, int64_t index);

//===--- read_sparse.c ------------------------------------------------------------------------===//

// The tensor of `shape` whose elements that are not left out are the vector `values`. A failure is
// recorded in the workspace.
qo_tensor *qo_tflite_densify(qo_workspace *ws, qo_flat_table sparsity, qo_tensor *values,
                             qo_dims shape);

//===--- read_ops.c ---------------------------------------------------------------------------===//

bool qo_tflite_read_op(qo_tflite_graph *graph, qo_flat_table op);

#endif
