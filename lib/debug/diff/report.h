// A comparison of dumps, and the steps that fill it in and present it.
#ifndef QO_LIB_DEBUG_DIFF_REPORT_H
#define QO_LIB_DEBUG_DIFF_REPORT_H

#include "lib/debug/diff/detail.h"
#include "lib/debug/diff/diff.h"
#include "lib/formats/proto/origin.pb-c.h"
#include "lib/quant/metrics.h"
#include "lib/support/run_files.h"
#include "quant-opt/dims.h"

#include <stdio.h>

// The reference (the float dump, or the first run), and what is compared with it.
enum { QO_EXPECTED, QO_ACTUAL, QO_SIDES };
#define QO_DIFF_BINS 96

typedef enum {
  QO_LAYER_COMPARED,
  QO_LAYER_SKIPPED, // There is nothing to compare, but the dumps are sound.
  QO_LAYER_FAULTY,
} qo_layer_status;

typedef struct {
  qo_arena arena; // For what is measured; each layer has its own, since they go on threads.

  // From pairing.
  const char *name; // Of the folder.
  const char *node_name, *func_name;
  const char *label; // The node name if there is one, else `name`.
  const char *paths[QO_SIDES];
  const char *inputs[QO_SIDES]; // Their fingerprints, or NULL.
  const Qo__LayerFacts *facts;  // Or NULL.
  bool is_result;               // Of the whole model, and so no layer.
  int64_t position;
  qo_layer_status status;
  const char *problem; // Why it was not compared.
  bool failed_to_export;

  // From measuring.
  int64_t samples;
  qo_dims shape; // Of the first sample.
  bool shape_varies;
  qo_metrics total, *channels;
  int64_t channel_count;
  qo_detail detail;
  int64_t levels; // Distinct actual values; 0 if they are too many to be quantized.
  double step;    // The least distance between two levels.
  int64_t clipped;
  double clipped_noise;
  int64_t *histograms[QO_SIDES]; // Over `histogram_range`, and only for the page.
  qo_range histogram_range;

  // From diagnosing.
  double median_channel_sqnr;
  int64_t worst_channel; // -1 if none has both signal and noise.
  QO_LIST(int64_t) outlier_channels;
  const char *cause_kind, *cause; // NULL unless the cause is clear.
} qo_diff_layer;

typedef struct {
  qo_arena arena;
  const qo_diff_options *options;
  qo_run_files *files;
  QO_LIST(const char *) warnings;           // About no single layer.
  QO_LIST(qo_diff_layer) layers;            // By position.
  bool knows_order;                         // Whether that is the order of execution.
  QO_LIST(const char *) unpaired[QO_SIDES]; // Of two runs, the probes that only one has.
  QO_LIST(const qo_diff_layer *) ranking;   // The layers that were compared, worst first.
  QO_LIST(const qo_diff_layer *) results;   // Those of the model that were compared.
} qo_diff_report;

// Finds the layers and their files.
bool qo_diff_pair(qo_diff_report *report, qo_error *error);
// Reads a layer's dumps, and exports them if asked to. A failure goes into the layer's status.
void qo_diff_measure(const qo_diff_report *report, qo_diff_layer *layer);
// Instead of those two, runs two models and measures the tensors that they have in common. Errors
// in a model are diagnostics, and leave the message empty.
bool qo_diff_run_models(qo_diff_report *report, qo_error *error);
// Looks for causes, and ranks the layers.
void qo_diff_diagnose(qo_diff_report *report);

// Up to axes of size 1.
bool qo_diff_shapes_agree(qo_dims a, qo_dims b);

// NULL if it is unknown.
static inline const char *qo_diff_source_line(const qo_diff_layer *layer) {
  return layer->facts && *layer->facts->source ? layer->facts->source : NULL;
}

static inline double qo_diff_clipped_share(const qo_diff_layer *layer) {
  return (double)layer->clipped / (double)QO_MAX(layer->total.count, 1);
}

static inline bool qo_diff_has_share(const qo_diff_layer *layer) {
  return layer->facts && layer->facts->has_error_share_case;
}

void qo_diff_print_table(const qo_diff_report *report, FILE *stream);
// The caller frees the text, which is ASCII. NULL without memory.
char *qo_diff_json(const qo_diff_report *report, bool with_charts);
bool qo_diff_write_page(const qo_diff_report *report, const char *path, qo_error *error);

#endif
