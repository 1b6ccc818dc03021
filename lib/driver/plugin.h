// --load-pass-plugin. MLIR's own flag wants C++, goes on when loading fails, and loads too late for
// the plugin's passes to get flags.
#ifndef QO_LIB_DRIVER_PLUGIN_H
#define QO_LIB_DRIVER_PLUGIN_H

#include "quant-opt/support.h"

// Loads each plugin that the arguments name, for good, and removes those arguments.
bool qo_load_plugins(int *argc, char **argv, qo_error *error);

#endif
