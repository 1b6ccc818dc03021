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
  bool needs_static_shapes;
  // See QO_FORMULA. It can use the op's float attributes, and its operands under the `names`, which
  // are x, y and z by default. The other texts replace it for their element types.
  const char *formula, *for_integers, *for_unsigned;
  const char *const *names;
} qo_rule;
#define QO_AT(operand) (1U << (operand))

// Each ends with {0}.
extern const qo_rule qo_control_flow_rules[], qo_elementwise_rules[], qo_formula_rules[],
    qo_image_rules[], qo_indexing_rules[], qo_normalization_rules[], qo_product_rules[],
    qo_reduction_rules[], qo_shape_rules[], qo_slicing_rules[];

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
qo_dims qo_operand_axes(MlirOperation op, int64_t index, int64_t rank);
int64_t qo_axis_from_start(int64_t axis, int64_t rank);
// Adds the SAME padding that `window`, which slides along `axes`, has as QO_DYNAMIC, and sets that
// to zero there.
MlirValue qo_emit_same_padding(qo_builder *b, MlirValue x, MlirValue value, qo_dims axes,
                               qo_window *window);

#endif
