#include "lib/ir/source_line.h"

#include <string.h>

bool qo_is_framework_file(const char *path) {
  static const char *const folders[] = {
      "-packages/tensorflow", "-packages/keras/", "-packages/tf_keras/",  "-packages/jax/",
      "-packages/flax/",      "-packages/absl/",  "tensorflow/python/",   "tensorflow/core/",
      "keras/src/",           "<frozen ",         "__autograph_generated"};
  QO_SCRATCH(arena);
  char *slashed = qo_arena_printf(&arena, "%s", path);
  for (char *c = slashed; (c = strchr(c, '\\'));) *c = '/';
  for (int64_t i = 0; i < QO_COUNT(folders); ++i)
    if (strstr(slashed, folders[i])) return true;
  return false;
}

// A position outside any name is that of the op in its own file. Locations share their parts.
static const char *find_line(qo_arena *arena, qo_map *seen, MlirLocation loc, bool is_named) {
  if (mlirLocationIsAFileLineColRange(loc)) {
    const char *file = mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(loc)).data;
    int line = mlirLocationFileLineColRangeGetStartLine(loc); // 0 in a binary model file.
    if (!is_named || line == 0 || qo_is_framework_file(file)) return NULL;
    return qo_arena_printf(arena, "%s:%d", file, line);
  }
  if (!qo_map_add(arena, seen, loc.ptr)) return NULL;
  if (mlirLocationIsAName(loc))
    return find_line(arena, seen, mlirLocationNameGetChildLoc(loc), true);
  qo_locs parts = qo_fused_locs(arena, loc);
  MlirLocation call[2];
  if (mlirLocationIsACallSite(loc)) {
    call[0] = mlirLocationCallSiteGetCallee(loc);
    call[1] = mlirLocationCallSiteGetCaller(loc);
    parts = (qo_locs){call, QO_COUNT(call)};
  }
  const char *line = NULL;
  for (int64_t i = 0; i < parts.count && !line; ++i)
    line = find_line(arena, seen, parts.at[i], is_named);
  return line;
}

const char *qo_source_line(qo_arena *arena, MlirLocation loc) {
  return find_line(arena, &(qo_map){0}, loc, false);
}
