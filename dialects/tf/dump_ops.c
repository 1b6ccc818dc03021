// tf.DumpTensor, which appends its operand to a file each time that it runs.
#include "dialects/tf/outputs.h"
#include "dialects/tf/rows.h"
#include "lib/exec/files.h"
#include "lib/formats/dump.h"
#include "lib/formats/dump_manifest.h"
#include "lib/formats/proto.h"
#include "lib/ir/fingerprint.h"
#include "lib/ir/source_line.h"
#include "lib/support/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  const char *name, *path, *func_name, *node_name;
  Qo__LayerFacts *facts; // Or NULL.
  QO_LIST(char *) file_names;
  int64_t position; // Among the layers that have run, or INT64_MAX.
  int64_t number;   // Among those that can.
} layer;

typedef struct {
  qo_dump_writer *writer;
  layer *layer;
} dump_file;

// A folder of layers' folders.
typedef struct {
  const char *path;
  bool is_named; // Rather than the current folder, for want of another.
  QO_LIST(layer *) layers;
} log_dir;

// All that the dump ops of a module write. Ops that name one file share it.
typedef struct {
  qo_arena arena;
  const qo_exec_files *files;
  const char *model; // Its fingerprint, or "".
  QO_LIST(dump_file *) dump_files;
  QO_LIST(log_dir *) log_dirs;
  qo_map file_of, layer_of, log_dir_of; // From interned paths, and the first also from ops.
  int64_t layers_run;
} dumps;

//===--- Finishing ----------------------------------------------------------------------------===//

static int compare_layers(const void *a, const void *b) {
  const layer *x = *(layer *const *)a, *y = *(layer *const *)b;
  return x->position != y->position ? QO_COMPARE(x->position, y->position)
                                    : QO_COMPARE(x->number, y->number);
}

static int compare_log_dirs(const void *a, const void *b) {
  return strcmp((*(log_dir *const *)a)->path, (*(log_dir *const *)b)->path);
}

// A module that dumps into "first" or "/tmp/first" has nothing to do with its neighbour "second".
static bool holds_one_run(const log_dir *dir) {
  struct stat status;
  if (stat(dir->path, &status) == 0 && status.st_mode & S_ISVTX && status.st_mode & S_IWOTH)
    return false;
  return dir->is_named || dir->layers.count > 1;
}

static bool finish_log_dir(dumps *all, log_dir *dir, qo_error *error) {
  qo_arena *arena = &all->arena;
  qo_run_files *files = all->files->run;
  qsort(dir->layers.at, (size_t)dir->layers.count, sizeof(layer *), compare_layers);
  Qo__DumpRun run = QO__DUMP_RUN__INIT;
  run.model = (char *)all->model;
  if (all->files->inputs) run.inputs = (char *)all->files->inputs;
  run.folders = QO_NEW(arena, Qo__DumpedFolder *, dir->layers.count);
  for (int64_t i = 0; i < dir->layers.count; ++i) {
    layer *next = dir->layers.at[i];
    if (!qo_quant_unit_write(files, next->path, next->func_name, next->node_name, error))
      return false;
    QO_PUSH(arena, &next->file_names, QO_QUANT_UNIT_FILE);
    if (next->facts) {
      if (!qo_layer_facts_write(files, next->path, next->facts, error)) return false;
      QO_PUSH(arena, &next->file_names, QO_LAYER_FACTS_FILE);
    }
    Qo__DumpedFolder *folder = run.folders[run.n_folders++] =
        qo_proto_create(arena, &qo__dumped_folder__descriptor);
    folder->name = (char *)next->name;
    folder->files = next->file_names.at;
    folder->n_files = (size_t)next->file_names.count;
  }
  return !holds_one_run(dir) || (qo_run_files_lock_to_write(files, dir->path, error) &&
                                 qo_dump_manifest_replace(files, dir->path, &run, error));
}

static bool finish_dumps(void *state, qo_error *error) {
  dumps *all = state;
  for (int64_t i = 0; i < all->dump_files.count; ++i)
    if (!qo_dump_finish(all->dump_files.at[i]->writer, error)) return false;
  // Runs that take their locks in one order cannot wait for each other.
  qsort(all->log_dirs.at, (size_t)all->log_dirs.count, sizeof(log_dir *), compare_log_dirs);
  for (int64_t i = 0; i < all->log_dirs.count; ++i)
    if (!finish_log_dir(all, all->log_dirs.at[i], error)) return false;
  return true;
}

static void destroy_dumps(void *state) { qo_arena_clear(&((dumps *)state)->arena); }

static dumps *dumps_of(qo_eval *e) {
  static const qo_state_def def = {
      .size = sizeof(dumps), .finish = finish_dumps, .destroy = destroy_dumps};
  return qo_eval_state(e, &def, "dumps");
}

//===--- Opening ------------------------------------------------------------------------------===//

static const char *interned(MlirOperation op, const char *path) {
  return qo_intern(qo_context(op), qo_ref(path));
}

static log_dir *log_dir_at(dumps *all, const char *path) {
  log_dir *dir = QO_MAP_SLOT(&all->arena, &all->log_dir_of, path, log_dir);
  if (!dir->path) QO_PUSH(&all->arena, &all->log_dirs, dir);
  dir->path = path;
  return dir;
}

