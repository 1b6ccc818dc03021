// The casts and statistics that TensorFlow's quantizer leaves in a module between its passes.
#include "dialects/common/hooks.h"
#include "dialects/quantfork/casts.h"
#include "quant-opt/eval.h"

#include <inttypes.h>

static bool verify_same_type(MlirOperation op) {
  MlirType operand = qo_operand_type(op, 0), result = qo_result_type(op, 0);
  if (QO_SAME(qo_element_type(operand), qo_element_type(result)) &&
      qo_shapes_compatible(operand, result))
    return true;
  return qo_op_error(op, "must keep the type %s, but gives %s", qo_type_text(operand),
                     qo_type_text(result));
}

static bool verify_storage_cast(MlirOperation op) {
  MlirType operand = qo_operand_type(op, 0), result = qo_result_type(op, 0);
  if (!qo_is_float(operand) && !qo_is_float(result)) return true;
  return qo_op_error(op, "casts between quantized and integer types, not from %s to %s",
                     qo_type_text(operand), qo_type_text(result));
}

static bool verify_stats(MlirOperation op) {
  if (!verify_same_type(op)) return false;
  MlirType layer = mlirAttributeGetType(qo_attr(op, "layerStats"));
  if (!qo_is_float(layer) || !qo_dims_equal(qo_shape(layer), QO_DIMS(2)))
    return qo_op_error(op, "needs a minimum and a maximum as layerStats, but has %s",
                       qo_type_text(layer));
  if (!qo_has_attr(op, "axisStats")) return true;

  qo_dims shape = qo_shape(qo_operand_type(op, 0));
  int64_t axis = qo_attr_int(op, "axis");
  if (!qo_has_attr(op, "axis") || axis < 0 ||
      (qo_has_rank(qo_operand_type(op, 0)) && axis >= shape.count))
    return qo_op_error(op, "needs an axis of its operand for axisStats");
  MlirType slices = mlirAttributeGetType(qo_attr(op, "axisStats"));
  int64_t count =
      shape.count ? qo_dims_product(qo_dims_slice(shape, axis, shape.count)) : QO_DYNAMIC;
  if (qo_is_float(slices) && qo_dims_compatible(qo_shape(slices), QO_DIMS(count, 2))) return true;
  return qo_op_error(op, "needs floats of shape %s as axisStats, but has %s",
                     qo_dims_format(QO_DIMS(count, 2)).text, qo_type_text(slices));
}

static bool verify_fake_quant(MlirOperation op) {
  if (!verify_same_type(op)) return false;
  int64_t bits = qo_attr_int(op, "num_bits");
  if (bits < 1 || bits > 32) return qo_op_error(op, "needs from 1 to 32 bits, not %" PRId64, bits);
  if (qo_list_size(qo_attr(op, "min")) == qo_list_size(qo_attr(op, "max"))) return true;
  return qo_op_error(op, "needs as many minima as maxima");
}

// One number, or a list with one for each index of the op's axis.
static qo_tensor *bound(qo_eval *e, MlirOperation op, const char *name) {
  qo_tensor *x = qo_input(e, 0);
  MlirAttribute attr = qo_attr(op, name);
  if (!qo_has_attr(op, "axis")) return qo_scalar_like(e->ws, x, qo_as_float(attr));
  qo_tensor *values = qo_tensor_new(e->ws, QO_F64, QO_DIMS(qo_list_size(attr)));
  for (int64_t i = 0; values && i < values->count; ++i)
    ((double *)qo_tensor_data(values))[i] = qo_float_at(attr, i);
  return qo_along_axis(e->ws, qo_convert(e->ws, values, x->dtype), qo_attr_int(op, "axis"),
                       x->shape.count);
}

static bool evaluate_fake_quant(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_fake_quant(e->ws, qo_input(e, 0), bound(e, op, "min"), bound(e, op, "max"),
                                    qo_attr_int(op, "num_bits"), qo_attr_bool(op, "narrow_range"),
                                    false));
}

// scast(scast(x)) -> x, if that is back at the type of x
static bool fold_storage_cast(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                              qo_folded *out_results) {
  MlirValue x = qo_operand(qo_match(qo_operand(op, 0), "quantfork.scast"), 0);
  if (QO_IS_NULL(x) || !QO_SAME(qo_type(x), qo_result_type(op, 0))) return false;
  out_results[0].value = x;
  return true;
}

// Leaves room for more fields.
#define CAST(op_name)                                                                              \
  .name = (op_name), .operands = QO_OPERANDS({"arg"}), .results = QO_RESULTS({"result"}),          \
  .infer = qo_infer_same_shape
// clang-format off
#define GRID_ATTRS \
  {"num_bits", &qo_i64_kind}, \
  {"narrow_range", &qo_bool_kind, QO_OPTIONAL, "false"}, \
  {"is_signed", &qo_bool_kind, QO_OPTIONAL, "false"}
// clang-format on

// The executor quantizes and dequantizes by an op's types, so a cast has nothing left to do.
// Statistics are not pure, so that they outlive a value that nothing uses yet.
static const qo_op_def ops[] = {
    {CAST("quantfork.qcast"), .traits = QO_PURE, .evaluate = qo_evaluate_identity},
    {CAST("quantfork.dcast"), .traits = QO_PURE, .evaluate = qo_evaluate_identity},
    {CAST("quantfork.scast"), .traits = QO_PURE | QO_SEES_STORAGE, .verify = verify_storage_cast,
     .evaluate = qo_evaluate_storage_cast, .fold = fold_storage_cast},
    {CAST("quantfork.stats"),
     .attrs = QO_INHERENT({"layerStats", &qo_elements_kind},
                          {"axisStats", &qo_elements_kind, QO_OPTIONAL},
                          {"axis", &qo_i64_kind, QO_OPTIONAL}),
     .verify = verify_stats, .evaluate = qo_evaluate_identity},
    {CAST("quantfork.stats_ref"), .attrs = QO_INHERENT({"statsKey", &qo_string_kind}),
     .verify = verify_same_type, .evaluate = qo_evaluate_identity},
    {CAST("quantfork.coupled_ref"), .attrs = QO_INHERENT({"coupledKey", &qo_string_kind}),
     .verify = verify_same_type, .evaluate = qo_evaluate_identity},
    {CAST("quantfork.const_fake_quant"), .traits = QO_PURE,
     .attrs = QO_INHERENT({"min", &qo_float_kind}, {"max", &qo_float_kind}, GRID_ATTRS),
     .verify = verify_fake_quant, .evaluate = evaluate_fake_quant},
    {CAST("quantfork.const_fake_quant_per_axis"), .traits = QO_PURE,
     .attrs = QO_INHERENT({"min", &qo_array_kind}, {"max", &qo_array_kind}, {"axis", &qo_i64_kind},
                          GRID_ATTRS),
     .verify = verify_fake_quant, .evaluate = evaluate_fake_quant},
    {0},
};

const qo_dialect_def qo_quantfork_dialect = {
    .name = "quantfork",
    .op_tables = QO_OP_TABLES(ops),
    .dependencies = QO_NAMES("quant"),
    .flags = qo_cast_flags,
};

static bool is_named_by_flag(MlirContext context) {
  return qo_option_is(qo_flags(context), "cast-dialect", "quantization");
}

// qo_build_cast_op tells by its being loaded that the input uses it.
const qo_dialect_def qo_quantization_dialect = {
    .name = "quantization",
    .op_tables = QO_OP_TABLES(ops),
    .dependencies = QO_NAMES("quant"),
    .loads_on_demand = true,
    .is_demanded = is_named_by_flag,
};
