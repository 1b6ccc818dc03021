// The tile kernel for AVX2 with FMA. A tile fills 12 of the 16 registers.
#include "lib/tensor/tiles.h"

#ifdef __x86_64__
#define VECTOR_BYTES 32
#define TILE_VECTORS 2
#define HAS_U8 false
#define TARGET __attribute__((target("avx2,fma")))

#include "lib/tensor/tile_x86.h"

INLINE ints add_pairs(ints sum, ints x, ints w) {
  return (ints)((uints)sum + (uints)_mm256_madd_epi16((raw)x, (raw)w));
}

// Not used: vpmaddubsw, which would be faster than add_pairs(), saturates.
INLINE ints add_quads(ints sum, ints x QO_UNUSED, ints w QO_UNUSED) { return sum; }

#include "lib/tensor/tile_kernel.h"

const qo_tile_kernel *qo_avx2_tiles(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &kernel : NULL;
}
#else
const qo_tile_kernel *qo_avx2_tiles(void) { return NULL; }
#endif
