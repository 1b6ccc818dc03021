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

MlirOperation qo_window_reducer(MlirOperation op) {
  if (!qo_is(op, "stablehlo.reduce_window") || qo_result_count(op) != 1) return (MlirOperation){0};
  MlirBlock body = qo_block(op, 0);
  MlirOperation reducer = qo_first_op(body), end = qo_last_op(body);
  bool combines_arguments = qo_operand_count(reducer) == 2 &&
                            QO_SAME(qo_only_user(qo_argument(body, 0)), reducer) &&
                            QO_SAME(qo_only_user(qo_argument(body, 1)), reducer);
  return combines_arguments && QO_SAME(mlirOperationGetNextInBlock(reducer), end) &&
                 QO_SAME(qo_operand(end, 0), qo_result(reducer, 0))
             ? reducer
             : (MlirOperation){0};
}
