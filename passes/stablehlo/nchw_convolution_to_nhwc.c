// Moves the channels of convolutions to the last axis.
#include "dialects/stablehlo/attrs.h"
#include "passes/stablehlo/layout.h"
#include "quant-opt/pass.h"

#define OIHW_TO_HWIO QO_DIMS(2, 3, 1, 0)
// Empty layouts stand for NHWC and HWIO.
static MlirAttribute dimension_numbers(qo_builder *b, qo_dims images, qo_dims filter) {
  qo_hlo_conv_dims dims = qo_hlo_conv_dims_from(&(qo_convolution){images, filter, images}, 4);
  return qo_hlo_conv_attr(b->context, &dims);
}

// convolution(x, w) in NCHW -> transpose(convolution(transpose(x), transpose(w)) in NHWC)
static bool nchw_convolution_to_nhwc(qo_builder *b, MlirOperation conv) {
  if (!QO_SAME(qo_attr(conv, "dimension_numbers"),
               dimension_numbers(b, QO_NCHW_TO_NHWC, OIHW_TO_HWIO)))
    return false;
  if (qo_is_quantized(qo_operand_type(conv, 1))) return qo_decline(b, "it is quantized already");
  MlirValue x = qo_emit_transpose(b, qo_operand(conv, 0), QO_NCHW_TO_NHWC);
  MlirValue w = qo_emit_transpose(b, qo_operand(conv, 1), OIHW_TO_HWIO);
  qo_replace_with_nhwc(
      b, conv, QO_VALUES(x, w),
      QO_ATTRS({"dimension_numbers", dimension_numbers(b, QO_NO_DIMS, QO_NO_DIMS)}));
  return true;
}

const qo_pass_def qo_nchw_convolution_to_nhwc_pass = {
    .name = "stablehlo-nchw-convolution-to-nhwc",
    .aliases = QO_NAMES("tf-stablehlo-nchw-convolution-to-nhwc"),
    .summary = "Turn NCHW convolutions into NHWC ones between transposes",
    .description = "`[b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1]` becomes "
                   "`[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`. Other layouts and quantized "
                   "convolutions stay.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns =
        QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(nchw_convolution_to_nhwc, "stablehlo.convolution"))),
};
