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

#endif
