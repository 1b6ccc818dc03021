// The rules for attributes named tf_saved_model.*, as the dialect's hooks.
#ifndef QO_DIALECTS_TF_SAVED_MODEL_VERIFY_ATTRS_H
#define QO_DIALECTS_TF_SAVED_MODEL_VERIFY_ATTRS_H

#include "quant-opt/op.h"

bool qo_saved_model_verify_op_attr(MlirOperation op, qo_named_attr attr);
bool qo_saved_model_verify_argument_attr(MlirOperation func, int64_t index, qo_named_attr attr);
bool qo_saved_model_verify_result_attr(MlirOperation func, int64_t index, qo_named_attr attr);

#endif
