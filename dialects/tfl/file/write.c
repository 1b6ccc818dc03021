// Writes a model: its public functions with their signatures, and its metadata.
#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tfl/file/format.h"
#include "dialects/tfl/file/writer.h"
#include "lib/exec/argument_names.h"
#include "quant-opt/func.h"

#include <inttypes.h>
#include <string.h>

//===--- Signatures ---------------------------------------------------------------------------===//

// The names that `tf.entry_function` lists under `key`. NULL unless there are `count` of them.
static const char *const *tensor_names(qo_arena *arena, MlirOperation func, const char *key,
                                       int64_t count) {
  const char *text = qo_as_string(qo_dict_get(qo_attr(func, "tf.entry_function"), key));
  QO_LIST(const char *) names = {0};
  for (; text && *text; text += *text == ',' ? 1 : 0) {
    size_t length = strcspn(text, ",");
    QO_PUSH(arena, &names, qo_arena_copy(arena, text, length));
    text += length;
  }
  return names.count == count ? names.at : NULL;
}

static const char *input_key(qo_arena *arena, MlirOperation func, int64_t index) {
  return qo_argument_names(arena, func, index)[0];
}

static const char *output_key(qo_arena *arena QO_UNUSED, MlirOperation func, int64_t index) {
  MlirAttribute path = qo_result_attr(func, index, QO_INDEX_PATH);
  return qo_as_string(qo_attr_at(path, qo_list_size(path) - 1));
}

// A port without a key of its own is numbered.
static qo_flat_part
add_ports(qo_tflite_writer *writer, MlirOperation func, qo_tflite_indices tensors,
          const char *(*key_of)(qo_arena *arena, MlirOperation func, int64_t index),
          const char *stem) {
  qo_builder *b = writer->b;
  qo_flat_part *ports = QO_NEW(b->arena, qo_flat_part, tensors.count);
  qo_map taken = {0};
  for (int64_t i = 0; i < tensors.count; ++i) {
    const char *key = key_of(b->arena, func, i);
    if (!key || !*key) key = qo_arena_printf(b->arena, "%s_%" PRId64, stem, i);
    while (!qo_map_add(b->arena, &taken, qo_intern(b->context, qo_ref(key))))
      key = qo_arena_printf(b->arena, "%s_%" PRId64, key, i);
    qo_flat_part name = qo_flat_add_string(writer->flat, key);
    ports[i] = QO_FLAT_ADD_TABLE(writer->flat, {qo_tflite.port.name, .part = name},
                                 {qo_tflite.port.tensor, tensors.at[i]});
  }
  return qo_flat_add_parts(writer->flat, ports, tensors.count);
}

static bool write_entry(qo_tflite_writer *writer, MlirOperation func, int64_t index,
                        qo_tflite_parts *signatures) {
  qo_arena *arena = writer->b->arena;
  MlirType type = qo_func_type(func);
  qo_tflite_ports ports = {
      tensor_names(arena, func, "inputs", mlirFunctionTypeGetNumInputs(type)),
      tensor_names(arena, func, "outputs", mlirFunctionTypeGetNumResults(type))};
  if (!qo_tflite_write_function(writer, func, index, &ports)) return false;
  qo_flat_part inputs = add_ports(writer, func, ports.inputs, input_key, "input");
  qo_flat_part outputs = add_ports(writer, func, ports.outputs, output_key, "output");
  MlirAttribute exported = qo_attr(func, QO_EXPORTED_NAMES);
  for (int64_t i = 0; i < QO_MAX(qo_list_size(exported), 1); ++i) {
    const char *listed = qo_as_string(qo_attr_at(exported, i));
    qo_flat_part key = qo_flat_add_string(writer->flat, listed       ? listed
                                                        : index == 0 ? "serving_default"
                                                                     : qo_symbol_name(func));
    QO_PUSH(arena, signatures,
            QO_FLAT_ADD_TABLE(writer->flat, {qo_tflite.signature.inputs, .part = inputs},
                              {qo_tflite.signature.outputs, .part = outputs},
                              {qo_tflite.signature.key, .part = key},
                              {qo_tflite.signature.subgraph, index}));
  }
  return true;
}

// @main comes first, since that is the subgraph that LiteRT runs without a signature.
static qo_ops entries_of(qo_builder *b, MlirOperation module) {
  QO_LIST(MlirOperation) entries = {0};
  MlirOperation first = qo_lookup(b, module, "main");
  if (qo_is(first, "func.func") && qo_is_public(first)) QO_PUSH(b->arena, &entries, first);
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (qo_is(op, "func.func") && qo_is_public(op) && !QO_SAME(op, first))
      QO_PUSH(b->arena, &entries, op);
  if (entries.count == 0 && qo_is(first, "func.func")) QO_PUSH(b->arena, &entries, first);
  return (qo_ops){entries.at, entries.count};
}

//===--- The model ----------------------------------------------------------------------------===//

