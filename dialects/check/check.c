#include "dialects/check/check.h"

#include "lib/tensor/closeness.h"
#include "lib/tensor/dtype.h"
#include "quant-opt/syntax.h"

#include <inttypes.h>
#include <stdio.h>

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool expect_within(qo_eval *e, qo_tensor *actual, qo_tensor *expected, double tolerance) {
  char criterion[64] = "";
  if (tolerance > 0) snprintf(criterion, sizeof criterion, " by more than %g", tolerance);
  return qo_require_agreement(e->ws, qo_are_within(e->ws, actual, expected, tolerance), actual,
                              expected, criterion);
}

static bool expect_ulps(qo_eval *e, uint64_t min, uint64_t max) {
  char criterion[96];
  snprintf(criterion, sizeof criterion, " by other than %" PRIu64 " to %" PRIu64 " ULPs", min, max);
  qo_tensor *actual = qo_input(e, 0), *expected = qo_input(e, 1);
  return qo_require_agreement(e->ws, qo_are_within_ulps(e->ws, actual, expected, min, max), actual,
                              expected, criterion);
}

// For the ops without a tolerance, that attribute reads as 0.
static bool evaluate_expect(qo_eval *e, MlirOperation op) {
  qo_tensor *expected =
      e->inputs.count > 1 ? qo_input(e, 1) : qo_attr_tensor(e->ws, qo_attr(op, "value"));
  return expect_within(e, qo_input(e, 0), expected, qo_attr_float(op, "tolerance"));
}

static bool evaluate_expect_close(qo_eval *e, MlirOperation op) {
  return expect_ulps(e, (uint64_t)qo_attr_int(op, "min_ulp_difference"),
                     (uint64_t)qo_attr_int(op, "max_ulp_difference"));
}

enum { EXPECT_EQ, EXPECT_ALMOST_EQ, EXPECT_CLOSE, EQ };
static const char *const targets[] = {[EXPECT_EQ] = "check.expect_eq",
                                      [EXPECT_ALMOST_EQ] = "check.expect_almost_eq",
                                      [EXPECT_CLOSE] = "check.expect_close",
                                      [EQ] = "check.eq",
                                      NULL};

bool qo_is_check_call(const char *target) { return qo_str_index(target, targets) >= 0; }

bool qo_evaluate_check_call(qo_eval *e, const char *target) {
  if (e->inputs.count != 2) return qo_eval_error(e, "@%s takes two operands", target);
  qo_tensor *actual = qo_input(e, 0), *expected = qo_input(e, 1);
  switch (qo_str_index(target, targets)) {
  case EXPECT_EQ: return expect_within(e, actual, expected, 0);
  case EXPECT_ALMOST_EQ: return expect_within(e, actual, expected, 1e-3);
  case EXPECT_CLOSE: return expect_ulps(e, 0, 3);
  default:
    return expect_within(e, actual, expected, qo_dtype_is_inexact(actual->dtype) ? 1e-4 : 0) &&
           qo_return(e, qo_scalar(e->ws, QO_I1, 1));
  }
}

//===--- Syntax -------------------------------------------------------------------------------===//
//   check.expect_almost_eq %a, %b, tolerance = 0.1 : tensor<2xf32>
//   check.expect_almost_eq_const %a, dense<1.0> : tensor<2xf32>, tolerance = 0.1
//   check.expect_close %a, %b, max_ulp_difference = 3 : tensor<2xf32>, tensor<2xf32>

static bool has_default(const qo_inherent_def *def) { return def->default_value != NULL; }

// ", name = number" for any of the row's attributes that have a default, then the dictionary.
static bool parse_bounds(qo_parser *p) {
  MlirContext context = qo_parser_context(p);
  while (qo_accept(p, ",")) {
    const qo_inherent_def *def = qo_parser_row(p)->attrs;
    while (def && def->name && !(has_default(def) && qo_accept(p, def->name))) ++def;
    if (!def || !def->name) return qo_parse_error(p, "expected the name of one of the op's bounds");
    MlirType type = qo_dtype_type(context, def->kind == &qo_float_kind ? QO_F64 : QO_U64);
    MlirAttribute bound;
    if (!qo_parse(p, "=") || !qo_parse_attr(p, type, &bound)) return false;
    qo_parser_set_attr(p, def->name, bound);
  }
  return qo_parse_attr_dict(p);
}

