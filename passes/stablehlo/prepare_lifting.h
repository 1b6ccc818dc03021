// The steps of -stablehlo-prepare-lifting that have files of their own.
#ifndef QO_PASSES_STABLEHLO_PREPARE_LIFTING_H
#define QO_PASSES_STABLEHLO_PREPARE_LIFTING_H

#include "quant-opt/pattern.h"

// Inlines each func.call that is not recursive, and erases the private functions that this uses up.
void qo_inline_helpers(qo_builder *b, MlirOperation module);

// Leave each constant subgraph as a constant, or as one broadcast_in_dim of a constant.
extern const qo_pattern *const qo_hlo_constant_subgraph_patterns[];

#endif
