// The report as JSON, for --json and as the data of the page.
#include "lib/debug/diff/report.h"
#include "lib/support/printable.h"

#include <jansson.h>
#include <math.h>

// JSON has no infinity, and a number can still be compared with a floor.
static json_t *decibels(double db) { return json_real(fmax(-999, fmin(db, 999))); }

static json_t *text_or_null(qo_arena *arena, const char *text) {
  return text ? json_string(qo_valid_utf8(arena, text)) : json_null();
}

static json_t *integers(const int64_t *values, int64_t count) {
  json_t *array = json_array();
  for (int64_t i = 0; i < count; ++i) json_array_append_new(array, json_integer(values[i]));
  return array;
}

static json_t *range(qo_range values) { return json_pack("[ff]", values.min, values.max); }

static void put(json_t *object, const char *key, json_t *value) {
  json_object_set_new(object, key, value);
}

static void add_charts(json_t *object, const qo_diff_layer *layer) {
  put(object, "histogram",
      json_pack("{so so so}", "range", range(layer->histogram_range), "expected",
                integers(layer->histograms[QO_EXPECTED], QO_DIFF_BINS), "actual",
                integers(layer->histograms[QO_ACTUAL], QO_DIFF_BINS)));
  json_t *channels = json_array();
  for (int64_t c = 0; c < layer->channel_count; ++c) {
    const qo_metrics *channel = &layer->channels[c];
    json_array_append_new(channels,
                          json_pack("[ffffo]", channel->expected.min, channel->expected.max,
                                    channel->actual.min, channel->actual.max,
                                    decibels(qo_metrics_sqnr(channel))));
  }
  put(object, "channels", channels);
  json_t *weights = json_array();
  const Qo__LayerFacts *facts = layer->facts;
  for (size_t c = 0; facts && c < facts->n_weight_maxima; ++c)
    json_array_append_new(weights,
                          range((qo_range){facts->weight_minima[c], facts->weight_maxima[c]}));
  put(object, "weights", weights);
  put(object, "weight_scales", json_integer(facts ? facts->weight_scales : 0));
}

static json_t *describe_layer(qo_arena *arena, const qo_diff_layer *layer) {
  const qo_metrics *total = &layer->total;
  bool has_worst = layer->worst_channel >= 0;
  json_t *object = json_object();
  put(object, "name", text_or_null(arena, layer->name));
  put(object, "node_name", text_or_null(arena, layer->node_name));
  put(object, "func_name", text_or_null(arena, layer->func_name));
  put(object, "label", text_or_null(arena, layer->label));
  put(object, "position", json_integer(layer->position));
  put(object, "samples", json_integer(layer->samples));
  put(object, "shape", integers(layer->shape.at, layer->shape.count));
  put(object, "sqnr_db", decibels(qo_metrics_sqnr(total)));
  put(object, "error_share",
      qo_diff_has_share(layer) && isfinite(layer->facts->error_share)
          ? json_real(layer->facts->error_share)
          : json_null());
  put(object, "median_channel_sqnr_db", decibels(layer->median_channel_sqnr));
  put(object, "detail_sqnr_db", decibels(layer->detail.sqnr));
  put(object, "cosine", json_real(qo_metrics_cosine(total)));
  put(object, "max_error", json_real(total->max_error));
  put(object, "clipped_share", json_real(qo_diff_clipped_share(layer)));
  put(object, "non_finite", json_integer(total->non_finite));
  put(object, "expected_range", range(total->expected));
  put(object, "actual_range", range(total->actual));
  put(object, "levels_used", layer->levels ? json_integer(layer->levels) : json_null());
  put(object, "worst_channel", has_worst ? json_integer(layer->worst_channel) : json_null());
  put(object, "worst_channel_sqnr_db",
      has_worst ? decibels(qo_metrics_sqnr(&layer->channels[layer->worst_channel])) : json_null());
  put(object, "outlier_channels",
      integers(layer->outlier_channels.at, layer->outlier_channels.count));
  put(object, "cause_kind", text_or_null(arena, layer->cause_kind));
  put(object, "cause", text_or_null(arena, layer->cause));
  put(object, "source", text_or_null(arena, qo_diff_source_line(layer)));
  return object;
}

char *qo_diff_json(const qo_diff_report *report, bool with_charts) {
  qo_arena arena = {0};
  json_t *root = json_object(), *layers = json_array(), *problems = json_array();
  for (int64_t i = 0; i < report->ranking.count; ++i) {
    json_t *layer = describe_layer(&arena, report->ranking.at[i]);
    if (with_charts) add_charts(layer, report->ranking.at[i]);
    json_array_append_new(layers, layer);
  }
  for (int64_t i = 0; i < report->layers.count; ++i)
    if (report->layers.at[i].problem)
      json_array_append_new(problems, text_or_null(&arena, report->layers.at[i].problem));
  json_t *results = json_array();
  for (int64_t i = 0; i < report->results.count; ++i)
    json_array_append_new(results, describe_layer(&arena, report->results.at[i]));
  put(root, "layers", layers);
  put(root, "results", results);
  put(root, "execution_order_known", json_boolean(report->knows_order));
  put(root, "problems", problems);
  for (int side = 0; report->options->other_dir && side < QO_SIDES; ++side) {
    json_t *labels = json_array();
    for (int64_t i = 0; i < report->unpaired[side].count; ++i)
      json_array_append_new(labels, text_or_null(&arena, report->unpaired[side].at[i]));
    put(root, side == QO_EXPECTED ? "only_in_a" : "only_in_b", labels);
  }
  size_t layout =
      with_charts ? JSON_COMPACT | JSON_REAL_PRECISION(6) : JSON_INDENT(2) | JSON_REAL_PRECISION(9);
  char *text = json_dumps(root, layout | JSON_ENSURE_ASCII);
  json_decref(root);
  qo_arena_clear(&arena);
  return text;
}
