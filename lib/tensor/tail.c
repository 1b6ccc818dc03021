#include "lib/tensor/tail.h"

#include "lib/tensor/strided.h"

#include <string.h>

enum { LEVELS = 256, MAX_FLOAT_SHIFT = 1 << 20 };

// A node of the recipe.
typedef struct {
  qo_node *node;
  int32_t uses; // Those still to come.
  int32_t slot;
  bool is_planned;
} value;

typedef struct {
  const qo_tensor *result;
  qo_tail_step *steps;
  int64_t count, width;
  int32_t (*scalars)[QO_MAX_LANES];
  const qo_node *product;
  value *held; // What the tile holds.
  int32_t slot_count, scalar_count;
  bool is_too_long;
  bool has_unknown_rows; // They will be others in a replay.
  int64_t value_count;
  value values[QO_MAX_INPUTS * QO_MAX_PENDING + 1];
} planner;

//===--- Steps --------------------------------------------------------------------------------===//

static void push(planner *p, qo_tail_step step) {
  if (p->count == QO_TAIL_STEPS)
    p->is_too_long = true;
  else
    p->steps[p->count++] = step;
}

static qo_tail_row scalar_row(planner *p, int32_t bits) {
  if (p->scalar_count == QO_TAIL_STEPS) p->is_too_long = true;
  int32_t *copies = p->scalars[p->is_too_long ? 0 : p->scalar_count++];
  for (int64_t i = 0; i < QO_MAX_LANES; ++i) copies[i] = bits;
  return (qo_tail_row){qo_keep_for(p->result, copies, sizeof *p->scalars)};
}

static qo_tail_row row_of(planner *p, qo_node *broadcast) {
  qo_tensor *source = qo_unbroadcast(&broadcast->tensor);
  const int32_t *values = qo_elements_for(p->result, source);
  p->has_unknown_rows |= qo_is_recorded(source);
  if (source->count > 1) return (qo_tail_row){values, .mask = -1};
  int32_t bits;
  memcpy(&bits, values, sizeof bits);
  return scalar_row(p, bits);
}

static bool takes_row(const qo_tail_step *step, qo_lane_op op) {
  return step->op == op && step->slot == QO_NO_SLOT;
}

static bool adds_constant(const qo_tail_step *step) {
  return takes_row(step, QO_LANE_ADD_I32) && step->rows[0].mask == 0;
}

static bool is_narrowing(const qo_tail_step *step) {
  return step->op == QO_LANE_F32_TO_NARROW || step->op == QO_LANE_ROUND_TO_NARROW;
}

// Takes the rounding and the bounds that precede a narrowing out of `tail` and into its `step`.
static void plan_narrowing(planner *p, const qo_node *node, qo_tail_step *step) {
  qo_int_range range = qo_dtype_range((qo_dtype)node->map.parameter);
  step->narrowing = node;
  step->low = (float)range.low;
  step->high = (float)range.high;
  if (p->count > 0 && p->steps[p->count - 1].op == QO_LANE_ROUND_F32) {
    --p->count;
    step->op = QO_LANE_ROUND_TO_NARROW;
  }
  for (; p->count > 0; --p->count) {
    const qo_tail_step *bound = &p->steps[p->count - 1];
    if (!takes_row(bound, QO_LANE_AT_LEAST_F32) && !takes_row(bound, QO_LANE_AT_MOST_F32)) return;
    float limit;
    memcpy(&limit, bound->rows[0].values, sizeof limit);
    limit = QO_MIN(QO_MAX(limit, step->low), step->high);
    *(bound->op == QO_LANE_AT_LEAST_F32 ? &step->low : &step->high) = limit;
  }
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
  int64_t count = p->count;
  for (; count && !is_narrowing(&p->steps[count - 1]); --count)
    if (p->steps[count - 1].slot != QO_NO_SLOT) return false;
  const qo_node *first = count ? p->steps[count - 1].narrowing : NULL;
  if (!first || qo_dtype_bits((qo_dtype)first->map.parameter) != 8) return false;
  int32_t levels[LEVELS], results[LEVELS];
  int32_t lowest = (int32_t)qo_dtype_range((qo_dtype)first->map.parameter).low;
  for (int32_t i = 0; i < LEVELS; ++i) levels[i] = lowest + i;
  if (!replay(node, first, levels, results) || memcmp(levels, results, sizeof levels) != 0)
    return false;
  p->count = count;
  return true;
}

