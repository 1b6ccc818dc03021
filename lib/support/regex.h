// Regular expressions that users write, in PCRE2's syntax, over UTF-8 text.
#ifndef QO_LIB_SUPPORT_REGEX_H
#define QO_LIB_SUPPORT_REGEX_H

#include "quant-opt/support.h"

// Immutable, so threads can share one.
typedef struct qo_regex qo_regex;

typedef enum {
  QO_REGEX_FULL,    // Must match the whole text.
  QO_REGEX_PARTIAL, // May match anywhere in it.
} qo_regex_extent;

// The result lives in `arena`. NULL on failure, with a message that quotes the pattern.
qo_regex *qo_regex_compile(qo_arena *arena, const char *pattern, qo_regex_extent extent,
                           qo_error *error);

// Fails when the pattern backtracks too much to give an answer; *out_matches is then false.
bool qo_regex_match(const qo_regex *regex, const char *text, bool *out_matches, qo_error *error);

#endif
