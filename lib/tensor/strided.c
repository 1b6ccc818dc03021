#include "lib/tensor/strided.h"

#include "lib/tensor/loops.h"
#include "lib/tensor/parallel.h"

#include <string.h>

enum { TILE = 32, ELEMENTS_PER_TASK = 16384 };

qo_dims qo_row_major_strides(qo_dims shape) {
  qo_dims strides = shape;
  for (int64_t axis = shape.count - 1, stride = 1; axis >= 0; --axis) {
    strides.at[axis] = stride;
    stride *= shape.at[axis];
  }
  return strides;
}

bool qo_strided_of(qo_tensor *x, qo_strided *out_view) {
  qo_tensor *source = qo_unbroadcast(x);
  *out_view =
      (qo_strided){qo_compute(qo_node_of(x)->ws, source), 0, qo_row_major_strides(source->shape)};
  for (int64_t axis = 0; axis < source->shape.count; ++axis)
    if (source->shape.at[axis] == 1) out_view->strides.at[axis] = 0;
  return out_view->tensor != NULL;
}

int64_t qo_broadcast_period(qo_tensor *x) {
  const qo_tensor *source = qo_unbroadcast(x);
  for (int64_t axis = x->shape.count - 1, period = 1; period < source->count; --axis) {
    if (source->shape.at[axis] != x->shape.at[axis]) return 0;
    period *= x->shape.at[axis];
  }
  return source->count;
}

qo_copy qo_copy_plan(qo_dims shape, const qo_strided *to, const qo_strided *from) {
  qo_copy copy = {.size = qo_dtype_size(from->tensor->dtype)};
  copy.from.first =
      qo_element_at(qo_elements_for(to->tensor, from->tensor), from->offset, copy.size);
  int64_t rank = 0;
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    int64_t size = shape.at[axis];
    if (size == 1) continue;
    bool continues = rank && copy.to.strides.at[rank - 1] == to->strides.at[axis] * size &&
                     copy.from.strides.at[rank - 1] == from->strides.at[axis] * size;
    if (!continues) copy.shape.at[rank++] = 1;
    copy.shape.at[rank - 1] *= size;
    copy.to.strides.at[rank - 1] = to->strides.at[axis];
    copy.from.strides.at[rank - 1] = from->strides.at[axis];
  }
  if (!rank) copy.shape.at[rank++] = 1;
  copy.shape.count = copy.to.strides.count = copy.from.strides.count = rank;
  return copy;
}

//===--- Rows ---------------------------------------------------------------------------------===//

// memcpy() of a constant size is one move, and may alias anything.
static inline __attribute__((always_inline)) void
copy_elements(char *restrict to, int64_t to_stride, const char *restrict from, int64_t from_stride,
              int64_t count, int64_t size) {
  if (from_stride == 0 && to_stride == 1) {
    for (int64_t i = 0; i < count; ++i) memcpy(to + i * size, from, (size_t)size);
    return;
  }
  for (int64_t i = 0; i < count; ++i)
    memcpy(to + i * to_stride * size, from + i * from_stride * size, (size_t)size);
}

// For `bytes` of at least `piece`, which is a constant. The last piece may overlap the one before.
static inline __attribute__((always_inline)) void
copy_pieces(char *restrict to, const char *restrict from, int64_t bytes, int64_t piece) {
  for (int64_t at = 0; at + piece < bytes; at += piece) memcpy(to + at, from + at, (size_t)piece);
  memcpy(to + bytes - piece, from + bytes - piece, (size_t)piece);
}

// Rows of a few channels would spend their time on calling memcpy().
static inline __attribute__((always_inline)) void copy_bytes(char *to, const char *from,
                                                             int64_t bytes) {
  if (bytes >= 32 && bytes <= 256)
    copy_pieces(to, from, bytes, 32);
  else if (bytes >= 8 && bytes < 32)
    copy_pieces(to, from, bytes, 8);
  else
    memcpy(to, from, (size_t)bytes);
}

static inline __attribute__((always_inline)) void copy_row(char *to, int64_t to_stride,
                                                           const char *from, int64_t from_stride,
                                                           int64_t count, int64_t size) {
  if (to_stride == 1 && from_stride == 1) {
    copy_bytes(to, from, count * size);
    return;
  }
  switch (size) {
  case 1: copy_elements(to, to_stride, from, from_stride, count, 1); break;
  case 2: copy_elements(to, to_stride, from, from_stride, count, 2); break;
  case 4: copy_elements(to, to_stride, from, from_stride, count, 4); break;
  case 8: copy_elements(to, to_stride, from, from_stride, count, 8); break;
  default: copy_elements(to, to_stride, from, from_stride, count, QO_MAX_ELEMENT_SIZE); break;
  }
}

// A position among the rows of a copy: all its axes but the last.
typedef struct {
  int64_t coordinates[QO_MAX_RANK];
  int64_t to, from;
} cursor;

static cursor seek(const qo_copy *copy, int64_t row) {
  cursor at = {0};
  for (int64_t axis = copy->shape.count - 2; axis >= 0; --axis) {
    at.coordinates[axis] = row % copy->shape.at[axis];
    row /= copy->shape.at[axis];
    at.to += at.coordinates[axis] * copy->to.strides.at[axis];
    at.from += at.coordinates[axis] * copy->from.strides.at[axis];
  }
  return at;
}

