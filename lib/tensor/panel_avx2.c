// Panel kernels for AVX2 with FMA. A tile of 6 rows and 16 columns fills 12 of the 16 registers.
//
// Integers are multiplied as i16, with vpmaddwd. The 8-bit vpmaddubsw would saturate.
#include "lib/tensor/panel.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline)) AVX2
#define UNROLLED _Pragma("GCC unroll 6")

// Both kernels take four bytes of a row in each step: one f32, or two i16.
INLINE __m256 multiply_add(bool is_float, __m256 x, __m256 w, __m256 sum) {
  if (is_float) return _mm256_fmadd_ps(x, w, sum);
  __m256i products = _mm256_madd_epi16(_mm256_castps_si256(x), _mm256_castps_si256(w));
  return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(sum), products));
}

INLINE __m256 broadcast(const char *bytes) {
  float x;
  memcpy(&x, bytes, sizeof x);
  return _mm256_set1_ps(x);
}

INLINE void tile(bool is_float, int rows, const qo_panel *p, int64_t first) {
  int64_t size = is_float ? 4 : 2, length = p->depth * size;
  __m256 left[QO_TILE_ROWS], right[QO_TILE_ROWS];
  const char *x[QO_TILE_ROWS];
  UNROLLED for (int i = 0; i < rows; ++i) {
    left[i] = right[i] = _mm256_setzero_ps();
    x[i] = (const char *)p->input + p->row_offsets[first + i] * size;
  }
  const float *w = p->weights;
  for (int64_t tap = 0; tap < p->taps; ++tap) {
    int64_t at = p->tap_offsets[tap] * size;
    for (int64_t end = at + length; at < end; at += 4, w += QO_PANEL_COLUMNS) {
      __m256 w_left = _mm256_loadu_ps(w), w_right = _mm256_loadu_ps(w + 8);
      UNROLLED for (int i = 0; i < rows; ++i) {
        __m256 value = broadcast(x[i] + at);
        left[i] = multiply_add(is_float, value, w_left, left[i]);
        right[i] = multiply_add(is_float, value, w_right, right[i]);
      }
    }
  }
  float *out = (float *)p->out + first * p->out_stride;
  int64_t stride = p->out_stride;
  UNROLLED for (int i = 0; i < rows; ++i) {
    _mm256_storeu_ps(out + i * stride, left[i]);
    _mm256_storeu_ps(out + i * stride + 8, right[i]);
  }
}

// Tiles of under 4 rows wait for their own sums, so the last rows are shared out to avoid them.
INLINE void tiles(bool is_float, const qo_panel *p) {
  for (int64_t row = 0, left = (p->rows + 5) / 6; row < p->rows; --left) {
    int64_t rest = p->rows - row, rows = rest < 4          ? 1
                                         : rest > 5 * left ? 6
                                         : rest > 4 * left ? 5
                                                           : 4;
    switch (rows) {
    case 6: tile(is_float, 6, p, row); break;
    case 5: tile(is_float, 5, p, row); break;
    case 4: tile(is_float, 4, p, row); break;
    default: tile(is_float, 1, p, row); break;
    }
    row += rows;
  }
}

AVX2 void qo_panel_f32_avx2(const qo_panel *panel) { tiles(true, panel); }
AVX2 void qo_panel_i16_avx2(const qo_panel *panel) { tiles(false, panel); }
#endif
