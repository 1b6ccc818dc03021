// Biases, batch norms, and ops that round floats as quantizing them would.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/layout.h"

#include <inttypes.h>
#include <math.h>

// Whether the operands from 1 to `last` have one value for each channel of the first.
static bool are_per_channel(qo_builder *b, MlirOperation op, int64_t last) {
  MlirType x = qo_operand_type(op, 0);
  qo_dims channels = QO_DIMS(qo_dim(x, qo_tf_channel_axis(op, qo_rank(x))));
  for (int64_t i = 1; i <= last; ++i)
    if (qo_rank(x) < 2 || !qo_dims_compatible(qo_shape(qo_operand_type(op, i)), channels))
      return qo_cannot_lower(b, op, "operand %" PRId64 " does not have one value for each channel",
                             i);
  return true;
}

static MlirValue bias_add(qo_builder *b, MlirOperation op) {
  if (!are_per_channel(b, op, 1)) return (MlirValue){0};
  MlirValue x = qo_operand(op, 0);
  qo_dims axis = QO_DIMS(qo_tf_channel_axis(op, qo_value_rank(x)));
  return qo_emit_binary(b, "add", x, qo_emit_spread(b, qo_operand(op, 1), axis, x));
}

static MlirValue moving_average(qo_builder *b, MlirValue old, MlirValue latest, double share) {
  if (share == 1) return latest;
  MlirValue kept = qo_emit_right(b, "multiply", old, 1 - share);
  return qo_emit_binary(b, "add", kept, qo_emit_right(b, "multiply", latest, share));
}

// In training, the statistics are those of the batch, and the operands' move toward them.
static bool batch_norm(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  MlirValue scale = qo_operand(op, 1), mean = qo_operand(op, 3), variance = qo_operand(op, 4);
  int64_t rank = qo_rank(qo_operand_type(op, 0)), axis = qo_tf_channel_axis(op, rank);
  qo_dims others = qo_dims_complement(QO_DIMS(axis), rank);
  int64_t count = qo_dims_product(qo_dims_pick(qo_shape(qo_operand_type(op, 0)), others));
  bool is_training = qo_attr_bool(op, "is_training");
  if (!are_per_channel(b, op, is_training ? 2 : 4)) return false;
  if (!qo_is_unused(qo_result(op, 5)) && qo_result_count(op) > 5)
    return qo_cannot_lower(b, op, "its last result, which is meant for gradients, is used");
  if (is_training && count == QO_DYNAMIC && !qo_is_unused(qo_result(op, 2)))
    return qo_cannot_lower(b, op, "it updates the variance from a batch of dynamic size");

  MlirValue x = qo_emit_convert(b, qo_operand(op, 0), qo_type(scale));
  out_results[1] = mean;
  out_results[2] = variance;
  out_results[3] = out_results[4] = qo_emit_filled(b, scale, 0);
  if (is_training) {
    out_results[3] = mean = qo_emit_mean(b, x, others);
    MlirValue centered =
        qo_emit_binary(b, "subtract", x, qo_emit_spread(b, mean, QO_DIMS(axis), x));
    out_results[4] = variance =
        qo_emit_mean(b, qo_emit_binary(b, "multiply", centered, centered), others);
    double share = qo_attr_float(op, "exponential_avg_factor");
    double unbiasing = count > 1 ? (double)count / (double)(count - 1) : 1;
    out_results[1] = moving_average(b, out_results[1], mean, share);
    out_results[2] =
        moving_average(b, out_results[2], qo_emit_right(b, "multiply", variance, unbiasing), share);
  }
  out_results[0] = qo_emit(
      b, "batch_norm_inference", qo_type(x), QO_VALUES(x, scale, qo_operand(op, 2), mean, variance),
      QO_ATTRS({"epsilon", qo_f32_attr(b->context, qo_attr_float(op, "epsilon"))},
               {"feature_index", qo_i64_attr(b->context, axis)}));
  return true;
}

static MlirValue clipped(qo_builder *b, MlirValue x, double low, double high) {
  return qo_emit_right(b, "minimum", qo_emit_right(b, "maximum", x, low), high);
}

static MlirValue round_up(qo_builder *b, MlirValue x) {
  return qo_emit_unary(b, "floor", qo_emit_right(b, "add", x, 0.5));
}

static MlirValue range_bound(qo_builder *b, MlirOperation op, int64_t operand, const char *attr) {
  return qo_operand_count(op) == 3
             ? qo_operand(op, operand)
             : qo_emit_scalar(b, qo_operand_type(op, 0), qo_attr_float(op, attr));
}

