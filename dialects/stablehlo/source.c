// Ops that make a tensor without reading the elements of another.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "quant-opt/description.h"

//===--- Constraints --------------------------------------------------------------------------===//

// A quantized constant holds its stored integers.
static bool constant_fits(MlirAttribute value, MlirType type) {
  MlirType held = mlirAttributeGetType(value);
  return QO_SAME(held, type) || (qo_is_quantized(type) && QO_SAME(held, qo_storage_type(type)));
}

MlirOperation qo_hlo_make_constant(const char *name, MlirAttribute value, MlirType type,
                                   MlirLocation loc) {
  if (!qo_elements_kind.holds(value) || !constant_fits(value, type)) return (MlirOperation){0};
  return qo_create_detached(loc, name, QO_TYPES(type), QO_NO_VALUES, QO_ATTRS({"value", value}));
}

bool qo_hlo_infer_constant(MlirOperation op, MlirType *types, qo_error *error) {
  MlirAttribute value = qo_attr(op, "value");
  if (QO_IS_NULL(value)) return qo_fail(error, "has no value");
  if (QO_IS_NULL(types[0]) || !constant_fits(value, types[0]))
    types[0] = mlirAttributeGetType(value);
  return true;
}

static bool check_iota(MlirOperation op, qo_error *error) {
  MlirType result = qo_result_type(op, 0);
  if (!qo_operand_count(op) && !qo_has_static_shape(result))
    return qo_fail(error, "needs a static shape, not %s: use dynamic_iota", qo_type_text(result));
  return qo_hlo_check_axes("iota_dimension", QO_DIMS(qo_attr_int(op, "iota_dimension")),
                           qo_rank(result), 1, error) &&
         (!qo_operand_count(op) || qo_hlo_check_shape_operand(op, 0, 2, error));
}

static bool infer_dimension_size(MlirOperation op, MlirType *types, qo_error *error) {
  types[0] = qo_tensor_type(QO_NO_DIMS, qo_int_type(qo_context(op), 32));
  return qo_hlo_check_axis_attr(op, "dimension", 1, error);
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_iota(qo_eval *e, MlirOperation op) {
  qo_dims shape;
  return qo_hlo_result_shape(e, op, 0, &shape) &&
         qo_return(e,
                   qo_iota(e->ws, qo_output_dtype(e, 0), shape, qo_attr_int(op, "iota_dimension")));
}

static bool evaluate_dimension_size(qo_eval *e, MlirOperation op) {
  int64_t size = qo_input(e, 0)->shape.at[qo_attr_int(op, "dimension")];
  return qo_return(e, qo_scalar_int(e->ws, QO_I32, size));
}

//===--- Rows ---------------------------------------------------------------------------------===//

// Integers print as %c, everything else as %cst.
static const char *constant_name(MlirOperation op) {
  return qo_is_integer(qo_result_type(op, 0)) ? "c" : "cst";
}

const qo_op_def qo_hlo_source_ops[] = {
    {"stablehlo.constant", QO_PURE | QO_CONSTANT, .results = QO_HLO_RESULT(qo_hlo_static_tensor),
     QO_INHERENT({"value", &qo_elements_kind}), .infer = qo_hlo_infer_constant,
     .parse = qo_hlo_parse_constant, .print = qo_hlo_print_constant, .result_name = constant_name},
    {"stablehlo.dynamic_iota", QO_PURE, QO_OPERANDS({"output_shape", &qo_hlo_shape_vector}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"iota_dimension", &qo_hlo_axis_kind}),
     .evaluate = evaluate_iota,
     QO_HLO_SYNTAX(" $operands, dim = $int(iota_dimension)$attrs : $signature",
                   .check = check_iota)},
    {"stablehlo.get_dimension_size", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_any_tensor}),
     QO_HLO_RESULT(qo_hlo_i32s), QO_INHERENT({"dimension", &qo_hlo_axis_kind}),
     .infer = infer_dimension_size, .evaluate = evaluate_dimension_size,
     QO_HLO_SYNTAX(" $operands, dim = $int(dimension)$attrs : $signature"),
     .description = QO_DESCRIBE(QO_ROLE_SHAPE, .needs_floats = true)},
    {"stablehlo.iota", QO_PURE, .results = QO_HLO_RESULT(qo_hlo_numbers),
     QO_INHERENT({"iota_dimension", &qo_hlo_axis_kind}), .evaluate = evaluate_iota,
     QO_HLO_SYNTAX(" dim = $int(iota_dimension)$attrs : $type", .check = check_iota)},
    {0},
};
