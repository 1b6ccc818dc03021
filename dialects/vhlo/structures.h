// The structures among StableHLO's attributes, which VHLO spreads over one property for each
// member.
#ifndef QO_DIALECTS_VHLO_STRUCTURES_H
#define QO_DIALECTS_VHLO_STRUCTURES_H

#include "quant-opt/op.h"

// Both take and give a dictionary of plain attributes, for an op whose row in VHLO is `row`.

// {dot_dimension_numbers = #stablehlo.dot<...>} -> {lhs_batching_dimensions = array<i64: ...>, ...}
MlirAttribute qo_vhlo_spread_structures(const qo_op_def *row, MlirAttribute attrs);
// The other way. Null if a member is of the wrong kind.
MlirAttribute qo_vhlo_gather_structures(const qo_op_def *row, MlirAttribute attrs, qo_error *error);

#endif
