// TensorFlow's checkpoints: PREFIX.index, and the shards PREFIX.data-00000-of-00002 and so on.
#ifndef QO_LIB_FORMATS_CHECKPOINT_H
#define QO_LIB_FORMATS_CHECKPOINT_H

#include "lib/formats/proto/tensor.pb-c.h"
#include "lib/support/file.h"
#include "quant-opt/dims.h"

// Gives the bytes of a file, which must last as long as the checkpoint is used.
typedef bool qo_file_loader(void *user, const char *path, qo_file_contents *out_contents,
                            qo_error *error);

// Belongs to its arena. Errors name the file.
typedef struct qo_checkpoint qo_checkpoint;

// NULL on failure. A shard is loaded when it is first needed.
qo_checkpoint *qo_checkpoint_open(qo_arena *arena, const char *prefix, qo_file_loader *load,
                                  void *user, qo_error *error);

// The tensor `name` with its checksums verified, in `tensor_content`; NULL on failure. `part` is ""
// for all of it, or as RestoreV2 takes it: the whole shape, and then "start,length" or "-" for each
// axis, as in "4 6 0,2:-".
Qo__TensorProto *qo_checkpoint_read(qo_checkpoint *checkpoint, const char *name, const char *part,
                                    int64_t max_bytes, qo_error *error);

#endif
