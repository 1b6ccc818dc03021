#include "lib/driver/opt_files.h"

#include "lib/exec/dataset.h"
#include "lib/ir/files.h"
#include "lib/ir/registry.h"

#include <string.h>

// MLIR reads or writes these itself, and has no way to ask for them.
static const struct {
  const char *flag, *role;
  bool (*add)(qo_run_files *files, const char *path, const char *role, qo_error *error);
} mlir_files[] = {
    {"irdl-file", "a dialect", qo_run_files_add_input},
    {"load-dialect-plugin", "a plugin", qo_run_files_add_input},
    {"info-output-file", "the timings", qo_run_files_reserve},
    {"log-actions-to", "the log of actions", qo_run_files_reserve},
    {"mlir-generate-reproducer", "MLIR's reproducer", qo_run_files_reserve},
    {"mlir-pass-pipeline-crash-reproducer", "the reproducer of a crash", qo_run_files_reserve},
    {"profile-actions-to", "the profile of actions", qo_run_files_reserve},
    {"remarks-output-file", "the remarks", qo_run_files_reserve},
};

// The value that `argument`, or else the `next` one, gives to `flag`, or NULL.
static const char *value_of(const char *argument, const char *next, const char *flag) {
  const char *name = argument + strspn(argument, "-");
  if (name == argument || !qo_str_starts_with(name, flag)) return NULL;
  const char *rest = name + strlen(flag);
  if (*rest == '=') return rest + 1;
  return *rest ? NULL : next;
}

static bool add_argument(qo_run_files *files, const char *argument, const char *next,
                         qo_error *error) {
  if (argument[0] == '@')
    return qo_run_files_add_input(files, argument + 1, "a list of flags", error);
  for (int64_t i = 0; i < QO_COUNT(mlir_files); ++i) {
    const char *path = value_of(argument, next, mlir_files[i].flag);
    if (path && *path) return mlir_files[i].add(files, path, mlir_files[i].role, error);
  }
  return true;
}

bool qo_add_command_line_files(MlirContext context, const char *input, int argc, char **argv,
                               qo_error *error) {
  qo_run_files *files = qo_context_files(context);
  if (!qo_run_files_add_input(files, input, QO_MODULE_ROLE, error) ||
      !qo_dataset_protect(files, qo_option_list(qo_flags(context), "numerics-input"), error))
    return false;
  const char *plugin;
  for (int64_t i = 0; (plugin = qo_registered_plugin(i)); ++i)
    if (!qo_run_files_add_input(files, plugin, "a plugin", error)) return false;
  for (int i = 1; i < argc; ++i)
    if (!add_argument(files, argv[i], i + 1 < argc ? argv[i + 1] : NULL, error)) return false;
  return true;
}
