#include "lib/tensor/tail.h"

#include "lib/tensor/strided.h"

#include <string.h>

enum { LEVELS = 256 };

// A scalar, one value for each column, or a whole tensor in memory.
static bool plan_operand(qo_arena *arena, qo_node *operand, const qo_node *product,
                         qo_tail_step *step) {
  int64_t width = product->tensor.shape.at[product->tensor.shape.count - 1], period = 0;
  bool has_whole_panels = product->group_columns % QO_PANEL_COLUMNS == 0;
  if (operand->kind == QO_NODE_READY) {
    step->operand = operand->data;
    step->row_stride = width;
    step->column_stride = 1;
    return has_whole_panels;
  }
  if (operand->kind == QO_NODE_BROADCAST) period = qo_broadcast_period(&operand->tensor);
  if (period != 1 && period != width) return false;
  step->operand = qo_elements(qo_unbroadcast(&operand->tensor));
  step->column_stride = period > 1;
  if (period > 1 && has_whole_panels) return true;
  float *copy = QO_NEW(arena, float, period + QO_PANEL_COLUMNS);
  for (int64_t i = 0; i < period + QO_PANEL_COLUMNS; ++i)
    memcpy(&copy[i], &step->operand[i < period ? i : 0], sizeof *copy);
  step->operand = copy;
  return true;
}

// Takes the rounding and the bounds that precede a narrowing out of `tail` and into its `step`.
static void plan_narrowing(const qo_node *node, qo_tail *tail, qo_tail_step *step) {
  qo_int_range range = qo_dtype_range((qo_dtype)node->map.parameter);
  step->narrowing = node;
  step->low = (float)range.low;
  step->high = (float)range.high;
  if (tail->count > 0 && tail->steps[tail->count - 1].op == QO_LANE_ROUND_F32) {
    --tail->count;
    step->op = QO_LANE_ROUND_TO_NARROW;
  }
  for (; tail->count > 0; --tail->count) {
    const qo_tail_step *bound = &tail->steps[tail->count - 1];
    if (bound->op != QO_LANE_AT_LEAST_F32 && bound->op != QO_LANE_AT_MOST_F32) return;
    float value = QO_MIN(QO_MAX(bound->operand[0], step->low), step->high);
    *(bound->op == QO_LANE_AT_LEAST_F32 ? &step->low : &step->high) = value;
  }
}

// Writes what `node` makes of each of the `LEVELS` in `levels`, which stand for the elements of the
// narrowing `first`. False unless only maps with scalar operands lead from there.
static bool replay(qo_node *node, const qo_node *first, const int32_t *levels,
                   int32_t *out_values) {
  if (node == first) return memcpy(out_values, levels, LEVELS * sizeof *levels);
  if (node->kind != QO_NODE_MAP) return false;
  int32_t values[LEVELS], operand[LEVELS];
  if (node->inputs[1]) {
    qo_tensor *scalar = qo_unbroadcast(&node->inputs[1]->tensor);
    if (scalar->count != 1) return false;
    for (int64_t i = 0; i < LEVELS; ++i) memcpy(&operand[i], qo_elements(scalar), sizeof *operand);
  }
  if (!replay(qo_node_base(node->inputs[0]), first, levels, values)) return false;
  node->map.loop(out_values, (const void *[]){values, operand}, LEVELS, node->map.parameter);
  return true;
}

// To dequantize and quantize again, as around an op that stays in float, mostly changes nothing. If
// the narrowing `node` gives back all that the one before it can give, the steps between are
// dropped.
static bool drop_round_trip(qo_node *node, qo_tail *tail) {
  int64_t count = tail->count;
  while (count && !tail->steps[count - 1].narrowing) --count;
  const qo_node *first = count ? tail->steps[count - 1].narrowing : NULL;
  if (!first || qo_dtype_bits((qo_dtype)first->map.parameter) != 8) return false;
  int32_t levels[LEVELS], results[LEVELS];
  int32_t lowest = (int32_t)qo_dtype_range((qo_dtype)first->map.parameter).low;
  for (int32_t i = 0; i < LEVELS; ++i) levels[i] = lowest + i;
  if (!replay(node, first, levels, results) || memcmp(levels, results, sizeof levels) != 0)
    return false;
  tail->count = count;
  return true;
}

// `chain` is the input of the map `node` that the product's elements come through.
static bool add_step(qo_arena *arena, qo_node *node, int64_t chain, const qo_node *product,
                     qo_tail *tail) {
  qo_tail_step step = {.op = node->map.lane};
  bool commutes = step.op == QO_LANE_ADD_F32 || step.op == QO_LANE_MULTIPLY_F32 ||
                  step.op == QO_LANE_ADD_I32 || step.op == QO_LANE_MAXIMUM_I32 ||
                  step.op == QO_LANE_MINIMUM_I32;
  if (step.op == QO_LANE_NONE || (chain && !commutes)) return false;
  if (node->inputs[1] && !plan_operand(arena, qo_node_base(node->inputs[!chain]), product, &step))
    return false;
  if (step.op == QO_LANE_F32_TO_NARROW && drop_round_trip(node, tail)) return true;
  if (step.op == QO_LANE_F32_TO_NARROW) plan_narrowing(node, tail, &step);
  if (step.op == QO_LANE_WRAP_8 || step.op == QO_LANE_WRAP_16) {
    qo_int_range room = qo_dtype_range(node->tensor.dtype);
    if (qo_range_within(qo_range_estimate(&node->inputs[0]->tensor), room.low, room.high))
      return true;
  }
  if (step.op != QO_LANE_KEEP) tail->steps[tail->count++] = step;
  return true;
}

// The last node of the tail within the tree of `node`, or NULL if the product is not in it.
static qo_node *extend(qo_arena *arena, qo_node *node, qo_node *product, qo_tail *tail) {
  if (node == product) return node;
  for (int64_t i = 0; node->kind == QO_NODE_MAP && i < QO_MAX_INPUTS && node->inputs[i]; ++i) {
    qo_node *input = qo_node_base(node->inputs[i]), *last = extend(arena, input, product, tail);
    if (last) return last == input && add_step(arena, node, i, product, tail) ? node : last;
  }
  return NULL;
}

qo_node *qo_tail_plan(qo_arena *arena, qo_node *root, qo_node *product, qo_tail *out_tail) {
  out_tail->count = 0;
  return product->group_columns ? extend(arena, root, product, out_tail) : product;
}