static bool changes_nothing(planner *p, qo_node *node) {
  qo_lane_op op = node->map.lane;
  if (op == QO_LANE_F32_TO_NARROW) return drop_round_trip(p, node);
  if (op != QO_LANE_WRAP_8 && op != QO_LANE_WRAP_16) return op == QO_LANE_KEEP;
  qo_int_range room = qo_dtype_range(node->tensor.dtype);
  return qo_range_within(qo_range_estimate(&node->inputs[0]->tensor), room.low, room.high);
}

// Going from one step to the next costs about as much as a step, so the commonest runs are joined.
// Each of these makes `first` stand for a run, and returns the step after it; or else NULL.

static const int32_t zeros[QO_MAX_LANES];

static qo_tail_step *join_shifts(qo_tail_step *first, qo_tail_step *next, const qo_tail_step *end) {
  for (; next < end && adds_constant(next); ++next)
    first->shift = (int32_t)((uint32_t)first->shift + (uint32_t)next->rows[0].values[0]);
  return next;
}

static qo_tail_step *join_narrowing(qo_tail_step *first, const qo_tail_step *end) {
  qo_tail_step *next = join_shifts(first, first + 1, end);
  if (first->op != QO_LANE_ROUND_TO_NARROW || next == end || next->op != QO_LANE_I32_TO_F32 ||
      first->shift < -MAX_FLOAT_SHIFT || first->shift > MAX_FLOAT_SHIFT)
    return next;
  first->gives_floats = true;
  first->scale = 1;
  ++next;
  if (next == end || !takes_row(next, QO_LANE_MULTIPLY_F32) || next->rows[0].mask) return next;
  memcpy(&first->scale, next->rows[0].values, sizeof first->scale);
  return next + 1;
}

static qo_tail_step *join_float_bounds(qo_tail_step *first, const qo_tail_step *end) {
  if (end - first < 2 || !takes_row(first, QO_LANE_AT_LEAST_F32) ||
      !takes_row(first + 1, QO_LANE_AT_MOST_F32))
    return NULL;
  first->op = QO_LANE_CLAMP_F32;
  first->rows[1] = first[1].rows[0];
  return first + 2;
}

static qo_tail_step *join_integer_bounds(qo_tail_step *first, const qo_tail_step *end) {
  qo_tail_step *low = takes_row(first, QO_LANE_ADD_I32) ? first + 1 : first;
  if (end - low < 2 || !takes_row(low, QO_LANE_MAXIMUM_I32) ||
      !takes_row(low + 1, QO_LANE_MINIMUM_I32))
    return NULL;
  first->op = QO_LANE_CLAMP_I32;
  first->rows[1] = low[0].rows[0];
  first->rows[2] = low[1].rows[0];
  if (low == first) first->rows[0] = (qo_tail_row){zeros};
  return join_shifts(first, low + 2, end);
}

static qo_tail_step *join_rescaling(planner *p, qo_tail_step *first, const qo_tail_step *end) {
  qo_tail_step *cast = takes_row(first, QO_LANE_ADD_I32) ? first + 1 : first;
  if (end - cast < 2 || cast->op != QO_LANE_I32_TO_F32 ||
      !takes_row(cast + 1, QO_LANE_MULTIPLY_F32))
    return NULL;
  bool has_offset = end - cast > 2 && takes_row(cast + 2, QO_LANE_ADD_F32);
  first->op = QO_LANE_RESCALE;
  if (cast == first) first->rows[0] = (qo_tail_row){zeros};
  first->rows[1] = cast[1].rows[0];
  first->rows[2] = has_offset ? cast[2].rows[0] : scalar_row(p, INT32_MIN); // Adding -0 is exact.
  return has_offset ? cast + 3 : cast + 2;
}

static bool is_finite(qo_tail_row row, int64_t width) {
  const int32_t exponent = 0x7f800000;
  int32_t largest = 0;
  for (int64_t i = 0; i < (row.mask ? width : 1); ++i)
    largest = QO_MAX(largest, row.values[i] & exponent);
  return largest != exponent;
}

static bool gives_no_nan(const qo_tail_step *step, int64_t width) {
  return step->op == QO_LANE_RESCALE && is_finite(step->rows[1], width) &&
         is_finite(step->rows[2], width);
}

