// Compares dumps or models layer by layer: all that quant-diff does.
#ifndef QO_LIB_DEBUG_DIFF_DIFF_H
#define QO_LIB_DEBUG_DIFF_DIFF_H

#include "lib/exec/dataset.h"

typedef struct {
  MlirContext context;
  const char *entry; // May be NULL.
  qo_dataset_source inputs;
  bool (*unpack)(MlirModule module); // Makes one that was read executable, or reports why not.
} qo_diff_models;

typedef struct {
  // Alone, a log directory whose layers each have a float and a quantized dump. With `other_dir`,
  // two runs of probes, of which the first is the reference.
  const char *dir, *other_dir;
  const qo_diff_models *models; // If set, those two are models, and are run.
  bool json;
  const char *html_path, *export_dir; // Either may be NULL.
  double min_sqnr;                    // -INFINITY for no floor.
  bool has_channel_axis;              // Otherwise the last axis holds the channels.
  int64_t channel_axis;
  bool allows_any_inputs; // Pairs dumps even if they are of different ones.
  int64_t max_dump_bytes;
} qo_diff_options;

// Prints the report to standard output, and what is wrong with single layers to standard error.
// Fails if a dump is faulty or a layer is below the floor, after it has reported all others.
// The message is empty if a diagnostic has said it all.
bool qo_diff_run(const qo_diff_options *options, qo_error *error);

#endif
