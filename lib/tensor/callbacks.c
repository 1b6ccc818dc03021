// The kernels that call a function of scalars for each element.
#include "lib/tensor/indexing.h"
#include "lib/tensor/node.h"
#include "lib/tensor/sort.h"
#include "lib/tensor/window.h"

#include <string.h>

// A list that lives in the current scope, like the tensors that it will hold.
static qo_tensor **new_list(qo_workspace *ws, int64_t count) {
  qo_tensor *memory = qo_tensor_new(ws, QO_I64, QO_DIMS(count));
  return memory ? memset(qo_tensor_data(memory), 0, (size_t)qo_tensor_bytes(memory)) : NULL;
}

static qo_tensor *load(qo_workspace *ws, qo_tensor *x, int64_t index) {
  const void *element = qo_element_at(qo_tensor_data(x), index, qo_dtype_size(x->dtype));
  return qo_tensor_copy(ws, x->dtype, QO_NO_DIMS, element);
}

static bool store(qo_workspace *ws, qo_tensor *x, int64_t index, qo_tensor *value) {
  if (!qo_require_same_dtype(ws, x, value) ||
      !qo_require_one_element(ws, value, "a region's result"))
    return false;
  int64_t size = qo_dtype_size(x->dtype);
  memcpy(qo_element_at(qo_tensor_data(x), index, size), qo_tensor_data(value), (size_t)size);
  return true;
}

static qo_tensor *writable_copy(qo_workspace *ws, qo_tensor *x) {
  return qo_elements(x) ? qo_tensor_copy(ws, x->dtype, x->shape, qo_elements(x)) : NULL;
}

static bool require_one_shape(qo_workspace *ws, int64_t count, qo_tensor *const *inputs) {
  if (count < 1) return qo_refuse(ws, "expected at least one input");
  for (int64_t i = 0; i < count; ++i) {
    if (!qo_require_tensor(ws, inputs[i]) || !qo_compute(ws, inputs[i])) return false;
    if (!qo_dims_equal(inputs[i]->shape, inputs[0]->shape))
      return qo_refuse(ws, "the shapes of %s and %s differ", qo_tensor_format_type(inputs[0]).text,
                       qo_tensor_format_type(inputs[i]).text);
  }
  return true;
}

static bool ask(qo_workspace *ws, qo_body predicate, int64_t count, qo_tensor *const *arguments,
                bool *out_answer) {
  qo_tensor *answer = NULL;
  if (!predicate.call(predicate.user, count, arguments, 1, &answer) ||
      !qo_require_one_element(ws, answer, "a region's result"))
    return false;
  *out_answer = qo_tensor_int(answer, 0) != 0;
  return true;
}

// Folds elements into `totals`, which are written in place.
typedef struct {
  qo_workspace *ws;
  qo_body body;
  int64_t count;
  qo_tensor **totals;
  qo_tensor **scratch; // For 2 * count arguments and `count` results.
} accumulator;

static bool accumulator_init(accumulator *a, qo_workspace *ws, qo_body body, int64_t count,
                             qo_tensor *const *initial, qo_dims shape, qo_tensor **totals) {
  *a = (accumulator){ws, body, count, totals, new_list(ws, 3 * count)};
  for (int64_t i = 0; i < count; ++i) {
    totals[i] = writable_copy(ws, qo_broadcast_to(ws, initial[i], shape));
    if (!totals[i]) return false;
  }
  return a->scratch != NULL;
}

// totals[to] = body(totals[to], values[from])
static bool accumulate(const accumulator *a, int64_t to, qo_tensor *const *values, int64_t from) {
  qo_scope scope = qo_scope_begin(a->ws);
  qo_tensor **results = a->scratch + 2 * a->count;
  bool succeeded = true;
  for (int64_t i = 0; i < a->count; ++i) {
    a->scratch[i] = load(a->ws, a->totals[i], to);
    a->scratch[a->count + i] = qo_convert(a->ws, load(a->ws, values[i], from), a->totals[i]->dtype);
    succeeded &= a->scratch[i] && a->scratch[a->count + i];
  }
  succeeded = succeeded && a->body.call(a->body.user, 2 * a->count, a->scratch, a->count, results);
  for (int64_t i = 0; succeeded && i < a->count; ++i)
    succeeded = store(a->ws, a->totals[i], to, results[i]);
  qo_scope_end(a->ws, scope);
  return succeeded;
}

