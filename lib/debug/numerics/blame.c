// Finds the rewrite that changes a function's results, by bisecting the number that are allowed.
#include "lib/debug/numerics/check.h"

static qo_blame replay(qo_test_case test, int64_t rewrite_limit, int64_t *out_rewrite_count) {
  qo_replay run = {.rewrite_limit = rewrite_limit};
  MlirOperation module = qo_replay_pipeline(test.module, test.pass->pipeline, &run);
  *out_rewrite_count = run.rewrite_count;
  qo_blame blame = {{QO_UNCHECKED}, run.last_rewrite};
  if (QO_IS_NULL(module)) return blame;
  MlirOperation after = qo_find_function(module, test.function);
  if (!QO_IS_NULL(after))
    blame.finding = qo_compare_functions(qo_find_function(test.module, test.function), after,
                                         test.pass->promise, NULL);
  mlirOperationDestroy(module);
  return blame;
}

qo_blame qo_find_blame(qo_test_case test) {
  int64_t bad, count;
  qo_blame whole = replay(test, INT64_MAX, &bad), first = whole;
  whole.rewrite = (qo_rewrite){0};
  // Every rewrite of a lossy pass has its share in the loss.
  if (whole.finding.verdict != QO_DIFFERS || test.pass->promise == QO_LOSSY) return whole;

  int64_t good = -1;
  bool good_agrees = false;
  while (bad - good > 1) {
    int64_t middle = good + (bad - good) / 2;
    qo_blame blame = replay(test, middle, &count);
    if (blame.finding.verdict == QO_DIFFERS) {
      bad = middle;
      first = blame;
    } else {
      good = middle;
      good_agrees = blame.finding.verdict == QO_AGREES;
    }
  }
  // Half of a conversion may not run at all, and then its last rewrite only completes it.
  return good_agrees ? first : whole;
}
