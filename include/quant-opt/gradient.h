// Reverse-mode differentiation: building a gradient function, and the rules that it is built from.
#ifndef QO_GRADIENT_H
#define QO_GRADIENT_H

#include "quant-opt/builder.h"

QO_BEGIN_C

// Adds the public function NAME_gradient after `func`, which stays as it is. The new function takes
// the arguments of `func`, and then a seed for each result of floats or of quantized values. For
// each of `values` it returns the gradient of the sum of seed * result, all from one backward pass.
//
// `values` are ranked tensors of floats or of quantized values in `func`: arguments, constants or
// any others. Seeds and gradients are of the expressed type. One that lies within a branch or a
// loop needs a static shape, and gets the sum over the iterations.
//
// Null after reporting every op on the way that has no rule. Not from a pass on functions.
MlirOperation qo_build_gradient(qo_builder *b, MlirOperation func, qo_values values);

//===--- Rules --------------------------------------------------------------------------------===//

// A rule adds to the gradient of each operand that needs one, with the ops of emit.h. It may use
// the op's operands and results, all of which have a rank.
//
//   static bool differentiate_cube(qo_backward *g, MlirOperation op) {
//     MlirValue dy = qo_result_gradient(g, 0), x = qo_operand(op, 0);
//     return qo_add_gradient(g, 0, QO_FORMULA(g->b, "3 * x * x * dy", {"x", x}, {"dy", dy}));
//   }
//
// The gradient dz of a complex z is such that a change d of z changes the sum by real(dz * d). So
// the formula for real numbers holds for any analytic function.
struct qo_backward {
  qo_builder *b;
  struct qo_backward_internals *internals;
};
typedef bool qo_gradient_hook(qo_backward *g, MlirOperation op);

// Zeros for a result that nothing depends on.
MlirValue qo_result_gradient(qo_backward *g, int64_t index);
// Whether the operand depends on a value whose gradient is asked for.
bool qo_needs_gradient(const qo_backward *g, int64_t index);
// `gradient` has the shape of the operand, and is converted to its type. False if it is null.
bool qo_add_gradient(qo_backward *g, int64_t index, MlirValue gradient);
// Returns false. The reason follows "'tf.Mul' op cannot be differentiated: ".
bool qo_refuse_gradient(qo_backward *g, const char *format, ...) QO_PRINTF(2);

// The rule of an op that has no gradient: its results count as constants.
qo_gradient_hook qo_no_gradient;
// The rule of an op whose results stand for its operands.
qo_gradient_hook qo_pass_gradient;

// Gives a rule to an op of any dialect, in place of the row's `gradient` hook. A tf op with a rule
// is not lowered first. If an op has two, building any gradient fails. `op` must be static. Call it
// before any thread starts.
void qo_register_gradient(const char *op, qo_gradient_hook *rule);

QO_END_C
#endif
