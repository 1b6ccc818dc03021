// An `if` or a `case` whose choice is known.
#ifndef QO_DIALECTS_STABLEHLO_BRANCHES_H
#define QO_DIALECTS_STABLEHLO_BRANCHES_H

#include "quant-opt/builder.h"

// Null for any other op, and unless the op chooses by a constant and that branch returns exactly
// the op's types.
MlirBlock qo_hlo_taken_branch(MlirOperation op);
// Puts the ops of `branch` in the place of `op`, which is erased.
void qo_hlo_inline_branch(qo_builder *b, MlirOperation op, MlirBlock branch);

#endif
