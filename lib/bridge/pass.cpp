// Passes and pipelines that a table row defines.
#include "lib/bridge/internal.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassRegistry.h"

namespace qo {
namespace {

using ErrorHandler = function_ref<LogicalResult(const Twine &)>;

// To MLIR every option is a string; lib/ir knows their kinds.
template <typename Option> class OptionTable {
public:
  template <typename Owner> OptionTable(Owner &owner, const qo_pass_def &def) {
    for (const qo_option_def &row : rows(def.options))
      options.push_back(std::make_unique<Option>(
          owner, row.name, llvm::cl::desc(row.help ? row.help : ""),
          llvm::cl::value_desc(qo_option_placeholder(&arena, &row)),
          llvm::cl::init(std::string(qo_option_default(&row))),
          row.kind == QO_OPTION_BOOL ? llvm::cl::ValueOptional : llvm::cl::ValueRequired));
  }

  SmallVector<const char *> values() const {
    SmallVector<const char *> texts;
    for (const auto &option : options)
      texts.push_back(option->hasValue() ? option->getValue().c_str() : nullptr);
    return texts;
  }

private:
  Arena arena;
  std::vector<std::unique_ptr<Option>> options;
};

class TablePass final : public Pass {
public:
  TablePass(const qo_pass_def &def, const char *argument)
      : Pass(idOf(&def), StringRef(def.anchor ? def.anchor : "builtin.module")), def(def),
        argument(argument), options(*this, def) {}

  StringRef getName() const final { return def.name; }
  StringRef getArgument() const final { return argument; }
  StringRef getDescription() const final { return def.summary; }

  void getDependentDialects(DialectRegistry &dependencies) const final {
    for (int64_t next = 0; const char *name = qo_next_needed_dialect(&def, &next);)
      addDialect(dependencies, name);
  }

  LogicalResult initializeOptions(StringRef text, ErrorHandler report) final {
    if (failed(Pass::initializeOptions(text, report))) return failure();
    qo_error error;
    return qo_check_options(&def, options.values().data(), &error) ? success()
                                                                   : report(error.message);
  }

  using Pass::runPipeline;

private:
  friend struct Watcher;
  using Pass::canScheduleOn;
  bool canScheduleOn(RegisteredOperationName op) const final {
    return op.getStringRef() == getOpName();
  }
  std::unique_ptr<Pass> clonePass() const final {
    return std::make_unique<TablePass>(def, argument);
  }
  void runOnOperation() final {
    if (!qo_run_pass(&def, options.values().data(), this, wrap(getOperation())))
      signalPassFailure();
  }

  const qo_pass_def &def;
  const char *argument;
  OptionTable<Option<std::string>> options;
};

struct Watcher final : PassInstrumentation {
  explicit Watcher(qo_pass_watch *watch) : watch(watch) {}
  ~Watcher() final { qo_pass_watch_destroy(watch); }
  void runBeforePass(Pass *pass, Operation *op) final { tell(QO_PASS_BEGINS, pass, op); }
  void runAfterPass(Pass *pass, Operation *op) final { tell(QO_PASS_ENDED, pass, op); }
  void runAfterPassFailed(Pass *pass, Operation *op) final { tell(QO_PASS_FAILED, pass, op); }
  void tell(qo_pass_event event, Pass *pass, Operation *op) {
    auto *ours = dynamic_cast<TablePass *>(pass);
    std::string text;
    llvm::raw_string_ostream stream(text);
    if (!ours && !pass->getArgument().empty()) pass->printAsTextualPipeline(stream);
    if (!qo_pass_watch_tell(watch, event, wrap(op), ours ? &ours->def : nullptr,
                            ours ? ours->options.values().data() : nullptr, text.c_str()))
      signalPassFailure(pass);
  }
  qo_pass_watch *watch;
};

struct PipelineOptions : detail::PassOptions {
  explicit PipelineOptions(const qo_pass_def &def) : table(*this, def) {}
  OptionTable<Option<std::string>> table;
};

LogicalResult addPasses(OpPassManager &manager, StringRef pipeline, ErrorHandler report) {
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  return succeeded(parsePassPipeline(pipeline, manager, stream)) ? success() : report(complaint);
}

LogicalResult expandPipeline(const qo_pass_def &def, OpPassManager &manager, StringRef text,
                             ErrorHandler report) {
  PipelineOptions options(def);
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  if (failed(options.parseFromString(text, stream))) return report(complaint);
  llvm::cl::Option *locations = llvm::cl::getRegisteredOptions().lookup("mlir-print-debuginfo");
  if (def.prints_locations && locations && !locations->getNumOccurrences())
    locations->addOccurrence(0, locations->ArgStr, "true");
  Arena arena;
  qo_error error;
  const char *pipeline = qo_expand_pipeline(&arena, &def, options.table.values().data(), &error);
  return pipeline ? addPasses(manager, pipeline, report) : report(error.message);
}

} // namespace

void watchPasses(PassManager &manager, qo_pass_watch *watch) {
  if (watch) manager.addInstrumentation(std::make_unique<Watcher>(watch));
}

} // namespace qo

using namespace qo;

void qo_bridge_register_pass(const qo_pass_def *def, const char *name) {
  if (!def->expand) return registerPass([=] { return std::make_unique<TablePass>(*def, name); });
  registerPassPipeline(
      name, def->summary,
      [def](OpPassManager &manager, StringRef options, ErrorHandler report) {
        return expandPipeline(*def, manager, options, report);
      },
      [def](function_ref<void(const detail::PassOptions &)> show) { show(PipelineOptions(*def)); });
}

bool qo_bridge_run_pipeline(void *pass, qo_pass_watch *watch, MlirOperation op,
                            const char *pipeline) {
  Operation *root = unwrap(op);
  auto report = [&](const Twine &message) { return emitError(root->getLoc(), message); };
  PassManager manager(root->getName());
  watchPasses(manager, watch);
  if (failed(addPasses(manager, pipeline, report))) return false;
  return succeeded(pass ? static_cast<TablePass *>(pass)->runPipeline(manager, root)
                        : manager.run(root));
}
