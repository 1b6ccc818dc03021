// Reductions and scans along axes. The order of a sum depends on the shape alone.
#include "lib/tensor/loops.h"
#include "lib/tensor/minifloat.h"
#include "lib/tensor/parallel.h"

#include <math.h>
#include <string.h>

// Rows shorter than MIN_ROW do not pay for a call of a loop.
enum { MIN_ROW = 16, LANES = 128, LONG_ROW = 512, MANY_ROWS = 256 };

static double lowest_of(qo_dtype dtype) {
  if (dtype == QO_I1) return 0;
  return qo_dtype_is_minifloat(dtype) ? qo_minifloat_lowest(dtype) : -INFINITY;
}

static double highest_of(qo_dtype dtype) {
  return qo_dtype_is_minifloat(dtype) ? qo_minifloat_highest(dtype) : INFINITY;
}

qo_tensor *qo_identity_of(qo_workspace *ws, qo_binary_op op, qo_dtype dtype) {
  switch (op) {
  case QO_ADD:
  case QO_OR:
  case QO_XOR: return qo_scalar(ws, dtype, 0);
  case QO_MULTIPLY: return qo_scalar(ws, dtype, 1);
  case QO_AND: return qo_scalar_int(ws, dtype, -1);
  case QO_MAXIMUM: return qo_scalar(ws, dtype, lowest_of(dtype));
  case QO_MINIMUM: return qo_scalar(ws, dtype, highest_of(dtype));
  default: return qo_refuse(ws, "this operation cannot be used in a reduction");
  }
}

// A tensor as [outer, length, inner], whose middle axis is folded.
typedef struct {
  qo_loop loop;
  qo_dtype dtype;
  int64_t size, outer, length, inner;
  const char *in;
  char *out;
} folding;

static void accumulate(const folding *f, void *out, const void *a, const void *b, int64_t count) {
  f->loop(out, (const void *[]){a, b}, count, f->dtype);
}

// Short rows are folded several at a time, and those then into one.
static void fold_short_rows(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const folding *f = context;
  alignas(64) char sums[LONG_ROW * QO_MAX_ELEMENT_SIZE];
  int64_t row_bytes = f->inner * f->size, together = LONG_ROW / f->inner;
  const char *rows = f->in + index * f->length * row_bytes;
  memcpy(sums, rows, (size_t)(together * row_bytes));
  for (int64_t i = together; i < f->length; i += together)
    accumulate(f, sums, sums, rows + i * row_bytes, QO_MIN(together, f->length - i) * f->inner);
  for (int64_t count = together; count > 1; count -= count / 2)
    accumulate(f, sums, sums, sums + (count - count / 2) * row_bytes, count / 2 * f->inner);
  memcpy(f->out + index * row_bytes, sums, (size_t)row_bytes);
}

static void fold_rows(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const folding *f = context;
  int64_t row_bytes = f->inner * f->size;
  const char *rows = f->in + index * f->length * row_bytes;
  char *out = f->out + index * row_bytes;
  memcpy(out, rows, (size_t)row_bytes);
  for (int64_t i = 1; i < f->length; ++i) accumulate(f, out, out, rows + i * row_bytes, f->inner);
}

// Folds `count` elements into min(count, LANES). Halving keeps the error of long sums small.
static void fold_into_lanes(const folding *f, const char *in, int64_t count, char *lanes) {
  if (count > INT64_C(32) * LANES) {
    alignas(32) char others[LANES * QO_MAX_ELEMENT_SIZE];
    fold_into_lanes(f, in, count / 2, lanes);
    fold_into_lanes(f, in + count / 2 * f->size, count - count / 2, others);
    accumulate(f, lanes, lanes, others, LANES);
    return;
  }
  memcpy(lanes, in, (size_t)(QO_MIN(count, LANES) * f->size));
  for (int64_t i = LANES; i < count; i += LANES)
    accumulate(f, lanes, lanes, in + i * f->size, QO_MIN(LANES, count - i));
}

