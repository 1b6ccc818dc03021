#include "dialects/graph_def/graph.h"

#include "lib/formats/proto.h"
#include "lib/formats/tensor_proto.h"
#include "lib/ir/limits.h"
#include "lib/ir/registry.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *key_of(const qo_graph_file *file, const char *name, size_t length) {
  return qo_intern(file->b->context, (MlirStringRef){name, length});
}

static void *look_up(const qo_graph_file *file, const qo_map *map, const char *name) {
  return qo_map_get(map, key_of(file, name, strlen(name)));
}

static void enter(const qo_graph_file *file, qo_map *map, const char *name, const void *value) {
  qo_map_set(file->b->arena, map, key_of(file, name, strlen(name)), (void *)value);
}

//===--- Nodes --------------------------------------------------------------------------------===//

bool qo_node_is_any(const qo_node *node, const char *const *ops) {
  const char *op = node->def->op;
  return qo_str_index(op, ops) >= 0 ||
         (qo_str_starts_with(op, "Ref") && qo_str_index(op + strlen("Ref"), ops) >= 0);
}

const Qo__AttrValue *qo_node_attr(const qo_node *node, const char *name) {
  static const Qo__AttrValue empty = QO__ATTR_VALUE__INIT;
  for (size_t i = node->def->n_attr; i-- > 0;)
    if (node->def->attr[i]->value && qo_str_eq(node->def->attr[i]->key, name))
      return node->def->attr[i]->value;
  for (size_t i = 0; node->signature && i < node->signature->n_attr; ++i)
    if (node->signature->attr[i]->default_value && qo_str_eq(node->signature->attr[i]->name, name))
      return node->signature->attr[i]->default_value;
  return &empty;
}

const Qo__AttrValue__List *qo_node_list(const qo_node *node, const char *name) {
  static const Qo__AttrValue__List empty = QO__ATTR_VALUE__LIST__INIT;
  const Qo__AttrValue *value = qo_node_attr(node, name);
  return value->value_case == QO__ATTR_VALUE__VALUE_LIST ? value->list : &empty;
}

const Qo__TensorShapeProto *qo_recorded_shape(qo_edge edge) {
  const Qo__AttrValue__List *shapes = qo_node_list(edge.node, "_output_shapes");
  return shapes->shape && (int64_t)shapes->n_shape == edge.node->results.count
             ? shapes->shape[edge.index]
             : NULL;
}

static MlirLocation stack_of(const qo_node *node) {
  const qo_graph *graph = node->graph;
  return qo_call_stack_of(graph->file->b, &graph->file->stacks,
                          graph->function ? graph->function->signature->name : "", node->def);
}

MlirLocation qo_node_loc(const qo_node *node, const char *prefix) {
  QO_SCRATCH(arena);
  const char *name = qo_arena_printf(&arena, "%s%s", prefix, node->def->name);
  return mlirLocationNameGet(node->graph->file->b->context, qo_ref(name), stack_of(node));
}

bool qo_node_error(const qo_node *node, const char *format, ...) {
  const qo_graph_file *file = node->graph->file;
  va_list arguments;
  va_start(arguments, format);
  const char *message = qo_arena_vprintf(file->b->arena, format, arguments);
  va_end(arguments);
  MlirLocation stack = stack_of(node);
  return qo_error_at(QO_IS_NULL(stack) ? file->loc : stack, "node '%s' %s", node->def->name,
                     message);
}

static bool QO_PRINTF(2) set_fault(qo_node *node, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!node->fault) node->fault = qo_arena_vprintf(node->graph->file->b->arena, format, arguments);
  va_end(arguments);
  return false;
}

//===--- Results ------------------------------------------------------------------------------===//

static Qo__DataType type_attr(const qo_node *node, const char *name) {
  const Qo__AttrValue *value = qo_node_attr(node, name);
  return value->value_case == QO__ATTR_VALUE__VALUE_TYPE ? value->type : QO__DATA_TYPE__DT_INVALID;
}

// -1 if the attribute that says so is missing.
static int64_t group_size(const qo_node *node, const Qo__OpDef__Arg *group) {
  if (*group->type_list_attr) return (int64_t)qo_node_list(node, group->type_list_attr)->n_type;
  if (!*group->number_attr) return 1;
  const Qo__AttrValue *number = qo_node_attr(node, group->number_attr);
  return number->value_case == QO__ATTR_VALUE__VALUE_I ? QO_MAX(number->i, -1) : -1;
}

