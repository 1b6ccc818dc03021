#include "dialects/saved_model/write.h"

#include "dialects/graph_def/export.h"
#include "dialects/graph_def/tensors.h"
#include "dialects/saved_model/read.h"
#include "dialects/tf_saved_model/saved_model.h"
#include "lib/formats/proto.h"
#include "lib/formats/proto/saved_model.pb-c.h"
#include "lib/ir/files.h"
#include "lib/support/file.h"
#include "quant-opt/func.h"

#include <dirent.h>
#include <sys/stat.h>

typedef Qo__SignatureDef__Tensor keyed_tensor;
typedef QO_LIST(Qo__MetaGraphDef__Signature *) signature_list;

//===--- Signatures ---------------------------------------------------------------------------===//

static keyed_tensor *keyed(qo_arena *arena, const char *key, const char *name) {
  keyed_tensor *tensor = qo_proto_create(arena, &qo__signature_def__tensor__descriptor);
  tensor->key = (char *)key;
  tensor->value = qo_proto_create(arena, &qo__tensor_info__descriptor);
  tensor->value->name = (char *)name;
  return tensor;
}

static keyed_tensor **describe(qo_arena *arena, char **keys, char **nodes, qo_types types) {
  keyed_tensor **tensors = QO_NEW(arena, keyed_tensor *, types.count);
  for (int64_t i = 0; i < types.count; ++i) {
    tensors[i] = keyed(arena, keys[i], qo_arena_printf(arena, "%s:0", nodes[i]));
    tensors[i]->value->dtype = qo_data_type_of_elements(types.at[i]);
    tensors[i]->value->tensor_shape = qo_shape_proto_of_type(arena, types.at[i]);
  }
  return tensors;
}

static void add_signature(qo_arena *arena, signature_list *all, const char *key,
                          Qo__SignatureDef *def) {
  Qo__MetaGraphDef__Signature *signature =
      qo_proto_create(arena, &qo__meta_graph_def__signature__descriptor);
  signature->key = (char *)key;
  signature->value = def;
  QO_PUSH(arena, all, signature);
}

static char **prefixed(qo_arena *arena, const char *prefix, char **keys, int64_t count) {
  char **names = QO_NEW(arena, char *, count);
  for (int64_t i = 0; i < count; ++i) names[i] = qo_arena_printf(arena, "%s_%s", prefix, keys[i]);
  return names;
}

// Under the names that it is exported by. Else @main, or the only one, is the default.
static MlirAttribute keys_of(qo_builder *b, MlirOperation func, int64_t entry_count) {
  if (qo_is_exported(func)) return qo_attr(func, QO_EXPORTED_NAMES);
  bool is_default = entry_count == 1 || qo_str_eq(qo_symbol_name(func), "main");
  MlirAttribute key =
      qo_string_attr(b->context, is_default ? QO_DEFAULT_SIGNATURE : qo_symbol_name(func));
  return qo_array_attr(b->context, &key, 1);
}

static bool add_entry(qo_exporter *e, MlirOperation func, MlirAttribute keys, signature_list *all) {
  qo_arena *arena = e->b->arena;
  qo_types inputs = qo_function_inputs(arena, qo_func_type(func));
  qo_types results = qo_function_results(arena, qo_func_type(func));
  char **input_keys = qo_argument_keys(e->b, func), **output_keys = qo_result_keys(e->b, func);
  const char *first_key = qo_as_string(qo_attr_at(keys, 0));
  char **input_nodes = prefixed(arena, first_key, input_keys, inputs.count);
  char **output_nodes = prefixed(arena, first_key, output_keys, results.count);
  if (!qo_export_entry(e, func, input_nodes, output_nodes)) return false;
  Qo__SignatureDef *def = qo_proto_create(arena, &qo__signature_def__descriptor);
  def->method_name = (char *)"tensorflow/serving/predict";
  def->n_inputs = (size_t)inputs.count;
  def->inputs = describe(arena, input_keys, input_nodes, inputs);
  def->n_outputs = (size_t)results.count;
  def->outputs = describe(arena, output_keys, output_nodes, results);
  for (int64_t i = 0; i < qo_list_size(keys); ++i)
    add_signature(arena, all, qo_as_string(qo_attr_at(keys, i)), def);
  return true;
}

