// How often the ops of a module name each symbol, from one walk.
#ifndef QO_LIB_IR_REFERENCES_H
#define QO_LIB_IR_REFERENCES_H

#include "quant-opt/func.h"

// Lives in the builder's arena, and does not follow later edits.
typedef struct {
  qo_map counts;
} qo_references;

qo_references qo_references_in(qo_builder *b, MlirOperation module);
int64_t qo_reference_count(const qo_references *references, MlirOperation symbol);
// For a pass that has removed one.
void qo_reference_forget(qo_references *references, MlirOperation symbol);

// Those symbols of `module` that are keys of `candidates`, and that the others reach by references.
qo_map qo_reached_symbols(qo_builder *b, MlirOperation module, const qo_map *candidates);

#endif
