// Contexts: their data, their threads, and how they print diagnostics.
#include "lib/bridge/internal.h"

#include "mlir/IR/BuiltinDialect.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ThreadPool.h"

namespace qo {
namespace {

// A context has no room for its user's data, but its builtin dialect takes any interface.
struct ContextData final : DialectInterface::Base<ContextData> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ContextData)
  explicit ContextData(Dialect *dialect) : Base(dialect) {}
  ~ContextData() final {
    if (atEnd) atEnd();
  }
  static ContextData *find(MLIRContext *context) {
    return context->getLoadedDialect<BuiltinDialect>()->getRegisteredInterface<ContextData>();
  }
  static ContextData &of(MLIRContext *context) {
    if (!find(context)) context->getLoadedDialect<BuiltinDialect>()->addInterface<ContextData>();
    return *find(context);
  }
  void *data = nullptr;
  bool isSerial = false;
  std::function<void()> atEnd;
  std::unique_ptr<llvm::DefaultThreadPool> threads;
};

void makeSerial(MLIRContext &context) {
  context.disableMultithreading();
  ContextData::of(&context).isSerial = true;
}

struct Loan final : DialectExtension<Loan, BuiltinDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Loan)
  Loan(void *data, bool isSerial, std::function<void()> atEnd)
      : data(data), isSerial(isSerial), atEnd(std::move(atEnd)) {}
  void apply(MLIRContext *context, BuiltinDialect *) const final {
    ContextData::of(context).data = data;
    ContextData::of(context).atEnd = atEnd;
    if (isSerial) makeSerial(*context);
  }
  void *data;
  bool isSerial;
  std::function<void()> atEnd;
};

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

// False for a diagnostic that MLIR's printer is to show.
bool printWithoutSource(Diagnostic &diagnostic) {
  if (diagnostic.getSeverity() != DiagnosticSeverity::Error) return false;
  auto fused = dyn_cast<FusedLocWith<UnitAttr>>(diagnostic.getLocation());
  auto file = fused && fused.getLocations().size() == 1
                  ? dyn_cast<FileLineColLoc>(fused.getLocations().front())
                  : FileLineColLoc();
  if (!file && !isa<UnknownLoc>(diagnostic.getLocation())) return false;
  raw_ostream &out = llvm::errs();
  if (file) out << file.getFilename().getValue();
  if (file && file.getLine()) out << ":" << file.getLine() << ":" << file.getColumn();
  out << (file ? ": " : "") << "error: " << diagnostic << "\n";
  return true;
}

MlirContext withDiagnostics(MLIRContext *context) {
  context->printOpOnDiagnostic(false);
  context->getDiagEngine().registerHandler(
      [printer = std::shared_ptr<DiagnosticPrinter>()](Diagnostic &diagnostic) mutable {
        if (printWithoutSource(diagnostic)) return success();
        if (!printer) printer = std::make_shared<DiagnosticPrinter>();
        printer->handler.emitDiagnostic(diagnostic);
        return success();
      });
  return wrap(context);
}

} // namespace

void lendContextData(DialectRegistry &registry, MlirContext lender, bool areSerial,
                     std::function<void()> atEnd) {
  registry.addExtension(TypeID::get<Loan>(), std::make_unique<Loan>(qo_bridge_context_data(lender),
                                                                    areSerial, std::move(atEnd)));
}

bool isSerial(MLIRContext &context) {
  ContextData *found = ContextData::find(&context);
  return found && found->isSerial;
}

void limitThreads(MLIRContext &context, int64_t count) {
  if (isSerial(context)) context.disableMultithreading();
  if (context.getNumThreads() <= count) return;
  context.disableMultithreading();
  auto &threads = ContextData::of(&context).threads;
  threads = std::make_unique<llvm::DefaultThreadPool>(
      llvm::hardware_concurrency(static_cast<unsigned>(count)));
  context.setThreadPool(*threads);
}

} // namespace qo

using namespace qo;

MlirContext qo_bridge_create_context(int64_t max_threads) {
  auto *context = new MLIRContext(registry());
  limitThreads(*context, max_threads);
  return withDiagnostics(context);
}

MlirContext qo_bridge_create_serial_context(void) {
  auto *context = new MLIRContext(registry(), MLIRContext::Threading::DISABLED);
  makeSerial(*context);
  return withDiagnostics(context);
}

void qo_bridge_set_context_data(MlirContext context, void *data, void (*destroy)(void *)) {
  ContextData::of(unwrap(context)).data = data;
  ContextData::of(unwrap(context)).atEnd = [=] { destroy(data); };
}

void *qo_bridge_context_data(MlirContext context) {
  ContextData *found = ContextData::find(unwrap(context));
  return found ? found->data : nullptr;
}
