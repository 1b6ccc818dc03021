#include "passes/saved_model/resources.h"

#include "dialects/tf/emit.h"
#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tf_type/types.h"
#include "passes/saved_model/main_function.h"

bool qo_is_hash_table(MlirOperation op) {
  return QO_IS_ANY(op, "tf.HashTable", "tf.HashTableV2", "tf.MutableHashTableV2");
}

static MlirAttribute string_or_empty(MlirOperation op, const char *name) {
  const char *text = qo_attr_string(op, name);
  return qo_string_attr(qo_context(op), text ? text : "");
}

const void *qo_resource_key(MlirOperation op) {
  if (!qo_is(op, "tf.VarHandleOp") && !qo_is_hash_table(op)) return NULL;
  MlirAttribute key[] = {string_or_empty(op, "container"), string_or_empty(op, "shared_name")};
  return qo_as_bytes(key[1]).length > 0 ? qo_array_attr(qo_context(op), key, 2).ptr : NULL;
}

bool qo_assigns_constant(MlirOperation op) {
  return qo_is(op, "tf.AssignVariableOp") && qo_is(qo_def(qo_operand(op, 0)), "tf.VarHandleOp") &&
         qo_is(qo_def(qo_operand(op, 1)), "tf.Const");
}

qo_ops qo_variables_set_to_constants(qo_builder *b, MlirOperation func) {
  if (QO_IS_NULL(func) || QO_IS_NULL(qo_block(func, 0))) return (qo_ops){0};
  QO_LIST(MlirOperation) handles = {0};
  qo_map seen = {0};
  QO_FOR_EACH_OP(op, qo_block(func, 0)) {
    if (!qo_assigns_constant(op)) continue;
    MlirOperation handle = qo_def(qo_operand(op, 0));
    const void *key = qo_resource_key(handle) ? qo_resource_key(handle) : handle.ptr;
    if (qo_map_add(b->arena, &seen, key)) QO_PUSH(b->arena, &handles, handle);
  }
  return (qo_ops){handles.at, handles.count};
}

MlirType qo_variable_type(MlirOperation handle) {
  MlirType type = qo_tf_subtype(qo_result_type(handle, 0), 0);
  QO_FOR_EACH_USER(user, qo_result(handle, 0))
    if (QO_IS_NULL(type) && qo_assigns_constant(user)) type = qo_operand_type(user, 1);
  return type;
}

void qo_create_assignment(qo_builder *b, MlirValue handle, MlirValue value) {
  qo_create(b, "tf.AssignVariableOp", QO_NO_TYPES, QO_VALUES(handle, value),
            QO_ATTRS({"validate_shape", qo_bool_attr(b->context, false)}));
}

MlirType qo_file_prefix_type(MlirContext context) {
  return qo_tensor_type(QO_NO_DIMS, qo_tf_type(context, "string"));
}

MlirValue qo_file_prefix(MlirOperation func) {
  MlirAttribute path = qo_name_list_attr(qo_context(func), QO_FILE_PREFIX);
  return qo_exported_argument_with(func,
                                   qo_dict_attr(qo_context(func), QO_ATTRS({QO_INDEX_PATH, path})));
}

MlirValue qo_add_file_prefix(qo_builder *b, MlirOperation func) {
  return qo_add_exported_argument(
      b, func, qo_file_prefix_type(b->context), qo_name_loc(b->context, QO_FILE_PREFIX),
      QO_ATTRS({QO_INDEX_PATH, qo_name_list_attr(b->context, QO_FILE_PREFIX)}));
}

qo_values qo_checkpoint_operands(qo_builder *b, MlirValue file_prefix, qo_ops handles) {
  const char **names = QO_NEW(b->arena, const char *, handles.count);
  const char **whole = QO_NEW(b->arena, const char *, handles.count);
  for (int64_t i = 0; i < handles.count; ++i) {
    names[i] = qo_as_string(string_or_empty(handles.at[i], "shared_name"));
    whole[i] = "";
  }
  MlirValue *operands = QO_NEW(b->arena, MlirValue, 3);
  operands[0] = file_prefix;
  b->loc = qo_name_loc(b->context, "tensor_names");
  operands[1] = qo_tf_const_strings(b, QO_DIMS(handles.count), names);
  b->loc = qo_name_loc(b->context, "shape_and_slices");
  operands[2] = qo_tf_const_strings(b, QO_DIMS(handles.count), whole);
  return (qo_values){operands, 3};
}
