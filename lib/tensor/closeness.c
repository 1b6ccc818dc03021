#include "lib/tensor/closeness.h"

#include "lib/tensor/loops.h"

static bool require_same_type(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  if (!qo_require_tensor(ws, a) || !qo_require_tensor(ws, b)) return false;
  if (a->dtype != b->dtype || !qo_dims_equal(a->shape, b->shape))
    return qo_refuse(ws, "got a %s, but expected a %s", qo_tensor_format_type(a).text,
                     qo_tensor_format_type(b).text);
  return qo_compute(ws, a) && qo_compute(ws, b);
}

static qo_tensor *are_equal(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  qo_tensor *both_nan =
      qo_binary(ws, QO_AND, qo_compare(ws, QO_NE, a, a), qo_compare(ws, QO_NE, b, b));
  return qo_binary(ws, QO_OR, qo_compare(ws, QO_EQ, a, b), both_nan);
}

// As u64, which holds the difference of any two integers.
static qo_tensor *integer_distance(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  return qo_subtract(ws, qo_convert(ws, qo_maximum(ws, a, b), QO_U64),
                     qo_convert(ws, qo_minimum(ws, a, b), QO_U64));
}

qo_tensor *qo_are_within(qo_workspace *ws, qo_tensor *a, qo_tensor *b, double tolerance) {
  if (!require_same_type(ws, a, b)) return NULL;
  qo_dtype wide = qo_dtype_is_complex(a->dtype) ? QO_COMPLEX_F64 : QO_F64;
  qo_tensor *distance =
      qo_dtype_is_inexact(a->dtype)
          ? qo_unary(ws, QO_ABS, qo_subtract(ws, qo_convert(ws, a, wide), qo_convert(ws, b, wide)))
          : integer_distance(ws, a, b);
  qo_tensor *is_near = qo_compare(ws, QO_LE, distance, qo_scalar_like(ws, distance, tolerance));
  return qo_binary(ws, QO_OR, are_equal(ws, a, b), is_near);
}

// Counts the representable values from zero, which the total order has twice.
static qo_tensor *steps_from_zero(qo_workspace *ws, qo_tensor *x) {
  qo_tensor *keys = qo_total_order_keys(ws, x);
  if (!keys || !qo_dtype_is_float(x->dtype)) return keys;
  qo_tensor *is_negative = qo_compare(ws, QO_LT, keys, qo_scalar_like(ws, keys, 0));
  return qo_add(ws, keys, qo_convert(ws, is_negative, keys->dtype));
}

qo_tensor *qo_are_within_ulps(qo_workspace *ws, qo_tensor *a, qo_tensor *b, uint64_t min,
                              uint64_t max) {
  if (!require_same_type(ws, a, b)) return NULL;
  if (qo_dtype_is_complex(a->dtype)) {
    qo_dtype part = qo_dtype_of_parts(a->dtype);
    qo_tensor *parts_agree =
        qo_are_within_ulps(ws, qo_bitcast(ws, a, part), qo_bitcast(ws, b, part), min, max);
    return qo_reduce(ws, QO_AND, parts_agree, QO_DIMS(a->shape.count));
  }
  qo_tensor *distance = integer_distance(ws, steps_from_zero(ws, a), steps_from_zero(ws, b));
  if (qo_dtype_is_float(a->dtype)) {
    qo_tensor *are_finite =
        qo_binary(ws, QO_AND, qo_unary(ws, QO_IS_FINITE, a), qo_unary(ws, QO_IS_FINITE, b));
    distance = qo_select(ws, are_finite, distance, qo_scalar_int(ws, QO_U64, -1));
    distance = qo_select(ws, are_equal(ws, a, b), qo_scalar_int(ws, QO_U64, 0), distance);
  }
  return qo_binary(ws, QO_AND,
                   qo_compare(ws, QO_GE, distance, qo_scalar_int(ws, QO_U64, (int64_t)min)),
                   qo_compare(ws, QO_LE, distance, qo_scalar_int(ws, QO_U64, (int64_t)max)));
}

bool qo_require_agreement(qo_workspace *ws, qo_tensor *agree, qo_tensor *actual,
                          qo_tensor *expected, const char *criterion) {
  const uint8_t *flags = qo_elements(agree);
  if (!flags) return false;
  int64_t first = -1, count = 0;
  for (int64_t i = 0; i < agree->count; ++i)
    if (!flags[i] && count++ == 0) first = i;
  if (count == 0) return true;
  return qo_refuse(
      ws, "at index %s got %s, but expected %s (%" PRId64 " of %" PRId64 " elements differ%s)",
      qo_dims_format(qo_tensor_coordinates(agree, first)).text,
      qo_tensor_format_element(actual, first).text, qo_tensor_format_element(expected, first).text,
      count, agree->count, criterion);
}
