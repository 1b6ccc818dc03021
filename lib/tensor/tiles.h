// The innermost loops of convolutions, products, pooling and elementwise chains. They compute a
// block of the result in tiles of a few rows and vectors, which stay in registers from their first
// product to the end of their tail.
//
// A row's last vector is moved back to end with the row, and repeats some columns of the one
// before. So nothing is masked, and nothing is read or written past an end.
#ifndef QO_LIB_TENSOR_TILES_H
#define QO_LIB_TENSOR_TILES_H

#include "lib/tensor/tail.h"

enum { QO_TILE_ROWS = 6 };

// What a tile holds before its tail, with x = pixels[row * taps + tap] + offset, over all taps.
typedef enum {
  QO_TILE_EMPTY, // The tail reads all it needs.

  // The sum of x[k] * weights[tap][k][column], over all k. The integer sums wrap.
  QO_TILE_F32,
  QO_TILE_I16, // Gives i32. Two values of k lie together in the weights.
  QO_TILE_U8,  // With weights of i8. Gives i32. Four values of k lie together.
  QO_TILE_F64, // These two take no tail.
  QO_TILE_I64,

  // The sum of x[column] * weights[tap][column], in f32.
  QO_TILE_DEPTHWISE,
  // The same for a window that slides by one pixel or two from row to row, and so reads each pixel
  // for several rows. Its taps lie in lines of `span`, and the pixels of a line in their order:
  // x = pixels[line * line_length + row * stride + tap] + offset.
  QO_TILE_SLIDING_BY_1,
  QO_TILE_SLIDING_BY_2,

  // The maximum of x[column] and of weights[0].
  QO_TILE_MAXIMUM_F32,
  QO_TILE_MAXIMUM_I32,
} qo_tile_kind;

typedef struct {
  qo_tile_kind kind;
  const char *const *pixels; // Also for QO_TILE_ROWS rows past the last, which are dropped.
  int64_t offset;            // In bytes.
  const char *weights;       // Those of each tile's columns lie together.
  int64_t rows, columns;     // At least a vector of columns.
  int64_t taps, tap_bytes;   // The bytes of weights for one tap and column.
  int64_t span, line_length;

  const qo_tail *tail;
  int64_t first_row, first_column; // Of the block, for the tail's operands.
  char *out;
  int64_t out_stride, out_size;
} qo_block;

typedef struct {
  void (*run)(const qo_block *block);
  int64_t lanes;        // In a vector.
  int64_t tile_vectors; // In a row of a tile, but for the last: see qo_tile_count().
  bool has_u8;          // Whether it takes QO_TILE_U8.
} qo_tile_kernel;

// A single vector that would be left over joins the last tile.
static inline int64_t qo_tile_count(int64_t vectors, int64_t tile_vectors) {
  return QO_MAX(1, (vectors + tile_vectors - 2) / tile_vectors);
}

// For all kinds but QO_TILE_F64 and QO_TILE_I64. All add in one order, so those with fused
// multiply-adds give the same bits.
const qo_tile_kernel *qo_tile_kernel_for(qo_isa isa);
// For those two.
extern const qo_tile_kernel qo_wide_tiles;

// Each is NULL unless this processor can run it.
const qo_tile_kernel *qo_portable_tiles(void);
const qo_tile_kernel *qo_avx2_tiles(void);
const qo_tile_kernel *qo_avx_vnni_tiles(void);
const qo_tile_kernel *qo_avx512_tiles(void);

#endif
