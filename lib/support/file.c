#include "lib/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(qo_error *error, const char *verb, const char *path) {
  return qo_fail(error, "cannot %s '%s': %s", verb, path, strerror(errno));
}

static bool read_to_end(int descriptor, qo_file_contents *contents) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return false;
  // One byte for the NUL, and one so that the read that meets the end has room.
  size_t capacity = S_ISREG(status.st_mode) ? (size_t)status.st_size + 2 : (size_t)1 << 16;
  for (;; capacity *= 2) {
    char *larger = realloc(contents->bytes, capacity);
    if (!larger) return false;
    contents->bytes = larger;
    while (contents->size + 1 < capacity) {
      ssize_t count = read(descriptor, larger + contents->size, capacity - contents->size - 1);
      if (count < 0) return false;
      contents->size += (size_t)count;
      larger[contents->size] = '\0';
      if (count == 0) return true;
    }
  }
}

bool qo_file_read(const char *path, qo_file_contents *out_contents, qo_error *error) {
  *out_contents = (qo_file_contents){0};
  int descriptor = qo_str_eq(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return fail_with_errno(error, "read", path);
  bool ok = read_to_end(descriptor, out_contents) || fail_with_errno(error, "read", path);
  close(descriptor);
  if (!ok) qo_file_release(out_contents);
  return ok;
}

bool qo_file_map(const char *path, qo_file_contents *out_contents, qo_error *error) {
  struct stat status;
  if (!qo_is_regular_file(path) || stat(path, &status) != 0 || status.st_size < 1 << 20)
    return qo_file_read(path, out_contents, error);
  *out_contents = (qo_file_contents){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return fail_with_errno(error, "read", path);
  // The file goes on top of zeros, so that a NUL follows it even if it fills its last page.
  size_t size = (size_t)status.st_size;
  char *bytes = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes != MAP_FAILED) *out_contents = (qo_file_contents){bytes, size, true};
  bool ok = (bytes != MAP_FAILED &&
             mmap(bytes, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED) ||
            fail_with_errno(error, "read", path);
  close(descriptor);
  if (!ok) qo_file_release(out_contents);
  return ok;
}

void qo_file_evict(const qo_file_contents *contents, const char *start, size_t length) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE), offset = (size_t)(start - contents->bytes);
  size_t first = offset / page * page, end = (offset + length) / page * page;
  if (contents->is_mapped && end > first)
    madvise(contents->bytes + first, end - first, MADV_DONTNEED);
}

void qo_file_release(qo_file_contents *contents) {
  if (contents->is_mapped)
    munmap(contents->bytes, contents->size + 1);
  else
    free(contents->bytes);
  *contents = (qo_file_contents){0};
}

