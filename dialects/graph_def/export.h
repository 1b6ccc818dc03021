// Writing functions of tf ops as a GraphDef. All of it lives in the builder's arena. A call that
// gives false or NULL has reported an error.
#ifndef QO_DIALECTS_GRAPH_DEF_EXPORT_H
#define QO_DIALECTS_GRAPH_DEF_EXPORT_H

#include "dialects/graph_def/signatures.h"

#include <stdio.h>

// What leaves only such functions in a module.
#define QO_PASSES_BEFORE_GRAPH "quant-prepare-tf-export"

// The names that are taken. Start from {0}.
typedef struct {
  qo_map next_suffixes;
} qo_name_set;
// `wanted` in the characters that TensorFlow allows, with a number after it if it is taken.
char *qo_fresh_name(qo_builder *b, qo_name_set *names, const char *wanted);

// The graph of a file, or the body of a function.
typedef struct {
  QO_LIST(Qo__NodeDef *) nodes;
  qo_name_set names;
  bool is_function;
  qo_map tensors;          // From values, to how a node's inputs spell them.
  const char *last_effect; // The node that the next one with an effect waits for.
} qo_written_nodes;

// Start from {b, module}.
typedef struct {
  qo_builder *b;
  MlirOperation module;
  qo_signatures signatures;
  qo_written_nodes graph;
  qo_name_set function_names;
  qo_map names_of_functions;
  QO_LIST(MlirOperation) functions; // That some node names.
} qo_exporter;

// The keys of a function's arguments and of its results, as a signature would have them.
char **qo_argument_keys(qo_builder *b, MlirOperation func);
char **qo_result_keys(qo_builder *b, MlirOperation func);

// Adds the body of `func` to the graph, between placeholders and identities. The two arrays have
// the names wanted for those, and get the names that they have.
bool qo_export_entry(qo_exporter *e, MlirOperation func, char **inputs, char **outputs);
// Adds the bodies of the module's initializers. *out_node runs them, and is NULL without any.
bool qo_export_initializers(qo_exporter *e, char **out_node);
// The graph, with the functions that it names.
Qo__GraphDef *qo_export_finish(qo_exporter *e);
// Fails if it is too large for protobuf.
bool qo_write_message(qo_builder *b, const ProtobufCMessage *message, FILE *stream);

//===--- Between the exporter's files ---------------------------------------------------------===//

// Its name in the library, to which it is added.
char *qo_export_function_name(qo_exporter *e, MlirOperation func);
bool qo_export_op(qo_exporter *e, qo_written_nodes *list, MlirOperation op);
Qo__NodeDef *qo_add_node(qo_builder *b, qo_written_nodes *list, char *name, const char *op,
                         const char *const *inputs);
// `value` is an attribute of `owner`, or one that is made for it. The first of a name counts.
bool qo_export_attr(qo_exporter *e, MlirOperation owner, Qo__NodeDef *node, const char *name,
                    MlirAttribute value);

#endif
