// Panel kernels for AVX2 with FMA. A tile of 6 rows and 16 columns fills 12 of the 16 registers.
//
// Integers are multiplied as i16, with vpmaddwd. The 8-bit vpmaddubsw would saturate.
#include "lib/tensor/panel.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline)) AVX2
#define UNROLLED _Pragma("GCC unroll 12")
#define INTS _mm256_castps_si256
#define FLOATS _mm256_castsi256_ps

enum { VECTORS = 2 * QO_TILE_ROWS, L1_WEIGHTS = 16 << 10 };
typedef enum { F32, I16, DEPTHWISE } kind;

//===--- The tail of a tile -------------------------------------------------------------------===//

INLINE __m256 zero_if_nan(__m256 x) { return _mm256_and_ps(x, _mm256_cmp_ps(x, x, _CMP_ORD_Q)); }

// Whether no value is NaN or too large for i32. To ask costs less than to provide for them.
INLINE bool is_tame(const __m256 *tile) {
  __m256 sums[3] = {0};
  UNROLLED for (int i = 0; i < VECTORS; ++i) sums[i % 3] =
      _mm256_fmadd_ps(tile[i], tile[i], sums[i % 3]);
  __m256 squares = _mm256_add_ps(_mm256_add_ps(sums[0], sums[1]), sums[2]);
  return !_mm256_movemask_ps(_mm256_cmp_ps(squares, _mm256_set1_ps(0x1p60F), _CMP_NLT_UQ));
}

// Overflow converts to INT32_MIN, whose complement is the right value above the range.
INLINE __m256 saturate_i32(__m256 x) {
  __m256 is_above = _mm256_cmp_ps(x, _mm256_set1_ps(0x1p31F), _CMP_GE_OQ);
  return _mm256_xor_ps(FLOATS(_mm256_cvttps_epi32(zero_if_nan(x))), is_above);
}

// NaN stays.
INLINE __m256 clamp(__m256 x, const qo_tail_step *step) {
  return _mm256_min_ps(_mm256_set1_ps(step->high), _mm256_max_ps(_mm256_set1_ps(step->low), x));
}

INLINE __m256 wrap(__m256 x, int bits) {
  return FLOATS(_mm256_srai_epi32(_mm256_slli_epi32(INTS(x), 32 - bits), 32 - bits));
}

// Sets each vector of the tile to `formula`, of itself as `x` and of the step's operand as `y`.
#define UNARY(formula)                                                                             \
  UNROLLED for (int i = 0; i < VECTORS; ++i) {                                                     \
    __m256 x = tile[i];                                                                            \
    tile[i] = (formula);                                                                           \
  }
#define BINARY(formula)                                                                            \
  const float *operand = step->operand + column * step->column_stride;                             \
  if (step->row_stride == 0) {                                                                     \
    __m256 halves[] = {_mm256_loadu_ps(operand), _mm256_loadu_ps(operand + 8)}, y;                 \
    UNARY((y = halves[i % 2], formula))                                                            \
  } else {                                                                                         \
    __m256 y;                                                                                      \
    UNARY((y = _mm256_loadu_ps(operand + (row + QO_MIN(i / 2, rows - 1)) * step->row_stride +      \
                               (i % 2 ? 8 : 0)),                                                   \
           formula))                                                                               \
  }

