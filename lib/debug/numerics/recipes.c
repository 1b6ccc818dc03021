#include "lib/debug/numerics/recipes.h"

#include "lib/exec/dataset.h"
#include "lib/support/random.h"
#include "lib/tensor/dtype.h"

#include <math.h>

// A longer tensor repeats them. It is a prime, so that rows and channels still differ.
enum { DRAWN_ELEMENTS = 4093 };

typedef struct {
  uint64_t state;
  qo_recipe recipe;
  const qo_edges *edges;
  qo_dtype dtype;
  int64_t lowest, highest, zero; // Of integers.
} drawing;

static double pick(drawing *d, const double *numbers, int64_t count) {
  return numbers[qo_random_below(&d->state, count)];
}
#define PICK(d, ...)                                                                               \
  pick(d, (const double[]){__VA_ARGS__}, QO_COUNT(((const double[]){__VA_ARGS__})))

static bool one_in(drawing *d, int64_t count) { return qo_random_below(&d->state, count) == 0; }

static double unit(drawing *d) { return (double)(qo_random_bits(&d->state) >> 40) * 0x1p-23 - 1; }

// Some ops have their bounds built in.
static double any_bound(drawing *d) {
  const qo_numbers *bounds = &d->edges->bounds;
  if (bounds->count == 0 || one_in(d, 8)) return PICK(d, 0, 1, -1, 3, -3, 6);
  double bound = pick(d, bounds->at, bounds->count);
  return one_in(d, 4) ? -bound : bound;
}

//===--- Floats -------------------------------------------------------------------------------===//

static double beside(drawing *d, double x) {
  double step = ldexp(x == 0 ? 0x1p-8 : fabs(x), -(int)qo_dtype_mantissa_bits(d->dtype));
  return PICK(d, x, x, x, x - step, x + step, x * 0.998, x * 1.002, x - 1, x + 1, x * 2);
}

static double half_or_whole(drawing *d) {
  return one_in(d, 8) ? PICK(d, 0.0, -0.0) : (double)(qo_random_below(&d->state, 17) - 8) / 2;
}

static double level(drawing *d) {
  const qo_numbers *ties = &d->edges->ties;
  if (ties->count > 0 && one_in(d, 2)) return pick(d, ties->at, ties->count);
  double target = one_in(d, 2) ? half_or_whole(d) : any_bound(d), constant = any_bound(d);
  double quotient = fabs(constant) > 0x1p-16 ? target / constant : target;
  double product = fabs(constant) < 0x1p16 ? target * constant : target;
  return PICK(d, product, quotient, target - constant);
}

// The 16-bit types get less, since the order of a sum decides whether it overflows.
static double draw_float(drawing *d) {
  bool has_room = d->dtype != QO_F16 && !qo_dtype_is_minifloat(d->dtype);
  switch (d->recipe) {
  case QO_LARGE_VALUES: return 8 * unit(d);
  case QO_POSITIVE_VALUES: return fabs(unit(d));
  case QO_BOUND_VALUES: return beside(d, any_bound(d));
  case QO_TIE_VALUES: return half_or_whole(d);
  case QO_WIDE_VALUES: return (has_room ? 512 : 16) * unit(d);
  case QO_NOT_FINITE_VALUES: return one_in(d, 8) ? PICK(d, NAN, INFINITY, -INFINITY) : unit(d);
  case QO_NEGATIVE_VALUES: return -4 * fabs(unit(d));
  case QO_LEVEL_VALUES: return level(d);
  case QO_ZERO_VALUES: return PICK(d, 0.0, -0.0);
  case QO_HUGE_VALUES: return (has_room ? 0x1p33 : 16) * unit(d);
  case QO_SMALL_VALUES: return (has_room ? 0x1p-14 : 0x1p-4) * unit(d);
  default: return unit(d);
  }
}

//===--- Integers -----------------------------------------------------------------------------===//

static int64_t within(drawing *d, int64_t low, int64_t high) {
  low = QO_MAX(low, d->lowest);
  high = QO_MIN(high, d->highest);
  return high <= low ? low : low + qo_random_below(&d->state, high - low + 1);
}

