// Equations in Einstein's notation, such as "abc,cd->abd".
#ifndef QO_DIALECTS_TF_EINSUM_H
#define QO_DIALECTS_TF_EINSUM_H

#include "quant-opt/kernels.h"

// Each axis has a label: its letter, or for those under "...", a number above all letters.
typedef struct {
  int64_t operand_count;
  qo_dims operands[2], result;
  qo_dims result_shape;
} qo_tf_einsum;

// For one or two operands of these shapes, which may be dynamic.
bool qo_tf_einsum_parse(const char *equation, int64_t operand_count, const qo_dims *shapes,
                        qo_tf_einsum *out_einsum, qo_error *error);
// `operands` have the shapes that `einsum` was parsed for.
qo_tensor *qo_tf_einsum_compute(qo_workspace *ws, const qo_tf_einsum *einsum,
                                qo_tensor *const *operands);

// Whether an operand or the result has a label twice, as in "ii->i".
bool qo_tf_einsum_has_diagonal(const qo_tf_einsum *einsum);
// The dot_general of operands with the labels `a` and `b`, which sums over those that they share
// and `result` lacks. Returns the labels of what it gives.
qo_dims qo_tf_einsum_contraction(qo_dims a, qo_dims b, qo_dims result, qo_contraction *out_pairs);
// The position in `labels` of each of `wanted`: the permutation from the one order to the other.
qo_dims qo_tf_einsum_positions(qo_dims labels, qo_dims wanted);

#endif
