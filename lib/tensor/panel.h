// The innermost loops of convolutions and products: many rows of input times one panel of weights.
#ifndef QO_LIB_TENSOR_PANEL_H
#define QO_LIB_TENSOR_PANEL_H

#include "quant-opt/tensor.h"

enum { QO_PANEL_COLUMNS = 16, QO_TILE_ROWS = 6 };

// out[row][column] = sum of input[row_offsets[row] + tap_offsets[tap] + k] *
// weights[tap][k][column]
//
// For i16, `depth` is even, the weights are stored as [tap][k / 2][column][k % 2], and the sums are
// i32. Rows are written in order and always QO_PANEL_COLUMNS wide.
typedef struct {
  const void *input, *weights;
  const int64_t *row_offsets, *tap_offsets;
  int64_t rows, taps, depth;
  void *out;
  int64_t out_stride;
} qo_panel;

typedef void (*qo_panel_kernel)(const qo_panel *panel);

// The fastest for this processor. `dtype` is that of the operands: i16, i64, f32 or f64.
qo_panel_kernel qo_panel_kernel_for(qo_dtype dtype);

#ifdef __x86_64__
void qo_panel_f32_avx2(const qo_panel *panel);
void qo_panel_i16_avx2(const qo_panel *panel);
#endif

#endif
