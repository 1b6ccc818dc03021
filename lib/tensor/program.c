// Computes a recipe: flattens it into steps, and runs them over blocks that fit the L1 cache. What
// a tail can do runs in registers instead.
#include "lib/tensor/loops.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/strided.h"
#include "lib/tensor/tiles.h"

#include <string.h>

enum {
  BLOCK = 512, // Elements.
  TASK_ELEMENTS = 32 * BLOCK,
  MAX_PERIOD = 8192,
  MAX_STEPS = QO_MAX_INPUTS * QO_MAX_PENDING + 1,
  MAX_BLOCKS = QO_MAX_PENDING + QO_MAX_INPUTS,
  FLAT_WIDTH = 64, // Of the rows that a tail without a width is given.
  MIN_TILED_ROWS = 16,
};
_Static_assert(MAX_BLOCKS < 64, "a word has a bit for each block");

typedef enum {
  READ,      // Elements in memory.
  REPEAT,    // A broadcast along leading axes, such as a bias, written out a block past its period.
  BROADCAST, // Any other broadcast.
  PRODUCED,  // What the product hands over.
  MAP,
} step_kind;

typedef struct {
  step_kind kind;
  const qo_node *node;
  int64_t last_reader;
  int64_t size; // Of an element.
  void *data;
  int64_t period;
  const qo_copy *copy;
  qo_loop loop;
  int64_t parameter, input_count, inputs[QO_MAX_INPUTS];
  int64_t block; // Where a BROADCAST or MAP puts its elements.
} step;

struct qo_program {
  const step *steps;
  int64_t step_count, count; // The second is of elements.
  void *out;
  int64_t task_size; // In elements, unless a product feeds it.
};

// A program while it is made.
typedef struct {
  qo_arena arena;
  step steps[MAX_STEPS];
  int64_t step_count;
  qo_node *root, *produced; // The second is the last node of the product's tail.
} draft;

//===--- What runs together -------------------------------------------------------------------===//

// The nodes that the maps of a recipe read, with repetitions. Those that all of their holders have
// visited are private: nobody else will ask for them, so they can run inside without running twice.
typedef struct {
  bool is_constant; // Then it is computed once, and no step of the way should take memory.
  int64_t count;
  qo_node *inputs[MAX_STEPS];
} survey;

static bool has_all_visits(const qo_node *node) {
  return node->visits == node->holders - node->idle_holders;
}

static void visit_inputs(survey *s, qo_node *node) {
  for (int64_t i = 0; i < QO_MAX_INPUTS && node->inputs[i]; ++i) {
    qo_node *input = node->inputs[i], *base = qo_node_base(input);
    if (base->kind == QO_NODE_READY || base->kind == QO_NODE_BROADCAST) continue;
    s->inputs[s->count++] = input;
    ++input->visits;
    if (input != base && has_all_visits(input)) ++base->visits;
    if (base->kind == QO_NODE_MAP && (s->is_constant || has_all_visits(base)))
      visit_inputs(s, base);
  }
}

// An input that cannot run inside the map at the root, or NULL. Picks the one product that can.
// *out_is_last says that nothing else waits to be computed, be it a product.
static __attribute__((noinline)) qo_node *find_shared_input(qo_recipe *recipe, bool *out_is_last) {
  survey s;
  s.is_constant = recipe->root->is_constant;
  s.count = 0;
  visit_inputs(&s, recipe->root);
  qo_node *shared = NULL;
  recipe->product = NULL;
  *out_is_last = !s.is_constant;
  for (int64_t i = 0; i < s.count; ++i) {
    qo_node *base = qo_node_base(s.inputs[i]);
    if (base->kind == QO_NODE_MAP && (s.is_constant || has_all_visits(base))) continue;
    bool can_lead = base->kind == QO_NODE_PRODUCT && !s.is_constant && has_all_visits(base);
    if (can_lead && (!recipe->product || recipe->product == base))
      recipe->product = base;
    else if (!shared)
      shared = base;
    *out_is_last &= base == shared;
  }
  for (int64_t i = 0; i < s.count; ++i) s.inputs[i]->visits = qo_node_base(s.inputs[i])->visits = 0;
  return shared;
}

// Computes the shared inputs of the root, but for a last one, which becomes `stored`.
static bool gather(qo_node *root, qo_recipe *out_recipe) {
  *out_recipe = (qo_recipe){root, .product = root->kind == QO_NODE_PRODUCT ? root : NULL};
  while (root->kind == QO_NODE_MAP) {
    bool is_last;
    qo_node *shared = find_shared_input(out_recipe, &is_last);
    if (!shared || is_last) {
      out_recipe->stored = shared;
      break;
    }
    if (!qo_compute(root->ws, &shared->tensor)) return false;
  }
  return true;
}

