// Branches, loops, tuples and the ops that only order others.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"

//===--- Constraints --------------------------------------------------------------------------===//

static bool check_like_results(MlirOperation op, const char *what, qo_values values, int rule,
                               qo_error *error) {
  if (values.count != qo_result_count(op))
    return qo_hlo_violates(error, rule, "has %" PRId64 " results, but %s %" PRId64 " values",
                           qo_result_count(op), what, values.count);
  for (int64_t i = 0; i < values.count; ++i)
    if (!qo_hlo_types_fit(qo_type(values.at[i]), qo_result_type(op, i)))
      return qo_hlo_violates(error, rule, "result %" PRId64 " is a %s, but %s a %s", i,
                             qo_type_text(qo_result_type(op, i)), what,
                             qo_type_text(qo_type(values.at[i])));
  return true;
}

static bool check_takes_results(MlirOperation op, int64_t region, const char *what, int rule,
                                qo_error *error) {
  QO_SCRATCH(arena);
  return check_like_results(op, what, qo_arguments(&arena, qo_block(op, region)), rule, error);
}

static bool check_returns_results(MlirOperation op, int64_t region, const char *what, int rule,
                                  qo_error *error) {
  QO_SCRATCH(arena);
  qo_values returned = qo_operands(&arena, qo_last_op(qo_block(op, region)));
  return check_like_results(op, what, returned, rule, error);
}

static bool check_branches(MlirOperation op, qo_error *error) {
  // The constraints of case are those of if, after one that asks for a branch.
  int offset = qo_is(op, "stablehlo.case");
  if (qo_rank(qo_operand_type(op, 0)) != 0)
    return qo_fail(error, "must choose by a scalar, not a %s",
                   qo_type_text(qo_operand_type(op, 0)));
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    if (mlirBlockGetNumArguments(qo_block(op, i)))
      return qo_hlo_violates(error, 1 + offset, "branch %" PRId64 " must take no arguments", i);
    if (!check_returns_results(op, i, "a branch returns", (i ? 2 : 3) + offset, error))
      return false;
  }
  return true;
}

static bool infer_forwarded(MlirOperation op, MlirType *types, qo_error *error) {
  if (qo_result_count(op) != qo_operand_count(op))
    return qo_fail(error, "must have a result for each operand");
  for (int64_t i = 0; i < qo_operand_count(op); ++i) types[i] = qo_operand_type(op, i);
  return true;
}

static bool check_while(MlirOperation op, qo_error *error) {
  return check_takes_results(op, 0, "the condition takes", 1, error) &&
         qo_hlo_check_returns_predicate(op, 0, 1, error) &&
         check_takes_results(op, 1, "the body takes", 2, error) &&
         check_returns_results(op, 1, "the body returns", 2, error);
}

static bool infer_tuple(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  QO_SCRATCH(arena);
  qo_types elements = qo_operand_types(&arena, op);
  types[0] = mlirTupleTypeGet(qo_context(op), elements.count, elements.at);
  return true;
}

static bool infer_tuple_element(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType tuple = qo_operand_type(op, 0);
  int64_t index = qo_attr_int(op, "index");
  if (!mlirTypeIsATuple(tuple) || index < 0 || index >= mlirTupleTypeGetNumTypes(tuple))
    return qo_hlo_violates(error, 1, "%s has no element %" PRId64, qo_type_text(tuple), index);
  types[0] = mlirTupleTypeGetType(tuple, index);
  return true;
}

static bool infer_token(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = qo_hlo_token_type(qo_context(op));
  return true;
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_if(qo_eval *e, MlirOperation op) {
  return qo_return_region(e, mlirOperationGetRegion(op, !qo_is_true(qo_input(e, 0))),
                          QO_NO_TENSORS);
}

static bool evaluate_case(qo_eval *e, MlirOperation op) {
  int64_t index = qo_tensor_int(qo_input(e, 0), 0), last = mlirOperationGetNumRegions(op) - 1;
  return qo_return_region(e, mlirOperationGetRegion(op, index < 0 ? last : QO_MIN(index, last)),
                          QO_NO_TENSORS);
}

static bool evaluate_while(qo_eval *e, MlirOperation op) {
  return qo_return_while(e, mlirOperationGetRegion(op, 0), mlirOperationGetRegion(op, 1));
}

static bool evaluate_tuple(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_tuple(e->ws, e->inputs.count, e->inputs.at));
}

