// Equations in Einstein's notation, such as "abc,cd->abd".
#ifndef QO_LIB_TENSOR_EQUATION_H
#define QO_LIB_TENSOR_EQUATION_H

#include "quant-opt/kernels.h"

// Each axis has a label: its letter, or for those under "...", a number above all letters.
typedef struct {
  int64_t operand_count;
  qo_dims operands[2], result;
  qo_dims result_shape;
} qo_equation;

// For one or two operands of these shapes, which may be dynamic.
bool qo_equation_parse(const char *equation, int64_t operand_count, const qo_dims *shapes,
                       qo_equation *out_parsed, qo_error *error);
// The same by their ranks alone, which leaves `result_shape` empty.
bool qo_equation_read_labels(const char *equation, int64_t operand_count, const qo_dims *shapes,
                             qo_equation *out_parsed, qo_error *error);

// Whether an operand or the result has a label twice, as in "ii->i".
bool qo_equation_has_diagonal(const qo_equation *equation);
// The dot_general of operands with the labels `a` and `b`, which sums over those that they share
// and `result` lacks. Returns the labels of what it gives.
qo_dims qo_equation_contraction(qo_dims a, qo_dims b, qo_dims result, qo_contraction *out_pairs);
// The position in `labels` of each of `wanted`: the permutation from the one order to the other.
qo_dims qo_equation_positions(qo_dims labels, qo_dims wanted);

#endif
