#include "passes/tfl/build.h"

MlirValue qo_tfl_tensor(qo_builder *b, qo_tensor *values) {
  MlirAttribute value = qo_tensor_attr(b->context, values);
  return qo_tfl_build_constant(b, mlirAttributeGetType(value), value);
}

MlirValue qo_tfl_scalar(qo_builder *b, MlirValue like, double number) {
  MlirType type = qo_with_shape(qo_type(like), QO_NO_DIMS);
  return qo_tfl_build_constant(b, type, qo_splat_attr(type, number));
}

MlirValue qo_tfl_ints(qo_builder *b, qo_dims values) {
  for (int64_t i = 0; i < values.count; ++i)
    if (values.at[i] == QO_DYNAMIC) values.at[i] = -1;
  MlirAttribute value = qo_int_vector_attr(b->context, 32, values);
  return qo_tfl_build_constant(b, mlirAttributeGetType(value), value);
}

MlirValue qo_tfl_none(qo_builder *b) {
  return qo_build(b, "tfl.no_value", mlirNoneTypeGet(b->context), QO_NO_VALUES,
                  QO_ATTRS({"value", mlirUnitAttrGet(b->context)}));
}

MlirValue qo_tfl_cast(qo_builder *b, MlirValue x, MlirType element) {
  MlirType type = qo_with_element_type(qo_type(x), qo_element_type(element));
  return QO_SAME(type, qo_type(x)) ? x : qo_build(b, "tfl.cast", type, QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_tfl_shape(qo_builder *b, MlirValue x) {
  MlirType type = qo_tensor_type(QO_DIMS(qo_value_rank(x)), qo_int_type(b->context, 32));
  return qo_build(b, "tfl.shape", type, QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_tfl_reshape(qo_builder *b, MlirValue x, qo_dims shape) {
  MlirType type = qo_with_shape(qo_type(x), shape);
  if (QO_SAME(type, qo_type(x))) return x;
  return qo_build(b, "tfl.reshape", type, QO_VALUES(x, qo_tfl_ints(b, shape)), QO_NO_ATTRS);
}

MlirValue qo_tfl_transpose(qo_builder *b, MlirValue x, qo_dims order) {
  if (qo_dims_equal(order, qo_dims_range(0, order.count))) return x;
  MlirType type = qo_with_shape(qo_type(x), qo_dims_pick(qo_value_shape(x), order));
  return qo_build(b, "tfl.transpose", type, QO_VALUES(x, qo_tfl_ints(b, order)), QO_NO_ATTRS);
}

static MlirValue cut(qo_builder *b, MlirValue x, qo_dims low, qo_dims high) {
  qo_dims sizes = qo_value_shape(x), starts = QO_NO_DIMS;
  for (int64_t i = 0; i < sizes.count; ++i) {
    qo_dims_push(&starts, QO_MAX(-low.at[i], 0));
    if (sizes.at[i] != QO_DYNAMIC) sizes.at[i] += QO_MIN(high.at[i], 0) - starts.at[i];
  }
  if (qo_dims_equal(sizes, qo_value_shape(x))) return x;
  MlirValue begin = qo_tfl_ints(b, starts);
  return qo_build(b, "tfl.slice", qo_with_shape(qo_type(x), sizes),
                  QO_VALUES(x, begin, qo_tfl_ints(b, sizes)), QO_NO_ATTRS);
}

MlirValue qo_tfl_pad(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high) {
  qo_dims shape = qo_value_shape(x), edges = QO_NO_DIMS;
  for (int64_t i = 0; i < shape.count; ++i) {
    qo_dims_push(&edges, QO_MAX(low.at[i], 0));
    qo_dims_push(&edges, QO_MAX(high.at[i], 0));
    if (shape.at[i] != QO_DYNAMIC) shape.at[i] += edges.at[2 * i] + edges.at[2 * i + 1];
  }
  if (qo_dims_all_equal(edges, 0)) return cut(b, x, low, high);
  MlirType pairs = qo_tensor_type(QO_DIMS(shape.count, 2), qo_int_type(b->context, 32));
  MlirValue table = qo_tfl_build_constant(b, pairs, qo_dense_ints_attr(pairs, edges.at));
  MlirType type = qo_with_shape(qo_type(x), shape);
  MlirValue padded = QO_IS_NULL(value) || qo_const_equals(value, 0)
                         ? qo_build(b, "tfl.pad", type, QO_VALUES(x, table), QO_NO_ATTRS)
                         : qo_build(b, "tfl.padv2", type, QO_VALUES(x, table, value), QO_NO_ATTRS);
  return cut(b, padded, low, high);
}

MlirValue qo_tfl_concatenate(qo_builder *b, qo_values parts, int64_t axis, MlirType type) {
  if (parts.count == 1) return parts.at[0];
  return qo_build(b, "tfl.concatenation", type, parts,
                  QO_ATTRS({"axis", qo_i32_attr(b->context, axis)}));
}

int64_t qo_tfl_dynamic_size_count(qo_dims shape) {
  int64_t count = 0;
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] == QO_DYNAMIC) ++count;
  return count;
}

bool qo_tfl_has_activation(MlirOperation op) {
  const char *name = qo_as_string(qo_attr(op, QO_TFL_ACTIVATION_ATTR));
  return name && !qo_str_eq(name, "NONE");
}

MlirOperation qo_tfl_match(MlirValue value, const char *name) {
  MlirOperation op = qo_match(value, name);
  return QO_IS_NULL(op) || qo_tfl_has_activation(op) ? (MlirOperation){0} : op;
}

bool qo_tfl_absorb(qo_builder *b, MlirOperation op, MlirValue value) {
  qo_set_loc(b, qo_def(value), qo_fuse_locs(qo_loc(op), qo_loc(qo_def(value))));
  qo_set_type(b, value, qo_result_type(op, 0));
  return qo_replace(b, op, value);
}
