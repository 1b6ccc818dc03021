#include "dialects/tf_saved_model/saved_model.h"
#include "passes/saved_model/resources.h"
#include "quant-opt/pass.h"

// AssignVariableOp(VarHandleOp, Const) -> nothing
static bool remove_constant_assignment(qo_builder *b, MlirOperation assign) {
  if (!qo_assigns_constant(assign)) return false;
  return qo_erase(b, assign);
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(remove_constant_assignment, "tf.AssignVariableOp")), NULL};

static bool run(qo_builder *b, MlirOperation module) {
  MlirOperation func = qo_initializer_of_type(b, module, QO_RESTORE_OP);
  return QO_IS_NULL(func) || qo_apply_patterns(b, func, patterns, 0);
}

const qo_pass_def qo_remove_var_init_by_const_pass = {
    .name = "quant-remove-var-init-by-const",
    .summary = "Stop the initializer from setting variables to constants",
    .description = "Applies to the `restore_op` initializer only. Run it once the checkpoint is "
                   "written and `-quant-insert-restore-op` has added the code that loads it.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .patterns = patterns,
    .run = run,
};