static void print_bounds(qo_printer *p, MlirOperation op) {
  for (const qo_inherent_def *def = qo_row(op)->attrs; def && def->name; ++def) {
    if (!has_default(def) || !qo_has_attr(op, def->name)) continue;
    qo_print(p, ", %s = ", def->name);
    qo_print_attr_without_type(p, qo_attr(op, def->name));
  }
  qo_print_attr_dict(p, op,
                     QO_NAMES("value", "tolerance", "min_ulp_difference", "max_ulp_difference"));
}

static bool parse_pair(qo_parser *p) {
  qo_types types;
  return qo_parse_operand(p) && qo_parse(p, ",") && qo_parse_operand(p) && parse_bounds(p) &&
         qo_parse(p, ":") && qo_parse_types(p, &types) &&
         qo_parser_resolve(p, types.count == 1 ? QO_TYPES(types.at[0], types.at[0]) : types);
}

static void print_pair(qo_printer *p, MlirOperation op) {
  qo_arena *arena = qo_printer_arena(p);
  qo_print(p, " ");
  qo_print_values(p, qo_operands(arena, op));
  print_bounds(p, op);
  qo_print(p, " : ");
  int64_t types = qo_is(op, "check.expect_close") ? 2 : 1;
  qo_print_types(p, qo_types_of(arena, qo_values_slice(qo_operands(arena, op), 0, types)));
}

static bool parse_with_constant(qo_parser *p) {
  MlirAttribute value;
  if (!qo_parse_operand(p) || !qo_parse(p, ",") || !qo_parse_attr(p, (MlirType){0}, &value))
    return false;
  if (!qo_elements_kind.holds(value))
    return qo_parse_error_at_name(p, "expects a tensor constant, not %s", qo_attr_text(value));
  qo_parser_set_attr(p, "value", value);
  return parse_bounds(p) && qo_parser_resolve(p, QO_TYPES(mlirAttributeGetType(value)));
}

static void print_with_constant(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_value(p, qo_operand(op, 0));
  qo_print(p, ", ");
  qo_print_attr(p, qo_attr(op, "value"));
  print_bounds(p, op);
}

//===--- Rows ---------------------------------------------------------------------------------===//

static bool verify_types_match(MlirOperation op) {
  MlirType actual = qo_operand_type(op, 0);
  MlirType expected = qo_operand_count(op) > 1 ? qo_operand_type(op, 1)
                                               : mlirAttributeGetType(qo_attr(op, "value"));
  return QO_SAME(actual, expected) ||
         qo_op_error(op, "cannot compare %s with %s", qo_type_text(actual), qo_type_text(expected));
}

#define PAIR                                                                                       \
  .operands = QO_OPERANDS({"lhs", &qo_any_tensor}, {"rhs", &qo_any_tensor}), .parse = parse_pair,  \
  .print = print_pair
#define WITH_CONSTANT                                                                              \
  .operands = QO_OPERANDS({"lhs", &qo_any_tensor}), .parse = parse_with_constant,                  \
  .print = print_with_constant
#define VALUE {"value", &qo_elements_kind}
#define TOLERANCE {"tolerance", &qo_float_kind, QO_OPTIONAL, "1.0e-4 : f64"}

static const qo_op_def ops[] = {
    {.name = "check.expect_eq", PAIR, .evaluate = evaluate_expect},
    {.name = "check.expect_almost_eq",
     PAIR,
     .attrs = QO_INHERENT(TOLERANCE),
     .evaluate = evaluate_expect},
    {.name = "check.expect_eq_const",
     WITH_CONSTANT,
     .attrs = QO_INHERENT(VALUE),
     .evaluate = evaluate_expect},
    {.name = "check.expect_almost_eq_const",
     WITH_CONSTANT,
     .attrs = QO_INHERENT(VALUE, TOLERANCE),
     .evaluate = evaluate_expect},
    {.name = "check.expect_close",
     PAIR,
     .attrs = QO_INHERENT({"max_ulp_difference", &qo_int_kind, QO_OPTIONAL, "1 : ui64"},
                          {"min_ulp_difference", &qo_int_kind, QO_OPTIONAL, "0 : ui64"}),
     .evaluate = evaluate_expect_close},
    {0},
};

const qo_dialect_def qo_check_dialect = {
    .name = "check",
    .op_tables = QO_OP_TABLES(ops),
    .loads_on_demand = true,
    .verify = verify_types_match,
};
