// The tail of a tile, and its way to memory. A part of tile_kernel.h.
#ifndef QO_LIB_TENSOR_TILE_TAIL_H
#define QO_LIB_TENSOR_TILE_TAIL_H

#include "lib/tensor/tile_vectors.h"

// Whether no value is NaN or too large for i32. To ask costs less than to provide for them.
INLINE bool is_tame(const floats *tile, place at) {
  floats sums[3] = {0};
  UNROLLED_FOR (i, at.height * at.width) sums[i % 3] = add_product(sums[i % 3], tile[i], tile[i]);
  return are_all_below(sums[0] + sums[1] + sums[2], 0x1p60F);
}

INLINE ints wrap(floats x, int unused_bits) {
  return (ints)((uints)x << unused_bits) >> unused_bits;
}

INLINE ints apply_multiplier(ints x, ints fraction, ints exponent) {
  ints left = greater_int(exponent, (ints){0}), right = left - exponent;
  ints high = multiply_wide((ints)((uints)x << (uints)left), fraction, 1 << 30, 31);
  ints mask = (ints)((((uints){0} + 1) << (uints)right) - 1);
  return (high >> right) - ((high & mask) > (mask >> 1) - (high >> 31));
}

INLINE uints clamp_and_shift(uints x, floats low, floats high, int32_t shift) {
  return (uints)lesser_int(greater_int((ints)x, (ints)low), (ints)high) + (uint32_t)shift;
}

INLINE floats row_operand(const qo_tail_step *step, int64_t index, int64_t column) {
  return load(step->rows[index].values + (column & step->rows[index].mask));
}

INLINE void read_tile(const char *tensor, int64_t width, floats *tile, place at, int64_t size) {
  UNROLLED_FOR (row, at.height) {
    const char *start = tensor + (at.row + QO_MIN(row, at.rows - 1)) * width * size;
    UNROLLED_FOR (i, at.width) {
      const char *from = start + column_of(at, i) * size;
      tile[row * at.width + i] = size == 4 ? load(from) : (floats)load_narrow(from, size);
    }
  }
}

INLINE void add_to_tile(const char *tensor, int64_t width, floats *tile, place at) {
  UNROLLED_FOR (row, at.height) {
    const char *start = tensor + (at.row + QO_MIN(row, at.rows - 1)) * width * 4;
    UNROLLED_FOR (i, at.width) tile[row * at.width + i] += load(start + column_of(at, i) * 4);
  }
}

INLINE void write_rows(char *tensor, int64_t width, const floats *tile, place at, int64_t size) {
  UNROLLED_FOR (row, at.height) {
    if (row >= at.rows) continue;
    UNROLLED_FOR (i, at.width) {
      char *to = tensor + ((at.row + row) * width + column_of(at, i)) * size;
      floats x = tile[row * at.width + i];
      if (size == 4)
        memcpy(to, &x, sizeof x);
      else
        store_narrow(to, (ints)x, size);
    }
  }
}

INLINE void write_tile(char *tensor, int64_t width, const floats *tile, place at, int64_t size) {
  switch (size) {
  case 4: write_rows(tensor, width, tile, at, 4); break;
  case 2: write_rows(tensor, width, tile, at, 2); break;
  default: write_rows(tensor, width, tile, at, 1); break;
  }
}

// These set each vector of the tile to `formula`, of itself as `x` and of the step's operands: `y`,
// or the rows `y`, `z` and `w`.
#define UNARY(formula)                                                                             \
  UNROLLED_FOR (i, at.height * at.width) {                                                         \
    floats x = tile[i];                                                                            \
    tile[i] = (floats)(formula);                                                                   \
  }
#define WITH_ROWS(first, last, formula)                                                            \
  UNROLLED_FOR (i, at.width) {                                                                     \
    int64_t column = column_of(at, i);                                                             \
    floats y = row_operand(step, first, column);                                                   \
    floats z QO_UNUSED = row_operand(step, QO_MIN((first) + 1, last), column);                     \
    floats w QO_UNUSED = row_operand(step, last, column);                                          \
    UNROLLED_FOR (row, at.height) {                                                                \
      floats x QO_UNUSED = tile[row * at.width + i];                                               \
      tile[row * at.width + i] = (floats)(formula);                                                \
    }                                                                                              \
  }
#define BINARY(formula)                                                                            \
  if (step->slot == QO_NO_SLOT) {                                                                  \
    WITH_ROWS(0, 0, formula)                                                                       \
  } else {                                                                                         \
    const floats *slot = slots[step->slot];                                                        \
    UNROLLED_FOR (i, at.height * at.width) {                                                       \
      floats x QO_UNUSED = tile[i], y = slot[i];                                                   \
      tile[i] = (floats)(formula);                                                                 \
    }                                                                                              \
  }

INLINE void clamp_tile(const qo_tail_step *step, floats *tile, place at) {
  WITH_ROWS(0, 1, lesser(z, greater(y, x)))
  if (!step->meets_no_nan) UNARY(zero_if_nan(x))
}

// Added to `whole`, a small number has no bits left for a fraction, and is an integer in the
// lowest.
INLINE void round_tile(const qo_tail_step *step, floats *tile, place at) {
  const float whole = 0x1.8p23F;
  const uint32_t bits_of_whole = 0x4b400000;
  if (step->gives_floats) {
    float back = whole - (float)step->shift, scale = step->scale;
    UNARY(x + whole - back)
    if (scale != 1) UNARY(x * scale)
  } else {
    uint32_t back = bits_of_whole - (uint32_t)step->shift;
    UNARY((uints)(x + whole) - back)
  }
}

