// One output on its way to its place, for run_files.c.
#ifndef QO_LIB_SUPPORT_OUTPUT_H
#define QO_LIB_SUPPORT_OUTPUT_H

#include "lib/support/place.h"
#include "lib/support/run_files.h"

typedef enum {
  QO_OUTPUT_OPEN,
  QO_OUTPUT_CLOSED,    // Complete, and waiting for the commit.
  QO_OUTPUT_ADDED,     // In a place that was empty.
  QO_OUTPUT_EXCHANGED, // In its place, whose old contents have the temporary name.
  QO_OUTPUT_DONE,
} qo_output_state;

struct qo_output {
  qo_arena arena;
  const char *path; // As the user wrote it.
  qo_place place;
  const char *folder_to_make; // As the user wrote it, or NULL.
  bool is_removal;            // It has no contents, and empties its place.
  qo_output_state state;
  FILE *stream;
  off_t written_back;    // How much of it the disk has been told to write.
  const char *temporary; // NULL while the file has no name, so that a killed run leaves nothing.
};

// Opens the stream of an output whose path and place are set.
bool qo_output_start(qo_output *output, qo_error *error);
// Where a closed output can be read.
const char *qo_output_contents(qo_arena *arena, const qo_output *output);
// The steps of a commit: all that needs room on the disk, the move itself, and its reverse.
bool qo_output_prepare(qo_output *output, qo_error *error);
bool qo_output_move_in(qo_output *output, qo_error *error);
void qo_output_move_back(qo_output *output);
// Closes the stream, and deletes whatever has the temporary name.
void qo_output_clean_up(qo_output *output);

#endif
