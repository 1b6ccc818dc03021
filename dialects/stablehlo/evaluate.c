#include "dialects/stablehlo/evaluate.h"

#include "lib/quant/accumulator.h"
#include "lib/tensor/dtype.h"

#include <math.h>

//===--- Operands -----------------------------------------------------------------------------===//

bool qo_hlo_evaluate_unary(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_unary(e->ws, (qo_unary_op)qo_hlo_details_of(op)->kernel, qo_input(e, 0)));
}

bool qo_hlo_evaluate_binary(qo_eval *e, MlirOperation op) {
  qo_binary_op kernel = (qo_binary_op)qo_hlo_details_of(op)->kernel;
  return qo_hlo_expect_one_shape(e) &&
         qo_return(e, qo_binary(e->ws, kernel, qo_input(e, 0), qo_input(e, 1)));
}

qo_tensor *qo_hlo_compare(qo_eval *e, MlirOperation op, qo_tensor *lhs, qo_tensor *rhs) {
  qo_comparison how = (qo_comparison)qo_hlo_enum_number(qo_attr(op, "comparison_direction"));
  bool is_total = qo_str_eq(qo_hlo_enum_name(qo_attr(op, "compare_type")), "TOTALORDER");
  return (is_total ? qo_compare_total : qo_compare)(e->ws, how, lhs, rhs);
}

bool qo_hlo_expect_one_shape(qo_eval *e) {
  const qo_tensor *known = NULL;
  for (int64_t i = 0; i < e->inputs.count; ++i) {
    const qo_tensor *input = e->inputs.at[i];
    if (!input->shape.count) continue;
    if (known && !qo_dims_equal(known->shape, input->shape))
      return qo_eval_error(e, "its operands must have one shape, but come out as %s and %s",
                           qo_dims_format(known->shape).text, qo_dims_format(input->shape).text);
    known = input;
  }
  return true;
}

bool qo_hlo_result_shape(qo_eval *e, MlirOperation op, int64_t index, qo_dims *out_shape) {
  *out_shape = qo_shape(qo_result_type(op, 0));
  if (index >= e->inputs.count) return true;
  return qo_input_dims(e, index, out_shape) &&
         (qo_dims_product(*out_shape) != QO_DYNAMIC ||
          qo_eval_error(e, "%s is no shape", qo_dims_format(*out_shape).text));
}

bool qo_hlo_return_top_k(qo_eval *e, int64_t k) {
  qo_tensor *positions, *values = qo_top_k(e->ws, qo_input(e, 0), k, &positions);
  return qo_return_all(e, QO_TENSORS(values, positions));
}

//===--- Casts --------------------------------------------------------------------------------===//

qo_tensor *qo_hlo_cast(qo_eval *e, qo_tensor *x, MlirType from, MlirType to) {
  if (QO_SAME(qo_element_type(from), qo_element_type(to))) return x;
  const qo_codec *source = qo_eval_codec(e, from);
  const qo_codec *target = qo_eval_codec(e, to);
  if (source) x = qo_dequantize(e->ws, x, source);
  if (target) return qo_quantize(e->ws, qo_convert(e->ws, x, target->scales->dtype), target);
  qo_dtype dtype;
  if (qo_dtype_of(to, &dtype)) return qo_convert(e->ws, x, dtype);
  return qo_refuse(e->ws, "no tensor can hold the elements of %s", qo_type_text(to));
}

qo_tensors qo_hlo_cast_to_results(qo_eval *e, MlirOperation op, int64_t first, int64_t count) {
  // The outputs are room for the list, until a tuple holds it.
  for (int64_t i = 0; i < count; ++i)
    e->outputs[i] = qo_hlo_cast(e, qo_input(e, first + i), qo_operand_type(op, first + i),
                                qo_result_type(op, i));
  qo_tensor *list = qo_tuple(e->ws, count, e->outputs);
  return list ? (qo_tensors){qo_tensor_data(list), count} : QO_NO_TENSORS;
}

