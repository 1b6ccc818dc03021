#include "passes/quantize/fusion.h"

#include <string.h>

static const qo_layer_def layers[QO_LAYER_KIND_COUNT] = {
    [QO_LAYER_NONE] = {.stem = "", .weight_operand = -1},
    [QO_LAYER_CONV2D] = {.stem = "conv2d",
                         .title = "Conv2D",
                         .ops = QO_NAMES("tf.Conv2D"),
                         .mapped_attrs = QO_NAMES("strides", "use_cudnn_on_gpu", "padding",
                                                  "explicit_paddings", "dilations"),
                         .weight_operand = 1},
    [QO_LAYER_DEPTHWISE_CONV2D] = {.stem = "depthwise_conv2d",
                                   .title = "DepthwiseConv2D",
                                   .ops = QO_NAMES("tf.DepthwiseConv2dNative"),
                                   .mapped_attrs = QO_NAMES("strides", "padding",
                                                            "explicit_paddings", "dilations"),
                                   .weight_operand = 1},
    [QO_LAYER_CONV3D] = {.stem = "conv3d",
                         .title = "Conv3D",
                         .ops = QO_NAMES("tf.Conv3D"),
                         .mapped_attrs = QO_NAMES("strides", "padding", "dilations"),
                         .weight_operand = 1},
    [QO_LAYER_MATMUL] = {.stem = "matmul",
                         .title = "MatMul",
                         .ops = QO_NAMES("tf.MatMul"),
                         .mapped_attrs = QO_NAMES("transpose_a", "transpose_b"),
                         .weight_operand = 1},
    [QO_LAYER_BATCH_MATMUL] = {.stem = "batch_matmul",
                               .title = "BatchMatMul",
                               .ops = QO_NAMES("tf.BatchMatMulV2"),
                               .mapped_attrs = QO_NAMES("adj_x", "adj_y"),
                               .weight_operand = 1},
    [QO_LAYER_EINSUM] = {.stem = "einsum",
                         .title = "Einsum",
                         .ops = QO_NAMES("tf.Einsum"),
                         .mapped_attrs = QO_NAMES("equation"),
                         .weight_operand = 1},
    [QO_LAYER_GATHER] = {.stem = "gather",
                         .title = "Gather",
                         .ops = QO_NAMES("tf.GatherV2", "stablehlo.gather"),
                         .mapped_attrs = QO_NAMES("batch_dims"),
                         .weight_operand = 0},
    [QO_LAYER_CONV] = {.stem = "conv",
                       .title = "Convolution",
                       .ops = QO_NAMES("stablehlo.convolution"),
                       .weight_operand = 1},
    [QO_LAYER_DOT_GENERAL] = {.stem = "dot_general",
                              .title = "DotGeneral",
                              .ops = QO_NAMES("stablehlo.dot_general"),
                              .weight_operand = 1},
    [QO_LAYER_ADD] = {.stem = "add",
                      .title = "Add",
                      .ops = QO_NAMES("stablehlo.add"),
                      .weight_operand = -1},
};

static const char *const bias_words[QO_BIAS_KIND_COUNT] = {
    [QO_NO_BIAS] = "",
    [QO_BIAS] = "_with_bias",
    [QO_BIAS_AFTER_RESHAPE] = "_with_reshape_and_bias",
    [QO_BIAS_SAME_SHAPE] = "_with_bias_same_shape",
};

static const char *const activation_words[QO_ACTIVATION_COUNT] = {
    [QO_NO_ACTIVATION] = "",
    [QO_RELU] = "_relu",
    [QO_RELU6] = "_relu6",
};

const qo_layer_def *qo_layer_def_of(qo_layer_kind kind) { return &layers[kind]; }

qo_layer_kind qo_layer_kind_of(MlirOperation op) {
  const char *name = qo_name(op);
  for (qo_layer_kind kind = QO_LAYER_CONV2D; kind < QO_LAYER_KIND_COUNT; ++kind)
    if (qo_str_index(name, layers[kind].ops) >= 0) return kind;
  return QO_LAYER_NONE;
}

bool qo_layer_is_product(qo_layer_kind kind) { return layers[kind].weight_operand == 1; }

const char *qo_fusion_name(qo_arena *arena, const char *prefix, qo_fusion fusion,
                           const char *variant) {
  const char *joint = !fusion.activation ? "" : fusion.bias ? "_and" : "_with";
  return qo_arena_printf(arena, "%s_%s%s%s%s%s%s%s_fn", prefix, layers[fusion.kind].stem,
                         bias_words[fusion.bias], joint, activation_words[fusion.activation],
                         fusion.is_dynamic ? "_dynamic" : "", variant ? "_" : "",
                         variant ? variant : "");
}

// Moves *text past `words` if it starts with them, and they end at an underscore or at its end.
static bool skip_words(const char **text, const char *words) {
  if (!qo_str_starts_with(*text, words)) return false;
  const char *rest = *text + strlen(words);
  if (*rest && *rest != '_') return false;
  *text = rest;
  return true;
}

qo_fusion qo_fusion_from_name(const char *name) {
  qo_fusion fusion = {0};
  if (!qo_is_composite_name(name) && !qo_is_quantized_name(name)) return fusion;
  const char *rest = strchr(name, '_') + 1;
  for (qo_layer_kind kind = QO_LAYER_CONV2D; kind < QO_LAYER_KIND_COUNT && !fusion.kind; ++kind)
    if (skip_words(&rest, layers[kind].stem)) fusion.kind = kind;
  if (!fusion.kind) return fusion;

  // Backwards, since the words of a later kind may start with those of an earlier one.
  for (qo_bias_kind bias = QO_BIAS_KIND_COUNT - 1; bias > QO_NO_BIAS && !fusion.bias; --bias)
    if (skip_words(&rest, bias_words[bias])) fusion.bias = bias;
  skip_words(&rest, fusion.bias ? "_and" : "_with");
  for (qo_activation activation = QO_RELU; activation < QO_ACTIVATION_COUNT; ++activation)
    if (skip_words(&rest, activation_words[activation])) fusion.activation = activation;
  fusion.is_dynamic = skip_words(&rest, "_dynamic");
  return fusion;
}

const char *qo_quantized_name(qo_arena *arena, const char *name) {
  if (!qo_is_composite_name(name)) return NULL;
  return qo_arena_printf(arena, "quantized%s", strchr(name, '_'));
}

bool qo_is_composite_name(const char *name) {
  return name && qo_str_starts_with(name, "composite_");
}

bool qo_is_quantized_name(const char *name) {
  return name && qo_str_starts_with(name, "quantized_");
}
