// The backward pass over a list of ops.
#ifndef QO_PASSES_GRADIENT_BACKWARD_H
#define QO_PASSES_GRADIENT_BACKWARD_H

#include "quant-opt/gradient.h"

typedef struct {
  qo_ops ops;        // In the order in which they run.
  qo_values sources; // They use or define these, whose gradients are asked for.
  qo_values results, seeds;
} qo_forward;

// Emits the gradient of each source, where the builder inserts. False after reporting all ops that
// cannot be differentiated.
bool qo_backpropagate(qo_builder *b, const qo_forward *forward, qo_values *out_gradients);

// For the rule of an op with regions. The first is the above, for a copy of a region's ops. The
// others are those of gradient.h, for a value that the regions use from outside.
qo_values qo_backpropagate_within(qo_backward *g, const qo_forward *forward);
bool qo_value_needs_gradient(const qo_backward *g, MlirValue value);
bool qo_add_value_gradient(qo_backward *g, MlirValue value, MlirValue gradient);

// Whether values of this type have gradients: floats, complex numbers and quantized values.
bool qo_has_gradient(MlirType type);

#endif
