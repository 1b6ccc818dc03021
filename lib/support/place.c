#include "lib/support/place.h"

#include "lib/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; // As in Linux.

static const char *parent_of(qo_arena *arena, const char *path) {
  return dirname(qo_arena_printf(arena, "%s", path));
}

static const char *name_of(qo_arena *arena, const char *path) {
  return basename(qo_arena_printf(arena, "%s", path));
}

static const char *real_path(qo_arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? qo_arena_printf(arena, "%s", resolved) : NULL;
}

// The real path that `path` will have once its missing folders are made.
static const char *real_folder(qo_arena *arena, const char *path) {
  const char *real = real_path(arena, path);
  if (real || errno != ENOENT || qo_str_eq(path, ".")) return real;
  const char *parent = real_folder(arena, parent_of(arena, path)), *name = name_of(arena, path);
  if (!parent || qo_str_eq(name, ".")) return parent;
  if (qo_str_eq(name, "..")) return parent_of(arena, parent);
  const char *whole = qo_path_in(arena, parent, name);
  real = real_path(arena, whole);
  return real ? real : whole;
}

static bool find_descriptor(int descriptor, qo_place *out_place) {
  *out_place = (qo_place){.descriptor = descriptor, .is_direct = true};
  return fstat(descriptor, &out_place->status) == 0;
}

// The links in /proc stand for open files, whatever has become of their names.
static bool find_in_proc(qo_arena *arena, const char *name, qo_place *place) {
  place->is_direct = true;
  if (stat(place->path, &place->status) != 0) return false;
  if (!qo_str_eq(place->folder, real_path(arena, "/proc/self/fd"))) return true;
  int descriptor = (int)strtol(name, NULL, 10);
  if (!(fcntl(descriptor, F_GETFD) & FD_CLOEXEC)) return find_descriptor(descriptor, place);
  errno = EBADF; // It was not inherited, so it is one of the run's own files.
  return false;
}

static bool is_in_proc(const char *folder) {
  struct statfs system;
  return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

bool qo_place_find(qo_arena *arena, const char *path, int standard, qo_place *out_place) {
  if (qo_str_eq(path, "-")) return find_descriptor(standard, out_place);
  // The system has its own reasons not to follow a link.
  if (access(path, F_OK) != 0 && (errno != ENOENT || !*path)) return false;
  for (int links = 0; links <= MAX_LINKS; ++links) {
    qo_place *place = out_place;
    const char *name = name_of(arena, path);
    *place = (qo_place){.folder = real_folder(arena, parent_of(arena, path)), .descriptor = -1};
    if (!place->folder) return false;
    place->path = qo_path_in(arena, place->folder, name);
    if (is_in_proc(place->folder)) return find_in_proc(arena, name, place);
    if (lstat(place->path, &place->status) != 0) {
      place->is_direct = qo_str_ends_with(path, "/");
      return errno == ENOENT;
    }
    if (!S_ISLNK(place->status.st_mode)) {
      place->is_direct = !S_ISREG(place->status.st_mode);
      return true;
    }
    char target[PATH_MAX] = "";
    if (readlink(place->path, target, sizeof target - 1) < 0) return false;
    path = qo_arena_printf(arena, "%s/%s", *target == '/' ? "" : place->folder, target);
  }
  errno = ELOOP;
  return false;
}

const char *qo_place_identity(qo_arena *arena, const qo_place *place) {
  if (!S_ISREG(place->status.st_mode)) return place->is_direct ? NULL : place->path;
  return qo_arena_printf(arena, "%jx:%jx", (uintmax_t)place->status.st_dev,
                         (uintmax_t)place->status.st_ino);
}

const char *qo_existing_part(qo_arena *arena, const char *path) {
  while (qo_is_missing(path)) path = parent_of(arena, path);
  return path;
}

bool qo_is_shared_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && status.st_mode & S_IWOTH;
}

static bool check_owner(qo_arena *arena, const char *path, qo_error *error) {
  struct stat status;
  if (lstat(path, &status) != 0 || status.st_uid == geteuid() || status.st_uid == 0 ||
      qo_str_index(name_of(arena, path), QO_NAMES(".", "..")) >= 0 ||
      !qo_is_shared_folder(parent_of(arena, path)))
    return true;
  return qo_fail(error,
                 "will not write into '%s': it belongs to another user, in a place where anyone "
                 "could have made it",
                 path);
}

static bool ends_a_part(const char *path, size_t length) {
  return !path[length] || path[length] == '/';
}

bool qo_check_folder_owners(const char *folder, qo_error *error) {
  QO_SCRATCH(arena);
  for (size_t length = 1; folder[length - 1]; ++length)
    if (ends_a_part(folder, length) &&
        !check_owner(&arena, qo_arena_copy(&arena, folder, length), error))
      return false;
  return true;
}

bool qo_make_folders(qo_arena *arena, const char *folder, qo_paths *made, qo_error *error) {
  if (qo_is_folder(folder)) return true;
  const char *parent = parent_of(arena, folder);
  if (!qo_make_folders(arena, parent, made, error)) return false;
  if (mkdir(folder, qo_is_shared_folder(parent) ? 0700 : 0777) == 0) {
    QO_PUSH(arena, made, folder);
    return true;
  }
  return (errno == EEXIST && qo_is_folder(folder)) || qo_fail_with_errno(error, "create", folder);
}
