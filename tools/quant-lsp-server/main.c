// quant-lsp-server: MLIR's language server, with our dialects and those of plugins.
#include "lib/bridge/lsp/server.h"
#include "lib/driver/plugin.h"
#include "lib/support/arguments.h"
#include "lib/support/tool.h"
#include "quant-opt/driver.h"

int main(int argc, char **argv) {
  qo_become_tool();
  qo_register_everything();
  qo_error error;
  if (!qo_load_plugins(&argc, argv, &error))
    return qo_command_fail(&(qo_command){.name = "quant-lsp-server"}, &error);
  return qo_bridge_run_language_server(argc, argv) ? 0 : 1;
}
