// -quant-preprocess-op
#include "dialects/tf/layout.h"
#include "passes/quantize/layer.h"
#include "passes/tf/quantizer.h"
#include "quant-opt/pass.h"

void qo_tf_reshape_filter(qo_builder *b, MlirOperation call, qo_dims shape) {
  MlirValue filter = qo_operand(call, 1);
  MlirAttribute reshaped =
      mlirDenseElementsAttrReshapeGet(qo_constant(filter), qo_with_shape(qo_type(filter), shape));
  qo_insert_before(b, qo_def(filter));
  qo_set_operand(b, call, 1, qo_build_constant(b, qo_name(qo_def(filter)), reshaped));
}

bool qo_tf_flatten_depthwise_filter(qo_builder *b, MlirOperation call) {
  if (!qo_is_lifted_call(call) || !qo_is_quantizable(call) ||
      !qo_str_eq(qo_layer_of(b, call).op, "tf.DepthwiseConv2dNative") ||
      QO_IS_NULL(qo_constant(qo_operand(call, 1))))
    return false;
  qo_dims shape = qo_shape(qo_operand_type(call, 1));
  if (shape.count != 4 || qo_dims_product(shape) == QO_DYNAMIC || shape.at[2] == 1) return false;
  qo_tf_reshape_filter(b, call, qo_tf_grouped_filter(shape));
  return true;
}

// depthwise_fn(x, filter : HxWxCxM) -> depthwise_fn_0(x, filter : HxWx1x(C*M))
static bool flatten_depthwise_filter(qo_builder *b, MlirOperation call) {
  MlirOperation composite = qo_layer_function(b, call);
  if (QO_IS_NULL(qo_argument(qo_straight_body(composite), 1)) ||
      !qo_tf_flatten_depthwise_filter(b, call))
    return false;
  MlirOperation copy = qo_call_own_composite(b, call, qo_symbol_name(composite));
  qo_set_type(b, qo_argument(qo_block(copy, 0), 1), qo_operand_type(call, 1));
  qo_func_update_type(b, copy);
  return true;
}

static const qo_pattern *const patterns[] = {
    QO_PATTERN(flatten_depthwise_filter, "tf.PartitionedCall"), NULL};

static bool run(qo_builder *b, MlirOperation module) {
  qo_tf_settings settings = qo_tf_settings_of(b->options);
  bool flattens = settings.op_set == QO_OP_SET_UNIFORM_QUANTIZED ||
                  (settings.op_set == QO_OP_SET_XLA && settings.method == QO_WEIGHT_ONLY &&
                   settings.is_per_channel);
  return qo_apply_patterns(
      b, module, QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns, flattens ? patterns : NULL), 0);
}

const qo_pass_def qo_preprocess_op_pass = {
    .name = "quant-preprocess-op",
    .summary = "Put the output channels of depthwise filters on one axis",
    .description =
        "For the op set UNIFORM_QUANTIZED, and for XLA with weights alone quantized per channel, a "
        "quantizable depthwise layer gets its constant filter as `HxWx1x(C*M)` instead of "
        "`HxWxCxM`, and a copy of its composite that takes that type. Such a layer cannot run "
        "until it is quantized. `-quant-quantize-composite-functions` does not need this pass.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .options =
        QO_OPTIONS(QO_OP_SET_OPTION("UNIFORM_QUANTIZED"), QO_METHOD_OPTION, QO_PER_CHANNEL_OPTION),
    .patterns = QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns, patterns),
    .run = run,
};
