// What a context holds besides MLIR's own.
#ifndef QO_LIB_IR_CONTEXT_H
#define QO_LIB_IR_CONTEXT_H

#include "quant-opt/context.h"

#include <stdio.h>

bool qo_distrusts_bytecode(MlirContext context);

// Holds back what passes give to qo_print_report, until it is released to a stream. Call these
// while no pass runs.
void qo_hold_reports(MlirContext context);
void qo_release_reports(MlirContext context, FILE *stream);

#endif
