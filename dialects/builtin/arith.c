// Executing MLIR's arith dialect. Its integers have no sign: each op says how it reads them.
#include "dialects/common/hooks.h"
#include "quant-opt/eval.h"

typedef struct {
  qo_binary_op op;
  bool is_unsigned;
} arithmetic;

// i1 becomes i8, so that it counts like any other integer: signed, true is -1.
static qo_tensor *read_as(qo_eval *e, int64_t index, bool is_unsigned) {
  qo_tensor *x = qo_input(e, index);
  if (!x || qo_dtype_is_float(x->dtype)) return x;
  if (x->dtype == QO_I1) {
    x = qo_convert(e->ws, x, QO_I8);
    return is_unsigned ? x : qo_unary(e->ws, QO_NEGATE, x);
  }
  qo_dtype dtype;
  qo_dtype_of_integer(qo_dtype_bits(x->dtype), !is_unsigned, &dtype);
  return qo_convert(e->ws, x, dtype);
}

static qo_tensor *input(qo_eval *e, MlirOperation op, int64_t index) {
  return read_as(e, index, ((const arithmetic *)qo_row(op)->details)->is_unsigned);
}

static bool return_truncated(qo_eval *e, qo_tensor *y) {
  qo_dtype dtype = qo_output_dtype(e, 0);
  if (dtype == QO_I1) y = qo_binary(e->ws, QO_AND, y, qo_scalar_like(e->ws, y, 1));
  return qo_return(e, qo_convert(e->ws, y, dtype));
}

static bool evaluate_binary(qo_eval *e, MlirOperation op) {
  qo_binary_op kind = ((const arithmetic *)qo_row(op)->details)->op;
  return return_truncated(e, qo_binary(e->ws, kind, input(e, op, 0), input(e, op, 1)));
}

// maxnumf and minnumf prefer the number to a NaN.
static bool evaluate_extreme_number(qo_eval *e, MlirOperation op) {
  qo_tensor *a = qo_input(e, 0), *b = qo_input(e, 1);
  qo_tensor *y = qo_binary(e->ws, ((const arithmetic *)qo_row(op)->details)->op, a, b);
  y = qo_select(e->ws, qo_unary(e->ws, QO_IS_NAN, a), b, y);
  return qo_return(e, qo_select(e->ws, qo_unary(e->ws, QO_IS_NAN, b), a, y));
}

static bool evaluate_ceil_divide(qo_eval *e, MlirOperation op) {
  qo_tensor *a = input(e, op, 0), *b = input(e, op, 1);
  qo_tensor *rest = qo_convert(e->ws, qo_binary(e->ws, QO_REMAINDER, a, b), QO_I1);
  qo_tensor *below = qo_binary(e->ws, QO_FLOOR_DIVIDE, a, b);
  return below && return_truncated(e, qo_add(e->ws, below, qo_convert(e->ws, rest, below->dtype)));
}

static bool evaluate_cast(qo_eval *e, MlirOperation op) {
  qo_tensor *x = input(e, op, 0);
  if (x && qo_dtype_is_float(x->dtype) && !qo_dtype_is_float(qo_output_dtype(e, 0)))
    x = qo_convert(e->ws, x, qo_is(op, "arith.fptoui") ? QO_U64 : QO_I64);
  return return_truncated(e, x);
}

static bool evaluate_negate(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_unary(e->ws, QO_NEGATE, qo_input(e, 0)));
}

// The predicates are eq, ne, then lt, le, gt, ge signed, then those four unsigned.
static bool evaluate_compare_integers(qo_eval *e, MlirOperation op) {
  static const qo_comparison comparisons[] = {QO_EQ, QO_NE, QO_LT, QO_LE, QO_GT,
                                              QO_GE, QO_LT, QO_LE, QO_GT, QO_GE};
  int64_t predicate = qo_attr_int(op, "predicate");
  bool is_unsigned = predicate >= 6;
  return qo_return(e, qo_compare(e->ws, comparisons[predicate], read_as(e, 0, is_unsigned),
                                 read_as(e, 1, is_unsigned)));
}

