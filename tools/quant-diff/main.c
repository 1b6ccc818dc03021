// quant-diff: shows which layer lost the accuracy.
#include "dialects/saved_model/read.h"
#include "dialects/tfr/library.h"
#include "dialects/vhlo/artifact.h"
#include "lib/debug/diff/diff.h"
#include "lib/driver/exhaustion.h"
#include "lib/driver/model_flags.h"
#include "lib/driver/plugin.h"
#include "lib/formats/dump.h"
#include "lib/support/arguments.h"
#include "lib/support/file.h"
#include "lib/support/tool.h"
#include "quant-opt/driver.h"

#include <math.h>

static bool compare_dumps(qo_arena *arena, const qo_diff_options *options, qo_error *error) {
  if (qo_is_regular_file(options->dir) || qo_saved_model_file_in(arena, options->dir))
    return qo_fail(error, "'%s' is no folder of dumps; to compare two models, add --input=X.npy",
                   options->dir);
  return qo_diff_run(options, error);
}

static bool compare_models(qo_diff_options options, qo_diff_models models, const qo_flag *flags,
                           const char *library, qo_error *error) {
  if (!options.other_dir) return qo_fail(error, "inputs are for two models, but there is one");
  qo_exit_when_exhausted();
  models.context = qo_context_create();
  qo_distrust_bytecode(models.context);
  options.models = &models;
  bool ok = qo_set_flag(models.context, QO_COMPOSITE_LIBRARY_FLAG, library) &&
            qo_set_model_flags(models.context, flags) && qo_diff_run(&options, error);
  mlirContextDestroy(models.context);
  return ok;
}

int main(int argc, char **argv) {
  qo_become_tool();

  qo_diff_options options = {.min_sqnr = -INFINITY, .max_dump_bytes = QO_DEFAULT_MAX_DUMP_BYTES};
  qo_diff_models models = {.unpack = qo_vhlo_unpack_to_run};
  qo_words inputs = {0}, plugins = {0};
  int64_t seed = 0;
  const char *library = "";
  const qo_flag flags[] = {
      {.name = "input",
       .value_name = "X.npy",
       .help = "Run two models on this argument or its samples, as quant-run does",
       .texts = &inputs},
      {.name = "random-inputs",
       .value_name = "SEED",
       .implied = "0",
       .help = "Run two models, and fill the arguments that have no file",
       .count = &seed,
       .given = &models.inputs.fills_randomly},
      {.name = "entry",
       .value_name = "NAME",
       .help = "The function of each model to run",
       .text = &models.entry},
      {.name = QO_COMPOSITE_LIBRARY_FLAG,
       .value_name = "FILE",
       .help = "Run custom ops by their tfr.func in this file",
       .text = &library},
      {.name = "load-pass-plugin",
       .value_name = "FILE",
       .help = "Know the ops and formats of a plugin",
       .texts = &plugins},
      {.name = "json", .help = "Print JSON instead of the table", .given = &options.json},
      {.name = "html",
       .value_name = "FILE",
       .help = "Also write the report as a self-contained web page",
       .text = &options.html_path},
      {.name = "export",
       .value_name = "DIR",
       .help = "Also write the tensors as .npy files",
       .text = &options.export_dir},
      {.name = "min-sqnr",
       .value_name = "DB",
       .help = "Exit with 1 if a layer's signal-to-noise ratio is lower",
       .number = &options.min_sqnr},
      {.name = "channel-axis",
       .value_name = "N",
       .help = "The axis of the channels, 1 for NCHW (default: the last)",
       .count = &options.channel_axis,
       .given = &options.has_channel_axis},
      {.name = "any-inputs",
       .help = "Pair dumps even if their runs had different inputs",
       .given = &options.allows_any_inputs},
      {.name = "max-dump-bytes",
       .value_name = "N",
       .help = "Refuse a dump that inflates to more (default: 64 GiB)",
       .count = &options.max_dump_bytes},
      {0},
  };
  qo_register_everything();
  // Before the other flags are read, since its formats bring flags of their own.
  qo_error error = {0};
  if (!qo_load_plugins(&argc, argv, &error))
    return qo_command_fail(&(qo_command){.name = "quant-diff"}, &error);
  qo_arena arena = {0};
  const qo_command command = {
      .name = "quant-diff",
      .operands = "DIR [DIR_B]",
      .summary = "Compares the float and the quantized dump of each layer in DIR, or two runs of\n"
                 "-quant-probe, and lists the layers worst first. With --input, the two operands\n"
                 "are models of any formats, which it runs.",
      .min_operands = 1,
      .max_operands = 2,
      .flags = qo_with_model_flags(&arena, flags),
  };

  qo_words dirs;
  int status;
  if (qo_command_parse(&arena, &command, argc, argv, &dirs, &status)) {
    options.dir = dirs.at[0];
    options.other_dir = dirs.count > 1 ? dirs.at[1] : NULL;
    models.inputs.paths = inputs.at;
    models.inputs.path_count = inputs.count;
    models.inputs.seed = (uint64_t)seed;
    bool ok = inputs.count || models.inputs.fills_randomly
                  ? compare_models(options, models, command.flags, library, &error)
                  : compare_dumps(&arena, &options, &error);
    status = ok ? 0 : 1;
    if (!ok && *error.message) qo_command_fail(&command, &error);
  }
  qo_arena_clear(&arena);
  return status;
}