static bool add_signatures(qo_exporter *e, signature_list *all) {
  qo_arena *arena = e->b->arena;
  MlirOperation initializers = qo_session_initializer(e->module);
  QO_LIST(MlirOperation) entries = {0};
  QO_FOR_EACH_OP(func, qo_block(e->module, 0))
    if (qo_is(func, "func.func") && qo_is_public(func) && !qo_is_initializer(initializers, func))
      QO_PUSH(arena, &entries, func);
  if (!entries.count) return qo_error_at(e->b->loc, "the module has no public function to write");
  for (int64_t i = 0; i < entries.count; ++i)
    if (!add_entry(e, entries.at[i], keys_of(e->b, entries.at[i], entries.count), all))
      return false;

  char *init;
  if (!qo_export_initializers(e, &init)) return false;
  if (!init) return true;
  Qo__SignatureDef *def = qo_proto_create(arena, &qo__signature_def__descriptor);
  def->n_outputs = 1;
  def->outputs = QO_NEW(arena, keyed_tensor *, 1);
  def->outputs[0] = keyed(arena, QO_INIT_SIGNATURE, init);
  add_signature(arena, all, QO_INIT_SIGNATURE, def);
  return true;
}

static bool write_model(qo_builder *b, MlirOperation module, FILE *stream) {
  qo_exporter e = {b, module};
  signature_list signatures = {0};
  Qo__MetaGraphDef__Info info = QO__META_GRAPH_DEF__INFO__INIT;
  info.n_tags = 1;
  info.tags = (char *[]){(char *)QO_DEFAULT_TAG};
  Qo__MetaGraphDef meta = QO__META_GRAPH_DEF__INIT;
  meta.meta_info_def = &info;
  meta.graph_def = add_signatures(&e, &signatures) ? qo_export_finish(&e) : NULL;
  meta.signature_def = signatures.at;
  meta.n_signature_def = (size_t)signatures.count;
  Qo__SavedModel model = QO__SAVED_MODEL__INIT;
  model.saved_model_schema_version = 1;
  model.n_meta_graphs = 1;
  model.meta_graphs = (Qo__MetaGraphDef *[]){&meta};
  return meta.graph_def && qo_write_message(b, &model.base, stream);
}

//===--- The folder ---------------------------------------------------------------------------===//

// NULL-terminated. Empty for what is no folder.
static const char *const *entries_of(qo_arena *arena, const char *folder) {
  QO_LIST(const char *) paths = {0};
  DIR *listing = opendir(folder);
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    if (qo_str_index(entry->d_name, QO_NAMES(".", "..")) < 0)
      QO_PUSH(arena, &paths, qo_path_in(arena, folder, entry->d_name));
  if (listing) closedir(listing);
  QO_PUSH(arena, &paths, NULL);
  return paths.at;
}

// What TensorFlow wrote for the earlier model goes with it. Any other file stays.
static bool remove_earlier_model(qo_arena *arena, qo_run_files *files, const char *folder,
                                 qo_error *error) {
  for (const char *const *name =
           QO_NAMES("saved_model.pbtxt", "fingerprint.pb", "keras_metadata.pb");
       *name; ++name)
    if (!qo_run_files_remove(files, qo_path_in(arena, folder, *name), error)) return false;
  for (const char *const *name = QO_NAMES("variables", "assets", "debug"); *name; ++name) {
    const char *inner = qo_path_in(arena, folder, *name);
    struct stat status;
    if (lstat(inner, &status) != 0 || !S_ISDIR(status.st_mode)) continue;
    for (const char *const *path = entries_of(arena, inner); *path; ++path)
      if (!qo_run_files_remove(files, *path, error)) return false;
  }
  return true;
}

// NULL on failure.
static qo_output *open_model(qo_arena *arena, qo_run_files *files, const char *folder,
                             const char *role, qo_error *error) {
  bool is_free = qo_is_missing(folder) || (qo_is_folder(folder) && !*entries_of(arena, folder));
  if (!is_free && !qo_saved_model_file_in(arena, folder)) {
    qo_fail(error, "will not replace '%s', which is no SavedModel", folder);
    return NULL;
  }
  qo_output *output = qo_output_open_in(files, folder, "saved_model.pb", role, error);
  return output && remove_earlier_model(arena, files, folder, error) ? output : NULL;
}

bool qo_write_saved_model(qo_builder *b, MlirOperation module, const char *folder,
                          const char *role) {
  qo_run_files *files = qo_run_files_begin(qo_context_files(b->context));
  qo_error error = {0};
  qo_output *output = open_model(b->arena, files, folder, role, &error);
  bool ok = output && write_model(b, module, qo_output_stream(output)) &&
            qo_output_close(output, &error) && qo_run_files_commit(files, &error);
  qo_run_files_end(files);
  if (*error.message) qo_error_at(mlirLocationUnknownGet(b->context), "%s", error.message);
  return ok;
}