INLINE void rescale_tile(const qo_tail_step *step, floats *tile, place at) {
  if (step->takes_floats) {
    if (step->rows[0].values) WITH_ROWS(0, 0, x + y)
  } else {
    if (step->rows[0].values) WITH_ROWS(0, 0, (uints)x + (uints)y)
    UNARY(__builtin_convertvector((ints)x, floats))
  }
  WITH_ROWS(1, 1, x * y)
  if (step->rows[2].values) WITH_ROWS(2, 2, x + y)
}

// `at` is counted from the start of the whole result.
INLINE void apply(const qo_tail *tail, const qo_tail_step *step, floats *tile,
                  floats (*slots)[MAX_VECTORS], place at) {
  // clang-format off
  switch (step->op) {
  case QO_LANE_ADD_F32: BINARY(x + y) break;
  case QO_LANE_SUBTRACT_F32: BINARY(x - y) break;
  case QO_LANE_MULTIPLY_F32: BINARY(x * y) break;
  case QO_LANE_DIVIDE_F32: BINARY(x / y) break;
  case QO_LANE_AT_LEAST_F32: BINARY(at_least(x, y)) break;
  case QO_LANE_AT_MOST_F32: BINARY(lesser(y, x)) break;
  case QO_LANE_ADD_I32: BINARY((uints)x + (uints)y) break;
  case QO_LANE_SUBTRACT_I32: BINARY((uints)x - (uints)y) break;
  case QO_LANE_MULTIPLY_I32: BINARY((uints)x * (uints)y) break;
  case QO_LANE_MULTIPLY_HIGH_I32: BINARY(multiply_wide((ints)x, (ints)y, 0, 32)) break;
  case QO_LANE_SHIFT_RIGHT_I32: BINARY((ints)x >> (ints)y) break;
  case QO_LANE_MAXIMUM_I32: BINARY(greater_int((ints)x, (ints)y)) break;
  case QO_LANE_MINIMUM_I32: BINARY(lesser_int((ints)x, (ints)y)) break;
  case QO_LANE_LOAD: BINARY(y) break;
  case QO_LANE_NEGATE_F32: UNARY(-x) break;
  case QO_LANE_ROUND_F32: UNARY(round_even(x)) break;
  case QO_LANE_FLOOR_F32: UNARY(round_down(x)) break;
  case QO_LANE_I32_TO_F32: UNARY(__builtin_convertvector((ints)x, floats)) break;
  case QO_LANE_WRAP_8: UNARY(wrap(x, 32 - 8)) break;
  case QO_LANE_WRAP_16: UNARY(wrap(x, 32 - 16)) break;
  case QO_LANE_LOW_BYTE: UNARY((ints)x & UINT8_MAX) break;
  case QO_LANE_ROUND_TO_NARROW:
    clamp_tile(step, tile, at);
    round_tile(step, tile, at);
    break;
  case QO_LANE_F32_TO_NARROW:
    clamp_tile(step, tile, at);
    UNARY((uints)__builtin_convertvector(x, ints) + (uint32_t)step->shift)
    break;
  case QO_LANE_F32_TO_I32:
    if (is_tame(tile, at)) { UNARY(__builtin_convertvector(x, ints)) }
    else { UNARY(saturate_i32(zero_if_nan(x))) }
    break;
  case QO_LANE_WHOLE_TO_I32: UNARY(__builtin_convertvector(x, ints)) break;
  case QO_LANE_CLAMP_F32: WITH_ROWS(0, 1, lesser(z, at_least(x, y))) break;
  case QO_LANE_CLAMP_I32: WITH_ROWS(0, 2, clamp_and_shift((uints)x + (uints)y, z, w, step->shift)) break;
  case QO_LANE_APPLY_MULTIPLIER: WITH_ROWS(0, 1, apply_multiplier((ints)x, (ints)y, (ints)z)) break;
  case QO_LANE_RESCALE: rescale_tile(step, tile, at); break;
  case QO_LANE_SAVE: {
    floats *slot = slots[step->slot];
    UNROLLED_FOR (i, at.height * at.width) slot[i] = tile[i];
  } break;
  case QO_LANE_READ:
    if (step->size == 4) read_tile(step->elements, tail->width, tile, at, 4);
    else if (step->size == 2) read_tile(step->elements, tail->width, tile, at, 2);
    else read_tile(step->elements, tail->width, tile, at, 1);
    break;
  case QO_LANE_READ_AND_ADD: add_to_tile(step->elements, tail->width, tile, at); break;
  case QO_LANE_WRITE: write_tile(step->elements, tail->width, tile, at, step->size); break;
  default: __builtin_unreachable();
  }
  // clang-format on
}

INLINE void finish(const qo_block *b, floats *tile, place at) {
  floats slots[QO_TAIL_SLOTS][MAX_VECTORS];
  place in_result = at;
  in_result.row += b->first_row;
  in_result.column += b->first_column;
  in_result.last_column += b->first_column;
  for (int64_t i = 0, count = b->tail->count; i < count; ++i)
    apply(b->tail, &b->tail->steps[i], tile, slots, in_result);
  write_tile(b->out, b->out_stride, tile, at, b->out_size);
}

#endif
