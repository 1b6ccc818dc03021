// Biases, batch norms, softmax, and ops that round floats as quantizing them would.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/fake_quant.h"
#include "dialects/tf/plans.h"

#include <inttypes.h>
#include <math.h>

// Whether the operands after `input`, up to `last`, have one value for each of its channels.
static bool are_per_channel(qo_builder *b, MlirOperation op, int64_t input, int64_t last) {
  for (int64_t i = 0; i <= input; ++i)
    if (qo_rank(qo_operand_type(op, i)) < 2)
      return qo_cannot_lower(b, op, "its input needs a rank of 2 or more");
  MlirType x = qo_operand_type(op, input);
  qo_dims channels = QO_DIMS(qo_dim(x, qo_tf_channel_axis(op, qo_rank(x))));
  for (int64_t i = input + 1; i <= last; ++i)
    if (!qo_dims_compatible(qo_shape(qo_operand_type(op, i)), channels))
      return qo_cannot_lower(b, op, "operand %" PRId64 " does not have one value for each channel",
                             i);
  return true;
}

static MlirValue bias_add(qo_builder *b, MlirOperation op) {
  if (!are_per_channel(b, op, 0, 1)) return (MlirValue){0};
  MlirValue x = qo_operand(op, 0);
  qo_dims axis = QO_DIMS(qo_tf_channel_axis(op, qo_value_rank(x)));
  return qo_emit_binary(b, "add", x, qo_emit_spread(b, qo_operand(op, 1), axis, x));
}

static MlirValue moving_average(qo_builder *b, MlirValue old, MlirValue latest, double share) {
  if (share == 1) return latest;
  return QO_FORMULA(b, "old * (1 - share) + latest * share", {"old", old}, {"latest", latest},
                    {"share", .number = share});
}

// Zeros for a result that holds nothing.
static MlirValue spare_result(qo_builder *b, MlirOperation op, int64_t index) {
  MlirType type = qo_result_type(op, index);
  return qo_emit_constant(b, qo_splat_attr(qo_with_shape(type, qo_tf_spare_shape(type)), 0));
}

// Of the batch, as an estimate for the population.
static MlirValue unbiased(qo_builder *b, MlirValue variance, MlirValue x, qo_dims axes) {
  qo_term count = {"n", .number = (double)qo_dims_product(qo_dims_pick(qo_value_shape(x), axes))};
  if (count.number < 0)
    count.value = qo_emit_count(b, x, axes, qo_type(x));
  else if (count.number < 2)
    return variance;
  return QO_FORMULA(b,
                    QO_IS_NULL(count.value) ? "v * (n / (n - 1))" : "v * (n / maximum(n - 1, 1))",
                    {"v", variance}, count);
}

// In training, the statistics are those of the batch, and the operands' move toward them.
static bool batch_norm(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  MlirValue scale = qo_operand(op, 1), mean = qo_operand(op, 3), variance = qo_operand(op, 4);
  int64_t rank = qo_rank(qo_operand_type(op, 0)), axis = qo_tf_channel_axis(op, rank);
  bool is_training = qo_attr_bool(op, "is_training");
  double share = qo_attr_float(op, "exponential_avg_factor");
  if (!are_per_channel(b, op, 0, is_training && share == 1 ? 2 : 4)) return false;

  MlirValue x = qo_emit_convert(b, qo_operand(op, 0), qo_type(scale));
  out_results[1] = mean;
  out_results[2] = variance;
  out_results[3] = out_results[4] = qo_emit_filled(b, scale, 0);
  if (qo_result_count(op) > 5) out_results[5] = spare_result(b, op, 5);
  if (is_training) {
    qo_dims others = qo_dims_complement(QO_DIMS(axis), rank);
    out_results[3] = mean = qo_emit_mean(b, x, others);
    MlirValue squares = QO_FORMULA(b, "d = x - mean; d * d", {"x", x},
                                   {"mean", qo_emit_spread(b, mean, QO_DIMS(axis), x)});
    out_results[4] = variance = qo_emit_mean(b, squares, others);
    out_results[1] = moving_average(b, out_results[1], mean, share);
    out_results[2] = moving_average(b, out_results[2], unbiased(b, variance, x, others), share);
  }
  out_results[0] = qo_emit(
      b, "batch_norm_inference", qo_type(x), QO_VALUES(x, scale, qo_operand(op, 2), mean, variance),
      QO_ATTRS({"epsilon", qo_f32_attr(b->context, qo_attr_float(op, "epsilon"))},
               {"feature_index", qo_i64_attr(b->context, axis)}));
  return true;
}

