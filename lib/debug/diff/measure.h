// Measures a layer on pairs of samples, which come one at a time. A first reading sums the errors
// and finds the ranges; what depends on those ranges takes a second one, if it is needed at all.
#ifndef QO_LIB_DEBUG_DIFF_MEASURE_H
#define QO_LIB_DEBUG_DIFF_MEASURE_H

#include "lib/debug/diff/report.h"
#include "quant-opt/tensor.h"

// A failure goes into the layer's status, and later calls then do nothing.
typedef struct qo_measurement qo_measurement;

// It belongs to `arena`.
qo_measurement *qo_measurement_begin(qo_arena *arena, qo_workspace *ws,
                                     const qo_diff_report *report, qo_diff_layer *layer);
// Whether the reading goes on. The tensors may be of any type.
bool qo_measurement_add(qo_measurement *m, qo_tensor *const tensors[QO_SIDES]);
// Ends a reading, and says whether the same samples are needed once more.
bool qo_measurement_end_reading(qo_measurement *m);

// Gives the layer that status and problem, unless it has failed already.
void qo_diff_leave_out(qo_diff_layer *layer, qo_layer_status status, const char *problem);

#endif
