// Checks each rewrite of a pass on its own, as it is applied.
#ifndef QO_LIB_DEBUG_NUMERICS_REWRITES_H
#define QO_LIB_DEBUG_NUMERICS_REWRITES_H

#include "lib/debug/numerics/check.h"

// Follows one pass on one op, on that pass's thread.
typedef struct qo_rewrite_checker qo_rewrite_checker;

// Callees are looked up in `library`, which no other thread may change meanwhile. With a null one,
// the rewrites are only listed.
qo_rewrite_checker *qo_rewrite_checker_create(MlirOperation library);
qo_rewrite_observer *qo_rewrite_checker_observer(qo_rewrite_checker *checker);
// Appends what it has found to `ledger`, which then owns that, and destroys the checker.
void qo_rewrite_checker_finish(qo_rewrite_checker *checker, qo_arena *arena, qo_ledger *ledger);

void qo_ledger_release(qo_ledger *ledger);

#endif
