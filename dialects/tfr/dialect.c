// The rows of the tfr dialect. Its ops never execute: they fold away once attributes are known.
#include "dialects/tfr/library.h"
#include "dialects/tfr/syntax.h"
#include "dialects/tfr/tfr.h"

static bool is_tensor_or_list(MlirType type) {
  return qo_tfr_is_tensor(type) || qo_tfr_is_list(type);
}
static bool is_argument(MlirType type) {
  return is_tensor_or_list(type) || qo_tfr_holds_attr(type);
}
static bool is_any_tensor(MlirType type) { return qo_tfr_is_tensor(type) || qo_is_tensor(type); }
static bool is_element(MlirType type) { return qo_tfr_is_tensor(type) || qo_tfr_holds_attr(type); }
static bool is_any_list(MlirType type) { return qo_tfr_is_list(type) || qo_tfr_is_attr(type); }
static bool is_bool(MlirType type) { return mlirTypeIsAInteger(type) && qo_is_bool(type); }
static bool is_shape(MlirType type) { return qo_str_eq(qo_type_text(type), "!shape.shape"); }

static const qo_type_kind tensor = {"!tfr.tensor", qo_tfr_is_tensor},
                          list = {"!tfr.tensor_list", qo_tfr_is_list},
                          attr = {"!tfr.attr", qo_tfr_is_attr},
                          tensors = {"!tfr.tensor or !tfr.tensor_list", is_tensor_or_list},
                          attr_value = {"!tfr.attr, a number or a vector", qo_tfr_holds_attr},
                          argument = {"a type of tfr, a number or a vector", is_argument},
                          any_tensor = {"!tfr.tensor or a tensor", is_any_tensor},
                          element = {"!tfr.tensor, !tfr.attr, a number or a vector", is_element},
                          any_list = {"!tfr.tensor_list or !tfr.attr", is_any_list},
                          position = {"index", mlirTypeIsAIndex}, truth = {"i1", is_bool},
                          real = {"f32", mlirTypeIsAF32},
                          integer = {"an integer", mlirTypeIsAInteger},
                          shape = {"!shape.shape", is_shape};

static bool verify_constant_tensor(MlirOperation op) {
  MlirType from = qo_operand_type(op, 0), to = qo_result_type(op, 0);
  if (qo_tfr_is_tensor(to)) return true;
  if (qo_tfr_is_attr(from))
    return qo_has_static_shape(to) || qo_op_error(op, "must give a tensor of a static shape");
  qo_dims sizes = QO_NO_DIMS;
  bool is_vector = mlirTypeIsAVector(from);
  for (int64_t i = 0; is_vector && i < mlirShapedTypeGetRank(from); ++i)
    qo_dims_push(&sizes, mlirShapedTypeGetDimSize(from, i));
  MlirType wanted = qo_tensor_type(sizes, is_vector ? mlirShapedTypeGetElementType(from) : from);
  return QO_SAME(to, wanted) || qo_op_error(op, "makes %s of %s, not %s", qo_type_text(wanted),
                                            qo_type_text(from), qo_type_text(to));
}

//===--- Folds --------------------------------------------------------------------------------===//

static bool fold_equal(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  if (QO_IS_NULL(constants[0]) || QO_IS_NULL(constants[1])) return false;
  out_results->constant = qo_bool_attr(qo_context(op), QO_SAME(constants[0], constants[1]));
  return true;
}

static bool fold_list(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  if (!qo_tfr_is_attr(qo_result_type(op, 0))) return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (QO_IS_NULL(constants[i])) return false;
  out_results->constant = qo_array_attr(qo_context(op), constants, qo_operand_count(op));
  return true;
}

static bool fold_length(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                        qo_folded *out_results) {
  MlirOperation built = qo_match(qo_operand(op, 0), "tfr.build_list");
  if (QO_IS_NULL(built)) return false;
  out_results->constant = mlirIntegerAttrGet(qo_result_type(op, 0), qo_operand_count(built));
  return true;
}

static bool fold_element(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  if (QO_IS_NULL(constants[1])) return false;
  MlirOperation built = qo_match(qo_operand(op, 0), "tfr.build_list");
  out_results->value = qo_operand(built, qo_as_int(constants[1]));
  return QO_SAME(qo_type(out_results->value), qo_result_type(op, 0));
}

static bool fold_element_type(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                              qo_folded *out_results) {
  MlirValue x = qo_tfr_unwrap(qo_operand(op, 0));
  if (QO_IS_NULL(x)) return false;
  out_results->constant = mlirTypeAttrGet(qo_element_type(qo_type(x)));
  return true;
}

