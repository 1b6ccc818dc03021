#include "dialects/common/hooks.h"

bool qo_infer_same_shape(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = qo_with_element_type(qo_operand_type(op, 0), qo_element_type(types[0]));
  return true;
}

bool qo_evaluate_bitcast(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_bitcast(e->ws, qo_input(e, 0), qo_output_dtype(e, 0)));
}

bool qo_evaluate_select(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_select(e->ws, qo_input(e, 0), qo_input(e, 1), qo_input(e, 2)));
}

bool qo_evaluate_storage_cast(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_convert(e->ws, qo_input(e, 0), qo_output_dtype(e, 0)));
}
