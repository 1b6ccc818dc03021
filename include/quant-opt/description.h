// What an op is to the quantizer, which knows ops only by this part of their rows.
//
//   // y[n, o] = sum over i of x[n, i] * w[i, o]
//   static bool dense_axes(MlirOperation op, qo_weight_axes *out) {
//     *out = (qo_weight_axes){.result_rank = 2,
//                             .in_input = QO_DIMS(1, QO_NO_AXIS),
//                             .in_result = QO_DIMS(QO_NO_AXIS, 1)};
//     return true;
//   }
//   ... .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = dense_axes) ...
#ifndef QO_DESCRIPTION_H
#define QO_DESCRIPTION_H

#include "quant-opt/op.h"

QO_BEGIN_C

typedef enum {
  QO_ROLE_NONE,
  // Ops with weights, of which layers are made.
  QO_ROLE_WEIGHTED, // Sums products of its input and its weights, so it is linear in each.
  QO_ROLE_LOOKUP,   // Picks rows of its weights.
  // Same-scale ops. They can work on stored integers, if all their float values share one type.
  QO_ROLE_COPY,      // Leaves each element where it is.
  QO_ROLE_MOVE,      // Rearranges, joins or picks elements.
  QO_ROLE_BROADCAST, // Repeats its first operand.
  QO_ROLE_MAXIMUM,   // Picks the largest of some elements, or the smallest.
  QO_ROLE_AVERAGE,   // Sums elements with fixed factors.
  QO_ROLE_SHAPE,     // Looks only at the shapes of its operands.
  // Elementwise arithmetic on two operands.
  QO_ROLE_ADD,
  QO_ROLE_SUBTRACT,
  QO_ROLE_MULTIPLY,
  QO_ROLE_DIVIDE,
  QO_ROLE_ACTIVATION, // Clips its input.
} qo_role;

#define QO_NO_AXIS (-1)

// What becomes of each axis of the weights. An output channel is in the result alone, a contraction
// in the input alone, a batch or a depthwise channel in both, and the window of a filter in
// neither. Several axes in one of the result make it up in row-major order.
typedef struct {
  int64_t result_rank; // Without the rank of the input, the least that the result can have.
  qo_dims in_input, in_result;
} qo_weight_axes;

// One side of an activation. {0} leaves that side open.
typedef struct {
  enum { QO_UNBOUNDED, QO_BOUND_AT_VALUE, QO_BOUND_IN_OPERAND } kind;
  double value;
  int64_t operand;
} qo_bound;
#define QO_BOUND_AT(number) {.kind = QO_BOUND_AT_VALUE, .value = (number)}
#define QO_BOUND_IN(index) {.kind = QO_BOUND_IN_OPERAND, .operand = (index)}

struct qo_description {
  qo_role role;
  int64_t input, weights; // Operands: the first for weighted ops and activations.
  // For a weighted op. False if the types say too little.
  bool (*weight_axes)(MlirOperation op, qo_weight_axes *out_axes);
  // For a broadcast or an elementwise op: the axis of the result for each axis of an operand.
  // Without it those are the last ones, as in NumPy.
  qo_dims (*operand_axes)(MlirOperation op, int64_t operand, int64_t result_rank);
  int64_t bias;       // The operand that a weighted op adds to each channel itself, or 0 for none.
  qo_bound low, high; // Of an activation, or of the one that a weighted op ends in.
  bool needs_floats;  // A same-scale op that is not run on stored integers.
  // For an op whose attributes or regions decide some of the above.
  void (*refine)(MlirOperation op, qo_description *description);
};
#define QO_DESCRIBE(...) (&(const qo_description){__VA_ARGS__})

// That of the op's row, refined. QO_ROLE_NONE for null, and for a row without one.
qo_description qo_describe(MlirOperation op);

static inline bool qo_role_has_weights(qo_role role) {
  return role == QO_ROLE_WEIGHTED || role == QO_ROLE_LOOKUP;
}
static inline bool qo_role_is_same_scale(qo_role role) {
  return role >= QO_ROLE_COPY && role <= QO_ROLE_SHAPE;
}
static inline qo_role qo_role_of(MlirOperation op) { return qo_describe(op).role; }

// How many uses of `value` look at more than its shape, counted up to 2. 0 for null.
int64_t qo_reader_count(MlirValue value);
// What the `operand_axes` of a broadcast or an elementwise op gives. The operand has a rank.
qo_dims qo_operand_axes(MlirOperation op, int64_t operand, int64_t result_rank);

// For a `weight_axes` hook: a convolution's, from the axes of the channels in its input, its filter
// and its result, which all have rank `rank`.
qo_weight_axes qo_filter_axes(int64_t rank, int64_t input_channels, int64_t filter_inputs,
                              int64_t filter_outputs, int64_t result_channels);

QO_END_C
#endif
