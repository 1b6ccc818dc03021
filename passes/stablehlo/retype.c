#include "passes/stablehlo/retype.h"

#include "dialects/common/rebuild.h"
#include "dialects/stablehlo/checks.h"

static qo_types changed_types(qo_arena *arena, qo_type_change *change, qo_types types) {
  MlirType *changed = QO_NEW(arena, MlirType, types.count);
  for (int64_t i = 0; i < types.count; ++i)
    changed[i] = qo_changed_type(arena, change, types.at[i]);
  return (qo_types){changed, types.count};
}

MlirType qo_changed_type(qo_arena *arena, qo_type_change *change, MlirType type) {
  if (!mlirTypeIsATuple(type)) return change(arena, type);
  qo_types parts = changed_types(arena, change, qo_hlo_tuple_types(arena, type));
  return mlirTupleTypeGet(mlirTypeGetContext(type), parts.count, parts.at);
}

static void retype_values(qo_builder *b, qo_type_change *change, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    qo_set_type(b, values.at[i], qo_changed_type(b->arena, change, qo_type(values.at[i])));
}

void qo_retype_op(qo_builder *b, qo_type_change *change, MlirOperation op) {
  qo_arena *arena = b->arena;
  retype_values(b, change, qo_defined_values(arena, op));
  if (!qo_is(op, "func.func")) return;
  qo_types inputs = changed_types(arena, change, qo_function_inputs(arena, qo_func_type(op)));
  qo_types results = changed_types(arena, change, qo_function_results(arena, qo_func_type(op)));
  qo_set_attr(b, op, "function_type",
              mlirTypeAttrGet(qo_function_type(b->context, inputs, results)));
}
