// Any convolution or product as a matrix product whose rows are read in place, through pointers.
#include "lib/tensor/panel.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/product.h"
#include "lib/tensor/strided.h"

enum {
  MAX_TASK_ROWS = 32 * QO_TILE_ROWS,
  MAX_TASK_COLUMNS = 1024,
  MAX_TASK_PIXELS = 1 << 14,
  L1_SUMS = 4096,         // As many sums as stay in the first cache until they are handed on.
  L2_WEIGHTS = 192 << 10, // As many bytes of weights as stay in the second.
};

// The state of a product's node. Its inputs are the input, the packed filter and, if the window can
// stick out, a pixel of zeros. Axis 0 of the grids counts images.
typedef struct {
  qo_panel_kernel kernel;
  bool is_depthwise;
  int64_t batches, groups, rows, columns; // Rows in a batch, columns in a group.
  int64_t group_stride, depth;
  qo_dims sizes, strides; // Of the input.
  qo_sliding sliding;
  int64_t tap_offsets[];
} plan;

typedef struct {
  const plan *plan;
  const qo_sink *sink;
  const char *input, *weights, *zeros;
  int64_t input_size;
  int64_t task_rows, task_columns, row_tasks, column_tasks;
  char *scratch;
  int64_t pixel_bytes, scratch_bytes; // For each thread.
} job;

static int64_t round_up(int64_t value, int64_t unit) { return qo_divide_up(value, unit) * unit; }

//===--- One task -----------------------------------------------------------------------------===//

static void count_up(int64_t *coordinates, const qo_dims *limits) {
  for (int64_t axis = limits->count - 1; axis >= 0 && ++coordinates[axis] == limits->at[axis];
       --axis)
    coordinates[axis] = 0;
}

// From a window's first element to its last.
static int64_t reach(const qo_window *w, int64_t axis) {
  return (w->sizes.at[axis] - 1) * w->window_dilations.at[axis];
}

// For a window whose first element is at `corner`, and which sticks out.
static void find_border_pixels(const job *j, const int64_t *corner, const char **out_pixels) {
  const plan *p = j->plan;
  const qo_window *w = &p->sliding.window;
  int64_t element[QO_MAX_RANK] = {0};
  for (int64_t tap = 0; tap < p->sliding.taps; ++tap, count_up(element, &w->sizes)) {
    int64_t offset = 0, axis = 0;
    for (; axis < p->sizes.count; ++axis) {
      int64_t at = corner[axis] + element[axis] * w->window_dilations.at[axis];
      if (at < 0 || at >= p->sizes.at[axis]) break;
      offset += at * p->strides.at[axis];
    }
    out_pixels[tap] = axis < p->sizes.count ? j->zeros : j->input + offset * j->input_size;
  }
}

static void find_window_pixels(const job *j, const int64_t *position, const char **out_pixels) {
  const plan *p = j->plan;
  const qo_window *w = &p->sliding.window;
  int64_t corner[QO_MAX_RANK], offset = 0;
  bool is_inside = true;
  for (int64_t axis = 0; axis < p->sizes.count; ++axis) {
    corner[axis] = position[axis] * w->strides.at[axis] - w->low.at[axis];
    is_inside &= corner[axis] >= 0 && corner[axis] + reach(w, axis) < p->sizes.at[axis];
    if (is_inside) offset += corner[axis] * p->strides.at[axis];
  }
  if (!is_inside) find_border_pixels(j, corner, out_pixels);
  for (int64_t tap = 0; is_inside && tap < p->sliding.taps; ++tap)
    out_pixels[tap] = j->input + (offset + p->tap_offsets[tap]) * j->input_size;
}

