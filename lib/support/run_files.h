// The files that one run reads and writes. No output replaces an input or another output, under
// any spelling or link, and all outputs take their places together when the run commits. A run
// that fails or is killed leaves nothing behind.
//
// Each file has a role, a phrase such as "the module" that errors name it by. Two uses of one file
// go together only in the same role: an output then rewrites the input in place, or supersedes the
// earlier output.
//
// The path "-" is standard input or output. Devices, pipes and open descriptors cannot be replaced,
// and are written directly. Threads may share a run, but not an output. Errors name the path.
#ifndef QO_LIB_SUPPORT_RUN_FILES_H
#define QO_LIB_SUPPORT_RUN_FILES_H

#include "quant-opt/support.h"

#include <stdio.h>

typedef struct qo_run_files qo_run_files;

// A new run, or for an `outer` that is not NULL a part of that one, whose commit is left to it.
// The caller ends either.
qo_run_files *qo_run_files_begin(qo_run_files *outer);
// Puts the closed outputs in place. On failure every path keeps its old contents.
bool qo_run_files_commit(qo_run_files *files, qo_error *error);
// Frees the run and its outputs, and drops what was not committed. Accepts NULL.
void qo_run_files_end(qo_run_files *files);

// A path that does not exist is left for its reader to report. `files` may be NULL, for no run.
bool qo_run_files_add_input(qo_run_files *files, const char *path, const char *role,
                            qo_error *error);
// For an output that other code writes: only makes sure that it harms no other file of the run.
bool qo_run_files_reserve(qo_run_files *files, const char *path, const char *role, qo_error *error);
// Where to read what `path` will hold after the commit. The result may belong to `arena`.
const char *qo_run_files_latest(qo_run_files *files, qo_arena *arena, const char *path);
// Has the commit delete the regular file at `path`, if there is one and the run does not read or
// write it, and then its folder if that is empty.
bool qo_run_files_remove(qo_run_files *files, const char *path, qo_error *error);

// Wait for other runs that hold `folder`, and hold it until the end. Readers can share it. A
// writer makes the folder, as qo_output_open_in would.
void qo_run_files_lock_to_read(qo_run_files *files, const char *folder);
bool qo_run_files_lock_to_write(qo_run_files *files, const char *folder, qo_error *error);

//===--- Outputs ------------------------------------------------------------------------------===//

// Belongs to its run. One that is never closed is dropped.
typedef struct qo_output qo_output;

// NULL on failure.
qo_output *qo_output_open(qo_run_files *files, const char *path, const char *role, qo_error *error);
// The same for an entry of `folder`, which the commit makes with its parents. In a place where all
// users may write, such as /tmp, a new folder is private, and one of another user is refused.
qo_output *qo_output_open_in(qo_run_files *files, const char *folder, const char *name,
                             const char *role, qo_error *error);
const char *qo_output_path(const qo_output *output);
// Borrowed. Write errors need no check here: closing reports them.
FILE *qo_output_stream(qo_output *output);
// Fails if a write has, so that a long job need not run on after the disk is full.
bool qo_output_check(qo_output *output, qo_error *error);
// For a process with more outputs than it may have open files. A paused output may have given up
// its stream: resume it before you write again.
bool qo_output_pause(qo_output *output, qo_error *error);
bool qo_output_resume(qo_output *output, qo_error *error);
// Syncs the output, which then waits for the commit.
bool qo_output_close(qo_output *output, qo_error *error);
// Closes it and puts it in place at once, as the evidence of a run that is going to fail.
bool qo_output_publish(qo_output *output, qo_error *error);
// Writes all of an output and closes it. Passes on the failure of one that is NULL.
bool qo_output_fill(qo_output *output, const void *bytes, size_t size, qo_error *error);

#endif
