#include "dialects/saved_model/read.h"

#include "dialects/graph_def/entry.h"
#include "dialects/saved_model/variables.h"
#include "dialects/tf_saved_model/saved_model.h"
#include "lib/formats/proto.h"
#include "lib/formats/proto/saved_model.pb-c.h"
#include "lib/reader/formats.h"
#include "lib/support/file.h"
#include "quant-opt/func.h"

#include <stdlib.h>
#include <string.h>

typedef QO_LIST(const char *) name_list;
typedef Qo__SignatureDef__Tensor keyed_tensor;

typedef struct {
  qo_builder *b;
  MlirLocation loc;
  const char *folder; // NULL if it is unknown.
  const Qo__MetaGraphDef *meta;
  const Qo__MetaGraphDef__Signature *signature;
  qo_importer importer;
  qo_graph *graph;
  qo_edges assets; // The tensors that TensorFlow feeds with their paths.
  name_list asset_names;
} reader;

const char *qo_saved_model_file_in(qo_arena *arena, const char *folder) {
  for (const char *const *name = QO_NAMES("saved_model.pb", "saved_model.pbtxt"); *name; ++name)
    if (qo_is_regular_file(qo_path_in(arena, folder, *name)))
      return qo_path_in(arena, folder, *name);
  return NULL;
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *sorted_list(qo_arena *arena, name_list names, const char *separator) {
  if (!names.at) return "";
  qsort(names.at, (size_t)names.count, sizeof *names.at, compare_strings);
  QO_PUSH(arena, &names, NULL);
  return qo_str_join(arena, names.at, separator);
}

//===--- Choosing -----------------------------------------------------------------------------===//

static const char *tags_of(qo_arena *arena, const Qo__MetaGraphDef *meta) {
  name_list tags = {0};
  for (size_t i = 0; meta->meta_info_def && i < meta->meta_info_def->n_tags; ++i)
    QO_PUSH(arena, &tags, meta->meta_info_def->tags[i]);
  return sorted_list(arena, tags, ",");
}

static bool choose_graph(reader *r, const Qo__SavedModel *model) {
  qo_arena *arena = r->b->arena;
  name_list chosen = {0}, offered = {0};
  for (const char *text = qo_option_string(qo_flags(r->b->context), "tags"); *text;) {
    size_t length = strcspn(text, ", ");
    QO_PUSH(arena, &chosen, qo_arena_copy(arena, text, length));
    text += length + strspn(text + length, ", ");
  }
  const char *wanted = chosen.count ? sorted_list(arena, chosen, ",") : QO_DEFAULT_TAG;
  for (size_t i = 0; i < model->n_meta_graphs && !r->meta; ++i) {
    const char *tags = tags_of(arena, model->meta_graphs[i]);
    if (qo_str_eq(tags, wanted) || (!chosen.count && model->n_meta_graphs == 1))
      r->meta = model->meta_graphs[i];
    QO_PUSH(arena, &offered, tags);
  }
  if (r->meta && r->meta->graph_def) return true;
  if (r->meta || !offered.count)
    qo_error_at(r->loc, "this SavedModel holds no graph; it may be truncated");
  else
    qo_error_at(r->loc, "no graph has the tags '%s'; --tags can be '%s'", wanted,
                sorted_list(arena, offered, "' or '"));
  return false;
}

static bool choose_signature(reader *r) {
  const char *chosen = qo_option_string(qo_flags(r->b->context), "signature");
  const char *wanted = *chosen ? chosen : QO_DEFAULT_SIGNATURE;
  name_list offered = {0};
  for (size_t i = 0; i < r->meta->n_signature_def; ++i) {
    const Qo__MetaGraphDef__Signature *signature = r->meta->signature_def[i];
    if (!signature->value || qo_str_starts_with(signature->key, "__saved_model_")) continue;
    r->signature = signature;
    if (qo_str_eq(signature->key, wanted)) return true;
    QO_PUSH(r->b->arena, &offered, signature->key);
  }
  if (!*chosen && offered.count == 1) return true;
  if (!offered.count)
    qo_error_at(r->loc, "this SavedModel has no signature; save it with signatures=...");
  else
    qo_error_at(r->loc, "there is no signature '%s'; --signature can be '%s'", wanted,
                sorted_list(r->b->arena, offered, "' or '"));
  return false;
}

//===--- The signature ------------------------------------------------------------------------===//

static int compare_keys(const void *a, const void *b) {
  return strcmp((*(keyed_tensor *const *)a)->key, (*(keyed_tensor *const *)b)->key);
}

// Sorts `tensors`.
static bool find_ports(reader *r, keyed_tensor **tensors, size_t count, const char *side,
                       qo_ports *out_ports) {
  if (count) qsort(tensors, count, sizeof(keyed_tensor *), compare_keys);
  for (size_t i = 0; i < count; ++i) {
    const Qo__TensorInfo *info = tensors[i]->value;
    const char *what = qo_arena_printf(r->b->arena, "the %s '%s'", side, tensors[i]->key);
    if (!info || !*info->name)
      return qo_error_at(r->loc, "%s is sparse or composite, and only tensors are read", what);
    qo_port port = {.name = info->name, .shape = info->tensor_shape};
    if (!qo_graph_find_tensor(r->graph, info->name, what, &port.edge)) return false;
    QO_PUSH(r->b->arena, out_ports, port);
  }
  return true;
}

static MlirAttribute list_of_one(qo_builder *b, MlirAttribute item) {
  return qo_array_attr(b->context, &item, 1);
}

static MlirAttribute name_list_attr(qo_builder *b, const char *name) {
  return list_of_one(b, qo_string_attr(b->context, name));
}

static void name_ports(reader *r, MlirOperation main) {
  const Qo__SignatureDef *signature = r->signature->value;
  for (size_t i = 0; i < signature->n_inputs; ++i)
    qo_set_argument_attr(r->b, main, (int64_t)i, QO_INDEX_PATH,
                         name_list_attr(r->b, signature->inputs[i]->key));
  for (size_t i = 0; i < signature->n_outputs; ++i)
    qo_set_result_attr(r->b, main, (int64_t)i, QO_INDEX_PATH,
                       name_list_attr(r->b, signature->outputs[i]->key));
}

//===--- Assets and tables --------------------------------------------------------------------===//

static const Qo__CollectionDef *collection(const reader *r, const char *key) {
  for (size_t i = 0; i < r->meta->n_collection_def; ++i)
    if (qo_str_eq(r->meta->collection_def[i]->key, key)) return r->meta->collection_def[i]->value;
  return NULL;
}

static bool add_asset(reader *r, const Qo__AssetFileDef *asset) {
  qo_edge edge;
  if (!asset || !asset->tensor_info) return true;
  if (!qo_graph_find_tensor(r->graph, asset->tensor_info->name, "an asset", &edge)) return false;
  QO_PUSH(r->b->arena, &r->assets, edge);
  QO_PUSH(r->b->arena, &r->asset_names, asset->filename);
  return true;
}

static bool find_assets(reader *r) {
  for (size_t i = 0; i < r->meta->n_asset_file_def; ++i)
    if (!add_asset(r, r->meta->asset_file_def[i])) return false;
  const Qo__CollectionDef *older = r->assets.count ? NULL : collection(r, "saved_model_assets");
  for (size_t i = 0; older && older->any_list && i < older->any_list->n_value; ++i) {
    ProtobufCBinaryData bytes = older->any_list->value[i]->value;
    if (!add_asset(r, qo_proto_decode(r->b->arena, &qo__asset_file_def__descriptor, bytes.data,
                                      bytes.len)))
      return false;
  }
  return true;
}

static bool refuse_tables(reader *r, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(r->b->arena, func, NULL))
    if (strstr(qo_name(op), "HashTable"))
      return qo_error_at(r->loc, "the signature '%s' needs the table '%s', and tables are not read",
                         r->signature->key, qo_loc_name(qo_loc(op)));
  return true;
}

