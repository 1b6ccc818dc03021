// The passes that bring a model from PyTorch's layout into the quantizer's.
#include "quant-opt/pass.h"

static bool expand(qo_arena *arena, const qo_options *options QO_UNUSED, qo_string *out_pipeline,
                   qo_error *error QO_UNUSED) {
  qo_string_printf(arena, out_pipeline,
                   "func.func(stablehlo-nchw-convolution-to-nhwc,"
                   "stablehlo-defer-activation-transpose,stablehlo-fold-constant-transpose)");
  return true;
}

const qo_pass_def qo_process_nchw_tensor_pass = {
    .name = "stablehlo-process-nchw-tensor",
    .aliases = QO_NAMES("tf-stablehlo-process-nchw-tensor"),
    .summary = "Turn NCHW convolutions, with their biases, ReLUs and max pooling, into NHWC ones",
    .description =
        "Runs `-stablehlo-nchw-convolution-to-nhwc`, `-stablehlo-defer-activation-transpose` and "
        "`-stablehlo-fold-constant-transpose`. The arguments and results of functions keep their "
        "layout.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .expand = expand,
};
