// For custom syntax: a region of one block, whose terminator may be left out.
#ifndef QO_LIB_IR_SINGLE_BLOCK_H
#define QO_LIB_IR_SINGLE_BLOCK_H

#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

// Adds such a region to the op. A terminator that is left out has no operands.
bool qo_parse_single_block(qo_parser *p, const char *terminator, MlirBlock *out_body);
// The region's first block, which is added if it has none.
MlirBlock qo_ensure_block(MlirRegion region);
void qo_append_terminator(MlirBlock block, const char *name, qo_values operands, MlirLocation loc);

#endif
