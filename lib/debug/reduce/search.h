// What the steps of the shrinker share.
#ifndef QO_LIB_DEBUG_REDUCE_SEARCH_H
#define QO_LIB_DEBUG_REDUCE_SEARCH_H

#include "lib/debug/reduce/shrink.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"

// One step. It makes all of its candidates from `base`, which stays as it is.
typedef struct {
  const qo_failure *failure;
  qo_builder *b;
  MlirOperation base;
  MlirOperation best; // The last candidate that failed, or null.
  bool has_run;
  qo_map tensor_of; // For the values of `base`, once it has run.
} qo_search;

// Takes over `candidate`, and makes it the best if it verifies and still fails.
bool qo_search_try(qo_search *s, MlirOperation candidate);
// A QO_INPUT_ATTR with what a value of `base` first was in the failing run, or null.
MlirAttribute qo_search_input(qo_search *s, MlirValue value);

// slices.c: a function of its own for some ops of a function, or of a region.
void qo_extract_function_body(qo_search *s);
void qo_extract_region(qo_search *s);
// edits.c: what can go where it stands.
void qo_drop_ops(qo_search *s);
void qo_drop_arguments(qo_search *s);
void qo_drop_results(qo_search *s);
void qo_drop_attributes(qo_search *s);
// sizes.c
void qo_shrink_size(qo_search *s);

#endif
