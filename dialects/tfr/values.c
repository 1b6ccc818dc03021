// Between builtin values and those of the tfr dialect.
#include "dialects/tfr/tfr.h"

MlirAttribute qo_tfr_constant_of(MlirValue value) {
  return qo_is_constant_op(qo_def(value)) ? qo_attr(qo_def(value), "value") : (MlirAttribute){0};
}

MlirValue qo_tfr_build_constant(qo_builder *b, MlirAttribute value) {
  MlirType type = mlirAttributeGetType(value);
  bool is_number = mlirAttributeIsAInteger(value) || mlirAttributeIsAFloat(value);
  if (is_number || (mlirAttributeIsADenseElements(value) && mlirTypeIsAVector(type)))
    return qo_build(b, "arith.constant", type, QO_NO_VALUES, QO_ATTRS({"value", value}));
  return qo_build(b, "tfr.constant", qo_tfr_type(b->context, &qo_tfr_attr_row), QO_NO_VALUES,
                  QO_ATTRS({"value", value}));
}

typedef QO_LIST(MlirAttribute) attr_list;

// False unless `value` is a number, or lists of `shape` around numbers.
static bool flatten(qo_arena *arena, MlirAttribute value, qo_dims shape, attr_list *numbers) {
  if (shape.count == 0) {
    QO_PUSH(arena, numbers, value);
    return (mlirAttributeIsAInteger(value) || mlirAttributeIsAFloat(value)) &&
           QO_SAME(mlirAttributeGetType(value), mlirAttributeGetType(numbers->at[0]));
  }
  bool ok = mlirAttributeIsAArray(value) && qo_list_size(value) == shape.at[0];
  for (int64_t i = 0; ok && i < shape.at[0]; ++i)
    ok = flatten(arena, qo_attr_at(value, i), qo_dims_slice(shape, 1, shape.count), numbers);
  return ok;
}

MlirAttribute qo_tfr_tensor_attr(qo_arena *arena, MlirAttribute value) {
  qo_dims shape = QO_NO_DIMS;
  if (mlirAttributeIsADenseElements(value)) {
    MlirType type = mlirAttributeGetType(value);
    if (qo_is_tensor(type)) return value;
    for (int64_t i = 0; i < mlirShapedTypeGetRank(type); ++i)
      qo_dims_push(&shape, mlirShapedTypeGetDimSize(type, i));
    if (shape.count > QO_MAX_RANK) return (MlirAttribute){0};
    return mlirDenseElementsAttrReshapeGet(
        value, qo_tensor_type(shape, mlirShapedTypeGetElementType(type)));
  }
  for (MlirAttribute part = value; !QO_IS_NULL(part) && mlirAttributeIsAArray(part);
       part = qo_attr_at(part, 0))
    qo_dims_push(&shape, qo_list_size(part));
  attr_list numbers = {0};
  if (shape.count > QO_MAX_RANK || !flatten(arena, value, shape, &numbers))
    return (MlirAttribute){0};
  MlirType element = numbers.count ? mlirAttributeGetType(numbers.at[0])
                                   : qo_int_type(mlirAttributeGetContext(value), 64);
  return mlirDenseElementsAttrGet(qo_tensor_type(shape, element), numbers.count, numbers.at);
}

MlirValue qo_tfr_wrap(qo_builder *b, MlirValue tensor) {
  return qo_build(b, "tfr.cast", qo_tfr_type(b->context, &qo_tfr_tensor_row), QO_VALUES(tensor),
                  QO_NO_ATTRS);
}

MlirValue qo_tfr_wrap_list(qo_builder *b, qo_values tensors) {
  MlirValue *wrapped = QO_NEW(b->arena, MlirValue, tensors.count);
  for (int64_t i = 0; i < tensors.count; ++i) wrapped[i] = qo_tfr_wrap(b, tensors.at[i]);
  return qo_build(b, "tfr.build_list", qo_tfr_type(b->context, &qo_tfr_list_row),
                  (qo_values){wrapped, tensors.count}, QO_NO_ATTRS);
}

MlirValue qo_tfr_unwrap(MlirValue value) {
  MlirValue source = qo_operand(qo_match(value, "tfr.cast"), 0);
  return !QO_IS_NULL(source) && qo_is_tensor(qo_type(source)) ? source : (MlirValue){0};
}

MlirType qo_tfr_integer_type(qo_arena *arena, MlirType type) {
  qo_quantization q = qo_quantization_of(arena, type);
  MlirContext context = mlirTypeGetContext(type);
  return qo_with_element_type(type, q.is_signed
                                        ? qo_int_type(context, q.bits)
                                        : mlirIntegerTypeUnsignedGet(context, (unsigned)q.bits));
}

bool qo_tfr_is_inherited(const char *name) { return *name == '_' || qo_str_eq(name, "device"); }
