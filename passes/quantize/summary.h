// The table of quantized layers that the quantizer prints, with the reason for each float one.
#ifndef QO_PASSES_QUANTIZE_SUMMARY_H
#define QO_PASSES_QUANTIZE_SUMMARY_H

#include "passes/quantize/layer.h"

// The products that `op` sums in one run, in which a size that is not known counts as 1. An
// estimate if the axes of its weights are unknown, and 0 for null and for an op that sums none.
double qo_multiply_adds(MlirOperation op);

typedef struct {
  const char *name, *title; // Interned.
  int64_t rank;             // Of its row.
  const char *float_reason; // NULL if it is quantized.
} qo_summary_layer;

// Start from its first two fields. It lives in the builder's arena.
typedef struct {
  qo_call_kind calls;      // Those that the pass quantizes.
  bool has_dynamic_ranges; // Whether a layer with quantized weights quantizes a float input itself.
  QO_LIST(qo_summary_layer) layers;
  double multiply_adds, integer_multiply_adds;
  // These depend on the final form of the module, so the pass counts them.
  int64_t quantized_outputs, quantize_ops, dequantize_ops;
} qo_summary;

// Counts the layers of `func`, lifted or not, once qo_quantize_ops has run on it. A call with a
// quantized operand is a quantized layer. The float copies that a debugger compares with are none.
void qo_summary_add_layers(qo_builder *b, qo_summary *summary, MlirOperation func);
// Prints it as a report, unless the pass's caller holds it back to say more first.
void qo_summary_print(qo_builder *b, const qo_summary *summary);
// The state of such a caller.
typedef struct {
  qo_arena *arena;
  qo_string text;
} qo_held_summary;

#endif
