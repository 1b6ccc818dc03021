// Panel kernels for AVX2 with FMA. A tile of one panel fills 12 of the 16 registers.
#include "lib/tensor/panel.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline)) AVX2
#define V(name) _mm256_##name
#define round_by _mm256_round_ps

typedef __m256 floats;
typedef __m256i ints;
enum { TILE_PANELS = 1 };

INLINE floats at_least(floats x, floats low) {
  return _mm256_blendv_ps(x, low, _mm256_cmp_ps(x, low, _CMP_LE_OQ));
}

INLINE floats zero_if_nan(floats x) { return _mm256_and_ps(x, _mm256_cmp_ps(x, x, _CMP_ORD_Q)); }

// Overflow converts to INT32_MIN, whose complement is the right value above the range.
INLINE ints saturate_i32(floats x) {
  floats is_above = _mm256_cmp_ps(x, _mm256_set1_ps(0x1p31F), _CMP_GE_OQ);
  return _mm256_cvttps_epi32(zero_if_nan(x)) ^ (ints)is_above;
}

INLINE bool are_all_below(floats x, float limit) {
  return !_mm256_movemask_ps(_mm256_cmp_ps(x, _mm256_set1_ps(limit), _CMP_NLT_UQ));
}

// The 8-bit vpmaddubsw would be faster, but saturates.
INLINE ints multiply_add_pairs(ints x, ints w, ints sum) {
  return _mm256_add_epi32(sum, _mm256_madd_epi16(x, w));
}

// Writes the first `count` lanes of two vectors as elements of `size` bytes, which they fit.
INLINE void store_panel(char *out, const floats *halves, int64_t count, int64_t size) {
  alignas(32) char partial[4 * QO_PANEL_COLUMNS];
  char *whole = count == QO_PANEL_COLUMNS ? out : partial;
  ints words = _mm256_permute4x64_epi64(_mm256_packs_epi32((ints)halves[0], (ints)halves[1]), 0xd8);
  if (size == 4) {
    _mm256_storeu_ps((void *)whole, halves[0]);
    _mm256_storeu_ps((void *)(whole + 32), halves[1]);
  } else if (size == 2) {
    _mm256_storeu_si256((void *)whole, words);
  } else {
    _mm_storeu_si128((void *)whole, _mm_packs_epi16(_mm256_castsi256_si128(words),
                                                    _mm256_extracti128_si256(words, 1)));
  }
  if (whole != out) memcpy(out, partial, (size_t)(count * size));
}

#include "lib/tensor/panel_tiles.h"

static AVX2 void panels_f32(const qo_block_product *block) { multiply(F32, block); }
static AVX2 void panels_i16(const qo_block_product *block) { multiply(I16, block); }
static AVX2 void panels_depthwise(const qo_block_product *block) { multiply(DEPTHWISE, block); }

const qo_vector_kernels qo_avx2_kernels = {panels_f32, panels_i16, panels_depthwise};
#endif
