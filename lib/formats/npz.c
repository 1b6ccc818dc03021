#include "lib/formats/npz.h"

#include "lib/support/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

// clang-format off
#define ZIP_FUNCTIONS(F)                                                                           \
  F(fdopen) F(discard) F(get_num_entries) F(get_name) F(stat_index) F(strerror)                    \
  F(fopen_index) F(fread) F(fseek) F(ftell) F(fclose) F(file_strerror)
// clang-format on

typedef struct {
#define DECLARE(name) __typeof__(zip_##name) *(name);
  ZIP_FUNCTIONS(DECLARE)
} zip_library;

struct qo_npz {
  qo_arena arena;
  const char *path;
  zip_library zip;
  zip_t *file;
  QO_LIST(const char *) names;
  QO_LIST(zip_uint64_t) entries;
};

// At run time, so that the tools start no slower for being able to read archives.
static bool load_library(zip_library *zip, qo_error *error) {
  void *library = dlopen(QO_LIBZIP_NAME, RTLD_LAZY | RTLD_NODELETE);
  if (!library) return qo_fail(error, ".npz files need libzip: %s", dlerror());
  bool is_complete = true;
#define LOAD(name)                                                                                 \
  zip->name = dlsym(library, "zip_" #name);                                                        \
  is_complete = is_complete && zip->name;
  ZIP_FUNCTIONS(LOAD)
  dlclose(library);
  return is_complete || qo_fail(error, ".npz files need a newer libzip");
}

//===--- The archive --------------------------------------------------------------------------===//

bool qo_is_npz(FILE *stream) {
  char magic[2];
  ssize_t count = pread(fileno(stream), magic, sizeof magic, 0);
  if (count >= 0) return count == sizeof magic && memcmp(magic, "PK", sizeof magic) == 0;
  return errno == ESPIPE && ungetc(getc(stream), stream) == 'P';
}

static bool open_file(qo_npz *archive, FILE *stream, qo_error *error) {
  // The list of entries is at the end.
  bool is_pipe = ftello(stream) < 0;
  FILE *copy = is_pipe ? qo_copy_to_temporary_file(stream, INT64_MAX, error) : NULL;
  if (is_pipe && !copy) return false;
  int descriptor = fcntl(fileno(copy ? copy : stream), F_DUPFD_CLOEXEC, 0), code = 0;
  if (copy) fclose(copy);
  if (descriptor < 0) return qo_fail(error, "%s", strerror(errno));
  archive->file = archive->zip.fdopen(descriptor, 0, &code);
  if (archive->file) return true;
  close(descriptor);
  return qo_fail(error, "it is a zip archive that is truncated or damaged");
}

static bool list_arrays(qo_npz *archive, qo_error *error) {
  bool has_pickle = false;
  zip_int64_t count = archive->zip.get_num_entries(archive->file, 0);
  for (zip_int64_t i = 0; i < count; ++i) {
    const char *entry = archive->zip.get_name(archive->file, (zip_uint64_t)i, 0);
    if (!entry) return qo_fail(error, "%s", archive->zip.strerror(archive->file));
    has_pickle |= qo_str_ends_with(entry, ".pkl");
    const char *name = qo_npy_stem(&archive->arena, entry);
    if (!name) continue;
    QO_PUSH(&archive->arena, &archive->names, name);
    QO_PUSH(&archive->arena, &archive->entries, (zip_uint64_t)i);
  }
  QO_PUSH(&archive->arena, &archive->names, NULL);
  if (archive->entries.count) return true;
  return qo_fail(error, "it is a zip archive %s; save arrays with numpy.savez",
                 has_pickle ? "of pickles, as torch.save writes" : "without .npy files");
}

qo_npz *qo_npz_open(FILE *stream, const char *path, qo_error *error) {
  qo_npz *archive = qo_alloc(1, sizeof *archive);
  archive->path = qo_arena_printf(&archive->arena, "%s", path);
  bool ok = load_library(&archive->zip, error) && open_file(archive, stream, error) &&
            list_arrays(archive, error);
  fclose(stream);
  if (ok) return archive;
  qo_fail(error, "cannot read '%s': %s", path, error->message);
  qo_npz_close(archive);
  return NULL;
}

void qo_npz_close(qo_npz *archive) {
  if (!archive) return;
  if (archive->file) archive->zip.discard(archive->file);
  qo_arena_clear(&archive->arena);
  free(archive);
}

const char *const *qo_npz_names(const qo_npz *archive) { return archive->names.at; }

//===--- An array as a stream -----------------------------------------------------------------===//

typedef struct {
  qo_npz *archive;
  zip_file_t *file;
  const char *failure; // libzip's reason.
} member;

static ssize_t read_member(void *cookie, char *bytes, size_t size) {
  member *m = cookie;
  zip_int64_t count = m->archive->zip.fread(m->file, bytes, size);
  if (count >= 0) return count;
  m->failure = qo_arena_printf(&m->archive->arena, "%s", m->archive->zip.file_strerror(m->file));
  errno = EIO;
  return -1;
}

static int seek_member(void *cookie, off64_t *offset, int whence) {
  const member *m = cookie;
  if (m->archive->zip.fseek(m->file, *offset, whence) == 0) {
    *offset = m->archive->zip.ftell(m->file);
    return 0;
  }
  errno = EIO;
  return -1;
}

static int close_member(void *cookie) {
  const member *m = cookie;
  m->archive->zip.fclose(m->file);
  return 0;
}

// libzip compares the checksum once all has been read in order.
static bool check_and_rewind(FILE *stream) {
  char bytes[1 << 16];
  while (!feof(stream) && !ferror(stream))
    if (!fread(bytes, 1, sizeof bytes, stream)) break;
  return !ferror(stream) && fseeko(stream, 0, SEEK_SET) == 0;
}

// The reader copies a stream that cannot seek.
static qo_npy_reader *open_member(member *m, bool can_seek, const char *name, qo_error *error) {
  cookie_io_functions_t functions = {
      .read = read_member, .seek = can_seek ? seek_member : NULL, .close = close_member};
  FILE *stream = fopencookie(m, "r", functions);
  if (stream && (!can_seek || check_and_rewind(stream)))
    return qo_npy_open_stream(stream, name, error);
  qo_fail_with_errno(error, "read", name);
  if (stream)
    fclose(stream);
  else
    close_member(m);
  return NULL;
}

qo_npy_reader *qo_npz_open_array(qo_npz *archive, int64_t index, qo_error *error) {
  const zip_library *zip = &archive->zip;
  const char *name =
      qo_arena_printf(&archive->arena, "%s:%s", archive->path, archive->names.at[index]);
  member *m = QO_NEW(&archive->arena, member, 1);
  *m = (member){.archive = archive};
  zip_stat_t status;
  if (zip->stat_index(archive->file, archive->entries.at[index], 0, &status) == 0)
    m->file = zip->fopen_index(archive->file, archive->entries.at[index], 0);
  if (!m->file) {
    qo_fail(error, "cannot read '%s': %s", name, zip->strerror(archive->file));
    return NULL;
  }
  qo_npy_reader *reader = open_member(m, status.comp_method == ZIP_CM_STORE, name, error);
  if (!m->failure) return reader;
  qo_npy_close(reader);
  qo_fail(error, "cannot read '%s': it is damaged (%s)", name, m->failure);
  return NULL;
}
