#include "dialects/tf_saved_model/saved_model.h"
#include "passes/saved_model/resources.h"
#include "quant-opt/pass.h"

static qo_values read_variables(qo_builder *b, qo_ops handles) {
  MlirValue *values = QO_NEW(b->arena, MlirValue, handles.count);
  for (int64_t i = 0; i < handles.count; ++i)
    values[i] = qo_result(qo_clone(b, handles.at[i], NULL), 0);
  for (int64_t i = 0; i < handles.count; ++i) {
    b->loc = qo_loc(handles.at[i]);
    values[i] = qo_build(b, "tf.ReadVariableOp", qo_variable_type(handles.at[i]),
                         QO_VALUES(values[i]), QO_NO_ATTRS);
  }
  return (qo_values){values, handles.count};
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_ops handles =
      qo_variables_set_to_constants(b, qo_initializer_of_type(b, module, QO_RESTORE_OP));
  if (handles.count == 0) return true;
  MlirOperation existing = qo_lookup(b, module, QO_SAVE_FUNCTION);
  if (!QO_IS_NULL(existing))
    return qo_op_error(existing, "has the name that the new save function needs");

  qo_insert_at_end(b, qo_block(module, 0));
  b->loc = qo_name_loc(b->context, QO_SAVE_FUNCTION);
  MlirOperation func =
      qo_func_create(b, QO_SAVE_FUNCTION, QO_TYPES(qo_file_prefix_type(b->context)), QO_NO_TYPES);
  qo_values values = read_variables(b, handles);
  qo_values where = qo_checkpoint_operands(b, qo_argument(qo_block(func, 0), 0), handles);
  b->loc = qo_name_loc(b->context, QO_SAVE_FUNCTION "_save_v2");
  qo_create(b, "tf.SaveV2", QO_NO_TYPES, qo_values_concat(b->arena, where, values), QO_NO_ATTRS);
  b->loc = qo_name_loc(b->context, QO_SAVE_FUNCTION "_return");
  qo_func_return(b, QO_NO_VALUES);
  return true;
}

const qo_pass_def qo_insert_save_op_pass = {
    .name = "quant-insert-save-op",
    .summary = "Add a function that writes the variables to a checkpoint",
    .description = "`@tf_quant__save` takes the checkpoint's file prefix, and saves each variable "
                   "that the `restore_op` initializer sets to a constant, under its shared name.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
