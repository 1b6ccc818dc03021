#include "passes/stablehlo/build.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"

//===--- Elements ----------------------------------------------------------------------------===//

MlirValue qo_build_hlo_scalar(qo_builder *b, MlirType element, double number) {
  return qo_build_constant(b, "stablehlo.constant",
                           qo_splat_attr(qo_hlo_scalar_like(element), number));
}

static MlirValue convert(qo_builder *b, MlirValue x, MlirType type) {
  return qo_build(b, "stablehlo.convert", type, QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_build_hlo_convert(qo_builder *b, MlirValue x, MlirType element) {
  return convert(b, x, qo_with_element_type(qo_type(x), qo_element_type(element)));
}

void qo_replace_converting(qo_builder *b, MlirOperation op, qo_values values) {
  MlirValue *fitted = QO_NEW(b->arena, MlirValue, values.count);
  for (int64_t i = 0; i < values.count; ++i) {
    MlirType type = qo_result_type(op, i);
    fitted[i] =
        QO_SAME(qo_type(values.at[i]), type) ? values.at[i] : convert(b, values.at[i], type);
  }
  qo_replace_all(b, op, (qo_values){fitted, values.count});
}

//===--- Shapes ------------------------------------------------------------------------------===//

MlirValue qo_build_hlo_size(qo_builder *b, MlirValue x, int64_t axis) {
  return qo_build(b, "stablehlo.get_dimension_size",
                  qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 32)), QO_VALUES(x),
                  QO_ATTRS({"dimension", qo_i64_attr(b->context, axis)}));
}

static MlirValue build_sizes(qo_builder *b, qo_dims sizes) {
  return qo_build_constant(b, "stablehlo.constant", qo_int_vector_attr(b->context, 64, sizes));
}

MlirValue qo_build_hlo_shape(qo_builder *b, qo_dims shape, MlirValue x, const MlirValue *sizes) {
  if (qo_dims_are_static(shape)) return build_sizes(b, shape);
  MlirType i64 = qo_int_type(b->context, 64);
  MlirValue parts[QO_MAX_RANK];
  for (int64_t i = 0; i < shape.count; ++i) {
    if (shape.at[i] != QO_DYNAMIC) {
      parts[i] = build_sizes(b, QO_DIMS(shape.at[i]));
      continue;
    }
    MlirValue size = qo_build_hlo_convert(b, sizes ? sizes[i] : qo_build_hlo_size(b, x, i), i64);
    parts[i] = qo_build(b, "stablehlo.reshape", qo_tensor_type(QO_DIMS(1), i64), QO_VALUES(size),
                        QO_NO_ATTRS);
  }
  return qo_build(b, "stablehlo.concatenate", qo_tensor_type(QO_DIMS(shape.count), i64),
                  (qo_values){parts, shape.count},
                  QO_ATTRS({"dimension", qo_i64_attr(b->context, 0)}));
}

MlirValue qo_build_hlo_broadcast_to(qo_builder *b, MlirValue x, qo_dims axes, MlirType type,
                                    MlirValue shape) {
  type = qo_with_element_type(type, qo_element_type(qo_type(x)));
  qo_attrs attrs = QO_ATTRS({"broadcast_dimensions", qo_dims_attr(b->context, axes)});
  if (qo_has_static_shape(type) && qo_has_static_shape(qo_type(x)))
    return qo_build(b, "stablehlo.broadcast_in_dim", type, QO_VALUES(x), attrs);
  if (QO_IS_NULL(shape)) shape = build_sizes(b, qo_shape(type));
  return qo_build(b, "stablehlo.dynamic_broadcast_in_dim", type, QO_VALUES(x, shape), attrs);
}

MlirValue qo_build_hlo_broadcast(qo_builder *b, MlirValue x, qo_dims axes, qo_hlo_extent *to) {
  MlirType type = qo_type(to->like);
  if (QO_IS_NULL(to->shape) && !qo_has_static_shape(type))
    to->shape = qo_build_hlo_shape(b, qo_shape(type), to->like, NULL);
  return qo_build_hlo_broadcast_to(b, x, axes, type, to->shape);
}

//===--- Arithmetic --------------------------------------------------------------------------===//

MlirValue qo_build_hlo_sum(qo_builder *b, MlirValue x, qo_dims axes) {
  MlirType type = qo_type(x);
  MlirValue zero = qo_build_hlo_scalar(b, type, 0);
  MlirValue sum = qo_build(
      b, "stablehlo.reduce",
      qo_hlo_pick_axes(type, qo_dims_complement(axes, qo_rank(type)), qo_element_type(type)),
      QO_VALUES(x, zero), QO_ATTRS({"dimensions", qo_dims_attr(b->context, axes)}));
  qo_position position = qo_position_get(b);
  MlirBlock body = qo_add_block(b, qo_def(sum), 0, QO_TYPES(qo_type(zero), qo_type(zero)));
  MlirValue step = qo_build_binary(b, "stablehlo.add", qo_argument(body, 0), qo_argument(body, 1));
  qo_create(b, "stablehlo.return", QO_NO_TYPES, QO_VALUES(step), QO_NO_ATTRS);
  qo_position_set(b, position);
  return sum;
}

MlirValue qo_build_hlo_compare(qo_builder *b, const char *direction, const char *order, MlirValue x,
                               MlirValue y) {
  MlirAttribute type = {0};
  if (order) type = qo_hlo_enum_attr(b->context, QO_HLO_COMPARISON_TYPE, order);
  return qo_build(b, "stablehlo.compare",
                  qo_with_element_type(qo_type(x), qo_int_type(b->context, 1)), QO_VALUES(x, y),
                  QO_ATTRS({"comparison_direction",
                            qo_hlo_enum_attr(b->context, QO_HLO_COMPARISON_DIRECTION, direction)},
                           {"compare_type", type}));
}

MlirValue qo_build_hlo_select(qo_builder *b, MlirValue condition, MlirValue x, MlirValue y) {
  return qo_build(b, "stablehlo.select", qo_type(x), QO_VALUES(condition, x, y), QO_NO_ATTRS);
}
