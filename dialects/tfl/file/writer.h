// What the files that write a .tflite share. A function that fails has reported an error.
#ifndef QO_DIALECTS_TFL_FILE_WRITER_H
#define QO_DIALECTS_TFL_FILE_WRITER_H

#include "dialects/tfl/file/schema.h"
#include "dialects/tfl/rows.h"

typedef QO_LIST(qo_flat_part) qo_tflite_parts;

typedef struct {
  int64_t code, version; // The version is the highest that an op of that code needs.
  const char *custom_code;
} qo_tflite_code;

typedef struct {
  qo_builder *b;
  qo_flat_builder *flat;
  qo_tflite_parts buffers, subgraphs;
  QO_LIST(qo_tflite_code) codes;
  qo_map buffers_by_value, subgraphs_by_function; // To their indices.
  QO_LIST(MlirOperation) foreign_ops; // Those without a builtin, which are reported together.
  int64_t depth, inlined_ops;
} qo_tflite_writer;

// A tensor that gets its place in a subgraph once it is used.
typedef struct {
  MlirType type;
  const char *name;
  MlirLocation loc;
  MlirAttribute value; // Of a constant.
  MlirAttribute range; // From calibration.
  qo_quantization quantization;
  bool is_variable;
  int64_t index;
} qo_tflite_tensor_entry;

typedef struct {
  qo_tflite_writer *writer;
  QO_LIST(qo_tflite_tensor_entry *) tensors;
  qo_map tensors_by_value;
  qo_tflite_parts ops;
} qo_tflite_subgraph;

//===--- write_blocks.c -----------------------------------------------------------------------===//

// Replaces each constant that has a scale for each block with ops that LiteRT runs.
bool qo_tflite_expand_blocks(qo_builder *b, MlirOperation module);

//===--- write_tensors.c ----------------------------------------------------------------------===//

qo_tflite_tensor_entry *qo_tflite_new_tensor(qo_tflite_subgraph *graph, MlirType type,
                                             const char *name, MlirLocation loc);
// The one that stands for `value`. That of a constant or of a new result is made now.
qo_tflite_tensor_entry *qo_tflite_tensor_of(qo_tflite_subgraph *graph, MlirValue value);
int64_t qo_tflite_index_of(qo_tflite_subgraph *graph, qo_tflite_tensor_entry *tensor);
// The vector of all that were used.
bool qo_tflite_write_tensors(qo_tflite_subgraph *graph, qo_flat_part *out_tensors);
// Returns its index.
int64_t qo_tflite_add_buffer(qo_tflite_writer *writer, const void *bytes, size_t size);

//===--- write_ops.c --------------------------------------------------------------------------===//

// Appends a builtin or a custom op. `passed` are further operands, which its regions use from
// outside, and `subgraphs` are those of its regions or of the function that it names.
bool qo_tflite_write_op(qo_tflite_subgraph *graph, MlirOperation op, qo_values passed,
                        qo_dims subgraphs);

//===--- write_graphs.c -----------------------------------------------------------------------===//

typedef QO_LIST(int64_t) qo_tflite_indices;

// The tensors that a subgraph takes and gives.
typedef struct {
  const char *const *input_names, *const *output_names; // NULL to go by the locations.
  qo_tflite_indices inputs, outputs;
} qo_tflite_ports;

// Returns the index of a subgraph that is still to be written.
int64_t qo_tflite_reserve_subgraph(qo_tflite_writer *writer);
// Fills in the indices of `ports`.
bool qo_tflite_write_function(qo_tflite_writer *writer, MlirOperation func, int64_t index,
                              qo_tflite_ports *ports);

#endif
