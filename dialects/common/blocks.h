// Blocks that hold one op, and the terminators that end blocks.
#ifndef QO_DIALECTS_COMMON_BLOCKS_H
#define QO_DIALECTS_COMMON_BLOCKS_H

#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

// The first op of a block that has just one more, its terminator. Else null. `block` may be null.
MlirOperation qo_only_op(MlirBlock block);

// The values from outside that the regions of `op` use, each once, in the order of the text.
qo_values qo_captured_values(qo_arena *arena, MlirOperation op);

// " %a, %b : A, B", or nothing for an op without operands.
bool qo_parse_typed_operands(qo_parser *p);
void qo_print_typed_operands(qo_printer *p, MlirOperation op);

#endif
