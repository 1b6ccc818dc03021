// Any convolution, product or pooling as blocks of tiles, whose rows are read in place.
#include "lib/tensor/packing.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/pixels.h"

#include <string.h>

enum {
  TASK_ROWS = 32 * QO_TILE_ROWS,
  MAX_TASK_COLUMNS = 1024,
  MAX_TASK_PIXELS = 1 << 14,
  L1_SUMS = 4096,         // As many sums as stay in the first cache until they are handed on.
  L2_WEIGHTS = 192 << 10, // As many bytes of weights as stay in the second.
  MIN_LINE = 4,           // Shorter lines of the result would leave sliding tiles half empty.
  SHALLOW_DEPTH = 8,
};

// The state of a product's node. Its inputs are the input and the packed filter.
typedef struct {
  const qo_tile_kernel *kernel;
  qo_tile_kind kind;
  int64_t batches, groups, rows, columns; // Rows in a batch, columns in a group.
  int64_t group_bytes, tap_bytes;         // Of a pixel, and of a column's weights.
  int64_t padding_bytes;
  uint32_t padding; // The bytes that a pixel outside the input repeats.
  qo_pixel_grid grid;
  int64_t tap_offsets[];
} plan;

typedef struct {
  const plan *plan;
  qo_sink sink;
  const char *weights;
  int64_t tiles, task_rows, task_tiles, row_tasks, column_tasks;
  int64_t part_rows, part_tasks; // The rows are first cut into a part for each thread.
  char *const *scratch;
  int64_t pixel_bytes; // At the start of each thread's.
} job;

static int64_t round_up(int64_t value, int64_t unit) { return qo_divide_up(value, unit) * unit; }

static bool reads_channels(qo_tile_kind kind) { return kind >= QO_TILE_DEPTHWISE; }

static bool slides(qo_tile_kind kind) {
  return kind == QO_TILE_SLIDING_BY_1 || kind == QO_TILE_SLIDING_BY_2;
}

static int64_t last_of(const qo_dims *dims) { return dims->at[dims->count - 1]; }

//===--- One task -----------------------------------------------------------------------------===//

static void run_rows(const plan *p, qo_block *b, const char **pixels) {
  qo_find_pixels(&p->grid, b->first_row, b->rows, pixels);
  for (int64_t i = b->rows * b->taps; i < (b->rows + QO_TILE_ROWS) * b->taps; ++i)
    pixels[i] = pixels[i - b->taps];
  p->kernel->run(b);
}

static void run_lines(const plan *p, qo_block b, const char **pixels) {
  const qo_sliding *s = &p->grid.sliding;
  b.span = last_of(&s->window.sizes);
  for (int64_t end = b.first_row + b.rows, line = last_of(&s->output); b.first_row < end;) {
    b.rows = QO_MIN(end - b.first_row, line - b.first_row % line);
    b.line_length = (b.rows + 2) * last_of(&s->window.strides) + b.span;
    qo_find_pixel_lines(&p->grid, b.first_row, b.line_length, pixels);
    p->kernel->run(&b);
    b.first_row += b.rows;
    b.out += b.rows * b.out_stride * b.out_size;
  }
}

// Keeps the first `columns` of each row of a block in scratch memory, which had a whole vector.
static void close_up(const qo_block *b, int64_t columns) {
  int64_t length = columns * b->out_size, stride = b->out_stride * b->out_size;
  for (int64_t row = 1; row < b->rows; ++row)
    for (int64_t i = 0; i < length; i += 4)
      memmove(b->out + row * length + i, b->out + row * stride + i, 4);
}

