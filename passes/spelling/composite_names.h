// The names that TensorFlow gives the functions of layers, such as
// composite_conv2d_with_bias_and_relu6_fn. Only this file makes or reads them.
#ifndef QO_PASSES_SPELLING_COMPOSITE_NAMES_H
#define QO_PASSES_SPELLING_COMPOSITE_NAMES_H

#include "quant-opt/ir.h"

typedef enum {
  QO_NO_BIAS,
  QO_BIAS,               // One value for each output channel.
  QO_BIAS_AFTER_RESHAPE, // The same, added to a reshaped result. The shape is a further operand.
  QO_BIAS_SAME_SHAPE,    // Has the result's shape, so nothing is broadcast.
  QO_BIAS_KIND_COUNT,
} qo_bias_kind;

typedef enum { QO_NO_ACTIVATION, QO_RELU, QO_RELU6, QO_ACTIVATION_COUNT } qo_activation;

// What such a name spells out.
typedef struct {
  const char *op; // The name of the main op's row. NULL for no layer.
  qo_bias_kind bias;
  qo_activation activation;
  bool is_dynamic; // The bias or the activation's bound is broadcast to a shape found at run time.
} qo_fusion;

// Whether a layer can have `op` as its main op: one that TensorFlow lifts, or one with weights from
// a dialect that TensorFlow does not know.
bool qo_has_composite_name(MlirOperation op);
// What the summary calls an op: "DepthwiseConv2D". The rank, which may be NULL, orders its rows.
const char *qo_op_title(const char *op, int64_t *out_rank);
// The attributes that a TF op lists in its `attr_map`, in order. NULL for any other op.
const char *const *qo_mapped_attrs(const char *op);

// PREFIX_conv2d_with_bias_and_relu6_fn, where `prefix` is "composite" or "quantized". A `variant`
// such as "float_output" or "hybrid" goes before "_fn"; it may be NULL.
const char *qo_fusion_name(qo_arena *arena, const char *prefix, qo_fusion fusion,
                           const char *variant);
// Reads such a name, with any prefix and variant and anything after "_fn". It has no op for NULL,
// for other names, and for an op that TensorFlow does not know.
qo_fusion qo_fusion_from_name(const char *name);
// "quantized_conv2d_fn_1" for "composite_conv2d_fn_1". NULL unless `name` is a composite's.
const char *qo_quantized_name(qo_arena *arena, const char *name);
bool qo_is_composite_name(const char *name);
bool qo_is_quantized_name(const char *name);

#endif
