// The row of GraphDef files.
#include "quant-opt/format.h"

#include "dialects/graph_def/entry.h"
#include "dialects/graph_def/export.h"
#include "lib/formats/proto_wire.h"
#include "quant-opt/exec.h"
#include "quant-opt/func.h"

#include <string.h>

// The tags of a message's first two fields, if they have a length.
enum { FIELD_1 = 0x0A, FIELD_2 = 0x12 };

static bool enter_field(qo_wire *wire, uint8_t tag, uint64_t *out_length) {
  uint64_t found;
  return qo_wire_varint(wire, &found) && found == tag && qo_wire_varint(wire, out_length);
}

// A node, its name, and then its op. No text has the last tag, though it may start with the others.
static bool detect(const qo_model_file *file) {
  if (qo_str_ends_with(file->name, ".pbtxt") && !file->is_folder) return file->bytes.length > 0;
  qo_wire wire = {(const uint8_t *)file->bytes.data, file->bytes.length}, name;
  uint64_t length;
  bool has_node = enter_field(&wire, FIELD_1, &length);
  return has_node && enter_field(&wire, FIELD_1, &length) && qo_wire_take(&wire, length, &name) &&
         enter_field(&wire, FIELD_2, &length);
}

//===--- Inputs and outputs -------------------------------------------------------------------===//

static bool is_placeholder(const qo_node *node) {
  return QO_NODE_IS(node, "Placeholder", "PlaceholderV2");
}

static bool parse_ports(qo_graph *graph, const char *flag, const char *what, qo_ports *out_ports) {
  qo_builder *b = graph->file->b;
  for (const char *text = qo_option_string(qo_flags(b->context), flag); *text;) {
    size_t length = strcspn(text, ", ");
    qo_port port = {qo_arena_copy(b->arena, text, length)};
    if (!qo_graph_find_tensor(graph, port.name, what, &port.edge)) return false;
    QO_PUSH(b->arena, out_ports, port);
    text += length + strspn(text + length, ", ");
  }
  return true;
}

static bool add_results(qo_node *node, qo_ports *ports) {
  qo_arena *arena = node->graph->file->b->arena;
  if (node->fault) return qo_node_error(node, "%s", node->fault);
  if (!node->signature && !node->results.count)
    return qo_node_error(node,
                         "has the unknown op '%s', and nothing shows how many results that has; "
                         "name them with --outputs",
                         node->def->op);
  for (int64_t i = 0; i < node->results.count; ++i) {
    const char *name = node->def->name;
    if (node->results.count > 1) name = qo_arena_printf(arena, "%s:%lld", name, (long long)i);
    QO_PUSH(arena, ports, (qo_port){name, {node, i}});
  }
  return true;
}

static bool find_default_outputs(qo_graph *graph, qo_ports *out_ports) {
  for (int64_t i = 0; i < graph->nodes.count; ++i) {
    qo_node *node = graph->nodes.at[i];
    if (node->is_read || is_placeholder(node) || QO_NODE_IS(node, "Const")) continue;
    if (!add_results(node, out_ports)) return false;
  }
  return out_ports->count ||
         qo_error_at(graph->file->loc, "this graph has no output; name one with --outputs");
}

static bool *find_needed_nodes(const qo_graph *graph, qo_ports outputs) {
  qo_arena *arena = graph->file->b->arena;
  bool *is_needed = QO_NEW(arena, bool, graph->nodes.count);
  qo_nodes waiting = {0};
  for (int64_t i = 0; i < outputs.count; ++i) QO_PUSH(arena, &waiting, outputs.at[i].edge.node);
  while (waiting.count) {
    const qo_node *node = waiting.at[--waiting.count];
    if (is_needed[node->id]) continue;
    is_needed[node->id] = true;
    for (int64_t i = 0; i < node->inputs.count; ++i)
      QO_PUSH(arena, &waiting, node->inputs.at[i].node);
    for (int64_t i = 0; i < node->controls.count; ++i)
      QO_PUSH(arena, &waiting, node->controls.at[i]);
  }
  return is_needed;
}

// Graphs hold placeholders that the outputs do not need, such as the labels of training.
static bool find_default_inputs(qo_graph *graph, qo_ports outputs, qo_ports *out_ports) {
  const bool *is_needed = find_needed_nodes(graph, outputs);
  for (int64_t i = 0; i < graph->nodes.count; ++i)
    if (is_placeholder(graph->nodes.at[i]) && is_needed[i] &&
        !add_results(graph->nodes.at[i], out_ports))
      return false;
  return true;
}

static bool read_graph(qo_builder *b, const qo_model_file *input, MlirOperation module) {
  const Qo__GraphDef *def =
      qo_read_message(b, &qo__graph_def__descriptor, input->name, input->bytes);
  if (!def) return false;
  qo_graph_file *file = qo_graph_file_create(b, def, NULL);
  qo_graph *graph = qo_read_debug_info(file, NULL) ? qo_graph_file_graph(file, NULL) : NULL;
  qo_ports inputs = {0}, outputs = {0};
  if (!graph || !parse_ports(graph, "inputs", "an input", &inputs) ||
      !parse_ports(graph, "outputs", "an output", &outputs) ||
      (!outputs.count && !find_default_outputs(graph, &outputs)) ||
      (!inputs.count && !find_default_inputs(graph, outputs, &inputs)))
    return false;
  qo_importer importer = qo_importer_start(file, module);
  return !QO_IS_NULL(qo_import_main(&importer, graph, inputs, (qo_edges){0}, outputs));
}

static bool write_graph(qo_builder *b, MlirOperation module, FILE *stream) {
  MlirOperation entry = qo_find_entry(module, NULL);
  qo_exporter e = {b, module};
  char *init;
  if (QO_IS_NULL(entry) ||
      !qo_export_entry(&e, entry, qo_argument_keys(b, entry), qo_result_keys(b, entry)) ||
      !qo_export_initializers(&e, &init))
    return false;
  if (init)
    return qo_error_at(b->loc, "a GraphDef cannot hold the values of this model's variables and "
                               "tables; --emit=saved-model can");
  const Qo__GraphDef *graph = qo_export_finish(&e);
  return graph && qo_write_message(b, &graph->base, stream);
}

const qo_format_def qo_graph_def_format = {
    .name = "graphdef",
    .title = "a GraphDef",
    .description =
        "One of TensorFlow's graphs with its functions: binary, or text in a file whose name ends "
        "in `.pbtxt`. By default the outputs are the nodes that nothing reads, constants aside, "
        "and the inputs are the placeholders that they need. It is written in binary.",
    .suffix = ".pb",
    .flags = QO_OPTIONS(
        {"inputs", QO_OPTION_STRING, NULL, "The tensors that a GraphDef takes, such as x,split:1"},
        {"outputs", QO_OPTION_STRING, NULL, "The tensors that a GraphDef gives"}, QO_GRAPH_FLAGS),
    .dialects = QO_GRAPH_DIALECTS,
    .detect = detect,
    .read = read_graph,
    .passes_after_reading = "tf-shape-inference",
    .passes_before_writing = QO_PASSES_BEFORE_GRAPH,
    .write = write_graph,
};
