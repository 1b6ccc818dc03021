// Reading what MLIR writes for -mlir-pass-pipeline-local-reproducer.
#ifndef QO_LIB_DEBUG_REDUCE_STAGE_H
#define QO_LIB_DEBUG_REDUCE_STAGE_H

#include "quant-opt/ir.h"

// The innermost pass that failed, and the module as that pass found it.
typedef struct {
  const char *pass; // As within builtin.module(...). Belongs to the context.
  MlirModule module;
} qo_stage;

// The caller destroys the module. False if `path` is no such file.
bool qo_read_stage(MlirContext context, const char *path, qo_stage *out_stage);

#endif
