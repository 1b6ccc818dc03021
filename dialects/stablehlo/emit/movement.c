// Ops that move elements.
#include "quant-opt/emit.h"

#include "dialects/stablehlo/attrs.h"

MlirValue qo_emit_reshape(qo_builder *b, MlirValue x, qo_dims shape) {
  qo_dims old = qo_value_shape(x);
  MlirType type = qo_with_shape(qo_type(x), shape);
  if (qo_dims_equal(old, shape)) return x;
  if (!QO_IS_NULL(qo_constant(x)) && qo_dims_are_static(shape))
    return qo_emit_constant(b, mlirDenseElementsAttrReshapeGet(qo_constant(x), type));
  if (qo_dims_are_static(shape)) return qo_emit(b, "reshape", type, QO_VALUES(x), QO_NO_ATTRS);

  MlirValue *sizes = QO_NEW(b->arena, MlirValue, shape.count);
  for (int64_t i = 0; i < shape.count; ++i) {
    if (shape.at[i] != QO_DYNAMIC) {
      sizes[i] = qo_emit_ints(b, QO_DIMS(shape.at[i]));
      continue;
    }
    int64_t axis = qo_dims_find(old, QO_DYNAMIC);
    sizes[i] = qo_emit_sizes(b, x, QO_DIMS(axis));
    old.at[axis] = 0;
  }
  MlirValue all = qo_emit_concat(b, (qo_values){sizes, shape.count}, 0);
  return qo_emit(b, "dynamic_reshape", type, QO_VALUES(x, all), QO_NO_ATTRS);
}

MlirValue qo_emit_transpose(qo_builder *b, MlirValue x, qo_dims order) {
  if (qo_dims_equal(order, qo_dims_range(0, order.count))) return x;
  return qo_emit(b, "transpose", QO_INFER, QO_VALUES(x),
                 QO_ATTRS({"permutation", qo_dims_attr(b->context, order)}));
}

MlirValue qo_emit_reverse(qo_builder *b, MlirValue x, qo_dims axes) {
  if (axes.count == 0) return x;
  return qo_emit(b, "reverse", qo_type(x), QO_VALUES(x),
                 QO_ATTRS({"dimensions", qo_dims_attr(b->context, axes)}));
}

MlirValue qo_emit_concat(qo_builder *b, qo_values parts, int64_t axis) {
  if (parts.count == 1) return parts.at[0];
  return qo_emit(b, "concatenate", QO_INFER, parts,
                 QO_ATTRS({"dimension", qo_i64_attr(b->context, axis)}));
}

//===--- Padding ------------------------------------------------------------------------------===//

MlirValue qo_emit_dilate(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high,
                         qo_dims interior) {
  if (qo_dims_all_equal(qo_dims_concat(low, high), 0) && qo_dims_all_equal(interior, 0)) return x;
  if (QO_IS_NULL(value)) value = qo_emit_scalar(b, qo_type(x), 0);
  return qo_emit(b, "pad", QO_INFER, QO_VALUES(x, value),
                 QO_ATTRS({"edge_padding_low", qo_dims_attr(b->context, low)},
                          {"edge_padding_high", qo_dims_attr(b->context, high)},
                          {"interior_padding", qo_dims_attr(b->context, interior)}));
}

MlirValue qo_emit_pad(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high) {
  return qo_emit_dilate(b, x, value, low, high, qo_dims_filled(low.count, 0));
}

MlirValue qo_emit_dynamic_pad(qo_builder *b, MlirValue x, MlirValue value, MlirValue low,
                              MlirValue high, MlirType type) {
  if (QO_IS_NULL(value)) value = qo_emit_scalar(b, qo_type(x), 0);
  return qo_emit(b, "dynamic_pad", type, QO_VALUES(x, value, low, high, qo_emit_filled(b, low, 0)),
                 QO_NO_ATTRS);
}

//===--- Slices -------------------------------------------------------------------------------===//

