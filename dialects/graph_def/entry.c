#include "dialects/graph_def/entry.h"

#include "dialects/graph_def/tensors.h"
#include "dialects/tf/shape_list.h"
#include "dialects/tf_type/types.h"
#include "lib/formats/proto.h"
#include "lib/ir/files.h"
#include "lib/reader/foreign_files.h"
#include "lib/reader/formats.h"
#include "lib/support/file.h"
#include "quant-opt/func.h"

#include <ctype.h>
#include <inttypes.h>

//===--- Files --------------------------------------------------------------------------------===//

static bool is_text_proto(MlirStringRef bytes) {
  if (qo_is_utf16(bytes.data, bytes.length)) return true;
  for (size_t i = 0; i < QO_MIN(bytes.length, 4096); ++i) {
    unsigned char c = (unsigned char)bytes.data[i];
    if (c < ' ' && !isspace(c)) return false;
  }
  return true;
}

void *qo_read_message(qo_builder *b, const ProtobufCMessageDescriptor *type, const char *name,
                      MlirStringRef bytes) {
  MlirLocation loc = qo_file_loc(b->context, name, 0, 0);
  qo_error error;
  void *message = NULL;
  if (!qo_refuse_placeholder(bytes, &error)) {
    qo_error_at(loc, "%s", error.message);
  } else if (is_text_proto(bytes)) {
    message = qo_proto_parse(b->arena, type, bytes.data, bytes.length, NULL, &error);
    if (!message) qo_error_at(mlirLocationUnknownGet(b->context), "%s:%s", name, error.message);
  } else {
    message = qo_proto_decode_file(b->arena, type, bytes.data, bytes.length, &error);
    if (!message) qo_error_at(loc, "cannot read this %s: %s", type->short_name, error.message);
  }
  return message;
}

void *qo_read_message_file(qo_builder *b, const ProtobufCMessageDescriptor *type, const char *path,
                           const char *role) {
  MlirLocation nowhere = mlirLocationUnknownGet(b->context);
  qo_file_contents contents;
  qo_error error;
  if (!qo_add_input_file(nowhere, path, role)) return NULL;
  if (!qo_file_map(path, &contents, &error)) {
    qo_error_at(nowhere, "%s", error.message);
    return NULL;
  }
  void *message = qo_read_message(b, type, path, (MlirStringRef){contents.bytes, contents.size});
  qo_file_release(&contents);
  return message;
}

bool qo_read_debug_info(qo_graph_file *file, const char *fallback) {
  const char *path = qo_option_string(qo_flags(file->b->context), "debug-info");
  if (!*path && !fallback) return true;
  const Qo__GraphDebugInfo *info =
      qo_read_message_file(file->b, &qo__graph_debug_info__descriptor, *path ? path : fallback,
                           *path ? "debug info" : QO_MODEL_PART_ROLE);
  if (info) qo_call_stacks_add(file->b, &file->stacks, info);
  return info;
}

//===--- @main --------------------------------------------------------------------------------===//

// Before this version of graphs, a placeholder without axes could have any shape.
enum { FIRST_VERSION_WITH_SCALAR_PLACEHOLDERS = 22 };

static const Qo__TensorShapeProto *declared_shape(qo_edge edge) {
  const Qo__AttrValue *shape = qo_node_attr(edge.node, "shape");
  if (!QO_NODE_IS(edge.node, "Placeholder", "PlaceholderV2", "PlaceholderWithDefault") ||
      shape->value_case != QO__ATTR_VALUE__VALUE_SHAPE || shape->shape->unknown_rank)
    return qo_recorded_shape(edge);
  const Qo__VersionDef *versions = edge.node->graph->file->def->versions;
  bool is_old = !versions || versions->producer < FIRST_VERSION_WITH_SCALAR_PLACEHOLDERS;
  return is_old && !shape->shape->n_dim ? qo_recorded_shape(edge) : shape->shape;
}