static Qo__DataType group_type(const qo_node *node, const Qo__OpDef__Arg *group, int64_t index) {
  const Qo__DataType *listed = qo_node_list(node, group->type_list_attr)->type;
  if (*group->type_list_attr && listed) return listed[index];
  return *group->type_attr ? type_attr(node, group->type_attr) : group->type;
}

static bool claim_results(qo_node *node, int64_t count) {
  qo_graph_file *file = node->graph->file;
  if (count <= 1 && !node->results.count) return true;
  if (count > file->results_left)
    return set_fault(node, "has too many results; --max-inlined-ops raises the limit");
  file->results_left -= count;
  return true;
}

static void derive_results(qo_node *node) {
  for (size_t i = 0; i < node->signature->n_output_arg; ++i) {
    const Qo__OpDef__Arg *group = node->signature->output_arg[i];
    int64_t size = group_size(node, group);
    if (size < 0) set_fault(node, "needs a count as its attribute '%s'", group->number_attr);
    if (size < 0 || !claim_results(node, size)) return;
    for (int64_t k = 0; k < size; ++k) {
      Qo__DataType type = group_type(node, group, k);
      if (!type) set_fault(node, "needs a type as its attribute '%s'", group->type_attr);
      QO_PUSH(node->graph->file->b->arena, &node->results, type);
    }
  }
}

// An unknown op has as many results as the file shows. Until a reader says better, their type is
// what its attributes suggest.
static bool presume_results(qo_node *node, uint64_t count) {
  int64_t missing = (int64_t)QO_MIN(count, INT32_MAX) - node->results.count;
  if (missing <= 0) return true;
  if (!claim_results(node, missing)) return false;
  Qo__DataType type = QO__DATA_TYPE__DT_INVALID;
  for (const char *const *name = QO_NAMES("Tout", "out_type", "output_type", "dtype", "T");
       *name && !type; ++name)
    type = type_attr(node, *name);
  const Qo__AttrValue__List *listed = qo_node_list(node, "Tout");
  for (int64_t i = node->results.count; missing-- > 0; ++i)
    QO_PUSH(node->graph->file->b->arena, &node->results,
            listed->type && i < (int64_t)listed->n_type ? listed->type[i] : type);
  return true;
}

static void type_unknown_inputs(qo_node *node) {
  int64_t next = 0;
  for (size_t i = 0; i < node->signature->n_input_arg; ++i) {
    const Qo__OpDef__Arg *group = node->signature->input_arg[i];
    int64_t size = group_size(node, group);
    for (int64_t k = 0; k < size && next < node->inputs.count; ++k) {
      qo_edge input = node->inputs.at[next++];
      if (!input.node->signature && group_type(node, group, k))
        input.node->results.at[input.index] = group_type(node, group, k);
    }
  }
}

//===--- Edges --------------------------------------------------------------------------------===//

// Where a group of results starts, or -1.
static int64_t group_start(const qo_node *node, const char *name, size_t length) {
  if (!node->signature)
    return node->results.count <= 1 || strncmp(name, "output:", length + 1) == 0 ? 0 : -1;
  int64_t start = 0;
  for (size_t i = 0; !node->fault && i < node->signature->n_output_arg; ++i) {
    const Qo__OpDef__Arg *group = node->signature->output_arg[i];
    if (strlen(group->name) == length && memcmp(group->name, name, length) == 0) return start;
    start += group_size(node, group);
  }
  return -1;
}

