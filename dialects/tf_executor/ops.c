// The types and ops of the tf_executor dialect.
#include "dialects/tf_executor/hooks.h"

static const qo_type_def control_row = {.dialect = "tf_executor", .mnemonic = "control"};
// Ties a NextIteration.Sink to its Source, so that a loop needs no use before a definition.
static const qo_type_def token_row = {.dialect = "tf_executor", .mnemonic = "token"};

MlirType qo_control_type(MlirContext context) {
  return qo_custom_type(context, &control_row, NULL, 0);
}

MlirType qo_graph_token_type(MlirContext context) {
  return qo_custom_type(context, &token_row, NULL, 0);
}

bool qo_is_control(MlirType type) { return qo_type_row(type) == &control_row; }
static bool is_token(MlirType type) { return qo_type_row(type) == &token_row; }
static bool is_index(MlirType type) {
  return qo_is_tensor(type) && qo_is_integer_of_width(type, 32);
}

static const qo_type_kind control_kind = {"!tf_executor.control", qo_is_control};
static const qo_type_kind token_kind = {"!tf_executor.token", is_token};
static const qo_type_kind index_kind = {"a tensor of i32", is_index};

#define CONTROL_INPUTS {"controlInputs", &control_kind, QO_VARIADIC}
#define CONTROL {"control", &control_kind}
#define NODE .traits = QO_NAMED_RESULTS, .parse = qo_graph_node_parse, .print = qo_graph_node_print
#define SHORT_FORM(...) (&(const qo_short_form){__VA_ARGS__})

static const qo_short_form one_to_one = {{QO_PORT_DATA}, {QO_PORT_DATA, QO_PORT_CONTROL}};

