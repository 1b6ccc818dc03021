// VHLO, as read from a portable artifact -> StableHLO.
#include "dialects/vhlo/artifact.h"
#include "quant-opt/pass.h"

const qo_pass_def qo_stablehlo_deserialize_pass = {
    .name = "stablehlo-deserialize",
    .aliases = QO_NAMES("tf-stablehlo-deserialize"),
    .summary = "Turn the VHLO of a portable artifact, of any version, into StableHLO",
    .description = "Attributes that have their default values are left out, as StableHLO's own "
                   "reader does. Ops of other dialects stay as they are.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .run = qo_vhlo_import,
};
