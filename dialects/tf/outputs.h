// Where the ops that write files may write. A module comes from other people, so the paths in it
// must not be able to destroy a user's files.
#ifndef QO_DIALECTS_TF_OUTPUTS_H
#define QO_DIALECTS_TF_OUTPUTS_H

#include "quant-opt/eval.h"

typedef struct {
  const char *folder, *name, *whole;
} qo_tf_path;

// Splits `path` before its last part, and moves that into the folder of --log-dir if there is one.
// The strings belong to `arena`.
qo_tf_path qo_tf_redirect(qo_eval *e, qo_arena *arena, const char *path);
// Fails if writing to `path` would replace anything but a regular file whose name ends in ".pb".
bool qo_tf_check_replaceable(const char *path, qo_error *error);

#endif
