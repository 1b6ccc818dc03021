// With ratio = fraction / 2^shift, the result is (x * fraction + 2^(shift - 1)) >> shift.
//
// Once the shift is above 32, the low half of the product cannot change that. So 32-bit lanes,
// which a product's tail has, take the high half and shift by the rest. A smaller shift is raised
// to 33 by boosting `x` with a power of two, if `x` has room for it.
#include "lib/tensor/fixed_point.h"

#include "lib/tensor/loops.h"

#include <math.h>
#include <stdlib.h>

enum { LANE_BITS = 32 };

typedef struct {
  int64_t fraction, shift; // In [0, 2^31) and [1, 62].
} multiplier;

// The operands of the 32-bit steps, and the whole shift.
enum { BOOSTS, FRACTIONS, HALVES, RESTS, SHIFTS, OPERAND_COUNT };

// What holds for all the ratios of a tensor.
typedef struct {
  double largest_ratio;
  int64_t largest_boost;   // In bits.
  int64_t unchanged_up_to; // Magnitudes up to this round to themselves.
} summary;

// clang-format off
QO_HOT static QO_LOOP(multiply_high, 2, int32_t, int32_t, ((int64_t)a * b) >> LANE_BITS)
QO_HOT static QO_LOOP(shift_right, 2, int32_t, int32_t, a >> b)

static multiplier multiplier_of(double ratio) {
  // clang-format on
  int exponent;
  int64_t fraction = llround(ldexp(frexp(fmin(ratio, 0x1p30 - 0.5), &exponent), 31));
  if (exponent < -31) return (multiplier){0, LANE_BITS + 1};
  if (fraction > INT32_MAX) return (multiplier){fraction / 2, 30 - exponent};
  return (multiplier){fraction, 31 - exponent};
}

static int64_t unchanged_up_to(multiplier m) {
  int64_t one = INT64_C(1) << m.shift;
  return m.fraction == one ? INT64_MAX : (one / 2 - 1) / llabs(m.fraction - one);
}

// A memo whose tensor is a tuple of the operands, and whose state is a summary.
static const qo_memo *prepare(qo_workspace *ws, qo_tensor *ratios) {
  qo_dims key[] = {QO_DIMS((int64_t)(intptr_t)prepare), ratios->shape};
  qo_memo *memo = qo_memo_find(ratios, key, QO_COUNT(key));
  if (memo) return memo;

  const double *values = qo_elements(ratios);
  qo_tensor *operands[OPERAND_COUNT];
  for (int64_t k = 0; k < OPERAND_COUNT; ++k)
    operands[k] = qo_tensor_new(ws, QO_I32, ratios->shape);
  qo_tensor *tuple = qo_tuple(ws, OPERAND_COUNT, operands);
  if (!tuple || !values) return NULL;
  summary all = {.unchanged_up_to = INT64_MAX};
  for (int64_t i = 0; i < ratios->count; ++i) {
    if (!(values[i] > 0) || isinf(values[i])) {
      qo_refuse(ws, "scales must be positive and finite");
      return NULL;
    }
    multiplier m = multiplier_of(values[i]);
    int64_t boost = QO_MAX(0, LANE_BITS + 1 - m.shift), rest = m.shift + boost - LANE_BITS;
    int64_t row[] = {[BOOSTS] = INT64_C(1) << boost,
                     [FRACTIONS] = m.fraction,
                     [HALVES] = INT64_C(1) << (rest - 1),
                     [RESTS] = rest,
                     [SHIFTS] = m.shift};
    for (int64_t k = 0; k < OPERAND_COUNT; ++k)
      ((int32_t *)qo_tensor_data(operands[k]))[i] = (int32_t)row[k];
    all = (summary){fmax(all.largest_ratio, values[i]), QO_MAX(all.largest_boost, boost),
                    QO_MIN(all.unchanged_up_to, unchanged_up_to(m))};
  }
  memo = qo_memo_add(ratios, key, QO_COUNT(key));
  memo->tensor = qo_tensor_retain(tuple);
  memo->state = qo_alloc(1, sizeof all);
  memo->destroy = free;
  *(summary *)memo->state = all;
  return memo;
}

static qo_tensor *scale_wide(qo_workspace *ws, qo_tensor *x, qo_tensor *const *operands) {
  qo_tensor *one = qo_scalar_int(ws, QO_I64, 1), *shifts = qo_convert(ws, operands[SHIFTS], QO_I64);
  qo_tensor *halves = qo_binary(ws, QO_SHIFT_LEFT, one, qo_subtract(ws, shifts, one));
  x = qo_multiply(ws, qo_convert(ws, x, QO_I64), qo_convert(ws, operands[FRACTIONS], QO_I64));
  return qo_binary(ws, QO_SHIFT_RIGHT_ARITHMETIC, qo_add(ws, x, halves), shifts);
}

qo_tensor *qo_multiply_high_and_shift(qo_workspace *ws, qo_tensor *x, qo_tensor *fractions,
                                      qo_tensor *addends, qo_tensor *shifts) {
  x = qo_map_loop(ws, (qo_elementwise){multiply_high, QO_LANE_MULTIPLY_HIGH_I32}, QO_I32, 2,
                  (qo_tensor *[]){x, fractions});
  return qo_map_loop(ws, (qo_elementwise){shift_right, QO_LANE_SHIFT_RIGHT_I32}, QO_I32, 2,
                     (qo_tensor *[]){qo_add(ws, x, addends), shifts});
}

qo_tensor *qo_scale_in_fixed_point(qo_workspace *ws, qo_tensor *x, qo_tensor *ratios) {
  const qo_memo *memo = x && ratios ? prepare(ws, ratios) : NULL;
  if (!memo) return NULL;
  const summary *all = memo->state;
  qo_tensor *const *operands = qo_tensor_data(memo->tensor);
  qo_int_range range = qo_range_estimate(x);
  int64_t magnitude = QO_MAX(-range.low, range.high);
  qo_dims shape;
  if (magnitude <= all->unchanged_up_to && qo_dims_broadcast(x->shape, ratios->shape, &shape))
    return qo_broadcast_to(ws, x, shape);

  int64_t room = (INT64_C(1) << (LANE_BITS - 1)) >> all->largest_boost;
  if (!qo_range_within(range, -room, room - 1)) return scale_wide(ws, x, operands);
  if (all->largest_boost) x = qo_multiply(ws, x, operands[BOOSTS]);
  x = qo_multiply_high_and_shift(ws, x, operands[FRACTIONS], operands[HALVES], operands[RESTS]);
  // The fraction and the result are each rounded.
  int64_t bound = (int64_t)((double)magnitude * all->largest_ratio) + 2;
  qo_range_promise(x, (qo_int_range){-bound, bound});
  return x;
}
