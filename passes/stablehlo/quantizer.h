// StableHLO's ops as the shared quantizer sees them, and the steps that
// -stablehlo-quantize-composite-functions has in common with the passes of their own names.
#ifndef QO_PASSES_STABLEHLO_QUANTIZER_H
#define QO_PASSES_STABLEHLO_QUANTIZER_H

#include "passes/quantize/quantizer.h"

// Its hooks read this option from the builder.
extern const qo_quantizer qo_hlo_quantizer;
#define QO_PER_CHANNEL_WEIGHT "enable-per-channel-quantized-weight"
// And this one, if the pass has it.
#define QO_DYNAMIC_RANGES "dynamic-ranges"

// -stablehlo-prepare-quantize, with activations of that many bits.
bool qo_hlo_prepare_quantize(qo_builder *b, MlirOperation func, int64_t bits);
extern const qo_pattern *const qo_hlo_prepare_patterns[];
// -stablehlo-quantize. `mode` adds to that of qo_quantize_ops. It erases the composites that are no
// longer called.
bool qo_hlo_quantize(qo_builder *b, MlirOperation module, int mode);
// -stablehlo-post-quantize
bool qo_hlo_post_quantize(qo_builder *b, MlirOperation func);
extern const qo_pattern *const qo_hlo_cast_patterns[];

#endif
