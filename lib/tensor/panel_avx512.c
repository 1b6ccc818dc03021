// Panel kernels for AVX-512 with VNNI. A tile of four panels fills 24 of the 32 registers.
#include "lib/tensor/panel.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifndef __OPTIMIZE__ // Then GCC's own macro for rounding warns.
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

#define AVX512 __attribute__((target("avx512f,avx512vnni")))
#define INLINE static inline __attribute__((always_inline)) AVX512
#define V(name) _mm512_##name
#define round_by _mm512_roundscale_ps

typedef __m512 floats;
typedef __m512i ints;
enum { TILE_PANELS = 4 };

INLINE floats at_least(floats x, floats low) {
  return _mm512_mask_mov_ps(x, _mm512_cmp_ps_mask(x, low, _CMP_LE_OQ), low);
}

INLINE floats zero_if_nan(floats x) {
  return _mm512_maskz_mov_ps(_mm512_cmp_ps_mask(x, x, _CMP_ORD_Q), x);
}

// Overflow converts to INT32_MIN, which is right below the range.
INLINE ints saturate_i32(floats x) {
  __mmask16 is_above = _mm512_cmp_ps_mask(x, _mm512_set1_ps(0x1p31F), _CMP_GE_OQ);
  return _mm512_mask_set1_epi32(_mm512_cvttps_epi32(zero_if_nan(x)), is_above, INT32_MAX);
}

INLINE bool are_all_below(floats x, float limit) {
  return !_mm512_cmp_ps_mask(x, _mm512_set1_ps(limit), _CMP_NLT_UQ);
}

INLINE ints multiply_add_pairs(ints x, ints w, ints sum) { return _mm512_dpwssd_epi32(sum, x, w); }

// Writes the first `count` lanes of a vector as elements of `size` bytes, which they fit.
INLINE void store_panel(char *out, const floats *vector, int64_t count, int64_t size) {
  __mmask16 lanes = (__mmask16)((1U << count) - 1);
  if (size == 4) _mm512_mask_storeu_ps(out, lanes, *vector);
  if (size == 2) _mm512_mask_cvtepi32_storeu_epi16(out, lanes, (ints)*vector);
  if (size == 1) _mm512_mask_cvtepi32_storeu_epi8(out, lanes, (ints)*vector);
}

#include "lib/tensor/panel_tiles.h"

static AVX512 void panels_f32(const qo_block_product *block) { multiply(F32, block); }
static AVX512 void panels_i16(const qo_block_product *block) { multiply(I16, block); }
static AVX512 void panels_depthwise(const qo_block_product *block) { multiply(DEPTHWISE, block); }

const qo_vector_kernels qo_avx512_kernels = {panels_f32, panels_i16, panels_depthwise};
#endif
