// -stablehlo-prepare-quantize
#include "lib/exec/constant_result.h"
#include "passes/spelling/method.h"
#include "passes/stablehlo/quantizer.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// tf.Const or arith.constant -> stablehlo.constant
static bool constant_to_stablehlo(qo_builder *b, MlirOperation constant) {
  MlirType type = qo_result_type(constant, 0);
  return (qo_is_float(type) || qo_is_integer(type)) &&

         qo_respell_constant(b, constant, "stablehlo.constant");
}

// qcast(qcast(x)) -> qcast(x), if the first one is volatile
static bool merge_qcasts(qo_builder *b, MlirOperation qcast) {
  MlirOperation first = qo_match(qo_operand(qcast, 0), "quantfork.qcast");
  if (QO_IS_NULL(first)) return false;
  if (!qo_has_attr(first, QO_VOLATILE_ATTR))
    return qo_decline(b, "the qcast before it is part of the model");
  qo_set_operand(b, qcast, 0, qo_operand(first, 0));
  return true;
}

const qo_pattern *const qo_hlo_prepare_patterns[] = {
    QO_PATTERN(constant_to_stablehlo, "tf.Const", "arith.constant"),
    QO_PATTERN(merge_qcasts, "quantfork.qcast"), NULL};

bool qo_hlo_prepare_quantize(qo_builder *b, MlirOperation func, int64_t bits) {
  // A malformed method ends the pass here, with one error: propagation reads each many times.
  QO_FOR_EACH_OF(call, qo_collect(b->arena, func, "tf.XlaCallModule")) qo_layer_method(b, call);
  if (!qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_hlo_prepare_patterns), 0)) return false;
  qo_convert_stats_to_pairs(b, func, &qo_hlo_quantizer, bits);
  qo_propagate_types(b, func, &qo_hlo_quantizer, true);
  return qo_apply_patterns(b, func, NULL, 0);
}

static bool run(qo_builder *b, MlirOperation module) {
  int64_t bits = qo_option_int(b->options, "bit-width");
  if (bits < 2 || bits > 16)
    return qo_error_at(b->loc, "bit-width is %" PRId64 ", but must be between 2 and 16", bits);
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, "func.func"))
    if (!qo_hlo_prepare_quantize(b, func, bits)) return false;
  return true;
}

const qo_pass_def qo_stablehlo_prepare_quantize_pass = {
    .name = "stablehlo-prepare-quantize",
    .aliases = QO_NAMES("tf-stablehlo-prepare-quantize"),
    .summary = "Give activations, weights and biases their quantized types, as qcast/dcast pairs",
    .description =
        "Each `quantfork.stats` op becomes a `volatile` pair of `bit-width` bits. Types then "
        "spread across the same-scale ops: `broadcast_in_dim`, `concatenate`, `dynamic_reshape`, "
        "`dynamic_slice`, `gather`, `pad`, `reshape`, `select`, `slice`, `transpose`, and a "
        "`reduce_window` that takes the maximum or minimum.\n\n"
        "Constants get 8 bits, and a bias 32. Weights have a symmetric scale for each output "
        "channel if the layer's `_quantization_method` has `dimension_specs` for operand 1, or if "
        "it says nothing and the layer is a `dot_general` of at most two axes by a matrix. Other "
        "weights of a `dot_general` have one symmetric scale; other weights of a convolution have "
        "one scale and a zero point.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(
        {QO_PER_CHANNEL_WEIGHT, QO_OPTION_BOOL, "true",
         "Let the weights of static-range layers have a scale for each channel"},
        {"bit-width", QO_OPTION_INT, "8", "The bits of an activation, rounded up to 4, 8 or 16"}),
    .patterns = QO_PATTERN_SETS(qo_hlo_prepare_patterns),
    .run = run,
};
