#include "dialects/tf/emit.h"
#include "dialects/tf/graph.h"
#include "dialects/tf_saved_model/saved_model.h"
#include "passes/saved_model/main_function.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The highest output of a node that a signature may name. It bounds the size of an IdentityN.
enum { MAX_OUTPUT_INDEX = 1 << 16 };

typedef QO_LIST(MlirValue) value_list;

// The functions that @main calls.
static qo_ops collect_signatures(qo_builder *b, MlirOperation module) {
  MlirOperation session_initializer = qo_session_initializer(module);
  QO_LIST(MlirOperation) funcs = {0};
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (qo_is(op, "func.func") && qo_is_exported(op) && qo_has_attr(op, QO_ENTRY_FUNCTION) &&
        !qo_is_initializer(session_initializer, op))
      QO_PUSH(b->arena, &funcs, op);
  return (qo_ops){funcs.at, funcs.count};
}

// "node:2" is output 2, and "node" is output 0. -1 if what follows the colon is no such number.
static int64_t output_index(const char *name) {
  const char *colon = strchr(name, ':');
  if (!colon) return 0;
  char *end;
  int64_t index = strtoll(colon + 1, &end, 10);
  return *end == '\0' && index <= MAX_OUTPUT_INDEX ? index : -1;
}

static bool check_names(qo_builder *b, MlirOperation func) {
  qo_tensor_names inputs = qo_entry_names(b->arena, func, "inputs");
  qo_tensor_names outputs = qo_entry_names(b->arena, func, "outputs");
  int64_t arguments = mlirFunctionTypeGetNumInputs(qo_func_type(func));
  int64_t results = mlirFunctionTypeGetNumResults(qo_func_type(func));
  if (inputs.count != arguments || outputs.count != results)
    return qo_op_error(func,
                       "has %" PRId64 " arguments and %" PRId64
                       " results, but its %s names %" PRId64 " inputs and %" PRId64 " outputs",
                       arguments, results, QO_ENTRY_FUNCTION, inputs.count, outputs.count);
  for (int64_t i = 0; i < outputs.count; ++i)
    if (output_index(outputs.at[i]) < 0)
      return qo_op_error(func, "has the output \"%s\", which is not of the form node:index",
                         outputs.at[i]);
  return true;
}

static void rename_old_main(qo_builder *b, MlirOperation module) {
  MlirOperation old = qo_lookup(b, module, "main");
  if (QO_IS_NULL(old)) return;
  const char *name = "main";
  for (int64_t i = 0; !QO_IS_NULL(qo_lookup(b, module, name)); ++i)
    name = qo_arena_printf(b->arena, "main_%" PRId64, i);
  mlirSymbolTableReplaceAllSymbolUses(qo_ref("main"), qo_ref(name), module);
  qo_symbol_rename(b, old, name);
}

static bool has_duplicates(qo_builder *b, qo_tensor_names names) {
  qo_map seen = {0};
  for (int64_t i = 0; i < names.count; ++i)
    qo_map_set(b->arena, &seen, qo_intern(b->context, qo_ref(names.at[i])), b);
  return seen.count < names.count;
}

// If two of the names are equal, all get their function's name in front.
static qo_tensor_names joined_names(qo_builder *b, qo_ops funcs, const char *list) {
  qo_tensor_names plain = {0}, prefixed = {0};
  for (int64_t f = 0; f < funcs.count; ++f) {
    qo_tensor_names names = qo_entry_names(b->arena, funcs.at[f], list);
    for (int64_t i = 0; i < names.count; ++i) {
      QO_PUSH(b->arena, &plain, names.at[i]);
      QO_PUSH(b->arena, &prefixed,
              qo_arena_printf(b->arena, "%s_%s", qo_symbol_name(funcs.at[f]), names.at[i]));
    }
  }
  return has_duplicates(b, plain) ? prefixed : plain;
}

static void stop_exporting(qo_builder *b, MlirOperation func) {
  MlirAttribute none = {0};
  qo_set_public(b, func, false);
  qo_set_attr(b, func, QO_EXPORTED_NAMES, none);
  for (int64_t i = 0; i < mlirFunctionTypeGetNumInputs(qo_func_type(func)); ++i) {
    qo_set_argument_attr(b, func, i, QO_INDEX_PATH, none);
    qo_set_argument_attr(b, func, i, QO_BOUND_INPUT, none);
  }
  for (int64_t i = 0; i < mlirFunctionTypeGetNumResults(qo_func_type(func)); ++i)
    qo_set_result_attr(b, func, i, QO_INDEX_PATH, none);
}

// Passes new arguments of @main to `func`, and adds what it returns to `results`.
static void call_signature(qo_builder *b, MlirOperation main_func, MlirOperation func,
                           value_list *results) {
  qo_types inputs = qo_function_inputs(b->arena, qo_func_type(func));
  MlirValue *arguments = QO_NEW(b->arena, MlirValue, inputs.count);
  for (int64_t i = 0; i < inputs.count; ++i) {
    MlirValue own = qo_argument(qo_block(func, 0), i);
    MlirLocation loc = QO_IS_NULL(own) ? qo_loc(func) : mlirValueGetLocation(own);
    arguments[i] = qo_func_add_argument(b, main_func, inputs.at[i], loc);
  }
  MlirOperation call =
      qo_tf_create_call(b, qo_symbol_name(func), qo_function_results(b->arena, qo_func_type(func)),
                        (qo_values){arguments, inputs.count});
  for (int64_t i = 0; i < qo_result_count(call); ++i)
    QO_PUSH(b->arena, results, qo_result(call, i));
}

