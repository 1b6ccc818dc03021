// Replaces each calibrated range with the one that causes the least error.
#include "dialects/quantfork/casts.h"
#include "lib/quant/range_search.h"
#include "passes/quantize/calibration_points.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/topics.h"
#include "passes/quantize/weighted_op.h"
#include "quant-opt/pass.h"

#include <math.h>

static void count_values(qo_workspace *ws, void *state, qo_sighting seen) {
  qo_tensor *weights = qo_error_weights(ws, seen.gradient);
  qo_count_values((qo_value_counts *)state + seen.fold, qo_tensor_data(seen.values),
                  weights ? qo_tensor_data(weights) : NULL, seen.values->count);
}

static void watch_value(qo_inquiry q, MlirValue value, MlirOperation reader) {
  if (qo_map_get(q.findings, qo_skip_stats(value).ptr)) return;
  qo_value_counts *counts = QO_NEW(q.arena, qo_value_counts, QO_FOLD_COUNT);
  qo_map_set(q.arena, q.findings, qo_skip_stats(value).ptr, counts);
  qo_study_watch(q.study,
                 (qo_watch){qo_probe_of(value, reader), count_values, counts,
                            .wants_gradient = q.weighs_errors, .wants_every_sample = true});
}

// By each value that has a range or is to get one: its counts in each fold.
void qo_spread_of_values(qo_inquiry q, MlirOperation module) {
  qo_ops all = qo_collect(q.b->arena, module, QO_STATS);
  for (int64_t i = 0; i < all.count; ++i) watch_value(q, qo_operand(all.at[i], 0), all.at[i]);
  qo_calibration_points points = qo_find_calibration_points(q.b, module, QO_CALIBRATE_MIN_MAX);
  for (int64_t i = 0; i < points.count; ++i) watch_value(q, points.at[i].value, points.at[i].layer);
}

// What an activation before `value` lets through. A range beyond its tightest bound would keep it
// from being idle.
static qo_range bounds_of(qo_builder *b, MlirValue value) {
  qo_range bounds = {-INFINITY, INFINITY};
  for (MlirOperation op = qo_def(value); !QO_IS_NULL(op);) {
    qo_description is = qo_describe(op);
    qo_range own = qo_is_layer_site(op) ? qo_layer_of(b, op).bounds : bounds;
    if (is.role == QO_ROLE_ACTIVATION) qo_tightest_bounds(b, op, &own);
    bounds = (qo_range){fmax(bounds.min, own.min), fmin(bounds.max, own.max)};
    bool has_one_source = is.role == QO_ROLE_ACTIVATION || is.role == QO_ROLE_COPY ||
                          is.role == QO_ROLE_MAXIMUM || qo_is(op, QO_STATS);
    op = has_one_source ? qo_def(qo_operand(op, is.input)) : (MlirOperation){0};
  }
  return bounds;
}

static bool run(qo_builder *b, MlirOperation module) {
  const qo_map *findings = qo_findings(b, module, qo_spread_of_values, "choosing ranges");
  qo_ops all = qo_collect(b->arena, module, QO_STATS);
  for (int64_t i = 0; findings && i < all.count; ++i) {
    MlirValue x = qo_operand(all.at[i], 0);
    const qo_value_counts *counts = qo_map_get(findings, qo_skip_stats(x).ptr);
    if (!counts || qo_has_attr(all.at[i], "axisStats")) continue;
    qo_range bounds = bounds_of(b, x), range;
    if (qo_search_range(&counts[QO_FITTING], &counts[QO_HELD_OUT], UINT8_MAX, bounds, &range))
      qo_set_stats_range(b, all.at[i], range);
    if (qo_search_range(&counts[QO_FITTING], &counts[QO_HELD_OUT], UINT16_MAX, bounds, &range))
      qo_set_attr(b, all.at[i], QO_WIDE_RANGE_ATTR, qo_range_attr(b->context, range));
  }
  return findings;
}

const qo_pass_def qo_choose_ranges_pass = {
    .name = "quant-choose-ranges",
    .summary = "Give each calibrated value the range that causes the least error",
    .description =
        "Run it on the ranges of `MIN_MAX`. It weighs the error of rounding against that of "
        "clipping, on the data and on the larger values that the spread of the samples' extremes "
        "leads one to expect. So a range may shrink past rare outliers, or grow where few values "
        "were seen. Gradients tell which errors reach the results. It shrinks only if that also "
        "helps on the held-out samples.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_DATA_OPTIONS),
    .run = run,
};
