// The table of quantized layers that the quantizer prints, with the reason for each float one.
#ifndef QO_PASSES_QUANTIZE_SUMMARY_H
#define QO_PASSES_QUANTIZE_SUMMARY_H

#include "passes/quantize/layer.h"

typedef struct {
  const char *title;
  int64_t rank, quantized, total;
} qo_summary_row;

// Start from {0}. It lives in the builder's arena.
typedef struct {
  QO_LIST(qo_summary_row) rows;
  qo_string float_layers;
  // These depend on the final form of the module, so the pass counts them.
  int64_t quantized_outputs, quantize_ops, dequantize_ops;
} qo_summary;

// Counts the layers of `func`, lifted or not, once qo_quantize_ops has run on it. A call with a
// quantized operand is a quantized layer. The float copies that a debugger compares with are none.
void qo_summary_add_layers(qo_builder *b, qo_summary *summary, MlirOperation func);
const char *qo_summary_text(qo_arena *arena, const qo_summary *summary);

#endif
