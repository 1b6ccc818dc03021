#include "lib/exec/dataset.h"

#include "lib/exec/attributes.h"
#include "lib/formats/npy.h"
#include "lib/ir/files.h"
#include "lib/quant/params.h"
#include "lib/support/file.h"
#include "lib/support/hash.h"
#include "lib/tensor/dtype.h"
#include "lib/tensor/loops.h"
#include "quant-opt/func.h"

#include <stdlib.h>

typedef struct {
  MlirType type;
  qo_npy_reader *reader; // NULL for random numbers.
  bool is_stacked;
} argument;

struct qo_dataset {
  qo_dataset_source source;
  int64_t sample_count, argument_count;
  int64_t first_given;      // The arguments before this one are the platform index.
  const char *stacked_path; // The first file that has samples.
  argument *arguments;
  qo_tensor **values;
};

//===--- Random numbers -----------------------------------------------------------------------===//

// SplitMix64.
static uint64_t next_random(uint64_t *state) {
  uint64_t x = *state += UINT64_C(0x9e3779b97f4a7c15);
  x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
  return x ^ x >> 31;
}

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
    uint64_t bits = next_random(&seed);
    if (is_float)
      ((float *)elements)[i] = (float)(bits >> 40) * 0x1p-23F - 1;
    else
      ((int64_t *)elements)[i] =
          range.min + (int64_t)(bits % (uint64_t)(range.max - range.min + 1));
  }
  return qo_convert(ws, values, dtype);
}

//===--- Opening ------------------------------------------------------------------------------===//

// Whether a file's elements may stand for those of `type`, which are held as `dtype`.
static bool suits(qo_dtype given, qo_dtype dtype, MlirType type) {
  if (qo_dtype_is_complex(given)) return qo_dtype_is_complex(dtype);
  return !qo_dtype_is_float(given) || qo_dtype_is_inexact(dtype) || qo_is_quantized(type);
}

static bool check_file(qo_dataset *dataset, int64_t index, qo_error *error) {
  argument *a = &dataset->arguments[index];
  const char *path = dataset->source.paths[index - dataset->first_given];
  qo_dims shape = qo_npy_shape(a->reader), wanted = qo_shape(a->type);
  qo_dtype dtype;
  if (!qo_dtype_of(a->type, &dtype) || !suits(qo_npy_dtype(a->reader), dtype, a->type))
    return qo_fail(error, "%s: holds %s elements, but argument %" PRId64 " is a %s", path,
                   qo_dtype_name(qo_npy_dtype(a->reader)), index, qo_type_text(a->type));
  if (qo_is_tensor(a->type) && !qo_has_rank(a->type)) return true;

  a->is_stacked = shape.count == wanted.count + 1;
  if (!qo_dims_compatible(qo_dims_slice(shape, a->is_stacked, shape.count), wanted))
    return qo_fail(error,
                   "%s: has the shape %s, but argument %" PRId64 " is a %s and needs %s, or %s for "
                   "a data set",
                   path, qo_dims_format(shape).text, index, qo_type_text(a->type),
                   qo_dims_format(wanted).text,
                   qo_dims_format(qo_dims_concat(QO_DIMS(QO_DYNAMIC), wanted)).text);
  if (!a->is_stacked) return true;
  if (shape.at[0] == 0) return qo_fail(error, "%s: holds no samples", path);
  if (dataset->stacked_path && shape.at[0] != dataset->sample_count)
    return qo_fail(error, "%s: holds %" PRId64 " samples, but %s holds %" PRId64, path, shape.at[0],
                   dataset->stacked_path, dataset->sample_count);
  if (!dataset->stacked_path) dataset->stacked_path = path;
  dataset->sample_count = shape.at[0];
  return true;
}

bool qo_takes_platform_index(MlirOperation func) {
  MlirType type = qo_type(qo_argument(qo_block(func, 0), 0));
  return qo_is(func, "func.func") && !QO_IS_NULL(type) && qo_rank(type) == 0 &&
         qo_is_integer(type) &&
         qo_str_eq(qo_as_string(qo_argument_attr(func, 0, "jax.global_constant")),
                   "_platform_index");
}

static bool protect(qo_run_files *files, const char *path, qo_error *error) {
  if (!qo_str_eq(path, "-") && qo_is_missing(path)) return qo_fail_with_errno(error, "read", path);
  return qo_run_files_add_input(files, path, "the data", error);
}

bool qo_dataset_protect(qo_run_files *files, const char *const *paths, qo_error *error) {
  while (*paths && protect(files, *paths, error)) ++paths;
  return !*paths;
}

