// One line of printed IR as a FileCheck pattern.
#ifndef QO_LIB_DRIVER_CHECK_LINE_H
#define QO_LIB_DRIVER_CHECK_LINE_H

#include "quant-opt/support.h"

// The values of one function so far. Start from {0}, with `file` set.
typedef struct {
  const char *file; // The test, whose positions change when checks are added.
  QO_LIST(struct qo_capture *) all;
} qo_captures;

// Values become captures, which are named after their ops. A line break stands for the rest of a
// long hexadecimal constant, which is left out.
const char *qo_check_pattern(qo_arena *arena, qo_captures *captures, const char *line);

#endif
