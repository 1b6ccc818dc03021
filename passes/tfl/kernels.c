#include "passes/tfl/kernels.h"

#include "passes/quantize/quantized_types.h"
#include "passes/quantize/quantizer.h"

#include <math.h>

typedef struct {
  const char *op;
  bool has_16_bits;
  qo_range fixed;   // What its 256 levels span, if it has no choice.
  qo_range varying; // Beyond it, a result of 8 bits stays as it is. {0} for everywhere.
} kernel;

// Those that have scales of their own.
static const kernel kernels[] = {
    {"tfl.conv_2d", true},
    {"tfl.depthwise_conv_2d", true},
    {"tfl.transpose_conv", true},
    {"tfl.fully_connected", true},
    {"tfl.batch_matmul", true},
    {"tfl.add", true},
    {"tfl.sub", true},
    {"tfl.mul", true},
    {"tfl.squared_difference"},
    {"tfl.maximum", true},
    {"tfl.minimum", true},
    {"tfl.mean", true},
    {"tfl.sum"}, // In 16 bits it cannot change the scale.
    {"tfl.relu", true},
    {"tfl.relu6", true},
    {"tfl.relu_n1_to_1"},
    {"tfl.relu_0_to_1"},
    {"tfl.leaky_relu", true},
    {"tfl.prelu"},
    {"tfl.elu"},
    {"tfl.gelu", .varying = {-4, INFINITY}},
    {"tfl.hard_swish", .varying = {-3, INFINITY}},
    {"tfl.logistic", true, {0, 1}, {-6.3, 6.3}},
    {"tfl.tanh", true, {-1, 1}, {-3.2, 3.2}},
    {"tfl.softmax", true, {0, 1}},
    {"tfl.log_softmax", false, {-255.0 / 16, 1.0 / 16}},
    {"tfl.l2_normalization", false, {-1, 1}},
    {"tfl.abs", true},
    {"tfl.exp", true},
    {"tfl.log", true},
    {"tfl.rsqrt", true},
};

static const kernel *kernel_of(MlirOperation op) {
  for (int64_t i = 0; i < QO_COUNT(kernels); ++i)
    if (qo_is(op, kernels[i].op)) return &kernels[i];
  return NULL;
}

bool qo_tfl_has_kernel(MlirOperation op, int64_t bits) {
  const kernel *k = kernel_of(op);
  if (k) return bits == 8 || k->has_16_bits;
  if (!qo_can_share_scale(op) || QO_IS_ANY(op, "tfl.reverse_sequence", "tfl.matrix_set_diag"))
    return false;
  return bits == 8 || !QO_IS_ANY(op, "tfl.depth_to_space", "tfl.space_to_depth", "tfl.tile",
                                 "tfl.dynamic_update_slice", "tfl.embedding_lookup");
}

bool qo_tfl_has_dynamic_kernel(MlirOperation op) {
  if (qo_is(op, "tfl.conv_2d"))
    return qo_dim(qo_operand_type(op, 0), 3) == qo_dim(qo_operand_type(op, 1), 3);
  return QO_IS_ANY(op, "tfl.depthwise_conv_2d", "tfl.fully_connected");
}

int64_t qo_tfl_weights_axis(MlirOperation op) {
  if (qo_is(op, "tfl.depthwise_conv_2d")) return 3;
  return QO_IS_ANY(op, "tfl.conv_2d", "tfl.transpose_conv", "tfl.fully_connected") ? 0 : QO_NO_AXIS;
}

static bool is_set(qo_range range) { return range.min < range.max; }

MlirType qo_tfl_fixed_type(MlirOperation op, int64_t bits) {
  const kernel *k = kernel_of(op);
  if (!k || !is_set(k->fixed)) return (MlirType){0};
  double scale = bits == 16 ? 0x1p-15 : (k->fixed.max - k->fixed.min) / 256;
  int64_t zero_point = bits == 16 ? 0 : INT8_MIN - lround(k->fixed.min / scale);
  qo_quantization q = qo_signed_storage(bits, false);
  q.scales = &scale;
  q.zero_points = &zero_point;
  return qo_quantized_type(qo_result_type(op, 0), q);
}

qo_kernel_facts qo_tfl_kernel_facts(MlirOperation op, int64_t bits) {
  const kernel *k = kernel_of(op);
  qo_kernel_facts facts = {.varying = {-INFINITY, INFINITY}};
  if (!k) return facts;
  // The tails that count here fall off at least exponentially.
  double reach = (double)bits / 8;
  if (is_set(k->varying))
    facts.varying = (qo_range){k->varying.min * reach, k->varying.max * reach};
  facts.has_fixed_range = is_set(k->fixed);
  double step = bits == 16 ? 0x1p-15 : (k->fixed.max - k->fixed.min) / 256;
  facts.fixed = (qo_range){k->fixed.min, k->fixed.max - step};
  facts.keeps_scale = QO_IS_ANY(op, "tfl.maximum", "tfl.minimum");
  if (qo_is(op, "tfl.softmax")) facts.softmax_factor = qo_attr_float(op, "beta");
  return facts;
}
