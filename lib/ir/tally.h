// --trace-patterns, and the counts of -mlir-pass-statistics. Both go to standard error.
#ifndef QO_LIB_IR_TALLY_H
#define QO_LIB_IR_TALLY_H

#include "quant-opt/pattern.h"

extern const qo_option_def qo_tally_flags[];

// The rewrites of one run of a pipeline. For one thread at a time.
typedef struct qo_tally qo_tally;
// NULL unless a flag asks for one. A trace turns the context's threads off, so that it has an
// order.
qo_tally *qo_tally_create(MlirContext context);
// Prints the counts, if they were asked for, and destroys it. Accepts NULL.
void qo_tally_finish(qo_tally *tally);

// Around each pass, on its thread. `pass` is its name, which options may follow in braces.
void qo_tally_enter(qo_tally *tally, const char *pass);
void qo_tally_leave(void);
// Says that `pattern` has applied to a `root` at `loc`. Does nothing outside of such a pair.
void qo_tally_rewrite(const char *pattern, MlirIdentifier root, MlirLocation loc);

#endif
