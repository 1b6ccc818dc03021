// Weights in the order in which a tile kernel reads them.
#ifndef QO_LIB_TENSOR_PACKING_H
#define QO_LIB_TENSOR_PACKING_H

#include "lib/tensor/product.h"
#include "lib/tensor/tiles.h"

// A product's filter, seen as [batches, taps, depth, groups, columns].
typedef struct {
  const qo_tile_kernel *kernel;
  qo_dtype dtype;
  int64_t taps, depth, groups, columns;
} qo_packing;

// How many values of k lie together: as many as make four bytes.
static inline int64_t qo_packing_step(qo_dtype dtype) {
  return QO_MAX(1, 4 / qo_dtype_size(dtype));
}

// [batches, groups, tiles, taps, k / step, the tile's columns, step], with zeros to fill the last
// step of each tap, and a single vector of columns. Computed once for as long as the filter lives.
qo_tensor *qo_pack_filter(qo_workspace *ws, const qo_product *product, const qo_packing *how);

#endif
