// What tile_vectors.h asks for, in the instructions of AVX2 or AVX-512, by VECTOR_BYTES. It leaves
// out add_pairs() and add_quads().
#ifndef QO_LIB_TENSOR_TILE_X86_H
#define QO_LIB_TENSOR_TILE_X86_H

#include "lib/tensor/tile_vectors.h"

#include <immintrin.h>

#ifndef __OPTIMIZE__ // Then GCC's own macro for rounding warns.
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

#if VECTOR_BYTES == 64
#define V(name) _mm512_##name
#define round_by _mm512_roundscale_ps
typedef __m512i raw;

INLINE raw interleave(raw even, raw odd) { return _mm512_mask_blend_epi32(0xaaaa, even, odd); }

INLINE floats at_least(floats x, floats low) {
  return _mm512_mask_mov_ps(x, _mm512_cmp_ps_mask(x, low, _CMP_LE_OQ), low);
}

INLINE bool are_all_below(floats x, float limit) {
  return !_mm512_cmp_ps_mask(x, _mm512_set1_ps(limit), _CMP_NLT_UQ);
}

INLINE ints load_narrow(const char *from, int64_t size) {
  return (ints)(size == 1 ? _mm512_cvtepi8_epi32(_mm_loadu_si128((const void *)from))
                          : _mm512_cvtepi16_epi32(_mm256_loadu_si256((const void *)from)));
}

INLINE void store_narrow(char *to, ints x, int64_t size) {
  if (size == 1)
    _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8((raw)x));
  else
    _mm256_storeu_si256((void *)to, _mm512_cvtepi32_epi16((raw)x));
}
#else
#define V(name) _mm256_##name
#define round_by _mm256_round_ps
typedef __m256i raw;

INLINE raw interleave(raw even, raw odd) { return _mm256_blend_epi32(even, odd, 0xaa); }

INLINE floats at_least(floats x, floats low) {
  return _mm256_blendv_ps(x, low, _mm256_cmp_ps(x, low, _CMP_LE_OQ));
}

INLINE bool are_all_below(floats x, float limit) {
  return !_mm256_movemask_ps(_mm256_cmp_ps(x, _mm256_set1_ps(limit), _CMP_NLT_UQ));
}

INLINE ints load_narrow(const char *from, int64_t size) {
  return (ints)(size == 1 ? _mm256_cvtepi8_epi32(_mm_loadu_si64(from))
                          : _mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)from)));
}

INLINE void store_narrow(char *to, ints x, int64_t size) {
  __m128i shorts =
      _mm_packs_epi32(_mm256_castsi256_si128((raw)x), _mm256_extracti128_si256((raw)x, 1));
  if (size == 1)
    _mm_storeu_si64(to, _mm_packs_epi16(shorts, shorts));
  else
    _mm_storeu_si128((void *)to, shorts);
}
#endif

INLINE floats in_register(floats x) {
  __asm__ volatile("" : "+v"(x));
  return x;
}

INLINE floats add_product(floats sum, floats x, floats w) { return V(fmadd_ps)(x, w, sum); }
INLINE floats lesser(floats a, floats b) { return V(min_ps)(a, b); }
INLINE floats greater(floats a, floats b) { return V(max_ps)(a, b); }
INLINE ints lesser_int(ints a, ints b) { return (ints)V(min_epi32)((raw)a, (raw)b); }
INLINE ints greater_int(ints a, ints b) { return (ints)V(max_epi32)((raw)a, (raw)b); }
INLINE floats round_even(floats x) { return round_by(x, _MM_FROUND_TO_NEAREST_INT); }
INLINE floats round_down(floats x) { return round_by(x, _MM_FROUND_FLOOR); }

// The instruction multiplies only the even lanes, each into a pair.
INLINE ints multiply_wide(ints a, ints b, int64_t offset, int shift) {
  typedef uint64_t pairs __attribute__((vector_size(VECTOR_BYTES)));
  pairs even = (pairs)V(mul_epi32)((raw)a, (raw)b) + (uint64_t)offset;
  pairs odd = (pairs)V(mul_epi32)((raw)((pairs)a >> 32), (raw)((pairs)b >> 32)) + (uint64_t)offset;
  return (ints)interleave((raw)(even >> shift), (raw)(odd << (32 - shift)));
}

// Overflow converts to INT32_MIN, whose complement is the right value above the range.
INLINE ints saturate_i32(floats x) { return (ints)V(cvttps_epi32)(x) ^ (x >= 0x1p31F); }

#endif
