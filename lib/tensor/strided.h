// Copies between strided views of memory, on which all data movement rests.
#ifndef QO_LIB_TENSOR_STRIDED_H
#define QO_LIB_TENSOR_STRIDED_H

#include "quant-opt/tensor.h"

// Element [i, j, ...] is element offset + i * strides[0] + j * strides[1] + ... of `tensor`.
typedef struct {
  qo_tensor *tensor;
  int64_t offset;
  qo_dims strides;
} qo_strided;

qo_dims qo_row_major_strides(qo_dims shape);
// All of `x`, which is computed. A broadcast is not expanded, but has strides of 0.
bool qo_strided_of(qo_tensor *x, qo_strided *out_view);

// After how many elements the broadcast `x` repeats its source, or 0 if it does more than that.
int64_t qo_broadcast_period(qo_tensor *x);

void qo_copy_strided(qo_workspace *ws, qo_dims shape, const qo_strided *to, const qo_strided *from);
// A new tensor with the elements of `from`.
qo_tensor *qo_tensor_from_strided(qo_workspace *ws, qo_dims shape, const qo_strided *from);

// A copy with as few axes as describe it, and at least one.
typedef struct {
  int64_t size; // Of an element.
  qo_dims shape;
  struct {
    char *first;
    qo_dims strides;
  } to, from;
} qo_copy;

// For a launch that writes `to->tensor`. It leaves `to.first` unset.
qo_copy qo_copy_plan(qo_dims shape, const qo_strided *to, const qo_strided *from);
// Writes the elements [start, start + count) of the source, in row-major order, to `out`.
void qo_copy_read(const qo_copy *copy, int64_t start, int64_t count, void *out);

#endif
