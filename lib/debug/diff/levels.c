#include "lib/debug/diff/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void qo_level_set_add(qo_level_set *set, const float *values, int64_t count) {
  for (int64_t i = 0; i < count && set->count <= QO_MAX_LEVELS; ++i) {
    float value = values[i] + 0.0F; // Turns -0 into 0.
    uint32_t key;
    memcpy(&key, &value, sizeof key);
    key = ~key; // An empty slot then stands for a NaN.
    uint32_t slot = key * 0x9E3779B1U >> (32 - QO_LEVEL_SLOT_BITS);
    while (set->slots[slot] != key && set->slots[slot]) slot = (slot + 1) % QO_COUNT(set->slots);
    if (set->slots[slot] || !isfinite(value)) continue;
    set->slots[slot] = key;
    set->values[set->count++] = value;
  }
}

static int compare_floats(const void *a, const void *b) {
  return QO_COMPARE(*(const float *)a, *(const float *)b);
}

double qo_level_set_step(qo_level_set *set) {
  if (set->count < 2 || set->count > QO_MAX_LEVELS) return 0;
  qsort(set->values, (size_t)set->count, sizeof(float), compare_floats);
  double step = INFINITY;
  for (int64_t i = 1; i < set->count; ++i)
    step = fmin(step, (double)set->values[i] - set->values[i - 1]);
  return step;
}
