#include "dialects/stablehlo/async.h"

#include "dialects/common/attrs.h"
#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

static MlirType future_of(qo_arena *arena, MlirContext context, qo_types types) {
  MlirAttribute list = qo_type_list_attr(arena, context, types);
  return qo_custom_type(context, &qo_hlo_future_row, &list, 1);
}

static MlirType parse_future(qo_parser *p, const qo_type_def *def QO_UNUSED) {
  qo_types types;
  if (!qo_parse(p, "<") || !qo_parse_types(p, &types) || !qo_parse(p, ">")) return (MlirType){0};
  return future_of(qo_parser_arena(p), qo_parser_context(p), types);
}

static void print_future(qo_printer *p, MlirType type) {
  qo_print(p, "<");
  qo_print_types(p, qo_as_type_list(qo_printer_arena(p), qo_type_parameter(type, 0)));
  qo_print(p, ">");
}

const qo_type_def qo_hlo_future_row = {"stablehlo", "future", parse_future, print_future};

// `op` has the values that `future` stands for as its results, or else as its operands.
static bool verify_future(MlirOperation op, MlirType future, bool as_results) {
  QO_SCRATCH(arena);
  qo_values values = as_results ? qo_results(&arena, op) : qo_operands(&arena, op);
  MlirType expected = future_of(&arena, qo_context(op), qo_types_of(&arena, values));
  return QO_SAME(future, expected) || qo_op_error(op, "has the values of %s, but the future is %s",
                                                  qo_type_text(expected), qo_type_text(future));
}

static bool verify_start(MlirOperation op) {
  MlirBlock body = qo_block(op, 0);
  bool takes_operands = mlirBlockGetNumArguments(body) == qo_operand_count(op);
  for (int64_t i = 0; takes_operands && i < qo_operand_count(op); ++i)
    takes_operands = QO_SAME(qo_type(qo_argument(body, i)), qo_operand_type(op, i));
  if (!takes_operands)
    return qo_op_error(op, "needs a region whose arguments are like its operands");
  return verify_future(qo_last_op(body), qo_result_type(op, 0), false);
}

static bool verify_done(MlirOperation op) {
  return verify_future(op, qo_operand_type(op, 0), true);
}

const qo_op_def qo_hlo_async_ops[] = {
    {.name = "stablehlo.async_start",
     .operands = QO_OPERANDS({"operands", NULL, QO_VARIADIC}),
     .results = QO_RESULTS({"result"}),
     .regions = 1,
     .terminator = "stablehlo.return",
     .verify_regions = verify_start},
    {.name = "stablehlo.async_done",
     .operands = QO_OPERANDS({"operand"}),
     .results = QO_RESULTS({"results", NULL, QO_VARIADIC}),
     .verify = verify_done},
    {0},
};