qo_tensor *qo_map_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                       qo_dtype dtype) {
  if (!require_one_shape(ws, count, inputs)) return NULL;
  qo_tensor **arguments = new_list(ws, count), *result = qo_tensor_new(ws, dtype, inputs[0]->shape);
  if (!arguments || !result) return NULL;
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t index = 0; index < result->count; ++index) {
    qo_tensor *value = NULL;
    for (int64_t i = 0; i < count; ++i) arguments[i] = load(ws, inputs[i], index);
    if (!body.call(body.user, count, arguments, 1, &value) || !store(ws, result, index, value))
      return NULL;
    qo_scope_end(ws, scope);
  }
  return result;
}

bool qo_reduce_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                    qo_tensor *const *inits, qo_dims axes, qo_tensor **out_results) {
  if (!require_one_shape(ws, count, inputs) || !qo_require_axes(ws, inputs[0], axes)) return false;
  qo_dims kept = qo_dims_complement(axes, inputs[0]->shape.count);
  qo_dims order = qo_dims_concat(qo_dims_complement(kept, inputs[0]->shape.count), kept);
  qo_tensor **rows = new_list(ws, count);
  accumulator a;
  if (!rows || !accumulator_init(&a, ws, body, count, inits, qo_dims_pick(inputs[0]->shape, kept),
                                 out_results))
    return false;
  for (int64_t i = 0; i < count; ++i) rows[i] = qo_transpose(ws, inputs[i], order);
  if (!require_one_shape(ws, count, rows)) return false;
  for (int64_t index = 0; index < inputs[0]->count; ++index)
    if (!accumulate(&a, index % out_results[0]->count, rows, index)) return false;
  return true;
}

bool qo_reduce_window_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                           qo_tensor *const *inits, const qo_window *window,
                           qo_tensor **out_results) {
  qo_sliding s;
  accumulator a;
  if (!require_one_shape(ws, count, inputs) || !qo_sliding_plan(ws, window, inputs[0]->shape, &s) ||
      !accumulator_init(&a, ws, body, count, inits, s.output, out_results))
    return false;
  if (out_results[0]->count == 0) return true;
  qo_tensor **padded = new_list(ws, 2 * count);
  if (!padded) return false;
  qo_tensor **taps = padded + count;
  for (int64_t i = 0; i < count; ++i)
    padded[i] = qo_sliding_pad(ws, &s, qo_convert(ws, inputs[i], inits[i]->dtype), inits[i]);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t tap = 0; tap < s.taps; ++tap) {
    for (int64_t i = 0; i < count; ++i) taps[i] = qo_sliding_tap(ws, &s, padded[i], tap);
    if (!require_one_shape(ws, count, taps)) return false;
    for (int64_t index = 0; index < taps[0]->count; ++index)
      if (!accumulate(&a, index, taps, index)) return false;
    qo_scope_end(ws, scope);
  }
  return true;
}

bool qo_scatter_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                     qo_tensor *indices, qo_tensor *const *updates, const qo_indexing *indexing,
                     qo_tensor **out_results) {
  accumulator a;
  if (!require_one_shape(ws, count, inputs) || !require_one_shape(ws, count, updates) ||
      !accumulator_init(&a, ws, body, count, inputs, inputs[0]->shape, out_results))
    return false;
  const int64_t *targets =
      qo_elements(qo_scatter_targets(ws, inputs[0], indices, updates[0], indexing));
  for (int64_t index = 0; targets && index < updates[0]->count; ++index)
    if (targets[index] >= 0 && !accumulate(&a, targets[index], updates, index)) return false;
  return targets != NULL;
}

