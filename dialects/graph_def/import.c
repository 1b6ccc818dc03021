#include "dialects/graph_def/scope.h"

#include "dialects/graph_def/tensors.h"
#include "dialects/tf_type/types.h"
#include "lib/ir/limits.h"
#include "quant-opt/func.h"

#include <inttypes.h>
#include <string.h>

// Each level takes stack here, and may become a region.
enum { MAX_DEPTH = 100 };

typedef struct {
  bool is_open, was_imported;
  MlirAttribute symbol; // Of its func.func.
} graph_use;

static graph_use *use_of(qo_importer *importer, const qo_graph *graph) {
  return QO_MAP_SLOT(importer->file->b->arena, &importer->uses, graph, graph_use);
}

qo_importer qo_importer_start(qo_graph_file *file, MlirOperation module) {
  qo_builder *b = file->b;
  const Qo__VersionDef *versions = file->def->versions;
  qo_set_attr(
      b, module, "tf.versions",
      qo_dict_attr(
          b->context,
          QO_ATTRS({"bad_consumers", qo_array_attr(b->context, NULL, 0)},
                   {"min_consumer", qo_i32_attr(b->context, versions ? versions->min_consumer : 0)},
                   {"producer", qo_i32_attr(b->context, versions ? versions->producer : 0)})));
  return (qo_importer){
      .file = file, .module = module, .copies_left = qo_limit(b->context, QO_MAX_INLINED_OPS)};
}

//===--- Values -------------------------------------------------------------------------------===//

static MlirValue *results_of(qo_import_scope *scope, const qo_node *node) {
  qo_node_state *state = &scope->states[node->id];
  if (!state->results) state->results = QO_NEW(scope->b->arena, MlirValue, node->results.count);
  return state->results;
}

void qo_set_node_results(qo_import_scope *scope, const qo_node *node, qo_values results) {
  MlirValue *values = results_of(scope, node);
  for (int64_t i = 0; i < node->results.count; ++i)
    if (QO_IS_NULL(values[i])) values[i] = results.at[i];
}

MlirValue qo_value_of_edge(qo_import_scope *scope, qo_edge edge) {
  MlirValue value = results_of(scope, edge.node)[edge.index];
  MlirType held = qo_tf_subtype(qo_type(value), 0);
  if (!scope->states[edge.node->id].is_reference || QO_IS_NULL(held)) return value;
  return qo_build(scope->b, "tf.ReadVariableOp", held, QO_VALUES(value), QO_NO_ATTRS);
}

MlirType qo_with_recorded_shape(const qo_import_scope *scope, qo_edge edge, MlirType type) {
  if (scope->importer->ignores_recorded_shapes) return type;
  MlirType recorded = qo_type_of_shape_proto(qo_recorded_shape(edge), qo_element_type(type));
  MlirType refined = qo_tf_refine(type, recorded);
  return QO_IS_NULL(refined) ? type : refined;
}

//===--- The order ----------------------------------------------------------------------------===//

typedef struct {
  qo_node *node;
  int64_t next; // Among its inputs, and then its controls.
} visit;

// What the visit's node needs next, or NULL where that is fed.
static qo_node *next_need(qo_import_scope *scope, visit *v) {
  int64_t index = v->next++;
  if (index < v->node->inputs.count) {
    qo_edge input = v->node->inputs.at[index];
    return QO_IS_NULL(results_of(scope, input.node)[input.index]) ? input.node : NULL;
  }
  qo_node *control = v->node->controls.at[index - v->node->inputs.count];
  return scope->states[control->id].is_fed ? NULL : control;
}

