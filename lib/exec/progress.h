// A line on standard error that counts samples. Only a tool shows it, on a terminal and after a
// second.
#ifndef QO_LIB_EXEC_PROGRESS_H
#define QO_LIB_EXEC_PROGRESS_H

#include "quant-opt/support.h"

typedef struct {
  const char *activity; // Borrowed.
  int64_t total;
  double start, next_update;
  bool is_shown;
} qo_progress;

qo_progress qo_progress_start(const char *activity, int64_t total);
void qo_progress_update(qo_progress *progress, int64_t done);
// Erases the line, before other output and at the end.
void qo_progress_clear(qo_progress *progress);

#endif
