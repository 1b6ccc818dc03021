#include "lib/exec/dataset.h"

#include "lib/exec/attributes.h"
#include "lib/exec/data_paths.h"
#include "lib/quant/params.h"
#include "lib/support/hash.h"
#include "lib/support/random.h"
#include "lib/tensor/dtype.h"
#include "lib/tensor/loops.h"
#include "quant-opt/func.h"

#include <stdlib.h>

struct qo_dataset {
  qo_columns columns;
  uint64_t seed;
  const qo_column *stacked; // The first that has samples, or NULL.
  qo_tensor **values;
};

//===--- Random numbers -----------------------------------------------------------------------===//

// SplitMix64.
qo_tensor *qo_random_tensor(qo_workspace *ws, MlirType type, uint64_t seed) {
  qo_dtype dtype;
  qo_levels range = {0, 9};
  if (!qo_dtype_of(type, &dtype) || (qo_is_tensor(type) && !qo_has_rank(type)))
    return qo_refuse(ws, "cannot make up values of type %s", qo_type_text(type));
  if (qo_dtype_bits(dtype) <= 8)
    range = (qo_levels){qo_dtype_lowest(dtype), qo_dtype_highest(dtype)};
  qo_arena arena = {0};
  qo_quantization q = qo_quantization_of(&arena, type);
  qo_arena_clear(&arena);
  if (q.count > 0) range = (qo_levels){q.storage_min, q.storage_max};

  qo_dims shape = qo_shape(type);
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] == QO_DYNAMIC) shape.at[axis] = 2;
  if (qo_dtype_is_complex(dtype)) {
    MlirType parts =
        qo_with_element_type(type, mlirComplexTypeGetElementType(qo_element_type(type)));
    return qo_complex(ws, qo_random_tensor(ws, parts, seed), qo_random_tensor(ws, parts, ~seed));
  }
  bool is_float = qo_dtype_is_float(dtype);
  qo_tensor *values = qo_tensor_new(ws, is_float ? QO_F32 : QO_I64, shape);
  if (!values) return NULL;
  void *elements = qo_tensor_data(values);
  for (int64_t i = 0; i < values->count; ++i) {
    uint64_t bits = qo_random_bits(&seed);
    if (is_float)
      ((float *)elements)[i] = (float)(bits >> 40) * 0x1p-23F - 1;
    else
      ((int64_t *)elements)[i] =
          range.min + (int64_t)(bits % (uint64_t)(range.max - range.min + 1));
  }
  return qo_convert(ws, values, dtype);
}

//===--- Opening ------------------------------------------------------------------------------===//

bool qo_takes_platform_index(MlirOperation func) {
  MlirType type = qo_type(qo_argument(qo_block(func, 0), 0));
  return qo_is(func, "func.func") && !QO_IS_NULL(type) && qo_rank(type) == 0 &&
         qo_is_integer(type) &&
         qo_str_eq(qo_as_string(qo_argument_attr(func, 0, "jax.global_constant")),
                   "_platform_index");
}

static bool count_samples(qo_dataset *dataset, qo_error *error) {
  for (int64_t i = 0; i < dataset->columns.count; ++i) {
    const qo_column *column = &dataset->columns.at[i];
    if (!column->sample_count) continue;
    if (!dataset->stacked) dataset->stacked = column;
    if (column->sample_count != dataset->stacked->sample_count)
      return qo_fail(error, "%s: holds %" PRId64 " samples, but %s holds %" PRId64, column->name,
                     column->sample_count, dataset->stacked->name, dataset->stacked->sample_count);
  }
  return true;
}

qo_dataset *qo_dataset_open(MlirOperation func, const qo_dataset_source *source, qo_error *error) {
  qo_dataset *dataset = qo_alloc(1, sizeof *dataset);
  if (!qo_columns_open(func, source, &dataset->columns, error) || !count_samples(dataset, error)) {
    qo_dataset_close(dataset);
    return NULL;
  }
  dataset->seed = source->seed;
  dataset->values = QO_NEW(&dataset->columns.arena, qo_tensor *, dataset->columns.count);
  return dataset;
}

void qo_dataset_close(qo_dataset *dataset) {
  if (dataset) qo_columns_close(&dataset->columns);
  free(dataset);
}

const char *qo_dataset_origin(const qo_dataset *dataset, int64_t index) {
  return qo_column_origin(&dataset->columns.at[index]);
}

int64_t qo_dataset_count(const qo_dataset *dataset) {
  return dataset->stacked ? dataset->stacked->sample_count : 1;
}

bool qo_dataset_is_stacked(const qo_dataset *dataset) { return dataset->stacked != NULL; }

bool qo_dataset_is_fixed(const qo_dataset *dataset, int64_t index) {
  const qo_column *column = &dataset->columns.at[index];
  return column->name && !column->sample_count;
}

int64_t qo_dataset_batch_rows(const qo_dataset *dataset, int64_t *out_elements) {
  int64_t rows = *out_elements = 0;
  for (int64_t i = 0; !dataset->stacked && i < dataset->columns.count; ++i) {
    qo_dims shape = qo_column_batch_shape(&dataset->columns.at[i]);
    if (shape.count == 0) continue;
    if (rows && shape.at[0] != rows) return 0;
    rows = shape.at[0];
    *out_elements += qo_dims_product(shape);
  }
  return rows;
}

