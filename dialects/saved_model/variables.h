// The variables of a SavedModel that has been imported as @main and an initializer.
#ifndef QO_DIALECTS_SAVED_MODEL_VARIABLES_H
#define QO_DIALECTS_SAVED_MODEL_VARIABLES_H

#include "quant-opt/builder.h"

// Leaves only those ops of the initializer that the variables of `main` depend on.
void qo_prune_initializer(qo_builder *b, MlirOperation main, MlirOperation initializer);
// Replaces each tf.RestoreV2 with constants from the checkpoint at `prefix`, which is NULL if the
// model was not read from a folder. False after an error.
bool qo_restore_variables(qo_builder *b, MlirOperation initializer, const char *prefix);
// Makes a constant of each variable that is set to one and is then only read. False after
// reporting one that gets no value, or a wrong one.
bool qo_freeze_variables(qo_builder *b, MlirOperation main, MlirOperation initializer);

#endif
