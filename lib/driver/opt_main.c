// quant-opt's command line. MlirOptMain does the work, but not the reading and writing: it would
// delete an existing output when the run fails, and refuse a byte-order mark.
#include "quant-opt/driver.h"

#include "lib/debug/fuzz/fuzz.h"
#include "lib/debug/reduce/lit_test.h"
#include "lib/driver/checks.h"
#include "lib/driver/command_line.h"
#include "lib/driver/crash.h"
#include "lib/driver/exhaustion.h"
#include "lib/driver/help.h"
#include "lib/driver/instrumentation.h"
#include "lib/driver/opt_files.h"
#include "lib/driver/plugin.h"
#include "lib/ir/context.h"
#include "lib/ir/files.h"
#include "lib/ir/registry.h"
#include "lib/reader/formats.h"
#include "lib/reader/source.h"
#include "lib/support/file.h"
#include "lib/support/processors.h"
#include "lib/support/tool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
  const char *run_line;         // Set by --generate-checks.
  qo_coverage coverage;
  qo_words pipeline_flags; // Set by --fuzz-pass.
} job;

static bool fuzzes(MlirContext context) { return qo_option_is_set(qo_flags(context), "fuzz-pass"); }

static bool fuzz_and_run(void *data, MlirOperation module) {
  job *j = data;
  qo_pass_watch *watch;
  return qo_fuzz(&(qo_fuzz_job){module, qo_bridge_run_command_line_passes, qo_instrument,
                                j->pipeline_flags}) &&
         qo_instrument_with_coverage(qo_context(module), &j->coverage, &watch) &&
         qo_bridge_run_command_line_passes(module, watch);
}

static bool before_passes(void *data, MlirContext context, qo_pass_watch **out_watch) {
  job *j = data;
  if (j->has_cut_constants && !qo_hex_constants_end(&j->source.constants)) return false;
  qo_load_demanded_dialects(context);
  if (fuzzes(context)) mlirContextEnableMultithreading(context, false);
  if (j->emitted) qo_format_load_dialects(context, j->emitted);
  return qo_instrument_with_coverage(context, &j->coverage, out_watch);
}

static void after_chunk(void *data, bool is_written) {
  const job *j = data;
  bool prints_module = is_written && !j->command.emits_bytecode && !j->run_line;
  qo_release_reports(j->source.context, prints_module ? stdout : stderr);
}

static bool write_model(void *data, MlirOperation module) {
  const job *j = data;
  if (!qo_is(module, "builtin.module")) return qo_op_error(module, "is no module, as --emit needs");
  return qo_format_write(j->emitted, module, j->output ? qo_output_stream(j->output) : NULL,
                         j->command.output, QO_MODULE_ROLE);
}

// A large block grows in place, which a memory stream's does not.
static void append_piece(MlirStringRef piece, void *data) {
  qo_file_contents *file = data;
  size_t room = 1;
  while (room <= file->size + piece.length) room *= 2;
  char *bytes = realloc(file->bytes, room);
  if (!bytes) qo_out_of_memory();
  memcpy(bytes + file->size, piece.data, piece.length);
  bytes[file->size += piece.length] = '\0';
  file->bytes = bytes;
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
    mlirOperationWriteBytecode(mlirModuleGetOperation(module), append_piece, &source->file);
    mlirModuleDestroy(module);
  }
  mlirContextDestroy(context);
  source->bytes = (MlirStringRef){source->file.bytes, source->file.size};
  return ok;
}

