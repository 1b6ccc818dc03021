#include "lib/ir/single_block.h"

#include "quant-opt/builder.h"

void qo_append_terminator(MlirBlock block, const char *name, qo_values operands, MlirLocation loc) {
  mlirBlockAppendOwnedOperation(block,
                                qo_create_detached(loc, name, QO_NO_TYPES, operands, QO_NO_ATTRS));
}

MlirBlock qo_ensure_block(MlirRegion region) {
  if (QO_IS_NULL(mlirRegionGetFirstBlock(region)))
    mlirRegionAppendOwnedBlock(region, mlirBlockCreate(0, NULL, NULL));
  return mlirRegionGetFirstBlock(region);
}

bool qo_parse_single_block(qo_parser *p, const char *terminator, MlirBlock *out_body) {
  MlirRegion region;
  if (!qo_parse_region(p, &region)) return false;
  *out_body = qo_ensure_block(region);
  if (!QO_IS_NULL(mlirBlockGetNextInRegion(*out_body)))
    return qo_parse_error_at_name(p, "must have a body of one block");
  if (QO_IS_NULL(mlirBlockGetTerminator(*out_body)))
    qo_append_terminator(*out_body, terminator, QO_NO_VALUES, qo_parser_loc(p));
  return true;
}
