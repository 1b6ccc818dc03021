#include "lib/quant/params.h"

#include "lib/tensor/loops.h"

#include <float.h>
#include <math.h>

// What an empty range is widened by.
static const double MADE_UP_WIDTH = 1e-6;

qo_levels qo_levels_of(int64_t bits, bool is_signed, bool narrow_range) {
  int64_t count = INT64_C(1) << bits, lowest = is_signed ? -count / 2 : 0;
  return (qo_levels){lowest + narrow_range, lowest + count - 1};
}

int64_t qo_storage_width(int64_t bits) {
  return bits <= 4 ? 4 : bits <= 8 ? 8 : bits <= 16 ? 16 : 32;
}

static unsigned doubt_about_zero(qo_range range) {
  return range.min > 0 || range.max < 0 ? QO_DOUBT_MOVED_TO_ZERO : 0;
}

static qo_quant_params spread_over_levels(qo_range range, qo_levels levels, unsigned doubts) {
  double lowest = (double)levels.min, highest = (double)levels.max;
  double scale = (range.max - range.min) / (highest - lowest);
  if (!isfinite(scale) || scale <= 0)
    return (qo_quant_params){1, QO_MAX(levels.min, 0), doubts | QO_DOUBT_DEGENERATE};
  // Either end gives the zero point. The one with the smaller terms rounds less, which decides
  // ties.
  double below = range.min / scale, above = range.max / scale;
  bool from_below = fabs(lowest) + fabs(below) < fabs(highest) + fabs(above);
  double zero_point = from_below ? lowest - below : highest - above;
  return (qo_quant_params){scale, llround(fmin(fmax(zero_point, lowest), highest)), doubts};
}

static qo_quant_params spread_or_widen(qo_range range, double reach, qo_levels levels,
                                       unsigned doubts) {
  if (range.max != range.min) return spread_over_levels(range, levels, doubts);
  qo_range widened = {fmin(range.min, -reach), fmax(range.max, reach)};
  return spread_over_levels(widened, levels, doubts | QO_DOUBT_DEGENERATE);
}

static qo_range stretch_to_zero(qo_range range, bool symmetric) {
  double reach = fmax(fabs(range.min), fabs(range.max));
  return symmetric ? (qo_range){-reach, reach} : (qo_range){fmin(range.min, 0), fmax(range.max, 0)};
}

qo_quant_params qo_params_for_fake_quant(qo_range range, qo_levels levels) {
  return spread_or_widen(range, MADE_UP_WIDTH / 2, levels, doubt_about_zero(range));
}

qo_quant_params qo_params_for_activation(qo_range range, qo_levels levels, bool symmetric) {
  return spread_or_widen(stretch_to_zero(range, symmetric), MADE_UP_WIDTH, levels,
                         doubt_about_zero(range));
}

qo_quant_params qo_params_for_weights(qo_range range, qo_levels levels, bool symmetric) {
  return spread_or_widen(stretch_to_zero(range, symmetric), MADE_UP_WIDTH / 2, levels,
                         doubt_about_zero(range));
}

int64_t qo_choose_parameters(qo_arena *arena, qo_quantization *q, const qo_range *ranges,
                             qo_params_rule *rule, bool symmetric) {
  double *scales = QO_NEW(arena, double, q->count), coarsest = 0;
  int64_t *zero_points = QO_NEW(arena, int64_t, q->count), made_up = 0;
  for (int64_t i = 0; i < q->count; ++i) {
    qo_quant_params params =
        rule(ranges[i], (qo_levels){q->storage_min, q->storage_max}, symmetric);
    scales[i] = params.scale;
    zero_points[i] = params.zero_point;
    if (params.doubts & QO_DOUBT_DEGENERATE)
      ++made_up;
    else
      coarsest = fmax(coarsest, params.scale);
  }
  // A channel of zeros still has a bias, which a scale far above the others would round away. And
  // one that has all but died must not make the product of two scales underflow.
  for (int64_t i = 0; coarsest > 0 && i < q->count; ++i) {
    bool is_zero = ranges[i].min == 0 && ranges[i].max == 0;
    scales[i] = is_zero ? fmin(scales[i], coarsest) : fmax(scales[i], coarsest * 0x1p-40);
  }
  for (int64_t i = 0; i < q->count; ++i) scales[i] = fmax(scales[i], FLT_MIN);
  q->scales = scales;
  q->zero_points = zero_points;
  return made_up;
}

// Independent lanes let the compiler use vector instructions.
QO_HOT static void widen_range(const float *values, int64_t count, qo_range *range) {
  enum { LANES = 32 };
  int64_t i = 0;
  if (count >= LANES) {
    float low[LANES], high[LANES];
    for (int lane = 0; lane < LANES; ++lane) low[lane] = INFINITY, high[lane] = -INFINITY;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 1
      for (int lane = 0; lane < LANES; ++lane) {
        low[lane] = QO_MIN(values[i + lane], low[lane]);
        high[lane] = QO_MAX(values[i + lane], high[lane]);
      }
    for (int lane = 0; lane < LANES; ++lane)
      *range = (qo_range){QO_MIN(low[lane], range->min), QO_MAX(high[lane], range->max)};
  }
  for (; i < count; ++i)
    *range = (qo_range){QO_MIN(values[i], range->min), QO_MAX(values[i], range->max)};
}

// Widens the ranges of a grid of blocks, from `axis` on.
static void widen_ranges(const float *values, qo_dims shape, qo_dims grid, int64_t axis,
                         qo_range *ranges) {
  int64_t size = shape.at[axis] / grid.at[axis];
  int64_t stride = qo_dims_product(qo_dims_slice(shape, axis + 1, shape.count));
  int64_t groups = qo_dims_product(qo_dims_slice(grid, axis + 1, grid.count));
  for (int64_t block = 0; block < grid.at[axis]; ++block, values += size * stride) {
    if (groups == 1) widen_range(values, size * stride, &ranges[block]);
    for (int64_t i = 0; groups > 1 && i < size; ++i)
      widen_ranges(values + i * stride, shape, grid, axis + 1, &ranges[block * groups]);
  }
}

void qo_ranges_of_groups(const float *values, qo_dims shape, const qo_quantization *q,
                         qo_range *out_ranges) {
  qo_dims grid = q->grid;
  if (grid.count == 0) {
    int64_t inner = qo_dims_product(qo_dims_slice(shape, q->axis + 1, shape.count));
    int64_t outer = qo_dims_product(qo_dims_slice(shape, 0, QO_MAX(q->axis, 0)));
    shape = QO_DIMS(outer, q->count * inner);
    grid = QO_DIMS(1, q->count);
  }
  for (int64_t i = 0; i < q->count; ++i) out_ranges[i] = (qo_range){INFINITY, -INFINITY};
  widen_ranges(values, shape, grid, 0, out_ranges);
  for (int64_t i = 0; i < q->count; ++i)
    if (out_ranges[i].min > out_ranges[i].max) out_ranges[i] = (qo_range){0, 0};
}

qo_range qo_range_of(const float *values, int64_t count) {
  qo_range range = {INFINITY, -INFINITY};
  widen_range(values, count, &range);
  return range.min > range.max ? (qo_range){0, 0} : range;
}