//===--- Flattening ---------------------------------------------------------------------------===//

typedef struct {
  qo_copy copy;
  int64_t count;
  void *out;
} repetition;

static void repeat(const void *context, int64_t index QO_UNUSED, int64_t thread QO_UNUSED) {
  const repetition *r = context;
  qo_copy_read(&r->copy, 0, r->count, r->out);
}

static void plan_broadcast(draft *program, qo_node *node, step *s) {
  qo_tensor *x = &node->tensor, *result = &program->root->tensor;
  qo_strided to = {result, .strides = qo_row_major_strides(x->shape)}, from;
  qo_strided_of(x, &from);
  repetition r = {qo_copy_plan(x->shape, &to, &from)};
  int64_t period = qo_broadcast_period(x);
  if (period && period <= MAX_PERIOD)
    r.out = qo_buffer_take_for(result, (period + BLOCK) * s->size);
  if (r.out) {
    r.count = QO_MIN(period + BLOCK, x->count);
    qo_launch(result, 1, 1, repeat, &r, sizeof r);
    s->kind = REPEAT;
    s->period = period;
    s->data = r.out;
    return;
  }
  qo_copy *copy = QO_NEW(&program->arena, qo_copy, 1);
  *copy = r.copy;
  s->kind = BROADCAST;
  s->copy = qo_keep_for(result, copy, sizeof *copy);
}

static int64_t add_step(draft *program, qo_node *node);

static void plan_map(draft *program, qo_node *node, step *s) {
  qo_node *const *inputs = node->inputs, *first = inputs[0];
  bool can_fuse = first->kind == QO_NODE_MAP && first != program->produced;
  qo_loop fused = can_fuse ? qo_fuse_loops(node->map.lane, first->map.lane) : NULL;
  qo_node *fused_inputs[QO_MAX_INPUTS] = {first->inputs[0], first->inputs[1], inputs[1]};
  if (fused) inputs = fused_inputs;
  s->kind = MAP;
  s->loop = fused ? fused : node->map.loop;
  s->parameter = node->map.parameter;
  while (s->input_count < QO_MAX_INPUTS && inputs[s->input_count]) ++s->input_count;
  // Broadcasts come last, so that their blocks are not held while other inputs are computed.
  for (int64_t i = 0; i < s->input_count; ++i)
    if (qo_node_base(inputs[i])->kind != QO_NODE_BROADCAST)
      s->inputs[i] = add_step(program, qo_node_base(inputs[i]));
  for (int64_t i = 0; i < s->input_count; ++i)
    if (qo_node_base(inputs[i])->kind == QO_NODE_BROADCAST)
      s->inputs[i] = add_step(program, qo_node_base(inputs[i]));
  for (int64_t i = 0; i < s->input_count; ++i)
    program->steps[s->inputs[i]].last_reader = program->step_count;
}

static int64_t add_step(draft *program, qo_node *node) {
  for (int64_t i = 0; node->kind == QO_NODE_MAP && i < program->step_count; ++i)
    if (program->steps[i].node == node) return i;
  step s = {.kind = READ, .node = node, .size = qo_dtype_size(node->tensor.dtype)};
  if (node == program->produced)
    s.kind = PRODUCED;
  else if (node->kind == QO_NODE_BROADCAST)
    plan_broadcast(program, node, &s);
  else if (node->kind == QO_NODE_MAP)
    plan_map(program, node, &s);
  else
    s.data = (void *)qo_elements_for(&program->root->tensor, &node->tensor);
  program->steps[program->step_count] = s;
  return program->step_count++;
}

static bool has_block(const step *s) { return s->kind == MAP || s->kind == BROADCAST; }

static void assign_blocks(draft *program) {
  uint64_t busy = 0;
  for (int64_t i = 0; i < program->step_count; ++i) {
    step *s = &program->steps[i];
    if (!has_block(s)) continue;
    s->block = __builtin_ctzll(~busy);
    busy |= UINT64_C(1) << s->block;
    for (int64_t k = 0; k < s->input_count; ++k) {
      const step *input = &program->steps[s->inputs[k]];
      if (has_block(input) && input->last_reader == i) busy &= ~(UINT64_C(1) << input->block);
    }
  }
}

//===--- Running ------------------------------------------------------------------------------===//

