// Reading modules, and mlir-opt's command line.
#include "lib/bridge/internal.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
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

struct Flag : cl::list<std::string> {
  explicit Flag(const qo_bridge_option &def)
      : list(StringRef(def.name), cl::desc(def.help), cl::value_desc(def.placeholder),
             cl::cat(category()), def.may_be_bare ? cl::ValueOptional : cl::ValueRequired) {}
  static std::vector<std::unique_ptr<Flag>> &all() {
    static std::vector<std::unique_ptr<Flag>> flags;
    return flags;
  }
  static cl::OptionCategory &category() {
    static cl::OptionCategory ours("quant-opt options");
    return ours;
  }
};

// What MlirOptMain writes to. It has no way to choose the producer of bytecode, so a last pass does
// the writing in that case, and mutes the rest.
struct Output final : raw_ostream {
  explicit Output(raw_ostream &file) : raw_ostream(/*unbuffered=*/true), file(file) {}
  void write_impl(const char *bytes, size_t size) final {
    if (!isMuted) file.write(bytes, size);
  }
  uint64_t current_pos() const final { return file.tell(); }
  raw_ostream &file;
  bool isMuted = false;
};

struct WriteChosenBytecode final : PassWrapper<WriteChosenBytecode, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(WriteChosenBytecode)
  explicit WriteChosenBytecode(Output &output) : output(output) {}
  void runOnOperation() final {
    Operation *op = getOperation();
    auto header = dyn_cast_or_null<DictionaryAttr>(op->removeAttr(QO_BYTECODE_HEADER_ATTR));
    auto producer = header ? header.getAs<StringAttr>("producer") : StringAttr();
    markAllAnalysesPreserved();
    output.isMuted = producer != nullptr;
    if (!producer) return;
    BytecodeWriterConfig config(producer.getValue());
    auto version = header.getAs<IntegerAttr>("version");
    config.setDesiredBytecodeVersion(version ? qo_bridge_int(wrap(Attribute(version))) : 0);
    if (failed(writeBytecodeToFile(op, output.file, config))) signalPassFailure();
  }
  Output &output;
};

struct HandOver final : PassWrapper<HandOver, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HandOver)
  explicit HandOver(const qo_opt_run &job) : job(job) {}
  StringRef getName() const final { return "emit"; }
  void runOnOperation() final {
    Operation *op = getOperation();
    if (!job.write(job.data, wrap(op))) return signalPassFailure();
    // MlirOptMain still prints what is left.
    for (Region &region : op->getRegions())
      for (Block &block : region) block.clear();
    markAllAnalysesPreserved();
  }
  const qo_opt_run &job;
};

struct Delegate final : PassWrapper<Delegate, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Delegate)
  explicit Delegate(const qo_opt_run &job) : job(job) {}
  void runOnOperation() final {
    if (!job.run_passes(job.data, wrap(getOperation()))) signalPassFailure();
  }
  const qo_opt_run &job;
};

// Borrowed bytes, under a name that can change.
struct Input final : llvm::MemoryBuffer {
  Input(MlirStringRef bytes, StringRef name) : name(name) {
    init(bytes.data, bytes.data + bytes.length, /*RequiresNullTerminator=*/true);
  }
  StringRef getBufferIdentifier() const final { return name; }
  BufferKind getBufferKind() const final { return MemoryBuffer_Malloc; }
  StringRef name;
};

} // namespace

void qo_bridge_on_out_of_memory(void (*end)(void)) {
  std::set_new_handler(end);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { std::get_new_handler()(); });
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    if (StringRef(reason).starts_with("pthread_create")) std::get_new_handler()();
    llvm::errs() << "LLVM ERROR: " << reason << "\n";
  });
}

MlirModule qo_bridge_parse_module(MlirContext context, MlirStringRef bytes, const char *name) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::make_unique<Input>(bytes, name), SMLoc());
  return wrap(parseSourceFile<ModuleOp>(sources, ParserConfig(unwrap(context))).release());
}

