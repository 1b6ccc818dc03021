// TensorFlow 1's control flow as ordinary ops: Switch and Merge become tf.IfRegion or
// tf.CaseRegion, and each frame becomes a tf.WhileRegion.
#ifndef QO_DIALECTS_TF_EXECUTOR_RAISE_H
#define QO_DIALECTS_TF_EXECUTOR_RAISE_H

#include "quant-opt/builder.h"

// The first node of the graph that is no island, or null.
MlirOperation qo_graph_control_flow_node(MlirOperation graph);

// Replaces the graph. On failure it gives the node that is to blame, and leaves ops half built.
bool qo_raise_graph(qo_builder *b, MlirOperation graph, MlirOperation *out_culprit,
                    qo_error *error);

#endif
