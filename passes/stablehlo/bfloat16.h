// Narrowing the floats of a function to bfloat16.
#ifndef QO_PASSES_STABLEHLO_BFLOAT16_H
#define QO_PASSES_STABLEHLO_BFLOAT16_H

#include "quant-opt/pass.h"

// The same shape with bf16 in place of a float of more than 16 bits. Other types come back as they
// are.
MlirType qo_bfloat16_type(MlirType type);
// Narrows the signature, the values and the constants. Reports an error at a constant that it
// cannot read.
bool qo_convert_func_to_bfloat16(qo_builder *b, MlirOperation func);

#endif
