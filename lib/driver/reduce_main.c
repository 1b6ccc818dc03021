#include "lib/driver/reduce_main.h"

#include "lib/debug/reduce/lit_test.h"
#include "lib/debug/reduce/reduce.h"
#include "lib/driver/command_line.h"
#include "lib/driver/exhaustion.h"
#include "lib/driver/help.h"
#include "lib/driver/instrumentation.h"
#include "lib/driver/opt_files.h"
#include "lib/driver/pass_list.h"
#include "lib/driver/plugin.h"
#include "lib/ir/files.h"
#include "lib/support/file.h"
#include "lib/support/tool.h"
#include "quant-opt/reader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const qo_command tool = {.name = "quant-reduce"};

static const qo_option_def own_flags[] = {
    {"test", QO_OPTION_STRING,
     .help = "A program that exits with 0 while the case is interesting. It gets the arguments "
             "that quant-opt would get, starting with the module's file."},
    {"timeout", QO_OPTION_FLOAT, "600", "The seconds after which a run counts as hanging"},
    {0},
};

static void print_help(void) {
  puts("usage: quant-reduce INPUT [PASSES] [FLAGS] [-o TEST]\n\n"
       "Takes a command line on which quant-opt crashes, hangs, reports an error or changes the\n"
       "results, and writes a lit test with the fewest passes and ops that still do.\n\n"
       "Besides quant-opt's flags:");
  qo_print_flags(own_flags);
}

//===--- The files of the runs ----------------------------------------------------------------===//

// Global for the signal handler.
static struct {
  const char *folder, *input, *output;
  volatile sig_atomic_t running_group;
} scratch;

static void delete_scratch(void) {
  unlink(scratch.input);
  unlink(scratch.output);
  rmdir(scratch.folder);
}

static void on_interrupt(int number) {
  if (scratch.running_group) kill(-scratch.running_group, SIGKILL);
  delete_scratch();
  signal(number, SIG_DFL);
  raise(number);
}

static bool create_scratch(qo_arena *arena, qo_error *error) {
  scratch.folder = mkdtemp(qo_arena_printf(arena, "%s/quant-reduce-XXXXXX", qo_temporary_folder()));
  if (!scratch.folder) return qo_fail_with_errno(error, "write to", qo_temporary_folder());
  scratch.input = qo_path_in(arena, scratch.folder, "input.mlir");
  scratch.output = qo_path_in(arena, scratch.folder, "output.mlir");
  static const int interrupts[] = {SIGHUP, SIGINT, SIGTERM};
  for (int64_t i = 0; i < QO_COUNT(interrupts); ++i)
    if (signal(interrupts[i], on_interrupt) == SIG_IGN) signal(interrupts[i], SIG_IGN);
  return true;
}

//===--- The job ------------------------------------------------------------------------------===//

// The one that was built or installed with this tool.
static const char *find_quant_opt(qo_arena *arena) {
  char *self = realpath("/proc/self/exe", NULL);
  const char *path =
      self ? qo_arena_printf(arena, "%.*s/quant-opt", (int)(strrchr(self, '/') - self), self) : "";
  free(self);
  return qo_is_regular_file(path) ? path : "quant-opt";
}

// A bare name means the file of the current folder, if there is one.
static const char *find_script(qo_arena *arena, const char *name) {
  if (!*name) return NULL;
  return !strchr(name, '/') && qo_is_regular_file(name) ? qo_arena_printf(arena, "./%s", name)
                                                        : name;
}

