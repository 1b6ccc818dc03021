// Elementwise ops of one operand. On quantized values each is a table, with an entry for each
// level.
#include "dialects/common/hooks.h"
#include "dialects/tfl/levels.h"

#include <math.h>
#include <stdlib.h>

typedef struct mapping mapping;

typedef struct {
  // The steps of the result for those of the input. Neither has its zero point.
  int32_t (*steps)(const mapping *m, int32_t x);
  float (*function)(float x); // For `steps` that sample it.
  float low, high;            // For an activation that clips.
} unary;

struct mapping {
  unary how;
  qo_tfl_levels from, to;
  float alpha;
  qo_curve curve; // Of `function`, for 16 bits.
};

static const unary *unary_of(MlirOperation op) { return qo_tfl_builtin_of(op)->how; }

//===--- Real values --------------------------------------------------------------------------===//

static qo_tensor *scaled(qo_workspace *ws, qo_tensor *x, double factor) {
  return qo_multiply(ws, x, qo_scalar_like(ws, x, factor));
}

static qo_tensor *offset(qo_workspace *ws, qo_tensor *x, double term) {
  return qo_add(ws, x, qo_scalar_like(ws, x, term));
}

static qo_tensor *clipped(qo_workspace *ws, qo_tensor *x, double low, double high) {
  return qo_clamp(ws, qo_scalar_like(ws, x, low), x, qo_scalar_like(ws, x, high));
}

static bool evaluate_clip(qo_eval *e, MlirOperation op) {
  return qo_return(e, clipped(e->ws, qo_input(e, 0), unary_of(op)->low, unary_of(op)->high));
}

static bool evaluate_hard_swish(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0), *gated = qo_multiply(ws, x, clipped(ws, offset(ws, x, 3), 0, 6));
  return qo_return(e, qo_divide(ws, gated, qo_scalar_like(ws, x, 6)));
}

#define GELU_CUBIC 0.044715
#define SQRT_2_OVER_PI (M_2_SQRTPI * M_SQRT1_2)

static bool evaluate_gelu(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0), *twice_share;
  if (qo_attr_bool(op, "approximate")) {
    qo_tensor *cubic =
        qo_multiply(ws, x, offset(ws, scaled(ws, qo_unary(ws, QO_SQUARE, x), GELU_CUBIC), 1));
    twice_share = offset(ws, qo_unary(ws, QO_TANH, scaled(ws, cubic, SQRT_2_OVER_PI)), 1);
  } else {
    twice_share = qo_unary(ws, QO_ERFC, scaled(ws, x, -M_SQRT1_2));
  }
  return qo_return(e, qo_multiply(ws, scaled(ws, x, 0.5), twice_share));
}

static bool evaluate_dequantize(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_convert(e->ws, qo_input_dequantized(e, 0), qo_output_dtype(e, 0)));
}

static bool evaluate_quantize(qo_eval *e, MlirOperation op) {
  qo_tensor *real = qo_input_dequantized(e, 0);
  return qo_return(e, qo_is_quantized(qo_result_type(op, 0))
                          ? qo_tfl_quantize(e, op, 0, real)
                          : qo_convert(e->ws, real, qo_output_dtype(e, 0)));
}

//===--- Levels -------------------------------------------------------------------------------===//

static float logistic(float x) { return 1 / (1 + expf(-x)); }
static float elu(float x) { return x < 0 ? expf(x) - 1 : x; }
static float gelu(float x) { return 0.5F * x * erfcf(x * (float)-M_SQRT1_2); }
static float approximate_gelu(float x) {
  return 0.5F * x * (1 + tanhf((float)SQRT_2_OVER_PI * (x + (float)GELU_CUBIC * x * x * x)));
}
static float inverse_root(float x) { return x > 0 ? 1 / sqrtf(x) : INFINITY; }

static int32_t times(int32_t x, double ratio) {
  return qo_apply_multiplier(x, qo_multiplier_of(ratio));
}

static int32_t sampled(const mapping *m, int32_t x) {
  if (m->from.storage == QO_I16) return qo_curve_at(&m->curve, x + m->from.zero_point);
  float steps = roundf(m->how.function(m->from.scale * (float)x) * (1 / m->to.scale));
  return (int32_t)fminf(fmaxf(steps, -0x1p20F), 0x1p20F);
}

static int32_t requantized(const mapping *m, int32_t x) {
  return times(x, (double)m->from.scale / m->to.scale);
}