size_t qo_byte_order_mark_length(const char *bytes, size_t size) {
  return size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool qo_is_utf16(const char *bytes, size_t size) {
  return size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
}

const char *qo_path_in(qo_arena *arena, const char *folder, const char *name) {
  const char *separator = !*folder || qo_str_ends_with(folder, "/") ? "" : "/";
  char *path = qo_arena_printf(arena, "%s%s%s", folder, separator, name);
  for (char *slash = path + strlen(path) - strlen(name); (slash = strchr(slash, '/'));)
    *slash = '_';
  return path;
}

bool qo_is_regular_file(const char *path) {
  struct stat status;
  return !qo_str_eq(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool qo_make_directories(const char *path, qo_error *error) {
  qo_arena arena = {0};
  bool ok = true;
  for (size_t length = 1; ok && path[length - 1]; ++length) {
    if (path[length] && path[length] != '/') continue;
    const char *prefix = qo_arena_copy(&arena, path, length);
    ok = mkdir(prefix, 0777) == 0 || errno == EEXIST || fail_with_errno(error, "create", prefix);
  }
  qo_arena_clear(&arena);
  return ok;
}

struct qo_output {
  FILE *stream;
  const char *path;      // As the user wrote it.
  const char *target;    // With symbolic links resolved. NULL when the path itself is written.
  const char *folder;    // Of the target, because a rename cannot cross file systems.
  const char *temporary; // NULL while the file has no name, so that a killed run leaves nothing.
  qo_arena arena;
};

static const char *temporary_name(qo_output *output, int attempt) {
  // The address tells the outputs of one process apart.
  return qo_arena_printf(&output->arena, "%s.quant-opt-%d-%p-%d.tmp", output->folder, getpid(),
                         (void *)output, attempt);
}

static int create_file(qo_output *output) {
  bool can_be_named = access("/proc/self/fd", X_OK) == 0;
  int file = can_be_named ? open(output->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
  // Not every file system has files without names.
  for (int attempt = 0; file < 0 && (attempt == 0 || errno == EEXIST); ++attempt) {
    const char *name = temporary_name(output, attempt);
    file = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (file >= 0) output->temporary = name;
  }
  return file;
}

static bool give_name(qo_output *output) {
  if (!output->target || output->temporary) return true;
  const char *file = qo_arena_printf(&output->arena, "/proc/self/fd/%d", fileno(output->stream));
  for (int attempt = 0; !output->temporary && (attempt == 0 || errno == EEXIST); ++attempt) {
    const char *name = temporary_name(output, attempt);
    if (linkat(AT_FDCWD, file, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0) output->temporary = name;
  }
  return output->temporary;
}

static FILE *open_temporary(qo_output *output, const struct stat *replaced) {
  char *resolved = realpath(output->path, NULL);
  const char *target = qo_arena_printf(&output->arena, "%s", resolved ? resolved : output->path);
  free(resolved);
  const char *slash = strrchr(target, '/');
  output->target = target;
  output->folder =
      slash ? qo_arena_copy(&output->arena, target, (size_t)(slash - target + 1)) : "./";
  int file = create_file(output);
  if (file < 0) return NULL;
  if (replaced) fchmod(file, replaced->st_mode & 0777);
  FILE *stream = fdopen(file, "wb");
  if (!stream) close(file);
  return stream;
}

qo_output *qo_output_open(const char *path, qo_error *error) {
  qo_output *output = qo_alloc(1, sizeof *output);
  output->path = qo_arena_printf(&output->arena, "%s", path);
  struct stat status;
  if (qo_str_eq(path, "-"))
    output->stream = stdout;
  else if (stat(path, &status) != 0)
    output->stream = open_temporary(output, NULL);
  else if (!S_ISREG(status.st_mode))
    output->stream = fopen(path, "wbe");
  else if (access(path, W_OK) == 0)
    output->stream = open_temporary(output, &status);
  if (output->stream) return output;
  fail_with_errno(error, "write", path);
  qo_output_discard(output);
  return NULL;
}

FILE *qo_output_stream(qo_output *output) { return output->stream; }

static bool close_stream(qo_output *output) {
  FILE *stream = output->stream;
  output->stream = NULL;
  bool ok = fflush(stream) == 0 && !ferror(stream);
  return (stream == stdout || fclose(stream) == 0) && ok;
}

const char *qo_output_path(const qo_output *output) { return output->path; }

bool qo_output_check(qo_output *output, qo_error *error) {
  return !ferror(output->stream) || fail_with_errno(error, "write", output->path);
}

bool qo_output_pause(qo_output *output, qo_error *error) {
  // Descriptors are handed out lowest first, so a low one means that few files are open.
  long few_files = QO_MIN(sysconf(_SC_OPEN_MAX) / 2, 1000);
  if (!output->target || fileno(output->stream) < few_files) return qo_output_check(output, error);
  return (give_name(output) && close_stream(output)) ||
         fail_with_errno(error, "write", output->path);
}

bool qo_output_resume(qo_output *output, qo_error *error) {
  if (output->stream) return true;
  output->stream = fopen(output->temporary, "r+be");
  return (output->stream && fseeko(output->stream, 0, SEEK_END) == 0) ||
         fail_with_errno(error, "write", output->path);
}

bool qo_output_commit(qo_output *output, qo_error *error) {
  bool ok = give_name(output) && close_stream(output) &&
            (!output->temporary || !rename(output->temporary, output->target));
  if (ok)
    output->temporary = NULL;
  else
    fail_with_errno(error, "write", output->path);
  qo_output_discard(output);
  return ok;
}

void qo_output_discard(qo_output *output) {
  if (!output) return;
  if (output->stream) close_stream(output);
  if (output->temporary) unlink(output->temporary);
  qo_arena_clear(&output->arena);
  free(output);
}

bool qo_file_write(const char *path, const void *bytes, size_t size, qo_error *error) {
  qo_output *output = qo_output_open(path, error);
  if (!output) return false;
  if (size) fwrite(bytes, 1, size, output->stream);
  return qo_output_commit(output, error);
}

void qo_ignore_write_signals(void) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

bool qo_flush_stdout(qo_error *error) {
  return (fflush(stdout) == 0 && !ferror(stdout)) ||
         qo_fail(error, "cannot write to standard output: %s", strerror(errno));
}
