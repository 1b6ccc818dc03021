#include "lib/debug/numerics/trace.h"

#include "lib/bridge/bridge.h"
#include "lib/debug/numerics/tolerance.h"
#include "lib/exec/attributes.h"
#include "lib/exec/steering.h"
#include "quant-opt/func.h"

#include <math.h>

enum { MAX_VALUES = 1 << 18, MAX_CANDIDATES = 1 << 10 };
#define MAX_BYTES (INT64_C(2) << 30)

// The values of one shape. The search goes on where it last succeeded, since passes mostly keep the
// order of ops.
typedef struct {
  QO_LIST(qo_traced *) values;
  int64_t cursor;
} shape_group;

static const void *shape_key(MlirOperation op, const qo_tensor *x) {
  return qo_tensor_type(x->shape, qo_f32_type(qo_context(op))).ptr;
}

// Both are NULL if one cannot be computed.
static qo_views views_of(qo_workspace *ws, qo_tensor *stored, MlirType type) {
  qo_tensor *real = qo_compute(ws, qo_real_values(ws, qo_compute(ws, stored), type));
  return (qo_views){real ? stored : NULL, real};
}

//===--- What an op might have given ----------------------------------------------------------===//

// `x`, moved up or down by the error that one more op may leave in it.
static qo_tensor *nudge(qo_workspace *ws, qo_tensor *x, qo_tolerance tolerance, int direction) {
  double share = direction / 4.0;
  qo_tensor *relative =
      qo_multiply(ws, qo_unary(ws, QO_ABS, x), qo_scalar_like(ws, x, share * tolerance.relative));
  return qo_add(ws, x, qo_add(ws, relative, qo_scalar_like(ws, x, share * tolerance.absolute)));
}

// For a quantized result, the value that is rounded is what the op gives with a float result.
static void bracket_quantized(qo_trace *trace, const qo_traced *value, qo_tensor *out_ends[2]) {
  qo_workspace *ws = trace->ws;
  MlirType type = qo_result_type(value->op, 0);
  MlirOperation unrounded = qo_bridge_clone_onto(value->op, QO_TYPES(qo_expressed_type(type)),
                                                 qo_operands(&trace->arena, value->op));
  qo_tensor *real = NULL;
  if (qo_evaluate_op(ws, unrounded, value->operands, &real) && qo_compute(ws, real)) {
    qo_tolerance tolerance = qo_tolerance_of(real);
    for (int end = 0; end < 2; ++end)
      out_ends[end] = qo_stored_values(ws, nudge(ws, real, tolerance, end ? 1 : -1), type);
  }
  mlirOperationDestroy(unrounded);
}

// Any other op that rounds takes floats to a result of their shape, or to integers.
static void bracket_plain(qo_trace *trace, const qo_traced *value, qo_tensor *out_ends[2]) {
  qo_tensors operands = value->operands;
  const qo_tensor *result = value->value.stored;
  int64_t rounded = 0;
  while (rounded < operands.count && !qo_dtype_is_float(operands.at[rounded]->dtype)) ++rounded;
  if (rounded == operands.count) return;
  qo_tensor *x = operands.at[rounded];
  if (qo_dtype_is_float(result->dtype) && !qo_dims_equal(x->shape, result->shape)) return;

  qo_tolerance tolerance = qo_tolerance_of(x);
  qo_tensor **moved = QO_NEW(&trace->arena, qo_tensor *, operands.count);
  for (int64_t i = 0; i < operands.count; ++i) moved[i] = operands.at[i];
  for (int end = 0; end < 2; ++end) {
    moved[rounded] = nudge(trace->ws, x, tolerance, end ? 1 : -1);
    qo_evaluate_op(trace->ws, value->op, (qo_tensors){moved, operands.count}, &out_ends[end]);
  }
}

// The results for an operand at either end of its float error.
static bool bracket(qo_trace *trace, const qo_traced *value, qo_views out_ends[2]) {
  MlirOperation op = value->op;
  if (qo_result_count(op) != 1 || value->operands.count == 0 || mlirOperationGetNumRegions(op) ||
      *qo_symbol_references(&trace->arena, op) || !qo_is_pure(op))
    return false;
  MlirType type = qo_result_type(op, 0);
  qo_tensor *ends[2] = {NULL, NULL};
  (qo_is_quantized(type) ? bracket_quantized : bracket_plain)(trace, value, ends);
  for (int end = 0; end < 2; ++end) {
    out_ends[end] = views_of(trace->ws, ends[end], type);
    if (!out_ends[end].real ||
        !qo_dims_equal(out_ends[end].real->shape, value->value.stored->shape))
      return false;
  }
  return true;
}

