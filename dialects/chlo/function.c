// The elementwise functions that StableHLO lacks.
#include "dialects/chlo/ops.h"

#include <math.h>

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool return_equals(qo_eval *e, double value) {
  qo_tensor *x = qo_input(e, 0);
  return qo_return(e, qo_compare(e->ws, QO_EQ, x, qo_scalar_like(e->ws, x, value)));
}

static bool evaluate_is_neg_inf(qo_eval *e, MlirOperation op QO_UNUSED) {
  return return_equals(e, -INFINITY);
}

static bool evaluate_is_pos_inf(qo_eval *e, MlirOperation op QO_UNUSED) {
  return return_equals(e, INFINITY);
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define SYNTAX(operation) QO_HLO_SYNTAX(" $operands$attrs : $arrow_types", .kernel = (operation))
#define UNARY(name, kind, operation)                                                               \
  "chlo." name, QO_PURE, QO_OPERANDS({"operand", &(kind)}), QO_HLO_RESULT(kind),                   \
      .infer = qo_hlo_infer_elementwise, .evaluate = qo_hlo_evaluate_unary, SYNTAX(operation)
#define BINARY(name, left, right, operation)                                                       \
  "chlo." name, QO_PURE, QO_OPERANDS({left, &qo_hlo_loose_floats}, {right, &qo_hlo_loose_floats}), \
      QO_HLO_RESULT(qo_hlo_loose_floats), .infer = qo_hlo_infer_elementwise,                       \
      .evaluate = qo_hlo_evaluate_binary, SYNTAX(operation)
#define PREDICATE(name, hook)                                                                      \
  "chlo." name, QO_PURE, QO_OPERANDS({"operand", &qo_hlo_loose_floats}),                           \
      QO_HLO_RESULT(qo_bool_tensor), .infer = qo_hlo_infer_predicate, .evaluate = (hook),          \
      SYNTAX(QO_IS_INF)

const qo_op_def qo_chlo_function_ops[] = {
    {UNARY("acos", qo_hlo_loose_inexact, QO_ACOS)},
    {UNARY("acosh", qo_hlo_loose_inexact, QO_ACOSH)},
    {UNARY("asin", qo_hlo_loose_inexact, QO_ASIN)},
    {UNARY("asinh", qo_hlo_loose_inexact, QO_ASINH)},
    {UNARY("atan", qo_hlo_loose_inexact, QO_ATAN)},
    {UNARY("atanh", qo_hlo_loose_inexact, QO_ATANH)},
    {UNARY("bessel_i1e", qo_hlo_loose_inexact, QO_BESSEL_I1E)},
    {UNARY("cosh", qo_hlo_loose_inexact, QO_COSH)},
    {UNARY("digamma", qo_hlo_loose_floats, QO_DIGAMMA)},
    {UNARY("erf", qo_hlo_loose_floats, QO_ERF)},
    {UNARY("erf_inv", qo_hlo_loose_floats, QO_ERF_INV)},
    {UNARY("erfc", qo_hlo_loose_floats, QO_ERFC)},
    {UNARY("lgamma", qo_hlo_loose_floats, QO_LGAMMA)},
    {UNARY("sinh", qo_hlo_loose_inexact, QO_SINH)},
    {UNARY("square", qo_hlo_loose_inexact, QO_SQUARE)},
    {UNARY("tan", qo_hlo_loose_inexact, QO_TAN)},
    {BINARY("next_after", "x", "y", QO_NEXT_AFTER)},
    {BINARY("polygamma", "n", "x", QO_POLYGAMMA)},
    {BINARY("zeta", "x", "q", QO_ZETA)},
    {PREDICATE("is_inf", qo_hlo_evaluate_unary)},
    {PREDICATE("is_neg_inf", evaluate_is_neg_inf)},
    {PREDICATE("is_pos_inf", evaluate_is_pos_inf)},
    {"chlo._asin_acos_kernel", QO_PURE, QO_OPERANDS({"operand", &qo_hlo_complexes}),
     QO_HLO_RESULT(qo_hlo_complexes), .infer = qo_hlo_infer_elementwise, SYNTAX(0)},
    {UNARY("conj", qo_hlo_loose_inexact, QO_CONJUGATE)},
    {0},
};
