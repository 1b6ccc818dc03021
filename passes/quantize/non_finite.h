// NaNs and infinities during calibration: noticing one, and finding where it came from.
#ifndef QO_PASSES_QUANTIZE_NON_FINITE_H
#define QO_PASSES_QUANTIZE_NON_FINITE_H

#include "quant-opt/eval.h"

// "a NaN" if the tensor holds one, else "an infinity" if it holds one, else NULL.
const char *qo_non_finite_in(qo_workspace *ws, qo_tensor *tensor);

// Runs `sample` again, and reports an error at the first op that holds `what`. Returns false.
bool qo_report_non_finite(qo_builder *b, MlirOperation module, int64_t sample, const char *what);

#endif
