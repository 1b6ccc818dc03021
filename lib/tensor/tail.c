#include "lib/tensor/tail.h"

#include "lib/tensor/strided.h"
#include "lib/tensor/tail_draft.h"

#include <string.h>

enum { LEVELS = 256 };

// A node of the recipe.
typedef struct {
  qo_node *node;
  int32_t uses; // Those still to come.
  int32_t slot;
  bool is_planned;
} value;

typedef struct {
  qo_tail_draft draft;
  const qo_node *product, *stored;
  value *held; // What the tile holds.
  int32_t slot_count;
  int64_t value_count;
  value values[QO_MAX_INPUTS * QO_MAX_PENDING + 1];
} planner;

//===--- Steps --------------------------------------------------------------------------------===//

static void push(planner *p, qo_tail_step step) {
  if (p->draft.count == QO_TAIL_STEPS)
    p->draft.is_too_long = true;
  else
    p->draft.steps[p->draft.count++] = step;
}

static qo_tail_row row_of(planner *p, qo_node *broadcast) {
  qo_tensor *source = qo_unbroadcast(&broadcast->tensor);
  const int32_t *values = qo_elements_for(p->draft.result, source);
  p->draft.has_unknown_rows |= qo_is_recorded(source);
  if (source->count > 1) return (qo_tail_row){values, .mask = -1};
  int32_t bits;
  memcpy(&bits, values, sizeof bits);
  return qo_tail_scalar(&p->draft, bits);
}

// Writes what `node` makes of each of the `LEVELS` in `levels`, which stand for the elements of the
// narrowing `first`. False unless only maps with scalar operands lead from there.
static bool replay(qo_node *node, const qo_node *first, const int32_t *levels,
                   int32_t *out_values) {
  if (node == first) return memcpy(out_values, levels, LEVELS * sizeof *levels);
  if (node->kind != QO_NODE_MAP || node->inputs[2]) return false;
  int32_t values[LEVELS], operand[LEVELS];
  if (node->inputs[1]) {
    qo_tensor *scalar = qo_unbroadcast(&node->inputs[1]->tensor);
    if (scalar->count != 1) return false;
    const void *bits = qo_elements(scalar);
    for (int64_t i = 0; i < LEVELS; ++i) memcpy(&operand[i], bits, sizeof *operand);
  }
  if (!replay(qo_node_base(node->inputs[0]), first, levels, values)) return false;
  node->map.loop(out_values, (const void *[]){values, operand}, LEVELS, node->map.parameter);
  return true;
}

// To dequantize and quantize again, as around an op that stays in float, mostly changes nothing. If
// the narrowing `node` gives back all that the one before it can give, the steps between are
// dropped.
static bool drop_round_trip(planner *p, qo_node *node) {
  int64_t count = p->draft.count;
  for (; count && !p->draft.steps[count - 1].narrowing; --count)
    if (p->draft.steps[count - 1].slot != QO_NO_SLOT || p->draft.steps[count - 1].elements)
      return false;
  const qo_node *first = count ? p->draft.steps[count - 1].narrowing : NULL;
  if (!first || qo_dtype_bits((qo_dtype)first->map.parameter) != 8) return false;
  int32_t levels[LEVELS], results[LEVELS];
  int32_t lowest = (int32_t)qo_dtype_range((qo_dtype)first->map.parameter).low;
  for (int32_t i = 0; i < LEVELS; ++i) levels[i] = lowest + i;
  if (!replay(node, first, levels, results) || memcmp(levels, results, sizeof levels) != 0)
    return false;
  p->draft.count = count;
  return true;
}

static bool changes_nothing(planner *p, qo_node *node) {
  qo_lane_op op = node->map.lane;
  if (op == QO_LANE_F32_TO_NARROW) return drop_round_trip(p, node);
  if (op != QO_LANE_WRAP_8 && op != QO_LANE_WRAP_16) return op == QO_LANE_KEEP;
  qo_int_range room = qo_dtype_range(node->tensor.dtype);
  return qo_range_within(qo_range_estimate(&node->inputs[0]->tensor), room.low, room.high);
}

