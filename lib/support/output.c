#include "lib/support/output.h"

#include "lib/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool fail_to_write(const qo_output *output, qo_error *error) {
  return qo_fail_with_errno(error, output->is_removal ? "delete" : "write", output->path);
}

//===--- The temporary file -------------------------------------------------------------------===//

// As near to its place as can be, because a rename cannot cross file systems.
static const char *temporary_folder(qo_output *output) {
  const char *folder = output->place.folder;
  return output->folder_to_make ? qo_existing_part(&output->arena, folder) : folder;
}

static const char *temporary_name(qo_output *output, int attempt) {
  // The address tells the outputs of one process apart.
  return qo_arena_printf(&output->arena, "%s/.quant-opt-%d-%p-%d.tmp", temporary_folder(output),
                         getpid(), (void *)output, attempt);
}

static int create_temporary(qo_output *output) {
  const char *folder = temporary_folder(output);
  bool waits_in_public = !qo_str_eq(folder, output->place.folder) && qo_is_shared_folder(folder);
  mode_t mode = waits_in_public ? 0600 : 0666;
  bool can_be_named = access("/proc/self/fd", X_OK) == 0;
  int file = can_be_named ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
  // Not every file system has files without names.
  for (int attempt = 0; file < 0 && (attempt == 0 || errno == EEXIST); ++attempt) {
    const char *name = temporary_name(output, attempt);
    file = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    if (file >= 0) output->temporary = name;
  }
  if (file >= 0 && output->place.status.st_mode) fchmod(file, output->place.status.st_mode & 0777);
  return file;
}

const char *qo_output_contents(qo_arena *arena, const qo_output *output) {
  return output->temporary ? output->temporary
                           : qo_arena_printf(arena, "/proc/self/fd/%d", fileno(output->stream));
}

