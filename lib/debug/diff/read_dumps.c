// Streams the two dumps of a layer into its measurement.
#include "lib/debug/diff/measure.h"
#include "lib/formats/dump.h"

#include <inttypes.h>

static bool fail_on_early_end(const qo_diff_layer *layer, qo_tensor *const last[QO_SIDES],
                              int64_t records, qo_error *error) {
  const char *shorter = layer->paths[last[QO_EXPECTED] ? QO_ACTUAL : QO_EXPECTED];
  const char *longer = layer->paths[last[QO_EXPECTED] ? QO_EXPECTED : QO_ACTUAL];
  if (!records) return qo_fail(error, "'%s' is empty: it holds no records", shorter);
  return qo_fail(
      error, "'%s' ends after %" PRId64 " record%s, but '%s' has more; run both on the same inputs",
      shorter, records, records == 1 ? "" : "s", longer);
}

static bool read_samples(qo_workspace *ws, qo_dump_reader *const readers[QO_SIDES],
                         qo_diff_layer *layer, qo_measurement *m, qo_error *error) {
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t records = 0;; ++records) {
    qo_tensor *tensors[QO_SIDES];
    for (int side = 0; side < QO_SIDES; ++side)
      if (!qo_dump_read(ws, readers[side], &tensors[side], error)) return false;
    if (!tensors[QO_EXPECTED] && !tensors[QO_ACTUAL]) return true;
    if (!tensors[QO_EXPECTED] || !tensors[QO_ACTUAL])
      return fail_on_early_end(layer, tensors, records, error);
    if (!qo_measurement_add(m, tensors)) return true;
    qo_scope_end(ws, scope);
  }
}

void qo_diff_measure(const qo_diff_report *report, qo_diff_layer *layer) {
  qo_arena scratch = {0};
  qo_workspace *ws = qo_workspace_create();
  qo_measurement *m = qo_measurement_begin(&scratch, ws, report, layer);
  do {
    qo_error error;
    qo_dump_reader *readers[QO_SIDES] = {0};
    bool ok = true;
    for (int side = 0; ok && side < QO_SIDES; ++side) {
      readers[side] = qo_dump_open(layer->paths[side], report->options->max_dump_bytes, &error);
      ok = readers[side];
    }
    if (!ok || !read_samples(ws, readers, layer, m, &error))
      qo_diff_leave_out(layer, QO_LAYER_FAULTY, error.message);
    for (int side = 0; side < QO_SIDES; ++side) qo_dump_close(readers[side]);
  } while (qo_measurement_end_reading(m));
  qo_workspace_destroy(ws);
  qo_arena_clear(&scratch);
}