// They are the last arguments of `func`.
static bool drop_assets(reader *r, MlirOperation func) {
  for (int64_t i = r->assets.count - 1; i >= 0; --i) {
    int64_t last = mlirBlockGetNumArguments(qo_block(func, 0)) - 1;
    if (!qo_is_unused(qo_argument(qo_block(func, 0), last)))
      return qo_error_at(r->loc, "the signature '%s' needs the asset '%s', and assets are not read",
                         r->signature->key, r->asset_names.at[i]);
    qo_func_erase_argument(r->b, func, last);
  }
  return true;
}

//===--- The initializer ----------------------------------------------------------------------===//

// "" if there is none.
static const char *init_op_of(const reader *r) {
  for (size_t i = 0; i < r->meta->n_signature_def; ++i) {
    const Qo__SignatureDef *signature = r->meta->signature_def[i]->value;
    if (qo_str_eq(r->meta->signature_def[i]->key, QO_INIT_SIGNATURE) && signature &&
        signature->n_outputs && signature->outputs[0]->value)
      return signature->outputs[0]->value->name;
  }
  for (const char *const *key = QO_NAMES("saved_model_main_op", "legacy_init_op"); *key; ++key) {
    const Qo__CollectionDef *ops = collection(r, *key);
    if (ops && ops->node_list && ops->node_list->n_value) return ops->node_list->value[0];
  }
  return "";
}

