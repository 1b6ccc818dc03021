// Reads a model: its subgraphs as functions, their signatures, and its metadata.
#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tfl/file/format.h"
#include "dialects/tfl/file/reader.h"
#include "quant-opt/func.h"

#include <inttypes.h>

// Parts can be shared and tensors sparse, so a small file could stand for a model of any size.
enum { MAX_EXPANSION = 64, ALWAYS_READ_BYTES = 1 << 20 };

bool qo_tflite_refuse(qo_tflite_reader *reader, const char *format, ...) {
  if (qo_flat_is_damaged(reader->flat))
    return qo_error_at(reader->file_loc,
                       "this .tflite file is cut short or damaged: a part of it lies outside its "
                       "%zu bytes, or out of line",
                       reader->bytes.length);
  va_list arguments;
  va_start(arguments, format);
  const char *message = qo_arena_vprintf(reader->b->arena, format, arguments);
  va_end(arguments);
  return qo_error_at(reader->b->loc, "%s", message);
}

bool qo_tflite_is_sound(const qo_tflite_reader *reader) {
  int64_t limit = ALWAYS_READ_BYTES + MAX_EXPANSION * (int64_t)reader->bytes.length;
  return !qo_flat_is_damaged(reader->flat) &&
         qo_flat_bytes_read(reader->flat) + reader->bytes_made <= limit;
}

bool qo_tflite_check(qo_tflite_reader *reader) {
  return qo_tflite_is_sound(reader) ||
         qo_tflite_refuse(reader, "this file stands for more than %d times its size",
                          MAX_EXPANSION);
}

bool qo_tflite_bytes(qo_tflite_reader *reader, qo_flat_table table, qo_flat_field data,
                     qo_flat_field offset, qo_flat_field size, MlirStringRef *out_bytes) {
  qo_flat_vector within = qo_flat_items(table, data);
  *out_bytes = mlirStringRefCreate(within.at ? (const char *)within.at : "", (size_t)within.count);
  uint64_t start = (uint64_t)qo_flat_int(table, offset),
           length = (uint64_t)qo_flat_int(table, size);
  if (within.count > 0 || start <= 1) return qo_tflite_check(reader);
  if (start > reader->bytes.length || length > reader->bytes.length - start)
    return qo_tflite_refuse(reader, "this .tflite file is cut short: a buffer lies outside it");
  *out_bytes = mlirStringRefCreate(reader->bytes.data + start, length);
  reader->bytes_made += (int64_t)length;
  return qo_tflite_check(reader);
}

bool qo_tflite_buffer(qo_tflite_reader *reader, int64_t index, MlirStringRef *out_bytes) {
  *out_bytes = qo_ref("");
  if (index == 0) return true;
  if (index >= reader->buffers.count)
    return qo_tflite_refuse(reader, "the file has no buffer %" PRId64, index);
  return qo_tflite_bytes(reader, qo_flat_table_at(reader->buffers, index), qo_tflite.buffer.data,
                         qo_tflite.buffer.offset, qo_tflite.buffer.size, out_bytes);
}

//===--- Signatures ---------------------------------------------------------------------------===//

typedef struct {
  QO_LIST(MlirAttribute) keys;
  qo_flat_table first;
} signatures;

// Of each subgraph.
static signatures *read_signatures(qo_tflite_reader *reader, qo_flat_table model) {
  qo_builder *b = reader->b;
  signatures *all = QO_NEW(b->arena, signatures, reader->subgraph_count);
  qo_flat_vector listed = qo_flat_items(model, qo_tflite.model.signatures);
  for (int64_t i = 0; i < listed.count; ++i) {
    qo_flat_table signature = qo_flat_table_at(listed, i);
    int64_t subgraph = qo_flat_int(signature, qo_tflite.signature.subgraph);
    const char *key = qo_flat_string(signature, qo_tflite.signature.key);
    if (!qo_tflite_check(reader)) return NULL;
    if (subgraph >= reader->subgraph_count) {
      qo_tflite_refuse(reader, "the signature '%s' names no subgraph of the file", key);
      return NULL;
    }
    if (all[subgraph].keys.count == 0) all[subgraph].first = signature;
    QO_PUSH(b->arena, &all[subgraph].keys, qo_string_attr(b->context, key));
  }
  return all;
}

