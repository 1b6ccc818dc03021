// A node as ops.
#include "dialects/graph_def/scope.h"

#include "dialects/graph_def/tensors.h"
#include "dialects/tf_type/types.h"

#include <inttypes.h>

// What TensorFlow names a variable that shares nothing with others.
#define ANONYMOUS "cd2c89b7-88b7-44c8-ad83-06c2a9158347"

static qo_values copy_of(qo_builder *b, qo_values values) {
  return qo_values_concat(b->arena, values, QO_NO_VALUES);
}

//===--- Ops in general -----------------------------------------------------------------------===//

static bool declare_results(qo_builder *b, const qo_node *node, qo_values operands,
                            qo_types *out_types) {
  MlirType *types = QO_NEW(b->arena, MlirType, node->results.count);
  for (int64_t i = 0; i < node->results.count; ++i) {
    MlirType element = qo_element_of_data_type(b->context, node->results.at[i]);
    if (QO_IS_NULL(element) && !node->signature && operands.count)
      element = qo_element_type(qo_type(operands.at[0]));
    if (QO_IS_NULL(element))
      return qo_node_error(node, "does not say what type its result %" PRId64 " has", i);
    types[i] = qo_unranked_type(element);
  }
  *out_types = (qo_types){types, node->results.count};
  return true;
}

// The hooks rely on an op that verifies.
static bool refine_results(qo_import_scope *scope, const qo_node *node, MlirOperation op) {
  if (!mlirOperationVerify(op)) return false;
  qo_values results = qo_results(scope->b->arena, op);
  const MlirType *types = qo_infer_result_types(scope->b->arena, op, &(qo_error){0});
  for (int64_t i = 0; i < results.count; ++i) {
    MlirType type = qo_type(results.at[i]);
    MlirType refined = types ? qo_tf_refine(type, types[i]) : type;
    if (!QO_IS_NULL(refined)) type = refined;
    qo_set_type(scope->b, results.at[i],
                qo_with_recorded_shape(scope, (qo_edge){(qo_node *)node, i}, type));
  }
  return true;
}

static bool import_op(qo_import_scope *scope, const qo_node *node, qo_values operands,
                      qo_values *out_results) {
  qo_builder *b = scope->b;
  qo_types types = QO_NO_TYPES;
  qo_attrs attrs;
  if (!declare_results(b, node, operands, &types) || !qo_import_attrs(scope, node, &attrs))
    return false;
  MlirOperation op =
      qo_create(b, qo_arena_printf(b->arena, "tf.%s", node->def->op), types, operands, attrs);
  MlirAttribute value = qo_attr(op, "value");
  if (qo_is(op, "tf.Const") && types.count == 1 && !QO_IS_NULL(value) &&
      qo_elements_kind.holds(value))
    qo_set_type(b, qo_result(op, 0), mlirAttributeGetType(value));
  *out_results = qo_results(b->arena, op);
  return refine_results(scope, node, op);
}

//===--- Variables ----------------------------------------------------------------------------===//

static const char *string_attr(qo_builder *b, const qo_node *node, const char *name) {
  const Qo__AttrValue *value = qo_node_attr(node, name);
  if (value->value_case != QO__ATTR_VALUE__VALUE_S || !value->s.len) return "";
  return qo_arena_copy(b->arena, (const char *)value->s.data, value->s.len);
}

static bool import_variable(qo_import_scope *scope, const qo_node *node, qo_values *out_results) {
  qo_builder *b = scope->b;
  const Qo__AttrValue *dtype = qo_node_attr(node, "dtype"), *shape = qo_node_attr(node, "shape");
  MlirType element = {0};
  if (dtype->value_case == QO__ATTR_VALUE__VALUE_TYPE)
    element = qo_element_of_data_type(b->context, dtype->type);
  if (QO_IS_NULL(element)) return qo_node_error(node, "needs a type as its attribute 'dtype'");
  // The oldest op cannot tell a scalar from a shape that is unknown.
  bool has_shape = shape->value_case == QO__ATTR_VALUE__VALUE_SHAPE &&
                   (shape->shape->n_dim || !QO_NODE_IS(node, "Variable"));
  MlirType held = qo_type_of_shape_proto(has_shape ? shape->shape : NULL, element);
  const char *name = string_attr(b, node, "shared_name");
  if (!*name || qo_str_eq(name, ANONYMOUS)) name = qo_loc_name(b->loc);
  MlirValue handle = qo_build(
      b, "tf.VarHandleOp",
      qo_tensor_type(QO_NO_DIMS, qo_tf_resource_type(b->context, QO_TYPES(held))), QO_NO_VALUES,
      QO_ATTRS({"container", qo_string_attr(b->context, string_attr(b, node, "container"))},
               {"shared_name", qo_string_attr(b->context, name ? name : "")}));
  scope->states[node->id].is_reference = !QO_NODE_IS(node, "VarHandleOp");
  *out_results = copy_of(b, QO_VALUES(handle));
  return true;
}

