// quant-run: executes a module.
#include "dialects/tfr/library.h"
#include "dialects/vhlo/artifact.h"
#include "lib/driver/exhaustion.h"
#include "lib/driver/model_flags.h"
#include "lib/driver/plugin.h"
#include "lib/driver/run_job.h"
#include "lib/ir/registry.h"
#include "lib/support/tool.h"
#include "quant-opt/driver.h"

int main(int argc, char **argv) {
  qo_become_tool();
  qo_exit_when_exhausted();

  qo_job job = {.unpack = qo_vhlo_unpack_to_run, .tolerance = 1e-4, .options.writes_files = true};
  qo_words inputs = {0}, plugins = {0};
  int64_t seed = 0;
  const char *library = "";
  const qo_flag flags[] = {
      {.name = "entry",
       .value_name = "NAME",
       .help = "The function to run (default: a public @main, else the only public one)",
       .text = &job.entry},
      {.name = "input",
       .value_name = "X.npy",
       .help = "The next argument or its samples; also a .npz or a folder",
       .texts = &inputs},
      {.name = "random-inputs",
       .value_name = "SEED",
       .implied = "0",
       .help = "Fill the arguments that have no file",
       .count = &seed,
       .given = &job.inputs.fills_randomly},
      {.name = "output",
       .value_name = "Y.npy",
       .help = "Write the next result instead of printing it",
       .texts = &job.output_paths},
      {.name = "expect",
       .value_name = "Y.npy",
       .help = "Exit with 1 unless the next result agrees with the file",
       .texts = &job.expected_paths},
      {.name = "tolerance",
       .value_name = "ABS",
       .help = "The largest difference that --expect allows (default: 1e-4)",
       .number = &job.tolerance},
      {.name = "log-dir",
       .value_name = "DIR",
       .help = "Write dumps here, instead of where the module says",
       .text = &job.options.log_dir},
      {.name = QO_COMPOSITE_LIBRARY_FLAG,
       .value_name = "FILE",
       .help = "Run custom ops by their tfr.func in this file",
       .text = &library},
      {.name = "trace",
       .value_name = "FILE",
       .help = "Write the ops that ran on one sample, as a function without control flow",
       .text = &job.trace_path},
      {.name = "threads",
       .value_name = "N",
       .help = "Use at most this many (default: one for each processor)",
       .count = &job.threads},
      {.name = "profile",
       .help = "Print the time and the multiply-adds of each layer",
       .given = &job.prints_profile},
      {.name = "load-pass-plugin",
       .value_name = "FILE",
       .help = "Know the ops and formats of a plugin",
       .texts = &plugins},
      {0},
  };
  qo_defer_passes();
  qo_register_everything();
  // Before the other flags are read, since its formats bring flags of their own.
  qo_error error = {0};
  if (!qo_load_plugins(&argc, argv, &error))
    return qo_command_fail(&(qo_command){.name = "quant-run"}, &error);
  qo_arena arena = {0};
  const qo_command command = {
      .name = "quant-run",
      .operands = "MODULE",
      .summary =
          "Executes a model: MLIR text or bytecode, a VHLO artifact, a model file, or - for\n"
          "standard input. Its dump, calibration and check ops take effect.",
      .min_operands = 1,
      .max_operands = 1,
      .flags = qo_with_model_flags(&arena, flags),
  };

  qo_words modules;
  int status;
  if (qo_command_parse(&arena, &command, argc, argv, &modules, &status)) {
    job.module_path = modules.at[0];
    job.inputs.paths = inputs.at;
    job.inputs.path_count = inputs.count;
    job.inputs.seed = (uint64_t)seed;
    MlirContext context = qo_context_create();
    qo_distrust_bytecode(context);
    status = qo_set_flag(context, QO_COMPOSITE_LIBRARY_FLAG, library) &&
                     qo_set_model_flags(context, command.flags) && qo_job_run(context, &job, &error)
                 ? 0
             : error.message[0] ? qo_command_fail(&command, &error)
                                : 1;
    mlirContextDestroy(context);
  }
  qo_arena_clear(&arena);
  return status;
}
