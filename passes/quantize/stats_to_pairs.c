// From calibrated ranges to qcast/dcast pairs (quantizer.h).
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/quantizer.h"

// qcast(stats(x)) -> qcast(x): a range from training outranks a calibrated one.
static void bypass_stats_of_qcasts(qo_builder *b, MlirOperation func) {
  qo_ops qcasts = qo_collect(b->arena, func, QO_QCAST);
  for (int64_t i = 0; i < qcasts.count; ++i) {
    MlirOperation stats = qo_match(qo_operand(qcasts.at[i], 0), QO_STATS);
    if (!QO_IS_NULL(stats)) qo_set_operand(b, qcasts.at[i], 0, qo_operand(stats, 0));
  }
}

static bool has_one_range(MlirOperation op) {
  return qo_is(op, QO_STATS) && !qo_has_attr(op, "axisStats");
}

static void copy_range(qo_builder *b, MlirOperation from, MlirOperation to) {
  qo_set_attr(b, to, "layerStats", qo_attr(from, "layerStats"));
}

// Null if `op` has none, or several.
static MlirValue only_float_operand(MlirOperation op) {
  MlirValue found = {0};
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    if (!qo_is_float(qo_operand_type(op, i))) continue;
    if (!QO_IS_NULL(found)) return (MlirValue){0};
    found = qo_operand(op, i);
  }
  return found;
}

// The role of the same-scale op whose result `stats` describes, if it is one.
static qo_role role_before(qo_builder *b, const qo_quantizer *quantizer, MlirOperation stats) {
  MlirOperation op = qo_def(qo_operand(stats, 0));
  if (QO_IS_NULL(op) || !has_one_range(stats)) return QO_ROLE_NONE;
  return qo_facts_of(b, quantizer, op).role;
}

// stats_b(op(stats_a(x))) -> stats_a(op(stats_a(x))), for a same-scale op with one input
static void share_range_forward(qo_builder *b, const qo_quantizer *quantizer, MlirOperation stats) {
  MlirValue result = qo_operand(stats, 0);
  if (role_before(b, quantizer, stats) == QO_ROLE_NONE || !qo_has_one_use(result)) return;
  MlirOperation earlier = qo_def(only_float_operand(qo_def(result)));
  if (has_one_range(earlier)) copy_range(b, earlier, stats);
}

// stats_c(op(stats_a(x), stats_b(y))) -> stats_c(op(stats_c(x), stats_c(y)))
// Clipping before such an op is like clipping after it, but other users of `x` would notice.
static void share_range_backward(qo_builder *b, const qo_quantizer *quantizer, MlirOperation stats,
                                 qo_map *changed) {
  qo_role role = role_before(b, quantizer, stats);
  if (role == QO_ROLE_NONE || role == QO_ROLE_AVERAGE) return;
  MlirOperation op = qo_def(qo_operand(stats, 0));
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirOperation earlier = qo_def(qo_operand(op, i));
    if (!has_one_range(earlier) || qo_map_get(changed, earlier.ptr)) continue;
    if (!qo_has_one_use(qo_operand(op, i)) &&
        !qo_range_covers(qo_range_of_stats(stats), qo_range_of_stats(earlier)))
      continue;
    copy_range(b, stats, earlier);
    qo_map_set(b->arena, changed, earlier.ptr, earlier.ptr);
  }
}

void qo_convert_stats_to_pairs(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer,
                               int64_t bits) {
  qo_ops all = qo_collect(b->arena, func, QO_STATS);
  if (all.count == 0) return;
  bypass_stats_of_qcasts(b, func);
  qo_map changed = {0};
  for (int64_t i = 0; i < all.count; ++i) share_range_forward(b, quantizer, all.at[i]);
  for (int64_t i = all.count - 1; i >= 0; --i)
    share_range_backward(b, quantizer, all.at[i], &changed);

  for (int64_t i = 0; i < all.count; ++i) {
    MlirOperation stats = all.at[i];
    MlirValue x = qo_operand(stats, 0);
    qo_insert_before(b, stats);
    // As in TensorFlow, a type that comes from a later op starts where the value does.
    if (qo_map_get(&changed, stats.ptr)) qo_insert_after_value(b, x);
    if (qo_is_float(qo_type(x)) && !qo_is_unused(qo_result(stats, 0)))
      x = qo_build_pair(b, x, qo_type_for_stats(b, stats, bits), true);
    qo_replace(b, stats, x);
  }
}
