// Folding StableHLO's and CHLO's ops, through the evaluator.
#ifndef QO_PASSES_STABLEHLO_TRANSFORMS_FOLDING_H
#define QO_PASSES_STABLEHLO_TRANSFORMS_FOLDING_H

#include "quant-opt/pattern.h"

#define QO_FOLDED_ELEMENTS 65536

typedef struct {
  int64_t element_limit; // For a result that is no splat.
  bool takes_floats;
} qo_folding;

// For a pattern: replaces `op` by constants if its operands are, or if their types say enough.
// Leaves what would grow the module, and what the specification leaves to each implementation.
bool qo_fold_op(qo_builder *b, MlirOperation op, qo_folding how);

// The options that the folder and the simplifier share.
extern const qo_option_def qo_optimization_options[];
qo_folding qo_folding_of(const qo_options *options);

#endif
