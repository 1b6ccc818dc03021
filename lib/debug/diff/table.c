// The report for a terminal. Names come last in a row, since they can be of any length.
#include "lib/debug/diff/report.h"
#include "lib/support/printable.h"

#include <inttypes.h>
#include <math.h>

#define ROW_FORMAT "%8s %9s %8s %10s %8s %7s%s  %-15s %s\n"

static const char *format_db(qo_arena *arena, double db) {
  // Zero, as a channel that became all zeros has, should not get a sign from rounding.
  return qo_arena_printf(arena, "%.1f", db > -0.05 && db < 0 ? 0 : db);
}

static bool has_shares(const qo_diff_report *report) {
  for (int64_t i = 0; i < report->ranking.count; ++i)
    if (qo_diff_has_share(report->ranking.at[i])) return true;
  return false;
}

static const char *format_share(qo_arena *arena, const qo_diff_layer *layer) {
  if (!qo_diff_has_share(layer)) return "      -";
  return qo_arena_printf(arena, "%6.1f%%", 100 * layer->facts->error_share);
}

static void print_row(qo_arena *arena, const qo_diff_layer *layer, bool with_share, FILE *stream) {
  const char *worst = "-";
  if (layer->worst_channel >= 0)
    worst =
        qo_arena_printf(arena, "%" PRId64 " (%s dB)", layer->worst_channel,
                        format_db(arena, qo_metrics_sqnr(&layer->channels[layer->worst_channel])));
  fprintf(stream, ROW_FORMAT, format_db(arena, qo_metrics_sqnr(&layer->total)),
          format_db(arena, layer->median_channel_sqnr),
          qo_arena_printf(arena, "%.5f", qo_metrics_cosine(&layer->total)),
          qo_arena_printf(arena, "%.4g", layer->total.max_error),
          qo_arena_printf(arena, "%.2f%%", 100 * qo_diff_clipped_share(layer)),
          isinf(layer->detail.sqnr) ? "-" : format_db(arena, layer->detail.sqnr),
          with_share ? format_share(arena, layer) : "", worst, qo_printable(arena, layer->label));
}

static void print_causes(qo_arena *arena, const qo_diff_report *report, FILE *stream) {
  const char *separator = "\n";
  for (int64_t i = 0; i < report->ranking.count; ++i) {
    const qo_diff_layer *layer = report->ranking.at[i];
    if (!layer->cause) continue;
    fprintf(stream, "%s%s: %s\n", separator, qo_printable(arena, layer->label), layer->cause);
    separator = "";
  }
}

// Of the worst layer, and of each that has a cause.
static void print_source_lines(qo_arena *arena, const qo_diff_report *report, FILE *stream) {
  const char *separator = "\n";
  for (int64_t i = 0; i < report->ranking.count; ++i) {
    const qo_diff_layer *layer = report->ranking.at[i];
    if (!qo_diff_source_line(layer) || (i > 0 && !layer->cause)) continue;
    fprintf(stream, "%s%s: makes %s\n", separator, qo_printable(arena, qo_diff_source_line(layer)),
            qo_printable(arena, layer->label));
    separator = "";
  }
}

static void print_summary_of_runs(qo_arena *arena, const qo_diff_report *report, FILE *stream) {
  const qo_diff_layer *first = NULL;
  for (int64_t i = 0; i < report->ranking.count; ++i) {
    const qo_diff_layer *layer = report->ranking.at[i];
    bool differs = layer->total.noise > 0 || layer->total.non_finite;
    if (differs && (!first || layer->position < first->position)) first = layer;
  }
  fprintf(stream,
          "\n%s compared: %" PRId64 "; only in the first run: %" PRId64
          "; only in the second: %" PRId64 "\n",
          report->options->models ? "tensors" : "probes", report->ranking.count,
          report->unpaired[QO_EXPECTED].count, report->unpaired[QO_ACTUAL].count);
  fprintf(stream, "first difference: %s\n", first ? qo_printable(arena, first->label) : "none");
}

void qo_diff_print_table(const qo_diff_report *report, FILE *stream) {
  qo_arena arena = {0};
  bool with_share = has_shares(report);
  fprintf(stream, ROW_FORMAT, "SQNR dB", "median ch", "cosine", "max error", "clipped", "detail",
          with_share ? "  share" : "", "worst channel", "layer");
  for (int64_t i = 0; i < report->ranking.count; ++i)
    print_row(&arena, report->ranking.at[i], with_share, stream);
  print_causes(&arena, report, stream);
  print_source_lines(&arena, report, stream);
  for (int64_t i = 0; i < report->results.count; ++i)
    fprintf(stream, "%send to end: %s has %s dB\n", i ? "" : "\n",
            qo_printable(&arena, report->results.at[i]->label),
            format_db(&arena, qo_metrics_sqnr(&report->results.at[i]->total)));
  if (report->options->other_dir) print_summary_of_runs(&arena, report, stream);
  qo_arena_clear(&arena);
}