static void find_pixels(const job *j, int64_t first_row, int64_t rows, const char **out_pixels) {
  const plan *p = j->plan;
  const qo_window *w = &p->sliding.window;
  const qo_dims *counts = &p->sliding.output;
  int64_t position[QO_MAX_RANK] = {0}, taps = p->sliding.taps, last = QO_MAX(counts->count - 1, 0);
  for (int64_t axis = last; axis >= 0; first_row /= counts->at[axis--])
    position[axis] = first_row % counts->at[axis];
  int64_t stride = w->strides.at[last], room = p->sizes.at[last] - reach(w, last);
  for (int64_t run; rows > 0; rows -= run, out_pixels += run * taps) {
    find_window_pixels(j, position, out_pixels);
    // Until it meets an edge, the window slides along the last axis, and so do its pixels.
    int64_t left = position[last] * stride - w->low.at[last];
    run = left >= 0 && left < room ? qo_divide_up(room - left, stride) : 1;
    run = QO_MIN(run, QO_MIN(rows, counts->at[last] - position[last]));
    for (int64_t tap = 0; run > 1 && tap < taps; ++tap) {
      const char *pixel = out_pixels[tap], **out = out_pixels + tap;
      int64_t step = pixel == j->zeros ? 0 : stride * p->strides.at[last] * j->input_size;
      for (int64_t i = 1; i < run; ++i) *(out += taps) = pixel += step;
    }
    position[last] += run - 1;
    count_up(position, counts);
  }
}

static void run_task(const void *context, int64_t index, int64_t thread) {
  const job *j = context;
  const plan *p = j->plan;
  int64_t row = index % j->row_tasks * j->task_rows;
  int64_t column = index / j->row_tasks % j->column_tasks * j->task_columns;
  int64_t matrix = index / j->row_tasks / j->column_tasks, group = matrix % p->groups;
  int64_t packed_column = matrix * round_up(p->columns, QO_PANEL_COLUMNS) + column;
  char *scratch = j->scratch + thread * j->scratch_bytes;
  qo_block_product b = {
      .pixels = (const char **)scratch,
      .offset = (p->is_depthwise ? column : group * p->group_stride) * j->input_size,
      .weights = j->weights + packed_column * p->sliding.taps * p->depth * j->input_size,
      .rows = QO_MIN(j->task_rows, p->rows - row),
      .columns = QO_MIN(j->task_columns, p->columns - column),
      .taps = p->sliding.taps,
      .depth = p->depth,
      .tail = &j->sink->tail,
      .first_row = matrix / p->groups * p->rows + row,
      .first_column = group * p->columns + column,
      .out_size = j->sink->size};
  find_pixels(j, b.first_row, b.rows, (const char **)scratch);

  int64_t width = p->groups * p->columns, start = b.first_row * width + b.first_column;
  b.out = j->sink->out ? qo_element_at(j->sink->out, start, b.out_size) : scratch + j->pixel_bytes;
  b.out_stride = j->sink->out ? width : b.columns;
  p->kernel.run(&b);
  if (j->sink->out) return;
  int64_t run = b.columns == width ? b.rows : 1;
  for (int64_t i = 0; i < b.rows; i += run)
    qo_program_feed(j->sink->program, qo_element_at(b.out, i * b.columns, b.out_size),
                    start + i * width, run * b.columns);
}

//===--- All tasks ----------------------------------------------------------------------------===//

// Cuts `size` into even pieces of at most about `most`, each a multiple of `unit`.
static int64_t piece_size(int64_t size, int64_t most, int64_t unit) {
  return round_up(qo_divide_up(size, qo_divide_up(size, round_up(QO_MAX(most, 1), unit))), unit);
}

static void choose_tasks(job *j, int64_t threads) {
  const plan *p = j->plan;
  int64_t wanted = threads > 1 ? qo_divide_up(4 * threads, p->batches * p->groups) : 1;
  int64_t columns = L2_WEIGHTS / (p->sliding.taps * p->depth * j->input_size);
  columns = QO_MIN(QO_MAX(columns, INT64_C(4) * QO_PANEL_COLUMNS), MAX_TASK_COLUMNS);
  // With few rows the threads share out the weights, and else the rows.
  bool splits_columns = columns < p->columns || p->rows < wanted * 4 * QO_TILE_ROWS;
  int64_t rows = MAX_TASK_ROWS / 2;
  if (!splits_columns) rows = QO_MIN(j->sink->out ? rows : L1_SUMS / p->columns, p->rows / wanted);
  rows = QO_MIN(QO_MAX(rows, INT64_C(2) * QO_TILE_ROWS), MAX_TASK_ROWS);
  j->task_rows = piece_size(p->rows, QO_MIN(rows, MAX_TASK_PIXELS / p->sliding.taps), QO_TILE_ROWS);
  j->row_tasks = qo_divide_up(p->rows, j->task_rows);
  if (splits_columns)
    columns = QO_MIN(columns, qo_divide_up(p->columns, qo_divide_up(wanted, j->row_tasks)));
  j->task_columns = piece_size(p->columns, columns, QO_PANEL_COLUMNS);
  j->column_tasks = qo_divide_up(p->columns, j->task_columns);
}

