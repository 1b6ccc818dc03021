// The innermost loops of convolutions and products: a block of rows times panels of weights.
#ifndef QO_LIB_TENSOR_PANEL_H
#define QO_LIB_TENSOR_PANEL_H

#include "lib/tensor/tail.h"

enum { QO_TILE_ROWS = 6 };

// With x = pixels[row * taps + tap] + offset, and summed over all taps and k in [0, depth):
//
//   out[row][column] = x[k] * weights[column / 16][tap][k][column % 16], or if depthwise,
//   out[row][column] = x[column] * weights[column / 16][tap][column % 16]
//
// For i16, `depth` is even, a panel of weights is [tap][k / 2][column][k % 2], and the sums are
// i32. Weights, and depthwise pixels, are padded to whole panels.
typedef struct {
  const char *const *pixels;
  int64_t offset; // In bytes.
  const void *weights;
  int64_t rows, columns, taps, depth;

  const qo_tail *tail;
  int64_t first_row, first_column; // Of the block, for the tail's operands.
  void *out;
  int64_t out_stride, out_size;
} qo_block_product;

typedef void (*qo_panel_loop)(const qo_block_product *block);

typedef struct {
  qo_panel_loop run;
  bool has_tails; // Otherwise the tail must be empty.
} qo_panel_kernel;

// The fastest within `isa`. `dtype` is that of the operands: i16, i64, f32 or f64, and f32 if the
// product is depthwise.
qo_panel_kernel qo_panel_kernel_for(qo_isa isa, qo_dtype dtype, bool is_depthwise);

// They all take tails, and add in one order, so both sets give the same bits.
typedef struct {
  qo_panel_loop f32, i16, depthwise;
} qo_vector_kernels;

#ifdef __x86_64__
extern const qo_vector_kernels qo_avx2_kernels, qo_avx512_kernels;
#endif

#endif