// The predicates are false, then eq, gt, ge, lt, le, ne, ord for numbers; then those six or NaN,
// uno and true.
static bool evaluate_compare_floats(qo_eval *e, MlirOperation op) {
  enum { EQ = 1, GT = 2, LT = 4, UNORDERED = 8 };
  static const int outcomes[] = {0, EQ, GT, GT | EQ, LT, LT | EQ, LT | GT, LT | GT | EQ};
  int64_t predicate = qo_attr_int(op, "predicate");
  int accepted = predicate < 8    ? outcomes[predicate]
                 : predicate < 14 ? outcomes[predicate - 7] | UNORDERED
                                  : outcomes[predicate == 14 ? 0 : 7] | UNORDERED;
  qo_workspace *ws = e->ws;
  qo_tensor *a = qo_input(e, 0), *b = qo_input(e, 1),
            *y = qo_scalar(ws, QO_I1, accepted & UNORDERED);
  y = qo_select(ws, qo_compare(ws, QO_EQ, a, b), qo_scalar(ws, QO_I1, accepted & EQ), y);
  y = qo_select(ws, qo_compare(ws, QO_GT, a, b), qo_scalar(ws, QO_I1, accepted & GT), y);
  y = qo_select(ws, qo_compare(ws, QO_LT, a, b), qo_scalar(ws, QO_I1, accepted & LT), y);
  return qo_return(e, y);
}

#define OP(mnemonic, hook, ...)                                                                    \
  {                                                                                                \
    .name = "arith." mnemonic, .evaluate = (hook), .details = &(const arithmetic) { __VA_ARGS__ }  \
  }
#define BINARY(mnemonic, ...) OP(mnemonic, evaluate_binary, __VA_ARGS__)
#define CAST(mnemonic, ...) OP(mnemonic, evaluate_cast, __VA_ARGS__)
#define SIGNED .is_unsigned = false
#define UNSIGNED .is_unsigned = true

static const qo_op_def ops[] = {
    BINARY("addf", QO_ADD),
    BINARY("addi", QO_ADD),
    BINARY("andi", QO_AND),
    BINARY("divf", QO_DIVIDE),
    BINARY("divsi", QO_DIVIDE),
    BINARY("divui", QO_DIVIDE, UNSIGNED),
    BINARY("floordivsi", QO_FLOOR_DIVIDE),
    BINARY("maximumf", QO_MAXIMUM),
    BINARY("maxsi", QO_MAXIMUM),
    BINARY("maxui", QO_MAXIMUM, UNSIGNED),
    BINARY("minimumf", QO_MINIMUM),
    BINARY("minsi", QO_MINIMUM),
    BINARY("minui", QO_MINIMUM, UNSIGNED),
    BINARY("mulf", QO_MULTIPLY),
    BINARY("muli", QO_MULTIPLY),
    BINARY("ori", QO_OR),
    BINARY("remf", QO_REMAINDER),
    BINARY("remsi", QO_REMAINDER),
    BINARY("remui", QO_REMAINDER, UNSIGNED),
    BINARY("shli", QO_SHIFT_LEFT),
    BINARY("shrsi", QO_SHIFT_RIGHT_ARITHMETIC),
    BINARY("shrui", QO_SHIFT_RIGHT_LOGICAL, UNSIGNED),
    BINARY("subf", QO_SUBTRACT),
    BINARY("subi", QO_SUBTRACT),
    BINARY("xori", QO_XOR),
    CAST("extf", SIGNED),
    CAST("extsi", SIGNED),
    CAST("extui", UNSIGNED),
    CAST("fptosi", SIGNED),
    CAST("fptoui", UNSIGNED),
    CAST("index_cast", SIGNED),
    CAST("index_castui", UNSIGNED),
    CAST("sitofp", SIGNED),
    CAST("truncf", SIGNED),
    CAST("trunci", SIGNED),
    CAST("uitofp", UNSIGNED),
    OP("ceildivsi", evaluate_ceil_divide, SIGNED),
    OP("ceildivui", evaluate_ceil_divide, UNSIGNED),
    OP("maxnumf", evaluate_extreme_number, QO_MAXIMUM),
    OP("minnumf", evaluate_extreme_number, QO_MINIMUM),
    {.name = "arith.bitcast", .evaluate = qo_evaluate_bitcast},
    {.name = "arith.cmpf", .evaluate = evaluate_compare_floats},
    {.name = "arith.cmpi", .evaluate = evaluate_compare_integers},
    {.name = "arith.negf", .evaluate = evaluate_negate},
    {.name = "arith.select", .traits = QO_SEES_STORAGE, .evaluate = qo_evaluate_select},
    {0},
};

const qo_dialect_def qo_arith_dialect = {
    .name = "arith",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
