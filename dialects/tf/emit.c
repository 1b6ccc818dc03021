#include "dialects/tf/emit.h"

#include "dialects/tf_type/types.h"
#include "quant-opt/eval.h"

MlirValue qo_tf_const(qo_builder *b, MlirAttribute value) {
  return qo_build_constant(b, "tf.Const", value);
}

MlirValue qo_tf_const_splat(qo_builder *b, MlirType type, double value) {
  return qo_tf_const(b, qo_splat_attr(type, value));
}

MlirValue qo_tf_const_scalar(qo_builder *b, MlirType element, double value) {
  return qo_tf_const_splat(b, qo_tensor_type(QO_NO_DIMS, element), value);
}

MlirValue qo_tf_f32(qo_builder *b, double value) {
  return qo_tf_const_scalar(b, qo_f32_type(b->context), value);
}

MlirValue qo_tf_i32(qo_builder *b, int64_t value) {
  return qo_tf_const_scalar(b, qo_int_type(b->context, 32), (int32_t)value);
}

MlirValue qo_tf_const_vector(qo_builder *b, int64_t bits, qo_dims values) {
  return qo_tf_const(b, qo_int_vector_attr(b->context, bits, values));
}

MlirValue qo_tf_const_tensor(qo_builder *b, qo_tensor *tensor) {
  return qo_tf_const(b, qo_tensor_attr(b->context, tensor));
}

MlirValue qo_tf_const_strings(qo_builder *b, qo_dims shape, const char *const *texts) {
  int64_t count = qo_dims_product(shape);
  MlirStringRef *refs = QO_NEW(b->arena, MlirStringRef, count);
  for (int64_t i = 0; i < count; ++i) refs[i] = qo_ref(texts[i]);
  MlirType type = qo_tensor_type(shape, qo_tf_type(b->context, "string"));
  return qo_tf_const(b, mlirDenseElementsAttrStringGet(type, count, refs));
}

MlirValue qo_tf_cast(qo_builder *b, MlirValue x, MlirType type) {
  return qo_build(b, "tf.Cast", type, QO_VALUES(x),
                  QO_ATTRS({"Truncate", qo_bool_attr(b->context, false)}));
}

MlirValue qo_tf_cast_if_needed(qo_builder *b, MlirValue x, MlirType type) {
  return QO_SAME(qo_type(x), type) ? x : qo_tf_cast(b, x, type);
}

bool qo_tf_replace_casting(qo_builder *b, MlirOperation op, qo_values values) {
  MlirValue *fitted = QO_NEW(b->arena, MlirValue, values.count);
  qo_insert_before(b, op);
  for (int64_t i = 0; i < values.count; ++i)
    fitted[i] = qo_tf_cast_if_needed(b, values.at[i], qo_result_type(op, i));
  return qo_replace_all(b, op, (qo_values){fitted, values.count});
}

MlirValue qo_tf_cast_elements(qo_builder *b, MlirValue x, MlirType element) {
  return qo_tf_cast(b, x, qo_with_element_type(qo_type(x), element));
}

MlirValue qo_tf_to_bool(qo_builder *b, MlirValue x) {
  MlirType flag = qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 1));
  return QO_SAME(qo_type(x), flag) ? x : qo_build(b, "tf.ToBool", flag, QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_tf_with_vector(qo_builder *b, const char *name, MlirValue x, int64_t bits,
                            qo_dims values, qo_dims shape) {
  return qo_build(b, name, qo_with_shape(qo_type(x), shape),
                  QO_VALUES(x, qo_tf_const_vector(b, bits, values)), QO_NO_ATTRS);
}

MlirValue qo_tf_transpose(qo_builder *b, MlirValue x, qo_dims order) {
  return qo_tf_with_vector(b, "tf.Transpose", x, 32, order, qo_dims_pick(qo_value_shape(x), order));
}

MlirValue qo_tf_shape_of(qo_builder *b, MlirValue x, int64_t bits) {
  MlirType type = qo_tensor_type(QO_DIMS(qo_value_rank(x)), qo_int_type(b->context, bits));
  return qo_build(b, "tf.Shape", type, QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_tf_const_pairs(qo_builder *b, qo_dims pairs) {
  MlirType type = qo_tensor_type(QO_DIMS(pairs.count / 2, 2), qo_int_type(b->context, 32));
  return qo_tf_const(b, qo_dense_ints_attr(type, pairs.at));
}

MlirValue qo_tf_emit(qo_builder *b, const char *name, qo_values operands) {
  MlirType type = qo_unranked_type(qo_element_type(qo_type(operands.at[0])));
  return qo_build(b, name, type, operands, QO_NO_ATTRS);
}

MlirValue qo_tf_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y) {
  return qo_tf_emit(b, name, QO_VALUES(x, y));
}

MlirValue qo_tf_convert(qo_builder *b, MlirValue x, MlirType element) {
  return qo_tf_cast(b, x, qo_unranked_type(element));
}

MlirValue qo_tf_skip_identities(MlirValue value) {
  while (qo_is(qo_def(value), "tf.Identity")) value = qo_operand(qo_def(value), 0);
  return value;
}
