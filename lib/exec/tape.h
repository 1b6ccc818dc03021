// Recording the ops of a run as a straight-line function, for the files of lib/exec.
#ifndef QO_LIB_EXEC_TAPE_H
#define QO_LIB_EXEC_TAPE_H

#include "lib/exec/executor.h"

// NULL unless the executor records now: not in the regions of scalars, which stay with their ops.
static inline qo_tape *qo_tape_of(const qo_executor *executor) {
  return executor->body_depth ? NULL : executor->tape;
}

// Around an op. The first comes while the site still holds its inputs.
void qo_tape_begin_op(qo_tape *tape, const qo_site *site);
void qo_tape_end_op(qo_tape *tape, const qo_site *site);
// Around a region or a function that runs, whose last terminator has the site `last`.
void qo_tape_enter(qo_tape *tape, const qo_frame *frame, qo_tensors arguments);
void qo_tape_leave(qo_tape *tape, const qo_site *last);
// A terminator passes its operands from `first_operand` on to one of its successors.
void qo_tape_branch(qo_tape *tape, MlirOperation terminator, int64_t successor,
                    int64_t first_operand);

#endif
