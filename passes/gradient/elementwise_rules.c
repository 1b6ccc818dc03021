// The gradients of elementwise ops, CHLO's broadcasting ones included.
#include "passes/gradient/rules.h"

#include <math.h>
#include <string.h>

#define BROADCASTING "chlo.broadcast_"

static bool is_broadcasting(MlirOperation op) {
  return qo_str_starts_with(qo_name(op), BROADCASTING);
}

// Where the axes of an operand are in the result.
static qo_dims axes_of(MlirOperation op, int64_t index) {
  int64_t own = qo_value_rank(qo_operand(op, index)), rank = qo_value_rank(qo_result(op, 0));
  if (own < rank && qo_has_attr(op, "broadcast_dimensions"))
    return qo_attr_dims(op, "broadcast_dimensions");
  return qo_dims_range(rank - own, rank);
}

static bool apply_formulas(qo_backward *g, MlirOperation op, const char *const *formulas) {
  qo_builder *b = g->b;
  qo_term terms[] = {{"g", qo_result_gradient(g, 0)}, {"r", qo_result(op, 0)}, {"x"}, {"y"}, {"z"}};
  qo_term *operands = terms + 2;
  int64_t count = qo_operand_count(op);
  for (int64_t i = 0; i < count; ++i) {
    operands[i].value = qo_operand(op, i);
    if (is_broadcasting(op))
      operands[i].value = qo_emit_spread(b, operands[i].value, axes_of(op, i), qo_result(op, 0));
  }
  for (int64_t i = 0; i < count; ++i) {
    if (!formulas[i] || !qo_needs_gradient(g, i)) continue;
    MlirValue gradient = qo_emit_formula(b, formulas[i], terms, 2 + count);
    if (is_broadcasting(op) || qo_value_rank(qo_operand(op, i)) == 0)
      gradient = qo_emit_unbroadcast(b, gradient, axes_of(op, i), qo_operand(op, i));
    if (!qo_add_gradient(g, i, gradient)) return false;
  }
  return true;
}

static bool by_formulas(qo_backward *g, MlirOperation op) {
  const char *name = qo_name(op);
  if (is_broadcasting(op))
    name = qo_arena_printf(g->b->arena, "stablehlo.%s", name + strlen(BROADCASTING));
  return apply_formulas(g, op, qo_find_gradient_rule(name)->formulas);
}

static bool by_real_formulas(qo_backward *g, MlirOperation op) {
  if (qo_is_complex(qo_operand_type(op, 0)))
    return qo_refuse_gradient(g, "its rule is for real numbers");
  return by_formulas(g, op);
}

static bool is_fixed(MlirValue x) {
  while (QO_IS_ANY(qo_def(x), "stablehlo.broadcast_in_dim", "stablehlo.dynamic_broadcast_in_dim",
                   "stablehlo.convert"))
    x = qo_operand(qo_def(x), 0);
  return qo_is_constant_op(qo_def(x));
}

// The number that a maximum or a minimum has as its second operand, or else NaN.
static double bound_of(MlirOperation op) {
  MlirValue bound = qo_operand(op, 1);
  if (qo_is(qo_def(bound), "stablehlo.broadcast_in_dim")) bound = qo_operand(qo_def(bound), 0);
  double number;
  return qo_const_splat(bound, &number) ? number : NAN;
}

// Where a maximum and a minimum clip to a range, the second's result also tells on which side of
// the first's bound x was, and the value between them need not be kept. Null for anything else.
static MlirValue clipped_result(MlirOperation op) {
  MlirOperation next = qo_only_user(qo_result(op, 0));
  bool clips = (qo_is(op, "stablehlo.maximum") && qo_is(next, "stablehlo.minimum") &&
                bound_of(op) < bound_of(next)) ||
               (qo_is(op, "stablehlo.minimum") && qo_is(next, "stablehlo.maximum") &&
                bound_of(op) > bound_of(next));
  return clips && QO_SAME(mlirOperationGetBlock(op), mlirOperationGetBlock(next))
             ? qo_result(next, 0)
             : (MlirValue){0};
}

// A tie is shared, unless it is with a constant: like the frameworks' ReLU, that passes nothing.
static bool differentiate_extreme(qo_backward *g, MlirOperation op) {
  if (qo_is_complex(qo_operand_type(op, 0))) return by_real_formulas(g, op);
  MlirValue clipped = clipped_result(op);
  if (!QO_IS_NULL(clipped))
    return qo_add_gradient(g, 0,
                           QO_FORMULA(g->b, qo_find_gradient_rule(qo_name(op))->formulas[0],
                                      {"g", qo_result_gradient(g, 0)}, {"r", clipped},
                                      {"y", qo_operand(op, 1)}));
  if (is_fixed(qo_operand(op, 0)) || is_fixed(qo_operand(op, 1))) return by_formulas(g, op);
  return apply_formulas(
      g, op, QO_NAMES("x != r ? 0 : y == r ? 0.5 * g : g", "y != r ? 0 : x == r ? 0.5 * g : g"));
}