static bool refuse_foreign_ops(qo_tflite_writer *writer) {
  qo_builder *b = writer->b;
  QO_LIST(const char *) names = {0};
  qo_map seen = {0};
  for (int64_t i = 0; i < writer->foreign_ops.count; ++i) {
    const char *name = qo_intern(b->context, qo_ref(qo_name(writer->foreign_ops.at[i])));
    if (qo_map_add(b->arena, &seen, name)) QO_PUSH(b->arena, &names, name);
  }
  QO_PUSH(b->arena, &names, NULL);
  return qo_error_at(qo_loc(writer->foreign_ops.at[0]), "LiteRT has no builtin for these ops: %s",
                     qo_str_join(b->arena, names.at, ", "));
}

static qo_flat_part add_codes(qo_tflite_writer *writer) {
  qo_flat_builder *flat = writer->flat;
  qo_flat_part *codes = QO_NEW(writer->b->arena, qo_flat_part, writer->codes.count);
  for (int64_t i = 0; i < writer->codes.count; ++i) {
    qo_tflite_code code = writer->codes.at[i];
    qo_flat_part name =
        code.custom_code ? qo_flat_add_string(flat, code.custom_code) : (qo_flat_part){0};
    codes[i] = QO_FLAT_ADD_TABLE(
        flat, {qo_tflite.code.custom_code, .part = name}, {qo_tflite.code.version, code.version},
        {qo_tflite.code.code, code.code},
        {qo_tflite.code.short_code, QO_MIN(code.code, QO_TFLITE_HIGHEST_SHORT_CODE)});
  }
  return qo_flat_add_parts(flat, codes, writer->codes.count);
}

// What a converter noted about the ops and tensors of another file does not hold for this one.
static qo_flat_part add_metadata(qo_tflite_writer *writer, MlirOperation module) {
  qo_attrs entries = qo_dict_entries(writer->b->arena, qo_attr(module, QO_TFL_METADATA));
  qo_tflite_parts tables = {0};
  for (const qo_named_attr *entry = entries.at; entry < entries.at + entries.count; ++entry) {
    if (qo_str_index(entry->name, QO_NAMES("min_runtime_version", "CONVERSION_METADATA",
                                           "buffer_location", "model_control_dependencies",
                                           "OfflineMemoryAllocation", "debug_metadata")) >= 0)
      continue;
    MlirStringRef bytes = qo_as_bytes(entry->value);
    int64_t buffer = qo_tflite_add_buffer(writer, bytes.data, bytes.length);
    qo_flat_part name = qo_flat_add_string(writer->flat, entry->name);
    QO_PUSH(writer->b->arena, &tables,
            QO_FLAT_ADD_TABLE(writer->flat, {qo_tflite.metadata.name, .part = name},
                              {qo_tflite.metadata.buffer, buffer}));
  }
  return qo_flat_add_parts(writer->flat, tables.at, tables.count);
}

static bool write_model(qo_tflite_writer *writer, MlirOperation module, FILE *stream) {
  qo_flat_builder *flat = writer->flat;
  qo_ops entries = entries_of(writer->b, module);
  if (entries.count == 0)
    return qo_error_at(qo_loc(module), "the module has no public function to write");
  // Buffer 0 stands for no data.
  qo_tflite_add_buffer(writer, NULL, 0);
  for (int64_t i = 0; i < entries.count; ++i) qo_tflite_reserve_subgraph(writer);
  qo_tflite_parts signatures = {0};
  for (int64_t i = 0; i < entries.count; ++i)
    if (!write_entry(writer, entries.at[i], i, &signatures)) return false;
  if (writer->foreign_ops.count > 0) return refuse_foreign_ops(writer);

  const char *given = qo_as_string(qo_attr(module, QO_TFL_DESCRIPTION));
  qo_flat_part description = qo_flat_add_string(flat, given ? given : "Written by quant-opt.");
  qo_flat_part metadata = add_metadata(writer, module), codes = add_codes(writer);
  qo_flat_part subgraphs = qo_flat_add_parts(flat, writer->subgraphs.at, writer->subgraphs.count);
  qo_flat_part buffers = qo_flat_add_parts(flat, writer->buffers.at, writer->buffers.count);
  qo_flat_part listed = qo_flat_add_parts(flat, signatures.at, signatures.count);
  qo_flat_part model = QO_FLAT_ADD_TABLE(
      flat, {qo_tflite.model.version, QO_TFLITE_VERSION}, {qo_tflite.model.codes, .part = codes},
      {qo_tflite.model.subgraphs, .part = subgraphs},
      {qo_tflite.model.description, .part = description},
      {qo_tflite.model.buffers, .part = buffers}, {qo_tflite.model.metadata, .part = metadata},
      {qo_tflite.model.signatures, .part = listed});
  size_t size = 0;
  const void *bytes = qo_flat_finish(flat, model, QO_TFLITE_IDENTIFIER, &size);
  if (!bytes)
    return qo_error_at(qo_loc(module), "a .tflite file of 2 GiB or more cannot be written");
  fwrite(bytes, 1, size, stream);
  return true;
}

bool qo_tflite_write(qo_builder *b, MlirOperation module, FILE *stream) {
  qo_tflite_writer writer = {b, qo_flat_builder_create()};
  bool ok = qo_tflite_expand_blocks(b, module) && write_model(&writer, module, stream);
  qo_flat_builder_destroy(writer.flat);
  return ok;
}
