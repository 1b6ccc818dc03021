// The tile kernel for any processor, in vectors of 16 bytes.
#include <math.h>
#include <stdbool.h>

#define VECTOR_BYTES 16
#define TILE_VECTORS 3
#define HAS_U8 true
#define TARGET

#include "lib/tensor/tile_vectors.h"

typedef int8_t bytes __attribute__((vector_size(LANES)));
typedef int16_t shorts __attribute__((vector_size(2 * LANES)));
typedef int64_t longs __attribute__((vector_size(8 * LANES)));

INLINE floats in_register(floats x) { return x; }

INLINE floats add_product(floats sum, floats x, floats w) {
#ifdef FP_FAST_FMAF
  UNROLLED_FOR (i, LANES) sum[i] = fmaf(x[i], w[i], sum[i]);
  return sum;
#else
  return sum + x * w;
#endif
}

// The signed field of `bits` that starts at the bit `first` of each lane.
INLINE uints field(ints x, int first, int bits) {
  return (uints)((ints)((uints)x << (32 - first - bits)) >> (32 - bits));
}

INLINE ints add_pairs(ints sum, ints x, ints w) {
  return (ints)((uints)sum + field(x, 0, 16) * field(w, 0, 16) +
                field(x, 16, 16) * field(w, 16, 16));
}

INLINE ints add_quads(ints sum, ints x, ints w) {
  UNROLLED_FOR (i, 4)
    sum = (ints)((uints)sum + ((uints)x >> (8 * (int)i) & UINT8_MAX) * field(w, 8 * (int)i, 8));
  return sum;
}

INLINE floats lesser(floats a, floats b) { return choose(a < b, a, b); }
INLINE floats greater(floats a, floats b) { return choose(a > b, a, b); }
INLINE ints lesser_int(ints a, ints b) { return (ints)choose(a < b, (floats)a, (floats)b); }
INLINE ints greater_int(ints a, ints b) { return (ints)choose(a > b, (floats)a, (floats)b); }
INLINE floats at_least(floats x, floats low) { return choose(x <= low, low, x); }

// Above 2^23 a float has no bits for a fraction.
INLINE floats round_even(floats x) {
  floats size = (floats)((ints)x & INT32_MAX), rounded = size + 0x1p23F - 0x1p23F;
  return choose(size >= 0x1p23F, x, (floats)((ints)rounded | ((ints)x & INT32_MIN)));
}

INLINE floats round_down(floats x) {
  floats nearest = round_even(x);
  return choose(nearest > x, nearest - 1, nearest);
}

INLINE ints multiply_wide(ints a, ints b, int64_t offset, int shift) {
  longs product = __builtin_convertvector(a, longs) * __builtin_convertvector(b, longs);
  return __builtin_convertvector((product + offset) >> shift, ints);
}

INLINE ints saturate_i32(floats x) {
  ints is_above = x >= 0x1p31F;
  floats lowest = (floats){0} - 0x1p31F;
  return __builtin_convertvector(choose(is_above | (x < lowest), lowest, x), ints) ^ is_above;
}

INLINE bool are_all_below(floats x, float limit) {
  ints is_below = x < limit;
  return (is_below[0] & is_below[1] & is_below[2] & is_below[3]) != 0;
}

INLINE ints load_narrow(const char *from, int64_t size) {
  bytes small = {0};
  shorts large = {0};
  memcpy(size == 1 ? (void *)&small : &large, from, (size_t)(size * LANES));
  return size == 1 ? __builtin_convertvector(small, ints) : __builtin_convertvector(large, ints);
}

INLINE void store_narrow(char *to, ints x, int64_t size) {
  bytes small = __builtin_convertvector(x, bytes);
  shorts large = __builtin_convertvector(x, shorts);
  memcpy(to, size == 1 ? (void *)&small : &large, (size_t)(size * LANES));
}

#include "lib/tensor/tile_kernel.h"

const qo_tile_kernel *qo_portable_tiles(void) { return &kernel; }
