// -quant-insert-quantized-functions
#include "passes/tf/library.h"
#include "quant-opt/pass.h"

static void insert_layer(qo_builder *b, MlirOperation module, qo_tf_settings settings,
                         qo_fusion fusion, bool has_float_result) {
  qo_library_layer layer = {settings, qo_layer_named(fusion.op), fusion, has_float_result};
  const char *name = qo_library_name(b->arena, &layer);
  if (qo_library_has(&layer) && QO_IS_NULL(qo_lookup(b, module, name)))
    qo_library_add_layer(b, name, &layer, QO_NO_TYPES);
}

static void insert_conversion(qo_builder *b, MlirOperation module, qo_tf_op_set op_set,
                              qo_conversion conversion) {
  if (QO_IS_NULL(qo_lookup(b, module, qo_conversion_name(conversion))))
    qo_library_add_conversion(b, op_set, conversion);
}

// With each kind of result, and with each activation that can follow the bias.
static void insert_variants(qo_builder *b, MlirOperation module, qo_tf_settings settings,
                            const char *op, qo_bias_kind bias) {
  int results = settings.op_set == QO_OP_SET_UNIFORM_QUANTIZED ? 1 : 2;
  qo_activation last = bias == QO_BIAS_AFTER_RESHAPE ? QO_NO_ACTIVATION : QO_RELU6;
  for (int variant = 0; variant < results; ++variant)
    for (qo_activation activation = QO_NO_ACTIVATION; activation <= last; ++activation)
      insert_layer(b, module, settings, (qo_fusion){op, bias, activation}, variant > 0);
}

static void insert_static_range(qo_builder *b, MlirOperation module, qo_tf_settings settings) {
  static const char *const ops[] = {"tf.Conv2D", "tf.DepthwiseConv2dNative", "tf.MatMul",
                                    "tf.Conv3D", "tf.BatchMatMulV2",         "tf.Einsum"};
  for (int64_t i = 0; i < QO_COUNT(ops); ++i) {
    insert_variants(b, module, settings, ops[i], QO_BIAS);
    insert_variants(b, module, settings, ops[i], QO_NO_BIAS);
  }
  insert_variants(b, module, settings, "tf.MatMul", QO_BIAS_AFTER_RESHAPE);
  for (qo_conversion conversion = 0; conversion < QO_CONVERSION_COUNT; ++conversion)
    if (conversion != QO_QUANTIZE_I16 && (conversion != QO_QUANTIZE_I32 || qo_is_uniform(settings)))
      insert_conversion(b, module, settings.op_set, conversion);
  insert_variants(b, module, settings, "tf.GatherV2", QO_NO_BIAS);
}

static void insert_alone(qo_builder *b, MlirOperation module, qo_tf_settings settings,
                         const char *op) {
  insert_layer(b, module, settings, (qo_fusion){op}, false);
}

// The order is TensorFlow's, which differs from one library to the next.
static void insert_hybrid(qo_builder *b, MlirOperation module, qo_tf_settings settings) {
  bool is_uniform = settings.op_set == QO_OP_SET_UNIFORM_QUANTIZED;
  if (!is_uniform) insert_alone(b, module, settings, "tf.MatMul");
  insert_alone(b, module, settings, "tf.Conv2D");
  insert_alone(b, module, settings, "tf.DepthwiseConv2dNative");
  if (is_uniform) {
    insert_alone(b, module, settings, "tf.MatMul");
  } else if (settings.method == QO_DYNAMIC_RANGE) {
    insert_conversion(b, module, settings.op_set, QO_DEQUANTIZE_I8);
    insert_alone(b, module, settings, "tf.GatherV2");
  } else {
    insert_alone(b, module, settings, "tf.Conv3D");
    insert_alone(b, module, settings, "tf.BatchMatMulV2");
    insert_alone(b, module, settings, "tf.GatherV2");
    insert_conversion(b, module, settings.op_set, QO_DEQUANTIZE_I8);
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_tf_settings settings = qo_tf_settings_of(b->options);
  if (!qo_library_check_settings(module, settings)) return false;
  qo_insert_at_end(b, qo_block(module, 0));
  (settings.method == QO_STATIC_RANGE ? insert_static_range : insert_hybrid)(b, module, settings);
  return true;
}

const qo_pass_def qo_insert_quantized_functions_pass = {
    .name = "quant-insert-quantized-functions",
    .summary = "Add the library of quantized functions for a method and an op set",
    .description =
        "Adds a private function for each layer, such as `quantized_conv2d_with_bias_and_relu_fn`, "
        "and `quantize_i8` and `dequantize_i8`. A name that the module has already is skipped.\n\n"
        "These layers take any shape, and have unit strides and no padding. "
        "`-quant-quantize-composite-functions` composes the same parts once more for each call, "
        "with that call's shapes and attributes. `-symbol-dce` removes what stays unused.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_METHOD_OPTION, QO_OP_SET_OPTION("TF")),
    .run = run,
};
