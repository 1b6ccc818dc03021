// Variables and hash tables, and the checkpoint that holds the variables.
#ifndef QO_PASSES_SAVED_MODEL_RESOURCES_H
#define QO_PASSES_SAVED_MODEL_RESOURCES_H

#include "quant-opt/func.h"

// The function that writes the checkpoint.
#define QO_SAVE_FUNCTION "tf_quant__save"
// The index path of the argument that says where the checkpoint is.
#define QO_FILE_PREFIX "__tf_file_prefix"

bool qo_is_hash_table(MlirOperation op);
// Equal for two ops that are handles of one variable or table, as a key of qo_map. NULL for a
// resource without a shared name, and for any other op.
const void *qo_resource_key(MlirOperation op);

// Whether `op` is AssignVariableOp(VarHandleOp, Const).
bool qo_assigns_constant(MlirOperation op);
// The handles of the variables that `func`, which may be null, assigns constants to. Each variable
// is there once.
qo_ops qo_variables_set_to_constants(qo_builder *b, MlirOperation func);
// The type of what the variable holds.
MlirType qo_variable_type(MlirOperation handle);
void qo_create_assignment(qo_builder *b, MlirValue handle, MlirValue value);

MlirType qo_file_prefix_type(MlirContext context);
// The argument of `func` with the index path QO_FILE_PREFIX, or null.
MlirValue qo_file_prefix(MlirOperation func);
MlirValue qo_add_file_prefix(qo_builder *b, MlirOperation func);
// What tf.SaveV2 and tf.RestoreV2 start with: the prefix, the variables' names, and their slices.
qo_values qo_checkpoint_operands(qo_builder *b, MlirValue file_prefix, qo_ops handles);

#endif