MlirValue qo_emit_dynamic_slice(qo_builder *b, MlirValue x, MlirValue starts, MlirValue limits,
                                MlirValue strides, qo_dims shape) {
  limits = QO_FORMULA(b, "limits < 0 ? convert(sizes, limits) : limits", {"limits", limits},
                      {"sizes", qo_emit_shape(b, x)});
  return qo_emit(b, "real_dynamic_slice", qo_with_shape(qo_type(x), shape),
                 QO_VALUES(x, starts, limits, strides), QO_NO_ATTRS);
}

MlirValue qo_emit_slice(qo_builder *b, MlirValue x, qo_dims starts, qo_dims sizes,
                        qo_dims strides) {
  if (qo_dims_equal(sizes, qo_value_shape(x))) return x;
  qo_dims limits = starts;
  for (int64_t i = 0; i < limits.count; ++i) {
    if (sizes.at[i] == 0) starts.at[i] = limits.at[i] = 0;
    if (sizes.at[i] == QO_DYNAMIC) limits.at[i] = -1;
    if (sizes.at[i] > 0) limits.at[i] += (sizes.at[i] - 1) * strides.at[i] + 1;
  }
  if (!qo_dims_are_static(sizes)) {
    MlirValue first = qo_emit_ints(b, starts), end = qo_emit_ints(b, limits);
    return qo_emit_dynamic_slice(b, x, first, end, qo_emit_ints(b, strides), sizes);
  }
  return qo_emit(b, "slice", qo_with_shape(qo_type(x), sizes), QO_VALUES(x),
                 QO_ATTRS({"start_indices", qo_dims_attr(b->context, starts)},
                          {"limit_indices", qo_dims_attr(b->context, limits)},
                          {"strides", qo_dims_attr(b->context, strides)}));
}

MlirValue qo_emit_slice_axis(qo_builder *b, MlirValue x, int64_t axis, int64_t start,
                             int64_t size) {
  qo_dims sizes = qo_value_shape(x), starts = qo_dims_filled(sizes.count, 0);
  starts.at[axis] = start;
  sizes.at[axis] = size;
  return qo_emit_slice(b, x, starts, sizes, qo_dims_filled(sizes.count, 1));
}

//===--- By index -----------------------------------------------------------------------------===//

MlirValue qo_emit_gather(qo_builder *b, MlirValue x, MlirValue indices, const qo_indexing *indexing,
                         qo_dims slice_sizes) {
  return qo_emit(b, "gather", QO_INFER, QO_VALUES(x, indices),
                 QO_ATTRS({"dimension_numbers", qo_hlo_gather_attr(b->context, indexing)},
                          {"slice_sizes", qo_dims_attr(b->context, slice_sizes)}));
}

MlirValue qo_emit_take(qo_builder *b, MlirValue x, MlirValue indices, int64_t axis,
                       int64_t batch_rank) {
  qo_dims sizes = qo_value_shape(x), batch = qo_dims_range(0, batch_rank);
  int64_t index_rank = qo_value_rank(indices), after = axis + index_rank - batch_rank;
  for (int64_t i = 0; i < batch_rank; ++i) sizes.at[i] = 1;
  sizes.at[axis] = 1;
  qo_indexing indexing = {.window_axes =
                              qo_dims_concat(qo_dims_range(batch_rank, axis),
                                             qo_dims_range(after, after + sizes.count - axis - 1)),
                          .collapsed_axes = QO_DIMS(axis),
                          .operand_batching_axes = batch,
                          .indices_batching_axes = batch,
                          .index_map = QO_DIMS(axis),
                          .index_vector_axis = index_rank};
  return qo_emit_gather(b, x, indices, &indexing, sizes);
}

MlirValue qo_emit_scatter(qo_builder *b, const char *combiner, MlirValue x, MlirValue indices,
                          MlirValue updates, const qo_indexing *indexing) {
  MlirValue result =
      qo_emit(b, "scatter", qo_type(x), QO_VALUES(x, indices, updates),
              QO_ATTRS({"scatter_dimension_numbers", qo_hlo_scatter_attr(b->context, indexing)}));
  qo_emit_combiner(b, combiner, qo_def(result), 0);
  return result;
}