static const qo_op_def ops[] = {
    {
        .name = "tf_executor.graph",
        .traits = QO_NO_INLINE,
        .results = QO_RESULTS({"results", NULL, QO_VARIADIC}),
        .regions = 1,
        .verify = qo_graph_verify,
        .prepare = qo_graph_prepare,
        .evaluate = qo_graph_evaluate,
        .canonicalize = qo_graph_patterns,
        .parse = qo_graph_parse,
        .print = qo_graph_print,
    },
    {
        .name = "tf_executor.fetch",
        .traits = QO_TERMINATOR,
        .operands = QO_OPERANDS({"fetches", NULL, QO_VARIADIC}),
        .parse = qo_fetch_parse,
        .print = qo_fetch_print,
    },
    {
        .name = "tf_executor.island",
        .traits = QO_NAMED_RESULTS | QO_HOLDS_CONSTANTS,
        .operands = QO_OPERANDS(CONTROL_INPUTS),
        .results = QO_RESULTS({"outputs", NULL, QO_VARIADIC}, CONTROL),
        .regions = 1,
        .verify = qo_island_verify,
        .evaluate = qo_graph_evaluate,
        .fold = qo_island_fold,
        .canonicalize = qo_island_patterns,
        .parse = qo_island_parse,
        .print = qo_island_print,
    },
    {
        .name = "tf_executor.yield",
        .traits = QO_TERMINATOR,
        .operands = QO_OPERANDS({"fetches", NULL, QO_VARIADIC}),
        .parse = qo_fetch_parse,
        .print = qo_fetch_print,
    },
    {
        .name = "tf_executor.Switch",
        NODE,
        .operands = QO_OPERANDS({"data"}, {"predicate", &qo_bool_tensor}, CONTROL_INPUTS),
        .results = QO_RESULTS({"falseOutput"}, {"trueOutput"}, CONTROL),
        .details = SHORT_FORM({QO_PORT_DATA, QO_PORT_PREDICATE},
                              {QO_PORT_DATA, QO_PORT_DATA, QO_PORT_CONTROL}),
        .verify = qo_forwarding_verify,
    },
    {
        .name = "tf_executor._SwitchN",
        .traits = QO_NAMED_RESULTS,
        .operands = QO_OPERANDS({"data", &qo_any_tensor}, {"index", &index_kind}, CONTROL_INPUTS),
        .results = QO_RESULTS({"outputs", NULL, QO_VARIADIC}, CONTROL),
        .attrs = QO_INHERENT({"num_outs", &qo_i64_kind}),
        .details = SHORT_FORM({QO_PORT_DATA, QO_PORT_INDEX}, {QO_PORT_OUTPUTS, QO_PORT_CONTROL}),
        .verify = qo_switch_n_verify,
        .parse = qo_switch_n_parse,
        .print = qo_switch_n_print,
        .is_printable = qo_graph_node_has_short_form,
    },
    {
        .name = "tf_executor.Merge",
        NODE,
        .operands = QO_OPERANDS({"inputs_and_control", NULL, QO_VARIADIC}),
        .results = QO_RESULTS({"output", &qo_any_tensor}, {"value_index", &index_kind}, CONTROL),
        .details = SHORT_FORM({QO_PORT_DATA, QO_PORT_DATA},
                              {QO_PORT_DATA, QO_PORT_INDEX, QO_PORT_CONTROL}),
        .verify = qo_merge_verify,
    },
    {
        .name = "tf_executor.Enter",
        .traits = QO_NAMED_RESULTS,
        .operands = QO_OPERANDS({"data"}, CONTROL_INPUTS),
        .results = QO_RESULTS({"output"}, CONTROL),
        .attrs = QO_INHERENT({"frame_name", &qo_string_kind},
                             {"is_constant", &qo_bool_kind, QO_OPTIONAL, "false"},
                             {"parallel_iterations", &qo_i64_kind, QO_OPTIONAL, "10 : i64"}),
        .details = &one_to_one,
        .verify = qo_forwarding_verify,
        .parse = qo_enter_parse,
        .print = qo_enter_print,
    },
    {
        .name = "tf_executor.Exit",
        NODE,
        .operands = QO_OPERANDS({"data"}, CONTROL_INPUTS),
        .results = QO_RESULTS({"output"}, CONTROL),
        .details = &one_to_one,
        .verify = qo_forwarding_verify,
        .is_printable = qo_graph_node_has_short_form,
    },
    {
        .name = "tf_executor.LoopCond",
        NODE,
        .operands = QO_OPERANDS({"input", &qo_bool_tensor}, CONTROL_INPUTS),
        .results = QO_RESULTS({"output", &qo_bool_tensor}, CONTROL),
        .details = &one_to_one,
    },
    {
        .name = "tf_executor.NextIteration.Source",
        NODE,
        .results = QO_RESULTS({"output"}, {"token", &token_kind}, CONTROL),
        .details = SHORT_FORM({QO_PORT_END}, {QO_PORT_DATA, QO_PORT_TOKEN, QO_PORT_CONTROL}),
        .verify = qo_source_verify,
    },
    {
        .name = "tf_executor.NextIteration.Sink",
        .operands = QO_OPERANDS({"token", &token_kind}, {"input"}, CONTROL_INPUTS),
        .details = SHORT_FORM({QO_PORT_TOKEN, QO_PORT_DATA}, {QO_PORT_END}),
        .verify = qo_sink_verify,
        .parse = qo_sink_parse,
        .print = qo_sink_print,
    },
    {
        .name = "tf_executor.ControlTrigger",
        .operands = QO_OPERANDS(CONTROL_INPUTS),
        .results = QO_RESULTS(CONTROL),
        .canonicalize = qo_trigger_patterns,
        .parse = qo_trigger_parse,
        .print = qo_trigger_print,
    },
    {0},
};

const qo_dialect_def qo_tf_executor_dialect = {
    .name = "tf_executor",
    .op_tables = QO_OP_TABLES(ops),
    .types = QO_TYPE_ROWS(&control_row, &token_row),
    .dependencies = QO_NAMES("tf_type"),
    .verify = qo_graph_node_verify,
};
