// The step of -stablehlo-prepare-lifting that has a file of its own.
#ifndef QO_PASSES_STABLEHLO_PREPARE_LIFTING_H
#define QO_PASSES_STABLEHLO_PREPARE_LIFTING_H

#include "quant-opt/pattern.h"

// Leave each constant subgraph as a constant, or as one broadcast_in_dim of a constant.
extern const qo_pattern *const qo_hlo_constant_subgraph_patterns[];

#endif
