// quant-opt's command line. MlirOptMain does the work, but not the reading and writing: it would
// delete an existing output when the run fails, and refuse a byte-order mark.
#include "quant-opt/driver.h"

#include "lib/bridge/bridge.h"
#include "lib/driver/exhaustion.h"
#include "lib/driver/instrumentation.h"
#include "lib/driver/opt_files.h"
#include "lib/driver/plugin.h"
#include "lib/driver/reference.h"
#include "lib/ir/context.h"
#include "lib/ir/files.h"
#include "lib/ir/option_syntax.h"
#include "lib/ir/options.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/registry.h"
#include "lib/reader/formats.h"
#include "lib/reader/source.h"
#include "lib/support/file.h"
#include "lib/support/tool.h"

#include <string.h>
#include <unistd.h>

static const qo_option_def flags[] = {
    {"pass-reference", QO_OPTION_BOOL, .help = "Describe quant-opt's passes in Markdown, and exit"},
    {"format-reference", QO_OPTION_BOOL, .help = "Describe the model formats likewise, and exit"},
    {0},
};

// For -pass-pipeline. It comes after the command line is read, to keep aliases out of --help.
static void register_aliases(void) {
  const qo_pass_def *pass;
  for (int64_t i = 0; (pass = qo_registered_pass(i)); ++i)
    for (const char *const *alias = pass->aliases; alias && *alias; ++alias)
      qo_register_pass_as(pass, *alias);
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

static bool names_pipeline(qo_arena *arena, const char *argument) {
  const char *flag = qo_arena_copy(arena, argument, strcspn(argument, "="));
  return qo_str_index(flag, QO_NAMES("-pass-pipeline", "--pass-pipeline", "-p", "--p")) >= 0;
}

static qo_command_line parse_command_line(qo_arena *arena, int argc, char **argv) {
  qo_register_flags(flags);
  const qo_options *all = qo_default_flags();
  for (int64_t i = 0; i < all->all.count; ++i)
    qo_bridge_register_flag(qo_describe_option(arena, all->all.at[i].def));
  qo_bridge_register_command_line();
  char **arguments = QO_NEW(arena, char *, argc + 1);
  for (int i = 0; i < argc; ++i) {
    bool is_pipeline = names_pipeline(arena, argv[i]) ||
                       (i && names_pipeline(arena, argv[i - 1]) && !strchr(argv[i - 1], '='));
    arguments[i] = is_pipeline ? qo_protect_quotes(arena, argv[i]) : without_alias(arena, argv[i]);
  }
  qo_command_line command = qo_bridge_parse_command_line(argc, arguments);
  register_aliases();
  return command;
}

static bool print_error(const qo_error *error) {
  fprintf(stderr, "error: %s\n", error->message);
  return false;
}

typedef struct {
  qo_command_line command;
  qo_source source;
  bool has_cut_constants;
  const qo_format_def *emitted; // NULL for MLIR.
  qo_output *output;            // NULL for a folder.
} job;

static bool before_passes(void *data, MlirContext context, qo_pass_watch **out_watch) {
  job *j = data;
  if (j->has_cut_constants && !qo_hex_constants_end(&j->source.constants)) return false;
  qo_load_demanded_dialects(context);
  if (j->emitted) qo_format_load_dialects(context, j->emitted);
  return qo_instrument(context, out_watch);
}

static void after_chunk(void *data, bool is_written) {
  const job *j = data;
  qo_release_reports(j->source.context, is_written && !j->command.emits_bytecode ? stdout : stderr);
}

static bool write_model(void *data, MlirOperation module) {
  const job *j = data;
  if (!qo_is(module, "builtin.module")) return qo_op_error(module, "is no module, as --emit needs");
  return qo_format_write(j->emitted, module, j->output ? qo_output_stream(j->output) : NULL,
                         j->command.output);
}

static void write_piece(MlirStringRef piece, void *stream) {
  fwrite(piece.data, 1, piece.length, stream);
}

// MlirOptMain takes only bytes. The model is read in a context of its own, which takes its copy of
// the weights with it.
static bool convert_to_bytecode(qo_source *source) {
  MlirContext context = qo_context_create();
  qo_distrust_bytecode(context);
  qo_context_set_files(context, qo_context_files(source->context));
  MlirModule module = qo_bridge_visit_flags(context, qo_set_flag)
                          ? qo_source_module(context, source)
                          : (MlirModule){0};
  qo_file_release(&source->file);
  bool ok = !QO_IS_NULL(module);
  if (ok) {
    FILE *stream = open_memstream(&source->file.bytes, &source->file.size);
    if (stream) mlirOperationWriteBytecode(mlirModuleGetOperation(module), write_piece, stream);
    ok = stream && !ferror(stream);
    if (stream && fclose(stream) != 0) ok = false;
    if (!ok) fputs("error: out of memory\n", stderr);
    mlirModuleDestroy(module);
  }
  mlirContextDestroy(context);
  source->bytes = (MlirStringRef){source->file.bytes, source->file.size};
  return ok;
}

static bool run_on_source(job *j, qo_opt_run *run) {
  qo_hex_constants *constants = &j->source.constants;
  if (constants->all.count && !j->command.reads_comments) {
    qo_opt_run shortcut = *run;
    shortcut.bytes = qo_hex_constants_begin(constants, run->bytes);
    shortcut.quotes_the_file = qo_is_regular_file(j->command.input);
    j->has_cut_constants = true;
    bool ok = qo_bridge_run_opt(&shortcut);
    j->has_cut_constants = false;
    run->write_errno = shortcut.write_errno;
    if (!constants->has_derailed) return ok;
    qo_hex_constants_release(constants);
  }
  return qo_bridge_run_opt(run);
}

static bool open_output(job *j, qo_error *error) {
  const qo_format_def *format = j->emitted;
  if (format && (j->command.emits_bytecode || j->command.splits_input))
    return qo_fail(error, "--emit=%s does not go with %s", format->name,
                   j->command.emits_bytecode ? "-emit-bytecode" : "-split-input-file");
  bool is_stdout = qo_str_eq(j->command.output, "-");
  if (format && format->write_folder)
    return !is_stdout || qo_fail(error, "%s is a folder; name it with -o", format->title);
  if (format && is_stdout && isatty(STDOUT_FILENO))
    return qo_fail(error, "will not write %s to the terminal; name a file with -o", format->title);
  j->output =
      qo_output_open(qo_context_files(j->source.context), j->command.output, QO_MODULE_ROLE, error);
  return j->output;
}

static bool transform(job *j) {
  qo_error error;
  qo_run_files *files = qo_context_files(j->source.context);
  if (!open_output(j, &error)) return print_error(&error);
  if (j->source.format && !convert_to_bytecode(&j->source)) return false;
  qo_hold_reports(j->source.context);
  qo_opt_run run = {.bytes = j->source.bytes,
                    .name = j->source.name,
                    .settings = j->source.context,
                    .before_passes = before_passes,
                    .after_chunk = after_chunk,
                    .last_passes = j->emitted ? j->emitted->passes_before_writing : NULL,
                    .write = j->emitted ? write_model : NULL,
                    .data = j,
                    .descriptor = j->output ? fileno(qo_output_stream(j->output)) : STDOUT_FILENO};
  if (run_on_source(j, &run) && !qo_mistake_count(j->source.context) && !run.write_errno)
    return ((!j->output || qo_output_close(j->output, &error)) && qo_flush_stdout(&error) &&
            qo_run_files_commit(files, &error)) ||
           print_error(&error);
  if (run.write_errno)
    fprintf(stderr, "error: cannot write '%s': %s\n", j->command.output, strerror(run.write_errno));
  return false;
}

static bool run(MlirContext context, qo_command_line command, int argc, char **argv) {
  if (!qo_bridge_visit_flags(context, qo_set_flag)) return false;
  if (qo_option_bool(qo_flags(context), "pass-reference")) {
    qo_print_pass_reference(stdout);
    return true;
  }
  if (qo_option_bool(qo_flags(context), "format-reference")) {
    qo_print_format_reference(stdout);
    return true;
  }
  if (qo_option_bool(qo_flags(context), "list-patterns")) {
    qo_print_patterns(stdout);
    return true;
  }
  if (!qo_check_flags(context)) return false;
  qo_error error;
  if (!qo_add_command_line_files(context, command.input, argc, argv, &error))
    return print_error(&error);
  if (command.needs_input && qo_str_eq(command.input, "-") && isatty(STDIN_FILENO))
    fputs("(reading the module from the terminal; end it with ctrl-d)\n", stderr);

  qo_distrust_bytecode(context);
  job j = {command,
           {.context = context, .name = "", .bytes = qo_ref("")},
           .emitted = qo_emitted_format(context)};
  bool ok =
      (!command.needs_input || qo_source_read(context, command.input, &j.source)) && transform(&j);
  qo_source_release(&j.source);
  return ok;
}

int qo_opt_main(int argc, char **argv) {
  qo_error error;
  if (!qo_load_plugins(&argc, argv, &error)) return !print_error(&error);
  qo_arena arena = {0};
  qo_command_line command = parse_command_line(&arena, argc, argv);
  qo_become_tool();
  qo_exit_when_exhausted();
  MlirContext context = qo_context_create();
  qo_run_files *files = qo_run_files_begin(NULL);
  qo_context_set_files(context, files);
  bool ok = run(context, command, argc, argv) && (qo_flush_stdout(&error) || print_error(&error));
  mlirContextDestroy(context);
  qo_run_files_end(files);
  qo_arena_clear(&arena);
  return ok ? 0 : 1;
}
