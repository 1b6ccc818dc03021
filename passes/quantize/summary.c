#include "passes/quantize/summary.h"

#include "lib/support/printable.h"
#include "passes/quantize/quantizer.h"

#include <inttypes.h>
#include <string.h>

// The name of the main op of the layer that `op` is or calls. NULL for any other op.
static const char *main_op_of(qo_builder *b, MlirOperation op) {
  if (qo_is_lifted_call(op)) return qo_layer_of(b, op).op;
  MlirOperation callee = qo_layer_function_name(op) ? (MlirOperation){0} : qo_callee(b, op);
  if (!QO_IS_NULL(callee) && qo_is_layer_body(callee)) return qo_layer_in(callee).op;
  return qo_role_of(op) == QO_ROLE_WEIGHTED || qo_float_reason(b, op) ? qo_name(op) : NULL;
}

static qo_summary_row *row_for(qo_arena *arena, qo_summary *summary, const char *op) {
  qo_summary_row row = {0};
  row.title = qo_op_title(op, &row.rank);
  int64_t at = 0;
  for (; at < summary->rows.count && summary->rows.at[at].rank <= row.rank; ++at)
    if (qo_str_eq(summary->rows.at[at].title, row.title)) return &summary->rows.at[at];
  QO_PUSH(arena, &summary->rows, row);
  memmove(&summary->rows.at[at + 1], &summary->rows.at[at],
          (size_t)(summary->rows.count - 1 - at) * sizeof row);
  summary->rows.at[at] = row;
  return &summary->rows.at[at];
}

void qo_summary_add_layers(qo_builder *b, qo_summary *summary, MlirOperation func) {
  qo_arena *arena = b->arena;
  qo_ops ops = qo_collect(arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.at[i];
    const char *main_op = main_op_of(b, op);
    if (!main_op) continue;
    bool is_quantized = qo_has_quantized_operand(op);
    const char *reason = qo_float_reason(b, op);
    if (!is_quantized && !reason && qo_is_float_twin(op)) continue;
    qo_summary_row *row = row_for(arena, summary, main_op);
    row->total++;
    if (is_quantized) {
      row->quantized++;
      continue;
    }
    if (!reason)
      reason = qo_is_lifted_call(op) ? "it is not marked as quantizable" : "it is not lifted";
    qo_string_printf(arena, &summary->float_layers, "%s (%s) stays in float: %s\n",
                     qo_printable(arena, qo_layer_name(op)), row->title,
                     qo_printable(arena, reason));
  }
}

const char *qo_summary_text(qo_arena *arena, const qo_summary *summary) {
  int width = (int)strlen("Name");
  int64_t quantized = 0;
  for (int64_t i = 0; i < summary->rows.count; ++i) {
    width = QO_MAX(width, (int)strlen(summary->rows.at[i].title));
    quantized += summary->rows.at[i].quantized;
  }
  qo_string text = {0};
  qo_string_printf(arena, &text,
                   "-------- Quantization Summary --------\n"
                   "Number of quantized layers in the model\n"
                   "--------------------------------\n"
                   "%-*s  Count/Total\n"
                   "================================\n",
                   width, "Name");
  for (int64_t i = 0; i < summary->rows.count; ++i) {
    qo_summary_row row = summary->rows.at[i];
    qo_string_printf(arena, &text, "%-*s  %" PRId64 "/%" PRId64 "\n", width, row.title,
                     row.quantized, row.total);
  }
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
