// What the patterns did over all mutants.
#ifndef QO_LIB_DEBUG_FUZZ_CENSUS_H
#define QO_LIB_DEBUG_FUZZ_CENSUS_H

#include "lib/ir/explain.h"
#include "quant-opt/pass.h"

#include <stdio.h>

enum { QO_CENSUS_SIZE = 4096 };

// Start from {0}. It points only to static data, so processes can share it.
typedef struct {
  int64_t pattern_count, reason_count;
  struct {
    const qo_pattern *pattern;
    int64_t applied;
  } patterns[QO_CENSUS_SIZE];
  const qo_reason *reasons[QO_CENSUS_SIZE]; // That were reached.
  int64_t discoveries; // Grows when a pattern first applies, or a reason is first reached.
} qo_census;

// Lists the patterns of `pass`, which may be NULL, whether they apply or not.
void qo_census_add_pass(qo_census *census, const qo_pass_def *pass);
// For qo_listen_to_patterns. `census` must outlive it.
qo_pattern_listener qo_census_listener(qo_census *census);
void qo_census_print(const qo_census *census, FILE *out);

#endif