// A dictionary for each of `tensors`, with its name in the signature, or else its own.
static MlirAttribute port_attrs(qo_tflite_graph *graph, qo_flat_vector tensors,
                                qo_flat_vector ports) {
  qo_builder *b = graph->reader->b;
  // A tensor that is listed twice takes its names in turn.
  QO_LIST(const char *) *names = qo_arena_alloc(b->arena, graph->tensors.count, sizeof *names);
  for (int64_t i = ports.count - 1; i >= 0; --i) {
    qo_flat_table port = qo_flat_table_at(ports, i);
    int64_t tensor = qo_flat_int(port, qo_tflite.port.tensor);
    if (!qo_tflite_check(graph->reader)) return (MlirAttribute){0};
    if (tensor < graph->tensors.count)
      QO_PUSH(b->arena, &names[tensor], qo_flat_string(port, qo_tflite.port.name));
  }
  MlirAttribute *attrs = QO_NEW(b->arena, MlirAttribute, tensors.count);
  for (int64_t i = 0; i < tensors.count; ++i) {
    int64_t tensor = qo_flat_int_at(tensors, i);
    MlirAttribute name = qo_string_attr(
        b->context, names[tensor].count > 0
                        ? names[tensor].at[--names[tensor].count]
                        : qo_flat_string(qo_tflite_tensor(graph, tensor), qo_tflite.tensor.name));
    attrs[i] =
        qo_dict_attr(b->context, QO_ATTRS({QO_INDEX_PATH, qo_array_attr(b->context, &name, 1)}));
  }
  return qo_array_attr(b->context, attrs, tensors.count);
}

// Null after an error.
static MlirAttribute joined_names(qo_tflite_graph *graph, qo_flat_vector tensors) {
  qo_builder *b = graph->reader->b;
  qo_string names = {0};
  for (int64_t i = 0; i < tensors.count; ++i) {
    qo_flat_table tensor = qo_tflite_tensor(graph, qo_flat_int_at(tensors, i));
    if (!tensor.at) return (MlirAttribute){0};
    qo_string_printf(b->arena, &names, "%s%s", i ? "," : "",
                     qo_flat_string(tensor, qo_tflite.tensor.name));
  }
  return qo_string_attr(b->context, names.text ? names.text : "");
}

static bool name_ports(qo_tflite_graph *graph, qo_flat_table subgraph, MlirOperation func,
                       const signatures *exported) {
  qo_builder *b = graph->reader->b;
  qo_flat_vector inputs = qo_flat_items(subgraph, qo_tflite.subgraph.inputs);
  qo_flat_vector outputs = qo_flat_items(subgraph, qo_tflite.subgraph.outputs);
  MlirAttribute input_names = joined_names(graph, inputs);
  MlirAttribute output_names = QO_IS_NULL(input_names) ? input_names : joined_names(graph, outputs);
  if (QO_IS_NULL(output_names)) return false;
  qo_set_public(b, func, true);
  qo_set_attr(
      b, func, "tf.entry_function",
      qo_dict_attr(b->context, QO_ATTRS({"inputs", input_names}, {"outputs", output_names})));
  if (exported->keys.count == 0) return true;

  MlirAttribute arguments =
      port_attrs(graph, inputs, qo_flat_items(exported->first, qo_tflite.signature.inputs));
  if (QO_IS_NULL(arguments)) return false;
  MlirAttribute results =
      port_attrs(graph, outputs, qo_flat_items(exported->first, qo_tflite.signature.outputs));
  qo_load_dialect(b->context, "tf_saved_model");
  qo_set_attr(b, qo_parent(func), QO_SAVED_MODEL_SEMANTICS, mlirUnitAttrGet(b->context));
  qo_set_attrs(b, func,
               QO_ATTRS({"arg_attrs", arguments}, {"res_attrs", results},
                        {QO_EXPORTED_NAMES,
                         qo_array_attr(b->context, exported->keys.at, exported->keys.count)}));
  return !QO_IS_NULL(results);
}

