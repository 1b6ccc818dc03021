#include "dialects/common/rebuild.h"

MlirOperation qo_rebuild_as(qo_builder *b, MlirOperation op, const char *name, qo_attrs attrs) {
  int64_t regions = mlirOperationGetNumRegions(op);
  qo_insert_before(b, op);
  MlirOperation rebuilt = qo_create_with_regions(b, name, qo_result_types(b->arena, op),
                                                 qo_operands(b->arena, op), attrs, regions);
  for (int64_t i = 0; i < regions; ++i)
    mlirRegionTakeBody(mlirOperationGetRegion(rebuilt, i), mlirOperationGetRegion(op, i));
  qo_replace_all(b, op, qo_results(b->arena, rebuilt));
  return rebuilt;
}

qo_values qo_defined_values(qo_arena *arena, MlirOperation op) {
  qo_values values = qo_results(arena, op);
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i)
    for (MlirBlock block = qo_block(op, i); !QO_IS_NULL(block);
         block = mlirBlockGetNextInRegion(block))
      values = qo_values_concat(arena, values, qo_arguments(arena, block));
  return values;
}
