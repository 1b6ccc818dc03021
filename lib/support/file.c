#include "lib/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool qo_fail_with_errno(qo_error *error, const char *verb, const char *path) {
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
  if (descriptor < 0) return qo_fail_with_errno(error, "read", path);
  bool ok = read_to_end(descriptor, out_contents) || qo_fail_with_errno(error, "read", path);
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
  if (descriptor < 0) return qo_fail_with_errno(error, "read", path);
  // The file goes on top of zeros, so that a NUL follows it even if it fills its last page.
  size_t size = (size_t)status.st_size;
  char *bytes = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes != MAP_FAILED) *out_contents = (qo_file_contents){bytes, size, true};
  bool ok = (bytes != MAP_FAILED &&
             mmap(bytes, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED) ||
            qo_fail_with_errno(error, "read", path);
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

FILE *qo_stream_open(const char *path, qo_error *error) {
  FILE *stream = fopen(qo_str_eq(path, "-") ? "/dev/stdin" : path, "rbe");
  if (!stream) qo_fail_with_errno(error, "read", path);
  return stream;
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

bool qo_is_folder(const char *path) {
  struct stat status;
  return !qo_str_eq(path, "-") && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool qo_is_missing(const char *path) { return access(path, F_OK) != 0 && errno == ENOENT; }

const char *qo_temporary_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

static FILE *temporary_file(qo_error *error) {
  QO_SCRATCH(arena);
  char *path = qo_arena_printf(&arena, "%s/quant-opt-XXXXXX", qo_temporary_folder());
  int descriptor = mkostemp(path, O_CLOEXEC);
  FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
  if (!stream) qo_fail_with_errno(error, "create a temporary file in", qo_temporary_folder());
  if (descriptor >= 0) unlink(path);
  if (descriptor >= 0 && !stream) close(descriptor);
  return stream;
}

FILE *qo_copy_to_temporary_file(FILE *stream, int64_t enough, qo_error *error) {
  FILE *copy = temporary_file(error);
  if (!copy) return NULL;
  char bytes[1 << 16];
  for (int64_t size = 0; size <= enough && !feof(stream) && !ferror(stream) && !ferror(copy);)
    size += (int64_t)fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, stream), copy);
  if (ferror(stream))
    qo_fail(error, "%s", strerror(errno));
  else if (ferror(copy) || fseeko(copy, 0, SEEK_SET) != 0)
    qo_fail(error, "cannot write a temporary file in '%s': %s; TMPDIR names another folder",
            qo_temporary_folder(), strerror(errno));
  else
    return copy;
  fclose(copy);
  return NULL;
}

bool qo_flush_stdout(qo_error *error) {
  return (fflush(stdout) == 0 && !ferror(stdout)) ||
         qo_fail(error, "cannot write to standard output: %s", strerror(errno));
}