// "node", "node:1", or in a function "node:group:1".
static bool resolve(const qo_graph *graph, const char *text, qo_edge *out_edge, qo_error *error) {
  size_t length = strcspn(text, ":");
  qo_node *node = qo_map_get(&graph->by_name, key_of(graph->file, text, length));
  if (!node) return qo_fail(error, "there is no node '%.*s'", (int)length, text);
  const char *group = text[length] ? text + length + 1 : "0", *last = strrchr(group, ':');
  const char *number = last ? last + 1 : group;
  int64_t start = last ? group_start(node, group, (size_t)(last - group)) : 0;
  char *end;
  uint64_t index = QO_MIN(strtoull(number, &end, 10), INT32_MAX);
  bool is_valid = isdigit((unsigned char)*number) && !*end && start >= 0;
  if (is_valid && !node->signature) presume_results(node, index + 1);
  *out_edge = (qo_edge){node, start + (int64_t)index};
  if (is_valid && out_edge->index < node->results.count) return true;
  if (node->fault) return qo_fail(error, "node '%s' %s", node->def->name, node->fault);
  if (!node->signature)
    return qo_fail(error, "the results of the op '%s' are unknown", node->def->op);
  return qo_fail(error, "its node has %" PRId64 " result%s", node->results.count,
                 node->results.count == 1 ? "" : "s");
}

static void connect(qo_node *node) {
  qo_graph *graph = node->graph;
  qo_arena *arena = graph->file->b->arena;
  for (size_t i = 0; i < node->def->n_input; ++i) {
    const char *text = node->def->input[i];
    qo_edge input = {0};
    qo_error error;
    if (*text == '^') {
      input.node = look_up(graph->file, &graph->by_name, text + 1);
      if (input.node)
        QO_PUSH(arena, &node->controls, input.node);
      else
        set_fault(node, "waits for '%s', but there is no such node", text + 1);
    } else if (resolve(graph, text, &input, &error)) {
      QO_PUSH(arena, &node->inputs, input);
    } else {
      set_fault(node, "reads '%s', but %s", text, error.message);
    }
    if (input.node) input.node->is_read = true;
  }
  if (node->signature && !node->fault) type_unknown_inputs(node);
}

bool qo_graph_find_tensor(qo_graph *graph, const char *name, const char *what, qo_edge *out_edge) {
  qo_error error;
  return resolve(graph, name, out_edge, &error) ||
         qo_error_at(graph->file->loc, "%s is '%s', but %s", what, name, error.message);
}

qo_node *qo_graph_find_node(const qo_graph *graph, const char *name, const char *what) {
  qo_node *node = qo_map_get(&graph->by_name, key_of(graph->file, name, strcspn(name, ":")));
  if (!node) qo_error_at(graph->file->loc, "%s is '%s', but there is no such node", what, name);
  return node;
}

//===--- Graphs -------------------------------------------------------------------------------===//

static const Qo__OpDef *find_signature(qo_graph_file *file, const char *op) {
  const Qo__FunctionDef *function = qo_graph_file_function(file, op);
  if (function) return function->signature;
  const Qo__OpDef *own = qo_signature_of(file->b, &file->signatures, op);
  return own ? own : look_up(file, &file->op_defs, op);
}

static qo_node *add_node(qo_graph *graph, const Qo__NodeDef *def) {
  qo_graph_file *file = graph->file;
  qo_node *node = QO_NEW(file->b->arena, qo_node, 1);
  *node = (qo_node){.def = def,
                    .graph = graph,
                    .id = graph->nodes.count,
                    .signature = find_signature(file, def->op)};
  if (look_up(file, &graph->by_name, def->name)) {
    qo_node_error(node, "is defined twice");
    return NULL;
  }
  enter(file, &graph->by_name, def->name, node);
  QO_PUSH(file->b->arena, &graph->nodes, node);
  if (!*def->op) set_fault(node, "has no op");
  if (node->signature)
    derive_results(node);
  else
    presume_results(node, QO_MAX(qo_node_list(node, "_output_shapes")->n_shape,
                                 qo_node_list(node, "Tout")->n_type));
  return node;
}

static bool add_arguments(qo_graph *graph) {
  qo_arena *arena = graph->file->b->arena;
  const Qo__OpDef *signature = graph->function->signature;
  for (size_t i = 0; i < signature->n_input_arg; ++i) {
    if (!signature->input_arg[i]->type)
      return qo_error_at(graph->file->loc,
                         "the function '%s' is a template, and those are not read",
                         signature->name);
    Qo__NodeDef *def = qo_proto_create(arena, &qo__node_def__descriptor);
    def->name = signature->input_arg[i]->name;
    def->op = (char *)"_Arg";
    qo_node *node = add_node(graph, def);
    if (!node) return false;
    node->signature = qo_proto_create(arena, &qo__op_def__descriptor);
    node->results = (qo_data_types){0};
    QO_PUSH(arena, &node->results, signature->input_arg[i]->type);
  }
  return true;
}

