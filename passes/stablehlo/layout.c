#include "passes/stablehlo/layout.h"

void qo_replace_with_nhwc(qo_builder *b, MlirOperation op, qo_values operands, qo_attrs changes) {
  MlirType nchw = qo_result_type(op, 0);
  MlirType nhwc =
      qo_tensor_type(qo_dims_pick(qo_shape(nchw), QO_NCHW_TO_NHWC), qo_element_type(nchw));
  MlirOperation copy = qo_rebuild(b, op, QO_TYPES(nhwc), operands);
  qo_set_attrs(b, copy, changes);
  MlirValue result = qo_emit_transpose(b, qo_result(copy, 0), QO_NHWC_TO_NCHW);
  qo_set_type(b, result, nchw); // With its bounds.
  qo_replace(b, op, result);
}