// Step for step as qo_fake_quant, so that ties fall the same way.
static MlirValue fake_quant(qo_builder *b, MlirOperation op) {
  MlirValue min = range_bound(b, op, 1, "min"), max = range_bound(b, op, 2, "max");
  double lowest = qo_attr_bool(op, "narrow_range"),
         highest = ldexp(1, (int)qo_attr_int(op, "num_bits")) - 1;
  MlirValue span = qo_emit_binary(b, "subtract", max, min);
  MlirValue scale = qo_emit_right(b, "divide", span, highest - lowest);
  MlirValue inverse = qo_emit_left(b, "divide", highest - lowest, span);
  MlirValue zero_point =
      qo_emit_left(b, "subtract", lowest, qo_emit_binary(b, "divide", min, scale));
  zero_point = qo_emit_unary(b, "round_nearest_afz", clipped(b, zero_point, lowest, highest));
  MlirValue low =
      qo_emit_binary(b, "multiply", qo_emit_left(b, "subtract", lowest, zero_point), scale);
  MlirValue high =
      qo_emit_binary(b, "multiply", qo_emit_left(b, "subtract", highest, zero_point), scale);
  MlirValue zero_level =
      round_up(b, qo_emit_binary(b, "multiply", qo_emit_unary(b, "negate", low), inverse));
  MlirValue is_unset = qo_emit_test(b, "EQ", min, 0);
  is_unset = qo_emit_binary(b, "and", is_unset, qo_emit_test(b, "EQ", max, 0));

  MlirValue x =
      qo_emit_binary(b, "minimum", qo_emit_binary(b, "maximum", qo_operand(op, 0), low), high);
  x = qo_emit_binary(b, "subtract", x, low);
  x = qo_is(op, "tf.FakeQuantWithMinMaxVars") ? qo_emit_binary(b, "divide", x, scale)
                                              : qo_emit_binary(b, "multiply", x, inverse);
  x = qo_emit_binary(b, "multiply", round_up(b, qo_emit_binary(b, "subtract", x, zero_level)),
                     scale);
  return qo_emit_select(b, is_unset, qo_emit_filled(b, x, 0), x);
}

// One bound of the range, shaped to broadcast against the input: an operand, or its extreme.
static MlirValue given_or_seen(qo_builder *b, MlirOperation op, int64_t operand,
                               const char *extreme) {
  MlirValue x = qo_operand(op, 0), bound = qo_operand(op, operand);
  int64_t axis = qo_attr_int(op, "axis"), rank = qo_value_rank(x);
  if (!qo_attr_bool(op, "range_given"))
    bound = qo_emit_reduce(b, extreme, x, qo_dims_complement(QO_DIMS(axis), rank));
  if (axis < 0) return bound;
  return qo_emit_reshape(b, bound,
                         qo_dims_concat(qo_value_shape(bound), qo_dims_filled(rank - 1 - axis, 1)));
}

// The factor that takes `bound` to `level`, or infinity if they are not on one side of zero.
static MlirValue factor_for(qo_builder *b, MlirValue bound, double level) {
  MlirValue agree = qo_emit_test(b, "GT", qo_emit_right(b, "multiply", bound, level), 0);
  MlirValue factor = qo_emit_left(b, "divide", level, bound);
  return qo_emit_select(b, agree, factor, qo_emit_filled(b, bound, INFINITY));
}

// There is no zero point: the bound that allows the coarser steps sets them.
static MlirValue quantize_and_dequantize(qo_builder *b, MlirOperation op) {
  int64_t bits =
      qo_operand_count(op) == 4 ? qo_operand_ints(op, 3).at[0] : qo_attr_int(op, "num_bits");
  if (bits < 1 || bits > 62) return qo_leave(b, op, "it has %" PRId64 " bits", bits);
  bool is_signed = qo_attr_bool(op, "signed_input");
  double levels = ldexp(1, (int)bits - is_signed), highest = levels - 1;
  double lowest = is_signed ? qo_attr_bool(op, "narrow_range") - levels : 0;
  MlirValue min = given_or_seen(b, op, 1, "minimum"), max = given_or_seen(b, op, 2, "maximum");
  MlirValue from_min = factor_for(b, min, lowest), from_max = factor_for(b, max, highest);
  MlirValue steps[] = {qo_emit_right(b, "divide", min, lowest),
                       qo_emit_right(b, "divide", max, highest)};
  MlirValue step =
      qo_emit_select(b, qo_emit_compare(b, "LT", from_min, from_max), steps[0], steps[1]);
  MlirValue factor = qo_emit_binary(b, "minimum", from_min, from_max);
  MlirValue is_unbounded = qo_emit_test(b, "EQ", factor, INFINITY);
  factor = qo_emit_select(b, is_unbounded, qo_emit_filled(b, factor, 0), factor);

  MlirValue x = qo_emit_binary(b, "multiply", qo_operand(op, 0), factor);
  if (qo_attr_bool(op, "range_given")) x = clipped(b, x, lowest, highest);
  x = qo_attr_is(op, "round_mode", "HALF_UP") ? round_up(b, x)
                                              : qo_emit_unary(b, "round_nearest_even", x);
  return qo_emit_binary(b, "multiply", x, step);
}

const qo_rule qo_normalization_rules[] = {
    {"tf.BiasAdd", bias_add},
    {"tf.BiasAddV1", bias_add},
    {"tf.FusedBatchNorm", .lower_all = batch_norm},
    {"tf.FusedBatchNormV2", .lower_all = batch_norm},
    {"tf.FusedBatchNormV3", .lower_all = batch_norm},
    {"tf.FakeQuantWithMinMaxArgs", fake_quant},
    {"tf.FakeQuantWithMinMaxVars", fake_quant},
    {"tf.FakeQuantWithMinMaxVarsPerChannel", fake_quant},
    {"tf.QuantizeAndDequantizeV2", quantize_and_dequantize},
    {"tf.QuantizeAndDequantizeV3", quantize_and_dequantize, .constants = QO_AT(3)},
    {"tf.QuantizeAndDequantizeV4", quantize_and_dequantize},
    {0},
};