static void run_task(const void *context, int64_t index, int64_t thread) {
  const job *j = context;
  const plan *p = j->plan;
  int64_t lanes = p->kernel->lanes, tile_columns = p->kernel->tile_vectors * lanes;
  int64_t part = index % j->row_tasks / j->part_tasks;
  int64_t row = part * j->part_rows + index % j->part_tasks * j->task_rows;
  int64_t rows = QO_MIN(j->task_rows, QO_MIN((part + 1) * j->part_rows, p->rows) - row);
  if (rows <= 0) return;
  int64_t tile = index / j->row_tasks % j->column_tasks * j->task_tiles;
  int64_t matrix = index / j->row_tasks / j->column_tasks, group = matrix % p->groups;
  int64_t column = tile * tile_columns,
          packed_column = matrix * round_up(p->columns, lanes) + column;
  int64_t columns =
      tile + j->task_tiles < j->tiles ? j->task_tiles * tile_columns : p->columns - column;
  char *scratch = j->scratch[thread];
  qo_block b = {.kind = p->kind,
                .pixels = (const char **)scratch,
                .offset = reads_channels(p->kind) ? 4 * column : group * p->group_bytes,
                .weights = j->weights + packed_column * p->grid.sliding.taps * p->tap_bytes,
                .rows = rows,
                .columns = QO_MAX(columns, lanes),
                .taps = p->grid.sliding.taps,
                .tap_bytes = p->tap_bytes,
                .tail = &j->sink.tail,
                .first_row = matrix / p->groups * p->rows + row,
                .first_column = group * p->columns + column,
                .out_size = j->sink.size};
  int64_t width = p->groups * p->columns, start = b.first_row * width + b.first_column;
  bool is_direct = j->sink.out && columns >= lanes;
  b.out = is_direct ? qo_element_at(j->sink.out, start, b.out_size) : scratch + j->pixel_bytes;
  b.out_stride = is_direct ? width : b.columns;
  if (slides(p->kind))
    run_lines(p, b, (const char **)scratch);
  else
    run_rows(p, &b, (const char **)scratch);
  if (is_direct) return;

  if (columns < lanes) close_up(&b, columns);
  for (int64_t i = 0, run = columns == width ? b.rows : 1; i < b.rows; i += run) {
    const char *elements = qo_element_at(b.out, i * columns, b.out_size);
    if (j->sink.out)
      memcpy(qo_element_at(j->sink.out, start + i * width, b.out_size), elements,
             (size_t)(run * columns * b.out_size));
    else
      qo_program_feed(j->sink.program, elements, start + i * width, run * columns);
  }
}

//===--- All tasks ----------------------------------------------------------------------------===//

// Cuts `size` into even pieces of at most about `most`, each a multiple of `unit`.
static int64_t piece_size(int64_t size, int64_t most, int64_t unit) {
  return round_up(qo_divide_up(size, qo_divide_up(size, round_up(QO_MAX(most, 1), unit))), unit);
}

static void choose_tasks(job *j, int64_t threads) {
  const plan *p = j->plan;
  int64_t taps = p->grid.sliding.taps, tile_columns = p->kernel->tile_vectors * p->kernel->lanes;
  int64_t wanted = threads > 1 ? qo_divide_up(4 * threads, p->batches * p->groups) : 1;
  int64_t columns = L2_WEIGHTS / QO_MAX(taps * p->tap_bytes, 1);
  columns = QO_MIN(QO_MAX(columns, 64), MAX_TASK_COLUMNS);
  // With few rows the threads share out the weights, and else the rows.
  bool splits_columns = columns < p->columns || p->rows < wanted * QO_TILE_ROWS;
  int64_t rows = TASK_ROWS / 2;
  if (!splits_columns)
    rows = QO_MIN(QO_MAX(L1_SUMS / p->columns, j->sink.out ? rows : 1), p->rows / wanted);
  rows = QO_MIN(rows, QO_MIN(TASK_ROWS, MAX_TASK_PIXELS / taps));
  int64_t line = last_of(&p->grid.sliding.output);
  bool keeps_lines = slides(p->kind) && line <= TASK_ROWS;
  int64_t unit = keeps_lines ? line : INT64_C(2) * QO_TILE_ROWS;
  int64_t parts = splits_columns || p->batches * p->groups > 1 ? 1 : threads;
  j->part_rows = round_up(qo_divide_up(p->rows, parts), keeps_lines ? line : 1);
  j->task_rows = QO_MIN(piece_size(j->part_rows, rows, unit), j->part_rows);
  j->part_tasks = qo_divide_up(j->part_rows, j->task_rows);
  j->row_tasks = parts * j->part_tasks;
  if (splits_columns)
    columns = QO_MIN(columns, qo_divide_up(p->columns, qo_divide_up(wanted, j->row_tasks)));
  j->tiles = qo_tile_count(qo_divide_up(p->columns, p->kernel->lanes), p->kernel->tile_vectors);
  j->task_tiles = piece_size(j->tiles, qo_divide_up(columns, tile_columns), 1);
  j->column_tasks = qo_divide_up(j->tiles, j->task_tiles);
}

