// Branches and loops, over functions and over regions.
#include "dialects/tf/control_flow.h"
#include "dialects/tf/rows.h"
#include "quant-opt/func.h"

#include <inttypes.h>

//===--- Verifying ----------------------------------------------------------------------------===//

// `what` completes "takes" or "gives". With `any_shape`, only the elements must agree.
static bool verify_types(MlirOperation op, const char *what, qo_types actual, qo_types expected,
                         bool any_shape) {
  if (actual.count != expected.count)
    return qo_op_error(op, "has a %s %" PRId64 " values, where there are %" PRId64, what,
                       actual.count, expected.count);
  for (int64_t i = 0; i < actual.count; ++i)
    if (!(any_shape ? qo_tf_elements_compatible : qo_tf_cast_compatible)(actual.at[i],
                                                                         expected.at[i]))
      return qo_op_error(op, "has a %s %s for value %" PRId64 ", which is %s", what,
                         qo_type_text(actual.at[i]), i, qo_type_text(expected.at[i]));
  return true;
}

// What a function or a region takes and gives.
typedef struct {
  qo_types inputs, results;
} signature;

static bool signature_of(qo_arena *arena, MlirOperation op, int64_t part, qo_symbols *symbols,
                         signature *out_signature) {
  const char *name = qo_tf_part_function(op, part);
  if (mlirOperationGetNumRegions(op) > 0) {
    MlirBlock block = qo_block(op, part);
    *out_signature = (signature){qo_types_of(arena, qo_arguments(arena, block)),
                                 qo_operand_types(arena, qo_last_op(block))};
    return true;
  }
  MlirOperation func = qo_symbols_lookup(symbols, op, name);
  if (!qo_is(func, "func.func"))
    return qo_op_error(op, "runs @%s, but the module has no such function", name ? name : "");
  *out_signature = (signature){qo_function_inputs(arena, qo_func_type(func)),
                               qo_function_results(arena, qo_func_type(func))};
  return true;
}

static bool verify_branches(MlirOperation op, qo_symbols *symbols) {
  QO_SCRATCH(arena);
  qo_types inputs =
      qo_types_of(&arena, qo_values_slice(qo_operands(&arena, op), 1, qo_operand_count(op)));
  qo_types results = qo_result_types(&arena, op);
  signature branch = {0};
  for (int64_t i = 0; i < qo_tf_part_count(op); ++i)
    if (!signature_of(&arena, op, i, symbols, &branch) ||
        !verify_types(op, "branch that takes", branch.inputs, inputs, false) ||
        !verify_types(op, "branch that gives", branch.results, results, false))
      return false;
  return qo_tf_part_count(op) > 0 || qo_op_error(op, "needs a branch");
}

// With `shape_invariant`, the values may change their shapes from one iteration to the next.
static bool verify_loop(MlirOperation op, qo_symbols *symbols) {
  QO_SCRATCH(arena);
  qo_types values = qo_operand_types(&arena, op), results = qo_result_types(&arena, op);
  bool any_shape = qo_has_attr(op, "shape_invariant");
  signature condition = {0}, body = {0};
  bool ok = signature_of(&arena, op, 0, symbols, &condition) &&
            signature_of(&arena, op, 1, symbols, &body) &&
            verify_types(op, "condition that takes", condition.inputs, values, false) &&
            verify_types(op, "body that takes", body.inputs, values, false) &&
            verify_types(op, "body that gives", body.results, body.inputs, any_shape) &&
            verify_types(op, "body that gives", body.results, results, any_shape);
  // A region may pass the values on after its verdict.
  if (ok && condition.results.count != 1 &&
      !(qo_is(op, "tf.WhileRegion") && condition.results.count == 1 + values.count))
    ok = qo_op_error(op, "has a condition that gives %" PRId64 " values instead of one",
                     condition.results.count);
  return ok;
}

static bool verify_branch_regions(MlirOperation op) { return verify_branches(op, NULL); }
static bool verify_loop_regions(MlirOperation op) { return verify_loop(op, NULL); }

static bool verify_yield(MlirOperation op) {
  return qo_in_dialect(qo_parent(op), "tf") || qo_op_error(op, "must end a region of a tf op");
}

//===--- Running ------------------------------------------------------------------------------===//

