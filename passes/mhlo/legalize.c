// The passes between MHLO and StableHLO. Their `spelling` does all the work.
#include "quant-opt/pass.h"

static bool run(qo_builder *b QO_UNUSED, MlirOperation module QO_UNUSED) { return true; }

const qo_pass_def qo_hlo_legalize_to_stablehlo_pass = {
    .name = "hlo-legalize-to-stablehlo",
    .summary = "Write MHLO as StableHLO",
    .description =
        "Ops, attributes and types change their spelling. `mhlo.erf` becomes `chlo.erf`, "
        "and `mhlo.copy` is dropped. Any other op that only MHLO has is an error.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
    .spelling = "stablehlo",
};

const qo_pass_def qo_stablehlo_legalize_to_hlo_pass = {
    .name = "stablehlo-legalize-to-hlo",
    .summary = "Write StableHLO as MHLO",
    .description = "Ops, attributes and types change their spelling. StableHLO's asynchronous ops "
                   "are an error.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
    .spelling = "mhlo",
};
