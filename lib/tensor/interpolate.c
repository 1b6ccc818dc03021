#include "lib/tensor/interpolate.h"

#include "lib/tensor/loops.h"
#include "lib/tensor/parallel.h"

#include <math.h>

enum { ELEMENTS_PER_TASK = 1 << 14, GROUP = 8 };

// From [outer, size, inner] to [outer, count, inner].
typedef struct {
  int64_t size, count, inner;
  int64_t rows, rows_per_task; // Of `inner` elements, in the result.
  const float *x, *positions;
  float *out;
} job;

static int64_t clamp_index(float index, int64_t size) {
  return index >= (float)size ? size - 1 : index > 0 ? QO_MIN((int64_t)index, size - 1) : 0;
}

static inline void blend(float *restrict out, const float *a, const float *b, float share,
                         int64_t count) {
  for (int64_t i = 0; i < count; ++i) out[i] = a[i] + (b[i] - a[i]) * share;
}

QO_HOT static void blend_rows(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const job j = *(const job *)context;
  int64_t row = index * j.rows_per_task, end = QO_MIN(row + j.rows_per_task, j.rows);
  const float *x = j.x + row / j.count * j.size * j.inner;
  for (int64_t at = row % j.count; row < end; ++row) {
    float position = j.positions[at], below = floorf(position), *out = j.out + row * j.inner;
    const float *a = x + clamp_index(below, j.size) * j.inner;
    const float *b = x + clamp_index(ceilf(position), j.size) * j.inner;
    int64_t i = 0; // Rows are often short, and groups of a fixed size need no loop of their own.
    for (; i + GROUP <= j.inner; i += GROUP) blend(out + i, a + i, b + i, position - below, GROUP);
    if (i < j.inner) blend(out + i, a + i, b + i, position - below, j.inner - i);
    if (++at < j.count) continue;
    at = 0;
    x += j.size * j.inner;
  }
}

qo_tensor *qo_interpolate(qo_workspace *ws, qo_tensor *x, int64_t axis, qo_tensor *positions) {
  if (!qo_require_axis(ws, x, axis) || !qo_require_tensor(ws, positions)) return NULL;
  qo_dims shape = x->shape;
  job j = {.size = shape.at[axis],
           .count = positions->count,
           .inner = qo_dims_product(qo_dims_slice(shape, axis + 1, shape.count))};
  qo_tensor *values = qo_compute(ws, qo_convert(ws, x, QO_F32));
  positions = qo_compute(ws, qo_convert(ws, positions, QO_F32));
  shape.at[axis] = j.count;
  qo_tensor *result = positions ? qo_tensor_new_from(values, QO_F32, shape) : NULL;
  if (!result || result->count == 0) return result;
  if (j.size == 0)
    return qo_refuse(ws, "axis %" PRId64 " of %s is empty", axis, qo_tensor_format_type(x).text);
  j.x = qo_elements_for(result, values);
  j.positions = qo_elements_for(result, positions);
  j.out = qo_address_of(result);
  j.rows = result->count / j.inner;
  int64_t threads = qo_threads_for(ws, result->count / 2);
  j.rows_per_task = qo_task_size(j.rows, ELEMENTS_PER_TASK / j.inner, threads);
  qo_launch(result, threads, qo_divide_up(j.rows, j.rows_per_task), blend_rows, &j, sizeof j);
  return result;
}
