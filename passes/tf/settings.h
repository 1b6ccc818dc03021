// What a TF module is quantized for, and the options that say so.
#ifndef QO_PASSES_TF_SETTINGS_H
#define QO_PASSES_TF_SETTINGS_H

#include "quant-opt/options.h"

typedef enum { QO_OP_SET_TF, QO_OP_SET_XLA, QO_OP_SET_UNIFORM_QUANTIZED } qo_tf_op_set;
typedef enum { QO_STATIC_RANGE, QO_DYNAMIC_RANGE, QO_WEIGHT_ONLY } qo_tf_method;

typedef struct {
  qo_tf_op_set op_set;
  qo_tf_method method;
  bool is_per_channel;
  bool scales_products; // Whether that holds for matrices and tables too, not only for filters.
} qo_tf_settings;

static inline bool qo_is_uniform(qo_tf_settings settings) {
  return settings.op_set == QO_OP_SET_UNIFORM_QUANTIZED;
}

// Rows for QO_OPTIONS. The choices are in the order of the enums.
#define QO_OP_SET_OPTION(default_op_set)                                                           \
  {"target-opset", QO_OPTION_CHOICE, default_op_set,                                               \
   "The ops that the quantized model is made of", QO_NAMES("TF", "XLA", "UNIFORM_QUANTIZED")}
#define QO_METHOD_OPTION                                                                           \
  {"quantization-method", QO_OPTION_CHOICE, "ptq",                                                 \
   "Quantize activations with static ranges, with ranges found at run time, or not at all",        \
   QO_NAMES("ptq", "drq", "weight_only")}
#define QO_PER_CHANNEL_OPTION                                                                      \
  {"enable-per-channel-quantization", QO_OPTION_BOOL, "false",                                     \
   "Give the weights of a convolution one scale for each output channel"}

// An option that the pass lacks gives the first choice.
static inline qo_tf_settings qo_tf_settings_of(const qo_options *options) {
  qo_tf_settings settings = {0};
  if (qo_option_exists(options, "target-opset"))
    settings.op_set = (qo_tf_op_set)qo_option_choice(options, "target-opset");
  if (qo_option_exists(options, "quantization-method"))
    settings.method = (qo_tf_method)qo_option_choice(options, "quantization-method");
  if (qo_option_exists(options, "enable-per-channel-quantization"))
    settings.is_per_channel = qo_option_bool(options, "enable-per-channel-quantization");
  if (qo_option_exists(options, "per-channel-products"))
    settings.scales_products = qo_option_bool(options, "per-channel-products");
  return settings;
}

#endif
