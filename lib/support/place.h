// Where a path leads, and making the folders on the way there. Failures set errno.
#ifndef QO_LIB_SUPPORT_PLACE_H
#define QO_LIB_SUPPORT_PLACE_H

#include "quant-opt/support.h"

#include <sys/stat.h>

typedef struct {
  // Absolute and without links. Both are NULL for a descriptor of this process.
  const char *path, *folder;
  int descriptor;     // Or -1.
  bool is_direct;     // It can be written to, but not replaced.
  struct stat status; // Zero if nothing is there.
} qo_place;

// Follows links, also those that dangle. The folders on the way need not exist. "-" is the
// descriptor `standard`.
bool qo_place_find(qo_arena *arena, const char *path, int standard, qo_place *out_place);
// Equal for all paths to one regular file, or to one that is yet to be made. Else NULL.
const char *qo_place_identity(qo_arena *arena, const qo_place *place);

// The longest part of an absolute path that exists.
const char *qo_existing_part(qo_arena *arena, const char *path);
// Whether all users may add entries to it.
bool qo_is_shared_folder(const char *path);
// Fails if the way to `folder` leads through another user's entry in a shared folder.
bool qo_check_folder_owners(const char *folder, qo_error *error);

typedef QO_LIST(const char *) qo_paths;

// Makes an absolute path and its parents, privately within shared folders, and lists the new ones.
bool qo_make_folders(qo_arena *arena, const char *folder, qo_paths *made, qo_error *error);

#endif
