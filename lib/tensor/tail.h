// The elementwise steps after a product that its kernel does in registers, before a tile of sums is
// first stored: bias, batch norm, residual, activation, requantization. Each gives exactly what the
// loop that it stands for does.
#ifndef QO_LIB_TENSOR_TAIL_H
#define QO_LIB_TENSOR_TAIL_H

#include "lib/tensor/node.h"

enum { QO_PANEL_COLUMNS = 16 };

typedef struct {
  qo_lane_op op;
  const qo_node *narrowing; // The map, if it is one, and the bounds that it clamps to.
  float low, high;
  // The second operand of [row, column] is at operand[row * row_stride + column * column_stride],
  // and those of a whole panel's columns follow it.
  const float *operand;
  int64_t row_stride, column_stride;
} qo_tail_step;

typedef struct {
  int64_t count;
  qo_tail_step steps[QO_MAX_PENDING];
} qo_tail;

// Fills `out_tail` with as many as it can of the maps that lead from `product` to `root`, and
// returns the last node that it covers. Operands may be copied to `arena`.
qo_node *qo_tail_plan(qo_arena *arena, qo_node *root, qo_node *product, qo_tail *out_tail);

// Where a product's elements go.
struct qo_sink {
  qo_tail tail;
  int64_t size;              // Of an element after the tail.
  void *out;                 // The result, if nothing follows the tail. Otherwise NULL, and
  const qo_program *program; // qo_program_feed() takes the elements.
};

#endif
