// Sums of two quantized tensors.
#include "passes/convert/quant_to_math/lowering.h"

#include <math.h>

// A bias and the sums of a product: x + y -> x + y - zero point
static MlirValue add_per_axis(qo_builder *b, qo_stored x, qo_stored y, qo_quantization result) {
  if (!qo_math_is_all_i32(result) || !qo_math_same_meaning(x.type, result) ||
      !qo_math_same_meaning(y.type, result))
    return (MlirValue){0};
  MlirValue sum = qo_emit_binary(b, "add", x.value, y.value);
  if (!qo_has_zero_point(result)) return sum;
  return qo_emit_chlo(b, "subtract", sum,
                      qo_math_zero_points(b, result, qo_math_storage(b->context, result)),
                      result.axis);
}

static bool rescales_exactly(qo_quantization from, qo_quantization to) {
  return qo_math_same_scale(round(from.scales[0] / to.scales[0]) * to.scales[0], from.scales[0]);
}

// x + y -> clamp(round(rescale(x)) + round(rescale(y)) - zero point), in i32
MlirValue qo_math_add(qo_builder *b, const qo_quantized_op *q) {
  qo_stored x = qo_stored_operand(q, 0), y = qo_stored_operand(q, 1);
  qo_quantization result = q->results[0].type;
  if (!x.type.count || !y.type.count || !result.count || !qo_math_fits_i32(result))
    return (MlirValue){0};
  if (x.type.axis >= 0 || y.type.axis >= 0 || result.axis >= 0)
    return add_per_axis(b, x, y, result);
  // Two operands that are rounded each on its own would often be off by one together.
  if (!rescales_exactly(x.type, result) && !rescales_exactly(y.type, result)) return (MlirValue){0};

  MlirValue left = qo_math_rescale_to_i32(b, x, result);
  MlirValue right = qo_math_rescale_to_i32(b, y, result);
  MlirValue zero_point = qo_math_zero_points(b, result, qo_int_type(b->context, 32));
  MlirValue sum = qo_emit_chlo(b, "add", left, right, -1);
  sum = qo_emit_chlo(b, "subtract", sum, zero_point, -1);
  return qo_math_is_all_i32(result) ? sum : qo_math_store(b, sum, result);
}