INLINE void apply(const qo_tail_step *step, __m256 *tile, int64_t row, int64_t rows,
                  int64_t column) {
  // clang-format off
  switch (step->op) {
  case QO_LANE_ADD_F32: { BINARY(_mm256_add_ps(x, y)) } break;
  case QO_LANE_SUBTRACT_F32: { BINARY(_mm256_sub_ps(x, y)) } break;
  case QO_LANE_MULTIPLY_F32: { BINARY(_mm256_mul_ps(x, y)) } break;
  case QO_LANE_DIVIDE_F32: { BINARY(_mm256_div_ps(x, y)) } break;
  case QO_LANE_AT_LEAST_F32: { BINARY(_mm256_blendv_ps(x, y, _mm256_cmp_ps(x, y, _CMP_LE_OQ))) } break;
  case QO_LANE_AT_MOST_F32: { BINARY(_mm256_min_ps(y, x)) } break;
  case QO_LANE_ADD_I32: { BINARY(FLOATS(_mm256_add_epi32(INTS(x), INTS(y)))) } break;
  case QO_LANE_SUBTRACT_I32: { BINARY(FLOATS(_mm256_sub_epi32(INTS(x), INTS(y)))) } break;
  case QO_LANE_MAXIMUM_I32: { BINARY(FLOATS(_mm256_max_epi32(INTS(x), INTS(y)))) } break;
  case QO_LANE_MINIMUM_I32: { BINARY(FLOATS(_mm256_min_epi32(INTS(x), INTS(y)))) } break;
  case QO_LANE_ROUND_F32: UNARY(_mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT)) break;
  case QO_LANE_FLOOR_F32: UNARY(_mm256_floor_ps(x)) break;
  case QO_LANE_I32_TO_F32: UNARY(_mm256_cvtepi32_ps(INTS(x))) break;
  case QO_LANE_F32_TO_I32:
    if (is_tame(tile)) { UNARY(FLOATS(_mm256_cvttps_epi32(x))) } else { UNARY(saturate_i32(x)) }
    break;
  case QO_LANE_F32_TO_NARROW: UNARY(FLOATS(_mm256_cvttps_epi32(zero_if_nan(clamp(x, step))))) break;
  case QO_LANE_ROUND_TO_NARROW: UNARY(FLOATS(_mm256_cvtps_epi32(zero_if_nan(clamp(x, step))))) break;
  case QO_LANE_WRAP_8: UNARY(wrap(x, 8)) break;
  case QO_LANE_WRAP_16: UNARY(wrap(x, 16)) break;
  default: break;
  }
  // clang-format on
}

INLINE void store_row(char *out, __m256 left, __m256 right, int64_t size) {
  if (size == 4) {
    _mm256_storeu_ps((void *)out, left);
    _mm256_storeu_ps((void *)(out + 32), right);
    return;
  }
  __m256i words = _mm256_permute4x64_epi64(_mm256_packs_epi32(INTS(left), INTS(right)), 0xd8);
  if (size == 2)
    _mm256_storeu_si256((void *)out, words);
  else
    _mm_storeu_si128((void *)out, _mm_packs_epi16(_mm256_castsi256_si128(words),
                                                  _mm256_extracti128_si256(words, 1)));
}

INLINE void store_tile(char *out, int64_t stride, const __m256 *tile, int64_t size) {
  UNROLLED for (int64_t i = 0; i < QO_TILE_ROWS; ++i)
      store_row(out + i * stride, tile[2 * i], tile[2 * i + 1], size);
}

// Applies the tail to a tile of sums and stores it. Rows past `rows` are computed, and dropped.
INLINE void finish(const qo_block_product *b, __m256 *tile, int64_t row, int64_t rows,
                   int64_t column) {
  for (const qo_tail_step *step = b->tail->steps, *end = step + b->tail->count; step < end; ++step)
    apply(step, tile, b->first_row + row, rows, b->first_column + column);

  int64_t size = b->out_size, columns = b->columns - column, stride = b->out_stride * size;
  char *out = qo_element_at(b->out, row * b->out_stride + column, size);
  alignas(32) char partial[QO_TILE_ROWS][4 * QO_PANEL_COLUMNS];
  bool is_whole = columns >= QO_PANEL_COLUMNS && rows == QO_TILE_ROWS;
  char *first = is_whole ? out : partial[0];
  int64_t step = is_whole ? stride : (int64_t)sizeof partial[0];
  switch (size) {
  case 4: store_tile(first, step, tile, 4); break;
  case 2: store_tile(first, step, tile, 2); break;
  default: store_tile(first, step, tile, 1); break;
  }
  for (int64_t i = 0; !is_whole && i < rows; ++i)
    memcpy(out + i * stride, partial[i], (size_t)(QO_MIN(columns, QO_PANEL_COLUMNS) * size));
}

//===--- The sums of a tile -------------------------------------------------------------------===//

INLINE __m256 multiply_add(kind how, __m256 x, __m256 w, __m256 sum) {
  if (how != I16) return _mm256_fmadd_ps(x, w, sum);
  return FLOATS(_mm256_add_epi32(INTS(sum), _mm256_madd_epi16(INTS(x), INTS(w))));
}

