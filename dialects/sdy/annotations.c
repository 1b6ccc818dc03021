// Finding Shardy's annotations in a module, and removing them.
#include "dialects/sdy/sdy.h"
#include "quant-opt/func.h"

bool qo_sdy_is_attr(MlirAttribute attr) {
  return qo_attr_row(attr) && qo_str_eq(qo_attr_row(attr)->dialect, "sdy");
}

static void remove_from_signature(qo_builder *b, MlirOperation func) {
  const MlirAttribute none = {0};
  for (int64_t i = 0; i < mlirFunctionTypeGetNumInputs(qo_func_type(func)); ++i)
    if (qo_sdy_is_attr(qo_argument_attr(func, i, "sdy.sharding")))
      qo_set_argument_attr(b, func, i, "sdy.sharding", none);
  for (int64_t i = 0; i < mlirFunctionTypeGetNumResults(qo_func_type(func)); ++i)
    if (qo_sdy_is_attr(qo_result_attr(func, i, "sdy.sharding")))
      qo_set_result_attr(b, func, i, "sdy.sharding", none);
}

static void remove_mesh(qo_builder *b, MlirOperation mesh) {
  const char *axes = qo_as_string(qo_attr_parameter(qo_attr(mesh, "mesh"), 0));
  if (!qo_str_starts_with(axes, "<[]"))
    qo_diagnose(MlirDiagnosticWarning, qo_loc(mesh),
                "the shardings over @%s = %s are left out: the results stay the same, but a "
                "compiler may spread the work differently",
                qo_symbol_name(mesh), axes);
  qo_erase(b, mesh);
}

static void remove_from_op(qo_builder *b, MlirOperation op) {
  if (qo_is(op, "func.func")) remove_from_signature(b, op);
  for (const char *const *name = QO_NAMES("sdy.sharding", "sdy.sharding_rule"); *name; ++name)
    if (qo_has_attr(op, *name)) qo_set_attr(b, op, *name, (MlirAttribute){0});
}

void qo_sdy_remove_annotations(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL)) {
    if (qo_is(op, "sdy.mesh"))
      remove_mesh(b, op);
    else if (qo_is(op, "sdy.sharding_group"))
      qo_erase(b, op);
    else if (QO_IS_ANY(op, "sdy.sharding_constraint", "sdy.reshard"))
      qo_replace(b, op, qo_operand(op, 0));
    else
      remove_from_op(b, op);
  }
}
