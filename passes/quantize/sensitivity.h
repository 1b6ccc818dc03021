// How much noise each layer would add to a model's results, in each precision.
#ifndef QO_PASSES_QUANTIZE_SENSITIVITY_H
#define QO_PASSES_QUANTIZE_SENSITIVITY_H

#include "passes/quantize/layer.h"
#include "passes/quantize/plan.h"

// Noise is its power over that of the signal, summed over the results. That of several layers adds
// up.
typedef struct {
  double inputs;             // Of rounding its activations to 8 bits.
  double weights, weights_4; // Of rounding its weights to 8 bits, and to 4.
} qo_sensitivity;

// One for each of `layers`, in the builder's arena, from the samples that the pass's options name.
// In a model without gradients it is the noise that the float ops after a layer pass on. NULL after
// reporting an error.
qo_sensitivity *qo_measure_sensitivities(qo_builder *b, MlirOperation module, qo_layers layers);
double qo_predicted_noise(qo_sensitivity sensitivity, qo_precision precision);

#endif