//===--- From a recipe to steps ---------------------------------------------------------------===//

static value *value_of(planner *p, qo_node *node) {
  node = qo_node_base(node);
  for (int64_t i = p->value_count - 1; i >= 0; --i)
    if (p->values[i].node == node) return &p->values[i];
  p->values[p->value_count] = (value){node, .slot = QO_NO_SLOT};
  return &p->values[p->value_count++];
}

// Whether `node` is the same in all rows. The first that is no scalar may set their width.
static bool is_row(planner *p, qo_node *node) {
  node = qo_node_base(node);
  if (node->kind != QO_NODE_BROADCAST || qo_dtype_size(node->tensor.dtype) != 4) return false;
  int64_t period = qo_unbroadcast(&node->tensor)->count;
  if (period == 1) return !node->is_recorded; // The plan depends on the values of scalars.
  if (!p->draft.width) p->draft.width = period;
  return period == p->draft.width && qo_broadcast_period(&node->tensor) == period;
}

// False if some part of the recipe of `v` is more than a tail can do.
static bool count_uses(planner *p, value *v) {
  qo_node *node = v->node;
  if (v->uses++ || node == p->product) return true;
  if (node->kind == QO_NODE_READY) return true;
  if (node->kind == QO_NODE_BROADCAST) return is_row(p, node);
  if (node->map.lane == QO_LANE_NONE) return false;
  if (node->inputs[2] && (!is_row(p, node->inputs[1]) || !is_row(p, node->inputs[2]))) return false;
  return count_uses(p, value_of(p, node->inputs[0])) &&
         (!node->inputs[1] || count_uses(p, value_of(p, node->inputs[1])));
}

static int64_t count_paths(qo_node *from, const qo_node *to) {
  if (from == to) return 1;
  int64_t count = 0;
  for (int64_t i = 0; from->kind == QO_NODE_MAP && i < QO_MAX_INPUTS && from->inputs[i]; ++i)
    count += count_paths(qo_node_base(from->inputs[i]), to);
  return count;
}

static bool is_broadcast(const value *v) { return v->node->kind == QO_NODE_BROADCAST; }
static bool is_in_memory(const value *v) { return v->node->kind == QO_NODE_READY; }

static void save_held(planner *p) {
  if (p->held->slot != QO_NO_SLOT) return;
  if (p->slot_count == QO_TAIL_SLOTS) p->draft.is_too_long = true;
  p->held->slot = p->draft.is_too_long ? 0 : p->slot_count++;
  push(p, (qo_tail_step){QO_LANE_SAVE, p->held->slot});
}

static qo_tail_step step_with(planner *p, qo_lane_op op, const value *operand) {
  qo_tail_step step = {op, .slot = operand ? operand->slot : QO_NO_SLOT};
  if (!operand || !is_broadcast(operand)) return step;
  step.slot = QO_NO_SLOT;
  step.rows[0] = row_of(p, operand->node);
  if (op == QO_LANE_SUBTRACT_I32 && step.rows[0].mask == 0) {
    step.op = QO_LANE_ADD_I32;
    step.rows[0] = qo_tail_scalar(&p->draft, (int32_t)-(uint32_t)step.rows[0].values[0]);
  }
  return step;
}

static void hold(planner *p, value *v) {
  if (p->held == v) return;
  if (p->held) save_held(p);
  p->held = v;
  if (is_in_memory(v) && v->slot == QO_NO_SLOT)
    push(p, (qo_tail_step){QO_LANE_READ, QO_NO_SLOT,
                           .elements = (char *)qo_elements_for(p->draft.result, &v->node->tensor),
                           .size = qo_dtype_size(v->node->tensor.dtype)});
  else
    push(p, step_with(p, QO_LANE_LOAD, v));
}

