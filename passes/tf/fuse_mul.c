#include "passes/tf/fuse_mul.h"

#include "dialects/tf/layout.h"
#include "passes/quantize/fold_multiplier.h"
#include "quant-opt/pass.h"

// conv(x, w) * m          -> conv(x, w * m)
// (conv(x, w) + bias) * m -> conv(x, w * m) + bias * m
static bool fuse_mul_into_conv(qo_builder *b, MlirOperation mul) {
  qo_scaled_layer match;
  if (!qo_match_scaled_layer(mul, &match) || !qo_fold_multiplier(b, &match, false)) return false;
  // The rest is how TensorFlow leaves these ops.
  if (qo_in_dialect(match.layer.op, "tf")) qo_write_defaults(b, match.layer.op);
  MlirOperation add = match.shift;
  if (qo_is(add, "tf.BiasAdd") && !qo_tf_is_channels_first(add)) {
    qo_insert_before(b, add);
    qo_replace_with(b, add, "tf.AddV2", qo_operands(b->arena, add), QO_NO_ATTRS);
  }
  return true;
}

const qo_pattern *const qo_fuse_mul_patterns[] = {
    QO_PATTERN(fuse_mul_into_conv, "tf.Mul", "stablehlo.multiply"),
    NULL,
};

const qo_pass_def qo_fuse_mul_conv2d_pass = {
    .name = "fuse-mul-conv2d",
    .summary = "Fold a constant multiplier into the filter of the convolution before it",
    .description =
        "`conv(x, w) * m` becomes `conv(x, w * m)`, for a convolution in any layout, a matrix "
        "product or any other op whose row describes its weights, and also through a constant "
        "bias. `m` may vary only over the output channels. The product stays if it would change "
        "the result's shape, if the unscaled result has other users, or if the filter would "
        "overflow or underflow. Each user of a shared filter gets its own copy.",
    .anchor = "func.func",
    .patterns = QO_PATTERN_SETS(qo_fuse_mul_patterns),
};
