// What the files of the numerics verifier share, apart from traces and tolerances.
#ifndef QO_LIB_DEBUG_NUMERICS_CHECK_H
#define QO_LIB_DEBUG_NUMERICS_CHECK_H

#include "lib/debug/numerics/numerics.h"
#include "lib/debug/reduce/shrink.h"
#include "lib/ir/dependencies.h"
#include "lib/ir/replay.h"
#include "quant-opt/exec.h"

//===--- check.c ------------------------------------------------------------------------------===//

// These two return false after reporting an error. The second may change `before`.
bool qo_check_numerics_setup(MlirOperation module);
bool qo_check_step(const qo_checked_pass *pass, MlirOperation before, MlirOperation after);

//===--- modules.c ----------------------------------------------------------------------------===//

// A module with the location and the attributes of `module`. The caller destroys it.
MlirOperation qo_empty_copy(MlirOperation module);
// Whether two ops without operands are the same but for their locations. Either may be null.
bool qo_same_structure(MlirOperation a, MlirOperation b);
// Null unless `module` defines that function.
MlirOperation qo_find_function(MlirOperation module, const char *name);

//===--- samples.c ----------------------------------------------------------------------------===//

// The inputs of a function's runs: files, else its QO_INPUT_ATTR, else random numbers.
typedef struct {
  MlirOperation func;
  struct qo_dataset *dataset;
  int64_t file_count, count;
} qo_samples;

// Fails if the files do not fit. `paths` is NULL-terminated, or NULL. The caller closes the
// samples.
bool qo_samples_open(MlirOperation func, const char *const *paths, qo_promise promise,
                     qo_samples *out_samples, qo_error *error);
void qo_samples_close(qo_samples *samples);
// In the workspace's current scope, and listed in `arena`.
bool qo_samples_read(qo_workspace *ws, qo_arena *arena, const qo_samples *samples, int64_t index,
                     qo_tensors *out_arguments, qo_error *error);

//===--- compare.c ----------------------------------------------------------------------------===//

typedef enum { QO_AGREES, QO_UNCHECKED, QO_DIFFERS } qo_verdict;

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
