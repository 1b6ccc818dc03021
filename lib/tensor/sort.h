// Stable sorting along an axis, by any order.
#ifndef QO_LIB_TENSOR_SORT_H
#define QO_LIB_TENSOR_SORT_H

#include "quant-opt/kernels.h"

// Whether the element at offset `a` goes before the one at `b`. It need not be consistent.
typedef bool qo_precedes(void *context, int64_t a, int64_t b);

// The positions along `axis`, as i64, that sort a tensor of `shape`.
qo_tensor *qo_sorted_positions(qo_workspace *ws, qo_dims shape, int64_t axis, qo_precedes *precedes,
                               void *context);

#endif
