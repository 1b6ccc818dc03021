#include "dialects/tf/outputs.h"

#include "lib/support/file.h"

#include <libgen.h>
#include <sys/stat.h>

qo_tf_path qo_tf_redirect(qo_eval *e, qo_arena *arena, const char *path) {
  const char *folder = qo_eval_log_dir(e), *name = basename(qo_arena_printf(arena, "%s", path));
  if (!folder)
    folder = dirname(qo_arena_printf(arena, "%s", path));
  else if (qo_str_eq(name, ".."))
    name = ".";
  return (qo_tf_path){folder, name, qo_path_in(arena, folder, name)};
}

bool qo_tf_check_replaceable(const char *path, qo_error *error) {
  struct stat status;
  if (lstat(path, &status) != 0) return true;
  if (!S_ISREG(status.st_mode))
    return qo_fail(error, "will not replace '%s', which is no regular file", path);
  return qo_str_ends_with(path, ".pb") ||
         qo_fail(error, "will not replace '%s', whose name does not end in .pb", path);
}
