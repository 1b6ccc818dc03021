// Where a function's behaviour is likely to change, read off its ops.
#ifndef QO_LIB_DEBUG_NUMERICS_EDGES_H
#define QO_LIB_DEBUG_NUMERICS_EDGES_H

#include "quant-opt/eval.h"

typedef QO_LIST(double) qo_numbers;

// Start from {0}. The lists are short, and have no number twice.
typedef struct {
  qo_numbers bounds; // Constants, float attributes, and the ends of quantized types.
  qo_numbers ties;   // Halfway between the levels of quantized types.
  qo_numbers sizes;  // Of static axes.
} qo_edges;

// Adds those of the ops within `root`.
void qo_edges_add(qo_arena *arena, qo_edges *edges, MlirOperation root);

// The values in [first, end) that suit an argument which says where, how many or how often.
typedef struct {
  int64_t first, end;
} qo_index_range;
// `end` is 0 for an argument that is only computed with.
qo_index_range qo_index_range_of(MlirValue argument);

#endif
