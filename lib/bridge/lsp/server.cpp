#include "lib/bridge/lsp/server.h"

#include "lib/bridge/internal.h"

#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

bool qo_bridge_run_language_server(int argc, char **argv) {
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream &out) {
    out << "quant-lsp-server " QO_VERSION "\nMLIR " LLVM_VERSION_STRING "\n";
  });
  return succeeded(mlir::MlirLspServerMain(argc, argv, qo::registry()));
}
