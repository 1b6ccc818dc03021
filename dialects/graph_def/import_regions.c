// If, Case and While, whose functions become regions. Those use the values around them directly, so
// that a weight in a loop is still seen to be a constant.
#include "dialects/graph_def/scope.h"

#include "dialects/graph_def/tensors.h"
#include "dialects/tf/emit.h"
#include "dialects/tf_type/types.h"

#include <inttypes.h>

// NULL after an error.
static qo_graph *function_attr(const qo_node *node, const char *name) {
  const Qo__AttrValue *value = qo_node_attr(node, name);
  if (value->value_case == QO__ATTR_VALUE__VALUE_FUNC)
    return qo_callee_graph(node, value->func->name);
  qo_node_error(node, "needs a function as its attribute '%s'", name);
  return NULL;
}

static bool gives(const qo_node *node, const qo_graph *body, int64_t count) {
  return body && (body->results.count == count ||
                  qo_node_error(node, "needs %" PRId64 " results from '%s', which gives %" PRId64,
                                count, body->function->signature->name, body->results.count));
}

static MlirAttribute is_stateless(qo_builder *b, const qo_node *node) {
  return qo_bool_attr(b->context, qo_str_starts_with(node->def->op, "Stateless"));
}

// What two types agree on.
static MlirType common_type(MlirType a, MlirType b) {
  if (QO_SAME(a, b)) return a;
  MlirType element = qo_element_type(qo_tf_drop_subtypes(a));
  if (!qo_has_rank(a) || qo_rank(a) != qo_rank(b)) return qo_unranked_type(element);
  qo_dims shape = qo_shape(a);
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] != qo_dim(b, axis)) shape.at[axis] = QO_DYNAMIC;
  return qo_tensor_type(shape, element);
}

//===--- Branches -----------------------------------------------------------------------------===//

static qo_graph *branch_of(const qo_node *node, int64_t index) {
  if (QO_NODE_IS(node, "If", "StatelessIf"))
    return function_attr(node, index == 0 ? "then_branch" : "else_branch");
  return qo_callee_graph(node, qo_node_list(node, "branches")->func[index]->name);
}

bool qo_import_branches(qo_import_scope *scope, const qo_node *node, qo_values operands,
                        qo_values *out_results) {
  qo_builder *b = scope->b;
  bool is_if = QO_NODE_IS(node, "If", "StatelessIf");
  int64_t count = is_if ? 2 : (int64_t)qo_node_list(node, "branches")->n_func;
  if (!operands.count || !count) return qo_node_error(node, "needs a condition and a branch");
  MlirValue choice = is_if ? qo_tf_to_bool(b, operands.at[0]) : operands.at[0];
  qo_types unknown = {QO_NEW(b->arena, MlirType, node->results.count), node->results.count};
  MlirOperation op =
      qo_create_with_regions(b, is_if ? "tf.IfRegion" : "tf.CaseRegion", unknown, QO_VALUES(choice),
                             QO_ATTRS({"is_stateless", is_stateless(b, node)}), count);
  *out_results = qo_results(b->arena, op);
  for (int64_t i = 0; i < count; ++i) {
    qo_graph *branch = branch_of(node, i);
    qo_values values;
    qo_add_block(b, op, i, QO_NO_TYPES);
    if (!gives(node, branch, unknown.count) ||
        !qo_import_body(scope, node, branch, qo_values_slice(operands, 1, operands.count), &values))
      return false;
    qo_create(b, "tf.Yield", QO_NO_TYPES, values, QO_NO_ATTRS);
    for (int64_t k = 0; k < values.count; ++k) {
      MlirType type = qo_type(values.at[k]);
      qo_set_type(b, out_results->at[k], i ? common_type(qo_result_type(op, k), type) : type);
    }
  }
  qo_insert_after(b, op);
  return true;
}

//===--- Loops --------------------------------------------------------------------------------===//

