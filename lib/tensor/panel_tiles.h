// The vector panel kernels, for any width of x86's vectors. They keep a tile of QO_TILE_ROWS rows
// and up to TILE_PANELS panels in registers, from its first product to the end of its tail.
//
// The file that includes this one calls multiply(), and first defines:
//
//   floats, ints     the vector types
//   V(name)          the intrinsic `name` for them
//   INLINE           how to declare a function that may use them
//   TILE_PANELS      1 to 4
//   round_by, at_least, zero_if_nan, saturate_i32, are_all_below, multiply_add_pairs, store_panel
#ifndef QO_LIB_TENSOR_PANEL_TILES_H
#define QO_LIB_TENSOR_PANEL_TILES_H

#include "lib/tensor/panel.h"

#include <string.h>

// Unrolled, the loops over a tile keep it in registers. With a sanitizer's checks in each copy,
// they would take minutes to compile.
#ifdef __SANITIZE_ADDRESS__
#define UNROLL
#elif defined(__clang__)
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 24")
#endif
#define UNROLLED_FOR(i, count) UNROLL for (int64_t i = 0; (i) < (count); ++(i))

enum {
  LANES = sizeof(floats) / sizeof(float),
  PANEL_VECTORS = QO_PANEL_COLUMNS / LANES,
  MAX_WIDTH = TILE_PANELS * PANEL_VECTORS,
  MAX_VECTORS = QO_TILE_ROWS * MAX_WIDTH,
  TILE_COLUMNS = TILE_PANELS * QO_PANEL_COLUMNS,
  L1_WEIGHTS = 16 << 10,
  PREFETCH_STEP = 16 * TILE_PANELS, // Bytes: a quarter of what a full tile reads in one step.
};
typedef enum { F32, I16, DEPTHWISE } kind;

// Where a tile lies in its block. Its vectors are in row-major order. `width` counts those of a
// row, and is a constant once all is inlined.
typedef struct {
  int64_t row, rows, column, width;
} place;

//===--- The tail of a tile -------------------------------------------------------------------===//

// Whether no value is NaN or too large for i32. To ask costs less than to provide for them.
INLINE bool is_tame(const floats *tile, int64_t width) {
  floats sums[3] = {0};
  UNROLLED_FOR (i, QO_TILE_ROWS * width) sums[i % 3] = V(fmadd_ps)(tile[i], tile[i], sums[i % 3]);
  return are_all_below(sums[0] + sums[1] + sums[2], 0x1p60F);
}

INLINE floats clamp(floats x, const qo_tail_step *step) {
  return zero_if_nan(V(min_ps)(V(set1_ps)(step->high), V(max_ps)(V(set1_ps)(step->low), x)));
}

INLINE ints wrap(floats x, uint8_t unused_bits) {
  return V(srai_epi32)(V(slli_epi32)((ints)x, unused_bits), unused_bits);
}

// The instruction multiplies only the even lanes, each into a pair.
INLINE ints multiply_high(ints x, ints y) {
  ints even = V(mul_epi32)(x, y), odd = V(mul_epi32)(V(srli_epi64)(x, 32), V(srli_epi64)(y, 32));
  return V(srli_epi64)(even, 32) | (odd & ~(long long)UINT32_MAX);
}

// Sets each vector of the tile to `formula`, of itself as `x` and of the step's operand as `y`.
#define UNARY(formula)                                                                             \
  UNROLLED_FOR (i, QO_TILE_ROWS * at.width) {                                                      \
    floats x = tile[i];                                                                            \
    tile[i] = (floats)(formula);                                                                   \
  }
#define BINARY(formula)                                                                            \
  const float *operand = step->operand + at.column * step->column_stride;                          \
  floats y, row[MAX_WIDTH];                                                                        \
  if (step->row_stride == 0) {                                                                     \
    UNROLLED_FOR (i, at.width) row[i] = V(loadu_ps)(operand + i * LANES * step->column_stride);    \
    UNARY((y = row[i % at.width], formula))                                                        \
  } else {                                                                                         \
    UNARY((y = V(loadu_ps)(operand + i % at.width * LANES +                                        \
                           (at.row + QO_MIN(i / at.width, at.rows - 1)) * step->row_stride),       \
           formula))                                                                               \
  }

