// Constants, elementwise ops and broadcasting. The other helpers stand with their families' rules.
#include "passes/convert/tf_to_stablehlo/emit.h"

#include "quant-opt/eval.h"

MlirValue qo_emit(qo_builder *b, const char *name, MlirType type, qo_values operands,
                  qo_attrs attrs) {
  return qo_build(b, qo_arena_printf(b->arena, "stablehlo.%s", name), type, operands, attrs);
}

//===--- Constants ----------------------------------------------------------------------------===//

static MlirValue constant(qo_builder *b, MlirAttribute value) {
  return qo_build_constant(b, "stablehlo.constant", value);
}

MlirValue qo_emit_tensor(qo_builder *b, qo_tensor *tensor) {
  return constant(b, qo_tensor_attr(b->context, tensor));
}

MlirValue qo_emit_ints(qo_builder *b, qo_dims values) {
  return constant(b, qo_int_vector_attr(b->context, 32, values));
}

MlirValue qo_emit_filled(qo_builder *b, MlirValue x, double value) {
  if (qo_has_static_shape(qo_type(x))) return constant(b, qo_splat_attr(qo_type(x), value));
  return qo_emit_spread(b, qo_build_hlo_scalar(b, qo_type(x), value), QO_NO_DIMS, x);
}

MlirValue qo_emit_iota(qo_builder *b, MlirType type, int64_t axis) {
  return qo_emit(b, "iota", type, QO_NO_VALUES,
                 QO_ATTRS({"iota_dimension", qo_i64_attr(b->context, axis)}));
}

//===--- Broadcasting -------------------------------------------------------------------------===//

MlirValue qo_emit_shape(qo_builder *b, MlirValue x) {
  return qo_build_hlo_sizes(b, x, qo_dims_range(0, qo_value_rank(x)));
}

static qo_dims last_axes(MlirValue x, int64_t rank) {
  return qo_dims_range(rank - qo_value_rank(x), rank);
}

MlirValue qo_emit_broadcast(qo_builder *b, MlirValue x, qo_dims axes, qo_dims shape) {
  if (qo_dims_equal(qo_value_shape(x), shape)) return x;
  return qo_build_hlo_broadcast_to(b, x, axes, qo_with_shape(qo_type(x), shape), (MlirValue){0});
}

MlirValue qo_emit_spread(qo_builder *b, MlirValue x, qo_dims axes, MlirValue like) {
  qo_dims shape = qo_value_shape(like);
  if (qo_dims_are_static(shape)) return qo_emit_broadcast(b, x, axes, shape);
  return qo_build_hlo_spread(b, x, axes, like);
}

MlirValue qo_emit_broadcast_to(qo_builder *b, MlirValue x, qo_dims shape, MlirValue sizes) {
  if (qo_dims_are_static(shape)) return qo_emit_broadcast(b, x, last_axes(x, shape.count), shape);
  return qo_build_hlo_broadcast_to(b, x, last_axes(x, shape.count),
                                   qo_with_shape(qo_type(x), shape), sizes);
}

// The shape that `values` broadcast to, at run time.
static MlirValue common_sizes(qo_builder *b, const MlirValue *values, int64_t count, int64_t rank) {
  MlirValue common = {0};
  for (int64_t i = 0; i < count; ++i) {
    int64_t own = qo_value_rank(values[i]);
    MlirValue sizes = qo_emit_shape(b, values[i]);
    sizes = qo_emit_pad(b, sizes, qo_build_hlo_scalar(b, qo_type(sizes), 1), QO_DIMS(rank - own),
                        QO_DIMS(0));
    common = i == 0 ? sizes : qo_emit_select(b, qo_emit_test(b, "EQ", common, 1), sizes, common);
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

//===--- Elementwise --------------------------------------------------------------------------===//

MlirValue qo_emit_unary(qo_builder *b, const char *name, MlirValue x) {
  return qo_emit(b, name, qo_type(x), QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_emit_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y) {
  MlirValue operands[] = {x, y};
  qo_emit_align(b, operands, 2, false);
  return qo_emit(b, name, qo_type(operands[0]), (qo_values){operands, 2}, QO_NO_ATTRS);
}

MlirValue qo_emit_right(qo_builder *b, const char *name, MlirValue x, double number) {
  return qo_emit_binary(b, name, x, qo_emit_filled(b, x, number));
}

MlirValue qo_emit_left(qo_builder *b, const char *name, double number, MlirValue x) {
  return qo_emit_binary(b, name, qo_emit_filled(b, x, number), x);
}

MlirValue qo_emit_compare(qo_builder *b, const char *how, MlirValue x, MlirValue y) {
  MlirValue operands[] = {x, y};
  qo_emit_align(b, operands, 2, false);
  return qo_build_hlo_compare(b, how, NULL, operands[0], operands[1]);
}

MlirValue qo_emit_test(qo_builder *b, const char *how, MlirValue x, double number) {
  return qo_emit_compare(b, how, x, qo_emit_filled(b, x, number));
}

MlirValue qo_emit_select(qo_builder *b, MlirValue condition, MlirValue x, MlirValue y) {
  MlirValue operands[] = {condition, x, y};
  qo_emit_align(b, operands, 3, false);
  return qo_build_hlo_select(b, operands[0], operands[1], operands[2]);
}

MlirValue qo_emit_convert(qo_builder *b, MlirValue x, MlirType like) {
  return qo_build_hlo_as(b, x, qo_with_element_type(qo_type(x), qo_element_type(like)));
}
