#include "lib/quant/channel_sums.h"

#include "lib/tensor/loops.h"

// Columns are summed side by side in f32, over few enough rows to stay exact and in the cache.
enum { COLUMNS = 512, ROWS = 128 };

typedef struct {
  float low[COLUMNS], high[COLUMNS], sum[COLUMNS], squares[COLUMNS];
} columns;

qo_channel_sums qo_channel_sums_new(qo_arena *arena, int64_t channels) {
  return (qo_channel_sums){channels, 0, QO_NEW(arena, qo_range, channels),
                           QO_NEW(arena, double, channels), QO_NEW(arena, double, channels)};
}

// `count` values in rows of `width`, which start `stride` apart. The last may be short.
QO_HOT static void sum_columns(columns *restrict c, const float *x, int64_t count, int64_t width,
                               int64_t stride) {
  for (int64_t i = 0; i < width; ++i) c->low[i] = c->high[i] = c->sum[i] = c->squares[i] = 0;
  for (; count > 0; count -= width, x += stride)
    for (int64_t i = 0; i < QO_MIN(width, count); ++i) {
      c->low[i] = QO_MIN(x[i], c->low[i]);
      c->high[i] = QO_MAX(x[i], c->high[i]);
      c->sum[i] += x[i];
      c->squares[i] += x[i] * x[i];
    }
}

static void add_column(qo_channel_sums *s, int64_t channel, const columns *c, int64_t column) {
  qo_range *range = &s->ranges[channel];
  *range = (qo_range){QO_MIN(c->low[column], range->min), QO_MAX(c->high[column], range->max)};
  s->sums[channel] += c->sum[column];
  s->squares[channel] += c->squares[column];
}

// `count` values that go round the channels [first, first + period). Few channels are taken several
// positions at a time.
static void add_interleaved(qo_channel_sums *s, const float *x, int64_t count, int64_t first,
                            int64_t period) {
  int64_t stride = period * QO_MAX(QO_MIN(count, COLUMNS / 4) / period, 1);
  columns c;
  for (int64_t row = 0; row < count; row += ROWS * stride)
    for (int64_t column = 0; column < stride; column += COLUMNS) {
      int64_t width = QO_MIN(stride - column, COLUMNS), left = QO_MIN(count - row, ROWS * stride);
      sum_columns(&c, x + row + column, width < stride ? left / stride * width : left, width,
                  stride);
      for (int64_t i = 0, channel = column; i < width; ++i) {
        add_column(s, first + channel, &c, i);
        channel = channel + 1 < period ? channel + 1 : 0;
      }
    }
}

void qo_add_to_channel_sums(qo_channel_sums *sums, qo_tensor *x, int64_t axis) {
  const float *values = qo_tensor_data(x);
  int64_t inner = qo_dims_product(qo_dims_slice(x->shape, axis + 1, x->shape.count));
  if (inner == 1) add_interleaved(sums, values, x->count, 0, sums->channels);
  for (int64_t run = 0; inner > 1 && run < x->count / inner; ++run)
    add_interleaved(sums, values + run * inner, inner, run % sums->channels, 1);
  sums->positions += x->count / sums->channels;
}
