// Passes and pipelines that a table row defines.
#include "lib/bridge/internal.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassRegistry.h"

namespace qo {
namespace {

using ErrorHandler = function_ref<LogicalResult(const Twine &)>;

// MLIR only shows and prints these. Its own parser would drop the quotes that keep a comma in a
// path.
using Options = std::vector<std::unique_ptr<detail::PassOptions::Option<std::string>>>;
template <typename Option, typename Owner>
Options declareOptions(Owner &owner, const qo_bridge_pass &pass) {
  Options options;
  for (const qo_bridge_option &row : rows(pass.options))
    options.push_back(std::make_unique<Option>(
        owner, row.name, llvm::cl::desc(row.help), llvm::cl::value_desc(row.placeholder),
        llvm::cl::init(std::string(row.default_value)),
        row.may_be_bare ? llvm::cl::ValueOptional : llvm::cl::ValueRequired));
  return options;
}

void askForLocations(const qo_bridge_pass &pass) {
  if (!pass.prints_locations) return;
  llvm::cl::Option *locations = llvm::cl::getRegisteredOptions().lookup("mlir-print-debuginfo");
  if (locations && !locations->getNumOccurrences())
    locations->addOccurrence(0, locations->ArgStr, "true");
}

class TablePass final : public Pass {
public:
  TablePass(const qo_bridge_pass &row, std::string text)
      : Pass(idOf(row.def), StringRef(row.anchor ? row.anchor : "builtin.module")), row(row),
        text(std::move(text)), options(declareOptions<Option<std::string>>(*this, row)) {}

  StringRef getName() const final { return row.name; }
  StringRef getArgument() const final { return row.argument; }
  StringRef getDescription() const final { return row.summary; }

  void getDependentDialects(DialectRegistry &dependencies) const final {
    for (int64_t next = 0; const char *name = hooks->next_needed_dialect(row.def, &next);)
      addDialect(dependencies, name);
  }

  LogicalResult initializeOptions(StringRef given, ErrorHandler report) final {
    text = given.trim().str();
    Arena arena;
    qo_error error;
    const char *const *values = hooks->check_options(&arena, row.def, text.c_str(), &error);
    if (!values) return report(error.message);
    askForLocations(row);
    for (auto [index, option] : llvm::enumerate(options))
      if (values[index]) option->addOccurrence(0, option->ArgStr, values[index]);
    return success();
  }

  using Pass::runPipeline;
  // By their anchor and text. They outlast a run, since -mlir-timing knows a pass by its address.
  llvm::StringMap<std::unique_ptr<PassManager>> pipelines;

private:
  friend struct Watcher;
  using Pass::canScheduleOn;
  bool canScheduleOn(RegisteredOperationName op) const final {
    return op.getStringRef() == getOpName();
  }
  std::unique_ptr<Pass> clonePass() const final { return std::make_unique<TablePass>(row, text); }
  void runOnOperation() final {
    if (!hooks->run_pass(row.def, text.c_str(), this, wrap(getOperation()))) signalPassFailure();
  }

  qo_bridge_pass row;
  std::string text; // Of the options.
  Options options;
};

struct Watcher final : PassInstrumentation {
  explicit Watcher(qo_pass_watch *watch) : watch(watch) {}
  ~Watcher() final { watch->destroy(watch); }
  void runBeforePass(Pass *pass, Operation *op) final { tell(QO_PASS_BEGINS, pass, op); }
  void runAfterPass(Pass *pass, Operation *op) final { tell(QO_PASS_ENDED, pass, op); }
  void runAfterPassFailed(Pass *pass, Operation *op) final { tell(QO_PASS_FAILED, pass, op); }
  void tell(qo_pass_event event, Pass *pass, Operation *op) {
    auto *ours = dynamic_cast<TablePass *>(pass);
    std::string text;
    llvm::raw_string_ostream stream(text);
    if (ours)
      stream << ours->row.name << (ours->text.empty() ? "" : "{" + ours->text + "}");
    else if (!pass->getArgument().empty())
      pass->printAsTextualPipeline(stream);
    if (!watch->tell(watch, event, wrap(op), ours ? ours->row.def : nullptr, text.c_str()))
      signalPassFailure(pass);
  }
  qo_pass_watch *watch;
};

LogicalResult addPasses(OpPassManager &manager, StringRef pipeline, ErrorHandler report) {
  hooks->prepare_pipelines();
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  return succeeded(parsePassPipeline(pipeline, manager, stream)) ? success() : report(complaint);
}

LogicalResult expandPipeline(const qo_bridge_pass &pass, OpPassManager &manager, StringRef text,
                             ErrorHandler report) {
  askForLocations(pass);
  Arena arena;
  qo_error error;
  const char *pipeline = hooks->expand_pipeline(&arena, pass.def, arena.copy(text), &error);
  return pipeline ? addPasses(manager, pipeline, report) : report(error.message);
}

} // namespace

void watchPasses(PassManager &manager, qo_pass_watch *watch) {
  if (watch) manager.addInstrumentation(std::make_unique<Watcher>(watch));
}

} // namespace qo

using namespace qo;

void qo_bridge_register_pass(qo_bridge_pass pass) {
  if (!pass.is_pipeline) return registerPass([=] { return std::make_unique<TablePass>(pass, ""); });
  registerPassPipeline(
      pass.argument, pass.summary,
      [pass](OpPassManager &manager, StringRef options, ErrorHandler report) {
        return expandPipeline(pass, manager, options, report);
      },
      [pass](function_ref<void(const detail::PassOptions &)> show) {
        detail::PassOptions owner;
        Options options = declareOptions<detail::PassOptions::Option<std::string>>(owner, pass);
        show(owner);
      });
}

bool qo_bridge_run_pipeline(void *pass, qo_pass_watch *watch, MlirOperation op,
                            const char *pipeline) {
  Operation *root = unwrap(op);
  auto report = [&](const Twine &message) { return emitError(root->getLoc(), message); };
  auto manager = std::make_unique<PassManager>(root->getName());
  watchPasses(*manager, watch);
  if (failed(addPasses(*manager, pipeline, report))) return false;
  if (!pass) return succeeded(manager->run(root));
  auto *parent = static_cast<TablePass *>(pass);
  std::string key = (root->getName().getStringRef() + pipeline).str();
  auto kept = parent->pipelines.try_emplace(key, std::move(manager)).first;
  return succeeded(parent->runPipeline(*kept->second, root));
}
