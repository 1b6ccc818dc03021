// Replaces each calibrated range with the one that causes the least error.
#include "dialects/quantfork/casts.h"
#include "lib/quant/range_search.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/study.h"
#include "passes/quantize/weighted_op.h"
#include "quant-opt/pass.h"

#include <math.h>

typedef struct {
  MlirOperation stats;
  qo_value_counts counts[QO_FOLD_COUNT];
} ranged_value;

static void count_values(qo_workspace *ws, void *state, qo_sighting seen) {
  ranged_value *value = state;
  qo_tensor *weights = qo_error_weights(ws, seen.gradient);
  qo_count_values(&value->counts[seen.fold], qo_tensor_data(seen.values),
                  weights ? qo_tensor_data(weights) : NULL, seen.values->count);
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
  qo_ops all = qo_collect(b->arena, module, QO_STATS);
  ranged_value *values = QO_NEW(b->arena, ranged_value, all.count);
  qo_study *study = qo_study_create(b, QO_WEIGHING_SAMPLES);
  for (int64_t i = 0; i < all.count; ++i) {
    if (qo_has_attr(all.at[i], "axisStats")) continue;
    qo_value_counts empty = {qo_range_of_stats(all.at[i])};
    values[i] = (ranged_value){all.at[i], {empty, empty}};
    qo_study_watch(study, all.at[i], 0, count_values, &values[i]);
  }
  if (!qo_study_run(study, module, "choosing ranges", INT64_MAX)) return false;
  for (int64_t i = 0; i < all.count; ++i) {
    const ranged_value *value = &values[i];
    if (QO_IS_NULL(value->stats)) continue;
    const qo_value_counts *fitting = &value->counts[QO_FITTING],
                          *held_out = &value->counts[QO_HELD_OUT];
    qo_range bounds = bounds_of(b, qo_operand(value->stats, 0));
    qo_set_stats_range(b, value->stats, qo_search_range(fitting, held_out, UINT8_MAX, bounds));
    qo_set_attr(b, value->stats, QO_WIDE_RANGE_ATTR,
                qo_range_attr(b->context, qo_search_range(fitting, held_out, UINT16_MAX, bounds)));
  }
  return true;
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
