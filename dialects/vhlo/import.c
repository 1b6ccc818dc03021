// From VHLO of any version to StableHLO.
#include "dialects/stablehlo/platform.h"
#include "dialects/vhlo/artifact.h"

#include "dialects/common/rebuild.h"
#include "dialects/vhlo/ops.h"
#include "dialects/vhlo/properties.h"

// Ops are imported from the outside in, so the parent of `op` has its final name.
static const char *imported_name(qo_arena *arena, MlirOperation op) {
  bool is_func = QO_IS_ANY(op, "vhlo.func_v1", "vhlo.call_v1") ||
                 (qo_is(op, "vhlo.return_v1") && qo_is(qo_parent(op), "func.func"));
  MlirStringRef stem = qo_vhlo_row_stem(qo_row(op));
  return qo_arena_printf(arena, "%s.%.*s", is_func ? "func" : "stablehlo", (int)stem.length,
                         stem.data);
}

static bool import_op(qo_builder *b, MlirOperation op) {
  QO_FOR_EACH_OF(value, qo_defined_values(b->arena, op))
    qo_set_type(b, value, qo_vhlo_unwrap_type(qo_type(value)));
  if (!qo_in_dialect(op, "vhlo")) return true;
  if (!qo_row(op)) return qo_op_error(op, "is unknown: %s", qo_vhlo_too_new_advice(b->arena));

  qo_attrs attrs;
  qo_error error;
  if (!qo_vhlo_import_attrs(b->arena, op, &attrs, &error))
    return qo_op_error(op, "%s", error.message);
  qo_rebuild_as(b, op, imported_name(b->arena, op), attrs);
  return true;
}

// An artifact that mixes dialects has casts between their types and VHLO's.
static void remove_casts(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(cast, qo_collect(b->arena, module, "builtin.unrealized_conversion_cast"))
    if (qo_operand_count(cast) == 1 && qo_result_count(cast) == 1 &&
        QO_SAME(qo_operand_type(cast, 0), qo_result_type(cast, 0)) &&
        !QO_SAME(qo_operand(cast, 0), qo_result(cast, 0)))
      qo_replace(b, cast, qo_operand(cast, 0));
}

static MlirWalkResult find_vhlo(MlirOperation op, void *found) {
  if (!qo_in_dialect(op, "vhlo")) return MlirWalkResultAdvance;
  *(bool *)found = true;
  return MlirWalkResultInterrupt;
}

bool qo_vhlo_is_present(MlirOperation module) {
  bool found = false;
  mlirOperationWalk(module, find_vhlo, &found, MlirWalkPreOrder);
  return found;
}

bool qo_vhlo_import(qo_builder *b, MlirOperation module) {
  qo_set_bytecode_header(b, module, NULL, 0);
  if (!qo_vhlo_is_present(module)) return true;
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL))
    if (!import_op(b, op)) return false;
  remove_casts(b, module);
  return true;
}

bool qo_vhlo_unpack(MlirModule module) {
  MlirOperation op = mlirModuleGetOperation(module);
  if (!qo_vhlo_is_present(op)) return true;
  qo_builder *b = qo_builder_create(qo_context(op));
  bool ok = qo_vhlo_import(b, op) && mlirOperationVerify(op);
  qo_builder_destroy(b);
  return ok;
}

bool qo_vhlo_unpack_to_run(MlirModule module) {
  if (!qo_vhlo_unpack(module)) return false;
  qo_hlo_drop_foreign_platforms(mlirModuleGetOperation(module));
  return true;
}
