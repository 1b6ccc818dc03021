#include "dialects/tf_saved_model/saved_model.h"
#include "passes/saved_model/resources.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  MlirOperation func = qo_initializer_of_type(b, module, QO_RESTORE_OP);
  qo_ops handles = qo_variables_set_to_constants(b, func);
  if (handles.count == 0) return true;

  MlirValue file_prefix = qo_file_prefix(func);
  if (QO_IS_NULL(file_prefix)) file_prefix = qo_add_file_prefix(b, func);
  MlirType *types = QO_NEW(b->arena, MlirType, handles.count);
  for (int64_t i = 0; i < handles.count; ++i) {
    types[i] = qo_variable_type(handles.at[i]);
    // The location becomes the name of the node, by which a checkpoint's loader finds it.
    qo_set_loc(b, handles.at[i],
               qo_name_loc(b->context, qo_attr_string(handles.at[i], "shared_name")));
  }

  qo_insert_before(b, qo_last_op(qo_block(func, 0)));
  qo_values where = qo_checkpoint_operands(b, file_prefix, handles);
  b->loc = qo_loc(func);
  MlirOperation restore =
      qo_create(b, "tf.RestoreV2", (qo_types){types, handles.count}, where, QO_NO_ATTRS);
  for (int64_t i = 0; i < handles.count; ++i)
    qo_create_assignment(b, qo_result(handles.at[i], 0), qo_result(restore, i));
  return true;
}

const qo_pass_def qo_insert_restore_op_pass = {
    .name = "quant-insert-restore-op",
    .summary = "Have the initializer load the variables from a checkpoint",
    .description = "The `restore_op` initializer gets the checkpoint's file prefix as an argument, "
                   "and ends by restoring each variable that it sets to a constant. "
                   "`-quant-remove-var-init-by-const` removes those constants.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .run = run,
};
