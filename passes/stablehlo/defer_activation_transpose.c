// Moves the transpose after an NHWC convolution past the ops that belong to its layer.
#include "dialects/stablehlo/scalar_regions.h"
#include "passes/stablehlo/layout.h"
#include "quant-opt/pass.h"

// `x`, if operand 0 of `op` is transpose(x) from NHWC to NCHW. Else null.
static MlirValue nhwc_operand(qo_builder *b, MlirOperation op) {
  MlirOperation transpose = qo_match(qo_operand(op, 0), "stablehlo.transpose");
  if (QO_IS_NULL(transpose)) return (MlirValue){0};
  if (!qo_dims_equal(qo_attr_dims(transpose, "permutation"), QO_NHWC_TO_NCHW))
    qo_decline(b, "the transpose before it is not from NHWC to NCHW");
  else if (qo_is_per_axis(qo_result_type(op, 0)))
    qo_decline(b, "it is quantized along an axis");
  else
    return qo_operand(transpose, 0);
  return (MlirValue){0};
}

// op(transpose(x), c) -> transpose(op(x, transpose(c)))
static bool defer_transpose_past_binary(qo_builder *b, MlirOperation op) {
  MlirValue x = nhwc_operand(b, op);
  if (QO_IS_NULL(x)) return false;
  MlirOperation source = qo_def(qo_operand(op, 1));
  if (qo_is(op, "stablehlo.add") && qo_is(source, "stablehlo.broadcast_in_dim"))
    source = qo_def(qo_operand(source, 0));
  if (!qo_is_constant_op(source)) return qo_decline(b, "its second operand is no constant");
  MlirValue c = qo_emit_transpose(b, qo_operand(op, 1), QO_NCHW_TO_NHWC);
  qo_replace_with_nhwc(b, op, QO_VALUES(x, c), QO_NO_ATTRS);
  return true;
}

static qo_named_attr permuted(qo_builder *b, MlirOperation op, const char *name) {
  if (!qo_has_attr(op, name)) return (qo_named_attr){.name = name};
  qo_dims sizes = qo_dims_pick(qo_attr_dims(op, name), QO_NCHW_TO_NHWC);
  return (qo_named_attr){name, qo_dims_attr(b->context, sizes)};
}

// max_pool(transpose(x)) -> transpose(max_pool(x))
static bool defer_transpose_past_max_pool(qo_builder *b, MlirOperation op) {
  MlirValue x = nhwc_operand(b, op);
  if (QO_IS_NULL(x)) return false;
  if (!qo_is(qo_hlo_reducing_op(op), "stablehlo.maximum"))
    return qo_decline(b, "it does not take the maximum");
  if (qo_has_attr(op, "padding")) return qo_decline(b, "it has padding");
  qo_replace_with_nhwc(
      b, op, QO_VALUES(x, qo_operand(op, 1)),
      QO_ATTRS(permuted(b, op, "window_dimensions"), permuted(b, op, "window_strides"),
               permuted(b, op, "base_dilations"), permuted(b, op, "window_dilations")));
  return true;
}

const qo_pass_def qo_defer_activation_transpose_pass = {
    .name = "stablehlo-defer-activation-transpose",
    .aliases = QO_NAMES("tf-stablehlo-defer-activation-transpose"),
    .summary = "Move transposes from NHWC to NCHW past biases, ReLUs and max pooling",
    .description = "A transpose by `[0, 3, 1, 2]` moves from the first operand to the result of an "
                   "`add` of a constant, broadcast or not; of a `maximum` with a constant; and of "
                   "a `reduce_window` that takes the maximum and has no `padding`. A convolution "
                   "then lifts together with its bias and activation.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(
        QO_PATTERNS(QO_PATTERN(defer_transpose_past_binary, "stablehlo.add", "stablehlo.maximum"),
                    QO_PATTERN(defer_transpose_past_max_pool, "stablehlo.reduce_window"))),
};
