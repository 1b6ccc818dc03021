#include "lib/ir/suggestion.h"

#include "lib/bridge/help.h"

#include <string.h>

const char *qo_suggest_name(qo_arena *arena, const char *misspelt, const char *const *names) {
  const char *nearest = NULL;
  int64_t least = INT64_MAX, length = (int64_t)strlen(misspelt);
  for (; *names; ++names) {
    int64_t distance = qo_bridge_edit_distance(misspelt, *names);
    // Two swapped letters count as two edits. A part of a name is near it, however short.
    bool is_near = distance <= QO_MAX(2, length / 3) || strcasestr(*names, misspelt);
    if (!is_near || distance >= least) continue;
    nearest = *names;
    least = distance;
  }
  return nearest ? qo_arena_printf(arena, "; did you mean '%s'?", nearest) : "";
}