qo_dataset *qo_dataset_open(MlirOperation func, const qo_dataset_source *source, qo_error *error) {
  MlirType type = qo_func_type(func);
  int64_t count = mlirFunctionTypeGetNumInputs(type);
  int64_t first = qo_takes_platform_index(func) && source->path_count < count ? 1 : 0;
  if (source->path_count > count ||
      (first + source->path_count < count && !source->fills_randomly)) {
    qo_fail(error,
            "@%s has %" PRId64 " argument%s, but got %" PRId64 " input file%s; its type is %s",
            qo_symbol_name(func), count, count == 1 ? "" : "s", source->path_count,
            source->path_count == 1 ? "" : "s", qo_type_text(type));
    return NULL;
  }
  qo_dataset *dataset = qo_alloc(1, sizeof *dataset);
  *dataset = (qo_dataset){.source = *source,
                          .sample_count = 1,
                          .argument_count = count,
                          .first_given = first,
                          .arguments = qo_alloc(count, sizeof(argument)),
                          .values = qo_alloc(count, sizeof(qo_tensor *))};
  for (int64_t i = 0; i < count; ++i) {
    dataset->arguments[i].type = mlirFunctionTypeGetInput(type, i);
    if (i < first || i >= first + source->path_count) continue;
    if (protect(qo_context_files(qo_context(func)), source->paths[i - first], error))
      dataset->arguments[i].reader = qo_npy_open(source->paths[i - first], error);
    if (dataset->arguments[i].reader && check_file(dataset, i, error)) continue;
    qo_dataset_close(dataset);
    return NULL;
  }
  return dataset;
}

void qo_dataset_close(qo_dataset *dataset) {
  if (!dataset) return;
  for (int64_t i = 0; i < dataset->argument_count; ++i) qo_npy_close(dataset->arguments[i].reader);
  free(dataset->arguments);
  free(dataset->values);
  free(dataset);
}

const char *qo_dataset_origin(const qo_dataset *dataset, int64_t index) {
  return dataset->source.paths[index - dataset->first_given];
}

int64_t qo_dataset_count(const qo_dataset *dataset) { return dataset->sample_count; }

bool qo_dataset_is_stacked(const qo_dataset *dataset) { return dataset->stacked_path != NULL; }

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
  const argument *a = &dataset->arguments[index];
  qo_tensor *x;
  if (a->reader) {
    x = a->is_stacked ? qo_npy_read_sample(ws, a->reader, sample, error)
                      : qo_npy_read(ws, a->reader, error);
    if (!x) return NULL;
    x = fit_to_type(ws, x, a->type);
  } else if (index < dataset->first_given) {
    x = fit_to_type(ws, qo_scalar_int(ws, QO_I32, 0), a->type);
  } else {
    uint64_t state = dataset->source.seed;
    state = next_random(&state) + (uint64_t)(sample * dataset->argument_count + index);
    x = qo_random_tensor(ws, a->type, next_random(&state));
  }
  if (x) return x;
  qo_fail(error, "%s", qo_workspace_error(ws));
  if (a->is_stacked) qo_fail(error, "sample %" PRId64 ": %s", sample, error->message);
  if (a->reader)
    qo_fail(error, "%s: %s", dataset->source.paths[index - dataset->first_given], error->message);
  return NULL;
}

bool qo_dataset_read(qo_workspace *ws, qo_dataset *dataset, int64_t sample,
                     qo_tensors *out_arguments, qo_error *error) {
  *out_arguments = (qo_tensors){dataset->values, dataset->argument_count};
  for (int64_t i = 0; i < dataset->argument_count; ++i) {
    dataset->values[i] = qo_dataset_read_argument(ws, dataset, i, sample, error);
    if (dataset->values[i]) continue;
    qo_workspace_clear_error(ws);
    return false;
  }
  return true;
}

// As the file has it, so that models whose arguments differ in type still agree on their data.
static bool hash_argument(qo_workspace *ws, qo_hash *hash, const argument *a, int64_t sample,
                          qo_error *error) {
  qo_tensor *x = a->is_stacked ? qo_npy_read_sample(ws, a->reader, sample, error)
                               : qo_npy_read(ws, a->reader, error);
  if (!x) return false;
  x = qo_compute(ws, qo_convert(ws, x, qo_dtype_is_float(x->dtype) ? QO_F32 : QO_I64));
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
  for (int64_t i = 0; ok && i < dataset->argument_count; ++i) {
    const argument *a = &dataset->arguments[i];
    if (!a->reader) qo_hash_add_number(hash, (int64_t)dataset->source.seed);
    int64_t count = a->is_stacked ? dataset->sample_count : 1;
    for (int64_t sample = 0; ok && a->reader && sample < count; ++sample) {
      ok = hash_argument(ws, hash, a, sample, error);
      qo_scope_end(ws, scope);
    }
  }
  return ok ? qo_hash_digits(arena, hash) : NULL;
}
