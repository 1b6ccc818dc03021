// Measures the aliases of a text, such as `#a = [#b, #b]`. A few short lines of them can stand for
// an attribute too deep to walk or too long to print.
#ifndef QO_LIB_READER_ALIASES_H
#define QO_LIB_READER_ALIASES_H

#include "quant-opt/support.h"

// Start from {0} with the limits set, and clear the arena at the end.
typedef struct {
  int64_t max_nesting, max_bytes;
  qo_arena arena;
  qo_map by_name;
  struct qo_alias *open; // The one whose definition is being read.
} qo_aliases;

// For each '#' or '!' of the text, within `depth` brackets. Fails past a limit.
bool qo_aliases_visit(qo_aliases *aliases, const char *name, int64_t depth, qo_error *error);
// For each end of a line outside all brackets.
void qo_aliases_end_line(qo_aliases *aliases, const char *end);

#endif
