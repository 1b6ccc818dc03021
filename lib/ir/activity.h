// What the pass on this thread is doing: which pattern or fold runs, and which ops it touches. That
// lets a crash, invalid IR and endless rewriting name their cause, and the verifier see each
// rewrite.
#ifndef QO_LIB_IR_ACTIVITY_H
#define QO_LIB_IR_ACTIVITY_H

#include "quant-opt/op.h"

// A pattern or a fold that runs, and its root, which may be gone.
typedef struct {
  const char *pattern; // For a fold, the name of its op.
  MlirIdentifier root;
  MlirLocation loc;
  bool is_fold;
} qo_rewrite;

// "the pattern fuse_mul", or "the fold of 'tf.Mul'".
const char *qo_rewrite_text(qo_arena *arena, qo_rewrite rewrite);

typedef enum {
  QO_LOOKED_AT, // As the producer or a user of a value.
  QO_CREATED,
  QO_WILL_CHANGE,
  QO_WILL_REWIRE, // An operand is replaced for all of its users.
  QO_WILL_ERASE,
  QO_IS_ERASED,  // By any means, so perhaps without the warning above.
  QO_LOST_TRACK, // The rewrite runs other patterns or passes. It has no op.
} qo_touch;

// Hears of each attempt of a pattern or a fold. What it does itself goes unnoticed.
typedef struct qo_rewrite_observer qo_rewrite_observer;
struct qo_rewrite_observer {
  void (*begin)(qo_rewrite_observer *observer, MlirOperation root);
  void (*touch)(qo_rewrite_observer *observer, qo_touch touch, MlirOperation op);
  // Only if it applied. `folded` has what a fold gave, and is NULL for a pattern.
  void (*applied)(qo_rewrite_observer *observer, qo_rewrite rewrite, const qo_folded *folded);
  bool is_lossy; // Set by qo_note_loss.
};

//===--- Around a pass, on its thread ---------------------------------------------------------===//

// `pass` is copied, and empty for a nested pipeline. `observer` may be NULL.
void qo_activity_begin(MlirOperation anchor, const char *pass, qo_rewrite_observer *observer);
// Returns false if the pass has rewritten without end, or has failed with invalid IR, which is
// reported with the rewrite behind it.
bool qo_activity_end(bool has_failed);

// For a signal handler. Either is NULL if none runs.
typedef struct {
  const char *pass;
  const qo_rewrite *rewrite;
} qo_doing;
qo_doing qo_activity_now(void);

//===--- Within a pass. Outside of one, these do nothing --------------------------------------===//

// False if the pass has rewritten for too long, and nothing more may apply.
bool qo_attempt_begin(qo_rewrite rewrite, MlirOperation root);
// `is_bounded` if the driver gives up on endless rewriting by itself.
void qo_attempt_end(bool has_applied, const qo_folded *folded, bool is_bounded);
bool qo_attempt_is_observed(void);

void qo_note(qo_touch touch, MlirOperation op);
// Before the uses of `from` go to `to`.
void qo_note_replacement(MlirValue from, MlirValue to);

// A pass that otherwise keeps results is lossy on this input, from here on.
void qo_note_loss(void);
// The pass fails by its own choice.
void qo_note_failure(void);

// The driver has given up, and reports that itself.
void qo_note_endless_rewriting(void);
// Completes "was rewritten without end: " by naming the latest rewrites.
const char *qo_describe_endless_rewriting(qo_arena *arena, const char *pass);

#endif
