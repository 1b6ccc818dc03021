// The quantizer's description of tfl, whose layers are in place.
#ifndef QO_PASSES_TFL_QUANTIZER_H
#define QO_PASSES_TFL_QUANTIZER_H

#include "passes/quantize/quantizer.h"
#include "passes/tfl/build.h"
#include "passes/tfl/kernels.h"

// For static ranges.
extern const qo_quantizer qo_tfl_quantizer;

// From the casts that are left to tfl.quantize, tfl.dequantize and quantized constants.
extern const qo_pattern *const qo_tfl_cast_patterns[];
// For quantized activations that are faster as several ops.
extern const qo_pattern *const qo_tfl_expanding_patterns[];

#endif
