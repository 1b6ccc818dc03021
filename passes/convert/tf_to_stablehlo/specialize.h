// StableHLO needs ranks, which a function that is shared between shapes cannot have.
#ifndef QO_PASSES_CONVERT_TF_TO_STABLEHLO_SPECIALIZE_H
#define QO_PASSES_CONVERT_TF_TO_STABLEHLO_SPECIALIZE_H

#include "quant-opt/builder.h"

// Like qo_tf_infer_shapes, but where that leaves a shared function with an argument of no rank,
// each tf op that runs it gets a copy of its own.
void qo_infer_shapes_per_call(qo_builder *b, MlirOperation module);

#endif
