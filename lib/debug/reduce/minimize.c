#include "lib/debug/reduce/minimize.h"

#include <stdlib.h>
#include <string.h>

// False if they were all gone already.
static bool drop_run(bool *is_kept, int64_t first, int64_t end) {
  bool has_dropped = false;
  for (int64_t i = first; i < end; ++i) {
    has_dropped |= is_kept[i];
    is_kept[i] = false;
  }
  return has_dropped;
}

bool qo_minimize(int64_t count, qo_subset_test *still_fails, void *data) {
  bool *is_kept = qo_alloc(count, sizeof(bool)), *trial = qo_alloc(count, sizeof(bool));
  for (int64_t i = 0; i < count; ++i) is_kept[i] = true;
  bool has_shrunk = false;
  for (int64_t length = count; length > 0; length = length == 1 ? 0 : (length + 1) / 2)
    // Users go before what they use.
    for (int64_t end = count; end > 0; end -= length) {
      memcpy(trial, is_kept, (size_t)count * sizeof(bool));
      int64_t first = QO_MAX(end - length, 0);
      if (!drop_run(trial, first, end) || !still_fails(data, trial)) continue;
      drop_run(is_kept, first, end);
      has_shrunk = true;
    }
  free(is_kept);
  free(trial);
  return has_shrunk;
}
