// The elementwise kernels' share for complex numbers.
#ifndef QO_LIB_TENSOR_COMPLEX_H
#define QO_LIB_TENSOR_COMPLEX_H

#include "lib/tensor/node.h"

// In each of these, the operands have one complex type.
qo_tensor *qo_complex_unary(qo_workspace *ws, qo_unary_op op, qo_tensor *x);
// `op` has a loop.
qo_tensor *qo_complex_binary(qo_workspace *ws, qo_binary_op op, qo_tensor *a, qo_tensor *b);
// `how` is QO_EQ, QO_LT or QO_LE.
qo_tensor *qo_complex_compare(qo_workspace *ws, qo_comparison how, qo_tensor *a, qo_tensor *b);

// The loop over QO_COMPLEX_F64, or NULL if `op` has none.
qo_loop qo_complex_binary_loop(qo_binary_op op);
// qo_convert() where one of the two types is complex, and the other no i1.
qo_tensor *qo_complex_convert(qo_workspace *ws, qo_tensor *x, qo_dtype dtype);

#endif