static layer *layer_of(qo_eval *e, dumps *all, MlirOperation op) {
  const char *given = qo_attr_string(op, "log_dir_path");
  qo_tf_path folder = qo_tf_redirect(e, &all->arena, given);
  const char *path = interned(op, folder.whole);
  layer *found = qo_map_get(&all->layer_of, path);
  if (found) return found;
  log_dir *dir = log_dir_at(all, interned(op, folder.folder));
  dir->is_named |=
      qo_eval_log_dir(e) || !qo_str_eq(dir->path, ".") || qo_str_starts_with(given, "./");
  found = QO_NEW(&all->arena, layer, 1);
  *found = (layer){folder.name,
                   path,
                   qo_attr_string(op, "func_name"),
                   qo_attr_string(op, "node_name"),
                   .position = INT64_MAX,
                   .number = dir->layers.count};
  qo_map_set(&all->arena, &all->layer_of, path, found);
  QO_PUSH(&all->arena, &dir->layers, found);
  return found;
}

// NULL on failure.
static dump_file *open_file(dumps *all, MlirOperation op, layer *owner, qo_error *error) {
  qo_arena *arena = &all->arena;
  const char *name = qo_attr_string(op, "file_name");
  const char *path = interned(op, qo_path_in(arena, owner->path, name));
  dump_file *file = qo_map_get(&all->file_of, path);
  if (file) return file;
  if (!qo_tf_check_replaceable(path, error) ||
      !qo_tf_check_replaceable(qo_path_in(arena, owner->path, QO_QUANT_UNIT_FILE), error))
    return NULL;

  qo_output *output = qo_output_open_in(all->files->run, owner->path, name, "a dump", error);
  file = QO_NEW(arena, dump_file, 1);
  *file = (dump_file){qo_dump_create(arena, output, error), owner};
  if (!file->writer) return NULL;
  QO_PUSH(arena, &all->dump_files, file);
  QO_PUSH(arena, &owner->file_names, (char *)name);
  qo_map_set(arena, &all->file_of, path, file);
  return file;
}

// They only help to explain a dump, so a note that has been damaged is passed over.
static bool read_facts(qo_arena *arena, MlirOperation op, layer *owner, qo_error *error) {
  MlirLocation loc = qo_loc(op);
  while (mlirLocationIsACallSite(loc)) loc = mlirLocationCallSiteGetCallee(loc);
  const char *note =
      mlirLocationIsAFused(loc) ? qo_as_string(mlirLocationFusedGetMetadata(loc)) : NULL;
  if (note && qo_str_starts_with(note, QO_LAYER_FACTS_PREFIX)) {
    note += strlen(QO_LAYER_FACTS_PREFIX);
    owner->facts =
        qo_proto_parse(arena, &qo__layer_facts__descriptor, note, strlen(note), NULL, error);
  }
  const char *line = qo_source_line(arena, qo_loc(op));
  if (line && !owner->facts) owner->facts = qo_proto_create(arena, &qo__layer_facts__descriptor);
  if (line) owner->facts->source = (char *)line;
  if (!owner->facts) return true;
  return qo_tf_check_replaceable(qo_path_in(arena, owner->path, QO_LAYER_FACTS_FILE), error);
}

static const char *model_fingerprint(MlirOperation op) {
  while (!QO_IS_NULL(op) && !qo_has_attr(op, QO_TWINS_FINGERPRINT_ATTR))
    op = mlirOperationGetParentOperation(op);
  const char *noted = QO_IS_NULL(op) ? NULL : qo_attr_string(op, QO_TWINS_FINGERPRINT_ATTR);
  return noted ? noted : "";
}

//===--- The op -------------------------------------------------------------------------------===//

static bool writes(qo_eval *e, MlirOperation op) {
  return qo_attr_bool(op, "enabled") && qo_eval_may_write(e);
}

// A file is opened even if its op then never runs, so that it keeps no records of an earlier run.
static bool prepare_dump(qo_eval *e, MlirOperation op) {
  const char *name = qo_attr_string(op, "file_name");
  if (!writes(e, op)) return true;
  if (strchr(name, '/') || qo_str_index(name, QO_NAMES("", ".", "..")) >= 0)
    return qo_eval_error(e, "file_name must name a file in log_dir_path itself, but is '%s'", name);
  if (qo_str_eq(name, QO_QUANT_UNIT_FILE) || qo_str_eq(name, QO_LAYER_FACTS_FILE))
    return qo_eval_error(e, "file_name is '%s', which holds the layer's names", name);

  dumps *all = dumps_of(e);
  all->files = qo_eval_files(e);
  if (!all->model) all->model = model_fingerprint(op);
  dump_file *file = open_file(all, op, layer_of(e, all, op), e->error);
  qo_map_set(&all->arena, &all->file_of, op.ptr, file);
  return (file && read_facts(&all->arena, op, file->layer, e->error));
}

static bool evaluate_dump(qo_eval *e, MlirOperation op) {
  if (!writes(e, op)) return true;
  dumps *all = dumps_of(e);
  const dump_file *file = qo_map_get(&all->file_of, op.ptr);
  if (file->layer->position == INT64_MAX) file->layer->position = all->layers_run++;
  return qo_dump_append(e->ws, file->writer, qo_input(e, 0), e->error);
}

const qo_op_def qo_tf_dump_ops[] = {
    {.name = "tf.DumpTensor",
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .attrs = QO_INHERENT({"enabled", &qo_bool_kind}, {"file_name", &qo_string_kind},
                          {"func_name", &qo_string_kind}, {"log_dir_path", &qo_string_kind},
                          {"node_name", &qo_string_kind}),
     .prepare = prepare_dump,
     .evaluate = evaluate_dump},
    {0},
};
