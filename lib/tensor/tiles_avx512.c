// The tile kernel for AVX-512 with VNNI. A tile fills 24 of the 32 registers.
#include "lib/tensor/tiles.h"

#ifdef __x86_64__
#define VECTOR_BYTES 64
#define TILE_VECTORS 4
#define HAS_U8 true
#define TARGET __attribute__((target("avx512f,avx512dq,avx512vnni")))

#include "lib/tensor/tile_x86.h"

INLINE ints add_pairs(ints sum, ints x, ints w) {
  return (ints)_mm512_dpwssd_epi32((raw)sum, (raw)x, (raw)w);
}

INLINE ints add_quads(ints sum, ints x, ints w) {
  return (ints)_mm512_dpbusd_epi32((raw)sum, (raw)x, (raw)w);
}

#include "lib/tensor/tile_kernel.h"

const qo_tile_kernel *qo_avx512_tiles(void) {
  return __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512dq") ? &kernel
                                                                                    : NULL;
}
#else
const qo_tile_kernel *qo_avx512_tiles(void) { return NULL; }
#endif
