// Follows the small integer computations that models make their shapes with, as far as they are
// known without running: Reshape(x, Pack(StridedSlice(Shape(y)), 64)) has a last axis of 64.
#ifndef QO_DIALECTS_TF_KNOWN_INTS_H
#define QO_DIALECTS_TF_KNOWN_INTS_H

#include "quant-opt/ir.h"

// The elements of a short integer tensor, such as a shape, with QO_DYNAMIC for each that is not
// known. False if not even their number is.
bool qo_tf_partly_known_ints(MlirValue value, qo_dims *out_values);
// The same, but false unless all are known.
bool qo_tf_known_ints(MlirValue value, qo_dims *out_values);
bool qo_tf_known_int(MlirValue value, int64_t *out_value);

#endif