// An Identity or IdentityN that is to be exported under a node's name.
typedef struct {
  value_list operands;
  MlirOperation op;
} output_node;

static const char *node_name(qo_builder *b, const char *output) {
  return qo_intern(b->context, mlirStringRefCreate(output, strcspn(output, ":")));
}

// Passes each result through the node and the output that its name says. Outputs in between that
// no signature uses get a filler.
static void route_through_nodes(qo_builder *b, qo_tensor_names names, value_list results) {
  b->loc = mlirLocationUnknownGet(b->context);
  MlirValue filler = qo_tf_const_scalar(b, qo_f32_type(b->context), 1);
  qo_map nodes = {0};
  for (int64_t i = 0; i < results.count; ++i) {
    output_node *node = QO_MAP_SLOT(b->arena, &nodes, node_name(b, names.at[i]), output_node);
    int64_t index = output_index(names.at[i]);
    while (node->operands.count <= index) QO_PUSH(b->arena, &node->operands, filler);
    node->operands.at[index] = results.at[i];
  }
  for (int64_t i = 0; i < results.count; ++i) {
    output_node *node = qo_map_get(&nodes, node_name(b, names.at[i]));
    qo_values operands = {node->operands.at, node->operands.count};
    b->loc = qo_name_loc(b->context, node_name(b, names.at[i]));
    if (QO_IS_NULL(node->op))
      node->op = qo_create(b, operands.count == 1 ? "tf.Identity" : "tf.IdentityN",
                           qo_types_of(b->arena, operands), operands, QO_NO_ATTRS);
    results.at[i] = qo_result(node->op, output_index(names.at[i]));
  }
}

static void export_main(qo_builder *b, MlirOperation func, qo_tensor_names inputs,
                        qo_tensor_names outputs) {
  qo_set_public(b, func, true);
  qo_set_attr(b, func, QO_ENTRY_FUNCTION,
              qo_dict_attr(b->context, QO_ATTRS({"inputs", qo_entry_names_attr(b, inputs)},
                                                {"outputs", qo_entry_names_attr(b, outputs)})));
  if (!qo_has_attr(qo_parent(func), QO_SAVED_MODEL_SEMANTICS)) return;
  qo_set_attr(b, func, QO_EXPORTED_NAMES, qo_name_list_attr(b->context, "main"));
  for (int64_t i = 0; i < inputs.count; ++i)
    qo_set_argument_attr(b, func, i, QO_INDEX_PATH, qo_name_list_attr(b->context, inputs.at[i]));
  for (int64_t i = 0; i < outputs.count; ++i)
    qo_set_result_attr(b, func, i, QO_INDEX_PATH, qo_name_list_attr(b->context, outputs.at[i]));
}

// A signature gives up its exported names, but nothing else does.
static bool check_main_is_free(MlirOperation module) {
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    MlirAttribute names = qo_attr(op, QO_EXPORTED_NAMES);
    for (int64_t i = 0; i < qo_list_size(names); ++i)
      if (qo_str_eq(qo_as_string(qo_attr_at(names, i)), "main"))
        return qo_op_error(op, "is exported as \"main\", but is no signature: it lacks %s",
                           QO_ENTRY_FUNCTION);
  }
  return true;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_ops funcs = collect_signatures(b, module);
  for (int64_t i = 0; i < funcs.count; ++i)
    if (!check_names(b, funcs.at[i])) return false;
  rename_old_main(b, module);

  qo_insert_at_end(b, qo_block(module, 0));
  MlirOperation main_func = qo_func_create(b, "main", QO_NO_TYPES, QO_NO_TYPES);
  value_list results = {0};
  for (int64_t i = 0; i < funcs.count; ++i) {
    call_signature(b, main_func, funcs.at[i], &results);
    stop_exporting(b, funcs.at[i]);
  }
  if (!check_main_is_free(module)) return false;
  qo_tensor_names outputs = joined_names(b, funcs, "outputs");
  route_through_nodes(b, outputs, results);
  b->loc = qo_loc(module);
  qo_func_return(b, (qo_values){results.at, results.count});
  qo_func_update_type(b, main_func);
  export_main(b, main_func, joined_names(b, funcs, "inputs"), outputs);
  return true;
}

const qo_pass_def qo_insert_main_function_pass = {
    .name = "quant-insert-main-function",
    .summary = "Add a @main that calls every signature of a SavedModel",
    .description =
        "The signatures are the exported functions with `tf.entry_function`; they become private. "
        "`@main` has all their inputs and outputs, under the same tensor names. If two inputs or "
        "two outputs share a name, all of them get their function's name in front. An existing "
        "`@main` is renamed to `@main_0`.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .run = run,
};
