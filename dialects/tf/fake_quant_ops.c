// Ops that round floats as quantizing them would.
#include "dialects/tf/fake_quant.h"
#include "dialects/tf/rows.h"

#include <inttypes.h>
#include <math.h>

static bool verify_fake_quant(MlirOperation op) {
  int64_t bits = qo_attr_int(op, "num_bits");
  if (bits < 2 || bits > 16) return qo_op_error(op, "needs from 2 to 16 bits, not %" PRId64, bits);
  if (qo_is(op, "tf.FakeQuantWithMinMaxArgs")) {
    double min = qo_attr_float(op, "min"), max = qo_attr_float(op, "max");
    return min < max || qo_op_error(op, "needs a min below its max, but has [%g, %g]", min, max);
  }
  int64_t rank = qo_is(op, "tf.FakeQuantWithMinMaxVarsPerChannel") ? 1 : 0;
  int64_t channels = qo_dim(qo_operand_type(op, 0), -1);
  for (int64_t i = 1; i < 3; ++i) {
    if (!qo_tf_verify_rank(op, i, rank, rank)) return false;
    if (!qo_sizes_compatible(qo_dim(qo_operand_type(op, i), 0), channels))
      return qo_op_error(op, "has bounds of %s for %" PRId64 " channels",
                         qo_type_text(qo_operand_type(op, i)), channels);
  }
  return qo_tf_verify_rank(op, 0, rank, QO_MAX_RANK);
}

static bool evaluate_fake_quant(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  bool has_operands = e->inputs.count == 3;
  qo_tensor *min =
      has_operands ? qo_input(e, 1) : qo_scalar_like(e->ws, x, qo_attr_float(op, "min"));
  qo_tensor *max =
      has_operands ? qo_input(e, 2) : qo_scalar_like(e->ws, x, qo_attr_float(op, "max"));
  return qo_return(e, qo_fake_quant(e->ws, x, min, max, qo_attr_int(op, "num_bits"),
                                    qo_attr_bool(op, "narrow_range"),
                                    qo_is(op, "tf.FakeQuantWithMinMaxVars")));
}

// One bound of the range, shaped to broadcast against the input: an operand, or the input's
// extreme.
static qo_tensor *range_bound(qo_eval *e, MlirOperation op, int64_t operand, qo_binary_op extreme) {
  qo_tensor *x = qo_input(e, 0);
  int64_t axis = qo_attr_int(op, "axis"), rank = x->shape.count;
  if (!qo_attr_bool(op, "range_given"))
    return qo_reduce_keeping_axes(e->ws, extreme, x, qo_dims_complement(QO_DIMS(axis), rank));
  return axis == -1 ? qo_input(e, operand) : qo_along_axis(e->ws, qo_input(e, operand), axis, rank);
}

// The factor that takes `bound` to `level`, or infinity if they are not on one side of zero.
static qo_tensor *factor_for(qo_workspace *ws, qo_tensor *bound, qo_tensor *level) {
  qo_tensor *agree =
      qo_compare(ws, QO_GT, qo_multiply(ws, bound, level), qo_scalar_like(ws, level, 0));
  return qo_select(ws, agree, qo_divide(ws, level, bound), qo_scalar_like(ws, level, INFINITY));
}

// Unlike FakeQuant this has no zero point: the bound that allows the coarser steps sets them.
static bool evaluate_quantize_and_dequantize(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0);
  int64_t bits = qo_attr_int(op, "num_bits");
  if (e->inputs.count == 4 && !qo_input_int(e, 3, &bits)) return false;
  if (bits < 1 || bits > 62) return qo_eval_error(e, "cannot quantize to %" PRId64 " bits", bits);
  qo_levels levels = qo_tf_symmetric_levels(op, bits);
  qo_tensor *lowest = qo_scalar_like(ws, x, (double)levels.min),
            *highest = qo_scalar_like(ws, x, (double)levels.max);

  qo_tensor *min = range_bound(e, op, 1, QO_MINIMUM), *max = range_bound(e, op, 2, QO_MAXIMUM);
  qo_tensor *from_min = factor_for(ws, min, lowest), *from_max = factor_for(ws, max, highest);
  qo_tensor *uses_min = qo_compare(ws, QO_LT, from_min, from_max);
  qo_tensor *step =
      qo_select(ws, uses_min, qo_divide(ws, min, lowest), qo_divide(ws, max, highest));
  qo_tensor *factor = qo_minimum(ws, from_min, from_max);
  factor = qo_select(ws, qo_unary(ws, QO_IS_INF, factor), qo_scalar_like(ws, x, 0), factor);

  qo_tensor *stored = qo_multiply(ws, x, factor);
  if (qo_attr_bool(op, "range_given")) stored = qo_clamp(ws, lowest, stored, highest);
  stored = qo_attr_is(op, "round_mode", "HALF_UP")
               ? qo_unary(ws, QO_FLOOR, qo_add(ws, stored, qo_scalar_like(ws, x, 0.5)))
               : qo_unary(ws, QO_ROUND_EVEN, stored);
  return qo_return(e, qo_multiply(ws, stored, step));
}

