#include "lib/support/run_files.h"

#include "lib/support/file.h"
#include "lib/support/output.h"

#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
  const char *path, *role;
} use;

// All that the run does with one file.
typedef struct {
  const char *identity;
  use input, other_input; // The first, and one in another role.
  use written;
  qo_output *output;
} claim;

typedef struct {
  int descriptor;
  struct stat status;
} folder_lock;

struct qo_run_files {
  pthread_mutex_t mutex;
  atomic_int parts; // That have begun within the run, and not ended.
  qo_arena arena;
  void *claims; // A tree of search.h.
  QO_LIST(qo_output *) outputs;
  QO_LIST(folder_lock) locks;
  qo_paths made_folders; // And not yet committed.
};

qo_run_files *qo_run_files_begin(qo_run_files *outer) {
  if (outer) {
    ++outer->parts;
    return outer;
  }
  qo_run_files *files = qo_alloc(1, sizeof *files);
  pthread_mutex_init(&files->mutex, NULL);
  return files;
}

static void leave_in_arena(void *memory QO_UNUSED) {}

void qo_run_files_end(qo_run_files *files) {
  if (!files || files->parts-- > 0) return;
  for (int64_t i = 0; i < files->outputs.count; ++i) {
    qo_output_clean_up(files->outputs.at[i]);
    qo_arena_clear(&files->outputs.at[i]->arena);
  }
  for (int64_t i = files->made_folders.count - 1; i >= 0; --i) rmdir(files->made_folders.at[i]);
  for (int64_t i = 0; i < files->locks.count; ++i) close(files->locks.at[i].descriptor);
  tdestroy(files->claims, leave_in_arena);
  pthread_mutex_destroy(&files->mutex);
  qo_arena_clear(&files->arena);
  free(files);
}

//===--- Claims -------------------------------------------------------------------------------===//

static int compare_claims(const void *a, const void *b) {
  return strcmp(((const claim *)a)->identity, ((const claim *)b)->identity);
}

// Pipes and devices cannot be lost, so each use of one has a claim of its own.
static claim *claim_on(qo_run_files *files, const qo_place *place) {
  claim *fresh = QO_NEW(&files->arena, claim, 1);
  const char *identity = qo_place_identity(&files->arena, place);
  if (!identity) return fresh;
  fresh->identity = qo_arena_printf(&files->arena, "%s", identity);
  claim *const *found = (claim *const *)tsearch(fresh, &files->claims, compare_claims);
  return found ? *found : fresh;
}

static use copy_use(qo_run_files *files, const char *path, const char *role) {
  return (use){qo_arena_printf(&files->arena, "%s", path),
               qo_arena_printf(&files->arena, "%s", role)};
}

static bool check_uses(use written, use other, const char *verb, qo_error *error) {
  if (!written.role || !other.role || qo_str_eq(written.role, other.role)) return true;
  qo_fail(error, "will not write %s to '%s': this run %s that file", written.role, written.path,
          verb);
  if (!qo_str_eq(written.path, other.path)) qo_fail(error, "%s, '%s',", error->message, other.path);
  return qo_fail(error, "%s as %s", error->message, other.role);
}

bool qo_run_files_add_input(qo_run_files *files, const char *path, const char *role,
                            qo_error *error) {
  qo_place place = {.is_direct = true};
  int status =
      qo_str_eq(path, "-") ? fstat(STDIN_FILENO, &place.status) : stat(path, &place.status);
  if (!files || status != 0) return true;
  pthread_mutex_lock(&files->mutex);
  claim *file = claim_on(files, &place);
  if (!file->input.role)
    file->input = copy_use(files, path, role);
  else if (!file->other_input.role && !qo_str_eq(file->input.role, role))
    file->other_input = copy_use(files, path, role);
  bool ok = check_uses(file->written, (use){path, role}, "reads", error);
  pthread_mutex_unlock(&files->mutex);
  return ok;
}

// Another hard link to the file is a place of its own.
static bool has_same_place(const qo_output *earlier, const qo_output *output) {
  return earlier && qo_str_eq(earlier->place.path, output->place.path);
}

// Of two outputs to one file. Those that are written directly only follow each other.
static bool collide(const qo_output *earlier, const qo_output *output) {
  if (!earlier || (earlier->place.is_direct && output->place.is_direct)) return false;
  return earlier->place.is_direct || output->place.is_direct || has_same_place(earlier, output);
}

static bool claim_output(qo_run_files *files, qo_output *output, const char *role,
                         qo_error *error) {
  claim *file = claim_on(files, &output->place);
  if (output->is_removal) {
    if (file->input.role || has_same_place(file->output, output)) output->state = QO_OUTPUT_DONE;
    if (!file->output) file->output = output;
    return true;
  }
  use written = copy_use(files, output->path, role);
  if (!check_uses(written, file->input, "reads", error) ||
      !check_uses(written, file->other_input, "reads", error) ||
      (collide(file->output, output) && !check_uses(written, file->written, "writes", error)))
    return false;
  if (has_same_place(file->output, output) && file->output->state == QO_OUTPUT_CLOSED)
    qo_output_clean_up(file->output);
  file->written = written;
  file->output = output;
  return true;
}

//===--- Outputs ------------------------------------------------------------------------------===//

static qo_output *new_output(qo_run_files *files) {
  pthread_mutex_lock(&files->mutex);
  qo_output *output = QO_NEW(&files->arena, qo_output, 1);
  QO_PUSH(&files->arena, &files->outputs, output);
  pthread_mutex_unlock(&files->mutex);
  return output;
}

