// Windowed reductions and pooling.
#include "lib/tensor/window.h"

#include "lib/tensor/loops.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/product.h"
#include "lib/tensor/strided.h"

enum { MIN_CHANNELS = 8, MAX_TILED_TAPS = 1024, MIN_REDUCED_TAPS = 64 };

static bool complete(qo_workspace *ws, qo_dims *list, int64_t count, int64_t absent, int64_t lowest,
                     const char *what) {
  if (list->count == 0) *list = qo_dims_filled(count, absent);
  return qo_require_list(ws, *list, count, lowest, what);
}

// The span of `size` elements that lie `dilation` apart, or -1 if that is absurdly long.
static int64_t dilate(int64_t size, int64_t dilation) {
  return size == 0 ? 0 : size - 1 > -QO_ANY_SIGN / dilation ? -1 : (size - 1) * dilation + 1;
}

bool qo_sliding_plan(qo_workspace *ws, const qo_window *window, qo_dims sizes,
                     qo_sliding *out_sliding) {
  *out_sliding = (qo_sliding){.window = *window, .output = sizes};
  qo_window *w = &out_sliding->window;
  int64_t rank = sizes.count;
  if (!complete(ws, &w->sizes, rank, 1, 0, "window sizes") ||
      !complete(ws, &w->strides, rank, 1, 1, "strides") ||
      !complete(ws, &w->low, rank, 0, QO_ANY_SIGN, "low paddings") ||
      !complete(ws, &w->high, rank, 0, QO_ANY_SIGN, "high paddings") ||
      !complete(ws, &w->input_dilations, rank, 1, 1, "input dilations") ||
      !complete(ws, &w->window_dilations, rank, 1, 1, "window dilations"))
    return false;
  out_sliding->taps = qo_dims_product(w->sizes);
  for (int64_t axis = 0; axis < rank; ++axis) {
    int64_t input = dilate(sizes.at[axis], w->input_dilations.at[axis]);
    int64_t span = dilate(w->sizes.at[axis], w->window_dilations.at[axis]);
    if (input < 0 || span < 0 || out_sliding->taps < 0)
      return qo_refuse(ws, "the window %s or a dilation is too large",
                       qo_dims_format(w->sizes).text);
    int64_t padded = w->low.at[axis] + input + w->high.at[axis];
    out_sliding->output.at[axis] =
        padded <= 0 || span > padded ? 0 : (padded - span) / w->strides.at[axis] + 1;
  }
  return true;
}

qo_tensor *qo_sliding_pad(qo_workspace *ws, const qo_sliding *sliding, qo_tensor *x,
                          qo_tensor *value) {
  qo_dims interior = sliding->window.input_dilations;
  for (int64_t axis = 0; axis < interior.count; ++axis) --interior.at[axis];
  return qo_compute(ws, qo_pad(ws, x, value, sliding->window.low, sliding->window.high, interior));
}

qo_tensor *qo_sliding_tap(qo_workspace *ws, const qo_sliding *sliding, qo_tensor *padded,
                          int64_t tap) {
  const qo_window *w = &sliding->window;
  qo_dims starts = qo_tensor_coordinates(&(qo_tensor){.shape = w->sizes}, tap), limits = starts;
  for (int64_t axis = 0; axis < starts.count; ++axis) {
    starts.at[axis] *= w->window_dilations.at[axis];
    limits.at[axis] = starts.at[axis] + dilate(sliding->output.at[axis], w->strides.at[axis]);
  }
  return qo_slice(ws, padded, starts, limits, w->strides);
}

int64_t qo_grid_offset(int64_t index, const qo_dims *counts, const qo_dims *steps,
                       const qo_dims *strides) {
  uint64_t offset = 0; // A point that lies far out in the padding wraps, and is never read.
  for (int64_t axis = counts->count - 1; axis >= 0; index /= counts->at[axis--])
    offset += (uint64_t)(index % counts->at[axis] * steps->at[axis]) * (uint64_t)strides->at[axis];
  return (int64_t)offset;
}

// A reduction with a stride of 1 along the last axis, so that it folds whole rows.
typedef struct {
  qo_sliding sliding;
  qo_loop loop;
  qo_dtype dtype;
  int64_t size, length;
  qo_dims strides; // Of `in`.
  const int64_t *tap_offsets;
  const char *in, *init;
  char *out;
} row_pooling;

