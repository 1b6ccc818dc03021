// Names the cause of a layer's error where the measurements make it clear, and ranks the layers.
#include "lib/debug/diff/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// Outliers reach at least this many times as far as every other channel: they cost those 3 bits.
static const double OUTLIER_RATIO = 8;
// Sound 8-bit layers lie above this, so their errors need no explanation.
static const double HEALTHY_DB = 30;
// Below this the signal is lost, and the figure no longer tells how badly.
static const double LOST_DB = 3;
// A figure this far below the whole tensor's shows that something else carries its energy.
static const double HIDDEN_DB = 10;
// A tensor that spans this share of a range at most has lost 2 bits to it.
static const double SMALL_SHARE = 0.25;
enum { FEW_LEVELS = 32, FEW_LEVELS_IN_A_CHANNEL = 8, MAX_NAMED_CHANNELS = 8 };

typedef struct {
  double value;
  int64_t channel;
} channel_figure;

// Of the channels that hold any signal, smallest first.
typedef QO_LIST(channel_figure) channel_figures;

static int compare_figures(const void *a, const void *b) {
  const channel_figure *x = a, *y = b;
  return x->value != y->value ? QO_COMPARE(x->value, y->value) : QO_COMPARE(x->channel, y->channel);
}

static channel_figures sort_channels_by(qo_arena *arena, const qo_diff_layer *layer,
                                        double (*figure)(const qo_metrics *)) {
  channel_figures figures = {0};
  for (int64_t c = 0; c < layer->channel_count; ++c)
    if (layer->channels[c].signal > 0 || layer->channels[c].non_finite)
      QO_PUSH(arena, &figures, (channel_figure){figure(&layer->channels[c]), c});
  if (figures.count) qsort(figures.at, (size_t)figures.count, sizeof *figures.at, compare_figures);
  return figures;
}

static double median_of(channel_figures figures) {
  return figures.at[(figures.count - 1) / 2].value;
}

static double reach_of(const qo_metrics *channel) {
  return fmax(fabs(channel->expected.min), fabs(channel->expected.max));
}

static double span_of(const qo_metrics *channel) {
  return channel->expected.max - channel->expected.min;
}

// Outliers are a quarter of the channels at most, set off from the rest by a gap. Returns how many
// times as far they reach.
static double find_outliers(qo_arena *scratch, qo_diff_layer *layer) {
  channel_figures reaches = sort_channels_by(scratch, layer, reach_of);
  for (int64_t first = reaches.count - (reaches.count + 1) / 4; first < reaches.count; ++first) {
    double least = reaches.at[first].value, others = reaches.at[first - 1].value;
    if (others == 0 || least < OUTLIER_RATIO * others) continue;
    for (int64_t c = 0; c < layer->channel_count; ++c)
      if (reach_of(&layer->channels[c]) >= least)
        QO_PUSH(&layer->arena, &layer->outlier_channels, c);
    return reaches.at[reaches.count - 1].value / others;
  }
  return 1;
}

static bool hides_its_loss(const qo_diff_layer *layer) {
  return layer->detail.sqnr < qo_metrics_sqnr(&layer->total) - HIDDEN_DB;
}

// A few channels or values can carry the whole tensor's ratio while all others are lost.
static double worst_figure(const qo_diff_layer *layer) {
  double figure = fmin(qo_metrics_sqnr(&layer->total), layer->median_channel_sqnr);
  return hides_its_loss(layer) ? fmin(figure, layer->detail.sqnr) : figure;
}

// The distance between the levels of the result: as noted, or else as seen. It is 0 or tiny for a
// result that comes in float from its accumulator.
static double step_of(const qo_diff_layer *layer) {
  return layer->facts && layer->facts->result_scale > 0 ? layer->facts->result_scale : layer->step;
}

// Rounding alone makes a twelfth of a squared step for each value. Much more came from elsewhere.
static bool is_rounding(const qo_metrics *metrics, double step) {
  return step > 0 && metrics->noise <= step * step / 4 * (double)metrics->count;
}

//===--- Causes: each returns NULL unless it applies ------------------------------------------===//

static const char *blame_non_finite(qo_diff_layer *layer) {
  if (!layer->total.non_finite) return NULL;
  return qo_arena_printf(&layer->arena,
                         "a NaN or an infinity differs in %" PRId64 " of %" PRId64 " values",
                         layer->total.non_finite, layer->total.non_finite + layer->total.count);
}

