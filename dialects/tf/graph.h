// What passes ask of a graph of tf ops, and the call that they put into it.
#ifndef QO_DIALECTS_TF_GRAPH_H
#define QO_DIALECTS_TF_GRAPH_H

#include "quant-opt/pattern.h"

// Whether all users of `value` also take a tensor whose type says more, or less, about its shape.
bool qo_tf_users_take_any_shape(MlirValue value);

// tf_op(Identity(x)) -> tf_op(x)
extern const qo_pattern *const qo_tf_inner_identity_patterns[];

// A tf.PartitionedCall with its defaults written out.
MlirOperation qo_tf_create_call(qo_builder *b, const char *func, qo_types results,
                                qo_values operands);

#endif
