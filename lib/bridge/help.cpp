#include "lib/bridge/help.h"

#include "lib/bridge/internal.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/CommandLine.h"

using namespace qo;

static const PassRegistryEntry *findPass(StringRef name) {
  if (const PassInfo *pass = PassInfo::lookup(name)) return pass;
  return PassPipelineInfo::lookup(name);
}

qo_known_flags qo_bridge_list_flags(qo_arena *arena) {
  auto copy = [&](StringRef text) { return qo_arena_copy(arena, text.data(), text.size()); };
  auto &options = llvm::cl::getRegisteredOptions();
  qo_known_flags flags = {QO_NEW(arena, qo_known_flag, options.size()), 0, options.size()};
  for (const auto &[name, option] : options) {
    const PassRegistryEntry *pass = findPass(name);
    qo_known_flag &flag = flags.at[flags.count++];
    flag.name = copy(name);
    flag.help = copy(pass ? pass->getPassDescription() : option->HelpStr);
    flag.is_pass = pass != nullptr;
    flag.is_hidden = option->getOptionHiddenFlag() != llvm::cl::NotHidden;
    if (!pass && option->getValueExpectedFlag() == llvm::cl::ValueRequired)
      flag.placeholder = option->ValueStr.empty() ? "value" : copy(option->ValueStr);
  }
  llvm::sort(flags.at, flags.at + flags.count, [](const qo_known_flag &a, const qo_known_flag &b) {
    return StringRef(a.name) < b.name;
  });
  return flags;
}

bool qo_bridge_switch_is_on(const char *name) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
  if (auto *external = dynamic_cast<llvm::cl::opt<bool, true> *>(option)) return *external;
  auto *own = dynamic_cast<llvm::cl::opt<bool> *>(option);
  return own && *own;
}

void qo_bridge_print_pass_help(const char *name) {
  const PassRegistryEntry *pass = findPass(name);
  pass->printHelpStr(0, std::max(pass->getOptionWidth(), strlen(name)) + 8);
  llvm::outs().flush();
}

int64_t qo_bridge_edit_distance(const char *a, const char *b) {
  return StringRef(a).edit_distance_insensitive(b);
}
