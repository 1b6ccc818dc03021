// Ops that change the element type.
#include "dialects/common/hooks.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"

//===--- Constraints --------------------------------------------------------------------------===//

static bool infer_dequantize(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = qo_expressed_type(qo_operand_type(op, 0));
  return true;
}

static bool check_quantize(MlirOperation op, qo_error *error) {
  MlirType from = qo_element_type(qo_expressed_type(qo_operand_type(op, 0)));
  MlirType to = qo_element_type(qo_expressed_type(qo_result_type(op, 0)));
  return QO_SAME(from, to) ||
         qo_hlo_violates(error, 2, "the operand stands for %s, but the result for %s",
                         qo_type_text(from), qo_type_text(to));
}

static bool check_bitcast(MlirOperation op, qo_error *error) {
  MlirType wide = qo_operand_type(op, 0), narrow = qo_result_type(op, 0);
  if (qo_is_complex(wide) != qo_is_complex(narrow))
    return qo_hlo_violates(error, 2, "cannot turn complex numbers into real ones, or back");
  if (qo_bit_width(wide) < qo_bit_width(narrow)) {
    wide = qo_result_type(op, 0);
    narrow = qo_operand_type(op, 0);
  }
  qo_dims shape = qo_shape(wide);
  int64_t pieces = qo_bit_width(wide) / qo_bit_width(narrow);
  if (pieces > 1) qo_dims_push(&shape, pieces);
  return (pieces * qo_bit_width(narrow) == qo_bit_width(wide) &&
          qo_dims_compatible(shape, qo_shape(narrow))) ||
         qo_hlo_violates(error, 1, "the bits of %s do not make up a %s", qo_type_text(wide),
                         qo_type_text(narrow));
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_convert(qo_eval *e, MlirOperation op) {
  return qo_return(e,
                   qo_hlo_cast(e, qo_input(e, 0), qo_operand_type(op, 0), qo_result_type(op, 0)));
}

//===--- Rows ---------------------------------------------------------------------------------===//

const qo_op_def qo_hlo_conversion_ops[] = {
    {"stablehlo.bitcast_convert", QO_PURE | QO_SEES_STORAGE,
     QO_OPERANDS({"operand", &qo_hlo_any_tensor}), QO_HLO_RESULT(qo_hlo_weights),
     .evaluate = qo_evaluate_bitcast, QO_HLO_SYNTAX(QO_HLO_ALL_TYPES, .check = check_bitcast)},
    {"stablehlo.convert", QO_PURE | QO_HLO_ELEMENTWISE,
     QO_OPERANDS({"operand", &qo_hlo_plain_tensor}), QO_HLO_RESULT(qo_hlo_plain_tensor),
     .infer = qo_infer_same_shape, .evaluate = evaluate_convert, QO_HLO_SYNTAX(QO_HLO_ONE_TYPE)},
    {"stablehlo.uniform_dequantize", QO_PURE, QO_OPERANDS({"operand", &qo_hlo_quantized}),
     QO_HLO_RESULT(qo_hlo_plain_floats), .infer = infer_dequantize,
     .evaluate = qo_evaluate_identity, QO_HLO_SYNTAX(QO_HLO_ONE_TYPE)},
    {"stablehlo.uniform_quantize", QO_PURE, QO_OPERANDS({"operand", &qo_hlo_quantizable}),
     QO_HLO_RESULT(qo_hlo_quantized), .infer = qo_infer_same_shape,
     .evaluate = qo_evaluate_identity, QO_HLO_SYNTAX(QO_HLO_ONE_TYPE, .check = check_quantize)},
    {0},
};