static bool find_results(qo_graph *graph) {
  qo_graph_file *file = graph->file;
  const Qo__FunctionDef *function = graph->function;
  qo_map sources = {0};
  for (size_t i = 0; i < function->n_ret; ++i)
    enter(file, &sources, function->ret[i]->key, function->ret[i]->value);
  for (size_t i = 0; i < function->signature->n_output_arg; ++i) {
    const Qo__OpDef__Arg *result = function->signature->output_arg[i];
    const char *source = look_up(file, &sources, result->name);
    const char *what = qo_arena_printf(file->b->arena, "the result '%s' of the function '%s'",
                                       result->name, function->signature->name);
    qo_edge edge = {0};
    if (!qo_graph_find_tensor(graph, source ? source : "", what, &edge) || !edge.node) return false;
    if (!edge.node->signature) edge.node->results.at[edge.index] = result->type;
    QO_PUSH(file->b->arena, &graph->results, edge);
  }
  return true;
}

static bool may_have_effects(const qo_node *node) {
  if (QO_NODE_IS(node, "_Arg", "Placeholder", "PlaceholderV2")) return false;
  qo_builder *b = node->graph->file->b;
  const qo_op_def *row = qo_find_row(qo_arena_printf(b->arena, "tf.%s", node->def->op), false);
  return !row || !(row->traits & (QO_PURE | QO_READS_MEMORY | QO_ALLOCATES));
}

// In the order of the file, which is that of the program.
static void find_effects(qo_graph *graph) {
  qo_graph_file *file = graph->file;
  qo_map listed = {0};
  for (size_t i = 0; i < graph->function->n_control_ret; ++i)
    enter(file, &listed, graph->function->control_ret[i]->value, graph);
  for (int64_t i = 0; i < graph->nodes.count; ++i) {
    qo_node *node = graph->nodes.at[i];
    if (look_up(file, &listed, node->def->name) || may_have_effects(node))
      QO_PUSH(file->b->arena, &graph->effects, node);
  }
}

qo_graph *qo_graph_file_graph(qo_graph_file *file, const Qo__FunctionDef *function) {
  const void *key = function ? (const void *)function : file;
  qo_graph *graph = qo_map_get(&file->graphs, key);
  if (graph) return graph;
  graph = QO_NEW(file->b->arena, qo_graph, 1);
  *graph = (qo_graph){.file = file, .function = function};
  if (function && !add_arguments(graph)) return NULL;
  Qo__NodeDef **defs = function ? function->node_def : file->def->node;
  for (size_t i = 0; i < (function ? function->n_node_def : file->def->n_node); ++i)
    if (!add_node(graph, defs[i])) return NULL;
  for (int64_t i = 0; i < graph->nodes.count; ++i) connect(graph->nodes.at[i]);
  if (function && !find_results(graph)) return NULL;
  if (function) find_effects(graph);
  qo_map_set(file->b->arena, &file->graphs, key, graph);
  return graph;
}

qo_graph_file *qo_graph_file_create(qo_builder *b, const Qo__GraphDef *def,
                                    const Qo__OpList *op_defs) {
  qo_graph_file *file = QO_NEW(b->arena, qo_graph_file, 1);
  *file = (qo_graph_file){
      .b = b, .loc = b->loc, .def = def, .results_left = qo_limit(b->context, QO_MAX_INLINED_OPS)};
  for (size_t i = 0; op_defs && i < op_defs->n_op; ++i)
    enter(file, &file->op_defs, op_defs->op[i]->name, op_defs->op[i]);
  for (size_t i = 0; def->library && i < def->library->n_function; ++i) {
    const Qo__FunctionDef *function = def->library->function[i];
    if (function->signature && *function->signature->name)
      enter(file, &file->functions, function->signature->name, function);
  }
  if (def->debug_info) qo_call_stacks_add(b, &file->stacks, def->debug_info);
  return file;
}

const Qo__FunctionDef *qo_graph_file_function(const qo_graph_file *file, const char *name) {
  return look_up(file, &file->functions, name);
}