static bool sort_arguments(qo_arena *arena, int argc, char **argv, qo_reduction *job,
                           qo_error *error) {
  for (int i = 1; i < argc; ++i)
    if (*argv[i] == '@') return qo_fail(error, "write out the flags of '%s'", argv[i]);
  qo_known_flags known = qo_bridge_list_flags(arena);
  qo_flag_texts given = qo_given_flags(arena, argc, argv);
  job->flags = qo_plugin_flags(arena);
  for (const qo_flag_text *flag = given.at; flag < given.at + given.count; ++flag) {
    const qo_known_flag *def = qo_find_flag(known, flag->name);
    if (qo_find_pass(flag->name) || (def && def->is_pass)) {
      if (!qo_list_pass(arena, *flag, &job->passes, error)) return false;
    } else if (qo_str_eq(flag->name, "pass-pipeline")) {
      if (!qo_list_pipeline(arena, flag->value, &job->passes, error)) return false;
    } else if (qo_str_eq(flag->name, "numerics-reproducer")) {
      return qo_fail(error, "name the test with -o, not with --numerics-reproducer");
    } else if (qo_str_index(flag->name, QO_NAMES("o", "test", "timeout")) < 0) {
      QO_PUSH(arena, &job->flags,
              flag->value ? qo_flag_for_any_folder(arena, flag->name, flag->value)
                          : qo_join_flag(arena, *flag));
    }
  }
  return true;
}

static bool prepare(qo_arena *arena, MlirContext context, qo_command_line command, int argc,
                    char **argv, qo_reduction *out_job, qo_error *error) {
  const qo_options *flags = qo_flags(context);
  *out_job =
      (qo_reduction){.quant_opt = find_quant_opt(arena),
                     .script = find_script(arena, qo_option_string(flags, "test")),
                     .supervision = {qo_option_float(flags, "timeout"), &scratch.running_group}};
  if (out_job->supervision.max_seconds <= 0) return qo_fail(error, "--timeout must be above 0");
  if (command.splits_input || command.verifies_diagnostics)
    return qo_fail(error, "give it one module, without -split-input-file and -verify-diagnostics");
  return sort_arguments(arena, argc, argv, out_job, error) &&
         qo_add_command_line_files(context, command.input, argc, argv, error) &&
         (!out_job->script ||
          qo_run_files_add_input(qo_context_files(context), out_job->script, "the script", error));
}

static bool write_test(qo_arena *arena, qo_reduction job, MlirOperation module, const char *path,
                       qo_error *error) {
  qo_run_files *files = qo_context_files(qo_context(module));
  qo_output *output = qo_output_open(files, path, "the test", error);
  if (!output || !create_scratch(arena, error)) return false;
  job.input = scratch.input;
  job.output = scratch.output;
  bool ok = qo_run_reduction(job, module, qo_output_stream(output), error);
  delete_scratch();
  return ok && qo_output_close(output, error) && qo_run_files_commit(files, error);
}

static int run(qo_arena *arena, MlirContext context, qo_command_line command, int argc,
               char **argv) {
  qo_error error;
  qo_reduction job;
  if (!qo_bridge_visit_flags(context, qo_set_flag) || !qo_check_flags(context)) return 1;
  if (!prepare(arena, context, command, argc, argv, &job, &error))
    return qo_command_fail(&tool, &error);
  mlirContextSetAllowUnregisteredDialects(context,
                                          qo_bridge_switch_is_on("allow-unregistered-dialect"));
  qo_distrust_bytecode(context);
  MlirModule module = qo_module_read(context, command.input);
  if (QO_IS_NULL(module)) return 1;
  bool ok = write_test(arena, job, mlirModuleGetOperation(module), command.output, &error);
  mlirModuleDestroy(module);
  return ok ? 0 : qo_command_fail(&tool, &error);
}

int qo_reduce_main(int argc, char **argv) {
  qo_error error;
  if (qo_asks_for_help(argc, argv)) {
    qo_become_tool();
    print_help();
    return qo_flush_stdout(&error) ? 0 : qo_command_fail(&tool, &error);
  }
  if (!qo_load_plugins(&argc, argv, &error)) return qo_command_fail(&tool, &error);
  qo_arena arena = {0};
  qo_register_flags(own_flags);
  qo_register_command_line(&arena, argc, argv);
  qo_command_line command = qo_parse_command_line(&arena, argc, argv);
  qo_become_tool(); // After LLVM has installed its own signal handlers.
  qo_exit_when_exhausted();
  // Looking up the names of a stack trace takes longer than most runs do.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
  MlirContext context = qo_context_create();
  qo_run_files *files = qo_run_files_begin(NULL);
  qo_context_set_files(context, files);
  int status = run(&arena, context, command, argc, argv);
  mlirContextDestroy(context);
  qo_run_files_end(files);
  qo_arena_clear(&arena);
  return status;
}
