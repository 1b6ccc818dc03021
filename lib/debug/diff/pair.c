// Finds the layers in log directories, and for each the two dumps to compare.
#include "lib/debug/diff/report.h"
#include "lib/formats/dump.h"
#include "lib/formats/dump_manifest.h"
#include "lib/support/file.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef QO_LIST(qo_diff_layer) layer_list;

static bool exists(const char *path) { return access(path, F_OK) == 0 || errno == EACCES; }

static void mark_faulty(qo_diff_layer *layer, const char *problem) {
  layer->status = QO_LAYER_FAULTY;
  layer->problem = problem;
}

static void add_if_layer(qo_arena *arena, const char *folder, const char *name,
                         layer_list *layers) {
  qo_diff_layer layer = {.name = qo_arena_printf(arena, "%s", name),
                         .paths = {qo_arena_printf(arena, "%s/" QO_UNQUANTIZED_DUMP_FILE, folder),
                                   qo_arena_printf(arena, "%s/" QO_QUANTIZED_DUMP_FILE, folder)}};
  if (!exists(layer.paths[QO_EXPECTED]) && !exists(layer.paths[QO_ACTUAL]) &&
      !exists(qo_arena_printf(arena, "%s/" QO_QUANT_UNIT_FILE, folder)))
    return;
  qo_error error;
  if (!qo_quant_unit_read(arena, folder, &layer.func_name, &layer.node_name, &error))
    mark_faulty(&layer, qo_arena_printf(arena, "%s", error.message));
  layer.facts = qo_layer_facts_read(arena, folder, &error);
  if (!layer.facts) mark_faulty(&layer, qo_arena_printf(arena, "%s", error.message));
  layer.is_result = qo_str_starts_with(name, QO_RESULT_FOLDER_PREFIX);
  bool is_named = *layer.node_name && !qo_str_eq(layer.node_name, "_empty_node");
  layer.label = is_named ? layer.node_name : layer.name;
  QO_PUSH(arena, layers, layer);
}

static int compare_names(const void *a, const void *b) {
  return strverscmp(((const qo_diff_layer *)a)->name, ((const qo_diff_layer *)b)->name);
}

static int compare_positions(const void *a, const void *b) {
  return QO_COMPARE(((const qo_diff_layer *)a)->position, ((const qo_diff_layer *)b)->position);
}

static int compare_labels(const void *a, const void *b) {
  int order = strcmp(((const qo_diff_layer *)a)->label, ((const qo_diff_layer *)b)->label);
  return order ? order : compare_positions(a, b);
}

static void sort_layers(qo_diff_layer *layers, int64_t count,
                        int (*compare)(const void *, const void *)) {
  if (count) qsort(layers, (size_t)count, sizeof *layers, compare);
}

static void number_layers(qo_diff_layer *layers, int64_t count) {
  for (int64_t i = 0; i < count; ++i) layers[i].position = i;
}

//===--- The layers of a directory ------------------------------------------------------------===//

static const char *const DUMP_FILES[QO_SIDES] = {QO_UNQUANTIZED_DUMP_FILE, QO_QUANTIZED_DUMP_FILE};

static bool add_subfolders(qo_arena *arena, const char *dir, layer_list *out_layers,
                           qo_error *error) {
  DIR *entries = opendir(dir);
  if (!entries) return qo_fail(error, "cannot read '%s': %s", dir, strerror(errno));
  const char *separator = qo_str_ends_with(dir, "/") ? "" : "/";
  for (const struct dirent *entry; (entry = readdir(entries));)
    if (qo_str_index(entry->d_name, QO_NAMES(".", "..")) < 0)
      add_if_layer(arena, qo_arena_printf(arena, "%s%s%s", dir, separator, entry->d_name),
                   entry->d_name, out_layers);
  closedir(entries);
  return true;
}

static bool protect_files(qo_diff_report *report, const char *folder, const char *const *names,
                          qo_error *error) {
  for (; *names; ++names)
    if (!qo_run_files_add_input(report->files, qo_path_in(&report->arena, folder, *names),
                                "a part of the dumps", error))
      return false;
  return true;
}

