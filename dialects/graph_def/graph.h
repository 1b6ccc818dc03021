// The nodes of a GraphDef and of its functions, with their edges resolved. All of it lives in the
// builder's arena. A call that gives false or NULL has reported an error.
#ifndef QO_DIALECTS_GRAPH_DEF_GRAPH_H
#define QO_DIALECTS_GRAPH_DEF_GRAPH_H

#include "dialects/graph_def/call_stacks.h"
#include "dialects/graph_def/signatures.h"

typedef struct qo_graph qo_graph;
typedef struct qo_node qo_node;

// One result of a node.
typedef struct {
  qo_node *node;
  int64_t index;
} qo_edge;
typedef QO_LIST(qo_edge) qo_edges;
typedef QO_LIST(qo_node *) qo_nodes;
typedef QO_LIST(Qo__DataType) qo_data_types;

struct qo_node {
  const Qo__NodeDef *def; // A function's argument is a node of the op "_Arg".
  qo_graph *graph;
  int64_t id;                 // Its position in the graph.
  const Qo__OpDef *signature; // NULL for an unknown op.
  qo_data_types results;      // For an unknown op, as far as they can be known.
  qo_edges inputs;
  qo_nodes controls; // The nodes that it waits for.
  bool is_read;      // Or waited for.
  const char *fault; // Why it cannot be imported, which matters only if it is needed.
};

typedef struct {
  qo_builder *b;
  MlirLocation loc; // Of the file.
  const Qo__GraphDef *def;
  qo_signatures signatures;
  qo_map op_defs, functions; // From interned names.
  qo_map graphs;             // From functions.
  qo_call_stacks stacks;
  int64_t results_left; // A node can claim any number of them.
} qo_graph_file;

struct qo_graph {
  qo_graph_file *file;
  const Qo__FunctionDef *function; // NULL for the file's own graph.
  qo_nodes nodes;                  // A function's arguments come first.
  qo_map by_name;
  // Of a function: what it gives, and the nodes that run whether or not that needs them.
  qo_edges results;
  qo_nodes effects;
};

// `op_defs` may be NULL.
qo_graph_file *qo_graph_file_create(qo_builder *b, const Qo__GraphDef *def,
                                    const Qo__OpList *op_defs);
// NULL, without an error, if the library has no such function.
const Qo__FunctionDef *qo_graph_file_function(const qo_graph_file *file, const char *name);
// The body of a function, or for NULL the file's own graph.
qo_graph *qo_graph_file_graph(qo_graph_file *file, const Qo__FunctionDef *function);

// For "node" or "node:1" in a file's own graph. `what` starts the error, as in "the output".
bool qo_graph_find_tensor(qo_graph *graph, const char *name, const char *what, qo_edge *out_edge);
// The same for a node, whichever results it has.
qo_node *qo_graph_find_node(const qo_graph *graph, const char *name, const char *what);

// Whether the op is one of `ops`, or the same with "Ref" before it.
bool qo_node_is_any(const qo_node *node, const char *const *ops);
#define QO_NODE_IS(node, ...) qo_node_is_any(node, QO_NAMES(__VA_ARGS__))
// The node's own value, else its op's default, else an empty one. Never NULL.
const Qo__AttrValue *qo_node_attr(const qo_node *node, const char *name);
// That attribute's list, or an empty one.
const Qo__AttrValue__List *qo_node_list(const qo_node *node, const char *name);
// The shape that the file has recorded for a tensor, or NULL.
const Qo__TensorShapeProto *qo_recorded_shape(qo_edge edge);

// Its name, after `prefix`, around its call stack.
MlirLocation qo_node_loc(const qo_node *node, const char *prefix);
// Starts with "node 'name' ", and returns false.
bool qo_node_error(const qo_node *node, const char *format, ...) QO_PRINTF(2);

#endif
