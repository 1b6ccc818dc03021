// What LiteRT's integer kernels can do, and what they ask of their scales.
#ifndef QO_PASSES_TFL_KERNELS_H
#define QO_PASSES_TFL_KERNELS_H

#include "passes/quantize/integer_ranges.h"

// In the order of the option's choices.
typedef enum { QO_TFL_STATIC, QO_TFL_DYNAMIC, QO_TFL_WEIGHT_ONLY, QO_TFL_TRAINED } qo_tfl_method;
#define QO_TFL_METHOD_OPTION                                                                       \
  {"method", QO_OPTION_CHOICE, "ptq", "As for -quant-ptq",                                         \
   QO_NAMES("ptq", "drq", "weight_only", "qat")}

// Whether `op` runs on activations of that many bits: as a same-scale op, or with its own scales.
bool qo_tfl_has_kernel(MlirOperation op, int64_t bits);
// Whether it can round a float input as it runs.
bool qo_tfl_has_dynamic_kernel(MlirOperation op);
// Of the op's weights, QO_NO_AXIS where the kernel has one scale for all.
int64_t qo_tfl_weights_axis(MlirOperation op);
// The element type that the kernel's result must have. Null where any will do.
MlirType qo_tfl_fixed_type(MlirOperation op, int64_t bits);

qo_kernel_hook qo_tfl_kernel_facts;
// The topic of -tfl-place-ranges.
qo_topic qo_tfl_softmax_scores;

#endif