static bool produce(qo_node *node, const qo_tensor *result, const qo_sink *sink) {
  plan *p = node->state;
  job j = {.plan = p, .sink = *sink, .weights = qo_elements_for(result, &node->inputs[1]->tensor)};
  int64_t taps = p->grid.sliding.taps;
  int64_t steps = QO_MIN(taps * QO_MAX(p->tap_bytes, 4) / 64 + 1, 1 << 20);
  int64_t threads = qo_threads_for(node->ws, QO_MIN(node->tensor.count, 1 << 30) * steps);
  choose_tasks(&j, threads);
  int64_t columns = (j.task_tiles * p->kernel->tile_vectors + 1) * p->kernel->lanes;
  // A line of taps that slides needs at most two pixels for each row, and has at least two taps.
  j.pixel_bytes = round_up((j.task_rows + QO_TILE_ROWS) * taps * (int64_t)sizeof(char *), 64);
  j.scratch =
      qo_reserve_scratch(node->ws, threads, j.pixel_bytes + j.task_rows * columns * sink->size);
  uint32_t *padding = j.scratch ? qo_buffer_take(node->ws, p->padding_bytes) : NULL;
  if (!padding) return false;

  for (int64_t i = 0, count = p->padding_bytes / 4; i < count; ++i) padding[i] = p->padding;
  p->grid.padding = qo_keep_for(result, padding, (size_t)p->padding_bytes);
  p->grid.input = qo_elements_for(result, &node->inputs[0]->tensor);
  p->grid.tap_offsets = qo_keep_for(result, p->tap_offsets, (size_t)taps * sizeof *p->tap_offsets);
  j.plan = qo_keep_for(result, p, sizeof *p);
  qo_launch(result, threads, p->batches * p->groups * j.column_tasks * j.row_tasks, run_task, &j,
            sizeof j);
  qo_buffer_return(node->ws, padding, p->padding_bytes);
  return true;
}

//===--- Planning -----------------------------------------------------------------------------===//

// How the input is to be read.
typedef struct {
  qo_tensor *input;   // [images, spatial..., groups * depth], where the depth may have grown.
  qo_window window;   // Without the padding that the input has been given.
  qo_tensor *padding; // A scalar, or NULL for zero.
  int64_t groups;     // A kind that reads channels has one.
  bool joins_taps;    // Those that lie side by side in the input make one longer tap.
} source;

static bool is_padded(const qo_window *w) {
  for (int64_t axis = 0; axis < w->low.count; ++axis)
    if (w->low.at[axis] > 0 || w->high.at[axis] > 0) return true;
  return false;
}

// Puts the padding into the input, with `extra_pixels` more along the last axis, and `extra_depth`
// more in each group.
static void copy_padded(qo_workspace *ws, source *s, int64_t extra_pixels, int64_t extra_depth) {
  qo_window *w = &s->window;
  qo_dims shape = qo_dims_slice(s->input->shape, 0, s->input->shape.count - 1);
  qo_tensor *padding = s->padding ? s->padding : qo_scalar_int(ws, s->input->dtype, 0);
  if (extra_pixels) w->high.at[w->high.count - 1] += extra_pixels;
  qo_sliding all = {
      .window = {
          .low = qo_dims_concat(qo_dims_concat(QO_DIMS(0), w->low), QO_DIMS(0, 0)),
          .high = qo_dims_concat(qo_dims_concat(QO_DIMS(0), w->high), QO_DIMS(0, extra_depth)),
          .input_dilations =
              qo_dims_concat(qo_dims_concat(QO_DIMS(1), w->input_dilations), QO_DIMS(1, 1))}};
  qo_tensor *grouped =
      qo_reshape(ws, s->input, qo_dims_concat(shape, QO_DIMS(s->groups, QO_DYNAMIC)));
  s->input = qo_sliding_pad(ws, &all, grouped, padding);
  if (!s->input) return;
  shape = qo_dims_slice(s->input->shape, 0, shape.count);
  s->input = qo_reshape(ws, s->input, qo_dims_concat(shape, QO_DIMS(QO_DYNAMIC)));
  w->low = w->high = qo_dims_filled(w->sizes.count, 0);
}

