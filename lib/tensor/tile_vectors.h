// The compiler's vector types, in which the tile kernels are written. The file that includes this
// one first defines:
//
//   VECTOR_BYTES
//   TILE_VECTORS   2 to 4
//   HAS_U8         whether add_quads() pays
//   TARGET         the attributes of a function that uses its instructions
//
// It then defines the functions that are declared below, and includes tile_kernel.h.
#ifndef QO_LIB_TENSOR_TILE_VECTORS_H
#define QO_LIB_TENSOR_TILE_VECTORS_H

#include "lib/tensor/tiles.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline)) TARGET

// Unrolled, the loops over a tile keep it in registers. With a sanitizer's checks in each copy,
// they would take minutes to compile.
#if defined(QO_SANITIZE) || !defined(__OPTIMIZE__)
#define UNROLL
#elif defined(__clang__)
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 24")
#endif
#define UNROLLED_FOR(i, count) UNROLL for (int64_t i = 0; (i) < (count); ++(i))

// A tile is kept in `floats`, whatever its bits stand for.
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t uints __attribute__((vector_size(VECTOR_BYTES)));

enum { LANES = VECTOR_BYTES / 4, MAX_VECTORS = QO_TILE_ROWS * TILE_VECTORS };

// Keeps the compiler from reading `x` from memory again for each use.
INLINE floats in_register(floats x);
INLINE floats add_product(floats sum, floats x, floats w);
// Adds the products of the two i16 in each lane, or of its four u8 and i8.
INLINE ints add_pairs(ints sum, ints x, ints w);
INLINE ints add_quads(ints sum, ints x, ints w);
// a < b ? a : b, and a > b ? a : b
INLINE floats lesser(floats a, floats b);
INLINE floats greater(floats a, floats b);
INLINE ints lesser_int(ints a, ints b);
INLINE ints greater_int(ints a, ints b);
INLINE floats at_least(floats x, floats low); // x <= low ? low : x
INLINE floats round_even(floats x);
INLINE floats round_down(floats x);
// (a * b + offset) >> shift, in 64 bits and cut to 32. The shift is at most 32.
INLINE ints multiply_wide(ints a, ints b, int64_t offset, int shift);
INLINE ints saturate_i32(floats x); // Of numbers.
INLINE bool are_all_below(floats x, float limit);
// A vector of elements of 1 or 2 bytes. Those to be stored fit.
INLINE ints load_narrow(const char *from, int64_t size);
INLINE void store_narrow(char *to, ints x, int64_t size);

INLINE floats load(const void *from) {
  floats x;
  memcpy(&x, from, sizeof x);
  return x;
}

// Keeps the compiler from holding on to what it has read.
INLINE floats load_again(const void *from) {
  typedef floats anywhere __attribute__((aligned(1), may_alias));
  return *(const volatile anywhere *)from;
}

// Copies of four bytes.
INLINE floats broadcast(const void *from) {
  int32_t bits;
  memcpy(&bits, from, sizeof bits);
  return (floats)((ints){0} + bits);
}

INLINE floats choose(ints condition, floats a, floats b) {
  return (floats)((condition & (ints)a) | (~condition & (ints)b));
}

// NOLINTNEXTLINE(misc-redundant-expression)
INLINE floats zero_if_nan(floats x) { return (floats)((x == x) & (ints)x); }

// Where a tile lies in its block. Its vectors are in row-major order. `height` and `width` count
// them, and are constants once all is inlined. Only `rows` of its rows are in the block.
typedef struct {
  int64_t height, width;
  int64_t row, rows, column, last_column;
} place;

INLINE int64_t column_of(place at, int64_t vector) {
  return vector == at.width - 1 ? at.last_column : at.column + vector * LANES;
}

#endif