static bool run_on_source(job *j, qo_opt_run *run) {
  qo_hex_constants *constants = &j->source.constants;
  bool reads_comments = j->command.splits_input || j->command.verifies_diagnostics;
  if (constants->all.count && !reads_comments) {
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

static bool generate_checks(job *j, qo_opt_run *run) {
  qo_error error;
  MlirStringRef input = j->source.bytes;
  if (j->emitted || j->command.emits_bytecode || strlen(input.data) != input.length)
    return print_error(&(qo_error){"--generate-checks needs text as the input and as the result"});
  qo_arena arena = {0};
  qo_test_source test = {qo_arena_copy(&arena, input.data, input.length), j->source.name,
                         j->run_line};
  run->descriptor = memfd_create("result", MFD_CLOEXEC);
  run->write_errno = run->descriptor < 0 ? errno : 0;
  qo_file_contents result = {0};
  bool ok = run->descriptor >= 0 && run_on_source(j, run) &&
            (qo_file_read(qo_arena_printf(&arena, "/proc/self/fd/%d", run->descriptor), &result,
                          &error) ||
             print_error(&error));
  if (ok) qo_print_with_checks(qo_output_stream(j->output), test, result.bytes);
  qo_file_release(&result);
  if (run->descriptor >= 0) close(run->descriptor);
  qo_arena_clear(&arena);
  return ok;
}

// The passes of a small test are over before threads would pay. The verifier's runs are not.
static int64_t count_threads(const job *j) {
  enum { MAX_TEST_BYTES = 32 << 10 };
  bool is_test = j->command.splits_input || j->source.bytes.length <= MAX_TEST_BYTES;
  bool verifies = qo_option_bool(qo_flags(j->source.context), "verify-numerics");
  return is_test && !verifies && !j->command.sets_threading ? 1 : qo_processor_count();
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
                    .max_threads = count_threads(j),
                    .before_passes = before_passes,
                    .after_chunk = after_chunk,
                    .run_passes = fuzzes(j->source.context) ? fuzz_and_run : NULL,
                    .last_passes = j->emitted ? j->emitted->passes_before_writing : NULL,
                    .write = j->emitted ? write_model : NULL,
                    .data = j,
                    .descriptor = j->output ? fileno(qo_output_stream(j->output)) : STDOUT_FILENO};
  bool ok = j->run_line ? generate_checks(j, &run) : run_on_source(j, &run);
  if (ok && !qo_mistake_count(j->source.context) && !run.write_errno)
    return ((!j->output || qo_output_close(j->output, &error)) && qo_flush_stdout(&error) &&
            qo_run_files_commit(files, &error)) ||
           print_error(&error);
  if (run.write_errno)
    fprintf(stderr, "error: cannot write '%s': %s\n", j->command.output, strerror(run.write_errno));
  return false;
}

static const char *spell_run_line(qo_arena *arena, int argc, char **argv) {
  qo_words words = qo_plugin_flags(arena);
  qo_flag_texts given = qo_given_flags(arena, argc, argv);
  for (int64_t i = 0; i < given.count; ++i)
    if (qo_str_index(given.at[i].name, QO_NAMES("o", "generate-checks")) < 0)
      QO_PUSH(arena, &words, qo_join_flag(arena, given.at[i]));
  qo_string line = {0};
  qo_string_printf(arena, &line, "quant-opt %%s");
  for (int64_t i = 0; i < words.count; ++i)
    qo_string_printf(arena, &line, " %s", qo_lit_word(arena, words.at[i]));
  qo_string_printf(arena, &line, " | FileCheck %%s");
  return line.text;
}

static qo_words list_pipeline_flags(qo_arena *arena, int argc, char **argv) {
  const char *const *unneeded =
      QO_NAMES("o", "emit", "fuzz-pass", "verify-numerics", "numerics-reproducer",
               "numerics-strict", "verify-diagnostics", "split-input-file");
  qo_words words = {0};
  qo_flag_texts given = qo_given_flags(arena, argc, argv);
  for (int64_t i = 0; i < given.count; ++i)
    if (qo_str_index(given.at[i].name, unneeded) < 0)
      QO_PUSH(arena, &words, qo_join_flag(arena, given.at[i]));
  return words;
}

static bool run(qo_arena *arena, MlirContext context, qo_command_line command, int argc,
                char **argv) {
  if (!qo_bridge_visit_flags(context, qo_set_flag)) return false;
  qo_error error;
  if (qo_asks_for_reference(context))
    return qo_print_reference(context, &error) || print_error(&error);
  if (fuzzes(context)) qo_set_flag(context, "verify-numerics", "true");
  if (!qo_check_flags(context)) return false;
  if (!qo_add_command_line_files(context, command.input, argc, argv, &error))
    return print_error(&error);
  if (command.needs_input && qo_str_eq(command.input, "-") && isatty(STDIN_FILENO))
    fputs("(reading the module from the terminal; end it with ctrl-d)\n", stderr);

  qo_distrust_bytecode(context);
  if (command.verifies_diagnostics) qo_expect_errors(context);
  job j = {command,
           {.context = context, .name = "", .bytes = qo_ref("")},
           .emitted = qo_emitted_format(context)};
  if (qo_option_bool(qo_flags(context), "generate-checks"))
    j.run_line = spell_run_line(arena, argc, argv);
  if (fuzzes(context)) j.pipeline_flags = list_pipeline_flags(arena, argc, argv);
  bool ok = (!command.needs_input || (qo_source_read(context, command.input, &j.source) &&
                                      qo_source_check_flags(&j.source))) &&
            transform(&j);
  if (ok && qo_option_bool(qo_flags(context), "verify-numerics"))
    fprintf(stderr, "%s\n", qo_coverage_text(arena, j.coverage));
  qo_source_release(&j.source);
  return ok;
}

int qo_opt_main(int argc, char **argv) {
  qo_error error;
  if (!qo_load_plugins(&argc, argv, &error)) return !print_error(&error);
  qo_arena arena = {0};
  qo_register_flags(qo_reference_flags);
  qo_register_flags(qo_check_generation_flags);
  qo_register_command_line(&arena, argc, argv);
  if (qo_asks_for_help(argc, argv)) {
    qo_become_tool();
    qo_print_help();
    qo_arena_clear(&arena);
    return qo_flush_stdout(&error) || print_error(&error) ? 0 : 1;
  }
  qo_command_line command = qo_parse_command_line(&arena, argc, argv);
  qo_become_tool(); // After LLVM has installed its own signal handlers.
  qo_exit_when_exhausted();
  qo_name_crashes();
  MlirContext context = qo_serial_context_create();
  qo_run_files *files = qo_run_files_begin(NULL);
  qo_context_set_files(context, files);
  bool ok =
      run(&arena, context, command, argc, argv) && (qo_flush_stdout(&error) || print_error(&error));
  mlirContextDestroy(context);
  qo_run_files_end(files);
  qo_arena_clear(&arena);
  return ok ? 0 : 1;
}
