// Gives each lifted layer the widths that it is to be quantized to.
#include "passes/quantize/plan.h"
#include "passes/quantize/proto_option.h"
#include "passes/quantize/selection.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationOptions *options =
      qo_proto_option(b, "options", &qo__quantization_options__descriptor);
  if (!options) return false;
  qo_precision overall = qo_method_precision(QO_USUAL_PRECISION, options->quantization_method);
  for (qo_call_kind kind = QO_TF_CALL; kind <= QO_IN_PLACE; ++kind) {
    qo_selected_layers layers;
    if (!qo_select_layers(b, module, kind, options, false, &layers)) return false;
    for (int64_t i = 0; i < layers.count; ++i) {
      qo_precision precision = qo_method_precision(overall, layers.at[i].method);
      qo_error error;
      if (!qo_check_precision(precision, &error)) return qo_error_at(b->loc, "%s", error.message);
      // A table has no scale for each channel in every op set, and 4 bits cannot do without.
      if (qo_layer_of(b, layers.at[i].call).role == QO_ROLE_LOOKUP)
        precision = (qo_precision){QO_MAX(precision.weight_bits, 8),
                                   kind == QO_IN_PLACE ? precision.activation_bits : 8};
      qo_set_precision(b, layers.at[i].call, precision);
    }
  }
  return true;
}

const qo_pass_def qo_set_precision_pass = {
    .name = "quant-set-precision",
    .summary = "Note on each lifted layer the widths of its weights and activations",
    .description =
        "They are `weight_bits` (4, 8 or 16), `activation_bits` (8 or 16) and `block_size` in the "
        "`quantization_method` of the first unit-wise spec that matches the layer, or else in that "
        "of the options. The recovery steps, `-quant-place-ranges` and the quantizing passes "
        "follow them. Tables keep at least 8 bits.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"options", QO_OPTION_STRING, NULL, "A file with QuantizationOptions as a text proto"},
        {"options-text", QO_OPTION_STRING, NULL, "The same text, inline"}),
    .run = run,
};
