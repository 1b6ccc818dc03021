// The flags that limit what a module may ask for. docs/limits.md explains them.
#ifndef QO_LIB_IR_LIMITS_H
#define QO_LIB_IR_LIMITS_H

#include "quant-opt/builder.h"

typedef enum {
  QO_MAX_NESTING,
  QO_MAX_ALIAS_BYTES,
  QO_MAX_INLINED_OPS,
  QO_MAX_TENSOR_BYTES,
  QO_MAX_CALL_DEPTH,
  QO_MAX_LOOP_ITERATIONS,
  QO_LIMIT_KINDS,
} qo_limit_kind;

// One row for each kind.
extern const qo_option_def qo_limit_flags[];

int64_t qo_limit(MlirContext context, qo_limit_kind kind);

// A workspace that keeps to the limit on a tensor's size. The caller destroys it.
qo_workspace *qo_limited_workspace(MlirContext context);

#endif