// `at` is counted from the start of the whole product.
INLINE void apply(const qo_tail_step *step, floats *tile, place at) {
  // clang-format off
  switch (step->op) {
  case QO_LANE_ADD_F32: { BINARY(x + y) } break;
  case QO_LANE_SUBTRACT_F32: { BINARY(x - y) } break;
  case QO_LANE_MULTIPLY_F32: { BINARY(x * y) } break;
  case QO_LANE_DIVIDE_F32: { BINARY(x / y) } break;
  case QO_LANE_AT_LEAST_F32: { BINARY(at_least(x, y)) } break;
  case QO_LANE_AT_MOST_F32: { BINARY(V(min_ps)(y, x)) } break;
  case QO_LANE_ADD_I32: { BINARY(V(add_epi32)((ints)x, (ints)y)) } break;
  case QO_LANE_SUBTRACT_I32: { BINARY(V(sub_epi32)((ints)x, (ints)y)) } break;
  case QO_LANE_MULTIPLY_I32: { BINARY(V(mullo_epi32)((ints)x, (ints)y)) } break;
  case QO_LANE_MULTIPLY_HIGH_I32: { BINARY(multiply_high((ints)x, (ints)y)) } break;
  case QO_LANE_SHIFT_RIGHT_I32: { BINARY(V(srav_epi32)((ints)x, (ints)y)) } break;
  case QO_LANE_MAXIMUM_I32: { BINARY(V(max_epi32)((ints)x, (ints)y)) } break;
  case QO_LANE_MINIMUM_I32: { BINARY(V(min_epi32)((ints)x, (ints)y)) } break;
  case QO_LANE_ROUND_F32: UNARY(round_by(x, _MM_FROUND_TO_NEAREST_INT)) break;
  case QO_LANE_FLOOR_F32: UNARY(round_by(x, _MM_FROUND_FLOOR)) break;
  case QO_LANE_I32_TO_F32: UNARY(V(cvtepi32_ps)((ints)x)) break;
  case QO_LANE_F32_TO_I32:
    if (is_tame(tile, at.width)) { UNARY(V(cvttps_epi32)(x)) } else { UNARY(saturate_i32(x)) }
    break;
  case QO_LANE_F32_TO_NARROW: UNARY(V(cvttps_epi32)(clamp(x, step))) break;
  case QO_LANE_ROUND_TO_NARROW: UNARY(V(cvtps_epi32)(clamp(x, step))) break;
  case QO_LANE_WRAP_8: UNARY(wrap(x, 32 - 8)) break;
  case QO_LANE_WRAP_16: UNARY(wrap(x, 32 - 16)) break;
  default: break;
  }
  // clang-format on
}

INLINE void store_tile(const qo_block_product *b, const floats *tile, place at, int64_t size) {
  char *out = qo_element_at(b->out, at.row * b->out_stride + at.column, size);
  int64_t stride = b->out_stride * size, last = at.width / PANEL_VECTORS - 1;
  int64_t in_last = QO_MIN(b->columns - at.column - last * QO_PANEL_COLUMNS, QO_PANEL_COLUMNS);
  UNROLLED_FOR (row, QO_TILE_ROWS) {
    if (row == at.rows) break;
    UNROLLED_FOR (i, last + 1)
      store_panel(out + row * stride + i * QO_PANEL_COLUMNS * size,
                  &tile[row * at.width + i * PANEL_VECTORS], i == last ? in_last : QO_PANEL_COLUMNS,
                  size);
  }
}

// Applies the tail to a tile of sums and stores it. Rows past its own are computed, and dropped.
INLINE void finish(const qo_block_product *b, floats *tile, place at) {
  place in_product = {b->first_row + at.row, at.rows, b->first_column + at.column, at.width};
  for (const qo_tail_step *step = b->tail->steps, *end = step + b->tail->count; step < end; ++step)
    apply(step, tile, in_product);
  switch (b->out_size) {
  case 4: store_tile(b, tile, at, 4); break;
  case 2: store_tile(b, tile, at, 2); break;
  default: store_tile(b, tile, at, 1); break;
  }
}

//===--- The sums of a tile -------------------------------------------------------------------===//

INLINE floats multiply_add(kind how, floats x, floats w, floats sum) {
  if (how != I16) return V(fmadd_ps)(x, w, sum);
  return (floats)multiply_add_pairs((ints)x, (ints)w, (ints)sum);
}

// Each step takes four bytes of a row: one f32, or two i16.
INLINE floats broadcast(const char *bytes) {
  float x;
  memcpy(&x, bytes, sizeof x);
  return V(set1_ps)(x);
}