// Padding is read from a pixel of its own, unless the input has to be copied, or is so shallow that
// it pays to join taps. A kernel reads `unit` elements at once.
static void arrange_for_sums(qo_workspace *ws, source *s, int64_t depth, int64_t unit) {
  const qo_window *w = &s->window;
  int64_t last = w->sizes.count - 1;
  bool can_join = last >= 0 && s->groups == 1 && w->window_dilations.at[last] == 1;
  bool is_dilated = !qo_dims_all_equal(w->input_dilations, 1);
  if (can_join && depth < SHALLOW_DEPTH && w->sizes.at[last] > 1) {
    // The last step of a tap may reach into the next pixels, which meet weights of zero.
    int64_t length = w->sizes.at[last] * depth, beyond = round_up(length, unit) - length;
    if (beyond || is_dilated || is_padded(w)) copy_padded(ws, s, qo_divide_up(beyond, depth), 0);
    s->joins_taps = true;
    return;
  }
  if (depth % unit || is_dilated) copy_padded(ws, s, 0, round_up(depth, unit) - depth);
  s->joins_taps = can_join && depth % unit == 0 && w->low.at[last] <= 0 && w->high.at[last] <= 0;
}

// Gives each column a channel of its own, and a pixel at least one vector of them.
static void arrange_for_channels(qo_workspace *ws, source *s, int64_t repeats, int64_t lanes) {
  qo_dims shape = s->input->shape;
  int64_t channels = last_of(&shape) * repeats;
  if (repeats > 1) {
    qo_tensor *input = qo_reshape(ws, s->input, qo_dims_concat(shape, QO_DIMS(1)));
    input = qo_broadcast_to(ws, input, qo_dims_concat(shape, QO_DIMS(repeats)));
    shape.at[shape.count - 1] = channels;
    s->input = qo_reshape(ws, input, shape);
  }
  s->groups = 1;
  if (s->input && (channels < lanes || !qo_dims_all_equal(s->window.input_dilations, 1)))
    copy_padded(ws, s, 0, QO_MAX(lanes - channels, 0));
}

static void prepend(qo_dims *to, int64_t first, const qo_dims *rest) {
  to->count = rest->count + 1;
  to->at[0] = first;
  for (int64_t i = 0; i < rest->count; ++i) to->at[i + 1] = rest->at[i];
}

static void plan_grid(plan *p, const source *from, const qo_dims *result) {
  qo_pixel_grid *g = &p->grid;
  qo_window *w = &g->sliding.window;
  int64_t rank = result->count - 1;
  int64_t pixel_bytes = last_of(&from->input->shape) * qo_dtype_size(from->input->dtype);
  g->sizes = g->strides = from->input->shape;
  g->sliding.output = *result;
  g->sizes.count = g->strides.count = g->sliding.output.count = rank;
  for (int64_t axis = rank - 1, stride = pixel_bytes; axis >= 0; stride *= g->sizes.at[axis--])
    g->strides.at[axis] = stride;
  prepend(&w->sizes, 1, &from->window.sizes);
  prepend(&w->strides, 1, &from->window.strides);
  prepend(&w->low, 0, &from->window.low);
  prepend(&w->window_dilations, 1, &from->window.window_dilations);
  p->group_bytes = pixel_bytes / from->groups;
  p->padding_bytes = round_up(pixel_bytes * (from->joins_taps ? last_of(&w->sizes) : 1), 4);
  if (from->joins_taps) w->sizes.at[rank - 1] = 1;
  g->sliding.taps = qo_dims_product(w->sizes);
  for (int64_t tap = 0; tap < g->sliding.taps; ++tap)
    p->tap_offsets[tap] = qo_grid_offset(tap, &w->sizes, &w->window_dilations, &g->strides);
}

