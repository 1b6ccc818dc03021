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
  double together;           // What the two in 8 bits add to that, or cancel, where they meet.
} qo_sensitivity;

#define QO_RANKING_SAMPLES 16

// One for each of `layers`, in the builder's arena, from at most `samples` of those that the pass's
// options name, and no more than QO_RANKING_SAMPLES. In a model without gradients it is the noise
// that the float ops after a layer pass on. Without `tries_4_bits`, that width is known only for
// the layers that have it. NULL after reporting an error.
qo_sensitivity *qo_measure_sensitivities(qo_builder *b, MlirOperation module, qo_layers layers,
                                         int64_t samples, bool tries_4_bits);
double qo_predicted_noise(qo_sensitivity sensitivity, qo_precision precision);

#endif
