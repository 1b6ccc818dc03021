// Giving the body of a lifted StableHLO layer quantized types.
#ifndef QO_PASSES_STABLEHLO_LAYER_BODY_H
#define QO_PASSES_STABLEHLO_LAYER_BODY_H

#include "passes/quantize/quantizer.h"

// Whether the body can work on the types of `signature`. If not, `error` completes "stays in
// float: ".
bool qo_can_quantize_body(qo_builder *b, MlirOperation function, qo_signature signature,
                          qo_error *error);
// Makes it so, in place. With a float result, the bias and the activation stay in float.
void qo_quantize_body(qo_builder *b, MlirOperation function, qo_signature signature);

// The axis along which `op` picks rows of several elements, if it is such a gather. Its table can
// have a scale for each. Else QO_NO_AXIS.
int64_t qo_hlo_row_axis(MlirOperation op);

#endif
