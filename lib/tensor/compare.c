// Comparisons, and choosing by their results.
#include "lib/tensor/complex.h"
#include "lib/tensor/loops.h"
#include "lib/tensor/minifloat.h"

// clang-format off
#define COMPARISON(name, formula)                                                                  \
  static QO_LOOP(name##_i1, 2, uint8_t, uint8_t, formula)                                          \
  static QO_LOOP(name##_i32, 2, uint8_t, int32_t, formula)                                         \
  static QO_LOOP(name##_i64, 2, uint8_t, int64_t, formula)                                         \
  static QO_LOOP(name##_u64, 2, uint8_t, uint64_t, formula)                                        \
  static QO_LOOP(name##_f32, 2, uint8_t, float, formula)                                           \
  static QO_LOOP(name##_f64, 2, uint8_t, double, formula)                                          \
  static const qo_loops name = {                                                                   \
      "compare", name##_i1, name##_i32, name##_i64, name##_u64, name##_f32, name##_f64};
// clang-format on

#define SELECT(name, Bits)                                                                         \
  static void name(void *out, const void *const *in, int64_t count, int64_t parameter QO_UNUSED) { \
    const uint8_t *conditions = in[0];                                                             \
    const __typeof__(Bits) *as = in[1], *bs = in[2];                                               \
    QO_FOR_EACH(i, count) {                                                                        \
      __typeof__(Bits) a = as[i], b = bs[i];                                                       \
      ((__typeof__(Bits) *)out)[i] = conditions[i] ? a : b;                                        \
    }                                                                                              \
  }

// clang-format off
COMPARISON(equal, a == b)
COMPARISON(less, a < b)
COMPARISON(less_or_equal, a <= b)
SELECT(select_8, uint8_t)
SELECT(select_16, uint16_t)
QO_HOT SELECT(select_32, uint32_t)
SELECT(select_64, uint64_t)
SELECT(select_128, double _Complex)
static QO_LOOP(minifloat_order, 1, int16_t, uint8_t, qo_minifloat_order(a, (qo_dtype)parameter))

static const qo_loop select_by_size[] = {
    [1] = select_8, [2] = select_16, [4] = select_32, [8] = select_64, [16] = select_128};
// clang-format on

qo_tensor *qo_compare(qo_workspace *ws, qo_comparison how, qo_tensor *a, qo_tensor *b) {
  if (how == QO_NE) return qo_unary(ws, QO_NOT, qo_compare(ws, QO_EQ, a, b));
  if (how == QO_GE || how == QO_GT) return qo_compare(ws, how == QO_GE ? QO_LE : QO_LT, b, a);
  if (!qo_require_same_dtype(ws, a, b)) return NULL;
  if (qo_dtype_is_complex(a->dtype)) return qo_complex_compare(ws, how, a, b);
  const qo_loops *loops = how == QO_EQ ? &equal : how == QO_LT ? &less : &less_or_equal;
  return qo_map_widened(ws, loops, true, 2, (qo_tensor *[]){a, b});
}

qo_tensor *qo_total_order_keys(qo_workspace *ws, qo_tensor *x) {
  if (!x || !qo_dtype_is_float(x->dtype)) return x;
  if (qo_dtype_is_minifloat(x->dtype))
    return qo_map_loop(ws, (qo_elementwise){minifloat_order, .parameter = x->dtype}, QO_I16, 1, &x);
  qo_dtype integer;
  qo_dtype_of_integer(qo_dtype_bits(x->dtype), true, &integer);
  qo_tensor *bits = qo_bitcast(ws, x, integer);
  qo_tensor *magnitude_mask = qo_scalar_int(ws, integer, qo_dtype_highest(integer));
  return qo_select(ws, qo_compare(ws, QO_LT, bits, qo_scalar_like(ws, bits, 0)),
                   qo_binary(ws, QO_XOR, bits, magnitude_mask), bits);
}

qo_tensor *qo_compare_total(qo_workspace *ws, qo_comparison how, qo_tensor *a, qo_tensor *b) {
  if (!qo_require_same_dtype(ws, a, b)) return NULL;
  return qo_compare(ws, how, qo_total_order_keys(ws, a), qo_total_order_keys(ws, b));
}

qo_tensor *qo_select(qo_workspace *ws, qo_tensor *condition, qo_tensor *a, qo_tensor *b) {
  if (!condition || !qo_require_same_dtype(ws, a, b)) return NULL;
  if (condition->dtype != QO_I1)
    return qo_refuse(ws, "a condition must have i1 elements, but is %s",
                     qo_tensor_format_type(condition).text);
  return qo_map_loop(ws, (qo_elementwise){.loop = select_by_size[qo_dtype_size(a->dtype)]},
                     a->dtype, 3, (qo_tensor *[]){condition, a, b});
}