static MlirOperation materialize_constant(MlirAttribute value, MlirType type, MlirLocation loc) {
  return qo_create_detached(loc, qo_tfr_is_attr(type) ? "tfr.constant" : "arith.constant",
                            QO_TYPES(type), QO_NO_VALUES, QO_ATTRS({"value", value}));
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define LIKE_CALL .parse = qo_tfr_parse_like_call, .print = qo_tfr_print_like_call
#define QUERY(operand_row)                                                                         \
  .traits = QO_PURE, .details = &(operand_row), .parse = qo_tfr_parse_query,                       \
  .print = qo_tfr_print_query, .is_printable = qo_tfr_is_plain_query

static const qo_op_def ops[] = {
    // Its callee need not be in the module, and may have side effects.
    {.name = "tfr.call",
     .operands = QO_OPERANDS({"args", &argument, QO_VARIADIC}),
     .results = QO_RESULTS({"outs", &tensors, QO_VARIADIC}),
     .attrs = QO_INHERENT({"callee", &qo_symbol_kind}),
     LIKE_CALL},
    {.name = "tfr.cast",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"arg", &any_tensor}),
     .results = QO_RESULTS({"out", &any_tensor})},
    {.name = "tfr.constant",
     .traits = QO_PURE | QO_CONSTANT,
     .results = QO_RESULTS({"out", &attr}),
     .attrs = QO_INHERENT({"value"}),
     .parse = qo_tfr_parse_constant,
     .print = qo_tfr_print_constant},
    {.name = "tfr.constant_tensor",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"arg", &attr_value}),
     .results = QO_RESULTS({"out", &any_tensor}),
     .verify = verify_constant_tensor},
    {.name = "tfr.equal",
     .operands = QO_OPERANDS({"x", &attr}, {"y", &attr}),
     .results = QO_RESULTS({"out", &truth}),
     .fold = fold_equal,
     QUERY(qo_tfr_attr_row)},
    {.name = "tfr.get_shape",
     .operands = QO_OPERANDS({"arg", &tensor}),
     .results = QO_RESULTS({"out", &shape}),
     QUERY(qo_tfr_tensor_row)},
    {.name = "tfr.get_element_type",
     .operands = QO_OPERANDS({"arg", &tensor}),
     .results = QO_RESULTS({"out", &attr}),
     .fold = fold_element_type,
     QUERY(qo_tfr_tensor_row)},
    {.name = "tfr.get_length",
     .operands = QO_OPERANDS({"tensor_list", &list}),
     .results = QO_RESULTS({"out", &position}),
     .fold = fold_length,
     QUERY(qo_tfr_list_row)},
    {.name = "tfr.get_element",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"tensor_list", &list}, {"index", &position}),
     .results = QO_RESULTS({"out", &tensor}),
     .fold = fold_element,
     .parse = qo_tfr_parse_get_element,
     .print = qo_tfr_print_get_element},
    {.name = "tfr.build_list",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"tensors", &element, QO_VARIADIC}),
     .results = QO_RESULTS({"out", &any_list}),
     .fold = fold_list},
    {.name = "tfr.quant_raw_data",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &tensors}),
     .results = QO_RESULTS({"output", &tensors}),
     LIKE_CALL},
    {.name = "tfr.quant_qparam",
     .traits = QO_PURE | QO_NAMED_RESULTS,
     .operands = QO_OPERANDS({"input", &tensor}),
     .results = QO_RESULTS({"scale", &tensor}, {"zp", &tensor}),
     LIKE_CALL},
    {.name = "tfr.quant_scale_factor",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"out_scale", &real}, {"in_scales", &list}),
     .results = QO_RESULTS({"scale_factor", &tensor}),
     LIKE_CALL},
    {.name = "tfr.quant_rescale",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &tensor}, {"scale", &tensor}, {"zp", &integer}),
     .results = QO_RESULTS({"output", &tensor}),
     LIKE_CALL},
    {.name = "tfr.quant_act_range",
     .traits = QO_PURE | QO_NAMED_RESULTS,
     .operands = QO_OPERANDS({"act", &attr}, {"scale", &real}, {"zp", &integer}),
     .results = QO_RESULTS({"min", &tensor}, {"max", &tensor}),
     LIKE_CALL},
    {0},
};

static bool has_library(MlirContext context) {
  return *qo_option_string(qo_flags(context), QO_COMPOSITE_LIBRARY_FLAG);
}

const qo_dialect_def qo_tfr_dialect = {
    .name = "tfr",
    .op_tables = QO_OP_TABLES(ops, qo_tfr_function_ops),
    .types = QO_TYPE_ROWS(&qo_tfr_tensor_row, &qo_tfr_list_row, &qo_tfr_attr_row),
    .dependencies = QO_NAMES("arith", "func", "quant", "scf", "shape", "tf"),
    .loads_on_demand = true,
    .is_demanded = has_library,
    .flags = QO_OPTIONS({QO_COMPOSITE_LIBRARY_FLAG, QO_OPTION_STRING,
                         .help = "A file of tfr.func ops, which define custom ops by other ops"}),
    .lend_row = qo_composite_row,
    .canonicalize = QO_PATTERN_SETS(qo_tfr_patterns, qo_tfr_quantization_patterns),
    .materialize_constant = materialize_constant,
};
