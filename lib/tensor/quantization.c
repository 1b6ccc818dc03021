#include "quant-opt/quantization.h"

qo_quantization qo_signed_storage(int64_t bits, bool narrow_range) {
  int64_t highest = (INT64_C(1) << (bits - 1)) - 1;
  return (qo_quantization){.bits = bits,
                           .is_signed = true,
                           .storage_min = narrow_range ? -highest : -highest - 1,
                           .storage_max = highest,
                           .axis = -1,
                           .count = 1};
}

bool qo_set_granularity(qo_quantization *q, qo_granularity granularity, qo_dims shape) {
  q->axis = granularity.axis;
  q->block = granularity.block;
  q->grid = qo_dims_filled(q->block.count, 1);
  if (q->axis >= shape.count || q->block.count > shape.count) return false;
  if (q->block.count == 0) {
    q->count = q->axis < 0 ? 1 : shape.at[q->axis];
    return q->count > 0;
  }
  for (int64_t axis = q->block.count - 1; axis >= 0; --axis) {
    if (q->block.at[axis] <= 0) continue;
    q->grid.at[axis] = shape.at[axis] / q->block.at[axis];
    q->axis = axis;
  }
  q->count = qo_dims_product(q->grid);
  return q->count > 0 && qo_quantization_fits(*q, shape);
}

bool qo_quantization_fits(qo_quantization q, qo_dims shape) {
  if (q.block.count == 0)
    return q.axis < 0 || (q.axis < shape.count && qo_sizes_compatible(shape.at[q.axis], q.count));
  bool fits = q.block.count == shape.count;
  for (int64_t axis = 0; fits && axis < shape.count; ++axis) {
    int64_t covered = qo_dims_product(QO_DIMS(q.grid.at[axis], q.block.at[axis]));
    fits = covered == 0 ? q.grid.at[axis] == 1
                        : covered > 0 && qo_sizes_compatible(shape.at[axis], covered);
  }
  return fits;
}

bool qo_has_zero_point(qo_quantization q) {
  for (int64_t i = 0; i < q.count; ++i)
    if (q.zero_points[i] != 0) return true;
  return false;
}
