// The parts of -chlo-legalize-to-stablehlo. All operands have a rank.
#ifndef QO_PASSES_CONVERT_CHLO_TO_STABLEHLO_LOWERING_H
#define QO_PASSES_CONVERT_CHLO_TO_STABLEHLO_LOWERING_H

#include "quant-opt/emit.h"

// The operands of a chlo.broadcast_* op, each in the shape of its result.
qo_values qo_chlo_broadcast_operands(qo_builder *b, MlirOperation op);

#endif