// Each node comes after those that it needs, but for the back edges of loops.
static bool find_order(qo_import_scope *scope, qo_nodes roots, qo_nodes *out_order) {
  qo_arena *arena = scope->b->arena;
  QO_LIST(visit) stack = {0};
  for (int64_t i = 0; i < roots.count; ++i) {
    if (!scope->states[roots.at[i]->id].is_entered) QO_PUSH(arena, &stack, (visit){roots.at[i]});
    while (stack.count) {
      visit *top = &stack.at[stack.count - 1];
      qo_node *node = top->node;
      scope->states[node->id].is_entered = true;
      if (node->fault) return qo_node_error(node, "%s", node->fault);
      if (top->next == node->inputs.count + node->controls.count) {
        scope->states[node->id].is_ordered = true;
        QO_PUSH(arena, out_order, node);
        --stack.count;
        continue;
      }
      bool is_merged = top->next < node->inputs.count && QO_NODE_IS(node, "Merge");
      qo_node *need = next_need(scope, top);
      if (!need || scope->states[need->id].is_ordered) continue;
      if (is_merged && QO_NODE_IS(need, "NextIteration"))
        QO_PUSH(arena, &roots, need);
      else if (scope->states[need->id].is_entered)
        return qo_node_error(need, "depends on itself");
      else
        QO_PUSH(arena, &stack, (visit){need});
    }
  }
  return true;
}

//===--- Graphs -------------------------------------------------------------------------------===//

static bool import_nodes(qo_import_scope *scope, const qo_graph_cut *cut, qo_values *out_values) {
  qo_builder *b = scope->b;
  scope->states = QO_NEW(b->arena, qo_node_state, scope->graph->nodes.count);
  for (int64_t i = 0; i < cut->feeds.count; ++i) {
    qo_edge feed = cut->feeds.at[i];
    results_of(scope, feed.node)[feed.index] = cut->values.at[i];
    scope->states[feed.node->id].is_fed = true;
  }
  qo_nodes roots = {0}, order = {0};
  for (int64_t i = 0; i < cut->targets.count; ++i)
    if (!scope->states[cut->targets.at[i]->id].is_fed)
      QO_PUSH(b->arena, &roots, cut->targets.at[i]);
  for (const qo_edge *fetch = cut->fetches.at; fetch != cut->fetches.at + cut->fetches.count;
       ++fetch)
    if (QO_IS_NULL(results_of(scope, fetch->node)[fetch->index]))
      QO_PUSH(b->arena, &roots, fetch->node);
  if (!find_order(scope, roots, &order)) return false;
  for (int64_t i = 0; i < order.count; ++i)
    if (qo_is_dataflow_node(order.at[i])) return qo_import_dataflow(scope, order, cut, out_values);

  for (int64_t i = 0; i < order.count; ++i) {
    qo_values results;
    if (!qo_import_node(scope, order.at[i], &results)) return false;
    qo_set_node_results(scope, order.at[i], results);
  }
  MlirValue *values = QO_NEW(b->arena, MlirValue, cut->fetches.count);
  for (int64_t i = 0; i < cut->fetches.count; ++i)
    values[i] = qo_value_of_edge(scope, cut->fetches.at[i]);
  *out_values = (qo_values){values, cut->fetches.count};
  return true;
}

bool qo_import_cut(qo_importer *importer, qo_graph *graph, const qo_graph_cut *cut,
                   qo_values *out_values) {
  qo_import_scope scope = {importer, importer->file->b, graph, .prefix = ""};
  bool ok = import_nodes(&scope, cut, out_values);
  scope.b->loc = importer->file->loc;
  return ok;
}

void qo_erase_dead_ops(qo_builder *b, MlirOperation root) {
  qo_ops ops = qo_collect(b->arena, root, NULL);
  for (int64_t i = ops.count - 1; i >= 0; --i) {
    MlirOperation op = ops.at[i];
    bool can_go = !qo_has_trait(op, QO_TERMINATOR) && !qo_is(op, "func.return") &&
                  (qo_is_pure(op) || qo_has_trait(op, QO_READS_MEMORY | QO_ALLOCATES));
    if (can_go && !qo_has_used_result(op)) qo_erase(b, op);
  }
}

//===--- Functions ----------------------------------------------------------------------------===//

qo_graph *qo_callee_graph(const qo_node *caller, const char *name) {
  const Qo__FunctionDef *function = qo_graph_file_function(caller->graph->file, name);
  if (function) return qo_graph_file_graph(caller->graph->file, function);
  qo_node_error(caller, "runs the function '%s', which the file does not have", name);
  return NULL;
}

