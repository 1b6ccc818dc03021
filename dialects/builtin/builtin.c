// What MLIR's builtin dialect lacks: advice on an old spelling, and executing casts.
#include "quant-opt/eval.h"
#include "quant-opt/syntax.h"

// Until 2022 a function was the builtin op `func`. MLIR would only call that an unknown op.
static const char advice[] = "is the old spelling of a function: write 'func.func'";

static bool refuse_to_parse(qo_parser *p) { return qo_parse_error_at_name(p, "%s", advice); }

static bool refuse_to_verify(MlirOperation op) { return qo_op_error(op, "%s", advice); }

// A cast has a meaning of its own only between spellings of a shape, and between `index` and
// integers.
static bool prepare_cast(qo_eval *e, MlirOperation op) {
  if (qo_operand_count(op) != 1 || qo_result_count(op) != 1)
    return qo_eval_error(e, "it does not cast one value");
  MlirType from = qo_element_type(qo_operand_type(op, 0)),
           to = qo_element_type(qo_result_type(op, 0));
  return QO_SAME(from, to) || (mlirTypeIsAIndex(from) && qo_is_integer(to)) ||
         (qo_is_integer(from) && mlirTypeIsAIndex(to)) ||
         qo_eval_error(e, "a cast from %s to %s has no meaning", qo_type_text(from),
                       qo_type_text(to));
}

static bool evaluate_cast(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_convert(e->ws, qo_input(e, 0), qo_output_dtype(e, 0)));
}

static const qo_op_def ops[] = {
    {.name = "builtin.func", .regions = 1, .parse = refuse_to_parse, .verify = refuse_to_verify},
    {.name = "builtin.unrealized_conversion_cast",
     .traits = QO_SEES_STORAGE,
     .evaluate = evaluate_cast,
     .prepare = prepare_cast},
    {0},
};

const qo_dialect_def qo_builtin_dialect = {
    .name = "builtin",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