//===--- Finding a value in the guide ---------------------------------------------------------===//

// What is looked for: one view of a value, and perhaps the ends of its bracket.
typedef struct {
  qo_tensor *x, *ends[2];
  qo_tolerance tolerance;
  qo_trace *guide;
  qo_tensor *is_exact; // With a bracket: as qo_find_exact_elements() gives it.
} query;

typedef struct {
  qo_traced *value;
  qo_tensor *view;
  int64_t position;
  double distance;
} match;

static bool is_between_ends(const query *q, qo_tensor *candidate, int64_t index) {
  double a = qo_tensor_double(q->ends[0], index), b = qo_tensor_double(q->ends[1], index);
  double x = qo_tensor_double(candidate, index);
  double slack = q->tolerance.relative * fabs(x) + q->tolerance.absolute;
  return x >= fmin(a, b) - slack && x <= fmax(a, b) + slack;
}

// With a bracket, it is the share of the elements that need it.
static double distance_to(const query *q, const qo_traced *other, qo_tensor *candidate) {
  if (!q->ends[0]) return qo_distance(q->tolerance, q->x, candidate);
  int64_t flips = 0;
  qo_tensor *other_is_exact = NULL;
  bool knows_other = false;
  for (int64_t i = 0; i < candidate->count; ++i) {
    if (qo_element_distance(q->tolerance, q->x, candidate, i) <= 1) continue;
    if (!is_between_ends(q, candidate, i)) return INFINITY;
    flips++;
    if (!q->is_exact || !qo_tensor_int(q->is_exact, i)) continue;
    if (!knows_other) other_is_exact = qo_find_exact_elements(q->guide, other);
    knows_other = true;
    if (other_is_exact && qo_tensor_int(other_is_exact, i)) return INFINITY;
  }
  return (double)flips / (double)candidate->count;
}

static void consider(const query *q, match candidate, match *best) {
  candidate.distance = distance_to(q, candidate.value, candidate.view);
  if (candidate.distance <= 1 && (!best->value || candidate.distance < best->distance))
    *best = candidate;
}

static match find_nearest(const shape_group *group, const query *q) {
  match best = {0};
  int64_t count = group->values.count;
  for (int64_t i = 0; i < QO_MIN(count, MAX_CANDIDATES) && !(best.value && best.distance == 0);
       ++i) {
    int64_t offset = i % 2 ? -(i + 1) / 2 : i / 2;
    int64_t position = (group->cursor + offset + count) % count;
    qo_traced *value = group->values.at[position];
    consider(q, (match){value, value->value.real, position}, &best);
    if (value->value.stored != value->value.real)
      consider(q, (match){value, value->value.stored, position}, &best);
  }
  return best;
}

static qo_tolerance tolerance_of(const qo_trace *trace, const qo_traced *value) {
  qo_tolerance tolerance = qo_tolerance_of(value->value.real);
  const double *usual =
      trace->gauge ? qo_map_get(&trace->gauge->magnitudes, qo_result(value->op, value->index).ptr)
                   : NULL;
  if (usual) tolerance.absolute = fmax(tolerance.absolute, tolerance.relative * *usual / 2);
  return tolerance;
}

// What the run goes on with if the guide has `value`, or else NULL. `ends` may be NULL.
static qo_tensor *take_over(qo_trace *trace, shape_group *group, const qo_traced *value,
                            const qo_views *ends) {
  qo_views own = value->value;
  // Most values are there exactly, and need no tolerance worked out.
  query q = {.x = own.real, .guide = trace->guide};
  if (ends) q.is_exact = qo_find_exact_elements(trace, value);
  match found = ends ? (match){0} : find_nearest(group, &q);
  if (!found.value) {
    q.tolerance = tolerance_of(trace, value);
    for (int end = 0; ends && end < 2; ++end) q.ends[end] = ends[end].real;
    found = find_nearest(group, &q);
  }
  bool is_stored = own.real == own.stored;
  if (!found.value && !is_stored) {
    q = (query){.x = own.stored, .guide = q.guide, .is_exact = q.is_exact};
    for (int end = 0; ends && end < 2; ++end) q.ends[end] = ends[end].stored;
    found = find_nearest(group, &q);
    is_stored = true;
  }
  if (!found.value) return NULL;
  found.value->is_matched = true;
  group->cursor = (found.position + 1) % group->values.count;

  qo_workspace *ws = trace->ws;
  if (found.distance == 0 && !ends) return own.stored;
  if (is_stored) return qo_convert(ws, found.view, own.stored->dtype);
  return qo_stored_values(ws, found.view, qo_result_type(value->op, value->index));
}

