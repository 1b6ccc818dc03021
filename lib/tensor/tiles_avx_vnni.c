// The tile kernel for AVX2 with AVX-VNNI.
#include "lib/tensor/tiles.h"

#ifdef __x86_64__
#define VECTOR_BYTES 32
#define TILE_VECTORS 2
#define HAS_U8 true
#define TARGET __attribute__((target("avx2,fma,avxvnni")))

#include "lib/tensor/tile_x86.h"

#include <cpuid.h>
#include <pthread.h>

static pthread_once_t probed = PTHREAD_ONCE_INIT;
static bool has_vnni;

// Clang 14 has no name for it in __builtin_cpu_supports().
static void probe(void) {
  unsigned a, b, c, d;
  has_vnni = __get_cpuid_count(7, 1, &a, &b, &c, &d) && (a & bit_AVXVNNI);
}

INLINE ints add_pairs(ints sum, ints x, ints w) {
  return (ints)_mm256_dpwssd_avx_epi32((raw)sum, (raw)x, (raw)w);
}

INLINE ints add_quads(ints sum, ints x, ints w) {
  return (ints)_mm256_dpbusd_avx_epi32((raw)sum, (raw)x, (raw)w);
}

#include "lib/tensor/tile_kernel.h"

const qo_tile_kernel *qo_avx_vnni_tiles(void) {
  pthread_once(&probed, probe);
  return has_vnni && qo_avx2_tiles() ? &kernel : NULL;
}
#else
const qo_tile_kernel *qo_avx_vnni_tiles(void) { return NULL; }
#endif
