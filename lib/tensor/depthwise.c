// Two-dimensional convolutions in which each output channel reads one input channel, in f32.
#include "lib/tensor/loops.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/product.h"

#include <string.h>

enum { MAX_TAPS = 256, SUMS_PER_FEED = 2048 };

// The state of the node, whose inputs are the input, the filter and a pixel of zeros.
typedef struct {
  int64_t channels;
  struct {
    int64_t input, output, window, stride, dilation, low;
  } y, x;
} plan;

typedef struct {
  const plan *plan;
  const qo_program *program;
  const float *input, *weights, *zeros;
  int64_t pixels_per_feed;
  float *scratch;
} job;

QO_HOT static void sum_3x3(float *restrict out, const float *const *pixels, const float *restrict w,
                           int64_t n) {
  const float *a = pixels[0], *b = pixels[1], *c = pixels[2], *d = pixels[3], *e = pixels[4];
  const float *f = pixels[5], *g = pixels[6], *h = pixels[7], *k = pixels[8];
  QO_FOR_EACH(i, n) {
    out[i] = (a[i] * w[i] + b[i] * w[n + i] + c[i] * w[2 * n + i]) +
             (d[i] * w[3 * n + i] + e[i] * w[4 * n + i] + f[i] * w[5 * n + i]) +
             (g[i] * w[6 * n + i] + h[i] * w[7 * n + i] + k[i] * w[8 * n + i]);
  }
}

QO_HOT static void sum_taps(float *restrict out, const float *const *pixels,
                            const float *restrict w, int64_t n, int64_t taps) {
  memset(out, 0, (size_t)n * sizeof *out);
  for (int64_t tap = 0; tap < taps; ++tap, w += n)
    QO_FOR_EACH(i, n) out[i] += pixels[tap][i] * w[i];
}

// Padding reads as the pixel of zeros.
static void find_pixels(const job *j, int64_t row, int64_t column, const float **out_pixels) {
  const plan *p = j->plan;
  int64_t image = row / p->y.output, top = row % p->y.output * p->y.stride - p->y.low;
  for (int64_t i = 0; i < p->y.window; ++i) {
    for (int64_t k = 0; k < p->x.window; ++k) {
      int64_t y = top + i * p->y.dilation, x = column * p->x.stride - p->x.low + k * p->x.dilation;
      bool is_inside = y >= 0 && y < p->y.input && x >= 0 && x < p->x.input;
      *out_pixels++ = is_inside
                          ? j->input + ((image * p->y.input + y) * p->x.input + x) * p->channels
                          : j->zeros;
    }
  }
}

static void run_row(const void *context, int64_t row, int64_t thread) {
  const job *j = context;
  const plan *p = j->plan;
  int64_t taps = p->y.window * p->x.window, n = p->channels, waiting = 0;
  float *sums = j->scratch + thread * j->pixels_per_feed * n;
  const float *pixels[MAX_TAPS];
  for (int64_t column = 0; column < p->x.output; ++column) {
    int64_t left = column * p->x.stride - p->x.low;
    bool slides =
        column && left >= p->x.stride && left + (p->x.window - 1) * p->x.dilation < p->x.input;
    if (!slides) find_pixels(j, row, column, pixels);
    for (int64_t tap = 0; slides && tap < taps; ++tap)
      if (pixels[tap] != j->zeros) pixels[tap] += p->x.stride * n;
    if (taps == 9)
      sum_3x3(sums + waiting * n, pixels, j->weights, n);
    else
      sum_taps(sums + waiting * n, pixels, j->weights, n, taps);
    if (++waiting < j->pixels_per_feed && column + 1 < p->x.output) continue;
    qo_program_feed(j->program, sums, (row * p->x.output + column + 1 - waiting) * n, waiting * n);
    waiting = 0;
  }
}

static bool produce(qo_node *node, const qo_program *program) {
  const plan *p = node->state;
  job j = {.plan = p,
           .program = program,
           .input = qo_elements(&node->inputs[0]->tensor),
           .weights = qo_elements(&node->inputs[1]->tensor),
           .zeros = qo_elements(&node->inputs[2]->tensor),
           .pixels_per_feed = qo_divide_up(SUMS_PER_FEED, p->channels)};
  int64_t threads = qo_threads_for(node->ws, 2 * node->tensor.count);
  int64_t bytes = threads * j.pixels_per_feed * p->channels * (int64_t)sizeof(float);
  j.scratch = qo_buffer_take(node->ws, bytes);
  if (!j.scratch) return false;
  qo_parallel_for(threads, node->tensor.shape.at[0] * p->y.output, run_row, &j);
  qo_buffer_return(node->ws, j.scratch, bytes);
  return true;
}

bool qo_is_depthwise(const qo_product *p) {
  return p->depth == 1 && p->groups > 1 && p->batches == 1 && p->sliding.output.count == 2 &&
         p->sliding.taps <= MAX_TAPS && qo_dims_all_equal(p->sliding.window.input_dilations, 1);
}

qo_tensor *qo_convolve_depthwise(qo_workspace *ws, const qo_product *product) {
  int64_t channels = product->groups * product->columns;
  qo_dims pixels = qo_dims_slice(product->input->shape, 0, 3);
  // With a channel multiplier, each input channel is repeated for its outputs.
  qo_tensor *input =
      qo_reshape(ws, product->input, qo_dims_concat(product->input->shape, QO_DIMS(1)));
  input =
      qo_broadcast_to(ws, input, qo_dims_concat(product->input->shape, QO_DIMS(product->columns)));
  qo_tensor *inputs[] = {qo_compute(ws, input),
                         qo_product_packed(ws, product, QO_F32, qo_product_filter),
                         qo_compute(ws, qo_fill(ws, QO_F32, QO_DIMS(channels), 0))};
  if (!inputs[0] || !inputs[1] || !inputs[2]) return NULL;
  qo_node *node = qo_node_create(ws, QO_NODE_PRODUCT, QO_F32, product->shape);
  if (!node) return NULL;
  for (int64_t i = 0; i < QO_COUNT(inputs); ++i) qo_node_set_input(node, i, inputs[i]);

  const qo_window *w = &product->sliding.window;
  plan *p = qo_alloc(1, sizeof *p);
  p->channels = channels;
  for (int64_t axis = 0; axis < 2; ++axis)
    *(axis ? &p->x : &p->y) = (__typeof__(p->x)){.input = pixels.at[axis + 1],
                                                 .output = product->sliding.output.at[axis],
                                                 .window = w->sizes.at[axis],
                                                 .stride = w->strides.at[axis],
                                                 .dilation = w->window_dilations.at[axis],
                                                 .low = w->low.at[axis]};
  node->state = p;
  node->produce = produce;
  return &node->tensor;
}
