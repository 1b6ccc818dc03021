// The functions behind qo_bridge_hooks, which describes them.
#ifndef QO_LIB_IR_HOOKS_H
#define QO_LIB_IR_HOOKS_H

#include "lib/bridge/bridge.h"

bool qo_verify_op(MlirOperation op, const qo_op_def *row, const qo_dialect_def *dialect);
bool qo_verify_symbols(MlirOperation op, const qo_op_def *row, void *tables);
MlirOperation qo_create_call_cast(const qo_dialect_def *dialect, MlirValue value, MlirType type,
                                  MlirLocation loc);
void qo_check_root(MlirContext context, const qo_pattern *pattern, const char *root);
bool qo_try_pattern(const qo_pattern *pattern, qo_builder *parent, MlirRewriterBase rewriter,
                    MlirOperation op);
bool qo_try_fold(qo_fold_hook *hook, MlirOperation op, const MlirAttribute *constants,
                 qo_folded *out_results);
const char *const *qo_check_options(qo_arena *arena, const qo_pass_def *def, const char *options,
                                    qo_error *error);
bool qo_run_pass(const qo_pass_def *def, const char *options, void *pass, MlirOperation anchor);
const char *qo_expand_pipeline(qo_arena *arena, const qo_pass_def *def, const char *options,
                               qo_error *error);

#endif
