#include "lib/formats/statistics.h"

#include "lib/formats/proto.h"

#include <stdlib.h>
#include <string.h>

typedef Qo__CalibrationStatisticsMap__StatisticsEntry proto_entry;

typedef struct qo_statistics_entry {
  char *id;
  Qo__CalibrationStatistics *statistics;
  int64_t position; // Of two entries with one id, the later wins.
} entry;

void qo_statistics_set(qo_arena *arena, qo_statistics_map *map, const char *id,
                       Qo__CalibrationStatistics *statistics) {
  QO_PUSH(arena, &map->entries,
          (entry){qo_arena_printf(arena, "%s", id), statistics, map->entries.count});
  map->is_sorted = false;
}

void qo_statistics_add_all(qo_arena *arena, qo_statistics_map *map,
                           const qo_statistics_map *others) {
  for (int64_t i = 0; i < others->entries.count; ++i)
    qo_statistics_set(arena, map, others->entries.at[i].id, others->entries.at[i].statistics);
}

static int compare_ids(const void *a, const void *b) {
  return strcmp(((const entry *)a)->id, ((const entry *)b)->id);
}

static int compare_entries(const void *a, const void *b) {
  int order = compare_ids(a, b);
  return order ? order : QO_COMPARE(((const entry *)a)->position, ((const entry *)b)->position);
}

static void sort_and_drop_replaced(qo_statistics_map *map) {
  if (map->is_sorted || !map->entries.count) return;
  entry *entries = map->entries.at;
  qsort(entries, (size_t)map->entries.count, sizeof *entries, compare_entries);
  int64_t last = -1;
  for (int64_t i = 0; i < map->entries.count; ++i) {
    if (last < 0 || compare_ids(&entries[last], &entries[i]) != 0) ++last;
    entries[last] = (entry){entries[i].id, entries[i].statistics, last};
  }
  map->entries.count = last + 1;
  map->is_sorted = true;
}

const Qo__CalibrationStatistics *qo_statistics_find(qo_statistics_map *map, const char *id) {
  if (!map->entries.count) return NULL;
  sort_and_drop_replaced(map);
  const entry *found = bsearch(&(entry){.id = (char *)id}, map->entries.at,
                               (size_t)map->entries.count, sizeof(entry), compare_ids);
  return found ? found->statistics : NULL;
}

bool qo_statistics_read(qo_arena *arena, const char *path, qo_statistics_map *map,
                        qo_error *error) {
  const Qo__CalibrationStatisticsMap *proto =
      qo_proto_read(arena, &qo__calibration_statistics_map__descriptor, path, error);
  for (size_t i = 0; proto && i < proto->n_statistics; ++i)
    qo_statistics_set(arena, map, proto->statistics[i]->key, proto->statistics[i]->value);
  if (proto && proto->has_normalized_layers) map->has_normalized_layers = true;
  return proto;
}

qo_string qo_statistics_encode(qo_arena *arena, qo_statistics_map *map) {
  sort_and_drop_replaced(map);
  Qo__CalibrationStatisticsMap proto = QO__CALIBRATION_STATISTICS_MAP__INIT;
  proto.has_normalized_layers = map->has_normalized_layers;
  proto.statistics = QO_NEW(arena, proto_entry *, map->entries.count);
  for (int64_t i = 0; i < map->entries.count; ++i) {
    proto_entry *pair = proto.statistics[proto.n_statistics++] =
        qo_proto_create(arena, &qo__calibration_statistics_map__statistics_entry__descriptor);
    pair->key = map->entries.at[i].id;
    pair->value = map->entries.at[i].statistics;
  }
  return qo_proto_encode(arena, &proto.base);
}
