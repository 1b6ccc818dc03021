// A graph with TensorFlow 1's control flow. It is written as a tf_executor.graph, which is then
// raised to ifs and loops.
#include "dialects/graph_def/scope.h"

#include "dialects/tf_executor/executor.h"
#include "dialects/tf_executor/hooks.h"
#include "dialects/tf_executor/raise.h"

typedef QO_LIST(MlirValue) value_list;

bool qo_is_dataflow_node(const qo_node *node) {
  return QO_NODE_IS(node, "Switch", "_SwitchN", "Merge", "Enter", "Exit", "LoopCond",
                    "NextIteration", "ControlTrigger");
}

// `count` times `type`, and a control.
static qo_types with_control(qo_builder *b, MlirType type, int64_t count) {
  MlirType *types = QO_NEW(b->arena, MlirType, count + 1);
  for (int64_t i = 0; i < count; ++i) types[i] = type;
  types[count] = qo_control_type(b->context);
  return (qo_types){types, count + 1};
}

static qo_values controls_of(qo_import_scope *scope, qo_nodes nodes) {
  value_list controls = {0};
  for (int64_t i = 0; i < nodes.count; ++i) {
    MlirValue control = scope->states[nodes.at[i]->id].control;
    if (!QO_IS_NULL(control)) QO_PUSH(scope->b->arena, &controls, control);
  }
  return (qo_values){controls.at, controls.count};
}

//===--- Islands ------------------------------------------------------------------------------===//

static MlirOperation begin_island(qo_builder *b, qo_values controls, int64_t result_count) {
  MlirOperation island =
      qo_create(b, "tf_executor.island", with_control(b, mlirNoneTypeGet(b->context), result_count),
                controls, QO_NO_ATTRS);
  qo_add_block(b, island, 0, QO_NO_TYPES);
  return island;
}

static void end_with(qo_builder *b, MlirOperation op, const char *terminator, qo_values values,
                     qo_values controls) {
  qo_create(b, terminator, QO_NO_TYPES, qo_values_concat(b->arena, values, controls), QO_NO_ATTRS);
  for (int64_t i = 0; i < values.count; ++i)
    qo_set_type(b, qo_result(op, i), qo_type(values.at[i]));
  qo_insert_after(b, op);
}

static bool import_island(qo_import_scope *scope, const qo_node *node) {
  qo_builder *b = scope->b;
  MlirOperation island = begin_island(b, controls_of(scope, node->controls), node->results.count);
  qo_values results;
  if (!qo_import_node(scope, node, &results)) return false;
  end_with(b, island, "tf_executor.yield", results, QO_NO_VALUES);
  qo_set_node_results(scope, node, qo_results(b->arena, island));
  scope->states[node->id].control = qo_control_result(island);
  return true;
}

// Reading a reference takes an island.
static MlirValue value_between_islands(qo_import_scope *scope, qo_edge edge) {
  if (!scope->states[edge.node->id].is_reference) return qo_value_of_edge(scope, edge);
  MlirOperation island = begin_island(scope->b, QO_NO_VALUES, 1);
  end_with(scope->b, island, "tf_executor.yield", QO_VALUES(qo_value_of_edge(scope, edge)),
           QO_NO_VALUES);
  return qo_result(island, 0);
}

//===--- The other nodes ----------------------------------------------------------------------===//

// The source of a back edge comes before the Merge that reads it, and learns its type at the sink.
static MlirOperation source_of(qo_import_scope *scope, const qo_node *next_iteration) {
  qo_builder *b = scope->b;
  qo_node_state *state = &scope->states[next_iteration->id];
  if (!QO_IS_NULL(state->control)) return qo_def(state->control);
  MlirOperation source =
      qo_create(b, "tf_executor.NextIteration.Source",
                QO_TYPES(mlirNoneTypeGet(b->context), qo_graph_token_type(b->context),
                         qo_control_type(b->context)),
                QO_NO_VALUES, QO_NO_ATTRS);
  qo_set_node_results(scope, next_iteration, qo_results(b->arena, source));
  state->control = qo_control_result(source);
  return source;
}

static qo_values data_of(qo_import_scope *scope, const qo_node *node) {
  value_list data = {0};
  bool keeps_references = qo_str_starts_with(node->def->op, "Ref");
  for (int64_t i = 0; i < node->inputs.count; ++i) {
    qo_edge input = node->inputs.at[i];
    const qo_node_state *from = &scope->states[input.node->id];
    if (QO_NODE_IS(input.node, "NextIteration") && !from->is_fed) source_of(scope, input.node);
    if (keeps_references && from->is_reference) scope->states[node->id].is_reference = true;
    QO_PUSH(scope->b->arena, &data,
            keeps_references ? from->results[input.index] : value_between_islands(scope, input));
  }
  return (qo_values){data.at, data.count};
}

