// The registry of gradient rules, and what the built-in ones share.
#ifndef QO_PASSES_GRADIENT_RULES_H
#define QO_PASSES_GRADIENT_RULES_H

#include "quant-opt/emit.h"
#include "quant-opt/gradient.h"

typedef struct {
  const char *op;
  qo_gradient_hook *hook;
  // For an elementwise op: a formula for each operand, of the operands x, y and z, the result r
  // and its gradient g. NULL for an operand that gets none.
  const char *formulas[3];
} qo_gradient_rule;

// One table for each family, in the file NAME_rules.c. Each ends with {0}.
extern const qo_gradient_rule qo_branch_gradients[], qo_convolution_gradients[],
    qo_elementwise_gradients[], qo_fourier_gradients[], qo_indexing_gradients[],
    qo_movement_gradients[], qo_product_gradients[], qo_quantization_gradients[],
    qo_reduction_gradients[], qo_window_gradients[];

// The built-in rules and then the registered ones. NULL past the end.
const qo_gradient_rule *qo_gradient_rule_at(int64_t index);
// NULL if none of those is for an op of that name.
const qo_gradient_rule *qo_find_gradient_rule(const char *op);
// The same, or else the hook in the op's row.
qo_gradient_hook *qo_gradient_hook_of(MlirOperation op);
// False after reporting each op that has two rules.
bool qo_check_gradient_rules(MlirLocation loc);

// Lowering and unrolling replace the values whose gradients are asked for. So each goes through a
// custom call of this target, whose other operand is a new argument that collects the gradient.
#define QO_TAP_TARGET "quant_opt.tap"

// convolution(x, transpose(w)) -> convolution(x, w) in another layout, so that neither the weights
// nor their gradient are copied for it.
void qo_absorb_filter_transposes(qo_builder *b, MlirOperation func);

//===--- For the rules ------------------------------------------------------------------------===//

// `x`, dequantized if it is quantized.
MlirValue qo_emit_real_values(qo_builder *b, MlirValue x);
// The gradient of `x`, whose axes became the `axes` of a broadcast that has `gradient`.
MlirValue qo_emit_unbroadcast(qo_builder *b, MlirValue gradient, qo_dims axes, MlirValue x);
// The gradient of `x`, which was padded with `low` and `interior` elements. `gradient` may end
// before or after the padded elements of `x` do.
MlirValue qo_emit_unpad(qo_builder *b, MlirValue gradient, qo_dims low, qo_dims interior,
                        MlirValue x);

#endif
