// Reading a SavedModel as one frozen function.
#ifndef QO_DIALECTS_SAVED_MODEL_READ_H
#define QO_DIALECTS_SAVED_MODEL_READ_H

#include "quant-opt/format.h"

#define QO_DEFAULT_SIGNATURE "serving_default"
#define QO_DEFAULT_TAG "serve"
// A signature that only names the op which sets up the model.
#define QO_INIT_SIGNATURE "__saved_model_init_op"

// The saved_model.pb or saved_model.pbtxt of a folder, or NULL.
const char *qo_saved_model_file_in(qo_arena *arena, const char *folder);

bool qo_read_saved_model(qo_builder *b, const qo_model_file *file, MlirOperation module);

#endif
