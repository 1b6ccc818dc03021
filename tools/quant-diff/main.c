// quant-diff: shows which layer lost the accuracy.
#include "lib/debug/diff/diff.h"
#include "lib/formats/dump.h"
#include "lib/support/arguments.h"
#include "lib/support/tool.h"

#include <math.h>

int main(int argc, char **argv) {
  qo_become_tool();

  qo_diff_options options = {.min_sqnr = -INFINITY, .max_dump_bytes = QO_DEFAULT_MAX_DUMP_BYTES};
  const qo_flag flags[] = {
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
  const qo_command command = {
      .name = "quant-diff",
      .operands = "DIR [DIR_B]",
      .summary = "Compares the float and the quantized dump of each layer in DIR, or two runs of\n"
                 "-quant-probe by location, and lists the layers worst first.",
      .min_operands = 1,
      .max_operands = 2,
      .flags = flags,
  };

  qo_arena arena = {0};
  qo_words dirs;
  int status;
  if (qo_command_parse(&arena, &command, argc, argv, &dirs, &status)) {
    options.dir = dirs.at[0];
    options.other_dir = dirs.count > 1 ? dirs.at[1] : NULL;
    qo_error error;
    status = qo_diff_run(&options, &error) ? 0 : qo_command_fail(&command, &error);
  }
  qo_arena_clear(&arena);
  return status;
}
