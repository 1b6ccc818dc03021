// What the `evaluate` hooks of StableHLO and CHLO share.
#ifndef QO_DIALECTS_STABLEHLO_EVALUATE_H
#define QO_DIALECTS_STABLEHLO_EVALUATE_H

#include "dialects/stablehlo/ops.h"
#include "quant-opt/eval.h"

// The traits of an op that only moves elements, and so needs no dequantizing.
#define QO_HLO_MOVES (QO_PURE | QO_SEES_STORAGE)

// Hooks that apply the row's `kernel`.
bool qo_hlo_evaluate_unary(qo_eval *e, MlirOperation op);
bool qo_hlo_evaluate_binary(qo_eval *e, MlirOperation op);

// As the op's `comparison_direction` and `compare_type` say.
qo_tensor *qo_hlo_compare(qo_eval *e, MlirOperation op, qo_tensor *lhs, qo_tensor *rhs);
// Refuses operands whose dynamic shapes turn out to differ, scalars aside.
bool qo_hlo_expect_one_shape(qo_eval *e);

// The shape that operand `index` holds, or the result's if the op has no such operand.
bool qo_hlo_result_shape(qo_eval *e, MlirOperation op, int64_t index, qo_dims *out_shape);

// The largest elements of the first operand, and their positions.
bool qo_hlo_return_top_k(qo_eval *e, int64_t k);

// The specification's to_destination_type: `x`, whose elements are those of `from`, with the
// elements of `to`.
qo_tensor *qo_hlo_cast(qo_eval *e, qo_tensor *x, MlirType from, MlirType to);
// The `count` operands from `first` on, cast to the elements of the first `count` results.
qo_tensors qo_hlo_cast_to_results(qo_eval *e, MlirOperation op, int64_t first, int64_t count);

// Evaluates a product of the first two operands, which may be quantized. `multiply` computes it in
// `dtype`. If the rhs is quantized per axis, `scale_axis` is where that axis is in the result, or
// -1 if it is summed over. `summed` are the axes of the rhs that are.
typedef qo_tensor *qo_hlo_product(qo_eval *e, MlirOperation op, qo_tensor *lhs, qo_tensor *rhs,
                                  qo_dtype dtype);
bool qo_hlo_return_product(qo_eval *e, MlirOperation op, qo_hlo_product *multiply,
                           int64_t scale_axis, qo_dims summed);

// Evaluates a reduce_window, or an op whose operands start like those of one.
bool qo_hlo_return_reduced_windows(qo_eval *e, MlirOperation op, MlirRegion body,
                                   const qo_window *window);

// The `prepare` and `evaluate` hooks of custom_call.
bool qo_hlo_prepare_custom_call(qo_eval *e, MlirOperation op);
bool qo_hlo_evaluate_custom_call(qo_eval *e, MlirOperation op);

#endif
