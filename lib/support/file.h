// Reading whole files, and replacing files so that a failed or killed run loses nothing.
// The path "-" is standard input or standard output. Error messages name the path.
#ifndef QO_LIB_SUPPORT_FILE_H
#define QO_LIB_SUPPORT_FILE_H

#include "quant-opt/support.h"

#include <stdio.h>

typedef struct {
  char *bytes; // Followed by a NUL. Writable unless it is mapped.
  size_t size;
  bool is_mapped;
} qo_file_contents;

// The caller releases *out_contents, which is empty on failure.
bool qo_file_read(const char *path, qo_file_contents *out_contents, qo_error *error);
// The same, but maps a large file into memory instead.
bool qo_file_map(const char *path, qo_file_contents *out_contents, qo_error *error);
// Says that this part is not needed soon. If it is mapped, it then takes no memory until it is
// read.
void qo_file_evict(const qo_file_contents *contents, const char *start, size_t length);
void qo_file_release(qo_file_contents *contents);

// The length of the UTF-8 byte-order mark that a text starts with, or 0.
size_t qo_byte_order_mark_length(const char *bytes, size_t size);
// Judged by its byte-order mark.
bool qo_is_utf16(const char *bytes, size_t size);

// The path of an entry of `folder`, which may be empty. Slashes in `name` become underscores, so a
// name that comes from a model cannot lead into another folder.
const char *qo_path_in(qo_arena *arena, const char *folder, const char *name);

// False for "-", for folders, pipes and devices, and for what does not exist.
bool qo_is_regular_file(const char *path);

// Creates `path` and its missing parents.
bool qo_make_directories(const char *path, qo_error *error);

// A file that takes the place of its path only when it is committed. Devices and pipes cannot be
// replaced, and are written directly.
typedef struct qo_output qo_output;

// NULL on failure. The caller ends the output with one commit or one discard.
qo_output *qo_output_open(const char *path, qo_error *error);
// Borrowed. Write errors need no check here: the commit reports them.
FILE *qo_output_stream(qo_output *output);
const char *qo_output_path(const qo_output *output);
// Fails if a write has, so that a long job need not run on after the disk is full.
bool qo_output_check(qo_output *output, qo_error *error);
// For a process with more outputs than it may have open files. A paused output may have given up
// its stream: resume it before any other call but a discard.
bool qo_output_pause(qo_output *output, qo_error *error);
bool qo_output_resume(qo_output *output, qo_error *error);
// Frees `output`. On failure the path keeps its old contents.
bool qo_output_commit(qo_output *output, qo_error *error);
// Frees `output`, which may be NULL, and leaves the path as it was.
void qo_output_discard(qo_output *output);

// Opens, writes and commits.
bool qo_file_write(const char *path, const void *bytes, size_t size, qo_error *error);

// For a tool's main: a closed pipe or a full quota then fails a write, instead of ending the
// process.
void qo_ignore_write_signals(void);
// Fails if anything that was printed did not arrive. A tool that prints ends with it.
bool qo_flush_stdout(qo_error *error);

#endif
