// A tensor list at run time. It travels as a tuple, and never changes: setting an item gives a new
// list, in constant time, which shares the others.
#ifndef QO_DIALECTS_TF_TENSOR_LIST_H
#define QO_DIALECTS_TF_TENSOR_LIST_H

#include "quant-opt/kernels.h"

// What is known of the shape of the items. Sizes may be QO_DYNAMIC.
typedef struct {
  bool has_rank;
  qo_dims sizes;
} qo_tf_item_shape;

// Reads TensorFlow's spelling, where -1 stands for an unknown size, or alone for an unknown rank.
bool qo_tf_item_shape_read(qo_workspace *ws, qo_tensor *spelled, qo_tf_item_shape *out_shape);
qo_tensor *qo_tf_item_shape_spell(qo_workspace *ws, const qo_tf_item_shape *shape);
// Adds what `other` knows. Refuses if the two contradict each other.
bool qo_tf_item_shape_merge(qo_workspace *ws, qo_tf_item_shape *shape, qo_tf_item_shape other);

// Start from {0}. Its tensors belong to the workspace's current scope.
typedef struct {
  int64_t size;
  int64_t max_size; // Negative for none.
  qo_tf_item_shape item_shape;
  qo_tensor *items; // NULL while none is set.
} qo_tf_list;

// Refuses what is no list.
bool qo_tf_list_unpack(qo_workspace *ws, qo_tensor *packed, qo_tf_list *out_list);
qo_tensor *qo_tf_list_pack(qo_workspace *ws, const qo_tf_list *list);

// In these two `index` is below the size. NULL for an item that was never set.
qo_tensor *qo_tf_list_get(qo_workspace *ws, const qo_tf_list *list, int64_t index);
// Refuses an item of the wrong shape.
bool qo_tf_list_set(qo_workspace *ws, qo_tf_list *list, int64_t index, qo_tensor *item);
// New items are unset.
bool qo_tf_list_resize(qo_workspace *ws, qo_tf_list *list, int64_t size);

#endif
