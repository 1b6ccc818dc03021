// The ops of the op set UNIFORM_QUANTIZED.
#ifndef QO_DIALECTS_TF_UNIFORM_OPS_H
#define QO_DIALECTS_TF_UNIFORM_OPS_H

#include "quant-opt/ir.h"
#include "quant-opt/kernels.h"

bool qo_is_tf_uniform_op(MlirOperation op);
// What either convolution does to operands of these shapes. SAME padding of a dynamic size is
// QO_DYNAMIC.
bool qo_tf_plan_uniform_convolution(MlirOperation op, qo_dims input, qo_dims filter,
                                    qo_convolution *out_plan, qo_dims *out_shape, qo_error *error);

#endif
