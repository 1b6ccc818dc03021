// The flags that limit what a module may ask for. docs/limits.md explains them.
#ifndef QO_LIB_IR_LIMITS_H
#define QO_LIB_IR_LIMITS_H

#include "quant-opt/exec.h"
#include "quant-opt/options.h"

extern const qo_option_def qo_limit_flags[];

// The value of a flag such as "max-nesting".
int64_t qo_limit(const char *name);
// For a tool that reads its own command line. Call it before any thread starts.
void qo_set_limit(const char *name, int64_t value);

// A workspace and options for executing within those limits. The caller destroys the workspace.
qo_workspace *qo_limited_workspace(void);
qo_exec_options qo_limited_exec_options(void);

// For a constant that a pass could not read. If its size is why, warns, once in each pass.
void qo_warn_if_too_large(qo_builder *b, MlirValue constant);

#endif
