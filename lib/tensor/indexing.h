// Moving elements by their row-major offsets.
#ifndef QO_LIB_TENSOR_INDEXING_H
#define QO_LIB_TENSOR_INDEXING_H

#include "quant-opt/kernels.h"

// For each update, the offset in `x` that it goes to, or -1. As i64.
qo_tensor *qo_scatter_targets(qo_workspace *ws, qo_tensor *x, qo_tensor *indices,
                              qo_tensor *updates, const qo_indexing *indexing);

#endif