static bool give_name(qo_output *output) {
  const char *file = qo_output_contents(&output->arena, output);
  for (int attempt = 0; !output->temporary && (attempt == 0 || errno == EEXIST); ++attempt) {
    const char *name = temporary_name(output, attempt);
    if (linkat(AT_FDCWD, file, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0) output->temporary = name;
  }
  return output->temporary;
}

//===--- Writing ------------------------------------------------------------------------------===//

static int open_file(qo_output *output) {
  const qo_place *place = &output->place;
  // A copy shares the descriptor's position with whoever else writes to it.
  if (place->descriptor >= 0) return fcntl(place->descriptor, F_DUPFD_CLOEXEC, 0);
  if (place->is_direct) return open(place->path, O_WRONLY | O_APPEND | O_CLOEXEC);
  return !place->status.st_mode || access(place->path, W_OK) == 0 ? create_temporary(output) : -1;
}

bool qo_output_start(qo_output *output, qo_error *error) {
  if (output->place.descriptor == STDOUT_FILENO) {
    output->stream = stdout;
    return true;
  }
  int file = open_file(output);
  output->stream = file < 0 ? NULL : fdopen(file, "wb");
  if (output->stream) return true;
  fail_to_write(output, error);
  if (file >= 0) close(file);
  return false;
}

static bool flush(FILE *stream) { return fflush(stream) == 0 && !ferror(stream); }

static bool close_stream(qo_output *output) {
  FILE *stream = output->stream;
  if (!stream) return true;
  output->stream = NULL;
  bool ok = flush(stream);
  return (stream == stdout || fclose(stream) == 0) && ok;
}

const char *qo_output_path(const qo_output *output) { return output->path; }

FILE *qo_output_stream(qo_output *output) { return output->stream; }

bool qo_output_check(qo_output *output, qo_error *error) {
  return !ferror(output->stream) || fail_to_write(output, error);
}

// The disk then works while the run goes on, and the final sync has little left to wait for.
static void start_writing_back(qo_output *output) {
  enum { PIECE = 1 << 19 };
  off_t end = ftello(output->stream) / PIECE * PIECE;
  if (output->place.is_direct || end <= output->written_back) return;
  sync_file_range(fileno(output->stream), output->written_back, end - output->written_back,
                  SYNC_FILE_RANGE_WRITE);
  output->written_back = end;
}

bool qo_output_pause(qo_output *output, qo_error *error) {
  start_writing_back(output);
  // Descriptors are handed out lowest first, so a low one means that few files are open.
  long few_files = QO_MIN(sysconf(_SC_OPEN_MAX) / 2, 1000);
  if (output->place.is_direct || fileno(output->stream) < few_files)
    return qo_output_check(output, error);
  return (give_name(output) && close_stream(output)) || fail_to_write(output, error);
}

bool qo_output_resume(qo_output *output, qo_error *error) {
  if (output->stream) return true;
  output->stream = fopen(output->temporary, "r+be");
  return (output->stream && fseeko(output->stream, 0, SEEK_END) == 0) ||
         fail_to_write(output, error);
}

bool qo_output_close(qo_output *output, qo_error *error) {
  if (output->place.is_direct) {
    output->state = QO_OUTPUT_DONE;
    return close_stream(output) || fail_to_write(output, error);
  }
  if (!qo_output_resume(output, error)) return false;
  // EINVAL is from a file system that cannot sync.
  if (!flush(output->stream) || (fsync(fileno(output->stream)) != 0 && errno != EINVAL))
    return fail_to_write(output, error);
  if (!qo_output_pause(output, error)) return false;
  output->state = QO_OUTPUT_CLOSED;
  return true;
}

bool qo_output_fill(qo_output *output, const void *bytes, size_t size, qo_error *error) {
  if (!output) return false;
  if (size) fwrite(bytes, 1, size, output->stream);
  return qo_output_close(output, error);
}

//===--- Taking its place ---------------------------------------------------------------------===//

bool qo_output_prepare(qo_output *output, qo_error *error) {
  return output->is_removal || (give_name(output) && close_stream(output)) ||
         fail_to_write(output, error);
}

static bool exchange(const qo_output *output) {
  return renameat2(AT_FDCWD, output->temporary, AT_FDCWD, output->place.path, RENAME_EXCHANGE) == 0;
}

static bool move_aside(qo_output *output, qo_error *error) {
  const char *name = temporary_name(output, 0);
  if (rename(output->place.path, name) != 0) return fail_to_write(output, error);
  output->temporary = name;
  output->state = QO_OUTPUT_EXCHANGED;
  return true;
}

bool qo_output_move_in(qo_output *output, qo_error *error) {
  if (output->is_removal) return move_aside(output, error);
  bool replaces = qo_is_regular_file(output->place.path);
  if (replaces && exchange(output)) {
    output->state = QO_OUTPUT_EXCHANGED;
    return true;
  }
  // Where the file system cannot exchange, there is no way back.
  if (rename(output->temporary, output->place.path) != 0) return fail_to_write(output, error);
  output->temporary = NULL;
  output->state = replaces ? QO_OUTPUT_DONE : QO_OUTPUT_ADDED;
  return true;
}

void qo_output_move_back(qo_output *output) {
  if (output->state == QO_OUTPUT_ADDED) unlink(output->place.path);
  if (output->state != QO_OUTPUT_EXCHANGED) return;
  // Should even this fail, the old contents at least stay under the temporary name.
  rename(output->temporary, output->place.path);
  output->temporary = NULL;
}

void qo_output_clean_up(qo_output *output) {
  close_stream(output);
  if (output->temporary) unlink(output->temporary);
  output->temporary = NULL;
  output->state = QO_OUTPUT_DONE;
}

bool qo_output_publish(qo_output *output, qo_error *error) {
  qo_paths made = {0};
  bool ok = qo_output_close(output, error) &&
            (output->place.is_direct ||
             (qo_make_folders(&output->arena, output->place.folder, &made, error) &&
              qo_output_prepare(output, error) && qo_output_move_in(output, error)));
  qo_output_clean_up(output);
  return ok;
}
