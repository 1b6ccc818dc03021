#include "lib/tensor/fake_quant.h"

#include "lib/tensor/node.h"

#include <inttypes.h>

qo_nudged_range qo_nudge_range(qo_workspace *ws, qo_tensor *min, qo_tensor *max, int64_t bits,
                               bool narrow_range) {
  qo_tensor *lowest = qo_scalar_like(ws, min, narrow_range ? 1 : 0);
  qo_tensor *highest = qo_scalar_like(ws, min, (double)((INT64_C(1) << bits) - 1));
  qo_tensor *steps = qo_subtract(ws, highest, lowest), *span = qo_subtract(ws, max, min);
  qo_tensor *scale = qo_divide(ws, span, steps);
  qo_tensor *zero_point = qo_subtract(ws, lowest, qo_divide(ws, min, scale));
  zero_point = qo_unary(ws, QO_ROUND_AWAY, qo_clamp(ws, lowest, zero_point, highest));
  return (qo_nudged_range){.low = qo_multiply(ws, qo_subtract(ws, lowest, zero_point), scale),
                           .high = qo_multiply(ws, qo_subtract(ws, highest, zero_point), scale),
                           .scale = scale,
                           .inverse_scale = qo_divide(ws, steps, span),
                           .zero_point = zero_point};
}

// floor(x + 0.5)
static qo_tensor *round_half_up(qo_workspace *ws, qo_tensor *x) {
  return qo_unary(ws, QO_FLOOR, qo_add(ws, x, qo_scalar_like(ws, x, 0.5)));
}

qo_tensor *qo_fake_quant(qo_workspace *ws, qo_tensor *x, qo_tensor *min, qo_tensor *max,
                         int64_t bits, bool narrow_range, bool divides) {
  if (!qo_require_float(ws, x, "a tensor to quantize")) return NULL;
  if (bits < 2 || bits > 32) return qo_refuse(ws, "cannot quantize to %" PRId64 " bits", bits);
  qo_nudged_range grid = qo_nudge_range(ws, min, max, bits, narrow_range);
  qo_tensor *level = qo_subtract(ws, qo_clamp(ws, grid.low, x, grid.high), grid.low);
  level = divides ? qo_divide(ws, level, grid.scale) : qo_multiply(ws, level, grid.inverse_scale);
  qo_tensor *zero = qo_scalar_like(ws, x, 0);
  qo_tensor *zero_level =
      round_half_up(ws, qo_multiply(ws, qo_subtract(ws, zero, grid.low), grid.inverse_scale));
  qo_tensor *y = qo_multiply(ws, round_half_up(ws, qo_subtract(ws, level, zero_level)), grid.scale);

  qo_tensor *is_unset =
      qo_binary(ws, QO_AND, qo_compare(ws, QO_EQ, min, zero), qo_compare(ws, QO_EQ, max, zero));
  return qo_select(ws, is_unset, zero, y);
}
