// The geometry of sliding windows, shared by pooling and convolution.
#ifndef QO_LIB_TENSOR_WINDOW_H
#define QO_LIB_TENSOR_WINDOW_H

#include "quant-opt/kernels.h"

// A checked window with no list left empty.
typedef struct {
  qo_window window;
  qo_dims output; // The number of its positions along each axis.
  int64_t taps;   // The number of its elements.
} qo_sliding;

// `sizes` are those of the axes that the window slides along.
bool qo_sliding_plan(qo_workspace *ws, const qo_window *window, qo_dims sizes,
                     qo_sliding *out_sliding);
// Dilates and pads `x`, all of whose axes the window slides along.
qo_tensor *qo_sliding_pad(qo_workspace *ws, const qo_sliding *sliding, qo_tensor *x,
                          qo_tensor *value);
// What element `tap` of the window covers in `padded`, at each position.
qo_tensor *qo_sliding_tap(qo_workspace *ws, const qo_sliding *sliding, qo_tensor *padded,
                          int64_t tap);

// The offset of the `index`-th point, in row-major order, of a grid whose `counts` points lie
// `steps` apart in a tensor with `strides`. A window's positions are such a grid, and so are its
// elements.
int64_t qo_grid_offset(int64_t index, const qo_dims *counts, const qo_dims *steps,
                       const qo_dims *strides);

#endif