// A shape that the inputs do not share, or that a back edge may change, is left to inference.
static MlirType merged_type(qo_values data) {
  MlirType type = {0};
  bool is_shared = true;
  for (int64_t i = 0; i < data.count; ++i) {
    if (qo_is_tensor(qo_type(data.at[i]))) type = qo_type(data.at[i]);
    is_shared &= QO_SAME(qo_type(data.at[i]), qo_type(data.at[0]));
  }
  return QO_IS_NULL(type) || is_shared ? type : qo_unranked_type(qo_element_type(type));
}

static bool import_dataflow_node(qo_import_scope *scope, const qo_node *node) {
  qo_builder *b = scope->b;
  qo_values data = data_of(scope, node);
  qo_values operands = qo_values_concat(b->arena, data, controls_of(scope, node->controls));
  b->loc = qo_node_loc(node, scope->prefix);
  bool is_merge = QO_NODE_IS(node, "Merge");
  MlirType type =
      merged_type(qo_values_slice(data, 0, is_merge ? data.count : QO_MIN(data.count, 1)));
  if (QO_IS_NULL(type) && node->results.count) return qo_node_error(node, "needs an input");
  if (qo_graph_file_function(node->graph->file, node->def->op) || !node->signature)
    return qo_node_error(node, "has the op '%s', which is not TensorFlow's", node->def->op);
  if (QO_NODE_IS(node, "NextIteration")) {
    MlirOperation source = source_of(scope, node);
    qo_set_type(b, qo_result(source, 0), type);
    qo_create(b, "tf_executor.NextIteration.Sink", QO_NO_TYPES,
              qo_values_concat(b->arena, QO_VALUES(qo_result(source, 1)), operands), QO_NO_ATTRS);
    return true;
  }
  qo_attrs attrs;
  if (!qo_import_attrs(scope, node, &attrs)) return false;
  const char *name = node->def->op + (qo_str_starts_with(node->def->op, "Ref") ? 3 : 0);
  MlirOperation op = qo_create(b, qo_arena_printf(b->arena, "tf_executor.%s", name),
                               with_control(b, type, node->results.count), operands, attrs);
  if (is_merge)
    qo_set_type(b, qo_result(op, 1), qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 32)));
  if (QO_NODE_IS(node, "_SwitchN"))
    qo_set_attr(b, op, "num_outs", qo_i64_attr(b->context, node->results.count));
  qo_set_node_results(scope, node, qo_results(b->arena, op));
  scope->states[node->id].control = qo_control_result(op);
  return true;
}

//===--- The graph ----------------------------------------------------------------------------===//

// Raising replaces the graph's results. An op that uses them keeps track of them meanwhile.
static bool raise_graph(qo_builder *b, MlirOperation graph, qo_values *out_values) {
  MlirOperation holder =
      qo_create(b, "tf.Yield", QO_NO_TYPES, qo_results(b->arena, graph), QO_NO_ATTRS);
  MlirOperation culprit;
  qo_error error;
  if (!mlirOperationVerify(graph)) return false;
  if (!qo_raise_graph(b, graph, &culprit, &error))
    return qo_op_error(culprit, "is no part of an if or a loop: %s", error.message);
  *out_values = qo_operands(b->arena, holder);
  qo_insert_after(b, holder);
  return qo_erase(b, holder);
}

bool qo_import_dataflow(qo_import_scope *scope, qo_nodes order, const qo_graph_cut *cut,
                        qo_values *out_values) {
  qo_builder *b = scope->b;
  int64_t count = cut->fetches.count;
  MlirOperation graph =
      qo_create(b, "tf_executor.graph", (qo_types){QO_NEW(b->arena, MlirType, count), count},
                QO_NO_VALUES, QO_NO_ATTRS);
  qo_add_block(b, graph, 0, QO_NO_TYPES);
  QO_FOR_EACH_OF(node, order) {
    b->loc = qo_node_loc(node, scope->prefix);
    if (!(qo_is_dataflow_node(node) ? import_dataflow_node : import_island)(scope, node))
      return false;
  }
  MlirValue *fetched = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) fetched[i] = value_between_islands(scope, cut->fetches.at[i]);
  end_with(b, graph, "tf_executor.fetch", (qo_values){fetched, count}, QO_NO_VALUES);
  return raise_graph(b, graph, out_values);
}