static void advance(const qo_copy *copy, cursor *at) {
  for (int64_t axis = copy->shape.count - 2; axis >= 0; --axis) {
    at->to += copy->to.strides.at[axis];
    at->from += copy->from.strides.at[axis];
    if (++at->coordinates[axis] < copy->shape.at[axis]) return;
    at->to -= copy->shape.at[axis] * copy->to.strides.at[axis];
    at->from -= copy->shape.at[axis] * copy->from.strides.at[axis];
    at->coordinates[axis] = 0;
  }
}

void qo_copy_read(const qo_copy *copy, int64_t start, int64_t count, void *out) {
  int64_t last = copy->shape.count - 1, length = copy->shape.at[last];
  int64_t stride = copy->from.strides.at[last], column = start % length;
  cursor at = seek(copy, start / length);
  for (int64_t done = 0; done < count; column = 0, advance(copy, &at)) {
    int64_t run = QO_MIN(length - column, count - done);
    copy_row(qo_element_at(out, done, copy->size), 1,
             qo_element_at(copy->from.first, at.from + column * stride, copy->size), stride, run,
             copy->size);
    done += run;
  }
}

//===--- Whole copies -------------------------------------------------------------------------===//

typedef struct {
  qo_copy copy;
  int64_t rows, rows_per_task;
  int64_t columns_per_pass; // Few in a transpose, so that the lines read stay in the cache.
} copy_job;

static void copy_rows(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const copy_job *job = context;
  const qo_copy *copy = &job->copy;
  int64_t last = copy->shape.count - 1, length = copy->shape.at[last];
  int64_t to_stride = copy->to.strides.at[last], from_stride = copy->from.strides.at[last];
  int64_t first = index * job->rows_per_task, rows = QO_MIN(job->rows_per_task, job->rows - first);
  for (int64_t column = 0; column < length; column += job->columns_per_pass) {
    cursor at = seek(copy, first);
    int64_t count = QO_MIN(job->columns_per_pass, length - column), size = copy->size;
    // Along the axis before the last, rows lie evenly apart.
    for (int64_t row = 0, run; row < rows; row += run, advance(copy, &at)) {
      int64_t axis = QO_MAX(last - 1, 0), to_step = copy->to.strides.at[axis],
              from_step = copy->from.strides.at[axis];
      run = QO_MIN(rows - row, copy->shape.at[axis] - at.coordinates[axis]);
      char *to = qo_element_at(copy->to.first, at.to + column * to_stride, size);
      const char *from = qo_element_at(copy->from.first, at.from + column * from_stride, size);
      for (int64_t i = 0; i < run; ++i)
        copy_row(to + i * to_step * size, to_stride, from + i * from_step * size, from_stride,
                 count, size);
      at.coordinates[axis] += run - 1;
      at.to += (run - 1) * to_step;
      at.from += (run - 1) * from_step;
    }
  }
}

static void swap_axes(qo_copy *copy, int64_t a, int64_t b) {
  qo_dims *lists[] = {&copy->shape, &copy->to.strides, &copy->from.strides};
  for (int64_t i = 0; i < QO_COUNT(lists); ++i) {
    int64_t value = lists[i]->at[a];
    lists[i]->at[a] = lists[i]->at[b];
    lists[i]->at[b] = value;
  }
}

void qo_copy_strided(qo_workspace *ws, qo_dims shape, const qo_strided *to,
                     const qo_strided *from) {
  int64_t count = qo_dims_product(shape);
  if (count == 0) return;
  copy_job job = {.copy = qo_copy_plan(shape, to, from)};
  job.copy.to.first = qo_element_at(qo_address_of(to->tensor), to->offset, job.copy.size);
  int64_t last = job.copy.shape.count - 1;
  int64_t dense_axis = qo_dims_find(job.copy.from.strides, 1);
  bool transposes = dense_axis >= 0 && dense_axis < last && job.copy.from.strides.at[last] != 0;
  if (transposes) swap_axes(&job.copy, dense_axis, last - 1);
  if (last && job.copy.shape.at[last] < 4 && job.copy.shape.at[last - 1] >= 8)
    swap_axes(&job.copy, last - 1, last);

  int64_t length = job.copy.shape.at[last];
  job.rows = count / length;
  int64_t threads = qo_threads_for(ws, count / 2);
  job.rows_per_task = qo_task_size(job.rows, ELEMENTS_PER_TASK / length, threads);
  if (transposes) job.rows_per_task = QO_MAX(job.rows_per_task, TILE);
  job.columns_per_pass = transposes ? TILE : length;
  qo_launch(to->tensor, threads, qo_divide_up(job.rows, job.rows_per_task), copy_rows, &job,
            sizeof job);
}

qo_tensor *qo_tensor_from_strided(qo_workspace *ws, qo_dims shape, const qo_strided *from) {
  qo_tensor *result = qo_tensor_new_from(from->tensor, from->tensor->dtype, shape);
  qo_strided to;
  if (!result || !qo_strided_of(result, &to)) return NULL;
  qo_copy_strided(ws, shape, &to, from);
  return result;
}
