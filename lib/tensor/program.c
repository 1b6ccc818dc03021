// Computes a recipe: flattens its tree into steps, and runs them over blocks that fit the L1 cache.
#include "lib/tensor/loops.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/strided.h"
#include "lib/tensor/tail.h"

#include <string.h>

enum {
  BLOCK = 512, // Elements.
  BLOCKS_PER_TASK = 32,
  MAX_PERIOD = 8192,
  MAX_STEPS = QO_MAX_PENDING,
};
_Static_assert(MAX_STEPS < 64, "busy_blocks has a bit for each step");

typedef enum {
  READ,      // Elements in memory.
  REPEAT,    // A broadcast along leading axes, such as a bias, written out a block past its period.
  BROADCAST, // Any other broadcast.
  PRODUCED,  // What the product hands over.
  MAP,
} step_kind;

typedef struct {
  step_kind kind;
  int64_t size; // Of an element.
  void *data;
  int64_t period;
  const qo_copy *copy;
  qo_loop loop;
  int64_t parameter, input_count, inputs[QO_MAX_INPUTS];
  int64_t block; // Where a BROADCAST or MAP puts its elements.
} step;

struct qo_program {
  qo_arena arena;
  step steps[MAX_STEPS];
  int64_t step_count;
  uint64_t busy_blocks;
  qo_node *root, *produced; // The second is the last node of the product's tail.
  void *out;
};

//===--- Flattening ---------------------------------------------------------------------------===//

// Only a recipe that nobody else will ask for runs inside another, or it would run twice.
static bool is_private(qo_node *input, qo_node_kind kind) {
  qo_node *base = qo_node_base(input);
  return base->kind == kind && base->holders - base->idle_holders == 1 &&
         input->holders - input->idle_holders == 1;
}

// Computes the inputs that cannot run inside `node`, and picks the one product that can.
// A constant is computed once, so all its maps run inside it, and no step of the way takes memory.
static bool compute_shared_inputs(qo_node *node, bool is_constant, qo_node **product) {
  for (int64_t i = 0; i < QO_MAX_INPUTS && node->inputs[i]; ++i) {
    qo_node *input = node->inputs[i], *base = qo_node_base(input);
    if (is_private(input, QO_NODE_MAP) || (is_constant && base->kind == QO_NODE_MAP)) {
      if (!compute_shared_inputs(base, is_constant, product)) return false;
    } else if (is_private(input, QO_NODE_PRODUCT) && !*product && !is_constant) {
      *product = base;
    } else if (base->kind != QO_NODE_BROADCAST && !qo_elements(&base->tensor)) {
      return false;
    }
  }
  return true;
}

static int64_t take_block(qo_program *program) {
  int block = __builtin_ctzll(~program->busy_blocks);
  program->busy_blocks |= UINT64_C(1) << block;
  return block;
}

static void plan_broadcast(qo_program *program, qo_node *node, step *s) {
  const qo_tensor *x = &node->tensor;
  qo_strided to = {.strides = qo_row_major_strides(x->shape)}, from;
  qo_strided_of(&node->tensor, &from);
  qo_copy copy = qo_copy_plan(x->dtype, x->shape, &to, &from);
  int64_t period = qo_broadcast_period(&node->tensor);
  if (period && period <= MAX_PERIOD) {
    int64_t count = QO_MIN(period + BLOCK, x->count);
    s->kind = REPEAT;
    s->period = period;
    s->data = qo_buffer_take(node->ws, (period + BLOCK) * s->size);
    if (s->data) {
      qo_copy_read(&copy, 0, count, s->data);
      return;
    }
  }
  qo_copy *kept = QO_NEW(&program->arena, qo_copy, 1);
  *kept = copy;
  s->kind = BROADCAST;
  s->copy = kept;
  s->block = take_block(program);
}

static int64_t add_step(qo_program *program, qo_node *node);

static void plan_map(qo_program *program, qo_node *node, step *s) {
  qo_node *const *inputs = node->inputs, *first = inputs[0];
  bool can_fuse = first->kind == QO_NODE_MAP && first != program->produced;
  qo_loop fused = can_fuse ? qo_fuse_loops(node->map.lane, first->map.lane) : NULL;
  qo_node *fused_inputs[QO_MAX_INPUTS] = {first->inputs[0], first->inputs[1], inputs[1]};
  if (fused) inputs = fused_inputs;
  s->kind = MAP;
  s->loop = fused ? fused : node->map.loop;
  s->parameter = node->map.parameter;
  for (; s->input_count < QO_MAX_INPUTS && inputs[s->input_count]; ++s->input_count)
    s->inputs[s->input_count] = add_step(program, qo_node_base(inputs[s->input_count]));
  s->block = take_block(program);
  for (int64_t i = 0; i < s->input_count; ++i) {
    const step *input = &program->steps[s->inputs[i]];
    if (input->kind == MAP || input->kind == BROADCAST)
      program->busy_blocks &= ~(UINT64_C(1) << input->block);
  }
}