void qo_bridge_register_flag(qo_bridge_option flag) {
  Flag::all().push_back(std::make_unique<Flag>(flag));
}

void qo_bridge_register_command_line(void) { registerCLIOptions("quant-opt", registry()); }

qo_command_line qo_bridge_parse_command_line(int argc, char **argv) {
  llvm::setBugReportMsg("quant-opt crashed, which is a bug. Please report it with the input.\n");
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);
  cl::SetVersionPrinter(
      [](raw_ostream &out) { out << "quant-opt " QO_VERSION "\nMLIR " LLVM_VERSION_STRING "\n"; });
  static const std::pair<std::string, std::string> paths =
      parseCLIOptions(argc, argv, "Runs quantization passes on TensorFlow and StableHLO modules\n");
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  return {paths.first.c_str(),
          paths.second.c_str(),
          !config.shouldShowDialects() && !config.shouldListPasses(),
          config.shouldEmitBytecode(),
          !config.inputSplitMarker().empty(),
          config.shouldVerifyDiagnostics(),
          cl::getRegisteredOptions().lookup("mlir-disable-threading")->getNumOccurrences() > 0};
}

bool qo_bridge_visit_flags(MlirContext context,
                           bool (*set)(MlirContext, const char *, const char *)) {
  for (const auto &flag : Flag::all())
    for (const std::string &value : *flag)
      if (!set(context, flag->ArgStr.str().c_str(), value.c_str())) return false;
  return true;
}

bool qo_bridge_run_command_line_passes(MlirOperation op, qo_pass_watch *watch) {
  PassManager passes(unwrap(op)->getName(), PassManager::Nesting::Implicit);
  watchPasses(passes, watch);
  return succeeded(MlirOptMainConfig::createFromCLOptions().setupPassPipeline(passes)) &&
         succeeded(passes.run(unwrap(op)));
}

bool qo_bridge_run_opt(qo_opt_run *run) {
  llvm::raw_fd_ostream file(run->descriptor, /*shouldClose=*/false);
  Output bytecode(file);
  auto input = std::make_unique<Input>(run->bytes, run->name);
  MlirOptMainConfig flags = MlirOptMainConfig::createFromCLOptions(), config = flags;
  uint64_t chunkStart = 0;
  DialectRegistry dialects;
  registry().appendTo(dialects);
  lendContextData(dialects, run->settings, /*areSerial=*/run->max_threads == 1, [&] {
    file.flush();
    run->after_chunk(run->data, file.tell() != chunkStart && !file.has_error());
  });
  config.setPassPipelineSetupFn([&, &name = input->name](PassManager &passes) {
    chunkStart = file.tell();
    limitThreads(*passes.getContext(), run->max_threads);
    qo_pass_watch *watch = nullptr;
    if (!run->before_passes(run->data, wrap(passes.getContext()), &watch)) return failure();
    // A diagnostic whose file is not the name of a buffer quotes that file from the disk.
    if (run->quotes_the_file) name = "";
    watchPasses(passes, watch);
    if (run->run_passes)
      passes.addPass(std::make_unique<Delegate>(*run));
    else if (failed(flags.setupPassPipeline(passes)))
      return failure();
    if (run->last_passes) hooks->prepare_pipelines();
    if (run->last_passes && failed(parsePassPipeline(run->last_passes, passes))) return failure();
    if (run->write) passes.addPass(std::make_unique<HandOver>(*run));
    if (flags.shouldEmitBytecode()) passes.addPass(std::make_unique<WriteChosenBytecode>(bytecode));
    return success();
  });
  bytecode.isMuted = run->write != nullptr;
  raw_ostream &out =
      flags.shouldEmitBytecode() || run->write ? static_cast<raw_ostream &>(bytecode) : file;
  setModuleOutput(&out);
  LogicalResult result = MlirOptMain(out, std::move(input), dialects, config);
  setModuleOutput(nullptr);
  file.flush();
  run->write_errno = file.error().value();
  file.clear_error();
  return succeeded(result);
}