static bool import_target(reader *r, qo_graph_cut cut, const char *name, const char *what) {
  if (!*name) return true;
  qo_node *target = qo_graph_find_node(r->graph, name, what);
  if (!target) return false;
  QO_PUSH(r->b->arena, &cut.targets, target);
  return qo_import_cut(&r->importer, r->graph, &cut, &(qo_values){0});
}

// What TensorFlow runs when it loads the model. Its arguments are the checkpoint's path, if there
// is a saver, and the assets.
static MlirOperation import_initializer(reader *r) {
  qo_builder *b = r->b;
  const Qo__SaverDef *saver = r->meta->saver_def;
  const char *restore_op = saver ? saver->restore_op_name : "";
  qo_graph_cut cut = {0};
  qo_edge path;
  if (*restore_op) {
    if (!qo_graph_find_tensor(r->graph, saver->filename_tensor_name, "the saver's input", &path))
      return (MlirOperation){0};
    QO_PUSH(b->arena, &cut.feeds, path);
  }
  for (int64_t i = 0; i < r->assets.count; ++i) QO_PUSH(b->arena, &cut.feeds, r->assets.at[i]);
  MlirType *types = QO_NEW(b->arena, MlirType, cut.feeds.count);
  for (int64_t i = 0; i < cut.feeds.count; ++i) {
    types[i] = qo_fed_type(cut.feeds.at[i]);
    if (QO_IS_NULL(types[i])) return (MlirOperation){0};
  }

  qo_insert_at_end(b, qo_block(r->importer.module, 0));
  MlirOperation func =
      qo_func_create(b, "initialize", (qo_types){types, cut.feeds.count}, QO_NO_TYPES);
  cut.values = qo_arguments(b->arena, qo_block(func, 0));
  if (!import_target(r, cut, restore_op, "the op that restores the variables") ||
      !import_target(r, cut, init_op_of(r), "the op that sets up the model"))
    return (MlirOperation){0};
  qo_func_return(b, QO_NO_VALUES);
  return func;
}

static void keep_as_state(reader *r, MlirOperation main, MlirOperation initializer) {
  qo_builder *b = r->b;
  MlirOperation module = r->importer.module;
  qo_set_attr(b, module, QO_SAVED_MODEL_SEMANTICS, mlirUnitAttrGet(b->context));
  qo_set_attr(b, main, QO_EXPORTED_NAMES, name_list_attr(b, r->signature->key));
  qo_set_attr(b, initializer, QO_EXPORTED_NAMES, name_list_attr(b, QO_INIT_SIGNATURE));
  qo_set_attr(b, initializer, QO_INITIALIZER_TYPE, qo_string_attr(b->context, QO_INIT_OP));
  qo_set_public(b, initializer, true);
  qo_insert_before(b, main);
  MlirAttribute names = list_of_one(b, qo_symbol_attr(b->context, qo_symbol_name(initializer)));
  qo_create(b, "tf_saved_model.session_initializer", QO_NO_TYPES, QO_NO_VALUES,
            QO_ATTRS({"initializers", names}));
}