static void fold_run(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const folding *f = context;
  alignas(32) char lanes[LANES * QO_MAX_ELEMENT_SIZE];
  fold_into_lanes(f, f->in + index * f->length * f->size, f->length, lanes);
  for (int64_t count = QO_MIN(f->length, LANES); count > 1; count -= count / 2)
    accumulate(f, lanes, lanes, lanes + (count - count / 2) * f->size, count / 2);
  memcpy(f->out + index * f->size, lanes, (size_t)f->size);
}

static int64_t product_of(qo_tensor *x, int64_t first, int64_t end) {
  return qo_dims_product(qo_dims_slice(x->shape, first, end));
}

// Arranges `x` so that one of the two ways to fold has long runs, and sets the sizes in `f`.
static qo_tensor *arrange(qo_workspace *ws, qo_tensor *x, qo_dims kept, folding *f) {
  qo_dims folded = qo_dims_complement(kept, x->shape.count);
  int64_t first = folded.at[0], end = folded.at[folded.count - 1] + 1;
  f->length = qo_dims_product(qo_dims_pick(x->shape, folded));
  f->outer = product_of(x, 0, first);
  f->inner = product_of(x, end, x->shape.count);
  if (product_of(x, first, end) == f->length && f->inner >= MIN_ROW) return x;
  bool is_long = f->length >= INT64_C(4) * MIN_ROW;
  f->outer = is_long ? x->count / f->length : 1;
  f->inner = is_long ? 1 : x->count / f->length;
  return qo_transpose(ws, x, is_long ? qo_dims_concat(kept, folded) : qo_dims_concat(folded, kept));
}

qo_tensor *qo_reduce(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_dims axes) {
  if (!qo_require_axes(ws, x, axes)) return NULL;
  qo_tensor *identity = qo_identity_of(ws, op, x->dtype);
  qo_dims kept = qo_dims_complement(axes, x->shape.count), shape = qo_dims_pick(x->shape, kept);
  qo_arithmetic wide;
  qo_dtype lanes = qo_dtype_is_narrow_float(x->dtype) ? QO_F32 : x->dtype;
  if (!identity || !qo_pick_binary_loop(ws, op, lanes, &wide)) return NULL;
  if (x->count == 0) return qo_broadcast_to(ws, identity, shape);
  if (x->count == qo_dims_product(shape)) return qo_reshape(ws, x, shape);

  folding f = {.loop = wide.loop, .dtype = x->dtype, .size = qo_dtype_size(wide.dtype)};
  qo_tensor *in = qo_compute(ws, qo_convert(ws, arrange(ws, x, kept, &f), wide.dtype));
  qo_tensor *result = qo_tensor_new_from(in, wide.dtype, shape);
  if (!result) return NULL;
  f.in = qo_elements_for(result, in);
  f.out = qo_address_of(result);
  bool has_runs = f.inner == 1 && f.length >= INT64_C(4) * MIN_ROW;
  bool has_short_rows = f.inner >= MIN_ROW && f.inner <= LONG_ROW / 2 && f.length >= MANY_ROWS;
  qo_task fold = has_runs ? fold_run : has_short_rows ? fold_short_rows : fold_rows;
  qo_launch(result, qo_threads_for(ws, x->count / 4), f.outer, fold, &f, sizeof f);
  return qo_convert(ws, result, x->dtype);
}

qo_tensor *qo_reduce_keeping_axes(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_dims axes) {
  qo_tensor *reduced = qo_reduce(ws, op, x, axes);
  if (!reduced) return NULL;
  qo_dims shape = x->shape;
  for (int64_t i = 0; i < axes.count; ++i) shape.at[axes.at[i]] = 1;
  return qo_reshape(ws, reduced, shape);
}

static qo_tensor *arg_extreme(qo_workspace *ws, qo_binary_op op, qo_tensor *x, int64_t axis) {
  if (!qo_require_axis(ws, x, axis)) return NULL;
  if (x->shape.at[axis] == 0)
    return qo_refuse(ws, "axis %" PRId64 " of %s is empty", axis, qo_tensor_format_type(x).text);
  qo_tensor *extreme = qo_reduce_keeping_axes(ws, op, qo_compute(ws, x), QO_DIMS(axis));
  qo_tensor *is_extreme =
      qo_binary(ws, QO_OR, qo_compare(ws, QO_EQ, x, extreme), qo_compare(ws, QO_NE, x, x));
  qo_tensor *positions = qo_select(ws, is_extreme, qo_iota(ws, QO_I64, x->shape, axis),
                                   qo_identity_of(ws, QO_MINIMUM, QO_I64));
  return qo_reduce(ws, QO_MINIMUM, positions, QO_DIMS(axis));
}