static bool find_place(qo_run_files *files, qo_output *output, const char *path, const char *role,
                       qo_error *error) {
  output->path = qo_arena_printf(&output->arena, "%s", path);
  if (!qo_place_find(&output->arena, path, STDOUT_FILENO, &output->place))
    return qo_fail_with_errno(error, "write", path);
  pthread_mutex_lock(&files->mutex);
  bool ok = claim_output(files, output, role, error);
  pthread_mutex_unlock(&files->mutex);
  return ok;
}

qo_output *qo_output_open(qo_run_files *files, const char *path, const char *role,
                          qo_error *error) {
  qo_output *output = new_output(files);
  return find_place(files, output, path, role, error) && qo_output_start(output, error) ? output
                                                                                        : NULL;
}

qo_output *qo_output_open_in(qo_run_files *files, const char *folder, const char *name,
                             const char *role, qo_error *error) {
  qo_output *output = new_output(files);
  output->folder_to_make = qo_arena_printf(&output->arena, "%s", *folder ? folder : ".");
  const char *path = qo_path_in(&output->arena, output->folder_to_make, name);
  bool ok = qo_check_folder_owners(folder, error) && find_place(files, output, path, role, error) &&
            qo_output_start(output, error);
  return ok ? output : NULL;
}

bool qo_run_files_reserve(qo_run_files *files, const char *path, const char *role,
                          qo_error *error) {
  return find_place(files, new_output(files), path, role, error);
}

bool qo_run_files_remove(qo_run_files *files, const char *path, qo_error *error) {
  struct stat status;
  if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) return true;
  qo_output *output = new_output(files);
  output->is_removal = true;
  output->state = QO_OUTPUT_CLOSED;
  return find_place(files, output, path, "", error);
}

const char *qo_run_files_latest(qo_run_files *files, qo_arena *arena, const char *path) {
  qo_place place;
  if (!qo_place_find(arena, path, STDIN_FILENO, &place)) return path;
  pthread_mutex_lock(&files->mutex);
  const qo_output *output = claim_on(files, &place)->output;
  if (output && output->state == QO_OUTPUT_CLOSED && !output->is_removal)
    path = qo_output_contents(arena, output);
  pthread_mutex_unlock(&files->mutex);
  return path;
}

//===--- Locks --------------------------------------------------------------------------------===//

// Where the file system has no locks, the run goes on without.
static void lock_folder(qo_run_files *files, const char *folder, int kind) {
  folder_lock lock = {.descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (lock.descriptor < 0) return;
  bool is_new = fstat(lock.descriptor, &lock.status) == 0;
  for (int64_t i = 0; i < files->locks.count; ++i) {
    const struct stat *held = &files->locks.at[i].status;
    if (held->st_dev == lock.status.st_dev && held->st_ino == lock.status.st_ino) is_new = false;
  }
  if (is_new && flock(lock.descriptor, kind) == 0)
    QO_PUSH(&files->arena, &files->locks, lock);
  else
    close(lock.descriptor);
}

void qo_run_files_lock_to_read(qo_run_files *files, const char *folder) {
  pthread_mutex_lock(&files->mutex);
  lock_folder(files, folder, LOCK_SH);
  pthread_mutex_unlock(&files->mutex);
}

// Another user may have made the folder in the meantime, so its owners are checked afterwards.
static bool make_folder(qo_run_files *files, const char *folder, const qo_place *entry,
                        qo_error *error) {
  return qo_make_folders(&files->arena, entry->folder, &files->made_folders, error) &&
         qo_check_folder_owners(folder, error);
}

bool qo_run_files_lock_to_write(qo_run_files *files, const char *folder, qo_error *error) {
  pthread_mutex_lock(&files->mutex);
  qo_place itself;
  bool ok = qo_place_find(&files->arena, qo_path_in(&files->arena, folder, "."), -1, &itself)
                ? make_folder(files, folder, &itself, error)
                : qo_fail_with_errno(error, "write into", folder);
  if (ok) lock_folder(files, itself.folder, LOCK_EX);
  pthread_mutex_unlock(&files->mutex);
  return ok;
}

//===--- The commit ---------------------------------------------------------------------------===//

static bool move_all_in(qo_run_files *files, qo_error *error) {
  for (int64_t i = 0; i < files->outputs.count; ++i) {
    qo_output *output = files->outputs.at[i];
    if (output->state != QO_OUTPUT_CLOSED) continue;
    const char *folder = output->folder_to_make;
    if (folder && !make_folder(files, folder, &output->place, error)) return false;
    if (!qo_output_prepare(output, error)) return false;
  }
  for (int64_t i = 0; i < files->outputs.count; ++i) {
    qo_output *output = files->outputs.at[i];
    if (output->state != QO_OUTPUT_CLOSED || qo_output_move_in(output, error)) continue;
    while (i > 0) qo_output_move_back(files->outputs.at[--i]);
    return false;
  }
  return true;
}

bool qo_run_files_commit(qo_run_files *files, qo_error *error) {
  if (files->parts > 0) return true;
  // A ctrl-c waits until all outputs are in place.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  bool ok = move_all_in(files, error);
  for (int64_t i = 0; i < files->outputs.count; ++i) {
    qo_output *output = files->outputs.at[i];
    bool was_removed = ok && output->is_removal && output->state == QO_OUTPUT_EXCHANGED;
    qo_output_clean_up(output);
    if (was_removed) rmdir(output->place.folder);
  }
  if (ok) files->made_folders.count = 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return ok;
}
