// Shrinks a case for as long as the same pattern, or none, is to blame for it.
#include "lib/debug/numerics/check.h"

typedef struct {
  qo_test_case test;
  qo_blame blame;
} original;

// The shrinker may go on with a callee, which it then puts first.
static MlirOperation find_entry(void *data, MlirOperation module) {
  MlirOperation func = qo_find_function(module, ((const original *)data)->test.function);
  if (!QO_IS_NULL(func)) return func;
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (qo_is(op, "func.func") && qo_is_public(op) && !QO_IS_NULL(qo_block(op, 0))) return op;
  }
  return (MlirOperation){0};
}

static qo_test_case case_for(original *first, MlirOperation module) {
  qo_test_case test = first->test;
  test.module = module;
  test.function = qo_symbol_name(find_entry(first, module));
  return test;
}

static bool has_same_blame(void *data, MlirOperation module) {
  original *first = data;
  if (QO_IS_NULL(find_entry(first, module))) return false;
  qo_blame blame = qo_find_blame(case_for(first, module));
  return blame.finding.verdict == QO_DIFFERS &&
         blame.rewrite.pattern == first->blame.rewrite.pattern;
}

qo_test_case qo_shrink(qo_test_case test, qo_blame blame) {
  original first = {test, blame};
  qo_failure failure = {has_same_blame, &first, find_entry,
                        blame.rewrite.pattern ? blame.rewrite.loc : blame.finding.loc};
  return case_for(&first, qo_shrink_module(test.module, &failure));
}