qo_tensor *qo_arg_max(qo_workspace *ws, qo_tensor *x, int64_t axis) {
  return arg_extreme(ws, QO_MAXIMUM, x, axis);
}

qo_tensor *qo_arg_min(qo_workspace *ws, qo_tensor *x, int64_t axis) {
  return arg_extreme(ws, QO_MINIMUM, x, axis);
}

qo_tensor *qo_scan(qo_workspace *ws, qo_binary_op op, qo_tensor *x, int64_t axis, bool exclusive,
                   bool reverse) {
  if (!qo_require_axis(ws, x, axis)) return NULL;
  if (reverse) {
    x = qo_reverse(ws, x, QO_DIMS(axis));
    return qo_reverse(ws, qo_scan(ws, op, x, axis, exclusive, false), QO_DIMS(axis));
  }
  qo_tensor *identity = qo_identity_of(ws, op, x->dtype);
  qo_arithmetic wide;
  if (!identity || !qo_pick_binary_loop(ws, op, x->dtype, &wide)) return NULL;
  if (x->count == 0) return x;

  // With the axis in front, each step is one loop over a whole row.
  int64_t length = x->shape.at[axis], row = x->count / length, rank = x->shape.count;
  qo_dims order = qo_dims_concat(QO_DIMS(axis), qo_dims_complement(QO_DIMS(axis), rank));
  qo_tensor *rows = qo_reshape(ws, qo_transpose(ws, x, order), QO_DIMS(length, row));
  if (exclusive) rows = qo_pad(ws, rows, identity, QO_DIMS(1, 0), QO_DIMS(-1, 0), QO_NO_DIMS);
  const char *in = qo_elements(qo_convert(ws, rows, wide.dtype));
  qo_tensor *result = in ? qo_tensor_copy(ws, wide.dtype, qo_dims_pick(x->shape, order), in) : NULL;
  if (!result) return NULL;
  folding f = {.loop = wide.loop, .dtype = x->dtype, .out = qo_tensor_data(result)};
  int64_t row_bytes = row * qo_dtype_size(wide.dtype);
  for (char *out = f.out + row_bytes; out < f.out + length * row_bytes; out += row_bytes)
    accumulate(&f, out, out - row_bytes, out, row);
  return qo_transpose(ws, qo_convert(ws, result, x->dtype), qo_dims_invert_permutation(order));
}

// x - max(x), in at least f32, whose exponential cannot overflow.
static qo_tensor *shift_down(qo_workspace *ws, qo_tensor *x, int64_t axis) {
  if (!qo_require_float(ws, x, "the operand of a softmax")) return NULL;
  x = qo_compute(ws, qo_convert(ws, x, qo_dtype_for_sums(x->dtype)));
  return qo_subtract(ws, x, qo_reduce_keeping_axes(ws, QO_MAXIMUM, x, QO_DIMS(axis)));
}

qo_tensor *qo_softmax(qo_workspace *ws, qo_tensor *x, int64_t axis) {
  qo_tensor *powers = qo_compute(ws, qo_unary(ws, QO_EXP, shift_down(ws, x, axis)));
  qo_tensor *sums = qo_reduce_keeping_axes(ws, QO_ADD, powers, QO_DIMS(axis));
  return sums ? qo_convert(ws, qo_divide(ws, powers, sums), x->dtype) : NULL;
}

qo_tensor *qo_log_softmax(qo_workspace *ws, qo_tensor *x, int64_t axis) {
  qo_tensor *shifted = shift_down(ws, x, axis);
  qo_tensor *sums =
      qo_reduce_keeping_axes(ws, QO_ADD, qo_unary(ws, QO_EXP, shifted), QO_DIMS(axis));
  return sums ? qo_convert(ws, qo_subtract(ws, shifted, qo_unary(ws, QO_LOG, sums)), x->dtype)
              : NULL;
}
