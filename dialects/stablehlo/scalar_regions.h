// Faster ways to run a region of scalars than once for each element.
#ifndef QO_DIALECTS_STABLEHLO_SCALAR_REGIONS_H
#define QO_DIALECTS_STABLEHLO_SCALAR_REGIONS_H

#include "quant-opt/eval.h"

// Whether all that `body` does with its two arguments is one of the kernels that can reduce, or
// QO_REPLACE.
bool qo_hlo_body_kernel(MlirBlock body, qo_binary_op *out_kernel);

// The only op in the body of a reduce or reduce_window of one tensor, if it combines the two
// arguments into the result. Null for any other body, and for any other op.
MlirOperation qo_hlo_reducing_op(MlirOperation op);

// Whether `body` has only constants and elementwise ops, none of them quantized. It can then be
// applied to whole tensors.
bool qo_hlo_is_elementwise_body(MlirBlock body);
// Applies such a body to tensors of one shape, and gives the value of each operand of `user`, an op
// in it, in that shape.
bool qo_hlo_apply_body(qo_eval *e, MlirOperation user, qo_tensors arguments,
                       qo_tensor **out_values);

// The op that ends `comparator` if that orders its first two arguments as qo_arg_sort orders a key,
// which is the op's first operand. Else null.
MlirOperation qo_hlo_key_comparison(MlirBlock comparator, bool *out_descending);

#endif
