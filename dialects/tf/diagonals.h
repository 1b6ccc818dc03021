// Where the diagonals of tf.Diag*, tf.MatrixDiag* and tf.MatrixSetDiag* lie.
#ifndef QO_DIALECTS_TF_DIAGONALS_H
#define QO_DIALECTS_TF_DIAGONALS_H

#include "quant-opt/ir.h"

// Diagonal d holds the elements with column - row = d. Those from `highest` down to `lowest` are
// packed into rows of `length` elements; a shorter one lies at the start of its row, or at the end.
typedef struct {
  qo_dims batch;
  int64_t rows, columns;
  int64_t lowest, highest, length;
  bool right_aligned_above, right_aligned_below;
  bool packs; // From the matrices to their diagonals. Otherwise the other way.
  // The operand to take elements from, and the one that gives the rest of the result. The op lacks
  // the second if the rest is zero.
  int64_t source, background;
  qo_dims result_shape;
} qo_tf_band;

// Fails unless the op's shapes are static and its sizes are constants, and they fit each other.
bool qo_tf_band_of(MlirOperation op, qo_tf_band *out_band, qo_error *error);

#endif