static bool evaluate_tuple_element(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_tuple_element(e->ws, qo_input(e, 0), qo_attr_int(op, "index")));
}

static bool evaluate_token(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_tuple(e->ws, 0, NULL));
}

//===--- Rows ---------------------------------------------------------------------------------===//

// The custom form of while shows one list of types for operands, arguments and results.
static bool has_one_signature(MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirType type = qo_operand_type(op, i);
    if (!QO_SAME(type, qo_result_type(op, i)) ||
        !QO_SAME(type, qo_type(qo_argument(qo_block(op, 0), i))) ||
        !QO_SAME(type, qo_type(qo_argument(qo_block(op, 1), i))))
      return false;
  }
  return true;
}

static bool can_pass_barrier(MlirType type) {
  return qo_hlo_tensor.holds(type) || qo_hlo_is_token(type);
}
static const qo_type_kind barrier_value = {
    "a token, or a ranked tensor that is not quantized per axis", can_pass_barrier};

#define VALUES QO_OPERANDS({"operands", &qo_hlo_tensor_or_token, QO_VARIADIC})

const qo_op_def qo_hlo_control_flow_ops[] = {
    {"stablehlo.after_all", QO_PURE, QO_OPERANDS({"inputs", &qo_hlo_token, QO_VARIADIC}),
     QO_HLO_RESULT(qo_hlo_token), .infer = infer_token, .evaluate = evaluate_token,
     QO_HLO_SYNTAX(QO_HLO_ONE_TYPE)},
    {"stablehlo.case", QO_EFFECTS_OF_BODY | QO_VARIADIC_REGIONS,
     QO_OPERANDS({"index", &qo_hlo_i32s}), QO_HLO_RESULTS(qo_hlo_tensor_or_token),
     QO_HLO_REGIONS(1), .evaluate = evaluate_case, QO_HLO_DETAILS(.check = check_branches)},
    {"stablehlo.create_token", QO_PURE, .results = QO_HLO_RESULT(qo_hlo_token),
     .infer = infer_token, .evaluate = evaluate_token, QO_HLO_SYNTAX("$attrs : $type")},
    {"stablehlo.get_tuple_element", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_tuple}),
     QO_HLO_RESULT(qo_hlo_value), QO_INHERENT({"index", &qo_i32_kind}),
     .infer = infer_tuple_element, .evaluate = evaluate_tuple_element,
     QO_HLO_SYNTAX(" $operands[$index(index)]$attrs : $signature", .is_exact = true)},
    {"stablehlo.if", QO_EFFECTS_OF_BODY, QO_OPERANDS({"pred", &qo_hlo_bools}),
     QO_HLO_RESULTS(qo_hlo_tensor_or_token), QO_HLO_REGIONS(2), .evaluate = evaluate_if,
     QO_HLO_DETAILS(.check = check_branches)},
    {"stablehlo.optimization_barrier", QO_HLO_MOVES,
     QO_OPERANDS({"operands", &barrier_value, QO_VARIADIC}), QO_HLO_RESULTS(barrier_value),
     .infer = infer_forwarded, .evaluate = qo_evaluate_identity,
     QO_HLO_SYNTAX("$attrs$forwarded", .is_exact = true)},
    {"stablehlo.return", QO_PURE | QO_TERMINATOR, VALUES,
     QO_HLO_SYNTAX(" $operands$attrs$operand_types")},
    {"stablehlo.tuple", QO_HLO_MOVES, QO_OPERANDS({"elements", &qo_hlo_value, QO_VARIADIC}),
     QO_HLO_RESULT(qo_hlo_tuple), .infer = infer_tuple, .evaluate = evaluate_tuple,
     QO_HLO_SYNTAX(" $operands$attrs : $tuple_type", .is_exact = true)},
    {"stablehlo.while", QO_EFFECTS_OF_BODY, VALUES, QO_HLO_RESULTS(qo_hlo_tensor_or_token),
     QO_HLO_REGIONS(2), .infer = infer_forwarded, .evaluate = evaluate_while,
     .parse = qo_hlo_parse_while, .print = qo_hlo_print_while, .is_printable = has_one_signature,
     .argument_name = "iterArg", QO_HLO_DETAILS(.check = check_while)},
    {0},
};
