// -stablehlo-quantize
#include "lib/ir/references.h"
#include "passes/stablehlo/quantizer.h"
#include "quant-opt/pass.h"

bool qo_hlo_quantize(qo_builder *b, MlirOperation module, int mode) {
  qo_references before = qo_references_in(b, module);
  mode |= QO_QUANTIZE_SAME_SCALE_OPS | QO_ONLY_NEXT_TO_LAYERS;
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, "func.func"))
    if (!qo_quantize_ops(b, func, &qo_hlo_quantizer, mode)) return false;
  qo_references after = qo_references_in(b, module);
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, "func.func"))
    if (!qo_is_public(func) && qo_reference_count(&before, func) &&
        !qo_reference_count(&after, func))
      qo_erase(b, func);
  return true;
}

static bool run(qo_builder *b, MlirOperation module) { return qo_hlo_quantize(b, module, 0); }

const qo_pass_def qo_stablehlo_quantize_pass = {
    .name = "stablehlo-quantize",
    .aliases = QO_NAMES("tf-stablehlo-quantize"),
    .summary = "Fuse lifted layers and same-scale ops with the casts around them",
    .description =
        "A quantizable `tf.XlaCallModule` of `composite_*` becomes a call of `quantized_*`.\n\n"
        "- `static_range_ptq` needs casts on all its float operands and its result. A product is "
        "summed in 32 bits, gets its bias there and is then requantized. The activation remains, "
        "as a `clamp`, only if the result's type does not saturate at its bounds.\n"
        "- `weight_only_ptq` needs a cast on the weights, and computes in float.\n\n"
        "A same-scale op is quantized if its casts have one type and a quantized op is next to it. "
        "It is an error if a layer has all its casts but no method, or no function.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS({QO_PER_CHANNEL_WEIGHT, QO_OPTION_BOOL, "true",
                           "Also quantize static-range layers with a scale for each channel"}),
    .patterns = QO_PATTERN_SETS(qo_quantize_op_patterns),
    .run = run,
};
