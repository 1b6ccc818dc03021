// quant-opt's command line. MlirOptMain does the work, but not the reading and writing: it would
// delete an existing output when the run fails, and refuse a byte-order mark.
#include "quant-opt/driver.h"

#include "lib/bridge/bridge.h"
#include "lib/driver/exhaustion.h"
#include "lib/driver/instrumentation.h"
#include "lib/driver/pass_reference.h"
#include "lib/driver/plugin.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/registry.h"
#include "lib/ir/report.h"
#include "lib/reader/source.h"
#include "lib/support/file.h"

#include <string.h>
#include <unistd.h>

static const qo_option_def flags[] = {
    {"pass-reference", QO_OPTION_BOOL, .help = "Describe quant-opt's passes in Markdown, and exit"},
    {0},
};

// For -pass-pipeline. It comes after the command line is read, to keep aliases out of --help.
static void register_aliases(void) {
  const qo_pass_def *pass;
  for (int64_t i = 0; (pass = qo_registered_pass(i)); ++i)
    for (const char *const *alias = pass->aliases; alias && *alias; ++alias)
      qo_bridge_register_pass(pass, *alias);
}

// -alias=options -> -name=options
static char *without_alias(qo_arena *arena, char *argument) {
  if (argument[0] != '-') return argument;
  const char *flag = argument + strspn(argument, "-");
  size_t length = strcspn(flag, "=");
  const char *name = qo_arena_copy(arena, flag, length);
  const qo_pass_def *pass;
  for (int64_t i = 0; (pass = qo_registered_pass(i)); ++i)
    if (qo_str_index(name, pass->aliases) >= 0)
      return qo_arena_printf(arena, "-%s%s", pass->name, flag + length);
  return argument;
}

static qo_command_line parse_command_line(qo_arena *arena, int argc, char **argv) {
  qo_register_flags(flags);
  qo_bridge_register_command_line();
  char **arguments = QO_NEW(arena, char *, argc + 1);
  for (int i = 0; i < argc; ++i) arguments[i] = without_alias(arena, argv[i]);
  qo_command_line command = qo_bridge_parse_command_line(argc, arguments);
  register_aliases();
  return command;
}

static bool print_error(const qo_error *error) {
  fprintf(stderr, "error: %s\n", error->message);
  return false;
}

static bool end_constants(void *constants) { return qo_hex_constants_end(constants); }

static bool run_on_source(qo_source *source, qo_command_line command, qo_opt_run *run) {
  if (source->constants.all.count && !command.reads_comments) {
    qo_opt_run shortcut = {.bytes = qo_hex_constants_begin(&source->constants, source->bytes),
                           .name = run->name,
                           .quotes_the_file = qo_is_regular_file(command.input),
                           .is_watched = run->is_watched,
                           .after_parsing = end_constants,
                           .data = &source->constants,
                           .descriptor = run->descriptor};
    bool ok = qo_bridge_run_opt(&shortcut);
    run->write_errno = shortcut.write_errno;
    if (!source->constants.has_derailed) return ok;
    qo_hex_constants_release(&source->constants);
  }
  return qo_bridge_run_opt(run);
}

static bool transform(qo_source *source, qo_command_line command) {
  qo_error error;
  qo_output *output = qo_output_open(command.output, &error);
  if (!output) return print_error(&error);
  qo_opt_run run = {source->bytes, source->name, .is_watched = qo_passes_are_instrumented(),
                    .descriptor = fileno(qo_output_stream(output))};
  if (run_on_source(source, command, &run) && !run.write_errno)
    return qo_output_commit(output, &error) || print_error(&error);
  qo_output_discard(output);
  if (run.write_errno)
    fprintf(stderr, "error: cannot write '%s': %s\n", command.output, strerror(run.write_errno));
  return false;
}

static bool run(qo_command_line command) {
  if (qo_option_bool(qo_flags(), "pass-reference")) {
    qo_print_pass_reference(stdout);
    return true;
  }
  if (qo_option_bool(qo_flags(), "list-patterns")) {
    qo_print_patterns(stdout);
    return true;
  }
  qo_error error;
  if (!qo_check_disabled_patterns(&error) || !qo_check_instrumentation_flags(&error))
    return print_error(&error);
  if (command.needs_input && qo_str_eq(command.input, "-") && isatty(STDIN_FILENO))
    fputs("(reading the module from the terminal; end it with ctrl-d)\n", stderr);

  qo_source source = {.name = "", .bytes = qo_ref("")};
  bool ok = !command.needs_input || qo_source_read(command.input, &source, &error);
  qo_hold_reports();
  if (ok)
    ok = transform(&source, command);
  else
    fprintf(stderr, "%s\n", error.message);
  qo_release_reports(!ok || command.emits_bytecode ? stderr : stdout);
  qo_source_release(&source);
  return ok;
}

int qo_opt_main(int argc, char **argv) {
  qo_error error;
  if (!qo_load_plugins(&argc, argv, &error)) return !print_error(&error);
  qo_arena arena = {0};
  qo_command_line command = parse_command_line(&arena, argc, argv);
  qo_ignore_write_signals();
  qo_exit_when_exhausted();
  bool ok = run(command) && (qo_flush_stdout(&error) || print_error(&error));
  qo_arena_clear(&arena);
  return ok ? 0 : 1;
}
