// A convolution over an input that is dilated by s has s phases along that axis, each of which
// meets every s-th tap. As further columns of one dense convolution, they skip the zeros.
#include "lib/tensor/product.h"

#include "lib/tensor/dtype.h"
#include "lib/tensor/node.h"
#include "lib/tensor/parallel.h"

#include <math.h>

// The spatial axes become twice as many on the way.
enum { MAX_SPATIAL_RANK = 3 };

static int64_t ceiling_of(int64_t a, int64_t b) { return a > 0 ? qo_divide_up(a, b) : a / b; }

// [taps / s..., depth, s..., columns], with the phases in the order of their results.
static qo_tensor *split_filter(qo_workspace *ws, const qo_product *p,
                               const void *context QO_UNUSED) {
  const qo_window *w = &p->sliding.window;
  int64_t rank = w->sizes.count;
  qo_dims features = QO_DIMS(p->depth, p->columns), none = qo_dims_filled(rank + 2, 0);
  qo_dims extra = none, split = QO_NO_DIMS, taps = QO_NO_DIMS, phases = QO_NO_DIMS;
  for (int64_t axis = 0; axis < rank; ++axis) {
    int64_t step = w->input_dilations.at[axis], count = qo_divide_up(w->sizes.at[axis], step);
    extra.at[axis] = count * step - w->sizes.at[axis];
    split = qo_dims_concat(split, QO_DIMS(count, step));
    qo_dims_push(&taps, 2 * axis);
    qo_dims_push(&phases, 2 * axis + 1);
  }
  qo_tensor *filter =
      qo_reshape(ws, qo_product_filter(ws, p, p->dtype), qo_dims_concat(w->sizes, features));
  filter = qo_pad(ws, filter, qo_scalar_int(ws, p->dtype, 0), none, extra, QO_NO_DIMS);
  filter = qo_reverse(ws, qo_reshape(ws, filter, qo_dims_concat(split, features)), phases);
  qo_dims_push(&taps, 2 * rank);
  qo_dims_push(&phases, 2 * rank + 1);
  return qo_transpose(ws, filter, qo_dims_concat(taps, phases));
}

// The zeros that complete a filter would make NaN of what is not finite.
static bool is_finite(qo_workspace *ws, qo_tensor *x) {
  if (!qo_dtype_is_float(x->dtype)) return true;
  qo_tensor *sum = qo_reduce(ws, QO_ADD, x, qo_dims_range(0, x->shape.count));
  return sum && isfinite(qo_tensor_double(sum, 0));
}

static bool has_phases(qo_workspace *ws, const qo_product *p) {
  const qo_window *w = &p->sliding.window;
  if (qo_dims_all_equal(w->input_dilations, 1) || !qo_dims_all_equal(w->strides, 1) ||
      !qo_dims_all_equal(w->window_dilations, 1) || w->sizes.count > MAX_SPATIAL_RANK ||
      p->groups > 1)
    return false;
  bool is_whole = true;
  for (int64_t axis = 0; axis < w->sizes.count; ++axis) {
    if (w->input_dilations.at[axis] > w->sizes.at[axis]) return false;
    is_whole = is_whole && w->sizes.at[axis] % w->input_dilations.at[axis] == 0;
  }
  return is_whole || is_finite(ws, qo_convert(ws, p->input, p->dtype));
}

bool qo_convolve_in_phases(qo_workspace *ws, const qo_product *p, qo_tensor **out_sums) {
  if (!has_phases(ws, p)) return false;
  const qo_window *w = &p->sliding.window;
  const qo_dims *steps = &w->input_dilations;
  int64_t rank = steps->count;
  qo_product dense = {.input = p->input,
                      .filter = qo_derive_from_filter(ws, p, split_filter, NULL, steps),
                      .filter_order = qo_dims_range(0, 2 * rank + 2),
                      .batches = 1,
                      .images = p->images,
                      .groups = 1,
                      .depth = p->depth,
                      .columns = qo_dims_product(*steps) * p->columns,
                      .sliding = p->sliding,
                      .shape = p->shape,
                      .dtype = p->dtype};
  // The windows whose first element of the input is j give the results from j * s - (s - 1) + low.
  qo_window *window = &dense.sliding.window;
  qo_dims order = QO_DIMS(0), whole = p->shape, starts = qo_dims_filled(rank + 2, 0),
          limits = whole;
  for (int64_t axis = 0; axis < rank; ++axis) {
    int64_t step = steps->at[axis], low = w->low.at[axis], first = ceiling_of(-low, step);
    int64_t last = ceiling_of(p->sliding.output.at[axis] - 1 - low, step);
    window->sizes.at[axis] = qo_divide_up(w->sizes.at[axis], step);
    window->input_dilations.at[axis] = 1;
    window->low.at[axis] = -first;
    window->high.at[axis] = last + window->sizes.at[axis] - p->input->shape.at[axis + 1];
    dense.shape.at[axis + 1] = dense.sliding.output.at[axis] = last - first + 1;
    whole.at[axis + 1] = (last - first + 1) * step;
    starts.at[axis + 1] = step - 1 - low - first * step;
    limits.at[axis + 1] += starts.at[axis + 1];
    order = qo_dims_concat(order, QO_DIMS(1 + axis, 1 + rank + axis));
  }
  dense.sliding.taps = qo_dims_product(window->sizes);
  dense.shape.at[rank + 1] = dense.columns;
  qo_dims split = qo_dims_concat(qo_dims_slice(dense.shape, 0, rank + 1), *steps);
  qo_dims_push(&split, p->columns);
  qo_dims_push(&order, 2 * rank + 1);
  qo_tensor *sums = qo_reshape(ws, dense.filter ? qo_product_compute(ws, &dense) : NULL, split);
  sums = qo_reshape(ws, qo_transpose(ws, sums, order), whole);
  *out_sums = qo_slice(ws, sums, starts, limits, QO_NO_DIMS);
  return true;
}