//===--- Products -----------------------------------------------------------------------------===//

// The scales of the exact integer product. They are the very tensor of the result's scales if they
// differ from those by rounding alone, and the product can be stored as it is.
static qo_tensor *product_scales(qo_eval *e, MlirOperation op, int64_t scale_axis) {
  const qo_codec *lhs = qo_eval_codec(e, qo_operand_type(op, 0));
  const qo_codec *rhs = qo_eval_codec(e, qo_operand_type(op, 1));
  const qo_codec *result = qo_eval_codec(e, qo_result_type(op, 0));
  qo_tensor *scales = qo_multiply(e->ws, qo_convert(e->ws, lhs->scales, QO_F64),
                                  qo_convert(e->ws, rhs->scales, QO_F64));
  if (!scales || scales->count != result->scales->count || result->storage != QO_I32 ||
      result->of.storage_min != INT32_MIN || result->of.storage_max != INT32_MAX ||
      (scales->count > 1 && (result->of.axis != scale_axis || result->of.block.count > 0)))
    return scales;
  for (int64_t i = 0; i < scales->count; ++i)
    if (qo_tensor_int(result->zero_points, i) != 0 ||
        fabs(qo_tensor_double(scales, i) / qo_tensor_double(result->scales, i) - 1) > 0x1p-22)
      return scales;
  return result->scales;
}

bool qo_hlo_return_product(qo_eval *e, MlirOperation op, qo_hlo_product *multiply,
                           int64_t scale_axis, qo_dims summed) {
  const qo_codec *lhs = qo_eval_codec(e, qo_operand_type(op, 0));
  const qo_codec *rhs = qo_eval_codec(e, qo_operand_type(op, 1));
  const qo_codec *result = qo_eval_codec(e, qo_result_type(op, 0));
  bool in_integers = lhs && rhs && result && lhs->of.bits <= 16 && rhs->of.bits <= 16 &&
                     rhs->of.block.count == 0 && (rhs->of.count == 1 || scale_axis >= 0);
  if (!in_integers) {
    qo_dtype dtype = result ? result->scales->dtype : qo_output_dtype(e, 0);
    qo_tensor *real =
        multiply(e, op, qo_input_dequantized(e, 0), qo_input_dequantized(e, 1), dtype);
    return qo_return(e, qo_output_from_real(e, 0, real));
  }

  int64_t depth = qo_dims_product(qo_dims_pick(qo_input(e, 1)->shape, summed));
  bool is_narrow = lhs->of.bits + rhs->of.bits <= 16 &&
                   qo_sums_surely_fit(qo_reach_of(lhs->of), qo_reach_of(rhs->of), depth);
  qo_dtype dtype = is_narrow ? QO_I32 : QO_I64;
  qo_tensor *sums = multiply(e, op, qo_input_centered(e, 0), qo_input_centered(e, 1), dtype);
  qo_tensor *scales = qo_eval_once(e, product_scales, scale_axis, QO_NO_TENSORS);
  if (!sums || !scales) return false;
  if (scales == result->scales && !is_narrow)
    sums = qo_clamp(e->ws, qo_scalar_int(e->ws, QO_I64, INT32_MIN), sums,
                    qo_scalar_int(e->ws, QO_I64, INT32_MAX));
  if (scales == result->scales) return qo_return(e, qo_convert(e->ws, sums, QO_I32));
  // The sums would overflow an expressed type of 16 bits.
  qo_dtype real = qo_dtype_for_sums(result->scales->dtype);
  scales = qo_convert(e->ws, scales, real);
  if (scale_axis >= 0)
    scales = qo_along_axis(e->ws, scales, scale_axis, sums->shape.count);
  else
    scales = qo_reshape(e->ws, scales, QO_NO_DIMS);
  return qo_return(
      e, qo_output_from_real(e, 0, qo_multiply(e->ws, qo_convert(e->ws, sums, real), scales)));
}
