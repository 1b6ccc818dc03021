// What the bridge calls when MLIR comes upon an op, a pattern, a pass or a flag of ours.
#ifndef QO_LIB_IR_CALLBACKS_H
#define QO_LIB_IR_CALLBACKS_H

#include "quant-opt/pass.h"

#ifdef __cplusplus
extern "C" {
#endif

//===--- Ops and patterns ---------------------------------------------------------------------===//

bool qo_verify_op(MlirOperation op, const qo_op_def *row, const qo_dialect_def *dialect);
bool qo_verify_symbols(MlirOperation op, const qo_op_def *row, void *tables);
// For the inliner: the dialect's `cast_op`, in no block, or null if that cannot convert `value` to
// `type`. The caller owns it.
MlirOperation qo_create_call_cast(const qo_dialect_def *dialect, MlirValue value, MlirType type,
                                  MlirLocation loc);
// `parent` is NULL under -canonicalize.
bool qo_try_pattern(const qo_pattern *pattern, qo_builder *parent, MlirRewriterBase rewriter,
                    MlirOperation op);

//===--- Passes -------------------------------------------------------------------------------===//

// Steps through the dialects that the pass must find loaded, from `*next` = 0 until NULL.
const char *qo_next_needed_dialect(const qo_pass_def *def, int64_t *next);
// `values` has one text for each row of the options, NULL where the user gave none.
bool qo_check_options(const qo_pass_def *def, const char *const *values, qo_error *error);
bool qo_run_pass(const qo_pass_def *def, const char *const *values, void *pass,
                 MlirOperation anchor);
// The text of the pipeline, which belongs to `arena`, or NULL.
const char *qo_expand_pipeline(qo_arena *arena, const qo_pass_def *def, const char *const *values,
                               qo_error *error);

// One for each pipeline that runs. It is told of one event at a time, and fails the pass by giving
// false. Our passes come as `def` and `values`, MLIR's as `text`, and a nested pipeline as neither.
typedef struct qo_pass_watch qo_pass_watch;
typedef enum { QO_PASS_BEGINS, QO_PASS_ENDED, QO_PASS_FAILED } qo_pass_event;
// Gives NULL if the flags of `context` ask for none, and false after reporting that they are wrong.
bool qo_pass_watch_create(MlirContext context, qo_pass_watch **out_watch);
void qo_pass_watch_destroy(qo_pass_watch *watch);
bool qo_pass_watch_tell(qo_pass_watch *watch, qo_pass_event event, MlirOperation anchor,
                        const qo_pass_def *def, const char *const *values, const char *text);

//===--- Options and flags --------------------------------------------------------------------===//

// What the bridge shows for an option's value: a placeholder in --help, and its default.
const char *qo_option_placeholder(qo_arena *arena, const qo_option_def *def);
const char *qo_option_default(const qo_option_def *def);

#ifdef __cplusplus
}
#endif
#endif
