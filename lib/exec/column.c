#include "lib/exec/column.h"

#include "lib/tensor/dtype.h"
#include "quant-opt/kernels.h"

#include <inttypes.h>

// How an array holds the values of an argument of the shape [B, ...].
typedef enum {
  WHOLE,    // [B, ...]
  STACKED,  // [N, B, ...]
  BATCHED,  // [N * B, ...]
  UNBATCHED // [...], for a B of 1
} layout;

typedef struct qo_column_part {
  const char *name;
  layout layout;
  int64_t first_sample, sample_count;
} part;

//===--- Checking -----------------------------------------------------------------------------===//

static qo_dims tail(qo_dims shape) { return qo_dims_slice(shape, 1, shape.count); }

// The size of the argument's first axis if that may count samples, or else 0.
static int64_t batch_size(qo_dims wanted) {
  if (wanted.count == 0 || wanted.at[0] == QO_DYNAMIC) return 0;
  return wanted.count > 1 || wanted.at[0] == 1 ? wanted.at[0] : 0;
}

static bool fail_for_shape(const qo_column *column, const part *p, qo_dims shape, qo_error *error) {
  qo_dims wanted = qo_shape(column->type);
  qo_fail(error, "%s: has the shape %s, but argument %" PRId64 " is a %s and needs %s, or %s",
          p->name, qo_dims_format(shape).text, column->index, qo_type_text(column->type),
          qo_dims_format(wanted).text,
          qo_dims_format(qo_dims_concat(QO_DIMS(QO_DYNAMIC), wanted)).text);
  if (batch_size(wanted))
    qo_fail(error, "%s or %s", error->message,
            qo_dims_format(qo_dims_concat(QO_DIMS(QO_DYNAMIC), tail(wanted))).text);
  return qo_fail(error, "%s for a data set", error->message);
}

static bool find_layout(const qo_column *column, qo_dims shape, bool is_in_folder, part *p,
                        qo_error *error) {
  qo_dims wanted = qo_shape(column->type);
  bool is_unranked = qo_is_tensor(column->type) && !qo_has_rank(column->type);
  int64_t batch = batch_size(wanted);
  p->sample_count = 1;
  if (is_unranked || qo_dims_compatible(shape, wanted)) {
    p->layout = WHOLE;
  } else if (shape.count && qo_dims_compatible(tail(shape), wanted)) {
    p->layout = STACKED;
    p->sample_count = shape.at[0];
  } else if (batch && shape.count && qo_dims_compatible(tail(shape), tail(wanted))) {
    p->layout = BATCHED;
    p->sample_count = shape.at[0] / batch;
    if (shape.at[0] % batch)
      return qo_fail(error,
                     "%s: has the shape %s, but argument %" PRId64 " is a %s, and %" PRId64
                     " is no multiple of its batch of %" PRId64,
                     p->name, qo_dims_format(shape).text, column->index, qo_type_text(column->type),
                     shape.at[0], batch);
  } else if (is_in_folder && qo_dims_compatible(qo_dims_concat(QO_DIMS(1), shape), wanted)) {
    p->layout = UNBATCHED;
  } else {
    return fail_for_shape(column, p, shape, error);
  }
  return p->sample_count > 0 || qo_fail(error, "%s: holds no samples", p->name);
}

// Whether a file's elements may stand for those of `type`, which are held as `dtype`.
static bool suits(qo_dtype given, qo_dtype dtype, MlirType type) {
  if (qo_dtype_is_complex(given)) return qo_dtype_is_complex(dtype);
  return !qo_dtype_is_float(given) || qo_dtype_is_inexact(dtype) || qo_is_quantized(type);
}

// Checks the array that is open.
static bool describe_part(const qo_column *column, bool is_in_folder, part *p, qo_error *error) {
  qo_dtype held = qo_npy_dtype(column->reader), wanted;
  if (!qo_dtype_of(column->type, &wanted) || !suits(held, wanted, column->type))
    return qo_fail(error, "%s: holds %s elements, but argument %" PRId64 " is a %s", p->name,
                   qo_dtype_name(held), column->index, qo_type_text(column->type));
  return find_layout(column, qo_npy_shape(column->reader), is_in_folder, p, error);
}