static void store_if_shared(planner *p) {
  const qo_node *node = p->held->node;
  if (node == p->stored)
    push(p, (qo_tail_step){QO_LANE_WRITE, QO_NO_SLOT, .elements = node->data,
                           .size = qo_dtype_size(node->tensor.dtype)});
}

static bool commutes(qo_lane_op op) {
  return op == QO_LANE_ADD_F32 || op == QO_LANE_MULTIPLY_F32 || op == QO_LANE_ADD_I32 ||
         op == QO_LANE_MAXIMUM_I32 || op == QO_LANE_MINIMUM_I32;
}

static bool is_better_swapped(const planner *p, const value *a, const value *b) {
  if (is_broadcast(a) || is_broadcast(b)) return is_broadcast(a);
  return p->held == b ? a->slot != QO_NO_SLOT : is_in_memory(b);
}

static void plan_value(planner *p, value *v) {
  qo_node *node = v->node;
  if (v->is_planned || node->kind != QO_NODE_MAP) return;
  v->is_planned = true;
  value *a = value_of(p, node->inputs[0]),
        *b = node->inputs[1] ? value_of(p, node->inputs[1]) : NULL;
  // The branch of the product comes first, since that is what the tile starts as.
  if (b && b->node->kind == QO_NODE_MAP && count_paths(b->node, p->product)) plan_value(p, b);
  plan_value(p, a);
  if (b) plan_value(p, b);
  if (b && commutes(node->map.lane) && is_better_swapped(p, a, b)) {
    value *other = a;
    a = b, b = other;
  }
  if (b && !is_broadcast(b) && b->slot == QO_NO_SLOT) {
    hold(p, b);
    save_held(p);
  }
  hold(p, a);
  if (b) --b->uses;
  if (--a->uses > 0) save_held(p);
  p->held = v;
  if (!changes_nothing(p, node)) {
    qo_tail_step step = step_with(p, node->map.lane, b);
    if (node->inputs[2]) step.rows[1] = row_of(p, qo_node_base(node->inputs[2]));
    if (step.op == QO_LANE_F32_TO_NARROW) step.narrowing = node;
    push(p, step);
  }
  store_if_shared(p);
}

// Of the maps up to `last`. Starts from the width in `tail`.
static bool plan_all(const qo_recipe *recipe, qo_node *last, qo_tail_room *room, qo_tail *tail) {
  planner p;
  memset(&p, 0, offsetof(planner, values));
  qo_tail_draft *d = &p.draft;
  *d = (qo_tail_draft){&recipe->root->tensor, room, room->steps, .width = tail->width};
  p.product = recipe->product;
  p.stored = recipe->stored;
  if (!count_uses(&p, value_of(&p, last))) return false;
  if (p.product) {
    p.held = value_of(&p, recipe->product);
    store_if_shared(&p);
  }
  plan_value(&p, value_of(&p, last));
  qo_tail_join_steps(d);
  if (d->is_too_long) return false;
  size_t size = (size_t)d->count * sizeof *d->steps;
  *tail = (qo_tail){d->width, d->count, qo_keep_for(d->result, d->steps, size)};
  return true;
}

qo_node *qo_tail_plan(const qo_recipe *recipe, qo_tail_room *room, qo_tail *out_tail) {
  qo_node *root = recipe->root, *product = recipe->product;
  *out_tail = (qo_tail){0};
  if (!product) return plan_all(recipe, root, room, out_tail) ? root : NULL;
  out_tail->width = product->tensor.shape.at[product->tensor.shape.count - 1];
  // What follows the tail sees only its last node, so all paths to the product must cross that.
  int64_t paths = count_paths(root, product);
  for (qo_node *last = root; product->takes_tail && last != product;) {
    if (count_paths(root, last) * count_paths(last, product) == paths &&
        plan_all(recipe, last, room, out_tail))
      return last;
    qo_node *const *input = last->inputs;
    while (!count_paths(qo_node_base(*input), product)) ++input;
    last = qo_node_base(*input);
  }
  return product;
}
