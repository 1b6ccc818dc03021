// What one layer computes: an op, an optional bias and an optional activation. The names of
// composite and quantized functions spell that out, and only this file makes or reads them.
#ifndef QO_PASSES_QUANTIZE_FUSION_H
#define QO_PASSES_QUANTIZE_FUSION_H

#include "quant-opt/ir.h"

typedef enum {
  QO_LAYER_NONE,
  QO_LAYER_CONV2D,
  QO_LAYER_DEPTHWISE_CONV2D,
  QO_LAYER_CONV3D,
  QO_LAYER_MATMUL,
  QO_LAYER_BATCH_MATMUL,
  QO_LAYER_EINSUM,
  QO_LAYER_GATHER, // In both dialects. Those above are TensorFlow's, those below StableHLO's.
  QO_LAYER_CONV,
  QO_LAYER_DOT_GENERAL,
  QO_LAYER_ADD,
  QO_LAYER_KIND_COUNT,
} qo_layer_kind;

typedef enum {
  QO_NO_BIAS,
  QO_BIAS,               // One value for each output channel.
  QO_BIAS_AFTER_RESHAPE, // The same, added to a reshaped result. The shape is a fourth operand.
  QO_BIAS_SAME_SHAPE,    // Has the result's shape, so nothing is broadcast.
  QO_BIAS_KIND_COUNT,
} qo_bias_kind;

typedef enum { QO_NO_ACTIVATION, QO_RELU, QO_RELU6, QO_ACTIVATION_COUNT } qo_activation;

typedef struct {
  qo_layer_kind kind;
  qo_bias_kind bias;
  qo_activation activation;
  bool is_dynamic; // The bias or the activation's bound is broadcast to a shape found at run time.
} qo_fusion;

// Facts about the main op of a layer.
typedef struct {
  const char *stem;       // In function names: "depthwise_conv2d".
  const char *title;      // For people: "DepthwiseConv2D".
  const char *const *ops; // What it can be: "tf.DepthwiseConv2dNative".
  // The attributes that lifting lists in its `attr_map`, in order. May be NULL.
  const char *const *mapped_attrs;
  // Among the operands of the op and of the call; -1 for none. A bias is always operand 2.
  int64_t weight_operand;
} qo_layer_def;
#define QO_BIAS_OPERAND 2

// Never NULL; the row of QO_LAYER_NONE has no ops and no weights.
const qo_layer_def *qo_layer_def_of(qo_layer_kind kind);
// The kind of layer that `op` would be the main op of.
qo_layer_kind qo_layer_kind_of(MlirOperation op);
// Whether the kind is a convolution or a matrix product.
bool qo_layer_is_product(qo_layer_kind kind);

// PREFIX_conv2d_with_bias_and_relu6_fn, where `prefix` is "composite" or "quantized". A `variant`
// such as "float_output" or "hybrid" goes before "_fn"; it may be NULL.
const char *qo_fusion_name(qo_arena *arena, const char *prefix, qo_fusion fusion,
                           const char *variant);
// Reads such a name, with any prefix and variant and anything after "_fn". The kind is
// QO_LAYER_NONE for NULL and for other names.
qo_fusion qo_fusion_from_name(const char *name);
// "quantized_conv2d_fn_1" for "composite_conv2d_fn_1". NULL unless `name` is a composite's.
const char *qo_quantized_name(qo_arena *arena, const char *name);
bool qo_is_composite_name(const char *name);
bool qo_is_quantized_name(const char *name);

#endif
