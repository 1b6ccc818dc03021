#include "passes/stablehlo/build.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"

//===--- Elements -----------------------------------------------------------------------------===//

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

MlirValue qo_build_hlo_as(qo_builder *b, MlirValue x, MlirType type) {
  return QO_SAME(qo_type(x), type) ? x : convert(b, x, type);
}

void qo_replace_converting(qo_builder *b, MlirOperation op, qo_values values) {
  MlirValue *fitted = QO_NEW(b->arena, MlirValue, values.count);
  for (int64_t i = 0; i < values.count; ++i)
    fitted[i] = qo_build_hlo_as(b, values.at[i], qo_result_type(op, i));
  qo_replace_all(b, op, (qo_values){fitted, values.count});
}

//===--- Shapes -------------------------------------------------------------------------------===//

MlirValue qo_build_hlo_size(qo_builder *b, MlirValue x, int64_t axis) {
  return qo_build(b, "stablehlo.get_dimension_size",
                  qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 32)), QO_VALUES(x),
                  QO_ATTRS({"dimension", qo_i64_attr(b->context, axis)}));
}

static MlirValue build_ints(qo_builder *b, int64_t bits, qo_dims values) {
  return qo_build_constant(b, "stablehlo.constant", qo_int_vector_attr(b->context, bits, values));
}

// A size that is known only at run time, as a vector of one.
static MlirValue build_entry(qo_builder *b, int64_t bits, MlirValue size) {
  MlirType integer = qo_int_type(b->context, bits);
  size = qo_build_hlo_as(b, size, qo_hlo_scalar_like(integer));
  return qo_build(b, "stablehlo.reshape", qo_tensor_type(QO_DIMS(1), integer), QO_VALUES(size),
                  QO_NO_ATTRS);
}

// Dynamic sizes come from `sizes`, or if that is NULL from `x` along `axes`.
static MlirValue build_vector(qo_builder *b, int64_t bits, qo_dims shape, MlirValue x, qo_dims axes,
                              const MlirValue *sizes) {
  if (qo_dims_are_static(shape)) return build_ints(b, bits, shape);
  MlirValue *parts = QO_NEW(b->arena, MlirValue, shape.count);
  for (int64_t i = 0; i < shape.count; ++i)
    parts[i] = shape.at[i] != QO_DYNAMIC
                   ? build_ints(b, bits, QO_DIMS(shape.at[i]))
                   : build_entry(b, bits, sizes ? sizes[i] : qo_build_hlo_size(b, x, axes.at[i]));
  return qo_build_hlo_concat(b, (qo_values){parts, shape.count}, 0);
}

MlirValue qo_build_hlo_shape(qo_builder *b, qo_dims shape, MlirValue x, const MlirValue *sizes) {
  return build_vector(b, 64, shape, x, qo_dims_range(0, shape.count), sizes);
}

MlirValue qo_build_hlo_sizes(qo_builder *b, MlirValue x, qo_dims axes) {
  qo_dims shape = qo_dims_pick(qo_shape(qo_type(x)), axes);
  if (qo_dims_equal(shape, QO_DIMS(QO_DYNAMIC)))
    return build_entry(b, 32, qo_build_hlo_size(b, x, axes.at[0]));
  return build_vector(b, 32, shape, x, axes, NULL);
}

MlirValue qo_build_hlo_broadcast_to(qo_builder *b, MlirValue x, qo_dims axes, MlirType type,
                                    MlirValue shape) {
  type = qo_with_element_type(type, qo_element_type(qo_type(x)));
  qo_attrs attrs = QO_ATTRS({"broadcast_dimensions", qo_dims_attr(b->context, axes)});
  if (qo_has_static_shape(type) && qo_has_static_shape(qo_type(x)))
    return qo_build(b, "stablehlo.broadcast_in_dim", type, QO_VALUES(x), attrs);
  if (QO_IS_NULL(shape)) shape = build_ints(b, 64, qo_shape(type));
  return qo_build(b, "stablehlo.dynamic_broadcast_in_dim", type, QO_VALUES(x, shape), attrs);
}

MlirValue qo_build_hlo_broadcast(qo_builder *b, MlirValue x, qo_dims axes, qo_hlo_extent *to) {
  MlirType type = qo_type(to->like);
  if (QO_IS_NULL(to->shape) && !qo_has_static_shape(type))
    to->shape = qo_build_hlo_shape(b, qo_shape(type), to->like, NULL);
  return qo_build_hlo_broadcast_to(b, x, axes, type, to->shape);
}

MlirValue qo_build_hlo_spread(qo_builder *b, MlirValue x, qo_dims axes, MlirValue like) {
  MlirType type = qo_type(like);
  MlirValue shape = {0};
  if (!qo_has_static_shape(type)) {
    MlirType extents = qo_tensor_type(QO_DIMS(qo_rank(type)), mlirIndexTypeGet(b->context));
    shape = qo_build(b, "shape.shape_of", extents, QO_VALUES(like), QO_NO_ATTRS);
  }
  return qo_build_hlo_broadcast_to(b, x, axes, type, shape);
}

