// Elementwise steps that a kernel does in registers, before a tile is first stored: bias, batch
// norm, residual, activation, requantization. Each gives exactly what the loops that it stands for
// do. A step changes the tile in place; values that are needed later wait in slots.
#ifndef QO_LIB_TENSOR_TAIL_H
#define QO_LIB_TENSOR_TAIL_H

#include "lib/tensor/node.h"

enum {
  QO_MAX_LANES = 16,
  QO_TAIL_STEPS = 64,
  QO_TAIL_SLOTS = 8,
  QO_TAIL_WORDS = 8192,
  QO_NO_SLOT = -1
};

// An operand that is the same in all rows. A vector of it starts at values[column & mask].
typedef struct {
  const int32_t *values;
  int64_t mask; // 0 for a scalar, of which there are QO_MAX_LANES copies.
} qo_tail_row;

typedef struct {
  qo_lane_op op;
  int32_t slot;        // The second operand, or where QO_LANE_SAVE writes.
  qo_tail_row rows[3]; // Without a slot, the operands after the first. A narrowing's bounds.
  int32_t shift;       // What a narrowing then adds,
  float scale;         // and what it multiplies by, back in floats, if it `gives_floats`.
  bool gives_floats;
  bool takes_floats; // A rescaling of whole numbers, with a bias in floats too.
  bool meets_no_nan;
  const qo_node *narrowing;
  char *elements; // What it reads or writes.
  int64_t size;   // Of one of those.
} qo_tail_step;

typedef struct {
  int64_t width; // The elements in a row.
  int64_t count;
  const qo_tail_step *steps;
} qo_tail;

// The memory of a tail, unless it is recorded.
typedef struct {
  qo_tail_step steps[QO_TAIL_STEPS];
  alignas(64) int32_t scalars[2 * QO_TAIL_STEPS][QO_MAX_LANES];
  int32_t words[QO_TAIL_WORDS]; // For the rows that joined steps derive.
} qo_tail_room;

// Maps that run together.
typedef struct {
  qo_node *root;
  qo_node *product; // The one that they start from, or NULL.
  qo_node *stored;  // NULL, or a node on the way that others need too. It has its memory.
} qo_recipe;

// Fills `out_tail` with as many as it can of the maps that lead from the product to the root, and
// returns the last node that it covers. Without a product that is the root or NULL, and the width
// is 0 if any will do.
qo_node *qo_tail_plan(const qo_recipe *recipe, qo_tail_room *room, qo_tail *out_tail);

// Where a product's elements go.
struct qo_sink {
  qo_tail tail;
  int64_t size;              // Of an element after the tail.
  void *out;                 // The result, if nothing follows the tail. Otherwise NULL, and
  const qo_program *program; // qo_program_feed() takes the elements.
};

#endif