void qo_program_feed(const qo_program *program, const void *elements, int64_t start,
                     int64_t count) {
  // The spare line keeps blocks from sharing the sets of the cache.
  alignas(64) char blocks[MAX_BLOCKS][BLOCK * QO_MAX_ELEMENT_SIZE + 64];
  const void *values[MAX_STEPS];
  int64_t phases[MAX_STEPS], last = QO_MAX(program->step_count - 1, 0);
  for (int64_t i = 0; i <= last; ++i)
    phases[i] = program->steps[i].period > 1 ? start % program->steps[i].period : 0;

  for (int64_t done = 0; done < count; done += BLOCK) {
    int64_t at = start + done, n = QO_MIN(BLOCK, count - done);
    void *out = qo_element_at(program->out, at, program->steps[last].size);
    for (int64_t i = 0; i <= last; ++i) {
      const step *s = &program->steps[i];
      void *block = i == last ? out : blocks[s->block];
      const void *in[QO_MAX_INPUTS];
      values[i] = block;
      switch (s->kind) {
      case READ: values[i] = qo_element_at(s->data, at, s->size); break;
      case PRODUCED: values[i] = elements ? qo_element_at(elements, done, s->size) : NULL; break;
      case BROADCAST: qo_copy_read(s->copy, at, n, block); break;
      case REPEAT:
        values[i] = qo_element_at(s->data, phases[i], s->size);
        if (s->period > 1) phases[i] = (uint32_t)(phases[i] + BLOCK) % (uint32_t)s->period;
        break;
      case MAP:
        for (int64_t k = 0; k < s->input_count; ++k) in[k] = values[s->inputs[k]];
        s->loop(block, in, n, s->parameter);
        break;
      }
      if (i == last && s->kind == REPEAT) memcpy(out, values[i], (size_t)(n * s->size));
    }
  }
}

static void run_blocks(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const qo_program *program = context;
  int64_t length = program->task_size, start = index * length;
  qo_program_feed(program, NULL, start, QO_MIN(length, program->count - start));
}

// A recipe that is all tail, in rows of the tail's width. The last one may be short.
typedef struct {
  const qo_tile_kernel *kernel;
  qo_sink sink;
  int64_t count, task_rows;
} tiling;

static void run_tile_rows(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const tiling *t = context;
  int64_t width = t->sink.tail.width, rows = t->count / width, first = index * t->task_rows;
  qo_block b = {.kind = QO_TILE_EMPTY,
                .weights = "",
                .rows = QO_MIN(t->task_rows, rows - first),
                .columns = width,
                .tail = &t->sink.tail,
                .first_row = first,
                .out = qo_element_at(t->sink.out, first * width, t->sink.size),
                .out_stride = width,
                .out_size = t->sink.size};
  t->kernel->run(&b);
  if (first + b.rows < rows || t->count % width == 0) return;
  // The rest is done as the end of a row that overlaps the last whole one.
  b.first_row = rows - 1;
  b.first_column = t->count % width;
  b.rows = 1;
  b.out = qo_element_at(t->sink.out, t->count - width, t->sink.size);
  t->kernel->run(&b);
}

// False, with nothing done, unless a tail can do all of `root`, and that pays.
static bool run_as_tail(qo_node *root, qo_tail_room *room, const qo_sink *sink) {
  tiling t = {qo_tile_kernel_for(root->ws->isa), *sink, root->tensor.count};
  qo_tail *tail = &t.sink.tail;
  if (root->kind != QO_NODE_MAP || t.count < (int64_t)MIN_TILED_ROWS * FLAT_WIDTH ||
      !qo_tail_plan(&(qo_recipe){root}, room, tail))
    return false;
  if (!tail->width) tail->width = FLAT_WIDTH;
  int64_t width = tail->width, rows = t.count / width;
  if (width < t.kernel->lanes || rows < MIN_TILED_ROWS) return false;
  int64_t threads = qo_threads_for(root->ws, t.count / 4 * tail->count);
  t.task_rows = qo_task_size(rows, QO_MAX(TASK_ELEMENTS / 2 / width, MIN_TILED_ROWS), threads);
  qo_launch(&root->tensor, threads, qo_divide_up(rows, t.task_rows), run_tile_rows, &t, sizeof t);
  return true;
}

