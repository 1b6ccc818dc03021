// The op that the passes for debugging add.
#ifndef QO_PASSES_DEBUG_DUMP_OP_H
#define QO_PASSES_DEBUG_DUMP_OP_H

#include "passes/quantize/layer.h"

// An enabled tf.DumpTensor of `value`, which writes `file_name` in that `folder` of the pass's
// `log_dir_path`, under the node and function names of `unit`.
MlirOperation qo_create_dump(qo_builder *b, MlirValue value, const char *folder,
                             const char *file_name, qo_unit unit);

#endif
