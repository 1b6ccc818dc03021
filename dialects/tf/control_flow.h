// The parts of If, Case and While, be they functions or regions.
#ifndef QO_DIALECTS_TF_CONTROL_FLOW_H
#define QO_DIALECTS_TF_CONTROL_FLOW_H

#include "quant-opt/ir.h"

// The parts are `then` and `else`, the branches of a Case, or the condition and the body of a loop.
// 0 for any other op.
int64_t qo_tf_part_count(MlirOperation op);
// NULL if the part is a region.
const char *qo_tf_part_function(MlirOperation op, int64_t part);
// The part that an If or a Case runs when its first operand is `choice`.
int64_t qo_tf_taken_branch(MlirOperation op, int64_t choice);

#endif