//===--- Subgraphs ----------------------------------------------------------------------------===//

// Control flow resizes the inputs of the subgraphs that it runs.
static MlirType resizable(MlirType type) {
  return qo_rank(type) > 0 ? qo_with_shape(type, qo_dims_filled(qo_rank(type), QO_DYNAMIC))
                           : qo_unranked_type(qo_element_type(type));
}

static bool read_inputs(qo_tflite_graph *graph, qo_flat_vector inputs, MlirBlock block,
                        bool is_entry) {
  for (int64_t i = 0; i < inputs.count; ++i) {
    int64_t index = qo_flat_int_at(inputs, i);
    MlirType type = qo_tflite_tensor_type(graph, index, -1);
    if (QO_IS_NULL(type)) return false;
    if (!is_entry && !qo_tflite_states_shape(graph, index)) type = resizable(type);
    qo_tflite_define(graph, index,
                     mlirBlockAddArgument(block, type, qo_tflite_tensor_loc(graph, index)));
  }
  return true;
}

static bool read_subgraph(qo_tflite_reader *reader, qo_flat_table subgraph, int64_t index,
                          const signatures *exported) {
  qo_builder *b = reader->b;
  MlirOperation func = reader->functions[index];
  qo_tflite_graph graph = {reader, qo_flat_items(subgraph, qo_tflite.subgraph.tensors)};
  qo_flat_vector ops = qo_flat_items(subgraph, qo_tflite.subgraph.ops);
  qo_flat_vector outputs = qo_flat_items(subgraph, qo_tflite.subgraph.outputs);
  if (!qo_tflite_check(reader)) return false;
  graph.values = QO_NEW(b->arena, MlirValue, graph.tensors.count);
  graph.is_state = QO_NEW(b->arena, bool, graph.tensors.count);
  bool is_entry = index == 0 || exported->keys.count > 0;

  qo_insert_at_end(b, qo_block(func, 0));
  if (!read_inputs(&graph, qo_flat_items(subgraph, qo_tflite.subgraph.inputs), qo_block(func, 0),
                   is_entry))
    return false;
  for (int64_t i = 0; i < ops.count; ++i)
    if (!qo_tflite_read_op(&graph, qo_flat_table_at(ops, i))) return false;
  b->loc = reader->file_loc;
  MlirValue *results = QO_NEW(b->arena, MlirValue, outputs.count);
  for (int64_t i = 0; i < outputs.count; ++i) {
    results[i] = qo_tflite_value(&graph, qo_flat_int_at(outputs, i));
    if (QO_IS_NULL(results[i])) return false;
  }
  qo_func_return(b, (qo_values){results, outputs.count});
  qo_func_update_type(b, func);
  return !is_entry || name_ports(&graph, subgraph, func, exported);
}

static bool fill_regions(qo_tflite_reader *reader) {
  qo_builder *b = reader->b;
  for (int64_t i = 0; i < reader->calls.count; ++i) {
    struct qo_tflite_call call = reader->calls.at[i];
    MlirType type = qo_func_type(call.callee);
    qo_types inputs = qo_function_inputs(b->arena, type),
             results = qo_function_results(b->arena, type);
    reader->bytes_made += (inputs.count + results.count) * (int64_t)sizeof(MlirType);
    if (!qo_tflite_check(reader)) return false;
    b->loc = qo_loc(call.op);
    MlirBlock block = qo_add_block(b, call.op, call.region, inputs);
    MlirOperation made = qo_func_call(b, call.callee, qo_arguments(b->arena, block));
    qo_create(b, "tfl.yield", QO_NO_TYPES, qo_results(b->arena, made), QO_NO_ATTRS);
  }
  return true;
}