MlirType qo_fed_type(qo_edge edge) {
  MlirContext context = edge.node->graph->file->b->context;
  MlirType element = qo_element_of_data_type(context, edge.node->results.at[edge.index]);
  if (!QO_IS_NULL(element)) return qo_type_of_shape_proto(declared_shape(edge), element);
  qo_node_error(edge.node, "is an input, but does not say what type it has");
  return element;
}

static MlirType input_type(const qo_port *input) {
  MlirType type = qo_fed_type(input->edge);
  if (QO_IS_NULL(type)) return type;
  MlirType refined =
      qo_tf_refine(type, qo_type_of_shape_proto(input->shape, qo_element_type(type)));
  return QO_IS_NULL(refined) ? type : refined;
}

static bool apply_input_shapes(qo_importer *importer, MlirType *types, int64_t count) {
  qo_builder *b = importer->file->b;
  const char *shapes = qo_option_string(qo_flags(b->context), "input-shapes"), *text = shapes;
  int64_t given = *shapes ? 1 : 0;
  for (const char *c = shapes; *c; ++c) given += *c == ':' ? 1 : 0;
  if (given && given != count)
    return qo_error_at(b->loc, "--input-shapes has %" PRId64 " shapes for %" PRId64 " inputs",
                       given, count);
  for (int64_t i = 0; i < given; ++i) {
    qo_dims shape;
    if (!qo_tf_parse_next_shape(&text, &shape))
      return qo_error_at(b->loc, "--input-shapes must look like 1,?,8:4, but is '%s'", shapes);
    MlirType type = qo_with_shape(types[i], shape);
    if (!QO_SAME(qo_tf_refine(types[i], type), type)) importer->ignores_recorded_shapes = true;
    types[i] = type;
  }
  return true;
}

static MlirAttribute names_of(qo_builder *b, qo_ports ports) {
  qo_string names = {0};
  for (int64_t i = 0; i < ports.count; ++i)
    qo_string_printf(b->arena, &names, "%s%s", i ? "," : "", ports.at[i].name);
  return qo_string_attr(b->context, names.text ? names.text : "");
}

// Raised control flow leaves these, which would hide what becomes of a variable.
static void bypass_handle_identities(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(identity, qo_collect(b->arena, func, "tf.Identity"))
    if (qo_tf_is_resource(qo_operand_type(identity, 0)))
      qo_replace(b, identity, qo_operand(identity, 0));
}

MlirOperation qo_import_main(qo_importer *importer, qo_graph *graph, qo_ports inputs,
                             qo_edges extra, qo_ports outputs) {
  qo_builder *b = importer->file->b;
  qo_graph_cut cut = {0};
  int64_t count = inputs.count + extra.count;
  MlirType *types = QO_NEW(b->arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) {
    qo_port input = i < inputs.count ? inputs.at[i] : (qo_port){.edge = extra.at[i - inputs.count]};
    types[i] = input_type(&input);
    if (QO_IS_NULL(types[i])) return (MlirOperation){0};
    QO_PUSH(b->arena, &cut.feeds, input.edge);
  }
  for (int64_t i = 0; i < outputs.count; ++i) QO_PUSH(b->arena, &cut.fetches, outputs.at[i].edge);
  if (!apply_input_shapes(importer, types, inputs.count)) return (MlirOperation){0};

  MlirOperation func = qo_func_create(b, "main", (qo_types){types, count}, QO_NO_TYPES);
  qo_set_public(b, func, true);
  cut.values = qo_arguments(b->arena, qo_block(func, 0));
  for (int64_t i = 0; i < count; ++i)
    mlirBlockArgumentSetLocation(cut.values.at[i], qo_node_loc(cut.feeds.at[i].node, ""));
  qo_values results;
  if (!qo_import_cut(importer, graph, &cut, &results)) return (MlirOperation){0};
  qo_func_return(b, results);
  qo_func_update_type(b, func);
  qo_set_attr(b, func, "tf.entry_function",
              qo_dict_attr(b->context, QO_ATTRS({"control_outputs", qo_string_attr(b->context, "")},
                                                {"inputs", names_of(b, inputs)},
                                                {"outputs", names_of(b, outputs)})));
  bypass_handle_identities(b, func);
  qo_erase_dead_ops(b, func);
  return func;
}
