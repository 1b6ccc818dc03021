#include "dialects/tf_saved_model/saved_model.h"

#include "quant-opt/func.h"

bool qo_is_exported(MlirOperation op) { return qo_list_size(qo_attr(op, QO_EXPORTED_NAMES)) > 0; }

MlirOperation qo_session_initializer(MlirOperation module) {
  if (QO_IS_NULL(qo_block(module, 0))) return (MlirOperation){0};
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (qo_is(op, "tf_saved_model.session_initializer")) return op;
  return (MlirOperation){0};
}

bool qo_is_initializer(MlirOperation session_initializer, MlirOperation func) {
  if (QO_IS_NULL(session_initializer)) return false;
  MlirAttribute names = qo_attr(session_initializer, "initializers");
  for (int64_t i = 0; i < qo_list_size(names); ++i)
    if (qo_str_eq(qo_as_symbol(qo_attr_at(names, i)), qo_symbol_name(func))) return true;
  return false;
}

qo_ops qo_initializers(qo_builder *b, MlirOperation module) {
  MlirOperation session_initializer = qo_session_initializer(module);
  if (QO_IS_NULL(session_initializer)) return (qo_ops){0};
  MlirAttribute names = qo_attr(session_initializer, "initializers");
  MlirOperation *funcs = QO_NEW(b->arena, MlirOperation, qo_list_size(names));
  for (int64_t i = 0; i < qo_list_size(names); ++i)
    funcs[i] = qo_lookup(b, module, qo_as_symbol(qo_attr_at(names, i)));
  return (qo_ops){funcs, qo_list_size(names)};
}

MlirOperation qo_initializer_of_type(qo_builder *b, MlirOperation module, const char *type) {
  QO_FOR_EACH_OF(func, qo_initializers(b, module))
    if (qo_attr_is(func, QO_INITIALIZER_TYPE, type)) return func;
  return (MlirOperation){0};
}

void qo_erase_initializer(qo_builder *b, MlirOperation func) {
  MlirOperation session_initializer = qo_session_initializer(qo_parent(func));
  MlirAttribute names = qo_attr(session_initializer, "initializers");
  QO_LIST(MlirAttribute) kept = {0};
  for (int64_t i = 0; i < qo_list_size(names); ++i)
    if (!qo_str_eq(qo_as_symbol(qo_attr_at(names, i)), qo_symbol_name(func)))
      QO_PUSH(b->arena, &kept, qo_attr_at(names, i));
  qo_set_attr(b, session_initializer, "initializers",
              qo_array_attr(b->context, kept.at, kept.count));
  qo_erase(b, func);
}
