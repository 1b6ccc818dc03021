// Constants and single elementwise ops.
#include "quant-opt/emit.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "quant-opt/eval.h"

MlirValue qo_emit(qo_builder *b, const char *name, MlirType type, qo_values operands,
                  qo_attrs attrs) {
  return qo_build(b, qo_arena_printf(b->arena, "stablehlo.%s", name), type, operands, attrs);
}

//===--- Constants ----------------------------------------------------------------------------===//

MlirValue qo_emit_constant(qo_builder *b, MlirAttribute value) {
  return qo_build_constant(b, "stablehlo.constant", value);
}

MlirValue qo_emit_tensor(qo_builder *b, qo_tensor *tensor) {
  return qo_emit_constant(b, qo_tensor_attr(b->context, tensor));
}

MlirValue qo_emit_scalar(qo_builder *b, MlirType element, double number) {
  return qo_emit_constant(b, qo_splat_attr(qo_hlo_scalar_like(element), number));
}

MlirValue qo_emit_ints(qo_builder *b, qo_dims values) {
  return qo_emit_constant(b, qo_int_vector_attr(b->context, 32, values));
}

MlirValue qo_emit_filled(qo_builder *b, MlirValue like, double number) {
  MlirType type = qo_type(like);
  if (qo_has_static_shape(type)) return qo_emit_constant(b, qo_splat_attr(type, number));
  return qo_emit_spread(b, qo_emit_scalar(b, type, number), QO_NO_DIMS, like);
}

MlirValue qo_emit_iota(qo_builder *b, MlirType type, int64_t axis) {
  return qo_emit(b, "iota", type, QO_NO_VALUES,
                 QO_ATTRS({"iota_dimension", qo_i64_attr(b->context, axis)}));
}

MlirValue qo_emit_positions(qo_builder *b, MlirValue x, int64_t axis) {
  MlirType type = qo_with_element_type(qo_type(x), qo_int_type(b->context, 32));
  if (qo_has_static_shape(type)) return qo_emit_iota(b, type, axis);
  return qo_emit(b, "dynamic_iota", type, QO_VALUES(qo_emit_shape_i64(b, qo_shape(type), x, NULL)),
                 QO_ATTRS({"iota_dimension", qo_i64_attr(b->context, axis)}));
}

//===--- Elementwise --------------------------------------------------------------------------===//

MlirValue qo_emit_unary(qo_builder *b, const char *name, MlirValue x) {
  return qo_emit_apply(b, name, QO_VALUES(x));
}

MlirValue qo_emit_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y) {
  return qo_emit_apply(b, name, QO_VALUES(x, y));
}

MlirValue qo_emit_compare(qo_builder *b, const char *direction, MlirValue x, MlirValue y) {
  MlirValue operands[] = {x, y};
  qo_emit_align(b, operands, 2, false);
  MlirAttribute how = qo_hlo_enum_attr(b->context, QO_HLO_COMPARISON_DIRECTION, direction);
  return qo_emit(b, "compare", QO_INFER, (qo_values){operands, 2},
                 QO_ATTRS({"comparison_direction", how}));
}

MlirValue qo_emit_chlo(qo_builder *b, const char *name, MlirValue x, MlirValue y, int64_t axis) {
  MlirAttribute axes = axis < 0 ? (MlirAttribute){0} : qo_dims_attr(b->context, QO_DIMS(axis));
  MlirValue larger = qo_value_rank(y) > qo_value_rank(x) ? y : x;
  return qo_build(b, qo_arena_printf(b->arena, "chlo.broadcast_%s", name), qo_type(larger),
                  QO_VALUES(x, y), QO_ATTRS({"broadcast_dimensions", axes}));
}

MlirValue qo_emit_as(qo_builder *b, MlirValue x, MlirType type) {
  return QO_SAME(qo_type(x), type) ? x : qo_emit(b, "convert", type, QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_emit_convert(qo_builder *b, MlirValue x, MlirType element) {
  return qo_emit_as(b, x, qo_with_element_type(qo_type(x), qo_element_type(element)));
}

bool qo_replace_converting(qo_builder *b, MlirOperation op, qo_values values) {
  MlirValue *fitted = QO_NEW(b->arena, MlirValue, values.count);
  for (int64_t i = 0; i < values.count; ++i)
    fitted[i] = qo_emit_as(b, values.at[i], qo_result_type(op, i));
  return qo_replace_all(b, op, (qo_values){fitted, values.count});
}
