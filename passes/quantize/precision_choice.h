// A precision for each layer of a module, and the options that repeat it.
#ifndef QO_PASSES_QUANTIZE_PRECISION_CHOICE_H
#define QO_PASSES_QUANTIZE_PRECISION_CHOICE_H

#include "lib/formats/proto/options.pb-c.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/plan.h"

// 0 bits of weights stand for float.
static inline bool qo_is_float_precision(qo_precision precision) {
  return precision.weight_bits == 0;
}

// The layers that go by one name. Options cannot tell them apart, so neither does a choice.
typedef struct {
  const char *name;
  qo_precision precision;
  double sqnr_alone; // Predicted, for the precision that it had at first.
} qo_layer_group;

typedef struct {
  QO_LIST(qo_layer_group) groups;
  int64_t *group_of; // For each of qo_quantized_layers.
} qo_precision_choice;

// With the precisions that `layers` have now. It lives in the builder's arena.
qo_precision_choice qo_group_layers(qo_builder *b, qo_layers layers);
// To the module of those layers, or to a copy. A layer whose weights change their width loses its
// repairs.
void qo_apply_choice(qo_builder *b, const qo_precision_choice *choice, MlirOperation module);
// `base`, with a spec before its own for each precision but the one that it has overall.
const char *qo_choice_as_options(qo_arena *arena, const qo_precision_choice *choice,
                                 const Qo__QuantizationOptions *base, double sqnr);

#endif
