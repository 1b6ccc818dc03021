// Where two runs part ways.
//
// Values inside a rewritten layer differ for good reasons, such as weights that took in a factor.
// So the value to name is the first that an op of both runs gets in another form than before, on
// the way to the wrong result.
#include "lib/debug/numerics/tolerance.h"
#include "lib/debug/numerics/trace.h"
#include "lib/ir/internal.h"

// The runs of ops with one name and location, in order.
typedef struct {
  QO_LIST(const qo_traced *) values;
  int64_t taken;
} queue;

static queue *queue_of(qo_arena *arena, qo_map *queues, const qo_traced *value) {
  const void *key = qo_name_key(qo_name(value->op), qo_loc(value->op));
  queue *q = qo_map_get(queues, key);
  if (!q) qo_map_set(arena, queues, key, q = QO_NEW(arena, queue, 1));
  return q;
}

// The tensors that lead to `result`, back to those that the other run has too.
static qo_map find_suspects(qo_arena *arena, const qo_trace *trace, qo_tensor *result) {
  qo_map suspects = {0};
  qo_map_set(arena, &suspects, result, result);
  for (int64_t i = trace->values.count - 1; i >= 0; --i) {
    const qo_traced *value = trace->values.at[i];
    if (value->is_matched || !qo_map_get(&suspects, value->value.stored) ||
        qo_map_get(&trace->origins, value->value.stored) != value)
      continue;
    for (int64_t k = 0; k < value->operands.count; ++k)
      qo_map_set(arena, &suspects, value->operands.at[k], result);
  }
  return suspects;
}

// Whether the pass has swapped two operands, of which the one at `index` has also changed.
static bool is_swapped(qo_arena *arena, const qo_traced *old_run, const qo_traced *new_run,
                       int64_t index) {
  if (old_run->operands.count != 2) return false;
  qo_tensor *other = old_run->operands.at[1 - index], *now = new_run->operands.at[index];
  return other->dtype == now->dtype && now->dtype != QO_TUPLE &&
         !qo_describe_difference(arena, other, now);
}

static qo_divergence compare_operands(qo_arena *arena, const qo_trace *before,
                                      const qo_traced *old_run, const qo_traced *new_run) {
  if (old_run->operands.count != new_run->operands.count) return (qo_divergence){0};
  for (int64_t i = 0; i < old_run->operands.count; ++i) {
    const qo_traced *lost = qo_map_get(&before->origins, old_run->operands.at[i]);
    if (!lost || lost->is_matched || qo_is_constant_op(lost->op)) continue;
    int64_t place = is_swapped(arena, old_run, new_run, i) ? 1 - i : i;
    qo_tensor *now = new_run->operands.at[place];
    if (now->dtype == QO_TUPLE || !qo_dims_equal(now->shape, lost->value.real->shape)) continue;
    now = qo_compute(before->ws,
                     qo_real_values(before->ws, now, qo_operand_type(new_run->op, place)));
    const char *difference = now ? qo_describe_difference(arena, lost->value.real, now) : NULL;
    if (difference) return (qo_divergence){lost, difference};
  }
  return (qo_divergence){0};
}

qo_divergence qo_find_divergence(qo_arena *arena, const qo_trace *before, const qo_trace *after,
                                 qo_tensor *result) {
  qo_map queues = {0}, suspects = find_suspects(arena, after, result);
  for (int64_t i = 0; i < before->values.count; ++i) {
    queue *q = queue_of(arena, &queues, before->values.at[i]);
    QO_PUSH(arena, &q->values, before->values.at[i]);
  }
  for (int64_t i = 0; i < after->values.count; ++i) {
    const qo_traced *value = after->values.at[i];
    queue *q = queue_of(arena, &queues, value);
    if (q->taken == q->values.count) continue;
    const qo_traced *counterpart = q->values.at[q->taken++];
    if (value->is_matched || !qo_map_get(&suspects, value->value.stored)) continue;
    qo_divergence divergence = compare_operands(arena, before, counterpart, value);
    if (divergence.before) return divergence;
  }
  return (qo_divergence){0};
}
