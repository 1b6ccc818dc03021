// Any convolution or product as a matrix product whose rows are read in place, through offsets.
#include "lib/tensor/node.h"
#include "lib/tensor/panel.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/product.h"
#include "lib/tensor/strided.h"

enum {
  MAX_TASK_ROWS = 32 * QO_TILE_ROWS,
  MAX_TASK_COLUMNS = 1024,
  L1_SUMS = 4096,         // As many sums as stay in the first cache until they are handed on.
  L2_WEIGHTS = 192 << 10, // As many bytes of weights as stay in the second.
};

// The state of a product's node, whose inputs are the padded input and the packed filter.
typedef struct {
  qo_panel_kernel kernel;
  int64_t batches, groups, rows, columns; // Rows in a batch, columns in a group.
  int64_t group_stride;                   // In the input.
  qo_dims positions, steps, strides;      // The grid of all rows in the input.
  int64_t taps, depth;
  int64_t tap_offsets[];
} plan;

typedef struct {
  const plan *plan;
  const qo_program *program;
  const char *input, *weights;
  int64_t input_size, sum_size;
  int64_t task_rows, task_columns, row_tasks, column_tasks;
  char *scratch;
  int64_t scratch_bytes; // For each thread.
} job;

static int64_t round_up(int64_t value, int64_t unit) { return qo_divide_up(value, unit) * unit; }

static void find_rows(const plan *p, int64_t first, int64_t count, int64_t *out_offsets) {
  int64_t last = p->positions.count - 1, width = p->positions.at[last];
  for (int64_t done = 0; done < count;) {
    int64_t offset = qo_grid_offset(first + done, &p->positions, &p->steps, &p->strides);
    int64_t run = QO_MIN(count - done, width - (first + done) % width);
    for (int64_t i = 0; i < run; ++i)
      out_offsets[done++] = offset + i * p->steps.at[last] * p->strides.at[last];
  }
}

static void run_task(const void *context, int64_t index, int64_t thread) {
  const job *j = context;
  const plan *p = j->plan;
  int64_t row = index % j->row_tasks * j->task_rows;
  int64_t column = index / j->row_tasks % j->column_tasks * j->task_columns;
  int64_t matrix = index / j->row_tasks / j->column_tasks, group = matrix % p->groups;
  int64_t rows = QO_MIN(j->task_rows, p->rows - row);
  int64_t columns = QO_MIN(j->task_columns, p->columns - column);
  row += matrix / p->groups * p->rows;

  int64_t row_offsets[MAX_TASK_ROWS];
  find_rows(p, row, rows, row_offsets);
  char *sums = j->scratch + thread * j->scratch_bytes;
  qo_panel panel = {.input = j->input + group * p->group_stride * j->input_size,
                    .row_offsets = row_offsets,
                    .tap_offsets = p->tap_offsets,
                    .rows = rows,
                    .taps = p->taps,
                    .depth = p->depth,
                    .out_stride = columns};
  // A last panel that is not full spills into the next row. It goes first, to be written over.
  int64_t first_column = matrix * round_up(p->columns, QO_PANEL_COLUMNS) + column;
  int64_t width = round_up(columns, QO_PANEL_COLUMNS);
  for (int64_t i = 0, at = width == columns ? 0 : width - QO_PANEL_COLUMNS; i < width;
       i += QO_PANEL_COLUMNS, at = (at + QO_PANEL_COLUMNS) % width) {
    panel.weights = j->weights + (first_column + at) * p->taps * p->depth * j->input_size;
    panel.out = sums + at * j->sum_size;
    p->kernel(&panel);
  }

  int64_t stride = p->groups * p->columns, start = row * stride + group * p->columns + column;
  if (columns == stride) {
    qo_program_feed(j->program, sums, start, rows * columns);
    return;
  }
  for (int64_t i = 0; i < rows; ++i)
    qo_program_feed(j->program, sums + i * columns * j->sum_size, start + i * stride, columns);
}

// Cuts `size` into even pieces of at most about `most`, each a multiple of `unit`.
static int64_t piece_size(int64_t size, int64_t most, int64_t unit) {
  return round_up(qo_divide_up(size, qo_divide_up(size, round_up(QO_MAX(most, 1), unit))), unit);
}

static void choose_tasks(job *j, int64_t threads) {
  const plan *p = j->plan;
  int64_t wanted = threads > 1 ? qo_divide_up(4 * threads, p->batches * p->groups) : 1;
  int64_t columns = L2_WEIGHTS / (p->taps * p->depth * j->input_size);
  columns = QO_MIN(QO_MAX(columns, INT64_C(4) * QO_PANEL_COLUMNS), MAX_TASK_COLUMNS);
  // With few rows the threads share out the weights, and else the rows.
  bool splits_columns = columns < p->columns || p->rows < wanted * 4 * QO_TILE_ROWS;
  int64_t rows =
      splits_columns ? MAX_TASK_ROWS / 2 : QO_MIN(L1_SUMS / p->columns, p->rows / wanted);
  j->task_rows = piece_size(p->rows, QO_MIN(QO_MAX(rows, INT64_C(2) * QO_TILE_ROWS), MAX_TASK_ROWS),
                            QO_TILE_ROWS);
  j->row_tasks = qo_divide_up(p->rows, j->task_rows);
  if (splits_columns)
    columns = QO_MIN(columns, qo_divide_up(p->columns, qo_divide_up(wanted, j->row_tasks)));
  j->task_columns = piece_size(p->columns, columns, QO_PANEL_COLUMNS);
  j->column_tasks = qo_divide_up(p->columns, j->task_columns);
}

