// Constants, and the ops that make a tensor from a few numbers or from the shape of another.
#include "dialects/tfl/rows.h"

static bool infer_constant(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  MlirType written = mlirAttributeGetType(qo_attr(op, "value"));
  MlirType quantized = qo_as_type(qo_attr(op, "qtype"));
  types[0] = QO_IS_NULL(quantized) ? written : quantized;
  return true;
}

static bool verify_constant(MlirOperation op) {
  MlirType written = mlirAttributeGetType(qo_attr(op, "value")), result = qo_result_type(op, 0);
  bool fits = qo_is_quantized(result) ? qo_is_integer(written)
                                      : QO_SAME(qo_element_type(written), qo_element_type(result));
  return (fits && qo_shapes_compatible(written, result)) ||
         qo_op_error(op, "cannot give a value of %s as %s", qo_type_text(written),
                     qo_type_text(result));
}

static bool is_quantized_tensor(MlirType type) {
  return qo_is_tensor(type) && qo_is_quantized(type);
}

static const qo_type_kind quantized_kind = {"a quantized tensor", is_quantized_tensor};
static const qo_type_kind none_kind = {"none", mlirTypeIsANone};

static bool evaluate_nothing(qo_eval *e QO_UNUSED, MlirOperation op QO_UNUSED) { return true; }

#define RANDOM_OPTIONS                                                                             \
  QO_INHERENT({"seed", QO_TFL_OPTION("an integer", mlirAttributeIsAInteger, {0, QO_FLAT_I64}),     \
               QO_OPTIONAL, "0"},                                                                  \
              {"seed2", QO_TFL_OPTION("an integer", mlirAttributeIsAInteger, {1, QO_FLAT_I64}),    \
               QO_OPTIONAL, "0"})

const qo_op_def qo_tfl_source_ops[] = {
    {"tfl.pseudo_const", QO_PURE | QO_CONSTANT, .results = QO_RESULTS({"output"}),
     QO_INHERENT({"value", &qo_elements_kind}), .verify = verify_constant, .infer = infer_constant},
    {"tfl.pseudo_qconst", QO_PURE | QO_CONSTANT, .results = QO_RESULTS({"output", &quantized_kind}),
     QO_INHERENT({"qtype", &qo_type_attr_kind, QO_OPTIONAL}, {"value", &qo_elements_kind}),
     .verify = verify_constant, .infer = infer_constant},
    {"tfl.no_value", QO_PURE, .results = QO_RESULTS({"none_val", &none_kind}),
     QO_INHERENT({"value", &qo_unit_kind, QO_OPTIONAL}), .evaluate = evaluate_nothing},

    {QO_TFL_OP("tfl.shape", 77, 55, "tf.Shape", .stored = qo_tfl_run_twin),
     .operands = QO_OPERANDS({"input"}),
     .attrs = QO_INHERENT(QO_TFL_IMPLIED(0, "out_type", 0, qo_tfl_result_type_code)),
     .description = QO_DESCRIBE(QO_ROLE_SHAPE)},
    {QO_TFL_OP("tfl.rank", 110, 86, "tf.Rank", .stored = qo_tfl_run_twin),
     .operands = QO_OPERANDS({"input"}), .description = QO_DESCRIBE(QO_ROLE_SHAPE)},
    {QO_TFL_OP("tfl.broadcast_args", 145, 0, "tf.BroadcastArgs"),
     .operands = QO_OPERANDS({"s0"}, {"s1"})},
    {QO_TFL_OP("tfl.zeros_like", 93, 67, "tf.ZerosLike"), .operands = QO_OPERANDS({"input"})},
    {QO_TFL_OP("tfl.fill", 94, 68, "tf.Fill", .stored = qo_tfl_run_twin, .input = 1,
               .since = {[QO_I1] = 2, [QO_I8] = 3, [QO_I16] = 3, [QO_F16] = 4}),
     .operands = QO_OPERANDS({"dims"}, {"input"})},
    {QO_TFL_OP("tfl.range", 96, 73, "tf.Range", .since = {[QO_I64] = 2}),
     .operands = QO_OPERANDS({"start"}, {"limit"}, {"delta"})},
    {QO_TFL_OP("tfl.one_hot", 85, 61, "tf.OneHot", .stored = qo_tfl_run_twin),
     .operands = QO_OPERANDS({"indices"}, {"depth"}, {"on_value"}, {"off_value"}),
     .attrs = QO_INHERENT(QO_TFL_INT(0, "axis"))},

    {QO_TFL_BUILTIN("tfl.random_standard_normal", 0, 146, 114), .operands = QO_OPERANDS({"shape"}),
     .results = QO_RESULTS({"out"}), .attrs = RANDOM_OPTIONS},
    {QO_TFL_BUILTIN("tfl.random_uniform", 0, 148, 114), .operands = QO_OPERANDS({"shape"}),
     .results = QO_RESULTS({"out"}), .attrs = RANDOM_OPTIONS},
    {QO_TFL_BUILTIN("tfl.multinomial", 0, 149, 114),
     .operands = QO_OPERANDS({"logits"}, {"num_samples"}), .results = QO_RESULTS({"out"}),
     .attrs = RANDOM_OPTIONS},
    {0},
};
