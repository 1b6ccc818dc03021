// What an op's `evaluate` hook works with, and constant folding through those same hooks.
#ifndef QO_EVAL_H
#define QO_EVAL_H

#include "quant-opt/builder.h"
#include "quant-opt/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

//===--- Constants in passes -----------------------------------------------------------------===//

// The elements of a constant, in the builder's workspace. NULL if `value` is no constant, or
// cannot be read.
qo_tensor *qo_const_tensor(qo_builder *b, MlirValue value);
// dense<...> with the elements of `tensor`. Null for NULL.
MlirAttribute qo_tensor_attr(MlirContext context, qo_tensor *tensor);

//===--- Folding -----------------------------------------------------------------------------===//

// A `fold` hook that runs the op's `evaluate` hook when all operands are readable constants.
qo_fold_hook qo_fold_by_evaluating;
// Like qo_build, but when the op can be evaluated it gives a `constant_op` with the result instead.
MlirValue qo_build_folded(qo_builder *b, const char *constant_op, const char *name, MlirType type,
                          qo_values operands, qo_attrs attrs);

#ifdef __cplusplus
}
#endif
#endif
