// tf.DumpTensor, which appends its operand to a file each time that it runs.
#include "dialects/tf/outputs.h"
#include "dialects/tf/rows.h"
#include "lib/formats/dump.h"
#include "lib/support/file.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
  qo_dump_writer *writer;
  const char *folder, *func_name, *node_name;
} dump_file;

// A folder of layers' folders.
typedef struct {
  const char *path;
  qo_layer_order order;
  qo_map layers; // The interned names in `order`.
} log_dir;

// All that the dump ops of a module write. Ops that name one file share it.
typedef struct {
  qo_arena arena;
  MlirContext context;
  QO_LIST(dump_file *) files;
  QO_LIST(log_dir *) log_dirs;
  qo_map file_of; // From ops, and from interned paths.
  qo_map log_dir_of;
} dumps;

static void note_layer(dumps *all, log_dir *dir, const char *name) {
  name = qo_intern(all->context, qo_ref(name));
  if (qo_map_get(&dir->layers, name)) return;
  qo_map_set(&all->arena, &dir->layers, name, dir);
  QO_PUSH(&all->arena, &dir->order, name);
}

static log_dir *log_dir_at(dumps *all, const char *path) {
  path = qo_intern(all->context, qo_ref(path));
  log_dir *dir = qo_map_get(&all->log_dir_of, path);
  if (dir) return dir;
  dir = QO_NEW(&all->arena, log_dir, 1);
  dir->path = path;
  qo_map_set(&all->arena, &all->log_dir_of, path, dir);
  QO_PUSH(&all->arena, &all->log_dirs, dir);
  return dir;
}

// The order file's name does not end in .pb, so it gives way only if it is evidently one of ours: a
// list of folders beside it. Those stay listed. One layer needs no order.
static bool write_order(dumps *all, log_dir *dir, qo_error *error) {
  struct stat status;
  qo_layer_order old;
  const char *path = qo_path_in(&all->arena, dir->path, QO_LAYER_ORDER_FILE);
  if (dir->order.count < 2 || (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))) return true;
  if (!qo_layer_order_read(&all->arena, dir->path, &old, error)) return false;
  for (int64_t i = 0; i < old.count; ++i) {
    if (stat(qo_path_in(&all->arena, dir->path, old.at[i]), &status) != 0 ||
        !S_ISDIR(status.st_mode))
      return true;
    note_layer(all, dir, old.at[i]);
  }
  return qo_layer_order_write(dir->path, &dir->order, error);
}

static bool finish_dumps(void *state, qo_error *error) {
  dumps *all = state;
  for (int64_t i = 0; i < all->files.count; ++i) {
    dump_file *file = all->files.at[i];
    qo_dump_writer *writer = file->writer;
    file->writer = NULL;
    if (!qo_dump_commit(writer, error) ||
        !qo_quant_unit_write(file->folder, file->func_name, file->node_name, error))
      return false;
  }
  for (int64_t i = 0; i < all->log_dirs.count; ++i)
    if (!write_order(all, all->log_dirs.at[i], error)) return false;
  return true;
}

static void destroy_dumps(void *state) {
  dumps *all = state;
  for (int64_t i = 0; i < all->files.count; ++i) qo_dump_discard(all->files.at[i]->writer);
  qo_arena_clear(&all->arena);
}

// NULL on failure.
static dump_file *open_file(qo_eval *e, dumps *all, MlirOperation op, qo_error *error) {
  qo_arena *arena = &all->arena;
  qo_tf_path folder = qo_tf_redirect(e, arena, qo_attr_string(op, "log_dir_path"));
  const char *path = qo_intern(
      all->context, qo_ref(qo_path_in(arena, folder.whole, qo_attr_string(op, "file_name"))));
  dump_file *file = qo_map_get(&all->file_of, path);
  if (file) return file;
  if (!qo_tf_check_replaceable(path, error) ||
      !qo_tf_check_replaceable(qo_path_in(arena, folder.whole, QO_QUANT_UNIT_FILE), error) ||
      !qo_make_directories(folder.whole, error))
    return NULL;

  file = QO_NEW(arena, dump_file, 1);
  *file = (dump_file){qo_dump_create(path, error), folder.whole, qo_attr_string(op, "func_name"),
                      qo_attr_string(op, "node_name")};
  if (!file->writer) return NULL;
  QO_PUSH(arena, &all->files, file);
  qo_map_set(arena, &all->file_of, path, file);
  note_layer(all, log_dir_at(all, folder.folder), folder.name);
  return file;
}

static bool writes(qo_eval *e, MlirOperation op) {
  return qo_attr_bool(op, "enabled") && qo_eval_may_write(e);
}

static bool prepare_dump(qo_eval *e, MlirOperation op) {
  const char *name = qo_attr_string(op, "file_name");
  if (!writes(e, op)) return true;
  if (strchr(name, '/') || qo_str_index(name, QO_NAMES("", ".", "..")) >= 0)
    return qo_eval_error(e, "file_name must name a file in log_dir_path itself, but is '%s'", name);
  return !qo_str_eq(name, QO_QUANT_UNIT_FILE) ||
         qo_eval_error(e, "file_name is '%s', which holds the layer's names", name);
}

static bool evaluate_dump(qo_eval *e, MlirOperation op) {
  static const qo_state_def def = {
      .size = sizeof(dumps), .finish = finish_dumps, .destroy = destroy_dumps};
  if (!writes(e, op)) return true;
  dumps *all = qo_eval_state(e, &def, "dumps");
  all->context = qo_context(op);
  qo_error error;
  dump_file *file = qo_map_get(&all->file_of, op.ptr);
  if (!file) file = open_file(e, all, op, &error);
  if (!file) return qo_tf_refuse(e, &error);
  qo_map_set(&all->arena, &all->file_of, op.ptr, file);
  return qo_dump_append(e->ws, file->writer, qo_input(e, 0), &error) || qo_tf_refuse(e, &error);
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
