// What dumps alone cannot tell quant-diff about a quantized layer. It reaches quant-run in the
// location of the layer's dump op, so that the IR stays as TensorFlow writes it.
#ifndef QO_PASSES_QUANTIZE_LAYER_FACTS_H
#define QO_PASSES_QUANTIZE_LAYER_FACTS_H

#include "passes/quantize/quantizer.h"

typedef struct {
  QO_LIST(MlirOperation) dumps;
  MlirAttribute note;
} qo_layer_facts;

// Of a lifted call that is about to get `signature`. Costs little unless it is dumped.
qo_layer_facts qo_gather_layer_facts(qo_builder *b, MlirOperation call, qo_signature signature);
// Once it has been quantized.
void qo_note_layer_facts(qo_builder *b, const qo_layer_facts *facts);

#endif
