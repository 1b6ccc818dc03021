// How large each value of a function usually is.
#include "lib/debug/numerics/tolerance.h"
#include "lib/debug/numerics/trace.h"
#include "lib/exec/dataset.h"
#include "lib/exec/steering.h"
#include "lib/support/random.h"

#include <math.h>

enum { RUN_COUNT = 4, ENOUGH_ELEMENTS = 1 << 16 };

static qo_tensor *measure(void *user, MlirOperation op, qo_tensors operands QO_UNUSED,
                          int64_t index, qo_tensor *result) {
  qo_gauge *gauge = user;
  if (!qo_dtype_is_float(result->dtype) || qo_is_constant_op(op) || !qo_compute(gauge->ws, result))
    return result;
  const void *key = qo_result(op, index).ptr;
  double *magnitude = qo_map_get(&gauge->magnitudes, key);
  if (!magnitude)
    qo_map_set(gauge->arena, &gauge->magnitudes, key, magnitude = QO_NEW(gauge->arena, double, 1));
  *magnitude = fmax(*magnitude, qo_magnitude_of(result));
  return result;
}

static qo_tensor *lookalike(qo_workspace *ws, qo_tensor *x, MlirType type, double least_magnitude,
                            uint64_t seed) {
  // Bytes are mostly quantized values too, while wider integers may be indices.
  bool has_levels = qo_is_quantized(type) || qo_is_integer_of_width(type, 8);
  if (!qo_is_float(type) && !has_levels) return x;
  qo_tensor *random =
      qo_random_tensor(ws, qo_is_tensor(type) ? qo_with_shape(type, x->shape) : type, seed);
  if (has_levels) return random;
  return qo_multiply(ws, random, qo_scalar_like(ws, x, fmax(qo_magnitude_of(x), least_magnitude)));
}

void qo_gauge_run(qo_gauge *gauge, qo_executor *executor, qo_tensors arguments, qo_types types,
                  double least_magnitude) {
  qo_tensor **others = QO_NEW(gauge->arena, qo_tensor *, arguments.count);
  qo_executor_steer(executor, (qo_steering){measure, gauge});
  qo_scope scope = qo_scope_begin(gauge->ws);
  for (int64_t run = 0, elements = 0; run < RUN_COUNT && elements < ENOUGH_ELEMENTS; ++run) {
    bool has_arguments = true;
    for (int64_t i = 0; i < arguments.count; ++i) {
      int64_t size = arguments.at[i]->count;
      others[i] = lookalike(gauge->ws, arguments.at[i], types.at[i], least_magnitude,
                            qo_random_stream((uint64_t)run, i));
      has_arguments &= others[i] != NULL;
      elements += size;
    }
    qo_tensors results;
    if (has_arguments) qo_executor_run(executor, (qo_tensors){others, arguments.count}, &results);
    qo_workspace_clear_error(gauge->ws);
    qo_scope_end(gauge->ws, scope);
  }
  qo_executor_steer(executor, (qo_steering){0});
}
