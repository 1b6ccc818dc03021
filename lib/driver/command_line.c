#include "lib/driver/command_line.h"

#include "lib/ir/option_syntax.h"
#include "lib/ir/options.h"

#include "mlir-c/Transforms.h"

#include <string.h>

qo_flag_text qo_split_flag(qo_arena *arena, const char *argument) {
  const char *flag = argument + strspn(argument, "-"), *equals = strchr(flag, '=');
  if (flag == argument || !*flag) return (qo_flag_text){0};
  return (qo_flag_text){qo_arena_copy(arena, flag, strcspn(flag, "=")), equals ? equals + 1 : NULL};
}

const qo_pass_def *qo_find_pass(const char *name) {
  const qo_pass_def *pass;
  for (int64_t i = 0; name && (pass = qo_registered_pass(i)); ++i)
    if (qo_str_eq(name, pass->name) || qo_str_index(name, pass->aliases) >= 0) return pass;
  return NULL;
}

const qo_known_flag *qo_find_flag(qo_known_flags flags, const char *name) {
  for (int64_t i = 0; i < flags.count; ++i)
    if (qo_str_eq(flags.at[i].name, name)) return &flags.at[i];
  return NULL;
}

qo_flag_texts qo_given_flags(qo_arena *arena, int argc, char **argv) {
  qo_known_flags known = qo_bridge_list_flags(arena);
  qo_flag_texts given = {0};
  for (int i = 1; i < argc && !qo_str_eq(argv[i], "--"); ++i) {
    qo_flag_text flag = qo_split_flag(arena, argv[i]);
    if (qo_str_eq(flag.name, "p")) flag.name = "pass-pipeline";
    const qo_known_flag *def = qo_find_flag(known, flag.name);
    if (def && def->placeholder && !flag.value && i + 1 < argc) flag.value = argv[++i];
    if (flag.name) QO_PUSH(arena, &given, flag);
  }
  return given;
}

const char *qo_join_flag(qo_arena *arena, qo_flag_text flag) {
  return flag.value ? qo_arena_printf(arena, "--%s=%s", flag.name, flag.value)
                    : qo_arena_printf(arena, "--%s", flag.name);
}

// -alias=options -> -name=options
static char *without_alias(qo_arena *arena, char *argument) {
  qo_flag_text flag = qo_split_flag(arena, argument);
  const qo_pass_def *pass = qo_find_pass(flag.name);
  return pass ? (char *)qo_join_flag(arena, (qo_flag_text){pass->name, flag.value}) : argument;
}

static bool names_pipeline(qo_arena *arena, const char *argument) {
  const char *flag = qo_arena_copy(arena, argument, strcspn(argument, "="));
  return qo_str_index(flag, QO_NAMES("-pass-pipeline", "--pass-pipeline", "-p", "--p")) >= 0;
}

// Whether the command line has only our passes, and flags that neither name a pass nor list them.
static bool is_plain(qo_arena *arena, int argc, char **argv) {
  const char *const *plain_flags =
      QO_NAMES("o", "split-input-file", "verify-diagnostics", "allow-unregistered-dialect",
               "canonicalize", "cse", "symbol-dce", "mlir-print-debuginfo",
               "mlir-print-local-scope", "mlir-print-op-generic");
  for (int i = 1; i < argc; ++i) {
    const char *flag = qo_split_flag(arena, argv[i]).name;
    if (argv[i][0] == '@') return false; // A file of further arguments.
    if (flag && qo_str_index(flag, plain_flags) < 0 && !qo_find_pass(flag)) return false;
  }
  return true;
}

static void offer_named_pass(const char *name) {
  if (qo_str_eq(name, "canonicalize")) mlirRegisterTransformsCanonicalizer();
  if (qo_str_eq(name, "cse")) mlirRegisterTransformsCSE();
  if (qo_str_eq(name, "symbol-dce")) mlirRegisterTransformsSymbolDCE();
  qo_offer_pass(qo_find_pass(name));
}

void qo_register_command_line(qo_arena *arena, int argc, char **argv) {
  if (!is_plain(arena, argc, argv)) qo_offer_all_passes();
  for (int i = 1; i < argc; ++i) offer_named_pass(qo_split_flag(arena, argv[i]).name);
  const qo_options *all = qo_default_flags();
  for (int64_t i = 0; i < all->all.count; ++i)
    qo_bridge_register_flag(qo_describe_option(arena, all->all.at[i].def));
  qo_bridge_register_command_line();
}

qo_command_line qo_parse_command_line(qo_arena *arena, int argc, char **argv) {
  char **arguments = QO_NEW(arena, char *, argc + 1);
  for (int i = 0; i < argc; ++i) {
    bool is_pipeline = names_pipeline(arena, argv[i]) ||
                       (i && names_pipeline(arena, argv[i - 1]) && !strchr(argv[i - 1], '='));
    arguments[i] = is_pipeline ? qo_protect_quotes(arena, argv[i]) : without_alias(arena, argv[i]);
  }
  qo_command_line command = qo_bridge_parse_command_line(argc, arguments);
  // Only now, to keep aliases out of --help.
  if (!is_plain(arena, argc, argv) || qo_registered_plugin(0)) qo_prepare_pipelines();
  return command;
}
