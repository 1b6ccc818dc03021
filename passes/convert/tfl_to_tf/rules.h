// The rules of -tfl-to-tf, for the ops that have no twin or differ from it.
#ifndef QO_PASSES_CONVERT_TFL_TO_TF_RULES_H
#define QO_PASSES_CONVERT_TFL_TO_TF_RULES_H

#include "quant-opt/builder.h"

// A hook sees an op without quantized values. It gives the result before the fused activation, or
// declines before it builds anything and gives null.
typedef struct {
  const char *op;
  MlirValue (*lower)(qo_builder *b, MlirOperation op);
} qo_tfl_to_tf_rule;

// NULL if there is none.
const qo_tfl_to_tf_rule *qo_tfl_to_tf_rule_of(MlirOperation op);
// The op's `fused_activation_function` of `x`. Without one, `x`.
MlirValue qo_build_fused_activation(qo_builder *b, MlirOperation op, MlirValue x);

#endif
