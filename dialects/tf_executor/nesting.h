// How the nodes of a graph nest: which of them a Switch can skip, and which a frame repeats.
#ifndef QO_DIALECTS_TF_EXECUTOR_NESTING_H
#define QO_DIALECTS_TF_EXECUTOR_NESTING_H

#include "dialects/tf_executor/executor.h"

typedef struct qo_graph_item qo_graph_item;

// The items that run together. Each comes after those that it waits for.
typedef QO_LIST(qo_graph_item *) qo_graph_scope;

typedef enum {
  QO_GRAPH_NODE,
  QO_GRAPH_CHOICE, // Switches on one value. It has a scope for each of their outputs.
  // A frame. Its one scope runs in each iteration and once more, when the condition fails.
  QO_GRAPH_LOOP,
} qo_graph_item_kind;

// A scope by its owner. The graph itself has none.
typedef struct {
  qo_graph_item *owner;
  int64_t index;
} qo_graph_place;

struct qo_graph_item {
  qo_graph_item_kind kind;
  MlirOperation op; // The node; a choice's first Switch; a loop's first Enter.
  int64_t scope_count;
  qo_graph_scope *scopes;
  // The Merge nodes that end a choice, which are in no scope; or those that hold a loop's values.
  QO_LIST(MlirOperation) merges;
  // Of a loop: the choice that its LoopCond makes, which is in no scope either. Its scopes are
  // QO_AFTER_LOOP and QO_LOOP_BODY.
  qo_graph_item *turn;

  // For the search.
  qo_graph_place place;
  qo_graph_item *same_as;
  QO_LIST(qo_graph_item *) awaited;
  int64_t seen_awaited, unplaced_enters;
  enum { QO_ITEM_NEW, QO_ITEM_LISTED, QO_ITEM_OPEN, QO_ITEM_ORDERED } status;
};
enum { QO_AFTER_LOOP, QO_LOOP_BODY };

typedef struct {
  qo_graph_scope top;
  qo_map places; // From results of nodes to the qo_graph_place where they are alive.
} qo_graph_nesting;

// All of *out_nesting belongs to `arena`. For a graph that no ifs and loops can stand for, fails
// and gives the node that shows it.
bool qo_graph_find_nesting(qo_arena *arena, MlirOperation graph, qo_graph_nesting *out_nesting,
                           MlirOperation *out_culprit, qo_error *error);
// Whether a value is alive only in a branch or a loop.
bool qo_graph_is_nested(const qo_graph_nesting *nesting, MlirValue value);
// The scope of a choice that an input of one of its Merge nodes comes from.
int64_t qo_graph_branch_of(const qo_graph_nesting *nesting, MlirValue input);

// The results of other nodes that a node, or an op in it, uses. Back edges are left out.
qo_values qo_graph_node_inputs(qo_arena *arena, MlirOperation node);

#endif
