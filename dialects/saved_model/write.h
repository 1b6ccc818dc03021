// Writing a module as a SavedModel whose weights are constants.
#ifndef QO_DIALECTS_SAVED_MODEL_WRITE_H
#define QO_DIALECTS_SAVED_MODEL_WRITE_H

#include "quant-opt/builder.h"

bool qo_write_saved_model(qo_builder *b, MlirOperation module, const char *folder,
                          const char *role);

#endif
