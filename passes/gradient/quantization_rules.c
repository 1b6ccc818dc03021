// Quantizing passes gradients straight through, inside its range.
#include "passes/gradient/rules.h"

#include <math.h>

MlirValue qo_emit_real_values(qo_builder *b, MlirValue x) {
  if (!qo_is_quantized(qo_type(x))) return x;
  return qo_emit(b, "uniform_dequantize", qo_expressed_type(qo_type(x)), QO_VALUES(x), QO_NO_ATTRS);
}

// What the op makes of an infinity in the place of `x`, which is that end of its range.
static MlirValue range_end(qo_builder *b, MlirOperation op, MlirValue x, double infinity) {
  qo_values others = qo_values_slice(qo_operands(b->arena, op), 1, qo_operand_count(op));
  qo_values operands =
      qo_values_concat(b->arena, QO_VALUES(qo_emit_filled(b, x, infinity)), others);
  return qo_emit_real_values(b, qo_result(qo_rebuild(b, op, QO_NO_TYPES, operands), 0));
}

// A range that is given by operands gets the gradient of what it clips.
static bool pass_inside_range(qo_backward *g, MlirOperation op) {
  static const char *const formulas[] = {"low <= x && x <= high ? g : 0", "x < low ? g : 0",
                                         "x > high ? g : 0"};
  qo_builder *b = g->b;
  MlirValue x = qo_emit_real_values(b, qo_operand(op, 0)), dy = qo_result_gradient(g, 0);
  MlirValue low = range_end(b, op, x, -INFINITY), high = range_end(b, op, x, INFINITY);
  for (int64_t i = 0; i < QO_COUNT(formulas); ++i) {
    if (!qo_needs_gradient(g, i)) continue;
    MlirValue gradient =
        QO_FORMULA(b, formulas[i], {"g", dy}, {"x", x}, {"low", low}, {"high", high});
    if (i > 0) {
      int64_t axis = qo_str_starts_with(qo_name(op), "tf.FakeQuant") ? qo_value_rank(x) - 1
                                                                     : qo_attr_int(op, "axis");
      MlirValue bound = qo_operand(op, i);
      gradient = qo_emit_unbroadcast(b, gradient, qo_value_rank(bound) ? QO_DIMS(axis) : QO_NO_DIMS,
                                     bound);
    }
    if (!qo_add_gradient(g, i, gradient)) return false;
  }
  return true;
}

static bool pass_inside_given_range(qo_backward *g, MlirOperation op) {
  return (qo_attr_bool(op, "range_given") ? pass_inside_range : qo_pass_gradient)(g, op);
}

const qo_gradient_rule qo_quantization_gradients[] = {
    {"stablehlo.uniform_quantize", pass_inside_range},
    {"stablehlo.uniform_dequantize", qo_pass_gradient},
    {"quant.qcast", pass_inside_range},
    {"quant.dcast", qo_pass_gradient},
    {"quantfork.qcast", pass_inside_range},
    {"quantfork.dcast", qo_pass_gradient},
    {"quantfork.const_fake_quant", pass_inside_range},
    {"quantfork.const_fake_quant_per_axis", pass_inside_range},
    {"quantfork.stats", qo_pass_gradient},
    {"tf.CustomAggregator", qo_pass_gradient},
    {"tf.FakeQuantWithMinMaxArgs", pass_inside_range},
    {"tf.FakeQuantWithMinMaxVars", pass_inside_range},
    {"tf.FakeQuantWithMinMaxVarsPerChannel", pass_inside_range},
    {"tf.QuantizeAndDequantizeV2", pass_inside_given_range},
    {"tf.QuantizeAndDequantizeV3", pass_inside_given_range},
    {"tf.QuantizeAndDequantizeV4", pass_inside_given_range},
    {0},
};
