// Writing the nodes of a graph as tf ops. Calls are inlined, branches and loops get regions, and
// TensorFlow 1's variables become resources.
#ifndef QO_DIALECTS_GRAPH_DEF_IMPORT_H
#define QO_DIALECTS_GRAPH_DEF_IMPORT_H

#include "dialects/graph_def/graph.h"

// What the functions of one module share. It lives in the builder's arena.
typedef struct {
  qo_graph_file *file;
  MlirOperation module;
  bool ignores_recorded_shapes; // Since the inputs have got others.
  int64_t depth, copies_left;
  qo_map uses;  // From graphs: how they have been imported so far.
  qo_map attrs; // From nodes.
} qo_importer;

qo_importer qo_importer_start(qo_graph_file *file, MlirOperation module);

// A part of a graph: what `fetches` and `targets` need, given `values` for `feeds`.
typedef struct {
  qo_edges feeds;
  qo_values values;
  qo_edges fetches;
  qo_nodes targets;
} qo_graph_cut;

// Inserts its ops where the builder does, and gives the value of each fetch. False after an error.
bool qo_import_cut(qo_importer *importer, qo_graph *graph, const qo_graph_cut *cut,
                   qo_values *out_values);

// Erases the ops within `root` that have no effect and no user.
void qo_erase_dead_ops(qo_builder *b, MlirOperation root);

#endif