static MlirRegion region_of(qo_eval *e, MlirOperation op, int64_t part) {
  return mlirOperationGetNumRegions(op) > 0 ? mlirOperationGetRegion(op, part)
                                            : qo_eval_function(e, qo_tf_part_function(op, part));
}

static bool evaluate_branch(qo_eval *e, MlirOperation op) {
  int64_t choice = qo_is_true(qo_input(e, 0));
  if (QO_IS_ANY(op, "tf.Case", "tf.CaseRegion") && !qo_input_int(e, 0, &choice)) return false;
  return qo_return_region(e, region_of(e, op, qo_tf_taken_branch(op, choice)),
                          qo_tensors_slice(e->inputs, 1, e->inputs.count));
}

static bool evaluate_loop(qo_eval *e, MlirOperation op) {
  return qo_return_while(e, region_of(e, op, 0), region_of(e, op, 1));
}

static bool evaluate_to_bool(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_scalar_int(e->ws, QO_I1, qo_is_true(qo_input(e, 0))));
}

static bool evaluate_assert(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_is_true(qo_input(e, 0)) || qo_eval_error(e, "the condition is false");
}

// clang-format off
#define LOOP_ATTRS \
  {"is_stateless", &qo_bool_kind}, \
  {"parallel_iterations", &qo_i64_kind, QO_OPTIONAL, "10"}, \
  {"shape_invariant", &qo_unit_kind, QO_OPTIONAL}
// clang-format on

#define OVER_FUNCTIONS(op_name, check, hook)                                                       \
  .name = (op_name), .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),               \
  .verify_symbols = (check), .evaluate = (hook)
#define OVER_REGIONS(op_name, count, check, hook)                                                  \
  OVER_FUNCTIONS(op_name, NULL, hook), .regions = (count), .terminator = "tf.Yield",               \
      .verify_regions = (check)

const qo_op_def qo_tf_control_flow_ops[] = {
    {OVER_FUNCTIONS("tf.If", verify_branches, evaluate_branch),
     .operands = QO_OPERANDS({"cond", &qo_any_tensor}, {"input", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"else_branch", &qo_symbol_kind}, {"is_stateless", &qo_bool_kind},
                          {"then_branch", &qo_symbol_kind})},
    {OVER_FUNCTIONS("tf.Case", verify_branches, evaluate_branch),
     .operands =
         QO_OPERANDS({"branch_index", &qo_tf_integers}, {"input", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"branches", &qo_array_kind}, {"is_stateless", &qo_bool_kind})},
    {OVER_FUNCTIONS("tf.While", verify_loop, evaluate_loop),
     .operands = QO_OPERANDS({"input", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"cond", &qo_symbol_kind}, {"body", &qo_symbol_kind}, LOOP_ATTRS)},
    {OVER_REGIONS("tf.IfRegion", 2, verify_branch_regions, evaluate_branch),
     .operands = QO_OPERANDS({"cond", &qo_tf_bools}),
     .attrs = QO_INHERENT({"_else_func_name", &qo_string_kind, QO_OPTIONAL},
                          {"_then_func_name", &qo_string_kind, QO_OPTIONAL},
                          {"is_stateless", &qo_bool_kind})},
    {OVER_REGIONS("tf.CaseRegion", 1, verify_branch_regions, evaluate_branch),
     .traits = QO_VARIADIC_REGIONS, .operands = QO_OPERANDS({"branch_index", &qo_tf_integers}),
     .attrs = QO_INHERENT({"is_stateless", &qo_bool_kind})},
    {OVER_REGIONS("tf.WhileRegion", 2, verify_loop_regions, evaluate_loop),
     .operands = QO_OPERANDS({"input", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT(LOOP_ATTRS)},
    {.name = "tf.Yield",
     .traits = QO_PURE | QO_TERMINATOR,
     .operands = QO_OPERANDS({"values", NULL, QO_VARIADIC}),
     .verify = verify_yield},
    {.name = "tf.ToBool",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_tf_bools}),
     .infer = qo_tf_infer_scalar,
     .evaluate = evaluate_to_bool},
    {.name = "tf.Assert",
     .operands = QO_OPERANDS({"condition", &qo_tf_bools}, {"data", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"summarize", &qo_i64_kind, QO_OPTIONAL, "3"}),
     .evaluate = evaluate_assert},
    {.name = "tf.NoOp", .traits = QO_PURE, .evaluate = qo_evaluate_identity},
    {0},
};