static bool is_passed_on(const qo_graph *body, int64_t index) {
  const qo_node *node = body->results.at[index].node;
  // A chain of more than a few is no loss to miss, and might be a cycle.
  for (int step = 0; step < 8 && QO_NODE_IS(node, "Identity") && node->inputs.count == 1; ++step)
    node = node->inputs.at[0].node;
  return node->id == index && index < (int64_t)body->function->signature->n_input_arg;
}

// What holds for a value in every iteration. Without `output_shapes` that is its first shape.
static MlirType invariant_type(const qo_import_scope *scope, const qo_node *node, int64_t index,
                               MlirType first) {
  const Qo__AttrValue__List *shapes = qo_node_list(node, "output_shapes");
  if (index >= (int64_t)shapes->n_shape) return first;
  MlirType element = qo_element_type(first);
  MlirType declared = qo_type_of_shape_proto(shapes->shape[index], element);
  if (scope->importer->ignores_recorded_shapes || !qo_shapes_compatible(declared, first))
    return qo_unranked_type(element);
  return declared;
}

typedef struct {
  qo_values all;
  QO_LIST(int64_t) carried; // The positions of those that the body changes.
} loop_values;

static qo_values only_carried(qo_builder *b, const loop_values *loop, qo_values all) {
  MlirValue *values = QO_NEW(b->arena, MlirValue, loop->carried.count);
  for (int64_t i = 0; i < loop->carried.count; ++i) values[i] = all.at[loop->carried.at[i]];
  return (qo_values){values, loop->carried.count};
}

static qo_values with_carried(qo_builder *b, const loop_values *loop, qo_values carried) {
  MlirValue *values = QO_NEW(b->arena, MlirValue, loop->all.count);
  for (int64_t i = 0; i < loop->all.count; ++i) values[i] = loop->all.at[i];
  for (int64_t i = 0; i < loop->carried.count; ++i) values[loop->carried.at[i]] = carried.at[i];
  return (qo_values){values, loop->all.count};
}

bool qo_import_loop(qo_import_scope *scope, const qo_node *node, qo_values operands,
                    qo_values *out_results) {
  qo_builder *b = scope->b;
  qo_graph *condition = function_attr(node, "cond");
  qo_graph *body = condition ? function_attr(node, "body") : NULL;
  if (!gives(node, condition, 1) || !gives(node, body, operands.count)) return false;
  loop_values loop = {operands};
  QO_LIST(MlirType) invariants = {0};
  bool keeps_shapes = true;
  for (int64_t i = 0; i < operands.count; ++i) {
    if (is_passed_on(body, i)) continue;
    MlirType first = qo_type(operands.at[i]), type = invariant_type(scope, node, i, first);
    QO_PUSH(b->arena, &loop.carried, i);
    QO_PUSH(b->arena, &invariants, type);
    keeps_shapes &= qo_has_static_shape(type);
  }
  qo_types types = {invariants.at, invariants.count};
  MlirOperation op =
      qo_create(b, "tf.WhileRegion", types, only_carried(b, &loop, operands),
                QO_ATTRS({"is_stateless", is_stateless(b, node)},
                         {"shape_invariant",
                          keeps_shapes ? (MlirAttribute){0} : mlirUnitAttrGet(b->context)}));

  qo_values values, arguments = qo_arguments(b->arena, qo_add_block(b, op, 0, types));
  if (!qo_import_body(scope, node, condition, with_carried(b, &loop, arguments), &values))
    return false;
  qo_create(b, "tf.Yield", QO_NO_TYPES, QO_VALUES(qo_tf_to_bool(b, values.at[0])), QO_NO_ATTRS);
  arguments = qo_arguments(b->arena, qo_add_block(b, op, 1, types));
  if (!qo_import_body(scope, node, body, with_carried(b, &loop, arguments), &values)) return false;
  qo_create(b, "tf.Yield", QO_NO_TYPES, only_carried(b, &loop, values), QO_NO_ATTRS);
  qo_insert_after(b, op);
  *out_results = with_carried(b, &loop, qo_results(b->arena, op));
  return true;
}
