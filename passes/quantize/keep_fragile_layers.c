// Keeps in float the layers whose errors the ops after them blow up.
#include "dialects/quantfork/casts.h"
#include "passes/quantize/local_loss.h"
#include "passes/quantize/model_run.h"
#include "passes/quantize/plan.h"
#include "quant-opt/pass.h"

// In dB: how much of a ruin must be the fault of the later ops.
#define LEAST_MAGNIFICATION 15

static bool is_weighted_layer(qo_builder *b, MlirOperation op) {
  return qo_is_layer_site(op) && !qo_float_reason(b, op) &&
         qo_layer_of(b, op).role == QO_ROLE_WEIGHTED;
}

// Whether it matters what an op does to the errors that it reads.
static bool may_magnify(qo_builder *b, MlirOperation op) {
  if (qo_option_bool(b->options, "before-float")) return qo_float_reason(b, op);
  return !is_weighted_layer(b, op) && !qo_is(op, QO_STATS) && !qo_has_attr(op, QO_IDLE_ATTR);
}

// Those whose errors reach such an op before any weighted layer.
static qo_layers layers_at_risk(qo_builder *b, MlirOperation module) {
  qo_map leads_there = {0};
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = ops.count - 1; i >= 0; --i) {
    MlirOperation op = ops.at[i];
    if (!may_magnify(b, op) && (!qo_map_get(&leads_there, op.ptr) || is_weighted_layer(b, op)))
      continue;
    for (int64_t k = 0; k < qo_operand_count(op); ++k)
      if (!QO_IS_NULL(qo_def(qo_operand(op, k))))
        qo_map_add(b->arena, &leads_there, qo_def(qo_operand(op, k)).ptr);
  }
  qo_layers at_risk = {0};
  QO_FOR_EACH_OF(layer, qo_quantized_layers(b, module)) {
    if (qo_map_get(&leads_there, layer.site.ptr) ||
        (layer.role != QO_ROLE_WEIGHTED && may_magnify(b, layer.site)))
      QO_PUSH(b->arena, &at_risk, layer);
  }
  return at_risk;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_layers layers = layers_at_risk(b, module);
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
    .options =
        QO_OPTIONS(QO_DATA_OPTIONS,
                   {"before-float", QO_OPTION_BOOL, "false",
                    "Look only at the layers whose errors reach an op that was kept in float"}),
    .run = run,
};
