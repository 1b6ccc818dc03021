// Sizes at run time, and broadcasting.
#include "quant-opt/emit.h"

//===--- Sizes --------------------------------------------------------------------------------===//

MlirValue qo_emit_size(qo_builder *b, MlirValue x, int64_t axis) {
  return qo_emit(b, "get_dimension_size", qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 32)),
                 QO_VALUES(x), QO_ATTRS({"dimension", qo_i64_attr(b->context, axis)}));
}

// Dynamic sizes come from `sizes`, or if that is NULL from `x` along `axes`.
static MlirValue vector_of(qo_builder *b, int64_t bits, qo_dims shape, MlirValue x, qo_dims axes,
                           const MlirValue *sizes) {
  if (qo_dims_are_static(shape))
    return qo_emit_constant(b, qo_int_vector_attr(b->context, bits, shape));
  MlirValue *parts = QO_NEW(b->arena, MlirValue, shape.count);
  for (int64_t i = 0; i < shape.count; ++i) {
    if (shape.at[i] == QO_DYNAMIC) {
      MlirValue size = sizes ? sizes[i] : qo_emit_size(b, x, axes.at[i]);
      parts[i] =
          qo_emit_reshape(b, qo_emit_convert(b, size, qo_int_type(b->context, bits)), QO_DIMS(1));
    } else {
      parts[i] = qo_emit_constant(b, qo_int_vector_attr(b->context, bits, QO_DIMS(shape.at[i])));
    }
  }
  return qo_emit_concat(b, (qo_values){parts, shape.count}, 0);
}

MlirValue qo_emit_sizes(qo_builder *b, MlirValue x, qo_dims axes) {
  return vector_of(b, 32, qo_dims_pick(qo_value_shape(x), axes), x, axes, NULL);
}

MlirValue qo_emit_shape(qo_builder *b, MlirValue x) {
  return qo_emit_sizes(b, x, qo_dims_range(0, qo_value_rank(x)));
}

MlirValue qo_emit_shape_i64(qo_builder *b, qo_dims shape, MlirValue x, const MlirValue *sizes) {
  return vector_of(b, 64, shape, x, qo_dims_range(0, shape.count), sizes);
}

MlirValue qo_emit_product_of_sizes(qo_builder *b, MlirValue sizes) {
  MlirValue product = qo_emit_slice_axis(b, sizes, 0, 0, 1);
  for (int64_t i = 1; i < qo_dim(qo_type(sizes), 0); ++i)
    product = qo_emit_binary(b, "multiply", product, qo_emit_slice_axis(b, sizes, 0, i, 1));
  return qo_emit_reshape(b, product, QO_NO_DIMS);
}

MlirValue qo_emit_count(qo_builder *b, MlirValue x, qo_dims axes, MlirType element) {
  int64_t known = qo_dims_product(qo_dims_pick(qo_value_shape(x), axes));
  if (known != QO_DYNAMIC) return qo_emit_scalar(b, element, (double)known);
  return qo_emit_product_of_sizes(b, qo_emit_convert(b, qo_emit_sizes(b, x, axes), element));
}

//===--- Broadcasting -------------------------------------------------------------------------===//

MlirValue qo_emit_broadcast(qo_builder *b, MlirValue x, qo_dims axes, MlirType type,
                            MlirValue sizes) {
  type = qo_with_element_type(type, qo_element_type(qo_type(x)));
  qo_attrs attrs = QO_ATTRS({"broadcast_dimensions", qo_dims_attr(b->context, axes)});
  if (qo_has_static_shape(type) && qo_has_static_shape(qo_type(x)))
    return qo_emit(b, "broadcast_in_dim", type, QO_VALUES(x), attrs);
  if (QO_IS_NULL(sizes)) sizes = qo_emit_shape_i64(b, qo_shape(type), x, NULL);
  return qo_emit(b, "dynamic_broadcast_in_dim", type, QO_VALUES(x, sizes), attrs);
}

static qo_dims last_axes(MlirValue x, int64_t rank) {
  return qo_dims_range(rank - qo_value_rank(x), rank);
}

MlirValue qo_emit_broadcast_to(qo_builder *b, MlirValue x, qo_dims shape, MlirValue sizes) {
  if (qo_dims_are_static(shape)) {
    if (qo_dims_equal(shape, qo_value_shape(x))) return x;
    sizes = (MlirValue){0};
  }
  return qo_emit_broadcast(b, x, last_axes(x, shape.count), qo_with_shape(qo_type(x), shape),
                           sizes);
}

MlirValue qo_emit_spread(qo_builder *b, MlirValue x, qo_dims axes, MlirValue like) {
  qo_dims shape = qo_value_shape(like);
  if (qo_dims_are_static(shape) && qo_dims_equal(shape, qo_value_shape(x)) &&
      qo_dims_equal(axes, qo_dims_range(0, shape.count)))
    return x;
  MlirValue sizes = {0};
  if (!qo_dims_are_static(shape)) {
    MlirType extents = qo_tensor_type(QO_DIMS(qo_value_rank(like)), mlirIndexTypeGet(b->context));
    sizes = qo_build(b, "shape.shape_of", extents, QO_VALUES(like), QO_NO_ATTRS);
  }
  return qo_emit_broadcast(b, x, axes, qo_type(like), sizes);
}

// The shape that `values` broadcast to, at run time.
static MlirValue common_sizes(qo_builder *b, const MlirValue *values, int64_t count, int64_t rank) {
  MlirValue common = {0};
  for (int64_t i = 0; i < count; ++i) {
    int64_t own = qo_value_rank(values[i]);
    MlirValue sizes = qo_emit_shape(b, values[i]);
    sizes = qo_emit_pad(b, sizes, qo_emit_scalar(b, qo_type(sizes), 1), QO_DIMS(rank - own),
                        QO_DIMS(0));
    common = i == 0 ? sizes : QO_FORMULA(b, "x == 1 ? y : x", {"x", common}, {"y", sizes});
  }
  return common;
}

void qo_emit_align(qo_builder *b, MlirValue *values, int64_t count, bool may_stretch) {
  qo_dims shape = QO_NO_DIMS;
  for (int64_t i = 0; i < count; ++i) qo_dims_broadcast(shape, qo_value_shape(values[i]), &shape);
  // One of them may be sure to have the common shape already.
  MlirValue model = {0};
  for (int64_t i = 0; i < count && QO_IS_NULL(model); ++i)
    if (qo_dims_equal(qo_value_shape(values[i]), shape)) model = values[i];
  for (int64_t i = 0; i < count && may_stretch; ++i)
    if (!QO_SAME(values[i], model) && !qo_has_static_shape(qo_type(values[i])))
      model = (MlirValue){0};

  MlirValue sizes = {0};
  if (QO_IS_NULL(model) && !qo_dims_are_static(shape))
    sizes = common_sizes(b, values, count, shape.count);
  for (int64_t i = 0; i < count; ++i) {
    if (QO_IS_NULL(model))
      values[i] = qo_emit_broadcast_to(b, values[i], shape, sizes);
    else if (!qo_dims_equal(qo_value_shape(values[i]), shape))
      values[i] = qo_emit_spread(b, values[i], last_axes(values[i], shape.count), model);
  }
}