static int32_t absolute(const mapping *m, int32_t x) {
  return times(abs(x), m->from.scale / m->to.scale);
}

static int32_t rectified(const mapping *m, int32_t x) {
  int32_t low = qo_tfl_level_of(m->how.low, m->to), high = qo_tfl_level_of(m->how.high, m->to);
  int32_t steps = times(x, m->from.scale / m->to.scale);
  return QO_MAX(low - m->to.zero_point, QO_MIN(steps, high - m->to.zero_point));
}

static int32_t leaky(const mapping *m, int32_t x) {
  return times(x, m->from.scale * (x < 0 ? m->alpha : 1) / m->to.scale);
}

static int32_t inverse_root_steps(const mapping *m, int32_t x) {
  enum { HEADROOM = 20 };
  if (m->from.storage == QO_I16) return sampled(m, x);
  if (x <= 0) return m->to.highest - m->to.zero_point;
  qo_multiplier root = qo_inverse_root_multiplier(x);
  qo_multiplier ratio = qo_multiplier_of(1.0 / (sqrtf(m->from.scale) * m->to.scale));
  root.exponent += HEADROOM;
  ratio.exponent -= HEADROOM;
  return qo_apply_multiplier(qo_apply_multiplier(1, root), ratio);
}

static int32_t upper_half(qo_multiplier m) { return qo_fixed_shift(m.fraction, -16, 16); }

// In 16 bits: x with 7 more, times a gate that takes [-3, 3] to [0, 1].
static int32_t hard_swish(const mapping *m, int32_t x) {
  if (m->from.storage == QO_I16) {
    float real = m->from.scale * (float)x;
    return qo_tfl_level_of(real * fminf(fmaxf(real + 3, 0), 6) / 6, m->to) - m->to.zero_point;
  }
  float fine_scale = m->from.scale / 128;
  qo_multiplier to_result = qo_multiplier_of(fine_scale / m->to.scale);
  qo_multiplier to_gate = qo_multiplier_of(fine_scale / (3.0F / 32768));
  int32_t fine = x * 128, early = QO_MAX(to_gate.exponent - 1, 0);
  int32_t gate = qo_fixed_multiply(qo_fixed_shift(fine, early, 16), upper_half(to_gate), 16);
  gate = (qo_fixed_shift(gate, to_gate.exponent - early, 16) + 32768) >> 1;
  return qo_fixed_shift(gate * qo_fixed_multiply(fine, upper_half(to_result), 16) / 32768,
                        to_result.exponent, 16);
}

// For 16 bits, both sigmoids interpolate in one table of 65536 * logistic(i / 24). Each knot takes
// on half of the error in the middle of its segment.
enum { LAST_KNOT = 255 };

static double exact_knot(double i) { return 65536 / (1 + exp(-i / 24)); }

static int64_t logistic_knot(int64_t index) {
  double i = (double)index, chord = (exact_knot(i) + exact_knot(i + 1)) / 2;
  return index == LAST_KNOT ? 65535 : llround(exact_knot(i) + (exact_knot(i + 0.5) - chord) / 2);
}

// x in steps of 1 / (3 * 4096).
static int64_t on_knot_scale(const mapping *m, int32_t x) {
  double gain = m->from.scale * 4096.0 * 3;
  int shift = 0;
  for (; gain <= 32767.0 / 2 && shift <= 30; ++shift) gain *= 2;
  return (x * (int64_t)fmin(gain, INT32_MAX) + (INT64_C(1) << shift >> 1)) >> shift;
}

// The table at |x| / 2^bits, with that many more bits. Past its end, `limit`.
static int64_t between_knots(int64_t x, int bits, int64_t limit) {
  int64_t i = llabs(x) >> bits, rest = llabs(x) - (i << bits);
  if (i >= LAST_KNOT) return limit << bits;
  return (logistic_knot(i) << bits) + rest * (logistic_knot(i + 1) - logistic_knot(i));
}

static int32_t logistic_steps(const mapping *m, int32_t x) {
  if (m->from.storage != QO_I16) return sampled(m, x);
  int64_t above = between_knots(on_knot_scale(m, x), 9, 65534);
  return (int32_t)((on_knot_scale(m, x) >= 0 ? above + 512 : (1 << 25) - above + 511) >> 10);
}