static bool produce(qo_node *node, const qo_program *program) {
  const plan *p = node->state;
  job j = {.plan = p,
           .program = program,
           .input = qo_elements(&node->inputs[0]->tensor),
           .weights = qo_elements(&node->inputs[1]->tensor),
           .input_size = qo_dtype_size(node->inputs[0]->tensor.dtype),
           .sum_size = qo_dtype_size(node->tensor.dtype)};
  int64_t steps = QO_MIN(p->taps * p->depth / 16 + 1, 1 << 20);
  int64_t threads = qo_threads_for(node->ws, QO_MIN(node->tensor.count, 1 << 30) * steps);
  choose_tasks(&j, threads);
  j.scratch_bytes = (j.task_rows * j.task_columns + QO_PANEL_COLUMNS) * j.sum_size;
  j.scratch = qo_buffer_take(node->ws, threads * j.scratch_bytes);
  if (!j.scratch) return false;
  qo_parallel_for(threads, p->batches * p->groups * j.column_tasks * j.row_tasks, run_task, &j);
  qo_buffer_return(node->ws, j.scratch, threads * j.scratch_bytes);
  return true;
}

// How many values of k lie together in a panel.
static int64_t step_of(qo_dtype lanes) { return lanes == QO_I16 ? 2 : 1; }

// [batches, groups, panels, k / step, QO_PANEL_COLUMNS, step]
static qo_tensor *pack(qo_workspace *ws, const qo_product *p, qo_dtype lanes) {
  int64_t step = step_of(lanes), panels = qo_divide_up(p->columns, QO_PANEL_COLUMNS);
  qo_dims high = QO_DIMS(0, 0, p->depth % step, 0, panels * QO_PANEL_COLUMNS - p->columns);
  qo_tensor *filter = qo_pad(ws, qo_product_filter(ws, p, lanes), qo_scalar(ws, lanes, 0),
                             qo_dims_filled(5, 0), high, QO_NO_DIMS);
  filter = qo_reshape(ws, filter,
                      QO_DIMS(p->batches, QO_DYNAMIC, step, p->groups, panels, QO_PANEL_COLUMNS));
  return qo_transpose(ws, filter, QO_DIMS(0, 3, 4, 1, 5, 2));
}

static void make_plan(const qo_product *product, const qo_tensor *input, plan *p) {
  const qo_sliding *s = &product->sliding;
  int64_t spatial_rank = s->output.count;
  qo_dims strides = qo_row_major_strides(input->shape);
  *p = (plan){.kernel = qo_panel_kernel_for(input->dtype),
              .batches = product->batches,
              .groups = product->groups,
              .rows = product->images * qo_dims_product(s->output),
              .columns = product->columns,
              .group_stride = strides.at[spatial_rank + 1],
              .positions = qo_dims_slice(product->shape, 0, spatial_rank + 1),
              .steps = qo_dims_concat(QO_DIMS(1), s->window.strides),
              .strides = strides,
              .taps = s->taps,
              .depth = input->shape.at[spatial_rank + 2]};
  // Taps that lie side by side in the input make one longer tap.
  int64_t joined = 1;
  if (spatial_rank && p->groups == 1 && s->window.window_dilations.at[spatial_rank - 1] == 1)
    joined = s->window.sizes.at[spatial_rank - 1];
  p->taps /= joined;
  p->depth *= joined;
  qo_dims spatial_strides = qo_dims_slice(strides, 1, spatial_rank + 1);
  for (int64_t tap = 0; tap < p->taps; ++tap)
    p->tap_offsets[tap] = qo_grid_offset(tap * joined, &s->window.sizes,
                                         &s->window.window_dilations, &spatial_strides);
}

qo_tensor *qo_multiply_panels(qo_workspace *ws, const qo_product *product, qo_dtype lanes) {
  qo_tensor *input = qo_product_input(ws, product, 0, product->depth % step_of(lanes));
  qo_tensor *weights = qo_product_packed(ws, product, lanes, pack);
  if (!input || !weights) return NULL;
  qo_node *node =
      qo_node_create(ws, QO_NODE_PRODUCT, lanes == QO_I16 ? QO_I32 : lanes, product->shape);
  if (!node) return NULL;
  node->state = qo_alloc(1, sizeof(plan) + (size_t)product->sliding.taps * sizeof(int64_t));
  make_plan(product, input, node->state);
  node->produce = produce;
  qo_node_set_input(node, 0, input);
  qo_node_set_input(node, 1, weights);
  return &node->tensor;
}
