// The tile kernel, for vectors of any width: run_block(). tile_vectors.h says what it needs.
#ifndef QO_LIB_TENSOR_TILE_KERNEL_H
#define QO_LIB_TENSOR_TILE_KERNEL_H

#include "lib/tensor/tile_tail.h"

enum {
  SHORT_ROWS = 4, // Fewer would wait for their own sums.
  L1_WEIGHTS = 16 << 10,
  SLIDING_TAPS = 3, // As many weights as fit the registers beside a tile.
};

//===--- What a tile starts as ----------------------------------------------------------------===//
// Each of these adds to the first `rows` rows of a tile, which is a constant.

INLINE floats accumulate(qo_tile_kind kind, floats sum, floats x, floats w) {
  if (kind == QO_TILE_I16) return (floats)add_pairs((ints)sum, (ints)x, (ints)w);
  if (kind == QO_TILE_U8) return (floats)add_quads((ints)sum, (ints)x, (ints)w);
  return add_product(sum, x, w);
}

// Each step takes four bytes of a row. `ahead` creeps through the weights that come next, which
// otherwise would wait for memory.
INLINE void multiply(qo_tile_kind kind, const qo_block *b, const char *w, place at, int64_t rows,
                     uintptr_t *ahead, floats *sums) {
  int64_t taps = b->taps, end = b->offset + b->tap_bytes, tap = 0;
  // Where a product takes a register on its way to the sum, a wide tile has none left for its last
  // weights.
  int64_t held = kind == QO_TILE_I16 && !HAS_U8 ? QO_MIN(at.width, TILE_VECTORS) : at.width;
  do {
    const char *x[QO_TILE_ROWS];
    UNROLLED_FOR (row, rows) x[row] = b->pixels[(at.row + row) * taps + tap];
    int64_t k = b->offset;
    do {
      floats weights[TILE_VECTORS + 1];
      UNROLLED_FOR (i, held) weights[i] = in_register(load(w + i * VECTOR_BYTES));
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it runs past the end, which is harmless.
      __builtin_prefetch((const char *)(*ahead += TILE_VECTORS * VECTOR_BYTES / 4), 0, 2);
      UNROLLED_FOR (row, rows) {
        floats value = broadcast(x[row] + k);
        UNROLLED_FOR (i, at.width) {
          floats *sum = &sums[row * at.width + i];
          *sum = accumulate(kind, *sum, value,
                            i < held ? weights[i] : load_again(w + i * VECTOR_BYTES));
        }
      }
      w += at.width * VECTOR_BYTES;
    } while ((k += 4) < end);
  } while (++tap < taps);
}

// The two choices differ only between zeros, where the bits decide, and with a NaN.
INLINE floats maximum(floats a, floats b) {
  floats larger = (floats)((ints)greater(a, b) & (ints)greater(b, a));
  return choose((a <= b) | (b <= a), larger, a + b);
}

// For the kinds in which a column reads its own channel.
INLINE void fold_taps(qo_tile_kind kind, const qo_block *b, const char *w, place at, int64_t rows,
                      floats *sums) {
  if (kind != QO_TILE_DEPTHWISE)
    UNROLLED_FOR (i, rows * at.width) sums[i] = broadcast(b->weights);
  for (int64_t tap = 0, taps = b->taps; tap < taps; ++tap) {
    UNROLLED_FOR (row, rows) {
      const char *pixel = b->pixels[(at.row + row) * taps + tap] + b->offset;
      UNROLLED_FOR (i, at.width) {
        floats x = load(pixel + 4 * column_of(at, i)), *sum = &sums[row * at.width + i];
        if (kind == QO_TILE_DEPTHWISE)
          *sum = add_product(*sum, x, load(w + (tap * at.width + i) * VECTOR_BYTES));
        else
          *sum = kind == QO_TILE_MAXIMUM_F32 ? maximum(*sum, x)
                                             : (floats)greater_int((ints)*sum, (ints)x);
      }
    }
  }
}

// Adds a few neighbouring taps, and reads each pixel once for all the rows that it meets there.
INLINE void slide_taps(const qo_block *b, const char *const *pixels, const char *w, place at,
                       int64_t rows, int64_t stride, int64_t taps, floats *sums) {
  UNROLLED_FOR (i, at.width) {
    int64_t offset = b->offset + 4 * column_of(at, i);
    floats weights[SLIDING_TAPS];
    UNROLLED_FOR (tap, taps)
      weights[tap] = in_register(load(w + (tap * at.width + i) * VECTOR_BYTES));
    UNROLLED_FOR (pixel, (rows - 1) * stride + taps) {
      floats x = in_register(load(pixels[pixel] + offset));
      UNROLLED_FOR (tap, taps) {
        int64_t row = (pixel - tap) / stride;
        if (pixel < tap || (pixel - tap) % stride || row >= rows) continue;
        sums[row * at.width + i] = add_product(sums[row * at.width + i], x, weights[tap]);
      }
    }
  }
}

