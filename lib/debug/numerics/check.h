// What the files of the numerics verifier share, apart from traces and tolerances.
#ifndef QO_LIB_DEBUG_NUMERICS_CHECK_H
#define QO_LIB_DEBUG_NUMERICS_CHECK_H

#include "lib/debug/numerics/numerics.h"
#include "lib/debug/reduce/shrink.h"
#include "lib/ir/dependencies.h"
#include "lib/ir/replay.h"
#include "lib/ir/validity.h"
#include "quant-opt/exec.h"

// On an argument: the least and the greatest value that may be made up for it.
#define QO_RANGE_ATTR "numerics.range"

//===--- modules.c ----------------------------------------------------------------------------===//

// A module with the location and the attributes of `module`. The caller destroys it.
MlirOperation qo_empty_copy(MlirOperation module);
// Whether two ops without operands are the same but for their locations. Either may be null.
bool qo_same_structure(MlirOperation a, MlirOperation b);
// Null unless `module` defines that function.
MlirOperation qo_find_function(MlirOperation module, const char *name);

//===--- ranges.c -----------------------------------------------------------------------------===//

// Whether all of its ops can be executed, and yet no made-up input gets through them.
bool qo_always_fails(MlirOperation func);
// Gives each argument of `target` the QO_RANGE_ATTR that the result of `source` in its place is
// seen to have. False if one has none.
bool qo_pass_on_ranges(MlirOperation source, MlirOperation target);

//===--- compare.c ----------------------------------------------------------------------------===//

// From the best to the worst.
typedef enum { QO_AGREES, QO_UNCHECKED, QO_DIFFERS_IF_NOT_FINITE, QO_DIFFERS } qo_verdict;

// Its strings belong to the context.
typedef struct {
  qo_verdict verdict;
  const char *reason; // Why it is unchecked, or what differs.
  MlirLocation loc;
  double sqnr;          // Under QO_LOSSY.
  MlirAttribute inputs; // A list, with which it differs. Null if attributes cannot hold them.
} qo_finding;

// Runs two versions of a function on the same samples.
qo_finding qo_compare_functions(MlirOperation before, MlirOperation after, qo_promise promise,
                                const char *const *paths);
// The same for a lossy pass, on the first samples of the calibration data.
qo_finding qo_compare_on_calibration(MlirOperation before, MlirOperation after,
                                     const char *const *paths);
// The same for one rewrite, which gets the samples that seek edges first. Large ones get fewer,
// the more excerpts of their pattern were compared earlier.
qo_finding qo_compare_excerpts(MlirOperation before, MlirOperation after, int64_t earlier_count);

//===--- check.c ------------------------------------------------------------------------------===//

typedef struct {
  qo_rewrite rewrite;
  const char *function; // Its name, or "".
  bool is_nested;       // In a region of an op, which a run of the function need not enter.
  qo_finding finding;   // About the rewrite on its own.
  MlirOperation
      excerpt; // A module that shows the difference. Null unless it is its function's first.
} qo_checked_rewrite;
// What one pass has applied. It owns the excerpts.
typedef QO_LIST(qo_checked_rewrite) qo_ledger;

// Those of `module` that the flags choose.
qo_ops qo_checked_functions(qo_arena *arena, MlirOperation module);
// These two return false after reporting an error. The second may change `before` and the excerpts.
bool qo_check_numerics_setup(MlirOperation module);
bool qo_check_step(const qo_checked_pass *pass, MlirOperation before, MlirOperation after,
                   const qo_ledger *ledger, qo_coverage *coverage);

//===--- blame.c ------------------------------------------------------------------------------===//

// A function of a module, whose arguments have their inputs, and a pass to try on it.
typedef struct {
  const qo_checked_pass *pass;
  MlirOperation module;
  const char *function;
} qo_test_case;

typedef struct {
  qo_finding finding;
  qo_rewrite rewrite; // The one that makes it differ. Its `pattern` is NULL if none does.
} qo_blame;

qo_blame qo_find_blame(qo_test_case test);

//===--- shrink.c and reproducer.c ------------------------------------------------------------===//

// A small case that the same pattern, or none, is still to blame for. The caller destroys its
// module.
qo_test_case qo_shrink(qo_test_case test, qo_blame blame);
// `summary` says what is wrong.
bool qo_write_reproducer(qo_test_case test, const char *summary, const char *path, qo_error *error);

#endif