static void follow_guide(qo_trace *trace, qo_traced *value) {
  shape_group *group = qo_map_get(&trace->guide->by_shape, shape_key(value->op, value->value.real));
  if (!group) return;
  qo_views ends[2];
  qo_tensor *stored = take_over(trace, group, value, NULL);
  if (!stored && bracket(trace, value, ends)) stored = take_over(trace, group, value, ends);
  qo_workspace_clear_error(trace->ws);
  qo_views views = views_of(trace->ws, stored, qo_result_type(value->op, value->index));
  value->is_matched = views.real;
  // A constant that is nearly another is still meant as it is written.
  if (views.real && !qo_is_constant_op(value->op)) value->value = views;
}

//===--- Recording ----------------------------------------------------------------------------===//

static void add_value(qo_trace *trace, qo_traced *value) {
  qo_arena *arena = &trace->arena;
  qo_tensor *stored = qo_tensor_retain(value->value.stored);
  qo_tensor_retain(value->value.real);
  QO_PUSH(arena, &trace->values, value);
  if (qo_map_get(&trace->origins, stored)) return;
  qo_map_set(arena, &trace->origins, stored, value);
  trace->bytes += qo_tensor_bytes(value->value.real);

  const void *key = shape_key(value->op, stored);
  shape_group *group = qo_map_get(&trace->by_shape, key);
  if (!group) qo_map_set(arena, &trace->by_shape, key, group = QO_NEW(arena, shape_group, 1));
  QO_PUSH(arena, &group->values, value);
}

static qo_tensor *record(void *user, MlirOperation op, qo_tensors operands, int64_t index,
                         qo_tensor *result) {
  qo_trace *trace = user;
  if (result->dtype == QO_TUPLE || trace->values.count >= MAX_VALUES || trace->bytes > MAX_BYTES)
    return result;
  qo_tensor **kept = QO_NEW(&trace->arena, qo_tensor *, operands.count);
  for (int64_t i = 0; i < operands.count; ++i) kept[i] = operands.at[i];
  qo_traced *value = QO_NEW(&trace->arena, qo_traced, 1);
  *value = (qo_traced){
      op, index, {kept, operands.count}, views_of(trace->ws, result, qo_result_type(op, index))};
  if (value->value.real && trace->guide) follow_guide(trace, value);
  qo_workspace_clear_error(trace->ws);
  if (!value->value.real) return result;
  for (int64_t i = 0; i < operands.count; ++i) qo_tensor_retain(kept[i]);
  add_value(trace, value);
  return value->value.stored;
}

bool qo_trace_run(qo_trace *trace, qo_trace *guide, qo_executor *executor, qo_tensors arguments,
                  qo_tensors *out_results) {
  trace->guide = guide;
  qo_executor_steer(executor, (qo_steering){record, trace});
  bool ok = qo_executor_run(executor, arguments, out_results);
  qo_executor_steer(executor, (qo_steering){0});
  return ok;
}

static bool holds_infinity(qo_tensor *x) {
  for (int64_t i = 0; x && qo_dtype_is_float(x->dtype) && i < x->count; ++i)
    if (isinf(qo_tensor_double(x, i))) return true;
  return false;
}

bool qo_trace_overflows(const qo_trace *trace) {
  for (int64_t i = 0; i < trace->values.count; ++i) {
    const qo_traced *value = trace->values.at[i];
    bool is_new = value->operands.count > 0 && holds_infinity(value->value.real);
    for (int64_t k = 0; is_new && k < value->operands.count; ++k)
      is_new = !holds_infinity(qo_compute(trace->ws, value->operands.at[k]));
    if (is_new) return true;
  }
  return false;
}

void qo_trace_release(qo_trace *trace) {
  for (int64_t i = 0; i < trace->values.count; ++i) {
    const qo_traced *value = trace->values.at[i];
    qo_tensor_release(value->value.stored);
    qo_tensor_release(value->value.real);
    for (int64_t k = 0; k < value->operands.count; ++k) qo_tensor_release(value->operands.at[k]);
  }
  qo_arena_clear(&trace->arena);
}
