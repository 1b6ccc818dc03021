// The typed loops behind elementwise kernels.
//
// Loops exist for a few types only. The others are widened to one of those and narrowed again, in
// blocks that stay in the cache, which gives the same results and keeps the build short.
#ifndef QO_LIB_TENSOR_LOOPS_H
#define QO_LIB_TENSOR_LOOPS_H

#include "lib/tensor/dtype.h"
#include "lib/tensor/node.h"

// Compiles a hot loop for AVX2 too. The loader picks one version, and both give the same bytes.
#if defined(__x86_64__) && !defined(QO_SANITIZE)
#define QO_HOT __attribute__((target_clones("avx2", "default")))
#else
#define QO_HOT
#endif

// Unlike `restrict`, this lets a loop write over its input.
#ifdef __clang__
#define QO_FOR_EACH(i, count) for (int64_t i = 0; (i) < (count); ++(i))
#else
#define QO_FOR_EACH(i, count) _Pragma("GCC ivdep") for (int64_t i = 0; (i) < (count); ++(i))
#endif

// Defines the qo_loop `name`. Its `formula` may use `parameter`, and the elements `a`, `b` and `c`
// of as many inputs as it has.
#define QO_LOOP(name, inputs, Out, In, formula)                                                    \
  void name(void *out, const void *const *in, int64_t count, int64_t parameter QO_UNUSED) {        \
    const __typeof__(In) *as = in[0], *bs = in[(inputs) > 1], *cs = in[(inputs) - 1];              \
    QO_FOR_EACH(i, count) {                                                                        \
      __typeof__(In) a = as[i], b QO_UNUSED = bs[i], c QO_UNUSED = cs[i];                          \
      ((__typeof__(Out) *)out)[i] = (Out)(formula);                                                \
    }                                                                                              \
  }

// One operation's loops. Without `f32`, `f64` serves; without `i32` or `u64`, `i64` does.
typedef struct {
  const char *name;
  qo_loop i1, i32, i64, u64, f32, f64;
  qo_lane_op i32_lane, f32_lane;
} qo_loops;

// A loop, and the type that it takes. Its parameter is the type that the elements came from.
typedef struct {
  qo_loop loop;
  qo_dtype dtype;
} qo_arithmetic;

// Refuses if none of `loops` serves `dtype`.
bool qo_pick_loop(qo_workspace *ws, const qo_loops *loops, qo_dtype dtype,
                  qo_arithmetic *out_arithmetic);
// The loop with which to accumulate values of `dtype`.
bool qo_pick_binary_loop(qo_workspace *ws, qo_binary_op op, qo_dtype dtype,
                         qo_arithmetic *out_arithmetic);
// Widens `inputs`, which have one type, and maps them. The result has the wide type, or i1.
qo_tensor *qo_map_widened(qo_workspace *ws, const qo_loops *loops, bool is_predicate, int64_t count,
                          qo_tensor *const *inputs);

// The loop that does outer(inner(a, b), c) in one pass, or NULL.
qo_loop qo_fuse_loops(qo_lane_op outer, qo_lane_op inner);

// Signed integers that compare as qo_compare_total() orders the floats of `x`; or else `x`.
qo_tensor *qo_total_order_keys(qo_workspace *ws, qo_tensor *x);

// `bits` is in [1, 64].
static inline uint64_t qo_low_bits(int64_t x, int64_t bits) {
  return (uint64_t)x & UINT64_MAX >> (64 - bits);
}

#endif