static bool batch_norm_gradient(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  if (!are_per_channel(b, op, 1, 4)) return false;
  MlirValue scale = qo_operand(op, 2), mean = qo_operand(op, 3), variance = qo_operand(op, 4);
  MlirValue dy = qo_emit_convert(b, qo_operand(op, 0), qo_type(scale));
  MlirValue x = qo_emit_convert(b, qo_operand(op, 1), qo_type(scale));
  qo_dims axis = QO_DIMS(qo_tf_channel_axis(op, qo_value_rank(x))),
          others = qo_dims_complement(axis, qo_value_rank(x));
  double epsilon = qo_attr_float(op, "epsilon");
  for (int64_t i = 3; i < 5; ++i) out_results[i] = spare_result(b, op, i);
  if (qo_attr_bool(op, "is_training")) {
    MlirOperation gradient = qo_create(
        b, "stablehlo.batch_norm_grad", QO_TYPES(qo_type(x), qo_type(scale), qo_type(scale)),
        QO_VALUES(x, scale, mean, variance, dy),
        QO_ATTRS({"epsilon", qo_f32_attr(b->context, epsilon)},
                 {"feature_index", qo_i64_attr(b->context, axis.at[0])}));
    for (int64_t i = 0; i < 3; ++i) out_results[i] = qo_result(gradient, i);
    return true;
  }
  MlirValue inverse =
      QO_FORMULA(b, "rsqrt(v + epsilon)", {"v", variance}, {"epsilon", .number = epsilon});
  MlirValue gain = qo_emit_spread(b, qo_emit_binary(b, "multiply", scale, inverse), axis, x);
  out_results[0] = qo_emit_binary(b, "multiply", dy, gain);
  MlirValue weighted = QO_FORMULA(b, "dy * (x - mean)", {"dy", dy}, {"x", x},
                                  {"mean", qo_emit_spread(b, mean, axis, x)});
  out_results[1] =
      qo_emit_binary(b, "multiply", qo_emit_reduce(b, "add", weighted, others), inverse);
  out_results[2] = qo_emit_reduce(b, "add", dy, others);
  return true;
}

// Less the largest of its row, so that no power overflows.
static MlirValue shifted(qo_builder *b, MlirValue x) {
  return qo_emit_binary(b, "subtract", x,
                        qo_emit_reduce_in_place(b, "maximum", x, QO_DIMS(qo_value_rank(x) - 1)));
}

static MlirValue row_sums(qo_builder *b, MlirValue x) {
  return qo_emit_reduce_in_place(b, "add", x, QO_DIMS(qo_value_rank(x) - 1));
}

MlirValue qo_log_softmax_of(qo_builder *b, MlirValue logits) {
  MlirValue x = shifted(b, logits);
  return QO_FORMULA(b, "x - log(total)", {"x", x},
                    {"total", row_sums(b, qo_emit_unary(b, "exponential", x))});
}

static MlirValue softmax(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  if (qo_value_rank(x) == 0) return qo_leave(b, op, "its operand is a scalar");
  if (qo_is(op, "tf.LogSoftmax")) return qo_log_softmax_of(b, x);
  MlirValue powers = qo_emit_unary(b, "exponential", shifted(b, x));
  return qo_emit_binary(b, "divide", powers, row_sums(b, powers));
}

static MlirValue range_bound(qo_builder *b, MlirOperation op, int64_t operand, const char *attr) {
  return qo_operand_count(op) == 3
             ? qo_operand(op, operand)
             : qo_emit_scalar(b, qo_operand_type(op, 0), qo_attr_float(op, attr));
}

