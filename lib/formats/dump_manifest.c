#include "lib/formats/dump_manifest.h"

#include "lib/formats/dump.h"
#include "lib/formats/proto.h"
#include "lib/support/file.h"

#include <string.h>
#include <sys/stat.h>

Qo__DumpManifest *qo_dump_manifest_read(qo_arena *arena, const char *log_dir, qo_error *error) {
  const char *path = qo_path_in(arena, log_dir, QO_DUMP_MANIFEST_FILE);
  if (qo_is_missing(path)) return qo_proto_create(arena, &qo__dump_manifest__descriptor);
  if (qo_is_regular_file(path))
    return qo_proto_parse_file(arena, &qo__dump_manifest__descriptor, path, NULL, error);
  qo_fail(error, "'%s' is no regular file", path);
  return NULL;
}

static bool holds_file(const Qo__DumpedFolder *folder, const char *file) {
  for (size_t i = 0; i < folder->n_files; ++i)
    if (qo_str_eq(folder->files[i], file)) return true;
  return false;
}

static bool lists(const Qo__DumpRun *run, const char *folder, const char *file) {
  for (size_t i = 0; i < run->n_folders; ++i)
    if (qo_str_eq(run->folders[i]->name, folder)) return !file || holds_file(run->folders[i], file);
  return false;
}

const Qo__DumpRun *qo_dump_manifest_find(const Qo__DumpManifest *manifest, const char *folder,
                                         const char *file) {
  for (size_t i = 0; i < manifest->n_runs; ++i)
    if (lists(manifest->runs[i], folder, file)) return manifest->runs[i];
  return NULL;
}

//===--- Replacing a run ----------------------------------------------------------------------===//

static bool wrote(const Qo__DumpRun *run, const char *file) {
  for (size_t i = 0; i < run->n_folders; ++i)
    if (holds_file(run->folders[i], file)) return true;
  return false;
}

static bool are_halves(const Qo__DumpRun *floats, const Qo__DumpRun *integers) {
  return qo_str_eq(floats->model, integers->model) && wrote(floats, QO_UNQUANTIZED_DUMP_FILE) &&
         !wrote(floats, QO_QUANTIZED_DUMP_FILE) && wrote(integers, QO_QUANTIZED_DUMP_FILE) &&
         !wrote(integers, QO_UNQUANTIZED_DUMP_FILE);
}

static bool is_of_kind(const char *path, mode_t kind) {
  struct stat status;
  return lstat(path, &status) == 0 && (status.st_mode & S_IFMT) == kind;
}

// A manifest is only a text, so whatever it says, this goes no further than the .pb files in the
// folders beside it.
static bool remove_run(qo_run_files *files, qo_arena *arena, const char *log_dir,
                       const Qo__DumpRun *run, const Qo__DumpManifest *next, qo_error *error) {
  for (size_t i = 0; i < run->n_folders; ++i) {
    const Qo__DumpedFolder *listed = run->folders[i];
    const char *folder = qo_path_in(arena, log_dir, listed->name);
    if (qo_str_eq(listed->name, "..") || !is_of_kind(folder, S_IFDIR)) continue;
    for (size_t k = 0; k < listed->n_files; ++k) {
      const char *name = listed->files[k];
      if (qo_str_ends_with(name, ".pb") && !qo_dump_manifest_find(next, listed->name, name) &&
          !qo_run_files_remove(files, qo_path_in(arena, folder, name), error))
        return false;
    }
  }
  return true;
}

// The name of the order's file does not end in .pb, so it gives way only if it is evidently ours: a
// list of folders that are beside it, or were.
static bool lists_layers(qo_arena *arena, const char *log_dir, const Qo__DumpManifest *before) {
  qo_layer_order order;
  qo_error ignored;
  if (!qo_layer_order_read(arena, log_dir, &order, &ignored)) return false;
  for (int64_t i = 0; i < order.count; ++i)
    if (!qo_is_folder(qo_path_in(arena, log_dir, order.at[i])) &&
        !qo_dump_manifest_find(before, order.at[i], NULL))
      return false;
  return true;
}

static bool write_order(qo_run_files *files, qo_arena *arena, const char *log_dir,
                        const Qo__DumpManifest *before, const Qo__DumpRun *run, qo_error *error) {
  const char *path = qo_path_in(arena, log_dir, QO_LAYER_ORDER_FILE);
  struct stat status;
  bool exists = lstat(path, &status) == 0;
  if (exists && !(S_ISREG(status.st_mode) && lists_layers(arena, log_dir, before))) return true;
  if (!exists && run->n_folders < 2) return true;
  qo_layer_order order = {0};
  for (size_t i = 0; i < run->n_folders; ++i) QO_PUSH(arena, &order, run->folders[i]->name);
  return qo_layer_order_write(files, log_dir, &order, error);
}

static bool replace(qo_run_files *files, qo_arena *arena, const char *log_dir, Qo__DumpRun *run,
                    qo_error *error) {
  const char *path = qo_path_in(arena, log_dir, QO_DUMP_MANIFEST_FILE);
  if (is_of_kind(path, S_IFLNK))
    return qo_fail(error, "will not replace '%s', which is no regular file", path);
  Qo__DumpManifest *manifest = qo_dump_manifest_read(arena, log_dir, error);
  if (!manifest) return false;

  Qo__DumpRun *kept = NULL;
  for (size_t i = 0; i < manifest->n_runs; ++i)
    if (are_halves(run, manifest->runs[i]) || are_halves(manifest->runs[i], run))
      kept = manifest->runs[i];
  Qo__DumpRun *runs[] = {run, kept};
  Qo__DumpManifest next = *manifest;
  next.runs = runs;
  next.n_runs = kept ? 2 : 1;
  for (size_t i = 0; i < manifest->n_runs; ++i)
    if (!remove_run(files, arena, log_dir, manifest->runs[i], &next, error)) return false;
  if (!write_order(files, arena, log_dir, manifest, run, error)) return false;
  const char *text = qo_proto_print(arena, &next.base);
  return qo_output_fill(
      qo_output_open_in(files, log_dir, QO_DUMP_MANIFEST_FILE, "the list of dumps", error), text,
      strlen(text), error);
}

bool qo_dump_manifest_replace(qo_run_files *files, const char *log_dir, Qo__DumpRun *run,
                              qo_error *error) {
  QO_SCRATCH(arena);
  return replace(files, &arena, log_dir, run, error);
}
