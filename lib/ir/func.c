// The part of func.h that makes and changes functions.
#include "quant-opt/func.h"

MlirOperation qo_func_create(qo_builder *b, const char *name, qo_types inputs, qo_types results) {
  MlirType type = qo_function_type(b->context, inputs, results);
  MlirOperation func =
      qo_create_with_regions(b, "func.func", QO_NO_TYPES, QO_NO_VALUES,
                             QO_ATTRS({"function_type", mlirTypeAttrGet(type)}), 1);
  qo_symbol_rename(b, func, name);
  qo_set_public(b, func, false);
  qo_add_block(b, func, 0, inputs);
  return func;
}

MlirOperation qo_func_clone(qo_builder *b, MlirOperation func, const char *name) {
  qo_position position = qo_position_get(b);
  qo_insert_after(b, func);
  MlirOperation copy = qo_clone(b, func, NULL);
  qo_symbol_rename(b, copy, name);
  qo_set_public(b, copy, false);
  qo_position_set(b, position);
  return copy;
}

MlirType qo_func_type(MlirOperation func) { return qo_as_type(qo_attr(func, "function_type")); }

static void set_type(qo_builder *b, MlirOperation func, qo_types results) {
  qo_types inputs = qo_types_of(b->arena, qo_arguments(b->arena, qo_block(func, 0)));
  qo_set_attr(b, func, "function_type",
              mlirTypeAttrGet(qo_function_type(b->context, inputs, results)));
}

// `list` is "arg_attrs" or "res_attrs": a dictionary for each argument or result, or absent if all
// would be empty. This gives `count` dictionaries in either case.
static MlirAttribute *get_dictionaries(qo_builder *b, MlirOperation func, const char *list,
                                       int64_t count) {
  MlirAttribute *dictionaries = QO_NEW(b->arena, MlirAttribute, count);
  MlirAttribute written = qo_attr(func, list), empty = qo_dict_attr(b->context, QO_NO_ATTRS);
  for (int64_t i = 0; i < count; ++i)
    dictionaries[i] = i < qo_list_size(written) ? qo_attr_at(written, i) : empty;
  return dictionaries;
}

static void set_dictionaries(qo_builder *b, MlirOperation func, const char *list,
                             const MlirAttribute *dictionaries, int64_t count) {
  bool any = false;
  for (int64_t i = 0; i < count; ++i) any |= mlirDictionaryAttrGetNumElements(dictionaries[i]) > 0;
  qo_set_attr(b, func, list,
              any ? qo_array_attr(b->context, dictionaries, count) : (MlirAttribute){0});
}

static void resize_dictionaries(qo_builder *b, MlirOperation func, const char *list,
                                int64_t count) {
  if (qo_has_attr(func, list))
    set_dictionaries(b, func, list, get_dictionaries(b, func, list, count), count);
}

void qo_func_update_type(qo_builder *b, MlirOperation func) {
  MlirBlock body = qo_block(func, 0);
  set_type(b, func, qo_operand_types(b->arena, qo_last_op(body)));
  resize_dictionaries(b, func, "arg_attrs", mlirBlockGetNumArguments(body));
  resize_dictionaries(b, func, "res_attrs", qo_operand_count(qo_last_op(body)));
}

MlirValue qo_func_add_argument(qo_builder *b, MlirOperation func, MlirType type, MlirLocation loc) {
  MlirValue argument = mlirBlockAddArgument(qo_block(func, 0), type, loc);
  set_type(b, func, qo_function_results(b->arena, qo_func_type(func)));
  resize_dictionaries(b, func, "arg_attrs", mlirBlockGetNumArguments(qo_block(func, 0)));
  return argument;
}

void qo_func_erase_argument(qo_builder *b, MlirOperation func, int64_t index) {
  int64_t count = mlirBlockGetNumArguments(qo_block(func, 0));
  MlirAttribute *dictionaries = get_dictionaries(b, func, "arg_attrs", count);
  for (int64_t i = index; i + 1 < count; ++i) dictionaries[i] = dictionaries[i + 1];
  set_dictionaries(b, func, "arg_attrs", dictionaries, count - 1);
  mlirBlockEraseArgument(qo_block(func, 0), (unsigned)index);
  set_type(b, func, qo_function_results(b->arena, qo_func_type(func)));
}

MlirAttribute qo_argument_attr(MlirOperation func, int64_t index, const char *name) {
  return qo_dict_get(qo_attr_at(qo_attr(func, "arg_attrs"), index), name);
}

MlirAttribute qo_result_attr(MlirOperation func, int64_t index, const char *name) {
  return qo_dict_get(qo_attr_at(qo_attr(func, "res_attrs"), index), name);
}

static void set_entry(qo_builder *b, MlirOperation func, const char *list, int64_t count,
                      int64_t index, qo_named_attr entry) {
  MlirAttribute *dictionaries = get_dictionaries(b, func, list, count);
  dictionaries[index] = qo_dict_with(b->context, dictionaries[index], entry.name, entry.value);
  set_dictionaries(b, func, list, dictionaries, count);
}

void qo_set_argument_attr(qo_builder *b, MlirOperation func, int64_t index, const char *name,
                          MlirAttribute value) {
  set_entry(b, func, "arg_attrs", mlirFunctionTypeGetNumInputs(qo_func_type(func)), index,
            (qo_named_attr){name, value});
}

void qo_set_result_attr(qo_builder *b, MlirOperation func, int64_t index, const char *name,
                        MlirAttribute value) {
  set_entry(b, func, "res_attrs", mlirFunctionTypeGetNumResults(qo_func_type(func)), index,
            (qo_named_attr){name, value});
}

const char *qo_callee_name(MlirOperation call) {
  if (qo_is(call, "func.call")) return qo_as_symbol(qo_attr(call, "callee"));
  const qo_op_def *row = qo_row(call);
  return row && row->callee ? qo_as_symbol(qo_attr(call, row->callee)) : NULL;
}

MlirOperation qo_callee(qo_builder *b, MlirOperation call) {
  return qo_lookup(b, call, qo_callee_name(call));
}

MlirOperation qo_func_call(qo_builder *b, MlirOperation func, qo_values operands) {
  return qo_create(b, "func.call", qo_function_results(b->arena, qo_func_type(func)), operands,
                   QO_ATTRS({"callee", qo_symbol_attr(b->context, qo_symbol_name(func))}));
}

MlirBlock qo_straight_body(MlirOperation func) {
  MlirBlock body = qo_block(func, 0);
  bool is_straight = qo_is(func, QO_FUNC) && qo_is(qo_last_op(body), "func.return") &&
                     QO_IS_NULL(mlirBlockGetNextInRegion(body));
  return is_straight ? body : (MlirBlock){0};
}

void qo_func_return(qo_builder *b, qo_values results) {
  qo_create(b, "func.return", QO_NO_TYPES, results, QO_NO_ATTRS);
}