INLINE void slide(const qo_block *b, const char *w, place at, int64_t rows, int64_t stride,
                  floats *sums) {
  const int64_t tap_bytes = at.width * VECTOR_BYTES;
  const char *const *line = b->pixels + at.row * stride;
  for (const char *end = w + b->taps * tap_bytes; w < end; line += b->line_length) {
    int64_t tap = 0;
    for (; tap + SLIDING_TAPS <= b->span; tap += SLIDING_TAPS, w += SLIDING_TAPS * tap_bytes)
      slide_taps(b, line + tap, w, at, rows, stride, SLIDING_TAPS, sums);
    for (; tap + 2 <= b->span; tap += 2, w += 2 * tap_bytes)
      slide_taps(b, line + tap, w, at, rows, stride, 2, sums);
    for (; tap < b->span; ++tap, w += tap_bytes)
      slide_taps(b, line + tap, w, at, rows, stride, 1, sums);
  }
}

INLINE void start_tile(const qo_block *b, place at, int64_t rows, uintptr_t *ahead, floats *tile) {
  const char *w = b->weights + at.column * b->taps * b->tap_bytes;
  UNROLLED_FOR (i, at.height * at.width) tile[i] = (floats){0};
  switch (b->kind) {
  case QO_TILE_F32: multiply(QO_TILE_F32, b, w, at, rows, ahead, tile); break;
  case QO_TILE_I16: multiply(QO_TILE_I16, b, w, at, rows, ahead, tile); break;
  case QO_TILE_U8:
    if (HAS_U8) multiply(QO_TILE_U8, b, w, at, rows, ahead, tile);
    break;
  case QO_TILE_DEPTHWISE: fold_taps(QO_TILE_DEPTHWISE, b, w, at, rows, tile); break;
  case QO_TILE_SLIDING_BY_1: slide(b, w, at, rows, 1, tile); break;
  case QO_TILE_SLIDING_BY_2: slide(b, w, at, rows, 2, tile); break;
  case QO_TILE_MAXIMUM_F32: fold_taps(QO_TILE_MAXIMUM_F32, b, w, at, rows, tile); break;
  case QO_TILE_MAXIMUM_I32: fold_taps(QO_TILE_MAXIMUM_I32, b, w, at, rows, tile); break;
  default: break;
  }
}

//===--- All tiles ----------------------------------------------------------------------------===//

// The tiles of `width` vectors in the columns [first, end), row by row.
INLINE void run_tiles(const qo_block *b, int64_t first, int64_t end, int64_t width) {
  place at = {.height = width > TILE_VECTORS ? SHORT_ROWS : QO_TILE_ROWS, .width = width};
  uintptr_t ahead = (uintptr_t)b->weights + (uintptr_t)(end * b->taps * b->tap_bytes);
  for (; at.row < b->rows; at.row += at.rows) {
    int64_t rest = b->rows - at.row;
    at.rows =
        QO_MIN(rest, rest > at.height && rest <= 2 * (int64_t)SHORT_ROWS ? SHORT_ROWS : at.height);
    for (at.column = first; at.column < end; at.column += width * LANES) {
      at.last_column = QO_MIN(at.column + width * LANES, end) - LANES;
      floats tile[MAX_VECTORS];
      if (at.rows > SHORT_ROWS && at.height > SHORT_ROWS)
        start_tile(b, at, at.height, &ahead, tile);
      else if (at.rows > 1)
        start_tile(b, at, SHORT_ROWS, &ahead, tile);
      else
        start_tile(b, at, 1, &ahead, tile);
      finish(b, tile, at);
    }
  }
}

#define RUN_TILES_OF(width)                                                                        \
  static __attribute__((noinline)) TARGET void run_tiles_of_##width(const qo_block *b,             \
                                                                    int64_t first, int64_t end) {  \
    if ((width) <= TILE_VECTORS + 1) run_tiles(b, first, end, width);                              \
  }
RUN_TILES_OF(1)
RUN_TILES_OF(2)
RUN_TILES_OF(3)
RUN_TILES_OF(4)
RUN_TILES_OF(5)

static void run_columns(const qo_block *b, int64_t first, int64_t end, int64_t width) {
  static void (*const by_width[])(const qo_block *, int64_t, int64_t) = {
      run_tiles_of_1, run_tiles_of_2, run_tiles_of_3, run_tiles_of_4, run_tiles_of_5};
  by_width[width - 1](b, first, end);
}

// While the weights fit the first cache, all their columns meet a tile's rows in turn, and input
// and output are passed through in order. Otherwise the columns of each tile meet all rows.
static void run_block(const qo_block *b) {
  const int64_t tile_columns = (int64_t)TILE_VECTORS * LANES;
  int64_t vectors = (b->columns + LANES - 1) / LANES, tiles = qo_tile_count(vectors, TILE_VECTORS);
  int64_t last_width = vectors - (tiles - 1) * TILE_VECTORS;
  int64_t end = last_width == TILE_VECTORS ? b->columns : (tiles - 1) * tile_columns;
  bool stays = b->kind >= QO_TILE_DEPTHWISE || b->columns * b->taps * b->tap_bytes <= L1_WEIGHTS;
  for (int64_t first = 0, step = stays ? end : tile_columns; first < end; first += step)
    run_columns(b, first, QO_MIN(first + step, end), TILE_VECTORS);
  if (end < b->columns) run_columns(b, end, b->columns, last_width);
}

static const qo_tile_kernel kernel = {run_block, LANES, TILE_VECTORS, HAS_U8};

#endif
