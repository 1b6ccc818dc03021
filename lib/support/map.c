#include "quant-opt/support.h"

struct qo_map_entry {
  const void *key;
  void *value;
};

// The entry of `key`, or the free one where it belongs. The table is never more than half full.
static struct qo_map_entry *find_entry(const qo_map *map, const void *key) {
  uint64_t mask = (uint64_t)map->capacity - 1;
  uint64_t slot = ((uint64_t)(uintptr_t)key * 0x9E3779B97F4A7C15U) >> 32;
  while (map->entries[slot & mask].key && map->entries[slot & mask].key != key) ++slot;
  return &map->entries[slot & mask];
}

void *qo_map_get(const qo_map *map, const void *key) {
  return map->capacity ? find_entry(map, key)->value : NULL;
}

void qo_map_set(qo_arena *arena, qo_map *map, const void *key, void *value) {
  if (2 * map->count >= map->capacity) {
    qo_map old = *map;
    map->capacity = QO_MAX(2 * old.capacity, 16);
    map->entries = QO_NEW(arena, struct qo_map_entry, map->capacity);
    for (int64_t i = 0; i < old.capacity; ++i)
      if (old.entries[i].key) *find_entry(map, old.entries[i].key) = old.entries[i];
  }
  struct qo_map_entry *entry = find_entry(map, key);
  if (!entry->key) ++map->count;
  *entry = (struct qo_map_entry){key, value};
}

bool qo_map_add(qo_arena *arena, qo_map *set, const void *key) {
  if (qo_map_get(set, key)) return false;
  qo_map_set(arena, set, key, (void *)key);
  return true;
}

void *qo_map_slot(qo_arena *arena, qo_map *map, const void *key, size_t size) {
  void *slot = qo_map_get(map, key);
  if (!slot) qo_map_set(arena, map, key, slot = qo_arena_alloc(arena, 1, size));
  return slot;
}
