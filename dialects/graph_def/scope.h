// What the files of the importer share. A call that gives false has reported an error.
#ifndef QO_DIALECTS_GRAPH_DEF_SCOPE_H
#define QO_DIALECTS_GRAPH_DEF_SCOPE_H

#include "dialects/graph_def/import.h"

typedef struct {
  MlirValue *results;
  bool is_fed, is_entered, is_ordered;
  bool is_reference; // Its results are variables, which their readers expect to be values.
  MlirValue control; // Within a tf_executor.graph.
} qo_node_state;

// One import of a graph.
typedef struct {
  qo_importer *importer;
  qo_builder *b;
  qo_graph *graph;
  const char *prefix;    // Of the names of its nodes.
  qo_node_state *states; // By their ids.
} qo_import_scope;

//===--- import.c -----------------------------------------------------------------------------===//

// Inserts the body of a function that `caller` runs.
bool qo_import_body(qo_import_scope *scope, const qo_node *caller, qo_graph *body,
                    qo_values arguments, qo_values *out_results);
// The body of a function that `caller` names. NULL after an error.
qo_graph *qo_callee_graph(const qo_node *caller, const char *name);
// Whether it is being imported, so that inlining it would never end.
bool qo_is_being_imported(const qo_importer *importer, const qo_graph *body);
// Makes the function a func.func of the module, once. Gives its symbol, or null after an error.
MlirAttribute qo_import_function(qo_import_scope *scope, const qo_node *caller, const char *name);

// Reads a reference.
MlirValue qo_value_of_edge(qo_import_scope *scope, qo_edge edge);
// Leaves a result that is fed as it is.
void qo_set_node_results(qo_import_scope *scope, const qo_node *node, qo_values results);
// `type`, with the shape that the file has recorded for that tensor if the two agree.
MlirType qo_with_recorded_shape(const qo_import_scope *scope, qo_edge edge, MlirType type);

//===--- import_ops.c and the rest ------------------------------------------------------------===//

// Any node but those of TensorFlow 1's control flow.
bool qo_import_node(qo_import_scope *scope, const qo_node *node, qo_values *out_results);
bool qo_import_attrs(qo_import_scope *scope, const qo_node *node, qo_attrs *out_attrs);

// If, Case and While.
bool qo_import_branches(qo_import_scope *scope, const qo_node *node, qo_values operands,
                        qo_values *out_results);
bool qo_import_loop(qo_import_scope *scope, const qo_node *node, qo_values operands,
                    qo_values *out_results);

// Switch, Merge and the nodes of frames.
bool qo_is_dataflow_node(const qo_node *node);
// For an `order` that has such nodes.
bool qo_import_dataflow(qo_import_scope *scope, qo_nodes order, const qo_graph_cut *cut,
                        qo_values *out_values);

#endif
