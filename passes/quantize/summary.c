#include "passes/quantize/summary.h"

#include "lib/support/printable.h"
#include "passes/quantize/quantizer.h"

#include <inttypes.h>
#include <string.h>

static qo_layer_kind kind_of_layer(qo_builder *b, MlirOperation op) {
  if (qo_is(op, "func.call")) return qo_fusion_from_name(qo_callee_name(op)).kind;
  if (qo_is_lifted_call(op)) return qo_layer_fusion(op).kind;
  qo_layer_kind kind = qo_layer_kind_of(op);
  return qo_layer_is_product(kind) || qo_float_reason(b, op) ? kind : QO_LAYER_NONE;
}

void qo_summary_add_layers(qo_builder *b, qo_summary *summary, MlirOperation func) {
  qo_arena *arena = b->arena;
  qo_ops ops = qo_collect(arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.at[i];
    qo_layer_kind kind = kind_of_layer(b, op);
    if (kind == QO_LAYER_NONE) continue;
    bool is_quantized = qo_has_quantized_operand(op);
    const char *reason = qo_float_reason(b, op);
    if (!is_quantized && !reason && qo_is_float_twin(op)) continue;
    summary->total[kind]++;
    summary->quantized[kind] += is_quantized;
    if (is_quantized) continue;
    if (!reason)
      reason = qo_is_lifted_call(op) ? "it is not marked as quantizable" : "it is not lifted";
    qo_string_printf(arena, &summary->float_layers, "%s (%s) stays in float: %s\n",
                     qo_printable(arena, qo_layer_name(op)), qo_layer_def_of(kind)->title,
                     qo_printable(arena, reason));
  }
}

// The first seven are in TensorFlow's order.
static const qo_layer_kind rows[QO_LAYER_KIND_COUNT - 1] = {
    QO_LAYER_DEPTHWISE_CONV2D, QO_LAYER_MATMUL, QO_LAYER_CONV3D, QO_LAYER_EINSUM,
    QO_LAYER_BATCH_MATMUL,     QO_LAYER_GATHER, QO_LAYER_CONV2D, QO_LAYER_CONV,
    QO_LAYER_DOT_GENERAL,      QO_LAYER_ADD};

const char *qo_summary_text(qo_arena *arena, const qo_summary *summary) {
  int width = (int)strlen("Name");
  int64_t quantized = 0;
  for (qo_layer_kind kind = 0; kind < QO_LAYER_KIND_COUNT; ++kind) {
    if (summary->total[kind]) width = QO_MAX(width, (int)strlen(qo_layer_def_of(kind)->title));
    quantized += summary->quantized[kind];
  }
  qo_string text = {0};
  qo_string_printf(arena, &text,
                   "-------- Quantization Summary --------\n"
                   "Number of quantized layers in the model\n"
                   "--------------------------------\n"
                   "%-*s  Count/Total\n"
                   "================================\n",
                   width, "Name");
  for (int64_t i = 0; i < QO_COUNT(rows); ++i)
    if (summary->total[rows[i]])
      qo_string_printf(arena, &text, "%-*s  %" PRId64 "/%" PRId64 "\n", width,
                       qo_layer_def_of(rows[i])->title, summary->quantized[rows[i]],
                       summary->total[rows[i]]);
  qo_string_printf(arena, &text,
                   "\nNumber of quantized layers with quantized outputs: %" PRId64 "/%" PRId64 "\n"
                   "Number of quantize layers added: %" PRId64 "\n"
                   "Number of dequantize layers added: %" PRId64 "\n",
                   summary->quantized_outputs, quantized, summary->quantize_ops,
                   summary->dequantize_ops);
  if (summary->float_layers.text)
    qo_string_printf(arena, &text, "\n%s", summary->float_layers.text);
  return text.text;
}