typedef struct {
  qo_workspace *ws;
  qo_body less;
  int64_t count;
  qo_tensor *const *inputs;
  qo_tensor **arguments;
  bool has_failed;
} comparator;

static bool body_precedes(void *context, int64_t a, int64_t b) {
  comparator *c = context;
  if (c->has_failed) return false;
  qo_scope scope = qo_scope_begin(c->ws);
  for (int64_t i = 0; i < 2 * c->count; ++i)
    c->arguments[i] = load(c->ws, c->inputs[i / 2], i % 2 ? b : a);
  bool precedes = false;
  c->has_failed = !ask(c->ws, c->less, 2 * c->count, c->arguments, &precedes);
  qo_scope_end(c->ws, scope);
  return precedes;
}

bool qo_sort_with(qo_workspace *ws, qo_body less, int64_t count, qo_tensor *const *inputs,
                  int64_t axis, qo_tensor **out_results) {
  if (!require_one_shape(ws, count, inputs) || !qo_require_axis(ws, inputs[0], axis)) return false;
  comparator c = {ws, less, count, inputs, new_list(ws, 2 * count), false};
  if (!c.arguments) return false;
  qo_tensor *positions = qo_sorted_positions(ws, inputs[0]->shape, axis, body_precedes, &c);
  for (int64_t i = 0; i < count && !c.has_failed; ++i) {
    out_results[i] = qo_take_along_axis(ws, inputs[i], positions, axis);
    c.has_failed = !out_results[i];
  }
  return !c.has_failed;
}

// For each window, the offset in `x` of the element that `select` prefers, or -1 if it has none.
static const int64_t *select_in_windows(qo_workspace *ws, qo_body select, qo_tensor *x,
                                        const qo_sliding *s) {
  qo_tensor *none = qo_scalar_int(ws, QO_I64, -1);
  qo_tensor *offsets = qo_reshape(ws, qo_iota(ws, QO_I64, QO_DIMS(x->count), 0), x->shape);
  qo_tensor *padded = qo_sliding_pad(ws, s, offsets, none);
  qo_tensor *choices = writable_copy(ws, qo_broadcast_to(ws, none, s->output));
  if (!padded || !choices || !qo_compute(ws, x)) return NULL;
  int64_t *chosen = qo_tensor_data(choices);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t tap = 0; tap < s->taps; ++tap, qo_scope_end(ws, scope)) {
    const int64_t *candidates = qo_elements(qo_sliding_tap(ws, s, padded, tap));
    if (!candidates) return NULL;
    qo_scope inner = qo_scope_begin(ws);
    for (int64_t i = 0; i < choices->count; ++i, qo_scope_end(ws, inner)) {
      bool stays = candidates[i] < 0;
      if (!stays && chosen[i] >= 0 &&
          !ask(ws, select, 2, (qo_tensor *[]){load(ws, x, chosen[i]), load(ws, x, candidates[i])},
               &stays))
        return NULL;
      if (!stays) chosen[i] = candidates[i];
    }
  }
  return chosen;
}

qo_tensor *qo_select_and_scatter(qo_workspace *ws, qo_body select, qo_body scatter, qo_tensor *x,
                                 qo_tensor *source, qo_tensor *init, const qo_window *window) {
  qo_sliding s;
  qo_tensor *result = NULL;
  accumulator a;
  if (!qo_require_tensor(ws, x) || !require_one_shape(ws, 1, &source) ||
      !qo_sliding_plan(ws, window, x->shape, &s) ||
      !accumulator_init(&a, ws, scatter, 1, &init, x->shape, &result))
    return NULL;
  if (!qo_dims_equal(source->shape, s.output))
    return qo_refuse(ws, "the source %s does not have one element for each of the %s windows",
                     qo_tensor_format_type(source).text, qo_dims_format(s.output).text);
  if (source->count == 0) return result;
  const int64_t *chosen = select_in_windows(ws, select, x, &s);
  for (int64_t i = 0; chosen && i < source->count; ++i)
    if (chosen[i] >= 0 && !accumulate(&a, chosen[i], &source, i)) return NULL;
  return chosen ? result : NULL;
}
