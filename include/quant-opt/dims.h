// Short lists of integers, passed by value: shapes, axes, strides, paddings, permutations.
#ifndef QO_DIMS_H
#define QO_DIMS_H

#include "quant-opt/support.h"

QO_BEGIN_C

// Verifiers and readers refuse tensors of a higher rank.
#define QO_MAX_RANK 16
// A size that is known only at run time. MLIR uses the same value.
#define QO_DYNAMIC INT64_MIN

typedef struct {
  int64_t count;
  int64_t at[2 * QO_MAX_RANK]; // Room for two values an axis, or for two shapes joined.
} qo_dims;

#define QO_DIMS(...)                                                                               \
  ((qo_dims){(int64_t)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), {__VA_ARGS__}})
#define QO_NO_DIMS ((qo_dims){0, {0}})

// A list that would outgrow `at` stays full instead, and so fails every check of its rank.
void qo_dims_push(qo_dims *dims, int64_t value);
qo_dims qo_dims_from(const int64_t *values, int64_t count);
qo_dims qo_dims_filled(int64_t count, int64_t value);
// [first, first + 1, ..., end - 1]
qo_dims qo_dims_range(int64_t first, int64_t end);
// dims[first:end]
qo_dims qo_dims_slice(qo_dims dims, int64_t first, int64_t end);
qo_dims qo_dims_concat(qo_dims a, qo_dims b);
// With `value` at `position`, and what was there behind it.
qo_dims qo_dims_insert(qo_dims dims, int64_t position, int64_t value);
// Without each entry that equals `value`.
qo_dims qo_dims_without(qo_dims dims, int64_t value);
// [dims[axes[0]], dims[axes[1]], ...]: with a permutation, the shape after a transpose.
qo_dims qo_dims_pick(qo_dims dims, qo_dims axes);
// The axes of [0, rank) that are not in `axes`, in order.
qo_dims qo_dims_complement(qo_dims axes, int64_t rank);
qo_dims qo_dims_invert_permutation(qo_dims permutation);
// The permutation that transposes each matrix in the last two of `rank` axes.
qo_dims qo_dims_swap_last_two(int64_t rank);

bool qo_dims_equal(qo_dims a, qo_dims b);
// The position of `value`, or -1.
int64_t qo_dims_find(qo_dims dims, int64_t value);
bool qo_dims_contains(qo_dims dims, int64_t value);
bool qo_dims_all_equal(qo_dims dims, int64_t value);
// Whether the values are distinct and in [0, rank).
bool qo_dims_are_axes(qo_dims axes, int64_t rank);
bool qo_dims_is_permutation(qo_dims dims);

bool qo_dims_are_static(qo_dims shape);
// The number of elements. QO_DYNAMIC if a size is dynamic or negative, or the product overflows.
int64_t qo_dims_product(qo_dims shape);
// Likewise for the sum.
int64_t qo_dims_sum(qo_dims sizes);
// Whether two sizes, or two shapes, can be equal at run time.
bool qo_sizes_compatible(int64_t a, int64_t b);
bool qo_dims_compatible(qo_dims a, qo_dims b);
// NumPy's broadcasting, with dynamic sizes. False if the shapes cannot broadcast.
bool qo_dims_broadcast(qo_dims a, qo_dims b, qo_dims *out_shape);

// For messages: `qo_dims_format(shape).text` is "[1, ?, 8]" until the end of the expression.
typedef struct {
  char text[2 * QO_MAX_RANK * 22 + 3];
} qo_dims_text;
qo_dims_text qo_dims_format(qo_dims dims);

QO_END_C
#endif