static void join_steps(planner *p) {
  int64_t count = 0;
  for (qo_tail_step *step = p->steps, *end = step + p->count, *next; step < end; step = next) {
    next = is_narrowing(step) ? join_narrowing(step, end) : join_float_bounds(step, end);
    if (!next) next = join_integer_bounds(step, end);
    if (!next) next = join_rescaling(p, step, end);
    if (!next) next = step + 1;
    step->meets_no_nan =
        count > 0 && !p->has_unknown_rows && gives_no_nan(&p->steps[count - 1], p->width);
    p->steps[count++] = *step;
  }
  p->count = count;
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
  if (!p->width) p->width = period;
  return period == p->width && qo_broadcast_period(&node->tensor) == period;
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
  if (p->slot_count == QO_TAIL_SLOTS) p->is_too_long = true;
  p->held->slot = p->is_too_long ? 0 : p->slot_count++;
  push(p, (qo_tail_step){QO_LANE_SAVE, p->held->slot});
}

static qo_tail_step step_with(planner *p, qo_lane_op op, const value *operand) {
  qo_tail_step step = {op, .slot = operand ? operand->slot : QO_NO_SLOT};
  if (!operand || !is_broadcast(operand)) return step;
  step.slot = QO_NO_SLOT;
  step.rows[0] = row_of(p, operand->node);
  if (op == QO_LANE_SUBTRACT_I32 && step.rows[0].mask == 0) {
    step.op = QO_LANE_ADD_I32;
    step.rows[0] = scalar_row(p, (int32_t)-(uint32_t)step.rows[0].values[0]);
  }
  return step;
}

static void hold(planner *p, value *v) {
  if (p->held == v) return;
  if (p->held) save_held(p);
  p->held = v;
  if (is_in_memory(v) && v->slot == QO_NO_SLOT)
    push(p, (qo_tail_step){QO_LANE_READ, QO_NO_SLOT,
                           .elements = qo_elements_for(p->result, &v->node->tensor),
                           .size = qo_dtype_size(v->node->tensor.dtype)});
  else
    push(p, step_with(p, QO_LANE_LOAD, v));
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
  if (changes_nothing(p, node)) return;
  qo_tail_step step = step_with(p, node->map.lane, b);
  if (node->inputs[2]) step.rows[1] = row_of(p, qo_node_base(node->inputs[2]));
  if (step.op == QO_LANE_F32_TO_NARROW) plan_narrowing(p, node, &step);
  push(p, step);
}

// Of the maps up to `last`. Starts from the width in `tail`.
static bool plan_all(qo_node *root, qo_node *last, qo_node *product, qo_tail_room *room,
                     qo_tail *tail) {
  planner p;
  memset(&p, 0, offsetof(planner, values));
  p.result = &root->tensor;
  p.steps = room->steps;
  p.scalars = room->scalars;
  p.width = tail->width;
  p.product = product;
  if (!count_uses(&p, value_of(&p, last))) return false;
  if (product) p.held = value_of(&p, product);
  plan_value(&p, value_of(&p, last));
  join_steps(&p);
  if (p.is_too_long) return false;
  size_t size = (size_t)p.count * sizeof *p.steps;
  *tail = (qo_tail){p.width, p.count, qo_keep_for(p.result, p.steps, size)};
  return true;
}

qo_node *qo_tail_plan(qo_node *root, qo_node *product, qo_tail_room *room, qo_tail *out_tail) {
  *out_tail = (qo_tail){.width = product->tensor.shape.at[product->tensor.shape.count - 1]};
  // What follows the tail sees only its last node, so all paths to the product must cross that.
  int64_t paths = count_paths(root, product);
  for (qo_node *last = root; product->takes_tail && last != product;) {
    if (count_paths(root, last) * count_paths(last, product) == paths &&
        plan_all(root, last, product, room, out_tail))
      return last;
    qo_node *const *input = last->inputs;
    while (!count_paths(qo_node_base(*input), product)) ++input;
    last = qo_node_base(*input);
  }
  return product;
}

bool qo_tail_plan_alone(qo_node *root, qo_tail_room *room, qo_tail *out_tail) {
  *out_tail = (qo_tail){0};
  return plan_all(root, root, NULL, room, out_tail);
}
