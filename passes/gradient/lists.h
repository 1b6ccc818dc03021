// What TensorFlow's lists hold, where the code that fills them is straight and its indices are
// constants. The lists are then no longer needed to get at their items.
#ifndef QO_PASSES_GRADIENT_LISTS_H
#define QO_PASSES_GRADIENT_LISTS_H

#include "quant-opt/builder.h"

// Start from {0}. It lives in the builder's arena.
typedef struct {
  qo_map contents;
} qo_known_lists;

// To be told of each op in turn. Gives what can replace the result of one that reads a known list,
// which it emits where the builder inserts. Else null.
MlirValue qo_follow_lists(qo_builder *b, qo_known_lists *known, MlirOperation op);

#endif
