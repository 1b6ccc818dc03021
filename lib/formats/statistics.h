// Files of calibration statistics, by the `id` of an aggregator op.
#ifndef QO_LIB_FORMATS_STATISTICS_H
#define QO_LIB_FORMATS_STATISTICS_H

#include "lib/formats/proto/statistics.pb-c.h"
#include "quant-opt/support.h"

// Start from {0}. Everything lives in the arena that is passed along with it.
typedef struct {
  QO_LIST(struct qo_statistics_entry) entries;
  bool is_sorted;
  bool has_normalized_layers; // See statistics.proto.
} qo_statistics_map;

// Borrows `statistics`, which replaces any that `id` had.
void qo_statistics_set(qo_arena *arena, qo_statistics_map *map, const char *id,
                       Qo__CalibrationStatistics *statistics);
void qo_statistics_add_all(qo_arena *arena, qo_statistics_map *map,
                           const qo_statistics_map *others);
// NULL if `id` has none. The first call after a change sorts the map.
const Qo__CalibrationStatistics *qo_statistics_find(qo_statistics_map *map, const char *id);

// Adds the entries of a CalibrationStatisticsMap file.
bool qo_statistics_read(qo_arena *arena, const char *path, qo_statistics_map *map, qo_error *error);
// The bytes of such a file.
qo_string qo_statistics_encode(qo_arena *arena, qo_statistics_map *map);

#endif
