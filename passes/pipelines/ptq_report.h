// What -quant-ptq says of the accuracy that it has reached.
#ifndef QO_PASSES_PIPELINES_PTQ_REPORT_H
#define QO_PASSES_PIPELINES_PTQ_REPORT_H

#include "quant-opt/builder.h"

// Measures `quantized` and reports each result. If one is poor, warns of the layers most to blame
// in `planned`, the module from before it was quantized, and suggests `remedies`.
bool qo_ptq_report_accuracy(qo_builder *b, MlirOperation planned, MlirOperation quantized,
                            const char *remedies);

#endif
