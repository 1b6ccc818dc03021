// Elementwise steps that a kernel does in registers, before a tile is first stored: bias, batch
// norm, residual, activation, requantization. Each gives exactly what the loops that it stands for
// do. A step changes the tile in place; values that are needed later wait in slots.
#ifndef QO_LIB_TENSOR_TAIL_H
#define QO_LIB_TENSOR_TAIL_H

#include "lib/tensor/node.h"

enum { QO_MAX_LANES = 16, QO_TAIL_STEPS = 64, QO_TAIL_SLOTS = 8, QO_NO_SLOT = -1 };

// An operand that is the same in all rows. A vector of it starts at values[column & mask].
typedef struct {
  const int32_t *values;
  int64_t mask; // 0 for a scalar, of which there are QO_MAX_LANES copies.
} qo_tail_row;

typedef struct {
  qo_lane_op op;
  int32_t slot;        // The second operand, or where QO_LANE_SAVE writes.
  qo_tail_row rows[3]; // Without a slot, the operands after the first.
  float low, high;     // What a narrowing clamps to,
  int32_t shift;       // what it then adds,
  float scale;         // and what it multiplies by, back in floats, if it `gives_floats`.
  bool gives_floats;
  bool meets_no_nan;
  const qo_node *narrowing;
  const char *elements; // What QO_LANE_READ takes.
  int64_t size;         // Of one of those.
} qo_tail_step;

typedef struct {
  int64_t width; // The elements in a row.
  int64_t count;
  const qo_tail_step *steps;
} qo_tail;

// The memory of a tail, unless it is recorded.
typedef struct {
  qo_tail_step steps[QO_TAIL_STEPS];
  alignas(64) int32_t scalars[QO_TAIL_STEPS][QO_MAX_LANES];
} qo_tail_room;

// Fills `out_tail` with as many as it can of the maps that lead from `product` to `root`, and
// returns the last node that it covers.
qo_node *qo_tail_plan(qo_node *root, qo_node *product, qo_tail_room *room, qo_tail *out_tail);
// For a recipe without a product. False unless the tail covers all of it. Its width is 0 if any
// will do.
bool qo_tail_plan_alone(qo_node *root, qo_tail_room *room, qo_tail *out_tail);

// Where a product's elements go.
struct qo_sink {
  qo_tail tail;
  int64_t size;              // Of an element after the tail.
  void *out;                 // The result, if nothing follows the tail. Otherwise NULL, and
  const qo_program *program; // qo_program_feed() takes the elements.
};

#endif
