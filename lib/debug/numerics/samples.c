#include "lib/debug/numerics/samples.h"

#include "lib/debug/numerics/check.h"
#include "lib/exec/dataset.h"
#include "lib/support/random.h"

#include <inttypes.h>

// Each recipe is drawn until the smallest argument has had about that many elements.
enum { WANTED_ELEMENTS = 128, LEAST_ROUNDS = 2, MOST_ROUNDS = 48 };
enum { LARGEST_TRIED_SIZE = 256, MOST_TRIED_ELEMENTS = 1 << 22 };

static MlirType argument_type(const qo_samples *samples, int64_t index) {
  return qo_type(qo_argument(qo_block(samples->func, 0), index));
}

static bool is_made_up(const qo_samples *samples, int64_t index) {
  return !qo_dataset_origin(samples->dataset, index) &&
         QO_IS_NULL(qo_argument_attr(samples->func, index, QO_INPUT_ATTR)) &&
         !(index == 0 && qo_takes_platform_index(samples->func));
}

static void survey_argument(qo_samples *samples, int64_t index) {
  samples->index_ranges[index] = qo_index_range_of(qo_argument(qo_block(samples->func, 0), index));
  samples->has_indices |= samples->index_ranges[index].end > 0;
  if (samples->file_count) return;
  MlirType type = argument_type(samples, index);
  bool is_dynamic = !qo_dims_are_static(qo_shape(type));
  samples->has_dynamic_sizes |= is_dynamic;
  int64_t elements = is_dynamic ? 16 : QO_MAX(qo_dims_product(qo_shape(type)), 1);
  int64_t rounds = QO_MIN(QO_MAX(WANTED_ELEMENTS / elements, LEAST_ROUNDS), MOST_ROUNDS);
  samples->count = QO_MAX(samples->count, rounds * QO_RECIPE_COUNT);
}

bool qo_samples_open(MlirOperation func, const char *const *paths, qo_samples *out_samples,
                     qo_error *error) {
  qo_dataset_source source = {
      .paths = paths,
      .fills_randomly = true,
      .seed = (uint64_t)qo_option_int(qo_flags(qo_context(func)), "numerics-seed")};
  while (paths && paths[source.path_count]) source.path_count++;
  qo_samples *s = out_samples;
  *s = (qo_samples){.func = func,
                    .seed = source.seed,
                    .dataset = qo_dataset_open(func, &source, error),
                    .file_count = source.path_count,
                    .least_size = 2};
  if (!s->dataset) return false;
  s->count = s->file_count ? qo_dataset_count(s->dataset) : 1;
  int64_t count = mlirBlockGetNumArguments(qo_block(func, 0));
  s->index_ranges = QO_NEW(&s->arena, qo_index_range, count);
  for (int64_t i = 0; i < count; ++i)
    if (is_made_up(s, i)) survey_argument(s, i);
  return true;
}

void qo_samples_close(qo_samples *samples) {
  qo_dataset_close(samples->dataset);
  qo_arena_clear(&samples->arena);
}

void qo_samples_aim_at(qo_samples *samples, MlirOperation func) {
  if (samples->file_count || samples->count == 1) return;
  qo_edges_add(&samples->arena, &samples->edges, func);
  if (!*qo_symbol_references(&samples->arena, func)) return;
  qo_symbols *symbols = qo_symbols_create();
  qo_ops callees = qo_dependencies(&samples->arena, symbols, qo_parent(func), func);
  for (int64_t i = 0; i < callees.count; ++i)
    qo_edges_add(&samples->arena, &samples->edges, callees.at[i]);
  qo_symbols_destroy(symbols);
}

//===--- Sizes --------------------------------------------------------------------------------===//

// There are five kinds, so that each comes to meet every recipe.
static int64_t size_of(const qo_samples *samples, qo_sample sample, int64_t axis) {
  int64_t least = samples->least_size;
  if (sample.has_least_size || samples->file_count) return least;
  const int64_t sizes[] = {least, least + 1, 1, least + 2 + axis % 2, least + 5};
  return sizes[sample.index % QO_COUNT(sizes)];
}

static MlirType static_type(const qo_samples *samples, qo_sample sample, int64_t index) {
  MlirType type = argument_type(samples, index);
  qo_dims shape = qo_shape(type);
  if (qo_dims_are_static(shape)) return type;
  MlirType fixed = qo_type(qo_argument(qo_block(samples->rewritten, 0), index));
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    if (shape.at[axis] == QO_DYNAMIC && !QO_IS_NULL(fixed)) shape.at[axis] = qo_dim(fixed, axis);
    if (shape.at[axis] != QO_DYNAMIC) continue;
    shape.at[axis] = size_of(samples, sample, axis);
    // No window spans the batch of an image.
    if (axis == 0 && shape.count >= 4 && shape.at[0] > 8) shape.at[0] = 2 + shape.at[0] % 2;
  }
  return qo_with_shape(type, shape);
}

