#include "passes/quantize/saved_statistics.h"

#include "lib/formats/proto.h"
#include "lib/formats/proto/origin.pb-c.h"
#include "lib/ir/files.h"
#include "lib/ir/fingerprint.h"
#include "lib/support/file.h"
#include "lib/support/hash.h"
#include "passes/spelling/aggregators.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#define OWN_FILE "statistics.pb"
#define FINGERPRINT_FILE "fingerprint.pbtxt"

static const char STATISTICS_ROLE[] = "the statistics", FINGERPRINT_ROLE[] = "their fingerprint";

const char *qo_model_fingerprint(qo_builder *b, MlirOperation module) {
  return qo_module_fingerprint(b->arena, module, qo_observing_ops);
}

const char *qo_take_model_fingerprint(qo_builder *b, MlirOperation module) {
  const char *noted = qo_attr_string(module, QO_SOURCE_FINGERPRINT_ATTR);
  if (!noted || !*noted) return qo_model_fingerprint(b, module);
  qo_set_attr(b, module, QO_SOURCE_FINGERPRINT_ATTR, (MlirAttribute){0});
  return noted;
}

static char *hash_of(qo_arena *arena, qo_statistics_map *map) {
  qo_string bytes = qo_statistics_encode(arena, map);
  qo_hash *hash = qo_hash_create(arena);
  qo_hash_add(hash, bytes.text, bytes.length);
  return qo_hash_digits(arena, hash);
}

//===--- Reading ------------------------------------------------------------------------------===//

// What an earlier pass of this run saved counts, although it is not in its place yet.
static const char *latest(qo_builder *b, const char *path) {
  qo_run_files *files = qo_context_files(b->context);
  return files ? qo_run_files_latest(files, b->arena, path) : path;
}

static bool read_file(qo_builder *b, const char *folder, const char *name, qo_statistics_map *map) {
  const char *path = qo_path_in(b->arena, folder, name), *contents = latest(b, path);
  qo_error error;
  if (qo_is_regular_file(contents) && !qo_statistics_read(b->arena, contents, map, &error))
    qo_diagnose(MlirDiagnosticWarning, b->loc, "%s; it is not used", error.message);
  return qo_add_input_file(b->loc, path, STATISTICS_ROLE);
}

bool qo_saved_layers_are_normalized(qo_builder *b, const char *folder) {
  const char *path = latest(b, qo_path_in(b->arena, folder, OWN_FILE));
  qo_statistics_map map = {0};
  qo_error error;
  return qo_is_regular_file(path) && qo_statistics_read(b->arena, path, &map, &error) &&
         map.has_normalized_layers;
}

static int is_foreign_file(const struct dirent *entry) {
  return qo_str_ends_with(entry->d_name, ".pb") && !qo_str_eq(entry->d_name, OWN_FILE);
}

static bool read_foreign_files(qo_builder *b, const char *folder, qo_statistics_map *map) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_foreign_file, alphasort);
  bool ok = true;
  for (int i = 0; i < count; ++i) {
    ok = ok && read_file(b, folder, entries[i]->d_name, map);
    free(entries[i]);
  }
  free(entries);
  return ok;
}

// Leaves it NULL if there is none, or if the statistics have since been replaced by others.
static bool read_fingerprint(qo_builder *b, const char *folder, qo_statistics_map *own,
                             const Qo__StatisticsFingerprint **out_fingerprint) {
  *out_fingerprint = NULL;
  const char *path = qo_path_in(b->arena, folder, FINGERPRINT_FILE), *contents = latest(b, path);
  if (qo_is_missing(contents)) return true;
  qo_error error;
  const Qo__StatisticsFingerprint *found = qo_proto_parse_file(
      b->arena, &qo__statistics_fingerprint__descriptor, contents, NULL, &error);
  if (!found) return qo_error_at(b->loc, "%s", error.message);
  if (qo_str_eq(found->statistics, hash_of(b->arena, own))) *out_fingerprint = found;
  return qo_add_input_file(b->loc, path, FINGERPRINT_ROLE);
}

