// MLIR's language server. It is compiled apart from the rest of the bridge, so that only the tool
// that calls it links with it.
#ifndef QO_LIB_BRIDGE_LSP_SERVER_H
#define QO_LIB_BRIDGE_LSP_SERVER_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Serves the registered dialects on standard input and output, until the client ends it. Exits on
// --help, --version and on a flag that it does not know.
bool qo_bridge_run_language_server(int argc, char **argv);

#ifdef __cplusplus
}
#endif
#endif