// clang-format off
#define GRID_ATTRS \
  {"narrow_range", &qo_bool_kind, QO_OPTIONAL, "false"}, \
  {"num_bits", &qo_i64_kind, QO_OPTIONAL, "8"}
// clang-format on

static const qo_value_def range_operands[] = {
    {"inputs", &qo_tf_floats}, {"min", &qo_tf_floats}, {"max", &qo_tf_floats}, {0}};

// clang-format off
#define SYMMETRIC_ATTRS \
  {"axis", &qo_i64_kind, QO_OPTIONAL, "-1"}, \
  {"signed_input", &qo_bool_kind, QO_OPTIONAL, "true"}
// clang-format on

static const qo_inherent_def quantize_and_dequantize_attrs[] = {
    GRID_ATTRS,
    SYMMETRIC_ATTRS,
    {"range_given", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"round_mode", &qo_string_kind, QO_OPTIONAL, "\"HALF_TO_EVEN\"",
     QO_NAMES("HALF_TO_EVEN", "HALF_UP")},
    {0}};

#define FAKE_QUANT_VARS(op_name)                                                                   \
  .name = (op_name), .traits = QO_PURE, .operands = range_operands,                                \
  .results = QO_RESULTS({"outputs", &qo_tf_floats}), .attrs = QO_INHERENT(GRID_ATTRS),             \
  .verify = verify_fake_quant, .infer = qo_tf_infer_like_operand, .evaluate = evaluate_fake_quant

#define SYMMETRIC(op_name)                                                                         \
  .name = (op_name), .traits = QO_PURE, .results = QO_RESULTS({"output", &qo_tf_floats}),          \
  .infer = qo_tf_infer_like_operand, .evaluate = evaluate_quantize_and_dequantize

const qo_op_def qo_tf_fake_quant_ops[] = {
    {.name = "tf.FakeQuantWithMinMaxArgs",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"inputs", &qo_tf_floats}),
     .results = QO_RESULTS({"outputs", &qo_tf_floats}),
     .attrs = QO_INHERENT(GRID_ATTRS, {"min", &qo_float_kind, QO_OPTIONAL, "-6.0 : f32"},
                          {"max", &qo_float_kind, QO_OPTIONAL, "6.0 : f32"}),
     .verify = verify_fake_quant,
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_fake_quant},
    {FAKE_QUANT_VARS("tf.FakeQuantWithMinMaxVars")},
    {FAKE_QUANT_VARS("tf.FakeQuantWithMinMaxVarsPerChannel")},
    {SYMMETRIC("tf.QuantizeAndDequantizeV2"), .operands = range_operands,
     .attrs = quantize_and_dequantize_attrs},
    {SYMMETRIC("tf.QuantizeAndDequantizeV3"),
     .operands = QO_OPERANDS({"input", &qo_tf_floats}, {"input_min", &qo_tf_floats},
                             {"input_max", &qo_tf_floats}, {"num_bits", &qo_tf_integers}),
     .attrs = QO_INHERENT(SYMMETRIC_ATTRS, {"narrow_range", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"range_given", &qo_bool_kind, QO_OPTIONAL, "true"})},
    {SYMMETRIC("tf.QuantizeAndDequantizeV4"), .operands = range_operands,
     .attrs = quantize_and_dequantize_attrs},
    {0},
};
