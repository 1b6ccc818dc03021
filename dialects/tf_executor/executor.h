// The tf_executor dialect: a TensorFlow graph, whose nodes run when their inputs are ready.
//
// Ordinary ops stand in islands. Each node has a control result, its last, on which others can
// wait.
#ifndef QO_DIALECTS_TF_EXECUTOR_EXECUTOR_H
#define QO_DIALECTS_TF_EXECUTOR_EXECUTOR_H

#include "quant-opt/builder.h"

MlirType qo_control_type(MlirContext context);
bool qo_is_control(MlirType type);
// The operands of a node that come before its control inputs.
qo_values qo_data_operands(qo_arena *arena, MlirOperation node);
// The control inputs.
qo_values qo_control_operands(qo_arena *arena, MlirOperation node);
MlirValue qo_control_result(MlirOperation node);

// The graph that is all that a function does, or null.
MlirOperation qo_graph_of(MlirOperation func);
// The fetch that ends a graph.
MlirOperation qo_graph_fetch(MlirOperation graph);
// The op whose results are exactly those of `island`, which holds no other. Else null.
MlirOperation qo_wrapped_op(MlirOperation island);
// The same for the body of an island that is not built yet.
MlirOperation qo_only_yielded_op(MlirBlock body);

// An island that waits for `controls` and holds one new op, as qo_create would make it.
MlirOperation qo_create_island(qo_builder *b, qo_values controls, const char *name,
                               qo_types results, qo_values operands, qo_attrs attrs);
// Moves the ops of a function into the one island of a new graph. A declaration, a function of
// several blocks and one that is a graph already stay as they are.
void qo_wrap_in_graph(qo_builder *b, MlirOperation func);
// Replaces a graph that has no other nodes than islands with the ops in them.
void qo_dissolve_graph(qo_builder *b, MlirOperation graph);

#endif