// Our own file goes last, since it is the newest.
static bool read_without_data(qo_builder *b, qo_saved_statistics *saved,
                              const Qo__StatisticsFingerprint *fingerprint,
                              const qo_statistics_map *own) {
  if (fingerprint && !qo_str_eq(fingerprint->model, saved->model))
    return qo_error_at(b->loc,
                       "the statistics in '%s' are of another model; name data to calibrate with, "
                       "or delete " FINGERPRINT_FILE " there to use them anyway",
                       saved->folder);
  if (!read_foreign_files(b, saved->folder, &saved->map)) return false;
  qo_statistics_add_all(b->arena, &saved->map, own);
  saved->is_reusable = true;
  saved->found = fingerprint ? "statistics of this model" : "statistics without a fingerprint";
  return true;
}

static bool has_all(qo_statistics_map *map, const char *const *ids) {
  for (; *ids; ++ids)
    if (!qo_statistics_find(map, *ids)) return false;
  return true;
}

bool qo_saved_statistics_read(qo_builder *b, qo_saved_statistics *saved) {
  qo_statistics_map own = {0}, foreign = {0};
  const Qo__StatisticsFingerprint *fingerprint;
  if (!read_file(b, saved->folder, OWN_FILE, &own) ||
      !read_fingerprint(b, saved->folder, &own, &fingerprint))
    return false;
  if (!saved->data) return read_without_data(b, saved, fingerprint, &own);

  if (!read_foreign_files(b, saved->folder, &foreign)) return false;
  if (!fingerprint) {
    bool is_empty = !own.entries.count && !foreign.entries.count;
    saved->found = is_empty ? "no statistics" : "statistics without a fingerprint";
  } else if (!qo_str_eq(fingerprint->model, saved->model)) {
    saved->found = "statistics of another model";
  } else if (!qo_str_eq(fingerprint->data, saved->data)) {
    saved->found = "statistics of other data";
  } else if (own.has_normalized_layers != saved->has_normalized_layers ||
             (qo_str_eq(fingerprint->method, saved->method) && !has_all(&own, saved->ids))) {
    // Ids number the layers, so where the model was cut into others, none of them can be trusted.
    saved->found = "statistics of other layers";
  } else {
    // Ids name their method, so those of another can stay beside the new ones.
    saved->map = own;
    saved->is_reusable = qo_str_eq(fingerprint->method, saved->method);
    saved->found = saved->is_reusable ? "statistics of this model, data and method"
                                      : "statistics of another method";
  }
  return true;
}

//===--- Writing ------------------------------------------------------------------------------===//

static bool write_files(qo_builder *b, qo_saved_statistics *saved) {
  Qo__StatisticsFingerprint fingerprint = QO__STATISTICS_FINGERPRINT__INIT;
  fingerprint.model = (char *)saved->model;
  fingerprint.data = (char *)saved->data;
  fingerprint.method = (char *)saved->method;
  saved->map.has_normalized_layers = saved->has_normalized_layers;
  fingerprint.statistics = hash_of(b->arena, &saved->map);
  const char *text = qo_proto_print(b->arena, &fingerprint.base);
  qo_string bytes = qo_statistics_encode(b->arena, &saved->map);

  qo_run_files *files = qo_run_files_begin(qo_context_files(b->context));
  qo_error error;
  const char *folder = saved->folder;
  bool ok =
      qo_output_fill(qo_output_open_in(files, folder, OWN_FILE, STATISTICS_ROLE, &error),
                     bytes.text, bytes.length, &error) &&
      qo_output_fill(qo_output_open_in(files, folder, FINGERPRINT_FILE, FINGERPRINT_ROLE, &error),
                     text, strlen(text), &error) &&
      qo_run_files_commit(files, &error);
  qo_run_files_end(files);
  return ok || qo_error_at(b->loc, "%s", error.message);
}

bool qo_saved_statistics_finish(qo_builder *b, qo_saved_statistics *saved, bool has_changed) {
  if (has_changed && !write_files(b, saved)) return false;
  const char *outcome = has_changed ? "calibrated anew" : "reused them";
  MlirLocation folder = mlirLocationFileLineColGet(b->context, qo_ref(saved->folder), 0, 0);
  qo_diagnose(MlirDiagnosticRemark, folder, "found %s: %s", saved->found, outcome);
  return true;
}