// Leaves out the layers that the manifest does not list, and notes the inputs of the others.
static void apply_manifest(qo_diff_report *report, const char *dir,
                           const Qo__DumpManifest *manifest, layer_list *layers) {
  int64_t kept = 0;
  for (int64_t i = 0; i < layers->count; ++i) {
    qo_diff_layer *layer = &layers->at[i];
    for (int side = 0; side < QO_SIDES; ++side) {
      const Qo__DumpRun *run = qo_dump_manifest_find(manifest, layer->name, DUMP_FILES[side]);
      layer->inputs[side] = run && *run->inputs ? run->inputs : NULL;
    }
    if (qo_dump_manifest_find(manifest, layer->name, NULL)) layers->at[kept++] = *layer;
  }
  if (kept == 0 || kept == layers->count) return;
  QO_PUSH(&report->arena, &report->warnings,
          qo_arena_printf(&report->arena,
                          "%" PRId64 " of the folders in '%s' %s left out: the last run did not "
                          "write there, as its " QO_DUMP_MANIFEST_FILE " shows",
                          layers->count - kept, dir, layers->count - kept == 1 ? "is" : "are"));
  layers->count = kept;
}

// In the order of their names. `dir` may also be the folder of one layer.
static bool list_layers(qo_diff_report *report, const char *dir, layer_list *out_layers,
                        qo_error *error) {
  qo_arena *arena = &report->arena;
  qo_run_files_lock_to_read(report->files, dir);
  if (!add_subfolders(arena, dir, out_layers, error)) return false;
  const char *log_dir = dir;
  char *resolved = out_layers->count ? NULL : realpath(dir, NULL);
  if (resolved) {
    log_dir = qo_path_in(arena, dir, "..");
    qo_run_files_lock_to_read(report->files, log_dir);
    add_if_layer(arena, dir, basename(resolved), out_layers);
    free(resolved);
  }
  if (!out_layers->count)
    return qo_fail(error, "'%s' holds no dumps; run a module that has tf.DumpTensor ops first",
                   dir);

  const Qo__DumpManifest *manifest = qo_dump_manifest_read(arena, log_dir, error);
  if (!manifest ||
      !protect_files(report, log_dir, QO_NAMES(QO_DUMP_MANIFEST_FILE, QO_LAYER_ORDER_FILE), error))
    return false;
  for (int64_t i = 0; i < out_layers->count; ++i)
    if (!protect_files(report, qo_path_in(arena, log_dir, out_layers->at[i].name),
                       QO_NAMES(QO_UNQUANTIZED_DUMP_FILE, QO_QUANTIZED_DUMP_FILE,
                                QO_QUANT_UNIT_FILE, QO_LAYER_FACTS_FILE),
                       error))
      return false;
  apply_manifest(report, dir, manifest, out_layers);
  sort_layers(out_layers->at, out_layers->count, compare_names);
  number_layers(out_layers->at, out_layers->count);
  return true;
}

//===--- One directory ------------------------------------------------------------------------===//

// Layers that the order does not list come last.
static void apply_order(qo_diff_report *report, layer_list *layers, const qo_layer_order *order) {
  int64_t listed = 0;
  for (int64_t i = 0; i < layers->count; ++i) layers->at[i].position += order->count;
  for (int64_t i = 0; layers->count > 0 && i < order->count; ++i) {
    qo_diff_layer *layer = bsearch(&(qo_diff_layer){.name = order->at[i]}, layers->at,
                                   (size_t)layers->count, sizeof *layer, compare_names);
    if (layer && layer->position >= order->count) layer->position = listed++;
  }
  report->knows_order = listed > 0;
}

static bool pair_within_folders(qo_diff_report *report, qo_error *error) {
  qo_arena *arena = &report->arena;
  layer_list layers = {0};
  qo_layer_order order;
  if (!list_layers(report, report->options->dir, &layers, error) ||
      !qo_layer_order_read(arena, report->options->dir, &order, error))
    return false;
  apply_order(report, &layers, &order);
  static const char *const advice[QO_SIDES] = {
      [QO_EXPECTED] = "run the unquantized model too",
      [QO_ACTUAL] = "run the quantized model too, or name a second run of probes"};
  for (int64_t i = 0; i < layers.count; ++i) {
    qo_diff_layer *layer = &layers.at[i];
    for (int side = 0; side < QO_SIDES; ++side)
      if (!exists(layer->paths[side]) && exists(layer->paths[!side]))
        mark_faulty(layer,
                    qo_arena_printf(arena, "'%s' is missing, so the other dump is unpaired; %s",
                                    layer->paths[side], advice[side]));
    QO_PUSH(arena, &report->layers, *layer);
  }
  return true;
}

