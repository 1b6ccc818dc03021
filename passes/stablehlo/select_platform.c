// case(platform_index) { a } { b } -> a
#include "dialects/stablehlo/platform.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  int64_t platform = qo_option_is_set(b->options, "index") ? qo_option_int(b->options, "index")
                                                           : qo_hlo_executable_platform(b, module);
  qo_hlo_select_platform(b, module, platform);
  return true;
}

const qo_pass_def qo_select_platform_pass = {
    .name = "stablehlo-select-platform",
    .summary = "Keep the code for one platform of a JAX export for several",
    .description = "Each `case` that chooses by the platform index gives way to one branch, so "
                   "that its layers can be calibrated and quantized. Functions still take the "
                   "index, so JAX calls them as before, and every platform then runs that code.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"index", QO_OPTION_INT, NULL,
                           "The platform's position in the export's list; by default the "
                           "first whose ops can be executed"}),
    .run = run,
};