// `ahead` creeps through the weights that come next, which otherwise would wait for memory.
INLINE void sum_tile(kind how, const qo_block_product *b, place at, int64_t rows, uintptr_t *ahead,
                     floats *out_sums) {
  int64_t length = b->depth * (how == I16 ? 2 : 4), taps = b->taps;
  int64_t panel_stride = taps * length / 4 * QO_PANEL_COLUMNS;
  int64_t offset = b->offset + (how == DEPTHWISE ? 4 * at.column : 0);
  const float *w = (const void *)qo_element_at(b->weights, at.column * taps, length);
  floats sums[MAX_VECTORS];
  UNROLLED_FOR (i, QO_TILE_ROWS * at.width) sums[i] = V(setzero_ps)();
  for (int64_t tap = 0; tap < taps; ++tap) {
    const char *x[QO_TILE_ROWS];
    UNROLLED_FOR (i, rows) x[i] = b->pixels[(at.row + i) * taps + tap];
    int64_t k = offset;
    do {
      floats weights[MAX_WIDTH];
      UNROLLED_FOR (i, at.width)
        weights[i] = V(loadu_ps)(w + i / PANEL_VECTORS * panel_stride + i % PANEL_VECTORS * LANES);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it runs past the end, which is harmless.
      if (how != DEPTHWISE) _mm_prefetch((const char *)(*ahead += PREFETCH_STEP), _MM_HINT_T1);
      UNROLLED_FOR (i, rows * at.width) {
        const char *own = x[i / at.width] + k;
        floats value = how == DEPTHWISE ? V(loadu_ps)((const float *)own + i % at.width * LANES)
                                        : broadcast(own);
        sums[i] = multiply_add(how, value, weights[i % at.width], sums[i]);
      }
      w += QO_PANEL_COLUMNS;
    } while (how != DEPTHWISE && (k += 4) < offset + length);
  }
  UNROLLED_FOR (i, QO_TILE_ROWS * at.width) out_sums[i] = sums[i];
}

INLINE void multiply_tile(kind how, const qo_block_product *b, place at, int64_t panels,
                          uintptr_t *ahead) {
  floats sums[MAX_VECTORS];
  at.width = panels * PANEL_VECTORS;
  switch (at.rows) {
  case 6: sum_tile(how, b, at, 6, ahead, sums); break;
  case 5: sum_tile(how, b, at, 5, ahead, sums); break;
  case 4: sum_tile(how, b, at, 4, ahead, sums); break;
  default: sum_tile(how, b, at, 1, ahead, sums); break;
  }
  finish(b, sums, at);
}

//===--- All tiles ----------------------------------------------------------------------------===//

// Tiles of under 4 rows wait for their own sums, so the last rows are shared out to avoid them.
static inline int64_t next_tile_rows(int64_t rest) {
  int64_t tiles = (rest + QO_TILE_ROWS - 1) / QO_TILE_ROWS;
  return rest < 4 ? 1 : rest > 5 * tiles ? 6 : rest > 4 * tiles ? 5 : 4;
}

// While the weights fit the first cache, all their panels meet a tile's rows in turn, and input and
// output are passed through in order. Otherwise the panels of each tile meet all rows.
INLINE void multiply(kind how, const qo_block_product *b) {
  int64_t column_bytes = b->taps * b->depth * (how == I16 ? 2 : 4);
  bool stays = how == DEPTHWISE || b->columns * column_bytes <= L1_WEIGHTS;
  for (int64_t first = 0, end; first < b->columns; first = end) {
    end = stays ? b->columns : QO_MIN(first + TILE_COLUMNS, b->columns);
    uintptr_t ahead = (uintptr_t)b->weights + (uintptr_t)(end * column_bytes);
    for (place at = {0}; at.row < b->rows; at.row += at.rows) {
      at.rows = next_tile_rows(b->rows - at.row);
      for (at.column = first; at.column < end; at.column += TILE_COLUMNS) {
        int64_t panels = (end - at.column + QO_PANEL_COLUMNS - 1) / QO_PANEL_COLUMNS;
        if (panels == 1 || TILE_PANELS == 1)
          multiply_tile(how, b, at, 1, &ahead);
        else if (panels == 2 || TILE_PANELS == 2)
          multiply_tile(how, b, at, 2, &ahead);
        else if (panels == 3 || TILE_PANELS == 3)
          multiply_tile(how, b, at, 3, &ahead);
        else
          multiply_tile(how, b, at, 4, &ahead);
      }
    }
  }
}

#endif