static bool takes_reference(const qo_import_scope *scope, const qo_node *node) {
  return node->signature && node->signature->n_input_arg && node->signature->input_arg[0]->is_ref &&
         node->inputs.count && scope->states[node->inputs.at[0].node->id].is_reference;
}

static bool import_use_of_reference(qo_import_scope *scope, const qo_node *node,
                                    qo_values *out_results) {
  qo_builder *b = scope->b;
  qo_edge variable = node->inputs.at[0];
  MlirValue result = scope->states[variable.node->id].results[variable.index];
  if (QO_NODE_IS(node, "IsVariableInitialized")) {
    result =
        qo_build(b, "tf.VarIsInitializedOp", qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 1)),
                 QO_VALUES(result), QO_NO_ATTRS);
  } else if (QO_NODE_IS(node, "Assign", "AssignAdd", "AssignSub") && node->inputs.count == 2) {
    qo_create(b, qo_arena_printf(b->arena, "tf.%sVariableOp", node->def->op), QO_NO_TYPES,
              QO_VALUES(result, qo_value_of_edge(scope, node->inputs.at[1])), QO_NO_ATTRS);
  } else if (!QO_NODE_IS(node, "Identity")) {
    return qo_node_error(node, "changes a variable with the op '%s', which is not read",
                         node->def->op);
  }
  scope->states[node->id].is_reference = qo_tf_is_resource(qo_type(result));
  *out_results = copy_of(b, QO_VALUES(result));
  return true;
}

//===--- Calls --------------------------------------------------------------------------------===//

// NULL unless the node is a plain call.
static const char *callee_of(const qo_node *node) {
  if (qo_graph_file_function(node->graph->file, node->def->op)) return node->def->op;
  const Qo__AttrValue *callee = qo_node_attr(node, "f");
  bool is_call = QO_NODE_IS(node, "PartitionedCall", "StatefulPartitionedCall", "BatchFunction");
  return is_call && callee->value_case == QO__ATTR_VALUE__VALUE_FUNC ? callee->func->name : NULL;
}

static bool import_call(qo_import_scope *scope, const qo_node *node, const char *callee,
                        qo_values operands, qo_values *out_results) {
  qo_builder *b = scope->b;
  qo_graph *body = qo_callee_graph(node, callee);
  if (!body) return false;
  if (!qo_is_being_imported(scope->importer, body))
    return qo_import_body(scope, node, body, operands, out_results);
  qo_types types = QO_NO_TYPES;
  MlirAttribute symbol = qo_import_function(scope, node, callee);
  if (QO_IS_NULL(symbol) || !declare_results(b, node, operands, &types)) return false;
  MlirAttribute none = qo_string_attr(b->context, "");
  *out_results =
      qo_results(b->arena, qo_create(b, "tf.StatefulPartitionedCall", types, operands,
                                     QO_ATTRS({"f", symbol}, {"config", none},
                                              {"config_proto", none}, {"executor_type", none})));
  return true;
}

//===--- Any node -----------------------------------------------------------------------------===//

static bool import_any(qo_import_scope *scope, const qo_node *node, qo_values *out_results) {
  if (QO_NODE_IS(node, "Placeholder", "PlaceholderV2", "_Arg"))
    return qo_node_error(node, "is a placeholder that the outputs need, but it is no input");
  if (QO_NODE_IS(node, "VarHandleOp", "Variable", "VariableV2"))
    return import_variable(scope, node, out_results);
  if (takes_reference(scope, node)) return import_use_of_reference(scope, node, out_results);

  MlirValue *values = QO_NEW(scope->b->arena, MlirValue, node->inputs.count);
  for (int64_t i = 0; i < node->inputs.count; ++i)
    values[i] = qo_value_of_edge(scope, node->inputs.at[i]);
  qo_values operands = {values, node->inputs.count};
  bool passes_handle =
      QO_NODE_IS(node, "Identity") && operands.count && qo_tf_is_resource(qo_type(values[0]));
  if (passes_handle || QO_NODE_IS(node, "NoOp", "PlaceholderWithDefault")) {
    *out_results = operands;
    return true;
  }
  if (callee_of(node)) return import_call(scope, node, callee_of(node), operands, out_results);
  if (QO_NODE_IS(node, "If", "StatelessIf", "Case", "StatelessCase"))
    return qo_import_branches(scope, node, operands, out_results);
  if (QO_NODE_IS(node, "While", "StatelessWhile"))
    return qo_import_loop(scope, node, operands, out_results);
  return import_op(scope, node, operands, out_results);
}

bool qo_import_node(qo_import_scope *scope, const qo_node *node, qo_values *out_results) {
  scope->b->loc = qo_node_loc(node, scope->prefix);
  *out_results = QO_NO_VALUES;
  if (!import_any(scope, node, out_results)) return false;
  return out_results->count == node->results.count ||
         qo_node_error(node, "declares %" PRId64 " results, but gives %" PRId64,
                       node->results.count, out_results->count);
}