// Step for step as qo_fake_quant, so that ties fall the same way.
#define FAKE_QUANT(steps_from_low)                                                                 \
  "span = max - min; scale = span / (highest - lowest); inverse = (highest - lowest) / span; "     \
  "zero_point = round_nearest_afz(clamp(lowest, lowest - min / scale, highest)); "                 \
  "low = (lowest - zero_point) * scale; high = (highest - zero_point) * scale; "                   \
  "zero_level = floor(-low * inverse + 0.5); above = minimum(maximum(x, low), high) - low; "       \
  "min == 0 && max == 0 ? 0 : floor(" steps_from_low " - zero_level + 0.5) * scale"

static MlirValue fake_quant(qo_builder *b, MlirOperation op) {
  MlirValue min = range_bound(b, op, 1, "min"), max = range_bound(b, op, 2, "max");
  bool divides = qo_is(op, "tf.FakeQuantWithMinMaxVars");
  return QO_FORMULA(b, divides ? FAKE_QUANT("above / scale") : FAKE_QUANT("above * inverse"),
                    {"x", qo_operand(op, 0)}, {"min", min}, {"max", max},
                    {"lowest", .number = qo_attr_bool(op, "narrow_range") ? 1 : 0},
                    {"highest", .number = ldexp(1, (int)qo_attr_int(op, "num_bits")) - 1});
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

// There is no zero point: the bound that allows the coarser steps sets them.
static MlirValue quantize_and_dequantize(qo_builder *b, MlirOperation op) {
  int64_t bits =
      qo_operand_count(op) == 4 ? qo_operand_ints(op, 3).at[0] : qo_attr_int(op, "num_bits");
  if (bits < 1 || bits > 62) return qo_leave(b, op, "it has %" PRId64 " bits", bits);
  qo_levels levels = qo_tf_symmetric_levels(op, bits);
  MlirValue min = given_or_seen(b, op, 1, "minimum"), max = given_or_seen(b, op, 2, "maximum");
  const char *text = qo_arena_printf(
      b->arena,
      "from_min = min * lowest > 0 ? lowest / min : inf; "
      "from_max = max * highest > 0 ? highest / max : inf; "
      "step = from_min < from_max ? min / lowest : max / highest; "
      "factor = minimum(from_min, from_max); y = x * (factor == inf ? 0 : factor); y = %s; %s * "
      "step",
      qo_attr_bool(op, "range_given") ? "clamp(lowest, y, highest)" : "y",
      qo_attr_is(op, "round_mode", "HALF_UP") ? "floor(y + 0.5)" : "round_nearest_even(y)");
  return QO_FORMULA(b, text, {"x", qo_operand(op, 0)}, {"min", min}, {"max", max},
                    {"lowest", .number = (double)levels.min},
                    {"highest", .number = (double)levels.max});
}

const qo_rule qo_normalization_rules[] = {
    {"tf.BiasAdd", bias_add, .takes_complex = true},
    {"tf.BiasAddV1", bias_add, .takes_complex = true},
    {"tf.FusedBatchNorm", .lower_all = batch_norm, .takes_unranked = true},
    {"tf.FusedBatchNormV2", .lower_all = batch_norm, .takes_unranked = true},
    {"tf.FusedBatchNormV3", .lower_all = batch_norm, .takes_unranked = true},
    {"tf.FusedBatchNormGrad", .lower_all = batch_norm_gradient, .takes_unranked = true},
    {"tf.FusedBatchNormGradV2", .lower_all = batch_norm_gradient, .takes_unranked = true},
    {"tf.FusedBatchNormGradV3", .lower_all = batch_norm_gradient, .takes_unranked = true},
    {"tf.Softmax", softmax},
    {"tf.LogSoftmax", softmax},
    {"tf.FakeQuantWithMinMaxArgs", fake_quant},
    {"tf.FakeQuantWithMinMaxVars", fake_quant},
    {"tf.FakeQuantWithMinMaxVarsPerChannel", fake_quant},
    {"tf.QuantizeAndDequantizeV2", quantize_and_dequantize},
    {"tf.QuantizeAndDequantizeV3", quantize_and_dequantize, .constants = QO_AT(3)},
    {"tf.QuantizeAndDequantizeV4", quantize_and_dequantize},
    {0},
};