static void pool_rows(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const row_pooling *p = context;
  const qo_sliding *s = &p->sliding;
  int64_t rows = s->output.at[s->output.count - 2];
  for (int64_t row = index * rows; row < (index + 1) * rows; ++row) {
    int64_t corner = qo_grid_offset(row * p->length, &s->output, &s->window.strides, &p->strides);
    char *out = p->out + row * p->length * p->size;
    for (int64_t tap = 0; tap < s->taps; ++tap) {
      const void *in[] = {tap ? out : p->init, p->in + (corner + p->tap_offsets[tap]) * p->size};
      p->loop(out, in, p->length, p->dtype);
    }
  }
}

static qo_tensor *reduce_by_rows(qo_workspace *ws, qo_binary_op op, qo_tensor *padded,
                                 qo_tensor *init, const qo_sliding *s, int64_t last) {
  qo_arithmetic wide;
  if (!qo_pick_binary_loop(ws, op, padded->dtype, &wide)) return NULL;
  qo_tensor *in = qo_compute(ws, qo_convert(ws, padded, wide.dtype));
  qo_tensor *result = qo_tensor_new_from(in, wide.dtype, s->output);
  row_pooling p = {.sliding = *s,
                   .loop = wide.loop,
                   .dtype = padded->dtype,
                   .size = qo_dtype_size(wide.dtype),
                   .length = s->output.at[last],
                   .strides = qo_row_major_strides(padded->shape),
                   .in = qo_elements_for(result, in)};
  p.init = qo_elements_for(
      result, qo_broadcast_to(ws, qo_convert(ws, init, wide.dtype), QO_DIMS(p.length)));
  qo_tensor *offsets = qo_tensor_new(ws, QO_I64, QO_DIMS(s->taps));
  if (!p.in || !p.init || !offsets || !result) return NULL;
  int64_t *tap_offsets = qo_tensor_data(offsets);
  for (int64_t tap = 0; tap < s->taps; ++tap)
    tap_offsets[tap] =
        qo_grid_offset(tap, &s->window.sizes, &s->window.window_dilations, &p.strides);
  p.tap_offsets = qo_elements_for(result, offsets);
  p.out = qo_address_of(result);
  qo_launch(result, qo_threads_for(ws, result->count),
            qo_dims_product(qo_dims_slice(s->output, 0, s->output.count - 2)), pool_rows, &p,
            sizeof p);
  return qo_convert(ws, result, padded->dtype);
}

static bool leaves_axis(const qo_window *w, int64_t axis) {
  return w->sizes.at[axis] == 1 && w->strides.at[axis] == 1 && w->low.at[axis] == 0 &&
         w->high.at[axis] == 0 && w->input_dilations.at[axis] == 1;
}

// The axes that the window covers in one position, if it leaves all others as they are.
static qo_dims covered_axes(const qo_window *w, const qo_dims *shape) {
  qo_dims axes = QO_NO_DIMS;
  for (int64_t axis = 0; axis < shape->count; ++axis) {
    if (leaves_axis(w, axis)) continue;
    if (w->sizes.at[axis] != shape->at[axis] || w->low.at[axis] || w->high.at[axis] ||
        w->input_dilations.at[axis] > 1 || w->window_dilations.at[axis] > 1)
      return QO_NO_DIMS;
    qo_dims_push(&axes, axis);
  }
  return axes;
}

// Whether the window is one over images with their channels last, which tiles can pool.
static bool suits_tiles(const qo_tensor *x, const qo_sliding *s) {
  int64_t last = x->shape.count - 1;
  bool has_lanes = x->dtype == QO_F32 ||
                   (qo_dtype_is_integer(x->dtype) && qo_dtype_highest(x->dtype) <= INT32_MAX);
  return has_lanes && x->count > 0 && last >= 2 && leaves_axis(&s->window, 0) &&
         leaves_axis(&s->window, last) && x->shape.at[last] >= MIN_CHANNELS &&
         s->taps <= MAX_TILED_TAPS;
}