bool qo_is_being_imported(const qo_importer *importer, const qo_graph *body) {
  const graph_use *use = qo_map_get(&importer->uses, body);
  return use && use->is_open;
}

// A layer that is a function of its own has nodes with bare names, such as "Conv2D". They get the
// name scope of the call. The nodes of a loop's body have that already.
static const char *prefix_within(const qo_import_scope *scope, const qo_node *caller,
                                 const qo_graph *body) {
  const char *name = caller->def->name, *slash = strrchr(name, '/');
  int length = slash ? (int)QO_MIN(slash + 1 - name, 256) : 0;
  for (int64_t i = 0; i < body->nodes.count; ++i)
    if (strncmp(body->nodes.at[i]->def->name, name, (size_t)length) == 0) return scope->prefix;
  return qo_arena_printf(scope->b->arena, "%.768s%.*s", scope->prefix, length, name);
}

static int64_t size_of(const qo_graph *graph) {
  int64_t size = 1 + graph->results.count;
  for (int64_t i = 0; i < graph->nodes.count; ++i) {
    const qo_node *node = graph->nodes.at[i];
    size += 1 + (node->results.count + (int64_t)node->def->n_input) / 8;
  }
  return size;
}

bool qo_import_body(qo_import_scope *scope, const qo_node *caller, qo_graph *body,
                    qo_values arguments, qo_values *out_results) {
  qo_importer *importer = scope->importer;
  const Qo__OpDef *signature = body->function->signature;
  graph_use *use = use_of(importer, body);
  if ((int64_t)signature->n_input_arg != arguments.count)
    return qo_node_error(caller, "passes %" PRId64 " arguments to '%s', which takes %zu",
                         arguments.count, signature->name, signature->n_input_arg);
  if (importer->depth == MAX_DEPTH)
    return qo_node_error(caller, "nests functions more than %d deep", MAX_DEPTH);
  if (use->was_imported) importer->copies_left -= size_of(body);
  if (importer->copies_left < 0)
    return qo_node_error(caller, "inlines too many ops; --max-inlined-ops raises the limit");

  qo_graph_cut cut = {.values = arguments, .fetches = body->results, .targets = body->effects};
  for (int64_t i = 0; i < arguments.count; ++i)
    QO_PUSH(scope->b->arena, &cut.feeds, (qo_edge){body->nodes.at[i], 0});
  qo_import_scope inner = {importer, scope->b, body, prefix_within(scope, caller, body)};
  MlirLocation loc = scope->b->loc;
  bool was_open = use->is_open;
  use->is_open = use->was_imported = true;
  ++importer->depth;
  bool ok = import_nodes(&inner, &cut, out_results);
  --importer->depth;
  use->is_open = was_open;
  scope->b->loc = loc;
  return ok;
}

MlirAttribute qo_import_function(qo_import_scope *scope, const qo_node *caller, const char *name) {
  qo_builder *b = scope->b;
  qo_graph *body = qo_callee_graph(caller, name);
  if (!body) return (MlirAttribute){0};
  graph_use *use = use_of(scope->importer, body);
  if (!QO_IS_NULL(use->symbol)) return use->symbol;
  int64_t count = (int64_t)body->function->signature->n_input_arg;
  MlirType *inputs = QO_NEW(b->arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirType element = qo_element_of_data_type(b->context, body->nodes.at[i]->results.at[0]);
    if (QO_IS_NULL(element)) {
      qo_node_error(body->nodes.at[i], "has no valid type");
      return (MlirAttribute){0};
    }
    inputs[i] = qo_unranked_type(element);
  }
  qo_position outside = qo_position_get(b);
  qo_insert_at_end(b, qo_block(scope->importer->module, 0));
  MlirOperation func = qo_func_create(b, name, (qo_types){inputs, count}, QO_NO_TYPES);
  use->symbol = qo_symbol_attr(b->context, qo_symbol_name(func));
  qo_values results = {0};
  if (!qo_import_body(scope, caller, body, qo_arguments(b->arena, qo_block(func, 0)), &results))
    return (MlirAttribute){0};
  qo_func_return(b, results);
  qo_func_update_type(b, func);
  qo_position_set(b, outside);
  return use->symbol;
}
