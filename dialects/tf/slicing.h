// What the operands and masks of a tf.StridedSlice come to.
#ifndef QO_DIALECTS_TF_SLICING_H
#define QO_DIALECTS_TF_SLICING_H

#include "quant-opt/ir.h"

typedef struct {
  qo_dims starts, strides, sizes; // One of each for each axis of the input.
  qo_dims result_shape;           // `sizes` with the new axes, and without the shrunk ones.
} qo_tf_slice;

// `bounds` is begin, end and strides. QO_DYNAMIC stands for what is not known, there, in `shape`
// and in the result.
bool qo_tf_strided_slice(MlirOperation op, qo_dims shape, const qo_dims bounds[3],
                         qo_tf_slice *out_slice, qo_error *error);
// For bounds that are all known. Replaces the lowest i64, which would read as QO_DYNAMIC, with the
// next one, which slices the same.
void qo_tf_take_bounds_as_known(qo_dims bounds[3]);

#endif