static bool differentiate_abs(qo_backward *g, MlirOperation op) {
  if (!qo_is_complex(qo_operand_type(op, 0))) return by_formulas(g, op);
  return apply_formulas(g, op,
                        QO_NAMES("s = r == 0 ? 0 : g / r; complex(s * real(x), -s * imag(x))"));
}

// convert, real and imag, of real numbers too.
static bool differentiate_part(qo_backward *g, MlirOperation op) {
  bool from_complex = qo_is_complex(qo_operand_type(op, 0)),
       to_complex = qo_is_complex(qo_result_type(op, 0));
  if (qo_is(op, "stablehlo.imag"))
    return !from_complex || apply_formulas(g, op, QO_NAMES("complex(0, -g)"));
  if (from_complex == to_complex) return qo_pass_gradient(g, op);
  return apply_formulas(g, op, QO_NAMES(from_complex ? "complex(g, 0)" : "real(g)"));
}

// polygamma(n, x)' = polygamma(n + 1, x), and zeta(s, x)' = -s * zeta(s + 1, x)
static bool differentiate_by_next_order(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  bool is_digamma = qo_is(op, "chlo.digamma"), is_zeta = qo_str_ends_with(qo_name(op), "zeta");
  int64_t last = qo_operand_count(op) - 1;
  if (!is_digamma && qo_needs_gradient(g, 0))
    return qo_refuse_gradient(g, "it has no gradient at its first operand");
  MlirValue r = qo_result(op, 0), x = qo_emit_spread(b, qo_operand(op, last), axes_of(op, last), r);
  MlirValue order = is_digamma ? qo_emit_filled(b, r, 0)
                               : qo_emit_spread(b, qo_operand(op, 0), axes_of(op, 0), r);
  MlirValue next = qo_build_binary(b, is_zeta ? "chlo.zeta" : "chlo.polygamma",
                                   QO_FORMULA(b, "n + 1", {"n", order}), x);
  MlirValue gradient = QO_FORMULA(b, is_zeta ? "-n * next * g" : "next * g",
                                  {"g", qo_result_gradient(g, 0)}, {"n", order}, {"next", next});
  return qo_add_gradient(g, last,
                         qo_emit_unbroadcast(b, gradient, axes_of(op, last), qo_operand(op, last)));
}

// Where a derivative can be infinite, as on the side of a `select` that is not taken.
#define IF_USED(formula) "g == 0 ? 0 : " formula
#define ERF "1.1283791670955126 * g * exponential(-x * x)"
#define ASINH "g * rsqrt(x * x + 1)"

