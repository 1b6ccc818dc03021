// What the readers of GraphDefs and of SavedModels share: their flags, and the making of @main.
// A call that gives false or null has reported an error.
#ifndef QO_DIALECTS_GRAPH_DEF_ENTRY_H
#define QO_DIALECTS_GRAPH_DEF_ENTRY_H

#include "dialects/graph_def/import.h"

// clang-format off
#define QO_GRAPH_FLAGS \
  {"input-shapes", QO_OPTION_STRING, NULL, "Shapes for a graph's inputs, such as 1,?,8:4 for two"}, \
  {"debug-info", QO_OPTION_STRING, NULL, "A GraphDebugInfo file with the call stacks of the nodes"}
// clang-format on
#define QO_GRAPH_DIALECTS QO_NAMES("func", "tf", "tf_executor", "tf_saved_model")

// Decodes protobuf's binary form or its text. `name` is that of the file.
void *qo_read_message(qo_builder *b, const ProtobufCMessageDescriptor *type, const char *name,
                      MlirStringRef bytes);
// The same for a file that the run has yet to read, in that role.
void *qo_read_message_file(qo_builder *b, const ProtobufCMessageDescriptor *type, const char *path,
                           const char *role);
// From --debug-info, or else from `fallback`, which may be NULL.
bool qo_read_debug_info(qo_graph_file *file, const char *fallback);

// An input or an output of the model.
typedef struct {
  const char *name; // Of the tensor.
  qo_edge edge;
  const Qo__TensorShapeProto *shape; // What the model says besides the graph, or NULL.
} qo_port;
typedef QO_LIST(qo_port) qo_ports;

// A public @main at the builder's position. After `inputs` it has an argument for each of `extra`,
// which --input-shapes leaves alone.
MlirOperation qo_import_main(qo_importer *importer, qo_graph *graph, qo_ports inputs,
                             qo_edges extra, qo_ports outputs);
// That of a tensor that is fed. Null after an error.
MlirType qo_fed_type(qo_edge edge);

#endif
