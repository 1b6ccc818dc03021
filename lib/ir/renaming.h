// Renaming many symbols at once, with one walk for all the references to them.
#ifndef QO_LIB_IR_RENAMING_H
#define QO_LIB_IR_RENAMING_H

#include "quant-opt/builder.h"

// From old names to new ones. Start from {0}; it lives in the builder's arena.
typedef struct {
  qo_map references;
} qo_renaming;

void qo_renaming_add(qo_builder *b, qo_renaming *renaming, const char *from, const char *to);
// Updates each @name in the ops within `root`, also within arrays and dictionaries.
void qo_renaming_apply(qo_builder *b, const qo_renaming *renaming, MlirOperation root);

#endif