// Not inlined, so that the program's frame is not part of the recursion over shared inputs.
static __attribute__((noinline)) bool run_program(qo_node *root, qo_node *product, void *out) {
  const qo_tensor *result = &root->tensor;
  qo_tail_room room;
  qo_sink sink = {.out = out};
  qo_node *produced = product ? qo_tail_plan(&(qo_recipe){root, product}, &room, &sink.tail) : NULL;
  sink.size = qo_dtype_size((produced ? produced : root)->tensor.dtype);
  if (produced == root) return product->produce(product, result, &sink);
  if (!product && run_as_tail(root, &room, &sink)) return true;

  draft d;
  d.arena = (qo_arena){0};
  d.step_count = 0;
  d.root = root;
  d.produced = produced;
  add_step(&d, root);
  assign_blocks(&d);
  qo_program program = {qo_keep_for(result, d.steps, (size_t)d.step_count * sizeof *d.steps),
                        d.step_count, result->count, out};

  bool succeeded = true;
  if (product) {
    sink.out = NULL;
    sink.program = qo_keep_for(result, &program, sizeof program);
    succeeded = product->produce(product, result, &sink);
  } else {
    int64_t threads = qo_threads_for(root->ws, result->count / 4 * d.step_count);
    program.task_size =
        BLOCK * qo_task_size(qo_divide_up(result->count, BLOCK), TASK_ELEMENTS / BLOCK, threads);
    qo_launch(result, threads, qo_divide_up(result->count, program.task_size), run_blocks, &program,
              sizeof program);
  }

  for (const step *s = d.steps; s < d.steps + d.step_count; ++s)
    if (s->kind == REPEAT) qo_buffer_return_for(result, s->data, (s->period + BLOCK) * s->size);
  qo_arena_clear(&d.arena);
  return succeeded;
}

static bool write_elements(qo_node *node, qo_node *product, void *out) {
  if (node->kind != QO_NODE_PADDED)
    return node->tensor.count == 0 || run_program(node, product, out);
  qo_tensor *whole = qo_tensor_borrow(node->ws, node->tensor.dtype, node->tensor.shape, out);
  if (!whole) return false;
  qo_node_of(whole)->is_recorded = node->is_recorded;
  return qo_write_padded(node, whole);
}

static bool has_memory(qo_node *node) { return node->data || qo_node_allocate(node); }

// Computes both the root and `stored` inside the product, if a tail can do all of that.
static __attribute__((noinline)) bool run_in_one_pass(const qo_recipe *recipe, qo_node *into) {
  qo_node *root = recipe->root, *product = recipe->product, *stored = recipe->stored;
  qo_tail_room room;
  qo_sink sink = {.size = qo_dtype_size(root->tensor.dtype)};
  if (stored->is_recorded != root->is_recorded || !has_memory(stored) || !has_memory(into) ||
      qo_tail_plan(recipe, &room, &sink.tail) != root)
    return false;
  sink.out = into->data;
  qo_account *reader = qo_account_open(root->ws, product->account);
  bool succeeded = product->produce(product, &root->tensor, &sink);
  qo_account_open(root->ws, reader);
  if (succeeded) qo_node_finish(stored);
  return succeeded;
}

// Writes the elements of the recipe `node` to `into`, which may be `node` itself.
static bool evaluate(qo_node *node, qo_node *into) {
  qo_recipe recipe, before;
  if (!gather(node, &recipe)) return false;
  if (recipe.stored) {
    if (!gather(recipe.stored, &before)) return false;
    if (before.product && run_in_one_pass(&(qo_recipe){node, before.product, recipe.stored}, into))
      return true;
    if (!qo_compute(node->ws, &recipe.stored->tensor)) return false;
  }
  if (!has_memory(into)) return false;
  qo_account *reader = qo_account_open(node->ws, (recipe.product ? recipe.product : node)->account);
  bool succeeded = write_elements(node, recipe.product, into->data);
  qo_account_open(node->ws, reader);
  return succeeded;
}

qo_tensor *qo_compute(qo_workspace *ws QO_UNUSED, qo_tensor *tensor) {
  if (!tensor) return NULL;
  qo_node *node = qo_node_base(qo_node_of(tensor));
  if (node->kind == QO_NODE_READY) return tensor;
  if (!evaluate(node, node)) return NULL;
  qo_node_finish(node);
  return tensor;
}

qo_tensor *qo_compute_aside(qo_workspace *ws, qo_tensor *x) {
  if (!x) return NULL;
  qo_node *node = qo_node_base(qo_node_of(x));
  if (node->kind == QO_NODE_READY || !node->is_constant) return qo_compute(ws, x);
  qo_node *copy = qo_node_create(ws, QO_NODE_READY, x->dtype, &x->shape);
  return copy && evaluate(node, copy) ? &copy->tensor : NULL;
}
