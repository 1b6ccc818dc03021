// Reading whole files, and asking about paths; run_files.h writes them.
// The path "-" is standard input. Error messages name the path.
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

// For reading in pieces. NULL on failure. The caller closes the stream.
FILE *qo_stream_open(const char *path, qo_error *error);

// The length of the UTF-8 byte-order mark that a text starts with, or 0.
size_t qo_byte_order_mark_length(const char *bytes, size_t size);
// Judged by its byte-order mark.
bool qo_is_utf16(const char *bytes, size_t size);

// The path of an entry of `folder`, which may be empty. Slashes in `name` become underscores, so a
// name that comes from a model cannot lead into another folder.
const char *qo_path_in(qo_arena *arena, const char *folder, const char *name);

// False for "-", for folders, pipes and devices, and for what does not exist.
bool qo_is_regular_file(const char *path);
bool qo_is_folder(const char *path);
// False for a path that cannot be reached, so that reading it gives the reason.
bool qo_is_missing(const char *path);

// TMPDIR, or else /tmp.
const char *qo_temporary_folder(void);
// Reads `stream` to its end, or until it has more than `enough` bytes, into a private file in
// there. That starts at its beginning, and is gone once the caller closes it. NULL on failure.
FILE *qo_copy_to_temporary_file(FILE *stream, int64_t enough, qo_error *error);

// "cannot VERB 'PATH': REASON". Returns false.
bool qo_fail_with_errno(qo_error *error, const char *verb, const char *path);

// Fails if anything that was printed did not arrive. A tool that prints ends with it.
bool qo_flush_stdout(qo_error *error);

#endif