static int32_t tanh_steps(const mapping *m, int32_t x) {
  if (m->from.storage != QO_I16) return sampled(m, x);
  int64_t above = between_knots(on_knot_scale(m, x), 8, 65535) - (1 << 23);
  return (int32_t)((on_knot_scale(m, x) >= 0 ? above + 128 : 127 - above) >> 8);
}

static float span_of(qo_tfl_levels levels, int32_t level) {
  return levels.scale * (float)(level - levels.zero_point);
}

// The result for each level of the input, from the lowest.
static qo_tensor *make_table(qo_eval *e, MlirOperation op, int64_t index QO_UNUSED) {
  mapping m = {*unary_of(op), qo_tfl_input_levels(e, op, 0), qo_tfl_output_levels(e, op),
               (float)qo_as_float(qo_attr(op, "alpha"))};
  if (qo_as_bool(qo_attr(op, "approximate"))) m.how.function = approximate_gelu;
  if (m.how.function && m.from.storage == QO_I16)
    qo_curve_fill(&m.curve, m.how.function, span_of(m.from, m.from.lowest),
                  span_of(m.from, m.from.highest),
                  span_of(m.to, m.to.highest) - span_of(m.to, m.to.lowest));
  qo_tensor *table = qo_tensor_new(e->ws, QO_I32, QO_DIMS(m.from.highest - m.from.lowest + 1));
  for (int32_t i = 0; table && i < table->count; ++i)
    ((int32_t *)qo_tensor_data(table))[i] =
        qo_fixed_saturate(m.how.steps(&m, m.from.lowest + i - m.from.zero_point), 24);
  return qo_compute(e->ws, qo_tfl_store(e->ws, table, m.to));
}

static bool look_up_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *table = qo_eval_once(e, make_table, 0, QO_NO_TENSORS);
  qo_tensor *lowest = qo_scalar_int(ws, QO_I32, qo_tfl_input_levels(e, op, 0).lowest);
  return qo_return(
      e, qo_look_up(ws, table, qo_subtract(ws, qo_convert(ws, qo_input(e, 0), QO_I32), lowest)));
}

//===--- Rows ---------------------------------------------------------------------------------===//

static int64_t abs_version(MlirOperation op) {
  return qo_is_integer_of_width(qo_operand_type(op, 0), 16) ? 4 : 1;
}

static int64_t cast_version(MlirOperation op) {
  static const uint8_t since[QO_TUPLE + 1] = {[QO_U32] = 2, [QO_I8] = 3, [QO_U16] = 4, [QO_F64] = 5,
                                              [QO_F16] = 5, [QO_I4] = 6, [QO_BF16] = 7};
  return QO_MAX(since[qo_tfl_dtype(qo_operand_type(op, 0))],
                since[qo_tfl_dtype(qo_result_type(op, 0))]);
}

static int64_t quantize_version(MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  return qo_is_per_axis(type) ? 3 : qo_bit_width(type) == 16 ? 2 : 1;
}

static int64_t dequantize_version(MlirOperation op) {
  return qo_is_per_axis(qo_operand_type(op, 0)) ? 5 : 1;
}

static int64_t fake_quant_version(MlirOperation op) {
  return qo_attr_bool(op, "narrow_range") ? 2 : 1;
}

#define UNARY(op_name, ...)                                                                        \
  .operands = QO_OPERANDS({"input"}), QO_TFL_OP(op_name, __VA_ARGS__, .infer = qo_infer_same_shape)
// The variadic part is a `unary`.
#define TABLE(...)                                                                                 \
  .integer = look_up_levels, .how = &(const unary) { __VA_ARGS__ }
#define CLIPS(from, to)                                                                            \
  QO_DESCRIBE(QO_ROLE_ACTIVATION, .low = QO_BOUND_AT(from), .high = QO_BOUND_AT(to))