//===--- Moving elements ----------------------------------------------------------------------===//

MlirValue qo_build_hlo_concat(qo_builder *b, qo_values parts, int64_t axis) {
  return qo_build(b, "stablehlo.concatenate", QO_INFER, parts,
                  QO_ATTRS({"dimension", qo_i64_attr(b->context, axis)}));
}

MlirValue qo_build_hlo_pad(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high,
                           qo_dims interior) {
  return qo_build(b, "stablehlo.pad", QO_INFER, QO_VALUES(x, value),
                  QO_ATTRS({"edge_padding_low", qo_dims_attr(b->context, low)},
                           {"edge_padding_high", qo_dims_attr(b->context, high)},
                           {"interior_padding", qo_dims_attr(b->context, interior)}));
}

MlirValue qo_build_hlo_transpose(qo_builder *b, MlirValue x, qo_dims permutation) {
  return qo_build(b, "stablehlo.transpose", QO_INFER, QO_VALUES(x),
                  QO_ATTRS({"permutation", qo_dims_attr(b->context, permutation)}));
}

static MlirValue build_positions(qo_builder *b, MlirValue x, MlirAttribute axis) {
  MlirType type = qo_with_element_type(qo_type(x), qo_int_type(b->context, 32));
  qo_attrs attrs = QO_ATTRS({"iota_dimension", axis});
  if (qo_has_static_shape(type)) return qo_build(b, "stablehlo.iota", type, QO_NO_VALUES, attrs);
  return qo_build(b, "stablehlo.dynamic_iota", type,
                  QO_VALUES(qo_build_hlo_shape(b, qo_shape(type), x, NULL)), attrs);
}

MlirOperation qo_build_hlo_ranking(qo_builder *b, MlirValue x) {
  MlirAttribute axis = qo_i64_attr(b->context, qo_rank(qo_type(x)) - 1);
  MlirValue positions = build_positions(b, x, axis);
  MlirOperation sort = qo_create(
      b, "stablehlo.sort", QO_TYPES(qo_type(x), qo_type(positions)), QO_VALUES(x, positions),
      QO_ATTRS({"dimension", axis}, {"is_stable", qo_bool_attr(b->context, true)}));
  MlirType value = qo_hlo_scalar_like(qo_type(x)), index = qo_hlo_scalar_like(qo_type(positions));
  MlirBlock body = qo_add_block(b, sort, 0, QO_TYPES(value, value, index, index));
  MlirValue is_before = qo_build_hlo_compare(b, "GT", qo_is_float(value) ? "TOTALORDER" : NULL,
                                             qo_argument(body, 0), qo_argument(body, 1));
  qo_build_hlo_return(b, sort, QO_VALUES(is_before));
  return sort;
}

//===--- Regions ------------------------------------------------------------------------------===//

void qo_build_hlo_return(qo_builder *b, MlirOperation op, qo_values results) {
  qo_create(b, "stablehlo.return", QO_NO_TYPES, results, QO_NO_ATTRS);
  qo_insert_after(b, op);
}

MlirValue qo_build_hlo_combiner(qo_builder *b, const char *name, MlirValue result) {
  MlirType scalar = qo_hlo_scalar_like(qo_type(result));
  MlirBlock body = qo_add_block(b, qo_def(result), 0, QO_TYPES(scalar, scalar));
  MlirValue y = qo_argument(body, 1);
  if (name)
    y = qo_build_binary(b, qo_arena_printf(b->arena, "stablehlo.%s", name), qo_argument(body, 0),
                        y);
  qo_build_hlo_return(b, qo_def(result), QO_VALUES(y));
  return result;
}

//===--- Arithmetic ---------------------------------------------------------------------------===//

MlirValue qo_build_hlo_sum(qo_builder *b, MlirValue x, qo_dims axes) {
  MlirType type = qo_type(x);
  MlirValue zero = qo_build_hlo_scalar(b, type, 0);
  MlirValue sum = qo_build(
      b, "stablehlo.reduce",
      qo_hlo_pick_axes(type, qo_dims_complement(axes, qo_rank(type)), qo_element_type(type)),
      QO_VALUES(x, zero), QO_ATTRS({"dimensions", qo_dims_attr(b->context, axes)}));
  return qo_build_hlo_combiner(b, "add", sum);
}

MlirValue qo_build_hlo_relu6(qo_builder *b, MlirValue x) {
  MlirValue zero = qo_build_hlo_scalar(b, qo_type(x), 0),
            six = qo_build_hlo_scalar(b, qo_type(x), 6);
  return qo_build(b, "stablehlo.clamp", qo_type(x), QO_VALUES(zero, x, six), QO_NO_ATTRS);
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