static const char *function_name(qo_flat_table subgraph, int64_t index,
                                 const signatures *exported) {
  if (index == 0) return "main";
  const char *name = exported->keys.count > 0 ? qo_as_string(exported->keys.at[0])
                                              : qo_flat_string(subgraph, qo_tflite.subgraph.name);
  return *name ? name : "subgraph";
}

//===--- The model ----------------------------------------------------------------------------===//

static bool read_metadata(qo_tflite_reader *reader, qo_flat_table model, MlirOperation module) {
  qo_builder *b = reader->b;
  const char *description = qo_flat_string(model, qo_tflite.model.description);
  if (*description)
    qo_set_attr(b, module, QO_TFL_DESCRIPTION, qo_string_attr(b->context, description));
  qo_flat_vector listed = qo_flat_items(model, qo_tflite.model.metadata);
  QO_LIST(qo_named_attr) entries = {0};
  for (int64_t i = 0; i < listed.count; ++i) {
    qo_flat_table entry = qo_flat_table_at(listed, i);
    const char *name = qo_flat_string(entry, qo_tflite.metadata.name);
    MlirStringRef bytes;
    if (!qo_tflite_buffer(reader, qo_flat_int(entry, qo_tflite.metadata.buffer), &bytes) ||
        !qo_tflite_check(reader))
      return false;
    if (*name)
      QO_PUSH(b->arena, &entries, (qo_named_attr){name, mlirStringAttrGet(b->context, bytes)});
  }
  if (entries.count > 0)
    qo_set_attr(b, module, QO_TFL_METADATA,
                qo_dict_attr(b->context, (qo_attrs){entries.at, entries.count}));
  return true;
}

static bool read_model(qo_tflite_reader *reader, MlirOperation module) {
  qo_builder *b = reader->b;
  qo_flat_table model = qo_flat_root(reader->flat);
  int64_t version = qo_flat_int(model, qo_tflite.model.version);
  if (version != QO_TFLITE_VERSION)
    return qo_tflite_refuse(reader,
                            "this file has version %" PRId64 " of the schema, but only %d is read",
                            version, QO_TFLITE_VERSION);
  qo_flat_vector subgraphs = qo_flat_items(model, qo_tflite.model.subgraphs);
  if (subgraphs.count == 0) return qo_tflite_refuse(reader, "this model has no subgraph");
  reader->buffers = qo_flat_items(model, qo_tflite.model.buffers);
  reader->codes = qo_flat_items(model, qo_tflite.model.codes);
  reader->subgraph_count = subgraphs.count;
  reader->functions = QO_NEW(b->arena, MlirOperation, subgraphs.count);
  signatures *exported = read_signatures(reader, model);
  if (!exported || !read_metadata(reader, model, module)) return false;

  for (int64_t i = 0; i < subgraphs.count; ++i) {
    // Beside exported functions, each public one must be exported.
    if (exported[i].keys.count > 0 && exported[0].keys.count == 0) {
      exported[0].first = (qo_flat_table){reader->flat};
      QO_PUSH(b->arena, &exported[0].keys, qo_string_attr(b->context, "main"));
    }
    const char *name = function_name(qo_flat_table_at(subgraphs, i), i, &exported[i]);
    if (!qo_tflite_check(reader)) return false;
    qo_insert_at_end(b, qo_block(module, 0));
    reader->functions[i] = qo_func_create(b, name, QO_NO_TYPES, QO_NO_TYPES);
  }
  for (int64_t i = 0; i < subgraphs.count; ++i)
    if (!read_subgraph(reader, qo_flat_table_at(subgraphs, i), i, &exported[i])) return false;
  return fill_regions(reader) && qo_tflite_check(reader);
}

bool qo_tflite_read(qo_builder *b, const qo_model_file *file, MlirOperation module) {
  qo_tflite_reader reader = {b, file->bytes, b->loc,
                             qo_flat_reader_create(file->bytes.data, file->bytes.length)};
  bool ok = read_model(&reader, module);
  qo_flat_reader_destroy(reader.flat);
  return ok;
}
