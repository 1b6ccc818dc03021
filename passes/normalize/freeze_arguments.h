// Weights that a model takes as arguments.
#ifndef QO_PASSES_NORMALIZE_FREEZE_ARGUMENTS_H
#define QO_PASSES_NORMALIZE_FREEZE_ARGUMENTS_H

#include "quant-opt/builder.h"

// How many ops with weights take those from an argument of the entry function that would be frozen
// with `data`. If that list is empty: from any argument, unless the model has constant weights too.
// -1 after reporting an error.
int64_t qo_count_freezable_layers(qo_builder *b, MlirOperation module, const char *entry,
                                  const char *const *data);

#endif