static bool import_variables(reader *r, MlirOperation main) {
  qo_builder *b = r->b;
  if (!qo_collect(b->arena, main, "tf.VarHandleOp").count) return true;
  MlirOperation initializer = import_initializer(r);
  if (QO_IS_NULL(initializer)) return false;
  qo_prune_initializer(b, main, initializer);
  const char *prefix =
      r->folder ? qo_path_in(b->arena, qo_path_in(b->arena, r->folder, "variables"), "variables")
                : NULL;
  if (!refuse_tables(r, initializer) || !drop_assets(r, initializer) ||
      !qo_restore_variables(b, initializer, prefix) || !qo_freeze_variables(b, main, initializer))
    return false;
  MlirValue path = qo_argument(qo_block(initializer, 0), 0);
  if (!QO_IS_NULL(path) && !qo_is_unused(path))
    return qo_error_at(r->loc, "the op '%s' reads the checkpoint in a way of its own",
                       qo_name(qo_users(b->arena, path).at[0]));
  if (!QO_IS_NULL(path)) qo_func_erase_argument(b, initializer, 0);
  if (qo_is(qo_first_op(qo_block(initializer, 0)), "func.return"))
    qo_erase(b, initializer);
  else
    keep_as_state(r, main, initializer);
  return true;
}

//===--- The model ----------------------------------------------------------------------------===//

static const Qo__SavedModel *read_model(reader *r, const qo_model_file *file) {
  qo_arena *arena = r->b->arena;
  if (file->is_folder) {
    r->folder = file->path;
    const char *path = qo_saved_model_file_in(arena, file->path);
    return qo_read_message_file(r->b, &qo__saved_model__descriptor, path ? path : file->path,
                                QO_MODEL_PART_ROLE);
  }
  if (file->path && qo_is_regular_file(file->path)) {
    const char *slash = strrchr(file->path, '/');
    r->folder = qo_arena_copy(arena, file->path, slash ? (size_t)(slash + 1 - file->path) : 0);
  }
  return qo_read_message(r->b, &qo__saved_model__descriptor, file->name, file->bytes);
}

static const char *own_debug_info(const reader *r) {
  if (!r->folder) return NULL;
  const char *folder = qo_path_in(r->b->arena, r->folder, "debug");
  for (const char *const *name =
           QO_NAMES("saved_model_debug_info.pb", "saved_model_debug_info.pbtxt");
       *name; ++name) {
    const char *path = qo_path_in(r->b->arena, folder, *name);
    if (qo_is_regular_file(path)) return path;
  }
  return NULL;
}

bool qo_read_saved_model(qo_builder *b, const qo_model_file *input, MlirOperation module) {
  reader r = {.b = b, .loc = b->loc};
  const Qo__SavedModel *model = read_model(&r, input);
  if (!model || !choose_graph(&r, model) || !choose_signature(&r)) return false;
  const Qo__MetaGraphDef__Info *info = r.meta->meta_info_def;
  qo_graph_file *file =
      qo_graph_file_create(b, r.meta->graph_def, info ? info->stripped_op_list : NULL);
  r.importer = qo_importer_start(file, module);
  r.graph = qo_read_debug_info(file, own_debug_info(&r)) ? qo_graph_file_graph(file, NULL) : NULL;
  Qo__SignatureDef *signature = r.signature->value;
  qo_ports inputs = {0}, outputs = {0};
  if (!r.graph || !find_assets(&r) ||
      !find_ports(&r, signature->inputs, signature->n_inputs, "input", &inputs) ||
      !find_ports(&r, signature->outputs, signature->n_outputs, "output", &outputs))
    return false;
  MlirOperation main = qo_import_main(&r.importer, r.graph, inputs, r.assets, outputs);
  if (QO_IS_NULL(main) || !refuse_tables(&r, main) || !drop_assets(&r, main)) return false;
  name_ports(&r, main);
  return import_variables(&r, main);
}