static int64_t add_step(qo_program *program, qo_node *node) {
  step s = {.kind = READ, .size = qo_dtype_size(node->tensor.dtype), .data = node->data};
  if (node == program->produced)
    s.kind = PRODUCED;
  else if (node->kind == QO_NODE_BROADCAST)
    plan_broadcast(program, node, &s);
  else if (node->kind == QO_NODE_MAP)
    plan_map(program, node, &s);
  program->steps[program->step_count] = s;
  return program->step_count++;
}

//===--- Running ------------------------------------------------------------------------------===//

void qo_program_feed(const qo_program *program, const void *elements, int64_t start,
                     int64_t count) {
  // The spare line keeps blocks from sharing the sets of the cache.
  alignas(64) char blocks[MAX_STEPS][BLOCK * QO_MAX_ELEMENT_SIZE + 64];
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
  int64_t length = (int64_t)BLOCK * BLOCKS_PER_TASK, start = index * length;
  qo_program_feed(program, NULL, start, QO_MIN(length, program->root->tensor.count - start));
}

// Not inlined, so that the program's frame is not part of the recursion over shared inputs.
static __attribute__((noinline)) bool run_program(qo_node *root, qo_node *product, void *out) {
  qo_program program;
  program.arena = (qo_arena){0};
  program.step_count = 0;
  program.busy_blocks = 0;
  program.root = root;
  program.out = out;
  qo_sink sink;
  program.produced = product ? qo_tail_plan(&program.arena, root, product, &sink.tail) : NULL;
  add_step(&program, root);

  bool succeeded = true;
  int64_t count = root->tensor.count;
  if (product) {
    sink.size = qo_dtype_size(program.produced->tensor.dtype);
    sink.out = program.produced == root ? out : NULL;
    sink.program = &program;
    succeeded = product->produce(product, &sink);
  } else {
    qo_parallel_for(root->ws, qo_threads_for(root->ws, count / 4 * program.step_count),
                    qo_divide_up(count, (int64_t)BLOCK * BLOCKS_PER_TASK), run_blocks, &program);
  }

  for (const step *s = program.steps; s < program.steps + program.step_count; ++s)
    if (s->kind == REPEAT) qo_buffer_return(root->ws, s->data, (s->period + BLOCK) * s->size);
  qo_arena_clear(&program.arena);
  return succeeded;
}

static bool write_elements(qo_node *node, qo_node *product, void *out) {
  if (node->kind != QO_NODE_PADDED)
    return node->tensor.count == 0 || run_program(node, product, out);
  qo_tensor *whole = qo_tensor_borrow(node->ws, node->tensor.dtype, node->tensor.shape, out);
  return whole && qo_write_padded(node, whole);
}

// Writes the elements of the recipe `node` to `into`, which may be `node` itself.
static bool evaluate(qo_node *node, qo_node *into) {
  qo_node *product = node->kind == QO_NODE_PRODUCT ? node : NULL;
  if (node->kind == QO_NODE_MAP && !compute_shared_inputs(node, node->is_constant, &product))
    return false;
  if (!into->data && !qo_node_allocate(into)) return false;
  qo_account *reader = qo_account_open(node->ws, (product ? product : node)->account);
  bool succeeded = write_elements(node, product, into->data);
  qo_account_open(node->ws, reader);
  return succeeded;
}

const void *qo_elements(qo_tensor *x) {
  if (!x) return NULL;
  qo_node *node = qo_node_base(qo_node_of(x));
  if (node->kind == QO_NODE_READY) return node->data;
  if (!evaluate(node, node)) return NULL;
  qo_node_finish(node);
  return node->data;
}

qo_tensor *qo_compute(qo_workspace *ws QO_UNUSED, qo_tensor *tensor) {
  return qo_elements(tensor) ? tensor : NULL;
}

qo_tensor *qo_compute_aside(qo_workspace *ws, qo_tensor *x) {
  if (!x) return NULL;
  qo_node *node = qo_node_base(qo_node_of(x));
  if (node->kind == QO_NODE_READY || !node->is_constant) return qo_compute(ws, x);
  qo_node *copy = qo_node_create(ws, QO_NODE_READY, x->dtype, &x->shape);
  return copy && evaluate(node, copy) ? &copy->tensor : NULL;
}
