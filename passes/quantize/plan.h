// What has been decided for a lifted layer before it is quantized. It stands in attributes of the
// call, and goes with the call.
#ifndef QO_PASSES_QUANTIZE_PLAN_H
#define QO_PASSES_QUANTIZE_PLAN_H

#include "quant-opt/builder.h"

// A layer with this mark gives floats straight from its sums, and adds its bias to those.
#define QO_FLOAT_RESULT_ATTR "tf_quant.float_result"
// An activation with this mark clips nothing that the ranges around it hold.
#define QO_IDLE_ATTR "tf_quant.idle"

// Gives `call` another constant operand, which suits it only once it is quantized.
void qo_repair_operand(qo_builder *b, MlirOperation call, int64_t index, qo_tensor *values);
// The constant that the operand was in the float model, in `ws`. NULL if it is no constant.
qo_tensor *qo_float_operand(qo_workspace *ws, MlirOperation call, int64_t index);
// Undoes the repairs of `call`, for a layer that is to run in float.
void qo_restore_float_operands(qo_builder *b, MlirOperation call);
// A copy of `module` without repairs and ranges. The caller destroys it.
MlirOperation qo_clone_float_model(MlirOperation module);

#endif
