#include "lib/debug/diff/diff.h"

#include "lib/debug/diff/report.h"
#include "lib/support/file.h"
#include "lib/support/printable.h"
#include "lib/support/processors.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

// Each holds a few copies of one tensor, and more would only wait for the disk.
enum { MAX_THREADS = 8 };

typedef struct {
  qo_diff_report *report;
  _Atomic int64_t next;
} layer_queue;

static void *measure_queued_layers(void *argument) {
  layer_queue *queue = argument;
  for (int64_t i; (i = queue->next++) < queue->report->layers.count;)
    if (queue->report->layers.at[i].status == QO_LAYER_COMPARED)
      qo_diff_measure(queue->report, &queue->report->layers.at[i]);
  return NULL;
}

static void measure_layers(qo_diff_report *report) {
  layer_queue queue = {.report = report};
  pthread_t threads[MAX_THREADS];
  int64_t started = 0, wanted = QO_MIN(qo_processor_count(), MAX_THREADS) - 1;
  while (started < wanted &&
         !pthread_create(&threads[started], NULL, measure_queued_layers, &queue))
    ++started;
  measure_queued_layers(&queue);
  while (started > 0) pthread_join(threads[--started], NULL);
}

// Returns the number of faulty layers.
static int64_t print_problems(qo_diff_report *report) {
  for (int64_t i = 0; i < report->warnings.count; ++i)
    fprintf(stderr, "quant-diff: warning: %s\n",
            qo_printable(&report->arena, report->warnings.at[i]));
  int64_t faulty = 0;
  for (int64_t i = 0; i < report->layers.count; ++i) {
    const qo_diff_layer *layer = &report->layers.at[i];
    faulty += layer->status == QO_LAYER_FAULTY;
    if (layer->problem)
      fprintf(stderr, "quant-diff: %s: %s\n",
              layer->status == QO_LAYER_FAULTY ? "error" : "warning",
              qo_printable(&report->arena, layer->problem));
  }
  return faulty;
}

static bool present(const qo_diff_report *report, qo_error *error) {
  const qo_diff_options *options = report->options;
  if (options->html_path && !qo_diff_write_page(report, options->html_path, error)) return false;
  if (qo_str_eq(options->html_path, "-")) return true;
  if (options->json) {
    char *json = qo_diff_json(report, false);
    if (!json) return qo_fail(error, "out of memory");
    puts(json);
    free(json);
  } else {
    qo_diff_print_table(report, stdout);
  }
  return qo_flush_stdout(error);
}

static bool check_floor(const qo_diff_report *report, qo_error *error) {
  const qo_diff_layer *named = NULL;
  int64_t below = 0;
  for (int64_t i = 0; i < report->ranking.count; ++i) {
    const qo_diff_layer *layer = report->ranking.at[i];
    if (qo_metrics_sqnr(&layer->total) >= report->options->min_sqnr) continue;
    ++below;
    if (!named || (report->knows_order && layer->position < named->position)) named = layer;
  }
  if (!named) return true;
  return qo_fail(error, "%" PRId64 " of %" PRId64 " layers %s below %g dB, %s '%s' with %.1f dB",
                 below, report->ranking.count, below == 1 ? "is" : "are", report->options->min_sqnr,
                 report->knows_order ? "starting at" : "such as", named->label,
                 qo_metrics_sqnr(&named->total));
}

static bool compare(qo_diff_report *report, qo_error *error) {
  if (!(report->options->models ? qo_diff_run_models : qo_diff_pair)(report, error)) return false;
  if (!report->options->models) measure_layers(report);
  for (int64_t i = 0; i < report->layers.count; ++i)
    if (report->layers.at[i].failed_to_export)
      return qo_fail(error, "%s", report->layers.at[i].problem);
  qo_diff_diagnose(report);
  int64_t faulty = print_problems(report);
  if (!report->ranking.count && (report->options->html_path || !report->results.count))
    return qo_fail(error, "no layer could be compared");
  if (!present(report, error) || !qo_run_files_commit(report->files, error)) return false;
  if (faulty)
    return qo_fail(error, "the report lacks %" PRId64 " of %" PRId64 " layers", faulty,
                   report->layers.count);
  return check_floor(report, error);
}

bool qo_diff_run(const qo_diff_options *options, qo_error *error) {
  qo_diff_report report = {.options = options, .files = qo_run_files_begin(NULL)};
  bool ok = compare(&report, error);
  for (int64_t i = 0; i < report.layers.count; ++i) qo_arena_clear(&report.layers.at[i].arena);
  qo_run_files_end(report.files);
  qo_arena_clear(&report.arena);
  return ok;
}
