// What has been decided for a lifted layer before it is quantized. It stands in attributes of the
// call, and goes with the call.
#ifndef QO_PASSES_QUANTIZE_PLAN_H
#define QO_PASSES_QUANTIZE_PLAN_H

#include "quant-opt/builder.h"

// A layer with this mark gives floats straight from its sums, and adds its bias to those.
#define QO_FLOAT_RESULT_ATTR "tf_quant.float_result"
// An activation with this mark clips nothing that the ranges around it hold.
#define QO_IDLE_ATTR "tf_quant.idle"

// A layer's share of the noise that all layers add to the results, from 0 to 1.
#define QO_ERROR_SHARE_ATTR "tf_quant.error_share"
// A stats op with this attribute stands for a type of so many bits. And any may hold the range that
// would suit it in 16 bits, where clipping gains nothing.
#define QO_BITS_ATTR "tf_quant.bits"
#define QO_WIDE_RANGE_ATTR "tf_quant.wide_range"

typedef struct {
  int64_t weight_bits, activation_bits;
  int64_t block_size; // How many input channels share a scale of the weights. 0 for all.
} qo_precision;
#define QO_USUAL_PRECISION ((qo_precision){8, 8, 0})

bool qo_check_precision(qo_precision precision, qo_error *error);
// The usual one, unless a valid one has been set.
qo_precision qo_precision_of(MlirOperation call);
void qo_set_precision(qo_builder *b, MlirOperation call, qo_precision precision);

// Gives `call` another constant operand, which suits it only once it is quantized.
void qo_repair_operand(qo_builder *b, MlirOperation call, int64_t index, qo_tensor *values);
bool qo_is_repaired(MlirOperation call, int64_t index);
// The constant that the operand was in the float model, in `ws`. NULL if it is no constant.
qo_tensor *qo_float_operand(qo_workspace *ws, MlirOperation call, int64_t index);
// Undoes one repair, if there is one.
void qo_restore_float_operand(qo_builder *b, MlirOperation call, int64_t index);
// Undoes the repairs of `call`, and all else that was planned for it.
void qo_restore_float_operands(qo_builder *b, MlirOperation call);
// A copy of `module` without repairs and ranges. The caller destroys it.
MlirOperation qo_clone_float_model(MlirOperation module);

#endif
