#include "passes/saved_model/main_function.h"

#include "dialects/tf_executor/executor.h"
#include "dialects/tf_saved_model/saved_model.h"

#include <string.h>

MlirOperation qo_require_main(qo_builder *b, MlirOperation module) {
  MlirOperation func = qo_lookup(b, module, "main");
  if (qo_is(func, "func.func")) return func;
  qo_error_at(qo_loc(module), "the module has no @main: run -quant-insert-main-function first");
  return (MlirOperation){0};
}

qo_tensor_names qo_entry_names(qo_arena *arena, MlirOperation func, const char *list) {
  qo_tensor_names names = {0};
  const char *text = qo_as_string(qo_dict_get(qo_attr(func, QO_ENTRY_FUNCTION), list));
  while (text && *text) {
    size_t length = strcspn(text, ",");
    if (length > 0) QO_PUSH(arena, &names, qo_arena_copy(arena, text, length));
    text += QO_MAX(length, 1);
  }
  return names;
}

MlirAttribute qo_entry_names_attr(qo_builder *b, qo_tensor_names names) {
  qo_string text = {0};
  for (int64_t i = 0; i < names.count; ++i)
    qo_string_printf(b->arena, &text, "%s%s", i > 0 ? "," : "", names.at[i]);
  return qo_string_attr(b->context, text.text ? text.text : "");
}

void qo_add_entry_input(qo_builder *b, MlirValue argument, const char *name) {
  MlirOperation func = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(argument));
  MlirAttribute entry = qo_attr(func, QO_ENTRY_FUNCTION);
  if (QO_IS_NULL(entry) || !mlirAttributeIsADictionary(entry)) return;
  qo_tensor_names names = qo_entry_names(b->arena, func, "inputs");
  QO_PUSH(b->arena, &names, name);
  for (int64_t i = names.count - 1; i > mlirBlockArgumentGetArgNumber(argument); --i) {
    names.at[i] = names.at[i - 1];
    names.at[i - 1] = name;
  }
  qo_set_attr(b, func, QO_ENTRY_FUNCTION,
              qo_dict_with(b->context, entry, "inputs", qo_entry_names_attr(b, names)));
}

static bool has_same_attr(MlirOperation func, int64_t index, MlirAttribute attrs,
                          const char *name) {
  MlirAttribute value = qo_dict_get(attrs, name);
  return !QO_IS_NULL(value) && QO_SAME(qo_argument_attr(func, index, name), value);
}

MlirValue qo_exported_argument_with(MlirOperation func, MlirAttribute attrs) {
  for (int64_t i = 0;; ++i) {
    MlirValue argument = qo_argument(qo_block(func, 0), i);
    if (QO_IS_NULL(argument) || has_same_attr(func, i, attrs, QO_INDEX_PATH) ||
        has_same_attr(func, i, attrs, QO_BOUND_INPUT))
      return argument;
  }
}

static MlirValue append_argument(qo_builder *b, MlirOperation func, MlirType type, MlirLocation loc,
                                 qo_attrs attrs) {
  MlirValue argument = qo_func_add_argument(b, func, type, loc);
  for (int64_t i = 0; i < attrs.count; ++i)
    qo_set_argument_attr(b, func, mlirBlockArgumentGetArgNumber(argument), attrs.at[i].name,
                         attrs.at[i].value);
  return argument;
}

static void move_argument_to_end(qo_builder *b, MlirOperation func, int64_t index) {
  MlirValue old = qo_argument(qo_block(func, 0), index);
  qo_attrs attrs = qo_dict_entries(b->arena, qo_attr_at(qo_attr(func, "arg_attrs"), index));
  qo_replace_uses(b, old, append_argument(b, func, qo_type(old), mlirValueGetLocation(old), attrs));
  qo_func_erase_argument(b, func, index);
}

MlirValue qo_add_exported_argument(qo_builder *b, MlirOperation func, MlirType type,
                                   MlirLocation loc, qo_attrs attrs) {
  MlirValue argument = append_argument(b, func, type, loc, attrs);
  int64_t last = mlirBlockArgumentGetArgNumber(argument), first_bound = 0;
  if (QO_IS_NULL(qo_argument_attr(func, last, QO_INDEX_PATH))) return argument;
  while (first_bound < last && QO_IS_NULL(qo_argument_attr(func, first_bound, QO_BOUND_INPUT)))
    first_bound++;
  for (int64_t i = first_bound; i < last; ++i) move_argument_to_end(b, func, first_bound);
  return argument;
}

MlirAttribute qo_name_list_attr(MlirContext context, const char *name) {
  MlirAttribute element = qo_string_attr(context, name);
  return qo_array_attr(context, &element, 1);
}

qo_values qo_append_graph(qo_builder *b, MlirOperation graph, MlirOperation source,
                          qo_mapping *mapping) {
  qo_insert_before(b, qo_graph_fetch(graph));
  return qo_clone_ops(b, qo_block(source, 0), mapping);
}

void qo_fetch_control(qo_builder *b, MlirOperation graph, MlirOperation node) {
  MlirOperation fetch = qo_graph_fetch(graph);
  qo_values fetched = qo_operands(b->arena, fetch);
  qo_set_operands(b, fetch,
                  qo_values_concat(b->arena, fetched, QO_VALUES(qo_control_result(node))));
}
