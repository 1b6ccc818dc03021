#include "passes/spelling/composite_names.h"

#include "quant-opt/description.h"

#include <string.h>

typedef struct {
  const char *op, *stem, *title;
  const char *const *mapped_attrs;
} spelled_op;

// In the order of TensorFlow's summary.
static const spelled_op spelled_ops[] = {
    {"tf.DepthwiseConv2dNative", "depthwise_conv2d", "DepthwiseConv2D",
     QO_NAMES("strides", "padding", "explicit_paddings", "dilations")},
    {"tf.MatMul", "matmul", "MatMul", QO_NAMES("transpose_a", "transpose_b")},
    {"tf.Conv3D", "conv3d", "Conv3D", QO_NAMES("strides", "padding", "dilations")},
    {"tf.Einsum", "einsum", "Einsum", QO_NAMES("equation")},
    {"tf.BatchMatMulV2", "batch_matmul", "BatchMatMul", QO_NAMES("adj_x", "adj_y")},
    {"tf.GatherV2", "gather", "Gather", QO_NAMES("batch_dims")},
    {"stablehlo.gather", "gather", "Gather"},
    {"tf.Conv2D", "conv2d", "Conv2D",
     QO_NAMES("strides", "use_cudnn_on_gpu", "padding", "explicit_paddings", "dilations")},
    {"stablehlo.convolution", "conv", "Convolution"},
    {"stablehlo.dot_general", "dot_general", "DotGeneral"},
    {"stablehlo.add", "add", "Add"},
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

static const spelled_op *spelling_of(const char *op) {
  for (int64_t i = 0; i < QO_COUNT(spelled_ops); ++i)
    if (qo_str_eq(spelled_ops[i].op, op)) return &spelled_ops[i];
  return NULL;
}

bool qo_has_composite_name(MlirOperation op) {
  if (spelling_of(qo_name(op))) return true;
  return qo_role_has_weights(qo_role_of(op)) && !qo_in_dialect(op, "tf") &&
         !qo_in_dialect(op, "stablehlo");
}

const char *qo_op_title(const char *op, int64_t *out_rank) {
  const spelled_op *spelled = spelling_of(op);
  if (out_rank) *out_rank = spelled ? spelled - spelled_ops : QO_COUNT(spelled_ops);
  if (spelled) return spelled->title;
  return qo_str_starts_with(op, "tf.") ? op + strlen("tf.") : op;
}

const char *const *qo_mapped_attrs(const char *op) {
  const spelled_op *spelled = spelling_of(op);
  return spelled ? spelled->mapped_attrs : NULL;
}

// The dot of an op that TensorFlow does not know stays, so that it is taken for no other.
static const char *stem_of(const char *op) {
  const spelled_op *spelled = spelling_of(op);
  return spelled ? spelled->stem : op;
}

const char *qo_fusion_name(qo_arena *arena, const char *prefix, qo_fusion fusion,
                           const char *variant) {
  const char *joint = !fusion.activation ? "" : fusion.bias ? "_and" : "_with";
  return qo_arena_printf(arena, "%s_%s%s%s%s%s%s%s_fn", prefix, stem_of(fusion.op),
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
  for (int64_t i = 0; i < QO_COUNT(spelled_ops) && !fusion.op; ++i)
    if (skip_words(&rest, spelled_ops[i].stem)) fusion.op = spelled_ops[i].op;
  if (!fusion.op) return fusion;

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

bool qo_is_composite_name(const char *name) { return qo_str_starts_with(name, "composite_"); }

bool qo_is_quantized_name(const char *name) { return qo_str_starts_with(name, "quantized_"); }
