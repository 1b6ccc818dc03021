// Records what one rewrite touches, and cuts it out of its function: as it was, and as it is.
#ifndef QO_LIB_DEBUG_NUMERICS_JOURNAL_H
#define QO_LIB_DEBUG_NUMERICS_JOURNAL_H

#include "lib/ir/activity.h"

typedef enum {
  QO_OP_REWIRED, // It only uses other values now.
  QO_OP_MATCHED,
  QO_OP_CHANGED,
  QO_OP_NEW,
} qo_op_part;

// An op that has a part in the rewrite, and still exists.
typedef struct {
  MlirOperation op;
  qo_op_part part;
  MlirOperation ghost; // A copy from before it was first touched. Null if it never was, or is new.
} qo_journal_entry;

// Start from {0}.
typedef struct {
  qo_arena arena, lasting;
  MlirOperation root, func; // The root may be gone.
  QO_LIST(MlirOperation) looked_at;
  bool is_open, has_edits, is_spoilt;
  QO_LIST(qo_journal_entry *) entries; // An erased op leaves one whose `op` is null.
  qo_map entry_of;
  // Holds the ghosts. They must not count as users of live values, so they use the arguments of
  // this block instead.
  MlirBlock past;
  qo_map past_of; // From a live value to its ghost's result, or else to such an argument.
  qo_map live_of; // From such an argument.
} qo_journal;

// As qo_rewrite_observer's. The first forgets the attempt before it.
void qo_journal_begin(qo_journal *journal, MlirOperation root);
void qo_journal_touch(qo_journal *journal, qo_touch touch, MlirOperation op);
void qo_journal_release(qo_journal *journal);

// For a value of the live function or of a ghost: what stood for it before the rewrite. That is a
// ghost's result, or a live value.
MlirValue qo_journal_past(const qo_journal *journal, MlirValue value);

// Calls `replace` for each value that `copy`, a detached op, takes from outside, and uses its
// answer.
void qo_replace_captures(MlirOperation copy, MlirValue (*replace)(void *user, MlirValue value),
                         void *user);

//===--- excerpt.c ----------------------------------------------------------------------------===//

// A rewrite on its own: two versions of a function, each in a module. Its arguments are the values
// that the rewrite starts from, and its results those that ops outside of it get.
typedef struct {
  MlirOperation before, after; // The functions. Null if the rewrite cannot be cut out.
  qo_values inputs;            // The live values that the arguments stand for.
} qo_excerpt;

typedef struct {
  const qo_folded *folded; // What a fold gave for the root. NULL for a pattern.
  MlirOperation library;   // The module to copy callees from.
  int64_t producer_depth;  // How many levels of producers it includes besides what was matched.
  qo_values probes;        // If there are any, both versions return these live values instead.
} qo_excerpt_request;

// The excerpt's list lasts until the journal's next attempt. The caller destroys the excerpt.
qo_excerpt qo_excerpt_create(qo_journal *journal, qo_excerpt_request request);
void qo_excerpt_destroy(qo_excerpt excerpt);

#endif