static qo_tile_kind kind_of(const qo_product *p) {
  const qo_window *w = &p->sliding.window;
  qo_dtype lanes = p->input->dtype;
  if (!p->filter) return lanes == QO_F32 ? QO_TILE_MAXIMUM_F32 : QO_TILE_MAXIMUM_I32;
  if (lanes == QO_F32 && qo_is_depthwise(p)) {
    if (w->sizes.count == 0 || last_of(&w->sizes) == 1 || last_of(&w->window_dilations) > 1 ||
        last_of(&w->strides) > 2 || last_of(&p->sliding.output) < MIN_LINE)
      return QO_TILE_DEPTHWISE;
    return last_of(&w->strides) == 1 ? QO_TILE_SLIDING_BY_1 : QO_TILE_SLIDING_BY_2;
  }
  switch (lanes) {
  case QO_U8: return QO_TILE_U8;
  case QO_I16: return QO_TILE_I16;
  case QO_F32: return QO_TILE_F32;
  case QO_F64: return QO_TILE_F64;
  default: return QO_TILE_I64;
  }
}

// Four bytes of copies of a scalar that has at most as many.
static uint32_t pattern_of(qo_tensor *scalar) {
  char bytes[4] = {0};
  for (int64_t i = 0; scalar && i < 4; ++i)
    bytes[i] = ((const char *)qo_tensor_data(scalar))[i % qo_tensor_bytes(scalar)];
  uint32_t pattern;
  memcpy(&pattern, bytes, sizeof pattern);
  return pattern;
}

qo_tensor *qo_multiply_tiles(qo_workspace *ws, const qo_product *product) {
  qo_dtype lanes = product->input->dtype;
  qo_tile_kind kind = kind_of(product);
  bool is_wide = qo_dtype_size(lanes) == 8;
  const qo_tile_kernel *kernel = is_wide ? &qo_wide_tiles : qo_tile_kernel_for(ws->isa);
  source s = {product->input, product->sliding.window, product->padding, product->groups};
  if (reads_channels(kind))
    arrange_for_channels(ws, &s, product->columns, kernel->lanes);
  else
    arrange_for_sums(ws, &s, product->depth, qo_packing_step(lanes));

  int64_t joined = s.joins_taps ? last_of(&s.window.sizes) : 1;
  qo_packing packing = {.kernel = kernel,
                        .dtype = lanes == QO_U8 ? QO_I8 : lanes,
                        .taps = product->sliding.taps / joined,
                        .depth = product->depth * joined,
                        .groups = s.groups,
                        .columns = product->groups * product->columns / s.groups};
  qo_tensor *weights = product->filter ? qo_pack_filter(ws, product, &packing) : product->padding;
  if (!qo_compute(ws, s.input) || !qo_compute(ws, weights)) return NULL;
  qo_dtype dtype = qo_dtype_size(lanes) < 4 ? QO_I32 : lanes;
  qo_node *node = qo_node_create(ws, QO_NODE_PRODUCT, dtype, &product->shape);
  if (!node) return NULL;

  plan *p = node->state = qo_alloc(1, sizeof(plan) + (size_t)packing.taps * sizeof(int64_t));
  p->kernel = kernel;
  p->kind = kind;
  p->batches = product->batches;
  p->groups = packing.groups;
  p->columns = packing.columns;
  p->rows = node->tensor.count / (p->batches * p->groups * p->columns);
  p->tap_bytes = product->filter ? round_up(packing.depth * qo_dtype_size(lanes), 4) : 0;
  p->padding = pattern_of(product->padding);
  plan_grid(p, &s, &product->shape);
  node->produce = produce;
  node->takes_tail = !is_wide && p->columns >= kernel->lanes;
  qo_node_set_input(node, 0, s.input);
  qo_node_set_input(node, 1, weights);
  return &node->tensor;
}
