// The call stacks of a GraphDebugInfo as locations.
#ifndef QO_DIALECTS_GRAPH_DEF_CALL_STACKS_H
#define QO_DIALECTS_GRAPH_DEF_CALL_STACKS_H

#include "lib/formats/proto/graph.pb-c.h"
#include "quant-opt/builder.h"

// Start from {0}. It lives in the builder's arena.
typedef struct {
  qo_map by_key; // From interned keys.
} qo_call_stacks;

// A later stack replaces an earlier one of its node.
void qo_call_stacks_add(qo_builder *b, qo_call_stacks *stacks, const Qo__GraphDebugInfo *info);
// The innermost frame, called from the others. `function` is "" for the graph itself. Null for a
// node without a stack.
MlirLocation qo_call_stack_of(qo_builder *b, const qo_call_stacks *stacks, const char *function,
                              const Qo__NodeDef *node);

#endif
