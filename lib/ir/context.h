// What a context holds besides MLIR's own.
#ifndef QO_LIB_IR_CONTEXT_H
#define QO_LIB_IR_CONTEXT_H

#include "quant-opt/context.h"

#include <stdio.h>

// As qo_context_create, for use on one thread alone. It starts faster.
MlirContext qo_serial_context_create(void);

bool qo_distrusts_bytecode(MlirContext context);

// Errors are checked against the input's comments, as with -verify-diagnostics. A pass that can go
// on after one then succeeds, so that a test sees what it made of the rest.
void qo_expect_errors(MlirContext context);
bool qo_expects_errors(MlirContext context);

// Reports a name that a pass or a hook has misspelt. It is found where nothing can fail, so
// whatever runs such code fails if the count has grown meanwhile.
void qo_report_mistake(MlirLocation loc, const char *format, ...) QO_PRINTF(2);
int64_t qo_mistake_count(MlirContext context);

// Holds back what passes give to qo_print_report, until it is released to a stream. Call these
// while no pass runs.
void qo_hold_reports(MlirContext context);
void qo_release_reports(MlirContext context, FILE *stream);

#endif