bool qo_column_take_array(qo_arena *arena, qo_column *column, qo_npy_reader *reader,
                          qo_error *error) {
  if (!reader) return false;
  column->reader = reader;
  column->name = qo_arena_printf(arena, "%s", qo_npy_name(reader));
  part whole = {.name = column->name};
  if (!describe_part(column, false, &whole, error)) return false;
  QO_PUSH(arena, &column->parts, whole);
  column->sample_count = whole.layout == WHOLE ? 0 : whole.sample_count;
  return true;
}

static bool open_file(qo_column *column, int64_t index, part *p, qo_error *error) {
  qo_column_close(column);
  column->reader = qo_npy_open(p->name, error);
  column->open_part = index;
  return column->reader && describe_part(column, true, p, error);
}

bool qo_column_take_files(qo_arena *arena, qo_column *column, const char *folder,
                          const char *const *paths, qo_error *error) {
  column->name = folder;
  for (; *paths; ++paths) {
    part next = {.name = *paths, .first_sample = column->sample_count};
    if (!open_file(column, column->parts.count, &next, error)) return false;
    if (__builtin_add_overflow(column->sample_count, next.sample_count, &column->sample_count))
      return qo_fail(error, "%s: holds too many samples", folder);
    QO_PUSH(arena, &column->parts, next);
  }
  return true;
}

void qo_column_close(qo_column *column) {
  qo_npy_close(column->reader);
  column->reader = NULL;
}

qo_dims qo_column_batch_shape(const qo_column *column) {
  bool is_batch = column->reader && (!column->sample_count || column->piece) &&
                  qo_rank(column->type) > 0 && qo_dim(column->type, 0) == QO_DYNAMIC;
  return is_batch ? qo_npy_shape(column->reader) : QO_NO_DIMS;
}

void qo_column_cut(qo_column *column, int64_t rows) {
  column->piece = rows;
  column->sample_count = rows ? (qo_npy_shape(column->reader).at[0] + rows - 1) / rows : 0;
}

//===--- Reading ------------------------------------------------------------------------------===//

static int64_t part_of(const qo_column *column, int64_t sample) {
  int64_t low = 0, high = column->parts.count - 1;
  while (low < high) {
    int64_t middle = (low + high + 1) / 2;
    if (column->parts.at[middle].first_sample <= sample)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

qo_tensor *qo_column_read(qo_workspace *ws, qo_column *column, int64_t sample, qo_error *error) {
  int64_t index = part_of(column, sample);
  part *p = &column->parts.at[index];
  if ((index != column->open_part || !column->reader) && !open_file(column, index, p, error))
    return NULL;
  if (column->piece) {
    int64_t first = sample * column->piece, left = qo_npy_shape(column->reader).at[0] - first;
    return qo_npy_read_rows(ws, column->reader, first, QO_MIN(column->piece, left), error);
  }
  sample -= p->first_sample;
  if (p->layout == STACKED) return qo_npy_read_sample(ws, column->reader, sample, error);
  if (p->layout == BATCHED) {
    int64_t batch = batch_size(qo_shape(column->type));
    return qo_npy_read_rows(ws, column->reader, sample * batch, batch, error);
  }
  qo_tensor *whole = qo_npy_read(ws, column->reader, error);
  if (!whole || p->layout == WHOLE) return whole;
  whole = qo_reshape(ws, whole, qo_dims_concat(QO_DIMS(1), whole->shape));
  if (!whole) qo_fail(error, "%s: %s", p->name, qo_workspace_error(ws));
  return whole;
}

const char *qo_column_origin(const qo_column *column) {
  return column->parts.count ? column->parts.at[column->open_part].name : NULL;
}
