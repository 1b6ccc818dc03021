// The inputs that functions are checked on.
#include "lib/debug/numerics/check.h"
#include "lib/exec/dataset.h"

#include <inttypes.h>

// Random floats lie in [-1, 1). Larger ones reach the bounds of a ReLU6 or a clamp, and positive
// ones get through roots and logarithms.
enum { UNIT_SAMPLE, LARGE_SAMPLE, POSITIVE_SAMPLE, RANDOM_SAMPLE_COUNT };
enum { LARGE_FACTOR = 8 };

bool qo_samples_open(MlirOperation func, const char *const *paths, qo_promise promise,
                     qo_samples *out_samples, qo_error *error) {
  qo_dataset_source source = {
      .paths = paths,
      .fills_randomly = true,
      .seed = (uint64_t)qo_option_int(qo_flags(qo_context(func)), "numerics-seed")};
  while (paths && paths[source.path_count]) source.path_count++;
  *out_samples = (qo_samples){func, qo_dataset_open(func, &source, error), source.path_count, 1};
  if (!out_samples->dataset) return false;
  bool is_random = false;
  for (int64_t i = 0; i < mlirBlockGetNumArguments(qo_block(func, 0)); ++i)
    is_random |= QO_IS_NULL(qo_argument_attr(func, i, QO_INPUT_ATTR));
  if (source.path_count)
    out_samples->count = qo_dataset_count(out_samples->dataset);
  else if (is_random && promise != QO_LOSSY) // There, larger values would only measure clipping.
    out_samples->count = RANDOM_SAMPLE_COUNT;
  return true;
}

void qo_samples_close(qo_samples *samples) { qo_dataset_close(samples->dataset); }

static qo_tensor *vary(qo_workspace *ws, qo_tensor *x, int64_t sample) {
  if (!x || !qo_dtype_is_float(x->dtype) || sample == UNIT_SAMPLE) return x;
  if (sample == POSITIVE_SAMPLE) return qo_unary(ws, QO_ABS, x);
  return qo_multiply(ws, x, qo_scalar_like(ws, x, LARGE_FACTOR));
}

bool qo_samples_read(qo_workspace *ws, qo_arena *arena, const qo_samples *samples, int64_t index,
                     qo_tensors *out_arguments, qo_error *error) {
  int64_t count = mlirBlockGetNumArguments(qo_block(samples->func, 0));
  qo_tensor **arguments = QO_NEW(arena, qo_tensor *, count);
  *out_arguments = (qo_tensors){arguments, count};
  for (int64_t i = 0; i < count; ++i) {
    MlirAttribute given = qo_argument_attr(samples->func, i, QO_INPUT_ATTR);
    bool has_file = qo_dataset_origin(samples->dataset, i);
    qo_tensor *x;
    if (!has_file && !QO_IS_NULL(given)) {
      x = qo_attr_tensor(ws, given);
    } else {
      x = qo_dataset_read_argument(ws, samples->dataset, i, index, error);
      if (x && !samples->file_count) x = vary(ws, x, index);
    }
    arguments[i] = qo_compute(ws, x);
    if (arguments[i]) continue;
    if (qo_workspace_error(ws) && !has_file)
      qo_fail(error, "argument %" PRId64 ": %s", i, qo_workspace_error(ws));
    qo_workspace_clear_error(ws);
    return false;
  }
  return true;
}
