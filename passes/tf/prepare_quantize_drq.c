// -quant-prepare-quantize-drq
#include "passes/quantize/weight_matrix.h"
#include "passes/tf/quantizer.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// layer(x, w) -> layer(x, dcast(qcast(w)))
void qo_tf_prepare_weights(qo_builder *b, MlirOperation func, int64_t min_elements) {
  // The ranges of activations are found at run time, if at all.
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, "quantfork.stats"))
    qo_replace(b, op, qo_operand(op, 0));

  qo_map axes = {0};
  QO_FOR_EACH_OF(call, qo_collect(b->arena, func, "tf.PartitionedCall")) {
    qo_op_facts facts = qo_facts_of(b, &qo_tf_quantizer, call);
    MlirValue weights = qo_operand(call, facts.weights);
    if (!qo_is_layer_treatment(facts.treatment) || !qo_is_constant_op(qo_def(weights)) ||
        !qo_is_f32(qo_type(weights)))
      continue;
    if (qo_element_count(qo_type(weights)) < min_elements) {
      qo_explain(b, call, "weights of fewer than %" PRId64 " elements stay in float", min_elements);
      continue;
    }
    // Later layers find the axis here, when this one no longer uses the constant.
    int64_t *axis = qo_map_get(&axes, weights.ptr);
    if (!axis) {
      qo_map_set(b->arena, &axes, weights.ptr, axis = QO_NEW(b->arena, int64_t, 1));
      *axis = qo_shared_weights_axis(b, &qo_tf_quantizer, weights);
    }
    MlirType type = qo_planned_weights_type(b, call, weights, *axis);
    if (!QO_IS_NULL(type))
      qo_set_operand(b, call, facts.weights, qo_find_or_build_pair(b, weights, type, false));
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_tf_settings settings = qo_tf_settings_of(b->options);
  QO_SET_STATE(b, qo_tf_settings, &settings);
  if (!qo_apply_patterns(b, module, QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns), 0))
    return false;
  qo_tf_prepare_weights(b, module, qo_option_int(b->options, "min-num-elements-for-weights"));
  return qo_apply_patterns(b, module, NULL, 0);
}

const qo_pass_def qo_prepare_quantize_drq_pass = {
    .name = "quant-prepare-quantize-drq",
    .summary = "Give the constant weights of lifted layers a quantized type, as qcast/dcast pairs",
    .description = "For dynamic-range and weight-only quantization. The type is symmetric, in 8 "
                   "bits. Layers that share weights share the pair; other users of the constant "
                   "keep its float values. Each `quantfork.stats` is removed.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(
        QO_OP_SET_OPTION("TF"), QO_PER_CHANNEL_OPTION,
        {"min-num-elements-for-weights", QO_OPTION_INT, "1024", "Leave smaller weights in float"}),
    .patterns = QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns),
    .run = run,
};