static bool produce(qo_node *node, const qo_sink *sink) {
  const plan *p = node->state;
  job j = {.plan = p,
           .sink = sink,
           .input = qo_elements(&node->inputs[0]->tensor),
           .weights = qo_elements(&node->inputs[1]->tensor),
           .zeros = node->inputs[2] ? qo_elements(&node->inputs[2]->tensor) : NULL,
           .input_size = qo_dtype_size(node->inputs[0]->tensor.dtype)};
  int64_t steps = QO_MIN(p->sliding.taps * p->depth / 16 + 1, 1 << 20);
  int64_t threads = qo_threads_for(node->ws, QO_MIN(node->tensor.count, 1 << 30) * steps);
  choose_tasks(&j, threads);
  j.pixel_bytes = round_up(j.task_rows * p->sliding.taps * (int64_t)sizeof(char *), 64);
  j.scratch_bytes = j.pixel_bytes + round_up(j.task_rows * j.task_columns * sink->size, 64);
  j.scratch = qo_buffer_take(node->ws, threads * j.scratch_bytes);
  if (!j.scratch) return false;
  qo_parallel_for(node->ws, threads, p->batches * p->groups * j.column_tasks * j.row_tasks,
                  run_task, &j);
  qo_buffer_return(node->ws, j.scratch, threads * j.scratch_bytes);
  return true;
}

//===--- Planning -----------------------------------------------------------------------------===//

// How many values of k lie together in a panel.
static int64_t step_of(qo_dtype lanes) { return lanes == QO_I16 ? 2 : 1; }

static bool runs_depthwise(const qo_product *p, qo_dtype lanes) {
  return lanes == QO_F32 && qo_is_depthwise(p);
}

// [batches, groups, panels, k / step, QO_PANEL_COLUMNS, step]. Depthwise, all are one group.
static qo_tensor *pack(qo_workspace *ws, const qo_product *p, qo_dtype lanes) {
  int64_t groups = runs_depthwise(p, lanes) ? 1 : p->groups,
          columns = p->groups * p->columns / groups;
  int64_t step = step_of(lanes), panels = qo_divide_up(columns, QO_PANEL_COLUMNS);
  qo_tensor *filter = qo_reshape(ws, qo_product_filter(ws, p, lanes),
                                 QO_DIMS(QO_DYNAMIC, p->depth, groups, columns));
  filter = qo_pad(ws, filter, qo_scalar(ws, lanes, 0), QO_DIMS(0, 0, 0, 0),
                  QO_DIMS(0, p->depth % step, 0, panels * QO_PANEL_COLUMNS - columns), QO_NO_DIMS);
  filter = qo_reshape(ws, filter,
                      QO_DIMS(p->batches, QO_DYNAMIC, step, groups, panels, QO_PANEL_COLUMNS));
  return qo_transpose(ws, filter, QO_DIMS(0, 3, 4, 1, 5, 2));
}

// Makes one group of a depthwise product, whose pixels then hold the input of each column.
static qo_product join_channels(qo_workspace *ws, qo_product p) {
  qo_dims shape = p.input->shape;
  qo_tensor *input = qo_reshape(ws, p.input, qo_dims_concat(shape, QO_DIMS(1)));
  input = qo_broadcast_to(ws, input, qo_dims_concat(shape, QO_DIMS(p.columns)));
  p.depth = p.columns *= p.groups;
  p.groups = 1;
  shape.at[shape.count - 1] = p.depth;
  p.input = qo_reshape(ws, input, shape);
  return p;
}

// Takes the padding out of the window, for an input that has been given it.
static void forget_padding(qo_window *w) {
  w->low = w->high = qo_dims_filled(w->sizes.count, 0);
  w->input_dilations = qo_dims_filled(w->sizes.count, 1);
}