void qo_dataset_cut(qo_dataset *dataset, int64_t rows) {
  dataset->stacked = NULL;
  for (int64_t i = 0; i < dataset->columns.count; ++i) {
    qo_column *column = &dataset->columns.at[i];
    if (qo_column_batch_shape(column).count == 0) continue;
    qo_column_cut(column, rows);
    if (rows) dataset->stacked = column;
  }
}

//===--- Reading ------------------------------------------------------------------------------===//

// Rounding is no loss, but wrapping and overflowing are.
static qo_tensor *convert_without_loss(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  qo_tensor *y = qo_compute(ws, qo_convert(ws, x, dtype));
  if (!y || y == x) return y;
  qo_dtype wide = qo_dtype_is_complex(dtype) ? QO_COMPLEX_F64 : QO_F64;
  qo_tensor *before = qo_convert(ws, x, wide), *after = qo_convert(ws, y, wide);
  if (qo_dtype_is_inexact(dtype)) {
    before = qo_unary(ws, QO_IS_FINITE, qo_unary(ws, QO_ABS, before));
    after = qo_unary(ws, QO_IS_FINITE, qo_unary(ws, QO_ABS, after));
  }
  const uint8_t *is_kept = qo_elements(qo_compare(ws, QO_EQ, before, after));
  for (int64_t i = 0; is_kept && i < x->count; ++i)
    if (!is_kept[i])
      return qo_refuse(ws, "the value %s at %s does not fit the element type %s",
                       qo_tensor_format_element(x, i).text,
                       qo_dims_format(qo_tensor_coordinates(x, i)).text, qo_dtype_name(dtype));
  return is_kept ? y : NULL;
}

// For a quantized argument, floats are real values and integers are stored ones.
static qo_tensor *fit_to_type(qo_workspace *ws, qo_tensor *x, MlirType type) {
  if (qo_is_quantized(type) && qo_dtype_is_float(x->dtype)) return qo_stored_values(ws, x, type);
  qo_dtype dtype;
  qo_dtype_of(type, &dtype);
  return convert_without_loss(ws, x, dtype);
}

qo_tensor *qo_dataset_read_argument(qo_workspace *ws, const qo_dataset *dataset, int64_t index,
                                    int64_t sample, qo_error *error) {
  qo_column *column = &dataset->columns.at[index];
  qo_tensor *x;
  if (qo_column_origin(column)) {
    x = qo_column_read(ws, column, sample, error);
    if (!x) return NULL;
    x = fit_to_type(ws, x, column->type);
  } else if (index < dataset->columns.first_given) {
    x = fit_to_type(ws, qo_scalar_int(ws, QO_I32, 0), column->type);
  } else {
    x = qo_random_tensor(ws, column->type,
                         qo_random_stream(dataset->seed, sample * dataset->columns.count + index));
  }
  if (x) return x;
  qo_fail(error, "%s", qo_workspace_error(ws));
  if (column->sample_count) qo_fail(error, "sample %" PRId64 ": %s", sample, error->message);
  if (qo_column_origin(column)) qo_fail(error, "%s: %s", qo_column_origin(column), error->message);
  return NULL;
}

bool qo_dataset_read(qo_workspace *ws, qo_dataset *dataset, int64_t sample,
                     qo_tensors *out_arguments, qo_error *error) {
  *out_arguments = (qo_tensors){dataset->values, dataset->columns.count};
  for (int64_t i = 0; i < dataset->columns.count; ++i) {
    dataset->values[i] = qo_dataset_read_argument(ws, dataset, i, sample, error);
    if (dataset->values[i]) continue;
    qo_workspace_clear_error(ws);
    return false;
  }
  return true;
}

// As the file has it, so that models whose arguments differ in type still agree on their data.
static bool hash_argument(qo_workspace *ws, qo_hash *hash, qo_column *column, int64_t sample,
                          qo_error *error) {
  qo_tensor *x = qo_column_read(ws, column, sample, error);
  if (!x) return false;
  if (!qo_dtype_is_complex(x->dtype))
    x = qo_convert(ws, x, qo_dtype_is_float(x->dtype) ? QO_F32 : QO_I64);
  x = qo_compute(ws, x);
  if (!x) return qo_fail(error, "%s", qo_workspace_error(ws));
  qo_hash_add_number(hash, qo_dtype_size(x->dtype));
  for (int64_t axis = 0; axis < x->shape.count; ++axis)
    if (x->shape.at[axis] != 1) qo_hash_add_number(hash, x->shape.at[axis]);
  qo_hash_add(hash, qo_tensor_data(x), (size_t)qo_tensor_bytes(x));
  return true;
}

const char *qo_dataset_fingerprint(qo_workspace *ws, qo_arena *arena, const qo_dataset *dataset,
                                   qo_error *error) {
  qo_hash *hash = qo_hash_create(arena);
  qo_scope scope = qo_scope_begin(ws);
  bool ok = true;
  for (int64_t i = dataset->columns.first_given; ok && i < dataset->columns.count; ++i) {
    qo_column *column = &dataset->columns.at[i];
    if (!qo_column_origin(column)) {
      qo_hash_add_number(hash, (int64_t)dataset->seed);
      continue;
    }
    for (int64_t sample = 0; ok && sample < QO_MAX(column->sample_count, 1); ++sample) {
      ok = hash_argument(ws, hash, column, sample, error);
      qo_scope_end(ws, scope);
    }
  }
  return ok ? qo_hash_digits(arena, hash) : NULL;
}
