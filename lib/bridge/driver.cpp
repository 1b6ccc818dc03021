// Contexts, reading modules, and mlir-opt's command line.
#include "quant-opt/driver.h"
#include "lib/bridge/internal.h"

#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"

using namespace qo;
namespace cl = llvm::cl;

namespace {

// MLIR's printer of diagnostics unregisters itself from its context when it dies, so it cannot be
// owned by the context that it serves. It gets one of its own, when there is something to print.
struct DiagnosticPrinter {
  struct Handler : SourceMgrDiagnosticHandler {
    using SourceMgrDiagnosticHandler::emitDiagnostic;
    using SourceMgrDiagnosticHandler::SourceMgrDiagnosticHandler;
  };
  MLIRContext context{MLIRContext::Threading::DISABLED};
  llvm::SourceMgr sources;
  Handler handler{sources, &context};
};

struct Flag : cl::list<std::string> {
  Flag(const qo_option_def &def, const char *placeholder)
      : list(StringRef(def.name), cl::desc(def.help), cl::value_desc(placeholder),
             cl::cat(category()),
             cl::callback([&def](const std::string &value) { qo_set_flag(&def, value.c_str()); }),
             def.kind == QO_OPTION_BOOL || def.may_be_bare ? cl::ValueOptional
                                                           : cl::ValueRequired) {}
  static cl::OptionCategory &category() {
    static cl::OptionCategory ours("quant-opt options");
    return ours;
  }
};

DialectRegistry &completeRegistry() {
  func::registerInlinerExtension(registry());
  return registry();
}

std::unique_ptr<llvm::MemoryBuffer> borrow(MlirStringRef bytes, const char *name) {
  return llvm::MemoryBuffer::getMemBuffer(unwrap(bytes), name);
}

} // namespace

MlirContext qo_context_create(void) {
  auto *context = new MLIRContext(completeRegistry());
  context->printOpOnDiagnostic(false);
  context->getDiagEngine().registerHandler(
      [printer = std::shared_ptr<DiagnosticPrinter>()](Diagnostic &diagnostic) mutable {
        if (!printer) printer = std::make_shared<DiagnosticPrinter>();
        printer->handler.emitDiagnostic(diagnostic);
        return success();
      });
  return wrap(context);
}

MlirModule qo_bridge_parse_module(MlirContext context, MlirStringRef bytes, const char *name) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(borrow(bytes, name), SMLoc());
  return wrap(parseSourceFile<ModuleOp>(sources, ParserConfig(unwrap(context))).release());
}

void qo_bridge_register_flag(const qo_option_def *def, const char *placeholder) {
  static std::vector<std::unique_ptr<Flag>> flags;
  flags.push_back(std::make_unique<Flag>(*def, placeholder));
}

void qo_bridge_register_command_line(void) { registerCLIOptions("quant-opt", completeRegistry()); }

qo_command_line qo_bridge_parse_command_line(int argc, char **argv) {
  llvm::setBugReportMsg("quant-opt crashed, which is a bug. Please report it with the input.\n");
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);
  cl::SetVersionPrinter(
      [](raw_ostream &out) { out << "quant-opt " QO_VERSION "\nMLIR " LLVM_VERSION_STRING "\n"; });
  static const std::pair<std::string, std::string> paths =
      parseCLIOptions(argc, argv, "Runs quantization passes on TensorFlow and StableHLO modules\n");
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  return {paths.first.c_str(), paths.second.c_str(),
          !config.shouldShowDialects() && !config.shouldListPasses()};
}

bool qo_bridge_run_opt(MlirStringRef bytes, const char *name, int descriptor, int *out_errno) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  LogicalResult result =
      MlirOptMain(out, borrow(bytes, name), registry(), MlirOptMainConfig::createFromCLOptions());
  out.flush();
  *out_errno = out.error().value();
  out.clear_error();
  return succeeded(result);
}
