// -tfl-optimize
#include "passes/tfl/optimize.h"

#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation func) {
  // Activations are recognized before their constants are folded into the layers around them.
  return qo_apply_patterns(b, func,
                           QO_PATTERN_SETS(qo_tfl_broadcast_patterns, qo_tfl_unfusing_patterns),
                           QO_NO_FOLDING) &&
         qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_tfl_broadcast_patterns), 0) &&
         qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_tfl_recognizing_patterns), 0) &&
         qo_apply_patterns(b, func,
                           QO_PATTERN_SETS(qo_tfl_broadcast_patterns, qo_tfl_simplifying_patterns,
                                           qo_tfl_layer_patterns),
                           QO_TOP_DOWN) &&
         (!qo_option_bool(b->options, "fuse-activations") ||
          qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_tfl_fusing_patterns), 0));
}

const qo_pass_def qo_tfl_optimize_pass = {
    .name = "tfl-optimize",
    .summary = "Fuse float tfl ops into the builtins that LiteRT runs fastest",
    .description =
        "- Folds constant sums and multipliers, explicit padding and ReLUs into the layers.\n"
        "- Makes broadcasts implicit, and merges reshapes and transposes.\n"
        "- Recognizes softmax and mean. Elementwise ops on one value become a ReLU, a clip, a "
        "leaky ReLU, a PReLU, a logistic, a tanh, a hard-swish, an ELU or a GELU if they give its "
        "results, within 2e-6, at 210 points up to 2^20 in size.\n"
        "- Prefers ops that have integer kernels, and widens float16 weights.",
    .anchor = QO_FUNC,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"fuse-activations", QO_OPTION_BOOL, "true",
                           "If not, each activation is an op of its own afterwards"}),
    .patterns = QO_PATTERN_SETS(qo_tfl_broadcast_patterns, qo_tfl_unfusing_patterns,
                                qo_tfl_recognizing_patterns, qo_tfl_simplifying_patterns,
                                qo_tfl_layer_patterns, qo_tfl_fusing_patterns),
    .run = run,
};
