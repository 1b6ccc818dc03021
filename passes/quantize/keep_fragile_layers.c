// Keeps in float the layers whose errors the ops after them blow up.
#include "passes/quantize/local_loss.h"
#include "passes/quantize/model_run.h"
#include "quant-opt/pass.h"

// In dB: how much of a ruin must be the fault of the later ops.
#define LEAST_MAGNIFICATION 15

static bool run(qo_builder *b, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(b, module);
  const qo_local_loss *losses = qo_measure_local_losses(b, module, layers);
  for (int64_t i = 0; losses && i < layers.count; ++i)
    if (layers.at[i].role != QO_ROLE_WEIGHTED && losses[i].after < QO_RUINED &&
        losses[i].own < QO_RUINED)
      qo_keep_in_float(b, layers.at[i].site, "it cannot survive 8 bits: its result has %.0f dB",
                       losses[i].own);
    else if (losses[i].after < QO_RUINED && losses[i].after < losses[i].own - LEAST_MAGNIFICATION)
      qo_keep_in_float(
          b, layers.at[i].site,
          "its result cannot survive 8 bits: the ops after it turn %.0f dB into %.0f dB",
          losses[i].own, losses[i].after);
  return losses;
}

const qo_pass_def qo_keep_fragile_layers_pass = {
    .name = "quant-keep-fragile-layers",
    .summary = "Keep in float each calibrated layer whose result cannot survive 8 bits",
    .description =
        "On a few samples, it follows each layer's own error through the float ops after it, up to "
        "the next layer or the model's results. A layer stays in float if that leaves under 20 dB, "
        "and at least 15 dB less than the layer's result had. Angles before a cosine are the "
        "usual case.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_DATA_OPTIONS),
    .run = run,
};