//===--- Two runs of probes -------------------------------------------------------------------===//

// Removes the leading probes that have the location `label`, and returns them.
static layer_list take_location(layer_list *probes, const char *label) {
  layer_list taken = {.at = probes->at};
  while (taken.count < probes->count && qo_str_eq(probes->at[taken.count].label, label))
    ++taken.count;
  *probes = (layer_list){.at = probes->at + taken.count, .count = probes->count - taken.count};
  return taken;
}

// If the runs have different numbers of ops at one location, a pass has split or merged them, and
// only the last op of each run stands for the same value.
static void pair_location(qo_diff_report *report, const layer_list probes[QO_SIDES]) {
  int64_t fewer = QO_MIN(probes[QO_EXPECTED].count, probes[QO_ACTUAL].count);
  int64_t pairs = probes[QO_EXPECTED].count == probes[QO_ACTUAL].count ? fewer : QO_MIN(fewer, 1);
  for (int64_t from_end = pairs; from_end > 0; --from_end) {
    qo_diff_layer layer = probes[QO_EXPECTED].at[probes[QO_EXPECTED].count - from_end];
    const qo_diff_layer *other = &probes[QO_ACTUAL].at[probes[QO_ACTUAL].count - from_end];
    layer.paths[QO_ACTUAL] = other->paths[QO_EXPECTED];
    layer.inputs[QO_ACTUAL] = other->inputs[QO_EXPECTED];
    if (other->problem) mark_faulty(&layer, other->problem);
    QO_PUSH(&report->arena, &report->layers, layer);
  }
  for (int side = 0; side < QO_SIDES; ++side)
    for (int64_t i = 0; i < probes[side].count - pairs; ++i) {
      if (probes[side].at[i].problem)
        QO_PUSH(&report->arena, &report->layers, probes[side].at[i]);
      else
        QO_PUSH(&report->arena, &report->unpaired[side], probes[side].at[i].label);
    }
}

static bool pair_by_location(qo_diff_report *report, qo_error *error) {
  const char *dirs[QO_SIDES] = {report->options->dir, report->options->other_dir};
  layer_list a = {0}, b = {0};
  if (!list_layers(report, dirs[QO_EXPECTED], &a, error) ||
      !list_layers(report, dirs[QO_ACTUAL], &b, error))
    return false;
  sort_layers(a.at, a.count, compare_labels);
  sort_layers(b.at, b.count, compare_labels);
  while (a.count || b.count) {
    bool a_is_next = !b.count || (a.count && strcmp(a.at->label, b.at->label) < 0);
    const char *label = a_is_next ? a.at->label : b.at->label;
    pair_location(report, (layer_list[]){take_location(&a, label), take_location(&b, label)});
  }
  report->knows_order = true;
  return report->layers.count > 0 || qo_fail(error, "'%s' and '%s' have no location in common",
                                             dirs[QO_EXPECTED], dirs[QO_ACTUAL]);
}

static bool check_inputs(const qo_diff_report *report, qo_error *error) {
  for (int64_t i = 0; i < report->layers.count; ++i) {
    const qo_diff_layer *layer = &report->layers.at[i];
    const char *expected = layer->inputs[QO_EXPECTED], *actual = layer->inputs[QO_ACTUAL];
    if (expected && actual && !qo_str_eq(expected, actual))
      return qo_fail(error,
                     "'%s' and '%s' are dumps of different inputs; run both models on the same "
                     "data, or compare them anyway with --any-inputs",
                     layer->paths[QO_EXPECTED], layer->paths[QO_ACTUAL]);
  }
  return true;
}

bool qo_diff_pair(qo_diff_report *report, qo_error *error) {
  if (!(report->options->other_dir ? pair_by_location : pair_within_folders)(report, error))
    return false;
  sort_layers(report->layers.at, report->layers.count, compare_positions);
  number_layers(report->layers.at, report->layers.count);
  return report->options->allows_any_inputs || check_inputs(report, error);
}
