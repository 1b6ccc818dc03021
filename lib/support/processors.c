#include "lib/support/processors.h"

#include "quant-opt/support.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Empty if the file cannot be read.
static char *read_text(qo_arena *arena, const char *folder, const char *name) {
  qo_string text = {0};
  qo_string_append(arena, &text, "", 0);
  FILE *file = fopen(qo_arena_printf(arena, "%s/%s", folder, name), "re");
  if (!file) return text.text;
  char chunk[4096];
  size_t size;
  do {
    size = fread(chunk, 1, sizeof chunk, file);
    qo_string_append(arena, &text, chunk, size);
  } while (size == sizeof chunk);
  fclose(file);
  return text.text;
}

static bool lists_cpu(qo_arena *arena, const char *controllers) {
  return strstr(qo_arena_printf(arena, ",%s,", controllers), ",cpu,");
}

// From lines of the form ID:CONTROLLERS:PATH, where version 2 lists no controller. NULL for none.
static const char *own_cgroup(qo_arena *arena, const char *proc, bool is_version_2) {
  char *lines = read_text(arena, proc, "cgroup");
  for (char *line; (line = strsep(&lines, "\n"));) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (line && (is_version_2 ? !*controllers : lists_cpu(arena, controllers))) return line;
  }
  return NULL;
}

// Without a quota, version 1 says -1 and version 2 says "max".
static int64_t quota_in(qo_arena *arena, const char *folder, bool is_version_2) {
  char *rest;
  int64_t time =
      strtoll(read_text(arena, folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us"), &rest, 10);
  if (time <= 0) return INT64_MAX;
  int64_t period =
      strtoll(is_version_2 ? rest : read_text(arena, folder, "cpu.cfs_period_us"), NULL, 10);
  return period > 0 ? (time - 1) / period + 1 : INT64_MAX;
}

// `line` is: ID PARENT DEVICE ROOT FOLDER OPTIONS... - TYPE SOURCE CONTROLLERS
static int64_t quota_under_mount(qo_arena *arena, const char *proc, char *line) {
  char *type = strstr(line, " - cgroup");
  if (!type) return INT64_MAX;
  bool is_version_2 = qo_str_starts_with(type, " - cgroup2 ");
  if (!is_version_2 && !lists_cpu(arena, strrchr(type, ' ') + 1)) return INT64_MAX;
  for (int i = 0; i < 3; ++i) strsep(&line, " ");
  const char *root = strsep(&line, " "), *mount = strsep(&line, " ");
  const char *cgroup = own_cgroup(arena, proc, is_version_2);
  if (!mount || !cgroup) return INT64_MAX;

  // A container's mount starts at its own cgroup.
  if (!qo_str_eq(root, "/")) cgroup = qo_str_starts_with(cgroup, root) ? cgroup + strlen(root) : "";
  char *folder = qo_arena_printf(arena, "%s%s", mount, cgroup), *below = folder + strlen(mount);
  int64_t least = INT64_MAX;
  for (char *end = below + strlen(below); end; end = strrchr(below, '/')) {
    *end = '\0';
    int64_t quota = quota_in(arena, folder, is_version_2);
    least = QO_MIN(least, quota);
  }
  return least;
}

int64_t qo_cpu_quota(const char *proc) {
  QO_SCRATCH(arena);
  int64_t least = INT64_MAX;
  char *lines = read_text(&arena, proc, "mountinfo");
  for (char *line; (line = strsep(&lines, "\n"));) {
    int64_t quota = quota_under_mount(&arena, proc, line);
    least = QO_MIN(least, quota);
  }
  return least;
}

static int64_t own_quota;
static void read_own_quota(void) { own_quota = qo_cpu_quota("/proc/self"); }

int64_t qo_processor_count(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_own_quota);
  cpu_set_t processors;
  int64_t count = sched_getaffinity(0, sizeof processors, &processors) ? 1 : CPU_COUNT(&processors);
  return QO_MIN(count, own_quota);
}
