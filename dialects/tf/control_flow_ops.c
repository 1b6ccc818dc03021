// Branches and loops, over functions and over regions.
#include "dialects/tf/rows.h"

// clang-format off
#define LOOP_ATTRS \
  {"is_stateless", &qo_bool_kind}, \
  {"parallel_iterations", &qo_i64_kind, QO_OPTIONAL, "10"}, \
  {"shape_invariant", &qo_unit_kind, QO_OPTIONAL}
// clang-format on

const qo_op_def qo_tf_control_flow_ops[] = {
    {.name = "tf.If",
     .operands = QO_OPERANDS({"cond", &qo_any_tensor}, {"input", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"else_branch", &qo_symbol_kind}, {"is_stateless", &qo_bool_kind},
                          {"then_branch", &qo_symbol_kind})},
    {.name = "tf.Case",
     .operands =
         QO_OPERANDS({"branch_index", &qo_tf_integers}, {"input", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"branches", &qo_array_kind}, {"is_stateless", &qo_bool_kind})},
    {.name = "tf.While",
     .operands = QO_OPERANDS({"input", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"cond", &qo_symbol_kind}, {"body", &qo_symbol_kind}, LOOP_ATTRS)},
    {.name = "tf.IfRegion",
     .operands = QO_OPERANDS({"cond", &qo_tf_bools}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"_else_func_name", &qo_string_kind, QO_OPTIONAL},
                          {"_then_func_name", &qo_string_kind, QO_OPTIONAL},
                          {"is_stateless", &qo_bool_kind}),
     .regions = 2,
     .terminator = "tf.Yield"},
    {.name = "tf.CaseRegion",
     .traits = QO_VARIADIC_REGIONS,
     .operands = QO_OPERANDS({"branch_index", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"is_stateless", &qo_bool_kind}),
     .regions = 1,
     .terminator = "tf.Yield"},
    {.name = "tf.WhileRegion",
     .operands = QO_OPERANDS({"input", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT(LOOP_ATTRS),
     .regions = 2,
     .terminator = "tf.Yield"},
    {.name = "tf.Yield",
     .traits = QO_PURE | QO_TERMINATOR,
     .operands = QO_OPERANDS({"values", NULL, QO_VARIADIC})},
    {.name = "tf.ToBool",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_tf_bools})},
    {.name = "tf.Assert",
     .operands = QO_OPERANDS({"condition", &qo_tf_bools}, {"data", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"summarize", &qo_i64_kind, QO_OPTIONAL, "3"})},
    {.name = "tf.NoOp", .traits = QO_PURE},
    {0},
};
