#include "lib/ir/renaming.h"

void qo_renaming_add(qo_builder *b, qo_renaming *renaming, const char *from, const char *to) {
  if (qo_str_eq(from, to)) return;
  qo_map_set(b->arena, &renaming->references, qo_symbol_attr(b->context, from).ptr,
             (void *)qo_symbol_attr(b->context, to).ptr);
}

static MlirAttribute renamed(qo_builder *b, const qo_renaming *renaming, MlirAttribute attr) {
  if (mlirAttributeIsAArray(attr)) {
    int64_t count = qo_list_size(attr);
    MlirAttribute *elements = QO_NEW(b->arena, MlirAttribute, count);
    for (int64_t i = 0; i < count; ++i) elements[i] = renamed(b, renaming, qo_attr_at(attr, i));
    return qo_array_attr(b->context, elements, count);
  }
  if (mlirAttributeIsADictionary(attr)) {
    qo_attrs entries = qo_dict_entries(b->arena, attr);
    qo_named_attr *copy = QO_NEW(b->arena, qo_named_attr, entries.count);
    for (int64_t i = 0; i < entries.count; ++i)
      copy[i] = (qo_named_attr){entries.at[i].name, renamed(b, renaming, entries.at[i].value)};
    return qo_dict_attr(b->context, (qo_attrs){copy, entries.count});
  }
  MlirAttribute reference = {qo_map_get(&renaming->references, attr.ptr)};
  return QO_IS_NULL(reference) ? attr : reference;
}

void qo_renaming_apply(qo_builder *b, const qo_renaming *renaming, MlirOperation root) {
  if (renaming->references.count == 0) return;
  QO_FOR_EACH_OF(op, qo_collect(b->arena, root, NULL)) {
    QO_FOR_EACH_OF(attr, qo_op_attrs(b->arena, op)) {
      MlirAttribute value = renamed(b, renaming, attr.value);
      if (!QO_SAME(value, attr.value)) qo_set_attr(b, op, attr.name, value);
    }
  }
}