static qo_tensor *take_maxima(qo_workspace *ws, qo_tensor *x, qo_tensor *init,
                              const qo_sliding *s) {
  int64_t last = x->shape.count - 1;
  qo_dtype lanes = x->dtype == QO_F32 ? QO_F32 : QO_I32;
  const qo_window *w = &s->window;
  qo_product p = {
      .input = qo_convert(ws, x, lanes),
      .batches = 1,
      .images = x->shape.at[0],
      .groups = x->shape.at[last],
      .depth = 1,
      .columns = 1,
      .sliding = {.window = {.sizes = qo_dims_slice(w->sizes, 1, last),
                             .strides = qo_dims_slice(w->strides, 1, last),
                             .low = qo_dims_slice(w->low, 1, last),
                             .high = qo_dims_slice(w->high, 1, last),
                             .input_dilations = qo_dims_slice(w->input_dilations, 1, last),
                             .window_dilations = qo_dims_slice(w->window_dilations, 1, last)},
                  .output = qo_dims_slice(s->output, 1, last),
                  .taps = s->taps},
      .padding = qo_compute(ws, qo_convert(ws, init, lanes)),
      .shape = s->output};
  qo_tensor *maxima = p.input && p.padding ? qo_multiply_tiles(ws, &p) : NULL;
  qo_range_promise(maxima, qo_dtype_range(x->dtype));
  return qo_convert(ws, maxima, x->dtype);
}

qo_tensor *qo_reduce_window(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_tensor *init,
                            const qo_window *window) {
  qo_sliding s;
  if (!qo_require_same_dtype(ws, x, init) ||
      !qo_require_one_element(ws, init, "the initial value") ||
      !qo_sliding_plan(ws, window, x->shape, &s))
    return NULL;
  init = qo_reshape(ws, init, QO_NO_DIMS);
  qo_tensor *result = qo_broadcast_to(ws, init, s.output);
  if (!result || result->count == 0 || s.taps == 0) return result;
  bool commutes = op == QO_ADD || op == QO_MAXIMUM || op == QO_MINIMUM;
  qo_dims covered = covered_axes(&s.window, &x->shape);
  if (commutes && covered.count && s.taps >= MIN_REDUCED_TAPS)
    return qo_binary(ws, op, init, qo_reduce_keeping_axes(ws, op, x, covered));
  if (op == QO_MAXIMUM && suits_tiles(x, &s)) return take_maxima(ws, x, init, &s);
  qo_tensor *padded = qo_sliding_pad(ws, &s, x, init);
  if (!padded) return NULL;

  int64_t last = x->shape.count - 1;
  if (last > 0 && s.output.at[last] >= 8 && s.window.strides.at[last] == 1)
    return reduce_by_rows(ws, op, padded, init, &s, last);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t tap = 0; result && tap < s.taps; ++tap) {
    result = qo_compute(ws, qo_binary(ws, op, result, qo_sliding_tap(ws, &s, padded, tap)));
    qo_scope_keep(ws, scope, 1, &result);
  }
  return result;
}

qo_tensor *qo_max_pool(qo_workspace *ws, qo_tensor *x, const qo_window *window) {
  if (!qo_require_tensor(ws, x)) return NULL;
  return qo_reduce_window(ws, QO_MAXIMUM, x, qo_identity_of(ws, QO_MAXIMUM, x->dtype), window);
}

qo_tensor *qo_average_pool(qo_workspace *ws, qo_tensor *x, const qo_window *window) {
  qo_sliding s;
  if (!qo_require_tensor(ws, x) || !qo_sliding_plan(ws, window, x->shape, &s)) return NULL;
  qo_dtype wide = qo_dtype_for_sums(x->dtype);
  qo_tensor *zero = qo_scalar(ws, wide, 0);
  qo_tensor *sums = qo_reduce_window(ws, QO_ADD, qo_convert(ws, x, wide), zero, window);

  // The counts vary only along axes that are padded or dilated.
  qo_dims extent = x->shape;
  int64_t fixed_count = 1;
  for (int64_t axis = 0; axis < extent.count; ++axis) {
    if (s.window.low.at[axis] || s.window.high.at[axis] || s.window.input_dilations.at[axis] > 1)
      continue;
    fixed_count *= s.window.sizes.at[axis];
    extent.at[axis] = s.window.sizes.at[axis] = 1;
  }
  qo_tensor *shares = qo_fill(ws, wide, extent, (double)fixed_count);
  qo_tensor *counts = qo_reduce_window(ws, QO_ADD, shares, zero, &s.window);
  return qo_convert(ws, qo_divide(ws, sums, counts), x->dtype);
}