// The channels with small weights fare clearly worse than the rest, and not by the result's
// rounding.
static const char *blame_weight_scale(qo_arena *scratch, qo_diff_layer *layer) {
  const Qo__LayerFacts *facts = layer->facts;
  if (!facts || facts->weight_scales != 1 ||
      (int64_t)facts->n_weight_maxima != layer->channel_count)
    return NULL;
  double *reaches = QO_NEW(scratch, double, layer->channel_count), largest = 0;
  for (int64_t c = 0; c < layer->channel_count; ++c) {
    reaches[c] = fmaxf(fabsf(facts->weight_minima[c]), fabsf(facts->weight_maxima[c]));
    largest = fmax(largest, reaches[c]);
  }
  qo_metrics small = {0}, large = {0};
  int64_t small_count = 0;
  for (int64_t c = 0; c < layer->channel_count; ++c) {
    bool is_small = reaches[c] * OUTLIER_RATIO <= largest;
    if (is_small) ++small_count;
    qo_metrics_merge(is_small ? &small : &large, &layer->channels[c]);
  }
  if (small_count * 4 < layer->channel_count && small.noise < large.noise) return NULL;
  double sqnr = qo_metrics_sqnr(&small);
  if (worst_figure(layer) >= HEALTHY_DB || sqnr > qo_metrics_sqnr(&large) - 2 * LOST_DB ||
      !small.count || is_rounding(&small, step_of(layer)))
    return NULL;
  return qo_arena_printf(&layer->arena,
                         "one weight scale for unlike channels: the weights of %" PRId64
                         " of %" PRId64
                         " reach an eighth of the largest, %.4g, or less, and those have %.1f dB",
                         small_count, layer->channel_count, largest, sqnr);
}

static const char *blame_large_values(qo_diff_layer *layer) {
  qo_detail detail = layer->detail;
  if (!hides_its_loss(layer) || detail.sqnr >= HEALTHY_DB - HIDDEN_DB) return NULL;
  if (fabs(detail.sqnr) < 0.05) detail.sqnr = 0; // Printed without a sign.
  if (detail.limit * OUTLIER_RATIO > reach_of(&layer->total))
    return qo_arena_printf(&layer->arena, "an offset carries the energy: what varies has %.1f dB",
                           detail.sqnr);
  return qo_arena_printf(&layer->arena,
                         "large values carry the energy: %.3g%% of them reach up to %.4g, and "
                         "those below %g have %.1f dB",
                         100 * detail.share_above, reach_of(&layer->total), detail.limit,
                         detail.sqnr);
}

// The widest layer whose result has the same step, or NULL.
static const qo_diff_layer *widest_with_step(const qo_diff_report *report, double step) {
  const qo_diff_layer *widest = NULL;
  for (int64_t i = 0; i < report->layers.count; ++i) {
    const qo_diff_layer *other = &report->layers.at[i];
    if (other->status == QO_LAYER_COMPARED && !other->is_result &&
        fabs(step_of(other) / step - 1) < 1e-4 &&
        (!widest || span_of(&other->total) > span_of(&widest->total)))
      widest = other;
  }
  return widest;
}

static const char *blame_shared_range(const qo_diff_report *report, qo_diff_layer *layer) {
  double step = step_of(layer), span = span_of(&layer->total);
  if (qo_metrics_sqnr(&layer->total) >= HEALTHY_DB || !is_rounding(&layer->total, step))
    return NULL;
  const qo_diff_layer *larger = widest_with_step(report, step);
  const Qo__LayerFacts *facts = layer->facts;
  const char *partner = NULL;
  if (larger && span <= SMALL_SHARE * span_of(&larger->total))
    partner = qo_arena_printf(&layer->arena, "%s", larger->label);
  else if (facts && *facts->join && span <= SMALL_SHARE * step * (double)facts->result_levels)
    partner = qo_arena_printf(&layer->arena, "through %s", facts->join);
  if (!partner) return NULL;
  return qo_arena_printf(
      &layer->arena,
      "shares its range with a larger tensor (%s), and spans only %.0f of its levels", partner,
      floor(span / step) + 1);
}

static const char *blame_outliers(qo_diff_layer *layer, double ratio) {
  int64_t count = layer->outlier_channels.count;
  bool others_suffer =
      layer->median_channel_sqnr < fmin(HEALTHY_DB, qo_metrics_sqnr(&layer->total) - LOST_DB);
  if (!count || !others_suffer) return NULL;
  qo_arena *arena = &layer->arena;
  qo_string text = {0};
  qo_string_printf(arena, &text, "outlier channel%s", count == 1 ? "" : "s");
  for (int64_t i = 0; i < count && i < MAX_NAMED_CHANNELS; ++i)
    qo_string_printf(arena, &text, "%s %" PRId64,
                     !i               ? ""
                     : i == count - 1 ? " and"
                                      : ",",
                     layer->outlier_channels.at[i]);
  if (count > MAX_NAMED_CHANNELS)
    qo_string_printf(arena, &text, " and %" PRId64 " more", count - MAX_NAMED_CHANNELS);
  qo_string_printf(arena, &text, " reach%s %.0f times as far as the rest, whose median is %.1f dB",
                   count == 1 ? "es" : "", ratio, layer->median_channel_sqnr);
  return text.text;
}

