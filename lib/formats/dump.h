// The files that tf.DumpTensor leaves in a log directory; docs/formats.md describes them.
// Error messages name the file.
#ifndef QO_LIB_FORMATS_DUMP_H
#define QO_LIB_FORMATS_DUMP_H

#include "lib/formats/proto/origin.pb-c.h"
#include "lib/support/run_files.h"
#include "quant-opt/tensor.h"

// In the folder of each layer.
#define QO_UNQUANTIZED_DUMP_FILE "unquantized_tensor_data.pb"
#define QO_QUANTIZED_DUMP_FILE "quantized_tensor_data.pb"
#define QO_QUANT_UNIT_FILE "quant_unit.pb"
#define QO_LAYER_FACTS_FILE "layer_facts.pb"
// The same message as text, after this, is metadata in the location of a dump op.
#define QO_LAYER_FACTS_PREFIX "quantized with "
// How the names of the folders begin that hold results of the model, and no layers.
#define QO_RESULT_FOLDER_PREFIX "model_result_"
// Beside those folders.
#define QO_LAYER_ORDER_FILE "layers.txt"

//===--- Tensors, one for each run of an op ---------------------------------------------------===//

// Takes little memory, and there can be more writers than the process may have open files.
typedef struct qo_dump_writer qo_dump_writer;

// The writer lives in `arena`. NULL on failure, and for an `output` that is NULL.
qo_dump_writer *qo_dump_create(qo_arena *arena, qo_output *output, qo_error *error);
// Integers of 2 or 4 bits are written as 8-bit ones.
bool qo_dump_append(qo_workspace *ws, qo_dump_writer *writer, qo_tensor *tensor, qo_error *error);
// Closes the output.
bool qo_dump_finish(qo_dump_writer *writer, qo_error *error);

typedef struct qo_dump_reader qo_dump_reader;

#define QO_DEFAULT_MAX_DUMP_BYTES (INT64_C(64) << 30)

// Reading fails once the file inflates to more than `max_bytes`. NULL on failure. The caller closes
// the reader.
qo_dump_reader *qo_dump_open(const char *path, int64_t max_bytes, qo_error *error);
// *out_tensor is NULL after the last tensor. Its elements are borrowed from the reader until the
// next call.
bool qo_dump_read(qo_workspace *ws, qo_dump_reader *reader, qo_tensor **out_tensor,
                  qo_error *error);
// Accepts NULL.
void qo_dump_close(qo_dump_reader *reader);

//===--- Names and order of the layers --------------------------------------------------------===//

// quant_unit.pb in `folder`. Without that file, both names are empty.
bool qo_quant_unit_write(qo_run_files *files, const char *folder, const char *func_name,
                         const char *node_name, qo_error *error);
bool qo_quant_unit_read(qo_arena *arena, const char *folder, const char **out_func_name,
                        const char **out_node_name, qo_error *error);

// layer_facts.pb in `folder`. Without that file, nothing is known. NULL on failure.
bool qo_layer_facts_write(qo_run_files *files, const char *folder, const Qo__LayerFacts *facts,
                          qo_error *error);
const Qo__LayerFacts *qo_layer_facts_read(qo_arena *arena, const char *folder, qo_error *error);

// The names of folders in a log directory, in the order in which their layers ran.
typedef QO_LIST(const char *) qo_layer_order;

// layers.txt in `log_dir`. Without that file, the list is empty.
bool qo_layer_order_write(qo_run_files *files, const char *log_dir, const qo_layer_order *order,
                          qo_error *error);
bool qo_layer_order_read(qo_arena *arena, const char *log_dir, qo_layer_order *out_order,
                         qo_error *error);

#endif