static int64_t around(drawing *d, double center, int64_t radius) {
  double inside = fmin(fmax(center, fmax((double)d->lowest, -0x1p62)), (double)d->highest);
  return within(d, (int64_t)inside - radius, (int64_t)inside + radius);
}

static int64_t extreme(drawing *d) {
  int64_t inset = qo_random_below(&d->state, 2);
  if (one_in(d, 4)) return around(d, (double)d->zero, 1);
  return one_in(d, 2) ? d->lowest + inset : d->highest - inset;
}

static int64_t draw_integer(drawing *d) {
  bool is_short = d->highest <= UINT16_MAX;
  switch (d->recipe) {
  case QO_POSITIVE_VALUES: return within(d, d->zero + 1, d->zero + 100);
  case QO_BOUND_VALUES: return around(d, any_bound(d), 1);
  case QO_TIE_VALUES: return around(d, (double)d->zero, 4);
  case QO_WIDE_VALUES: return around(d, 0, INT64_C(1) << 17);
  case QO_NEGATIVE_VALUES: return within(d, d->zero - 100, d->zero - 1);
  case QO_LEVEL_VALUES: return around(d, level(d), 1);
  case QO_ZERO_VALUES: return d->zero;
  case QO_HUGE_VALUES: return extreme(d);
  case QO_SMALL_VALUES: return around(d, (double)d->zero, 1);
  default: return around(d, 0, is_short ? UINT16_MAX : 100);
  }
}

static int64_t draw_truth(drawing *d) {
  if (d->recipe == QO_ZERO_VALUES) return 0;
  return d->recipe == QO_POSITIVE_VALUES ? 1 : qo_random_below(&d->state, 2);
}

static void set_integer_range(drawing *d, MlirType type) {
  qo_arena arena = {0};
  qo_quantization q = qo_quantization_of(&arena, type);
  d->lowest = q.count ? q.storage_min : qo_dtype_lowest(d->dtype);
  d->highest = q.count ? q.storage_max : qo_dtype_highest(d->dtype);
  d->zero = q.count ? q.zero_points[0] : 0;
  qo_arena_clear(&arena);
}

//===--- Tensors ------------------------------------------------------------------------------===//

static qo_tensor *draw(qo_workspace *ws, drawing *d, int64_t count) {
  bool is_float = qo_dtype_is_float(d->dtype);
  qo_tensor *x = qo_tensor_new(ws, is_float ? QO_F64 : QO_I64, QO_DIMS(count));
  if (!x) return NULL;
  void *elements = qo_tensor_data(x);
  for (int64_t i = 0; i < count; ++i) {
    if (is_float)
      ((double *)elements)[i] = draw_float(d);
    else
      ((int64_t *)elements)[i] = d->dtype == QO_I1 ? draw_truth(d) : draw_integer(d);
  }
  return qo_compute(ws, qo_convert(ws, x, d->dtype));
}

qo_tensor *qo_make_up_values(qo_workspace *ws, MlirType type, qo_recipe recipe,
                             const qo_edges *edges, uint64_t seed) {
  drawing d = {seed, recipe, edges};
  if (recipe == QO_UNIT_VALUES || !qo_dtype_of(type, &d.dtype) || qo_dtype_is_complex(d.dtype) ||
      (qo_is_tensor(type) && !qo_has_rank(type)))
    return qo_random_tensor(ws, type, seed);
  if (qo_dtype_is_integer(d.dtype)) set_integer_range(&d, type);
  int64_t count = qo_dims_product(qo_shape(type));
  if (count == QO_DYNAMIC) return qo_refuse(ws, "%s is too large", qo_type_text(type));
  qo_tensor *x = draw(ws, &d, QO_MIN(count, DRAWN_ELEMENTS));
  if (count > DRAWN_ELEMENTS)
    x = qo_slice_axis(ws, qo_tile(ws, x, QO_DIMS(count / DRAWN_ELEMENTS + 1)), 0, 0, count);
  return qo_reshape(ws, x, qo_shape(type));
}