static const char *blame_clipping(qo_diff_layer *layer) {
  const qo_metrics *total = &layer->total;
  // Among a handful of values, any error in the largest looks like clipping.
  if (total->count <= FEW_LEVELS) return NULL;
  if (qo_metrics_sqnr(total) >= HEALTHY_DB || layer->clipped_noise < total->noise / 2) return NULL;
  return qo_arena_printf(&layer->arena,
                         "clipped range: %.3g%% of the values lie outside [%.4g, %.4g], in "
                         "[%.4g, %.4g], and make %.0f%% of the noise",
                         100 * qo_diff_clipped_share(layer), total->actual.min, total->actual.max,
                         total->expected.min, total->expected.max,
                         100 * layer->clipped_noise / total->noise);
}

static const char *blame_few_levels(qo_arena *scratch, qo_diff_layer *layer) {
  const qo_metrics *total = &layer->total;
  if (fmin(qo_metrics_sqnr(total), layer->median_channel_sqnr) >= HEALTHY_DB) return NULL;
  if (layer->levels == 1 && span_of(total) > 0)
    return qo_arena_printf(&layer->arena, "too few levels: every value became %g",
                           total->actual.min);
  if (!is_rounding(total, layer->step) || total->count < 4 * layer->levels) return NULL;
  if (layer->levels <= FEW_LEVELS)
    return qo_arena_printf(&layer->arena, "too few levels: only %" PRId64 " are used, %.4g apart",
                           layer->levels, layer->step);
  channel_figures spans = sort_channels_by(scratch, layer, span_of);
  double levels = spans.count ? floor(median_of(spans) / layer->step) + 1 : INFINITY;
  bool has_spread = total->count >= FEW_LEVELS_IN_A_CHANNEL * layer->channel_count;
  if (!has_spread || levels > (double)FEW_LEVELS_IN_A_CHANNEL) return NULL;
  return qo_arena_printf(&layer->arena,
                         "too few levels: the median channel spans %.0f of the %" PRId64 " in use",
                         levels, layer->levels);
}

static void suggest(qo_diff_layer *layer, const char *kind, const char *cause) {
  if (layer->cause || !cause) return;
  layer->cause_kind = kind;
  layer->cause = cause;
}

static void diagnose_layer(const qo_diff_report *report, qo_diff_layer *layer) {
  qo_arena scratch = {0};
  channel_figures sqnrs = sort_channels_by(&scratch, layer, qo_metrics_sqnr);
  layer->median_channel_sqnr = sqnrs.count ? median_of(sqnrs) : qo_metrics_sqnr(&layer->total);
  bool has_worst = layer->channel_count > 1 && sqnrs.count && sqnrs.at[0].value < INFINITY;
  layer->worst_channel = has_worst ? sqnrs.at[0].channel : -1;
  double outlier_ratio = find_outliers(&scratch, layer);

  suggest(layer, "non_finite", blame_non_finite(layer));
  suggest(layer, "weight_scale", blame_weight_scale(&scratch, layer));
  suggest(layer, "outlier_channels", blame_outliers(layer, outlier_ratio));
  suggest(layer, "shared_range", blame_shared_range(report, layer));
  suggest(layer, "large_values", blame_large_values(layer));
  suggest(layer, "clipped_range", blame_clipping(layer));
  suggest(layer, "few_levels", blame_few_levels(&scratch, layer));
  qo_arena_clear(&scratch);
}

//===--- Ranking ------------------------------------------------------------------------------===//

static double score_of(const qo_diff_layer *layer) {
  if (layer->total.non_finite) return -INFINITY;
  return fmax(worst_figure(layer), LOST_DB);
}

// One that a broken layer before it does not bring about.
static bool has_own_cause(const qo_diff_layer *layer) {
  return qo_str_index(layer->cause_kind, QO_NAMES("weight_scale", "outlier_channels",
                                                  "shared_range", "large_values")) >= 0;
}

// Layers that follow a broken one are lost too. Among equals, the likelier origin comes first.
static int compare_layers(const void *a, const void *b) {
  const qo_diff_layer *x = *(const qo_diff_layer *const *)a, *y = *(const qo_diff_layer *const *)b;
  int order = QO_COMPARE(score_of(x), score_of(y));
  if (!order) order = QO_COMPARE(has_own_cause(y), has_own_cause(x));
  if (!order) order = QO_COMPARE(!x->cause, !y->cause);
  return order ? order : QO_COMPARE(x->position, y->position);
}

void qo_diff_diagnose(qo_diff_report *report) {
  for (int64_t i = 0; i < report->layers.count; ++i) {
    qo_diff_layer *layer = &report->layers.at[i];
    if (layer->status != QO_LAYER_COMPARED) continue;
    diagnose_layer(report, layer);
    if (layer->is_result)
      QO_PUSH(&report->arena, &report->results, layer);
    else
      QO_PUSH(&report->arena, &report->ranking, layer);
  }
  if (report->ranking.count)
    qsort(report->ranking.at, (size_t)report->ranking.count, sizeof(qo_diff_layer *),
          compare_layers);
}