const qo_gradient_rule qo_elementwise_gradients[] = {
    {"stablehlo.add", by_formulas, {"g", "g"}},
    {"stablehlo.multiply", by_formulas, {"g * y", "g * x"}},
    {"stablehlo.subtract", by_formulas, {"g", "-g"}},
    {"stablehlo.divide", by_formulas, {IF_USED("g / y"), IF_USED("-g * r / y")}},
    // These go by the result, so that a layer's activation can run inside it.
    {"stablehlo.maximum", differentiate_extreme, {"r > y ? g : 0", "r > x ? g : 0"}},
    {"stablehlo.minimum", differentiate_extreme, {"r < y ? g : 0", "r < x ? g : 0"}},
    {"stablehlo.clamp",
     by_real_formulas,
     {"y <= x && x < z ? g : 0", "x < r && r < z ? g : 0", "r == z ? g : 0"}},
    {"stablehlo.select", by_formulas, {NULL, "x ? g : 0", "x ? 0 : g"}},
    {"stablehlo.abs", differentiate_abs, {"g * sign(x)"}},
    {"stablehlo.atan2",
     by_formulas,
     {IF_USED("g * y / (x * x + y * y)"), IF_USED("-g * x / (x * x + y * y)")}},
    {"stablehlo.cbrt", by_formulas, {IF_USED("g / (3 * r * r)")}},
    {"stablehlo.complex", by_formulas, {"real(g)", "-imag(g)"}},
    {"stablehlo.convert", differentiate_part},
    {"stablehlo.cosine", by_formulas, {"-g * sine(x)"}},
    {"stablehlo.exponential", by_formulas, {IF_USED("g * r")}},
    {"stablehlo.exponential_minus_one", by_formulas, {IF_USED("g * exponential(x)")}},
    {"stablehlo.imag", differentiate_part},
    {"stablehlo.log", by_formulas, {IF_USED("g / x")}},
    {"stablehlo.log_plus_one", by_formulas, {IF_USED("g / (1 + x)")}},
    {"stablehlo.logistic", by_formulas, {"g * r * (1 - r)"}},
    {"stablehlo.negate", by_formulas, {"-g"}},
    {"stablehlo.power",
     by_formulas,
     {"g == 0 || y == 0 ? 0 : g * y * power(x, y - 1)", "g == 0 || x == 0 ? 0 : g * r * log(x)"}},
    {"stablehlo.real", differentiate_part},
    {"stablehlo.reduce_precision", qo_pass_gradient},
    {"stablehlo.remainder", by_real_formulas, {"g", "-g * round_nearest_even((x - r) / y)"}},
    {"stablehlo.rsqrt", by_formulas, {IF_USED("-0.5 * g * r / x")}},
    {"stablehlo.sign", by_real_formulas},
    {"stablehlo.sine", by_formulas, {"g * cosine(x)"}},
    {"stablehlo.sqrt", by_formulas, {IF_USED("0.5 * g / r")}},
    {"stablehlo.tan", by_formulas, {"g * (1 + r * r)"}},
    {"stablehlo.tanh", by_formulas, {"g * (1 - r) * (1 + r)"}},
    {"stablehlo.ceil", qo_no_gradient},
    {"stablehlo.floor", qo_no_gradient},
    {"stablehlo.round_nearest_afz", qo_no_gradient},
    {"stablehlo.round_nearest_even", qo_no_gradient},

    {"chlo.acos", by_formulas, {IF_USED("-g * rsqrt((1 - x) * (1 + x))")}},
    {"chlo.acosh", by_formulas, {IF_USED("g * rsqrt(x - 1) * rsqrt(x + 1)")}},
    {"chlo.asin", by_formulas, {IF_USED("g * rsqrt((1 - x) * (1 + x))")}},
    {"chlo.asinh", by_formulas, {ASINH}},
    {"chlo.atan", by_formulas, {"g / (1 + x * x)"}},
    {"chlo.atanh", by_formulas, {IF_USED("g / ((1 - x) * (1 + x))")}},
    {"chlo.conj", by_formulas, {"conj(g)"}},
    {"chlo.constant_like", qo_no_gradient},
    {"chlo.cosh", by_formulas, {IF_USED("g * sinh(x)")}},
    {"chlo.digamma", differentiate_by_next_order},
    {"chlo.erf", by_formulas, {ERF}},
    {"chlo.erf_inv", by_formulas, {IF_USED("0.88622692545275801 * g * exponential(r * r)")}},
    {"chlo.erfc", by_formulas, {"-" ERF}},
    {"chlo.lgamma", by_formulas, {IF_USED("g * digamma(x)")}},
    {"chlo.next_after", by_formulas, {"g"}},
    {"chlo.polygamma", differentiate_by_next_order},
    {"chlo.sinh", by_formulas, {IF_USED("g * cosh(x)")}},
    {"chlo.square", by_formulas, {"2 * x * g"}},
    {"chlo.tan", by_formulas, {"g * (1 + r * r)"}},
    {"chlo.zeta", differentiate_by_next_order},

    // These have the formulas of StableHLO's op.
    {BROADCASTING "add", by_formulas},
    {BROADCASTING "atan2", by_formulas},
    {BROADCASTING "complex", by_formulas},
    {BROADCASTING "divide", by_formulas},
    {BROADCASTING "maximum", differentiate_extreme},
    {BROADCASTING "minimum", differentiate_extreme},
    {BROADCASTING "multiply", by_formulas},
    {BROADCASTING "polygamma", differentiate_by_next_order},
    {BROADCASTING "power", by_formulas},
    {BROADCASTING "remainder", by_real_formulas},
    {BROADCASTING "select", by_formulas},
    {BROADCASTING "subtract", by_formulas},
    {BROADCASTING "zeta", differentiate_by_next_order},

    // Lowered, these have a kink at zero, or terms that overflow.
    {"tf.Asinh", by_formulas, {ASINH}},
    {"tf.Erf", by_formulas, {ERF}},
    {"tf.Erfc", by_formulas, {"-" ERF}},
    {"tf.Sinh", by_formulas, {IF_USED("g * cosh(x)")}},
    {"tf.Softplus", by_formulas, {"g * logistic(x)"}},
    {"tf.StopGradient", qo_no_gradient},
    {0},
};
