// The tf_saved_model dialect: what a module exports, and how its variables and assets are set up.
#ifndef QO_DIALECTS_TF_SAVED_MODEL_SAVED_MODEL_H
#define QO_DIALECTS_TF_SAVED_MODEL_SAVED_MODEL_H

#include "quant-opt/op.h"

// On a module: it follows the rules of this dialect.
#define QO_SAVED_MODEL_SEMANTICS "tf_saved_model.semantics"
// On a function or a global tensor: the names under which the model offers it.
#define QO_EXPORTED_NAMES "tf_saved_model.exported_names"
// On an argument or a result: its place in the signature.
#define QO_INDEX_PATH "tf_saved_model.index_path"
// On an argument: the global tensor or asset that the runtime passes for it.
#define QO_BOUND_INPUT "tf_saved_model.bound_input"
// On an initializer: QO_RESTORE_OP if it loads the variables, QO_INIT_OP if it sets up tables.
#define QO_INITIALIZER_TYPE "tf_saved_model.initializer_type"
#define QO_RESTORE_OP "restore_op"
#define QO_INIT_OP "init_op"

bool qo_is_exported(MlirOperation op);
// The module's tf_saved_model.session_initializer, or null.
MlirOperation qo_session_initializer(MlirOperation module);
// Whether `session_initializer`, which may be null, lists `func`.
bool qo_is_initializer(MlirOperation session_initializer, MlirOperation func);
// The functions that run when the model is loaded, in order.
qo_ops qo_initializers(qo_builder *b, MlirOperation module);
// The first of them with that QO_INITIALIZER_TYPE, or null.
MlirOperation qo_initializer_of_type(qo_builder *b, MlirOperation module, const char *type);
// Erases `func`, and takes it off the list of initializers.
void qo_erase_initializer(qo_builder *b, MlirOperation func);

#endif