static bool runs_with_size(qo_samples *samples, qo_workspace *ws, qo_executor *executor,
                           int64_t size) {
  samples->least_size = size;
  qo_sample sample = {.has_least_size = true};
  for (int64_t i = 0; i < mlirBlockGetNumArguments(qo_block(samples->func, 0)); ++i)
    if (size > 2 && qo_element_count(static_type(samples, sample, i)) > MOST_TRIED_ELEMENTS)
      return false;
  qo_scope scope = qo_scope_begin(ws);
  qo_tensors arguments, results;
  qo_error error;
  bool runs = qo_samples_read(ws, &samples->arena, samples, sample, &arguments, &error) &&
              qo_executor_run(executor, arguments, &results);
  for (int64_t i = 0; runs && i < results.count; ++i)
    runs = results.at[i]->count > 0 || results.at[i]->dtype == QO_TUPLE;
  qo_scope_end(ws, scope);
  return runs;
}

void qo_samples_fit_sizes(qo_samples *samples, qo_workspace *ws, qo_executor *executor) {
  if (!samples->has_dynamic_sizes) return;
  for (int64_t size = 2; size <= LARGEST_TRIED_SIZE; size *= 2)
    if (runs_with_size(samples, ws, executor, size)) return;
  // An axis may have to match one of the weights.
  for (int64_t i = 0; i < samples->edges.sizes.count; ++i)
    if (runs_with_size(samples, ws, executor, (int64_t)samples->edges.sizes.at[i])) return;
  samples->least_size = 2;
}

//===--- Values -------------------------------------------------------------------------------===//

qo_recipe qo_sample_recipe(const qo_samples *samples, qo_sample sample) {
  if (samples->file_count) return QO_UNIT_VALUES;
  qo_recipe recipe = (qo_recipe)(sample.index % QO_RECIPE_COUNT);
  // A quantized type has no level for NaN.
  return recipe == QO_NOT_FINITE_VALUES && samples->edges.ties.count > 0 ? QO_LEVEL_VALUES : recipe;
}

// A range of integers also asks for whole numbers.
static qo_tensor *keep_within(qo_workspace *ws, qo_tensor *x, MlirAttribute range) {
  if (!x || qo_list_size(range) != 2 || qo_dtype_is_complex(x->dtype)) return x;
  if (qo_is_int_list(range) && qo_dtype_is_float(x->dtype)) x = qo_unary(ws, QO_ROUND_EVEN, x);
  if (qo_dtype_is_float(x->dtype))
    x = qo_select(ws, qo_unary(ws, QO_IS_NAN, x), qo_scalar_like(ws, x, 0), x);
  return qo_clamp(ws, qo_scalar_like(ws, x, qo_float_at(range, 0)), x,
                  qo_scalar_like(ws, x, qo_float_at(range, 1)));
}

static qo_tensor *make_up(qo_workspace *ws, const qo_samples *samples, qo_sample sample,
                          int64_t index) {
  int64_t count = mlirBlockGetNumArguments(qo_block(samples->func, 0));
  uint64_t seed = qo_random_stream(samples->seed, sample.index * count + index);
  qo_recipe recipe = qo_sample_recipe(samples, sample);
  qo_index_range range = samples->index_ranges[index];
  if (range.end && recipe != QO_ZERO_VALUES) recipe = QO_UNIT_VALUES;
  qo_tensor *x =
      qo_make_up_values(ws, static_type(samples, sample, index), recipe, &samples->edges, seed);
  if (x && range.end) {
    qo_tensor *width = qo_scalar_like(ws, x, (double)(range.end - range.first));
    x = qo_add(ws, qo_binary(ws, QO_FLOOR_MOD, x, width),
               qo_scalar_like(ws, x, (double)range.first));
  }
  return keep_within(ws, x, qo_argument_attr(samples->func, index, QO_RANGE_ATTR));
}

bool qo_samples_read(qo_workspace *ws, qo_arena *arena, const qo_samples *samples, qo_sample sample,
                     qo_tensors *out_arguments, qo_error *error) {
  int64_t count = mlirBlockGetNumArguments(qo_block(samples->func, 0));
  qo_tensor **arguments = QO_NEW(arena, qo_tensor *, count);
  *out_arguments = (qo_tensors){arguments, count};
  for (int64_t i = 0; i < count; ++i) {
    MlirAttribute given = qo_argument_attr(samples->func, i, QO_INPUT_ATTR);
    bool has_file = qo_dataset_origin(samples->dataset, i);
    qo_tensor *x;
    if (is_made_up(samples, i))
      x = make_up(ws, samples, sample, i);
    else if (!has_file && !QO_IS_NULL(given))
      x = qo_attr_tensor(ws, given);
    else
      x = qo_dataset_read_argument(ws, samples->dataset, i, sample.index, error);
    arguments[i] = qo_compute(ws, x);
    if (arguments[i]) continue;
    if (qo_workspace_error(ws) && !has_file)
      qo_fail(error, "argument %" PRId64 ": %s", i, qo_workspace_error(ws));
    qo_workspace_clear_error(ws);
    return false;
  }
  return true;
}