const qo_op_def qo_tfl_unary_ops[] = {
    {UNARY("tfl.relu", 19, 0, "tf.Relu", TABLE(rectified, .low = 0, .high = INFINITY),
           .since = {[QO_I8] = 2, [QO_U8] = 2, [QO_I16] = 3}),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .low = QO_BOUND_AT(0))},
    {UNARY("tfl.relu6", 21, 0, "tf.Relu6", TABLE(rectified, .low = 0, .high = 6),
           .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .description = CLIPS(0, 6)},
    {UNARY("tfl.relu_n1_to_1", 20, 0, .real = evaluate_clip,
           TABLE(rectified, .low = -1, .high = 1)),
     .description = CLIPS(-1, 1)},
    {UNARY("tfl.relu_0_to_1", 152, 0, .real = evaluate_clip, TABLE(rectified, .low = 0, .high = 1)),
     .description = CLIPS(0, 1)},
    {UNARY("tfl.leaky_relu", 98, 75, "tf.LeakyRelu", TABLE(leaky), .since = {[QO_I16] = 2}),
     .attrs = QO_INHERENT(QO_TFL_FLOAT(0, "alpha", 0.2))},
    {UNARY("tfl.elu", 111, 0, "tf.Elu", TABLE(sampled, elu))},
    {UNARY("tfl.gelu", 150, 116, .real = evaluate_gelu, TABLE(sampled, gelu),
           .since = {[QO_I8] = 2, [QO_U8] = 2}),
     .attrs = QO_INHERENT(QO_TFL_FLAG(0, "approximate"))},
    {UNARY("tfl.hard_swish", 117, 91, .real = evaluate_hard_swish, TABLE(hard_swish))},
    {UNARY("tfl.logistic", 14, 0, "tf.Sigmoid", TABLE(logistic_steps, logistic),
           .since = {[QO_I8] = 2, [QO_I16] = 3})},
    {UNARY("tfl.tanh", 28, 0, "tf.Tanh", TABLE(tanh_steps, tanhf),
           .since = {[QO_I8] = 2, [QO_I16] = 3})},

    {UNARY("tfl.abs", 101, 78, "tf.Abs", TABLE(absolute),
           .since = {[QO_I8] = 2, [QO_U8] = 2, [QO_I16] = 3, [QO_I32] = 5},
           .version = abs_version)},
    {UNARY("tfl.exp", 47, 33, "tf.Exp", TABLE(sampled, expf),
           .since = {[QO_I8] = 2, [QO_I16] = 2})},
    {UNARY("tfl.log", 73, 0, "tf.Log", TABLE(sampled, logf), .since = {[QO_I8] = 2, [QO_I16] = 2})},
    {UNARY("tfl.rsqrt", 76, 0, "tf.Rsqrt", TABLE(inverse_root_steps, inverse_root),
           .since = {[QO_I8] = 2, [QO_I16] = 3})},
    {UNARY("tfl.sqrt", 75, 0, "tf.Sqrt")},
    {UNARY("tfl.square", 92, 66, "tf.Square")},
    {UNARY("tfl.neg", 59, 42, "tf.Neg")},
    {UNARY("tfl.sign", 158, 123, "tf.Sign", .since = {[QO_I32] = 2})},
    {UNARY("tfl.ceil", 104, 0, "tf.Ceil")},
    {UNARY("tfl.floor", 8, 0, "tf.Floor")},
    {UNARY("tfl.round", 116, 0, "tf.Round")},
    {UNARY("tfl.sin", 66, 0, "tf.Sin")},
    {UNARY("tfl.cos", 108, 84, "tf.Cos")},
    {UNARY("tfl.logical_not", 87, 63, "tf.LogicalNot")},
    {UNARY("tfl.real", 134, 0, "tf.Real")},
    {UNARY("tfl.imag", 133, 0, "tf.Imag")},
    {UNARY("tfl.complex_abs", 135, 0, "tf.ComplexAbs")},

    {UNARY("tfl.cast", 53, 0, "tf.Cast", .stored = qo_tfl_run_twin, .version = cast_version)},
    {QO_TFL_OP("tfl.bitcast", 159, 124, "tf.Bitcast", .stored = qo_tfl_run_twin),
     .operands = QO_OPERANDS({"input"})},
    {UNARY("tfl.quantize", 114, 0, .stored = evaluate_quantize, TABLE(requantized),
           .version = quantize_version),
     .attrs = QO_INHERENT(QO_TFL_TYPE("qtype"))},
    {UNARY("tfl.dequantize", 6, 0, .stored = evaluate_dequantize,
           .since = {[QO_I8] = 2, [QO_I16] = 3, [QO_F16] = 3, [QO_I4] = 6},
           .version = dequantize_version)},
    {UNARY("tfl.fake_quant", 80, 58, "tf.FakeQuantWithMinMaxArgs", .version = fake_quant_version),
     .attrs = QO_INHERENT(QO_TFL_FLOAT(0, "min", 0.0), QO_TFL_FLOAT(1, "max", 0.0),
                          QO_TFL_INT(2, "num_bits"), QO_TFL_FLAG(3, "narrow_range"))},
    {0},
};
