#include "passes/quantize/fuse_mul.h"

#include "dialects/tf/emit.h"
#include "dialects/tf/layout.h"
#include "passes/quantize/channel_scale.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

static bool match_convolution(MlirValue value, qo_weighted_op *out_conv) {
  return QO_IS_ANY(qo_def(value), "tf.Conv2D", "tf.DepthwiseConv2dNative",
                   "stablehlo.convolution") &&
         qo_weighted_op_of(qo_def(value), out_conv);
}

typedef struct {
  qo_weighted_op conv;
  MlirOperation add; // Between the convolution and the product, or null.
  MlirValue bias, multiplier;
} scaled_conv;

// conv * m, or (conv + bias) * m, with the operands of both in either order.
static bool match_scaled_conv(MlirOperation mul, scaled_conv *out) {
  for (int64_t side = 0; side < 2; ++side) {
    MlirValue scaled = qo_operand(mul, side);
    *out = (scaled_conv){.multiplier = qo_operand(mul, 1 - side)};
    if (match_convolution(scaled, &out->conv)) return true;
    out->add = qo_def(scaled);
    if (!QO_IS_ANY(out->add, "tf.BiasAdd", "tf.AddV2", "stablehlo.add")) continue;
    for (int64_t term = 0; term < (qo_is(out->add, "tf.BiasAdd") ? 1 : 2); ++term) {
      out->bias = qo_operand(out->add, 1 - term);
      if (match_convolution(qo_operand(out->add, term), &out->conv)) return true;
    }
  }
  return false;
}

// Such a bias cannot be added by broadcasting, as tf.AddV2 does, so it stays a vector.
static bool adds_along_an_axis(MlirOperation add) {
  return qo_is(add, "stablehlo.add") || qo_tf_is_channels_first(add);
}

static qo_tensor *scale_bias(qo_builder *b, const scaled_conv *match, qo_tensor *factors) {
  qo_workspace *ws = qo_builder_workspace(b);
  if (qo_is(match->add, "stablehlo.add"))
    return qo_multiply(ws, qo_channel_vector(b, &match->conv, match->bias), factors);
  qo_tensor *bias = qo_const_tensor(b, match->bias);
  if (!bias)
    qo_decline(b, "the bias is no readable constant");
  else if (!adds_along_an_axis(match->add))
    return qo_multiply(ws, bias, qo_const_tensor(b, match->multiplier));
  else if (match->conv.channel_axis != 1)
    qo_decline(b, "the bias and the convolution have different data formats");
  else
    return qo_multiply(ws, bias, factors);
  return NULL;
}

static MlirValue build_add(qo_builder *b, const scaled_conv *match, MlirValue conv, qo_tensor *bias,
                           MlirType type) {
  b->loc = qo_fuse_locs(qo_loc(match->add), b->loc);
  MlirAttribute values = qo_tensor_attr_as(type, bias);
  if (!adds_along_an_axis(match->add))
    return qo_build(b, "tf.AddV2", type, QO_VALUES(conv, qo_tf_const(b, values)), QO_NO_ATTRS);
  if (qo_is(match->add, "tf.BiasAdd"))
    return qo_build(b, "tf.BiasAdd", type, QO_VALUES(conv, qo_tf_const(b, values)),
                    qo_op_attrs(b->arena, match->add));
  MlirAttribute axes = qo_dims_attr(b->context, QO_DIMS(match->conv.channel_axis));
  MlirValue spread = qo_build(b, "stablehlo.broadcast_in_dim", qo_type(match->bias),
                              QO_VALUES(qo_build_constant(b, "stablehlo.constant", values)),
                              QO_ATTRS({"broadcast_dimensions", axes}));
  return qo_build(b, "stablehlo.add", type, QO_VALUES(conv, spread), QO_NO_ATTRS);
}

// conv(x, w) * m          -> conv(x, w * m)
// (conv(x, w) + bias) * m -> conv(x, w * m) + bias * m
static bool fuse_mul_into_conv(qo_builder *b, MlirOperation mul) {
  scaled_conv match;
  if (!match_scaled_conv(mul, &match)) return false;
  bool has_bias = !QO_IS_NULL(match.add);
  MlirValue conv = qo_result(match.conv.op, 0);
  MlirType type = qo_result_type(mul, 0);
  if (qo_is_quantized(type) || qo_is_quantized(qo_type(conv))) return false;
  if (!qo_has_one_use(conv) || (has_bias && !qo_has_one_use(qo_result(match.add, 0))))
    return qo_decline(b, "the unscaled result has other users");
  qo_tensor *factors = qo_channel_vector(b, &match.conv, match.multiplier);
  qo_tensor *weights = qo_scaled_weights(b, &match.conv, factors);
  qo_tensor *bias = weights && has_bias ? scale_bias(b, &match, factors) : NULL;
  if (!weights || (has_bias && !bias)) return false;

  MlirValue fused = qo_build_with_weights(b, &match.conv, weights, has_bias ? qo_type(conv) : type);
  qo_set_loc(b, qo_def(fused), qo_fuse_locs(qo_loc(match.conv.op), qo_loc(mul)));
  if (has_bias) fused = build_add(b, &match, fused, bias, type);
  qo_replace(b, mul, fused);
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
        "`conv(x, w) * m` becomes `conv(x, w * m)`, for `tf.Conv2D`, `tf.DepthwiseConv2dNative` "
        "and `stablehlo.convolution` in any layout, and also through a constant bias. `m` may vary "
        "only over the output channels. The product stays if it would change the result's shape, "
        "if the unscaled result has other users, or if the filter would overflow or underflow. "
        "Each user of a shared filter gets its own copy.",
    .anchor = "func.func",
    .patterns = QO_PATTERN_SETS(qo_fuse_mul_patterns),
};