// Each step takes four bytes of a row: one f32, or two i16.
INLINE __m256 broadcast(const char *bytes) {
  float x;
  memcpy(&x, bytes, sizeof x);
  return _mm256_set1_ps(x);
}

// `ahead` creeps through the weights that come next, which otherwise would wait for memory.
INLINE void sum_tile(kind how, int64_t rows, const qo_block_product *b, int64_t row, int64_t column,
                     uintptr_t *ahead, __m256 *out_sums) {
  int64_t length = b->depth * (how == I16 ? 2 : 4), taps = b->taps;
  int64_t offset = b->offset + (how == DEPTHWISE ? 4 * column : 0);
  const float *w = (const void *)qo_element_at(b->weights, column * taps, length);
  __m256 sums[VECTORS];
  UNROLLED for (int i = 0; i < VECTORS; ++i) sums[i] = _mm256_setzero_ps();
  for (int64_t tap = 0; tap < taps; ++tap) {
    const char *x[QO_TILE_ROWS];
    UNROLLED for (int64_t i = 0; i < rows; ++i) x[i] = b->pixels[(row + i) * taps + tap];
    int64_t at = offset;
    do {
      __m256 left = _mm256_loadu_ps(w), right = _mm256_loadu_ps(w + 8);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it runs past the end, which is harmless.
      if (how != DEPTHWISE) _mm_prefetch((const char *)(*ahead += 16), _MM_HINT_T1);
      UNROLLED for (int64_t i = 0; i < rows; ++i) {
        const float *own = (const void *)(x[i] + at);
        __m256 value = how == DEPTHWISE ? _mm256_loadu_ps(own) : broadcast(x[i] + at);
        sums[2 * i] = multiply_add(how, value, left, sums[2 * i]);
        if (how == DEPTHWISE) value = _mm256_loadu_ps(own + 8);
        sums[2 * i + 1] = multiply_add(how, value, right, sums[2 * i + 1]);
      }
      w += QO_PANEL_COLUMNS;
    } while (how != DEPTHWISE && (at += 4) < offset + length);
  }
  UNROLLED for (int i = 0; i < VECTORS; ++i) out_sums[i] = sums[i];
}

// Tiles of under 4 rows wait for their own sums, so the last rows are shared out to avoid them.
static int64_t next_tile_rows(int64_t rest) {
  int64_t tiles = (rest + QO_TILE_ROWS - 1) / QO_TILE_ROWS;
  return rest < 4 ? 1 : rest > 5 * tiles ? 6 : rest > 4 * tiles ? 5 : 4;
}

// While the weights fit the first cache, all their panels meet a tile's rows in turn, and input and
// output are passed through in order. Otherwise each panel meets all rows.
INLINE void multiply(kind how, const qo_block_product *b) {
  int64_t column_bytes = b->taps * b->depth * (how == I16 ? 2 : 4);
  bool stays = how == DEPTHWISE || b->columns * column_bytes <= L1_WEIGHTS;
  int64_t width = stays ? b->columns : QO_PANEL_COLUMNS;
  for (int64_t first = 0; first < b->columns; first += width) {
    uintptr_t ahead = (uintptr_t)b->weights + (uintptr_t)((first + width) * column_bytes);
    for (int64_t row = 0, rows; row < b->rows; row += rows) {
      rows = next_tile_rows(b->rows - row);
      for (int64_t column = first; column < first + width; column += QO_PANEL_COLUMNS) {
        __m256 sums[VECTORS];
        switch (rows) {
        case 6: sum_tile(how, 6, b, row, column, &ahead, sums); break;
        case 5: sum_tile(how, 5, b, row, column, &ahead, sums); break;
        case 4: sum_tile(how, 4, b, row, column, &ahead, sums); break;
        default: sum_tile(how, 1, b, row, column, &ahead, sums); break;
        }
        finish(b, sums, row, rows, column);
      }
    }
  }
}

AVX2 void qo_panels_f32_avx2(const qo_block_product *block) { multiply(F32, block); }
AVX2 void qo_panels_i16_avx2(const qo_block_product *block) { multiply(I16, block); }
AVX2 void qo_panels_depthwise_avx2(const qo_block_product *block) { multiply(DEPTHWISE, block); }
#endif
