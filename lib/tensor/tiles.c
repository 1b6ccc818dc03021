// The choice among the tile kernels, and the one for elements of 64 bits.
#include "lib/tensor/tiles.h"

#include <string.h>

const qo_tile_kernel *qo_tile_kernel_for(qo_isa isa) {
  switch (isa) {
  case QO_ISA_AVX512: return qo_avx512_tiles();
  case QO_ISA_AVX_VNNI: return qo_avx_vnni_tiles();
  case QO_ISA_AVX2: return qo_avx2_tiles();
  default: return qo_portable_tiles();
  }
}

qo_isa qo_best_isa(void) {
  qo_isa isa = QO_ISA_AVX512;
  while (!qo_tile_kernel_for(isa)) --isa;
  return isa;
}

enum { WIDE_COLUMNS = 16 };

// Integer sums are unsigned, so that they wrap.
#define WIDE_TILE(name, Element)                                                                   \
  static void name(const qo_block *b, int64_t row, int64_t column, int64_t width) {                \
    __typeof__(Element) sums[WIDE_COLUMNS + 1] = {0};                                              \
    const __typeof__(Element) *w = (const void *)(b->weights + column * b->taps * b->tap_bytes);   \
    for (int64_t tap = 0; tap < b->taps; ++tap) {                                                  \
      const __typeof__(Element) *x = (const void *)(b->pixels[row * b->taps + tap] + b->offset);   \
      for (int64_t k = 0; k < b->tap_bytes / 8; ++k, w += width)                                   \
        for (int64_t i = 0; i < width; ++i) sums[i] += x[k] * w[i];                                \
    }                                                                                              \
    memcpy(b->out + (row * b->out_stride + column) * 8, sums, (size_t)width * 8);                  \
  }

WIDE_TILE(tile_f64, double)
WIDE_TILE(tile_i64, uint64_t)

static void run_wide(const qo_block *b) {
  for (int64_t tile = 0, tiles = qo_tile_count(b->columns, WIDE_COLUMNS); tile < tiles; ++tile) {
    int64_t column = tile * WIDE_COLUMNS;
    int64_t width = tile + 1 < tiles ? WIDE_COLUMNS : b->columns - column;
    for (int64_t row = 0; row < b->rows; ++row)
      (b->kind == QO_TILE_F64 ? tile_f64 : tile_i64)(b, row, column, width);
  }
}

const qo_tile_kernel qo_wide_tiles = {run_wide, .lanes = 1, .tile_vectors = WIDE_COLUMNS};
