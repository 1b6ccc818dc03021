// A folder of calibration statistics, with a fingerprint of what they were gathered from.
#ifndef QO_PASSES_QUANTIZE_SAVED_STATISTICS_H
#define QO_PASSES_QUANTIZE_SAVED_STATISTICS_H

#include "lib/formats/statistics.h"
#include "quant-opt/builder.h"

typedef struct {
  // The caller sets these.
  const char *folder;
  const char *model;          // From qo_take_model_fingerprint.
  const char *data;           // From qo_dataset_fingerprint, or NULL if no data is named.
  const char *method;         // Any text that tells the ways to gather statistics apart.
  const char *const *ids;     // Those that are wanted.
  bool has_normalized_layers; // Whether those are of such layers.

  qo_statistics_map map;
  bool is_reusable;  // If not, gather all that you need anew, and add it to `map`.
  const char *found; // What the folder held, as a phrase.
} qo_saved_statistics;

// The same with and without the ops that calibrate or dump.
const char *qo_model_fingerprint(qo_builder *b, MlirOperation module);
// What -quant-fingerprint-model noted, which is removed; else the module's own fingerprint.
const char *qo_take_model_fingerprint(qo_builder *b, MlirOperation module);

// Whether the folder's statistics are of normalized layers. Those of TensorFlow and of 0.1.0 are
// not, and their ids fit only a model that is cut into layers as it was then.
bool qo_saved_layers_are_normalized(qo_builder *b, const char *folder);

// Fills `map` with what belongs to this model and data. Without data it refuses another model's
// statistics, and trusts those that have no fingerprint. These two report their errors.
bool qo_saved_statistics_read(qo_builder *b, qo_saved_statistics *saved);
// Ends a calibration: writes `map` if it has changed, and says which happened.
bool qo_saved_statistics_finish(qo_builder *b, qo_saved_statistics *saved, bool has_changed);

#endif
