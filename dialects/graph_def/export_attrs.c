// The attributes of an op as those of a node.
#include "dialects/graph_def/export.h"

#include "dialects/graph_def/tensors.h"
#include "dialects/tf_type/types.h"
#include "lib/formats/proto.h"
#include "quant-opt/func.h"

#define KIND(name) QO__ATTR_VALUE__VALUE_##name

typedef struct {
  qo_exporter *exporter;
  MlirOperation owner;
  qo_error error;
} writer;

static bool write_function(writer *w, const char *symbol, Qo__AttrValue *value) {
  qo_builder *b = w->exporter->b;
  MlirOperation func = qo_lookup(b, w->owner, symbol);
  if (!qo_is(func, "func.func") || QO_IS_NULL(qo_block(func, 0)))
    return qo_fail(&w->error, "@%s is no function with a body", symbol);
  value->value_case = KIND(FUNC);
  value->func = qo_proto_create(b->arena, &qo__name_attr_list__descriptor);
  value->func->name = qo_export_function_name(w->exporter, func);
  return true;
}

static bool write_single(writer *w, MlirAttribute attr, Qo__AttrValue *value) {
  qo_builder *b = w->exporter->b;
  if (mlirAttributeIsAString(attr)) {
    value->value_case = KIND(S);
    value->s = (ProtobufCBinaryData){qo_as_bytes(attr).length, (uint8_t *)qo_as_bytes(attr).data};
  } else if (mlirAttributeIsABool(attr) || mlirAttributeIsAUnit(attr)) {
    value->value_case = KIND(B);
    value->b = mlirAttributeIsAUnit(attr) || qo_as_bool(attr);
  } else if (mlirAttributeIsAInteger(attr)) {
    value->value_case = KIND(I);
    value->i = qo_as_int(attr);
  } else if (mlirAttributeIsAFloat(attr)) {
    value->value_case = KIND(F);
    value->f = (float)qo_as_float(attr);
  } else if (mlirAttributeIsAType(attr)) {
    value->value_case = KIND(TYPE);
    value->type = qo_data_type_of_elements(qo_as_type(attr));
    if (!value->type) return qo_fail(&w->error, "it has no type for %s", qo_attr_text(attr));
  } else if (qo_tf_shape_kind.holds(attr)) {
    value->value_case = KIND(SHAPE);
    value->shape =
        qo_shape_proto_of_type(b->arena, qo_tf_shape_to_type(attr, qo_f32_type(b->context)));
  } else if (qo_elements_kind.holds(attr)) {
    value->value_case = KIND(TENSOR);
    value->tensor = qo_tensor_proto_of_attr(b, attr, &w->error);
    return value->tensor;
  } else if (qo_as_symbol(attr)) {
    return write_function(w, qo_as_symbol(attr), value);
  } else {
    return qo_fail(&w->error, "it has no attribute like %.100s", qo_attr_text(attr));
  }
  return true;
}

static bool write_list(writer *w, MlirAttribute attr, Qo__AttrValue *value) {
  qo_builder *b = w->exporter->b;
  Qo__AttrValue__List *list = qo_proto_create(b->arena, &qo__attr_value__list__descriptor);
  value->value_case = KIND(LIST);
  value->list = list;
  int64_t count = qo_list_size(attr);
  for (int64_t index = 0; index < count; ++index) {
    Qo__AttrValue item = QO__ATTR_VALUE__INIT;
    MlirAttribute element = mlirAttributeIsAArray(attr)
                                ? qo_attr_at(attr, index)
                                : qo_i64_attr(b->context, qo_int_at(attr, index));
    if (!write_single(w, element, &item)) return false;
#define APPEND_IF(kind, field)                                                                     \
  if (item.value_case == KIND(kind)) {                                                             \
    if (!list->field) list->field = QO_NEW(b->arena, __typeof__(item.field), count);               \
    list->field[list->n_##field++] = item.field;                                                   \
  }
    APPEND_IF(S, s)
    APPEND_IF(I, i)
    APPEND_IF(F, f)
    APPEND_IF(B, b)
    APPEND_IF(TYPE, type)
    APPEND_IF(SHAPE, shape)
    APPEND_IF(TENSOR, tensor)
    APPEND_IF(FUNC, func)
  }
  return true;
}

bool qo_export_attr(qo_exporter *e, MlirOperation owner, Qo__NodeDef *node, const char *name,
                    MlirAttribute value) {
  qo_arena *arena = e->b->arena;
  for (size_t i = 0; i < node->n_attr; ++i)
    if (qo_str_eq(node->attr[i]->key, name)) return true;
  Qo__AttrPair *pair = qo_proto_create(arena, &qo__attr_pair__descriptor);
  pair->key = (char *)name;
  pair->value = qo_proto_create(arena, &qo__attr_value__descriptor);
  int64_t capacity = (int64_t)node->n_attr;
  node->attr = qo_list_grow(arena, node->attr, capacity, &capacity, sizeof(Qo__AttrPair *));
  node->attr[node->n_attr++] = pair;
  writer w = {e, owner};
  bool is_list =
      mlirAttributeIsAArray(value) || (qo_is_int_list(value) && !qo_elements_kind.holds(value));
  return (is_list ? write_list : write_single)(&w, value, pair->value) ||
         qo_op_error(owner, "has a '%s' that cannot be written for TensorFlow: %s", name,
                     w.error.message);
}
