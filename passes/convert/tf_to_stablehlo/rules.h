// The rules of -tf-stablehlo: one row for each tf op, in a file for each family.
#ifndef QO_PASSES_CONVERT_TF_TO_STABLEHLO_RULES_H
#define QO_PASSES_CONVERT_TF_TO_STABLEHLO_RULES_H

#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

// A hook sees only an op whose operands and used results are ranked tensors of numbers, and which
// its `infer` hook accepts. If it cannot go on, it calls qo_leave before it builds anything.
typedef struct {
  const char *op;
  // One of these two, or `formula`. The second fills a result for each of the op's.
  MlirValue (*lower)(qo_builder *b, MlirOperation op);
  bool (*lower_all)(qo_builder *b, MlirOperation op, MlirValue *out_results);
  const char *target; // For a hook of several ops: the StableHLO op, or the comparison, to use.
  unsigned constants; // The operands that must be short lists of constant integers: QO_AT(1) | ...
  unsigned positions; // Those in whose own type it computes positions, which takes i32 or i64.
  bool needs_static_shapes;
  bool takes_complex;  // Where its family as a whole does not: see pass.c.
  bool takes_unranked; // Operands and results, whose ranks the hook then checks itself.
  // See QO_FORMULA. It can use the op's float attributes, and its operands under the `names`, which
  // are x, y and z by default. The other texts replace it for their element types.
  const char *formula, *for_integers, *for_unsigned;
  const char *const *names;
} qo_rule;
#define QO_AT(operand) (1U << (operand))

// Each ends with {0}.
extern const qo_rule qo_fourier_rules[], qo_control_flow_rules[], qo_diagonal_rules[],
    qo_elementwise_rules[], qo_formula_rules[], qo_real_formula_rules[], qo_gradient_rules[],
    qo_image_rules[], qo_indexing_rules[], qo_normalization_rules[], qo_product_rules[],
    qo_reduction_rules[], qo_shape_rules[], qo_slicing_rules[], qo_xla_rules[];

const char *qo_rule_target(qo_builder *b, MlirOperation op);
// Each operand in the shape of the result.
qo_values qo_aligned_operands(qo_builder *b, MlirOperation op);
MlirValue qo_lower_by_formula(qo_builder *b, MlirOperation op, const qo_rule *rule);
// These record why `op` stays, and return null or false.
MlirValue qo_leave(qo_builder *b, MlirOperation op, const char *format, ...) QO_PRINTF(3);
bool qo_cannot_lower(qo_builder *b, MlirOperation op, const char *format, ...) QO_PRINTF(3);

// The integers of an operand that the rule lists in `constants`.
qo_dims qo_operand_ints(MlirOperation op, int64_t index);
// The same for axes of a tensor of rank `rank`, none of which then counts from the end.
qo_dims qo_listed_axes(MlirOperation op, int64_t index, int64_t rank);
int64_t qo_axis_from_start(int64_t axis, int64_t rank);
// The window of a pool or of its gradient, without padding. The ops called V2 have it as their last
// two operands.
qo_window qo_pool_window(MlirOperation op);
// For each window of a pool over `shape`, how many of its elements are no padding. The result
// broadcasts against that of the pool. Only the batch and the channels may be dynamic.
MlirValue qo_window_counts(qo_builder *b, MlirOperation op, qo_dims shape, MlirType element,
                           const qo_window *window);
// Along the last axis.
MlirValue qo_log_softmax_of(qo_builder *b, MlirValue logits);
// Adds the SAME padding that `window`, which slides along `axes`, has as QO_DYNAMIC, and sets that
// to zero there.
MlirValue qo_emit_same_padding(qo_builder *b, MlirValue x, MlirValue value, qo_dims axes,
                               qo_window *window);

#endif