// `input` is [images, spatial..., groups, depth].
static void make_plan(const qo_product *product, const qo_tensor *input, plan *p) {
  const qo_window *w = &product->sliding.window;
  int64_t rank = input->shape.count - 2;
  p->batches = product->batches;
  p->groups = product->groups;
  p->rows = product->images * qo_dims_product(product->sliding.output);
  p->columns = product->columns;
  p->sizes = qo_dims_slice(input->shape, 0, rank);
  p->strides = qo_row_major_strides(input->shape);
  p->group_stride = p->strides.at[rank];
  p->depth = p->is_depthwise ? 1 : input->shape.at[rank + 1];
  qo_sliding *s = &p->sliding;
  *s = (qo_sliding){.window = {.sizes = qo_dims_concat(QO_DIMS(1), w->sizes),
                               .strides = qo_dims_concat(QO_DIMS(1), w->strides),
                               .low = qo_dims_concat(QO_DIMS(0), w->low),
                               .window_dilations = qo_dims_concat(QO_DIMS(1), w->window_dilations)},
                    .output = qo_dims_slice(product->shape, 0, rank)};
  // Taps that lie side by side in the input make one longer tap.
  if (rank > 1 && !p->is_depthwise && p->groups == 1 && w->window_dilations.at[rank - 2] == 1 &&
      w->low.at[rank - 2] <= 0 && w->high.at[rank - 2] <= 0) {
    p->depth *= s->window.sizes.at[rank - 1];
    s->window.sizes.at[rank - 1] = 1;
  }
  s->taps = qo_dims_product(s->window.sizes);
  for (int64_t tap = 0; tap < s->taps; ++tap)
    p->tap_offsets[tap] =
        qo_grid_offset(tap, &s->window.sizes, &s->window.window_dilations, &p->strides);
}

qo_tensor *qo_multiply_panels(qo_workspace *ws, const qo_product *product, qo_dtype lanes) {
  bool is_depthwise = runs_depthwise(product, lanes);
  qo_product p = is_depthwise ? join_channels(ws, *product) : *product;
  qo_window *w = &p.sliding.window;
  if (!p.input) return NULL;
  // Padding is read from a pixel of zeros, unless the input is copied anyway, or is so shallow that
  // it pays to join taps.
  int64_t extra_depth =
      round_up(p.depth, is_depthwise ? QO_PANEL_COLUMNS : step_of(lanes)) - p.depth;
  bool copies = extra_depth || p.depth < 8 || !qo_dims_all_equal(w->input_dilations, 1);
  qo_product unpadded = p;
  forget_padding(&unpadded.sliding.window);
  qo_tensor *input = qo_product_input(ws, copies ? &p : &unpadded, extra_depth);
  if (copies) p = unpadded;
  qo_tensor *weights = qo_product_packed(ws, product, lanes, pack), *zeros = NULL;
  bool is_padded = !qo_dims_all_equal(w->low, 0) || !qo_dims_all_equal(w->high, 0);
  if (is_padded) { // Long enough for a whole row of taps, which make_plan() may join.
    qo_dims shape = QO_DIMS(w->sizes.at[w->sizes.count - 1], p.groups, p.depth);
    zeros = qo_compute(ws, qo_fill(ws, lanes, shape, 0));
  }
  if (!input || !weights || (is_padded && !zeros)) return NULL;

  qo_node *node = qo_node_create(ws, QO_NODE_PRODUCT, lanes == QO_I16 ? QO_I32 : lanes, &p.shape);
  if (!node) return NULL;
  plan *state = qo_alloc(1, sizeof(plan) + (size_t)p.sliding.taps * sizeof(int64_t));
  state->is_depthwise = is_depthwise;
  state->kernel = qo_panel_kernel_for(ws->isa, lanes, is_depthwise);
  make_plan(&p, input, state);
  node->state = state;
  node->produce = produce;
  node->group_columns = state->kernel.has_tails ? p.columns : 0;
  qo_node_set_input(node, 0, input);
  qo_node_set_input(node, 1, weights);
  if (zeros) qo_node_set_input(node, 2, zeros);
  return &node->tensor;
}
