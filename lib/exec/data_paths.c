#include "lib/exec/data_paths.h"

#include "lib/exec/argument_names.h"
#include "lib/ir/files.h"
#include "lib/support/file.h"
#include "quant-opt/func.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED_NAMES = 8 };

// What one path holds.
typedef struct {
  const char *path;
  const char *chosen; // The NAME of "PATH:NAME", or NULL.
  // Of a folder, or of an archive. These lists end in NULL.
  const char *const *files, *const *names;
  qo_npz *archive;
} holder;

typedef struct {
  MlirOperation func;
  qo_columns *columns;
  qo_arena *arena;
  const char *const **argument_names;
  qo_error *error;
} binding;

//===--- Paths --------------------------------------------------------------------------------===//

static int is_array_file(const struct dirent *entry) {
  qo_arena arena = {0};
  bool is_array = qo_npy_stem(&arena, entry->d_name);
  qo_arena_clear(&arena);
  return is_array;
}

static bool list_folder(qo_arena *arena, holder *h, qo_error *error) {
  struct dirent **entries;
  int count = scandir(h->path, &entries, is_array_file, versionsort);
  if (count < 0) return qo_fail_with_errno(error, "read", h->path);
  const char **files = QO_NEW(arena, const char *, count + 1);
  const char **names = QO_NEW(arena, const char *, count + 1);
  for (int i = 0; i < count; ++i) {
    files[i] = qo_path_in(arena, h->path, entries[i]->d_name);
    names[i] = qo_npy_stem(arena, entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  h->files = files;
  h->names = names;
  return count > 0 ||
         qo_fail(error,
                 "cannot read '%s': it is a folder with no .npy files directly in it; save each "
                 "sample with numpy.save",
                 h->path);
}

// Finds its files, and makes them inputs of the run.
static bool look_up(qo_run_files *run, qo_arena *arena, const char *path, holder *out_holder,
                    qo_error *error) {
  holder *h = out_holder;
  *h = (holder){.path = path};
  const char *suffix = strstr(path, ".npz:");
  if (suffix && qo_is_missing(path)) {
    h->chosen = strchr(suffix, ':') + 1;
    h->path = qo_arena_copy(arena, path, (size_t)(h->chosen - 1 - path));
  }
  if (!qo_str_eq(h->path, "-") && qo_is_missing(h->path))
    return qo_fail_with_errno(error, "read", h->path);
  if (qo_is_folder(h->path) && !list_folder(arena, h, error)) return false;
  for (const char *const *file = h->files; file && *file; ++file)
    if (!qo_run_files_add_input(run, *file, "the data", error)) return false;
  return qo_run_files_add_input(run, h->path, "the data", error);
}

bool qo_dataset_protect(qo_run_files *files, const char *const *paths, qo_error *error) {
  qo_arena arena = {0};
  holder h;
  while (*paths && look_up(files, &arena, *paths, &h, error)) ++paths;
  qo_arena_clear(&arena);
  return !*paths;
}

//===--- Arrays with names --------------------------------------------------------------------===//

static int64_t count_names(const char *const *names) {
  int64_t count = 0;
  while (names[count]) ++count;
  return count;
}

static const char *list_names(qo_arena *arena, const char *const *names) {
  qo_string text = {0};
  for (int64_t i = 0; names[i] && i < MAX_LISTED_NAMES; ++i)
    qo_string_printf(arena, &text, "%s'%s'", i ? ", " : "", names[i]);
  if (count_names(names) > MAX_LISTED_NAMES) qo_string_printf(arena, &text, " and more");
  return text.text;
}

static bool take(binding *b, const holder *h, int64_t array, qo_column *column) {
  qo_npy_reader *reader = h->archive ? qo_npz_open_array(h->archive, array, b->error)
                                     : qo_npy_open(h->files[array], b->error);
  return qo_column_take_array(b->arena, column, reader, b->error);
}

// The array that has one of the argument's names, or -1.
static int64_t find_named(const binding *b, const holder *h, const qo_column *column) {
  int64_t array = -1;
  for (const char *const *name = b->argument_names[column->index]; *name && array < 0; ++name)
    array = qo_str_index(*name, h->names);
  return array;
}

// numpy.savez calls the arrays that it got without a keyword arr_0, arr_1 and so on.
static int64_t find_positional(qo_arena *arena, const holder *h, int64_t position) {
  return qo_str_index(qo_arena_printf(arena, "arr_%" PRId64, position), h->names);
}

// For a path that stands for one argument.
static bool bind_one(binding *b, const holder *h, qo_column *column) {
  int64_t array = h->chosen ? qo_str_index(h->chosen, h->names) : find_named(b, h, column);
  if (array < 0 && h->chosen)
    return qo_fail(b->error, "%s: has no array '%s', but %s", h->path, h->chosen,
                   list_names(b->arena, h->names));
  if (array < 0 && h->names[1])
    return qo_fail(b->error,
                   "%s: holds the arrays %s, but stands for argument %" PRId64 " alone; choose one "
                   "as in %s:%s, or save samples as one array with numpy.stack",
                   h->path, list_names(b->arena, h->names), column->index, h->path, h->names[0]);
  return take(b, h, QO_MAX(array, 0), column);
}

// A name that two arguments share, such as a location's, tells nothing.
static bool match_names(const binding *b, const holder *h, int64_t *out_arrays, bool *is_used) {
  const qo_columns *columns = b->columns;
  bool has_match = false;
  for (int64_t i = 0; i < columns->count; ++i) {
    out_arrays[i] = columns->at[i].name ? -1 : find_named(b, h, &columns->at[i]);
    if (out_arrays[i] < 0) continue;
    if (is_used[out_arrays[i]]) return false;
    is_used[out_arrays[i]] = has_match = true;
  }
  return has_match;
}

// For a path that may stand for up to `room` of the arguments that have no array yet. Once one name
// matches, an array of another name is taken for something else, such as labels.
static bool bind_several(binding *b, const holder *h, int64_t room) {
  qo_columns *columns = b->columns;
  int64_t count = count_names(h->names), *named = QO_NEW(b->arena, int64_t, columns->count);
  bool goes_by_name = match_names(b, h, named, QO_NEW(b->arena, bool, count));
  if (!goes_by_name && count > room)
    return qo_fail(b->error,
                   "%s: holds the arrays %s, which are too many for the %" PRId64 " arguments of "
                   "@%s that it can stand for, and have none of their names",
                   h->path, list_names(b->arena, h->names), room, qo_symbol_name(b->func));

  QO_LIST(int64_t) order = {0};
  bool *is_ordered = QO_NEW(b->arena, bool, count);
  for (int64_t array; (array = find_positional(b->arena, h, order.count)) >= 0;) {
    QO_PUSH(b->arena, &order, array);
    is_ordered[array] = true;
  }
  // A folder has no order but that of its names.
  for (int64_t array = 0; h->archive && !goes_by_name && array < count; ++array)
    if (!is_ordered[array]) QO_PUSH(b->arena, &order, array);

  for (int64_t i = 0, next = 0; i < columns->count; ++i) {
    int64_t array = goes_by_name ? named[i] : -1;
    if (array < 0 && !columns->at[i].name && next < order.count) array = order.at[next++];
    if (array >= 0 && !take(b, h, array, &columns->at[i])) return false;
  }
  return true;
}

// Whether its files are named as an archive's arrays would be, rather than as samples.
static bool has_files_for_arguments(const binding *b, const holder *h) {
  for (int64_t i = 0; i < b->columns->count; ++i)
    if (!b->columns->at[i].name && find_named(b, h, &b->columns->at[i]) >= 0) return true;
  return count_names(h->names) == b->columns->count - b->columns->first_given &&
         find_positional(b->arena, h, 0) >= 0;
}

//===--- All paths ----------------------------------------------------------------------------===//

static bool bind_path(binding *b, holder *h, qo_column *next, int64_t room) {
  if (h->files && room > 1 && has_files_for_arguments(b, h)) return bind_several(b, h, room);
  if (h->files) return qo_column_take_files(b->arena, next, h->path, h->files, b->error);

  FILE *stream = qo_stream_open(h->path, b->error);
  if (!stream) return false;
  if (!qo_is_npz(stream))
    return qo_column_take_array(b->arena, next, qo_npy_open_stream(stream, h->path, b->error),
                                b->error);
  h->archive = qo_npz_open(stream, h->path, b->error);
  if (!h->archive) return false;
  QO_PUSH(b->arena, &b->columns->archives, h->archive);
  h->names = qo_npz_names(h->archive);
  return room > 1 && !h->chosen ? bind_several(b, h, room) : bind_one(b, h, next);
}

// The first that has no array, or NULL.
static qo_column *next_column(const qo_columns *columns, int64_t *out_count) {
  qo_column *first = NULL;
  *out_count = 0;
  for (int64_t i = columns->count - 1; i >= 0; --i) {
    if (columns->at[i].name) continue;
    first = &columns->at[i];
    ++*out_count;
  }
  return first;
}

static bool fail_for_count(const binding *b, int64_t path_count) {
  int64_t count = b->columns->count;
  return qo_fail(b->error,
                 "@%s has %" PRId64 " argument%s, but got %" PRId64 " input file%s; its type is %s",
                 qo_symbol_name(b->func), count, count == 1 ? "" : "s", path_count,
                 path_count == 1 ? "" : "s", qo_type_text(qo_func_type(b->func)));
}

static bool fail_for_missing(const binding *b, const holder *h, const qo_column *column) {
  const char *name = b->argument_names[column->index][0];
  return qo_fail(b->error, "%s: holds %s, and no array for argument %" PRId64 "%s of @%s", h->path,
                 list_names(b->arena, h->names), column->index,
                 name ? qo_arena_printf(b->arena, " ('%s')", name) : "", qo_symbol_name(b->func));
}

static bool bind_paths(binding *b, const qo_dataset_source *source) {
  qo_run_files *run = qo_context_files(qo_context(b->func));
  holder h = {0};
  int64_t unbound;
  for (int64_t i = 0; i < source->path_count; ++i) {
    qo_column *next = next_column(b->columns, &unbound);
    int64_t room = unbound - (source->path_count - 1 - i);
    if (room < 1) return fail_for_count(b, source->path_count);
    if (!look_up(run, b->arena, source->paths[i], &h, b->error) || !bind_path(b, &h, next, room))
      return false;
  }
  const qo_column *missing = next_column(b->columns, &unbound);
  if (!missing || source->fills_randomly) return true;
  return h.names ? fail_for_missing(b, &h, missing) : fail_for_count(b, source->path_count);
}

bool qo_columns_open(MlirOperation func, const qo_dataset_source *source, qo_columns *out_columns,
                     qo_error *error) {
  MlirType type = qo_func_type(func);
  qo_columns *columns = out_columns;
  *columns = (qo_columns){.count = mlirFunctionTypeGetNumInputs(type)};
  qo_arena *arena = &columns->arena;
  columns->at = QO_NEW(arena, qo_column, columns->count);
  binding b = {func, columns, arena, QO_NEW(arena, const char *const *, columns->count), error};
  for (int64_t i = 0; i < columns->count; ++i) {
    columns->at[i] = (qo_column){.type = mlirFunctionTypeGetInput(type, i), .index = i};
    b.argument_names[i] = qo_argument_names(arena, func, i);
  }
  if (qo_takes_platform_index(func) && source->path_count < columns->count)
    columns->at[columns->first_given++].name = "the platform index";
  return bind_paths(&b, source);
}

void qo_columns_close(qo_columns *columns) {
  for (int64_t i = 0; i < columns->count; ++i) qo_column_close(&columns->at[i]);
  for (int64_t i = 0; i < columns->archives.count; ++i) qo_npz_close(columns->archives.at[i]);
  qo_arena_clear(&columns->arena);
}
