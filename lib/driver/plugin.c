#include "lib/driver/plugin.h"

#include "lib/ir/registry.h"

#include <dlfcn.h>
#include <string.h>

static bool load(const char *path, qo_error *error) {
  // Without a slash, dlopen would search the system's folders but not the current one.
  qo_arena arena = {0};
  const char *file = qo_arena_printf(&arena, "%s%s", strchr(path, '/') ? "" : "./", path);
  bool is_loaded = dlopen(file, RTLD_NOW | RTLD_NOLOAD);
  void *plugin = dlopen(file, RTLD_NOW);
  qo_arena_clear(&arena);
  if (!plugin) return qo_fail(error, "cannot load the plugin '%s': %s", path, dlerror());
  void (*register_plugin)(void);
  *(void **)&register_plugin = dlsym(plugin, "qo_plugin_register");
  if (!register_plugin)
    return qo_fail(error, "'%s' is no quant-opt plugin: it lacks qo_plugin_register", path);
  if (is_loaded) return true;
  qo_offer_all_passes(); // It may name them to MLIR itself.
  register_plugin();
  qo_register_plugin(path);
  return true;
}

// What follows the name of a plugin flag, or NULL for another argument.
static const char *after_flag(const char *argument) {
  const char *const *names = QO_NAMES("load-pass-plugin", "load-dialect-plugin");
  const char *flag = argument + strspn(argument, "-");
  for (; flag != argument && *names; ++names)
    if (qo_str_starts_with(flag, *names) && strchr("=", flag[strlen(*names)]))
      return flag + strlen(*names);
  return NULL;
}

bool qo_load_plugins(int *argc, char **argv, qo_error *error) {
  int kept = 0;
  for (int i = 0; i < *argc; ++i) {
    const char *rest = after_flag(argv[i]);
    if (!rest)
      argv[kept++] = argv[i];
    else if (!*rest && i + 1 == *argc)
      return qo_fail(error, "%s needs the path of a plugin", argv[i]);
    else if (!load(*rest ? rest + 1 : argv[++i], error))
      return false;
  }
  *argc = kept;
  argv[kept] = NULL;
  return true;
}
