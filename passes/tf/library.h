// The functions that quantized TF modules call. Each layer's is composed of the parts of its
// fusion: the main op, the bias and the activation.
//
// A layer's function takes the composite's operands, then a scale and a zero point for each of them
// that is quantized, and then those of the result if that has a static range. Only the arguments
// have shapes; -tf-shape-inference finds the rest.
#ifndef QO_PASSES_TF_LIBRARY_H
#define QO_PASSES_TF_LIBRARY_H

#include "passes/quantize/quantizer.h"
#include "passes/tf/settings.h"

typedef struct {
  qo_tf_settings settings; // Here `is_per_channel` is about the weights of this one layer.
  // Without a main op it has unit strides, no padding and no transposing.
  qo_layer of;
  qo_fusion fusion;
  // With static ranges. A product's result is still clipped to its range; a gather's has none.
  bool has_float_result;
  bool has_wide_input, has_wide_weights; // Of 16 bits.
  bool is_unclipped;          // Such a product has no range either, and takes its bias in float.
  int64_t scale_axis;         // Of the weights, if they have a scale for each channel.
  int64_t depthwise_channels; // Those of its input, which the shape of a flattened filter hides.
} qo_library_layer;

typedef enum {
  QO_QUANTIZE_I8,
  QO_QUANTIZE_I16,
  QO_QUANTIZE_I32,
  QO_DEQUANTIZE_I8,
  QO_CONVERSION_COUNT
} qo_conversion;

// The last three equal their numbers of bits.
typedef enum {
  QO_PAST_OPERANDS,
  QO_INDICES,
  QO_FLOATS,
  QO_STORED_IN_8 = 8,
  QO_STORED_IN_16 = 16,
  QO_STORED_IN_32 = 32
} qo_operand_form;

// Reports an error at `op` if there is no library for these settings.
bool qo_library_check_settings(MlirOperation op, qo_tf_settings settings);
// Whether there is a function for such a layer.
bool qo_library_has(const qo_library_layer *layer);
static inline bool qo_library_is(const qo_library_layer *layer, const char *op) {
  return qo_str_eq(layer->of.op, op);
}
// The same for the lifted `call` with that signature. If not, says why in words that complete
// "stays in float: ".
bool qo_tf_can_call_library(qo_builder *b, qo_tf_settings settings, MlirOperation call,
                            qo_signature signature, qo_error *error);
qo_library_layer qo_library_layer_of(qo_builder *b, qo_tf_settings settings, MlirOperation call);
// What the layer's function takes for an operand of the composite.
qo_operand_form qo_library_operand_form(qo_arena *arena, const qo_library_layer *layer,
                                        int64_t index);
// "quantized_conv2d_with_relu_float_output_fn"
const char *qo_library_name(qo_arena *arena, const qo_library_layer *layer);
const char *qo_conversion_name(qo_conversion conversion);
// The element type that holds integers of that many bits: i8, or !tf_type.qint8.
MlirType qo_library_stored_type(MlirContext context, qo_tf_op_set op_set, int64_t bits);

// These add a private function where `b` inserts, and go on inserting after it.
// For arguments of the types `inputs`; if those are empty, of any shape.
MlirOperation qo_library_add_layer(qo_builder *b, const char *name, const qo_library_layer *layer,
                                   qo_types inputs);
// (x, scale, zero_point) -> y. Several scales broadcast against `x`, but not with the op set
// UNIFORM_QUANTIZED.
MlirOperation qo_library_add_conversion(qo_builder *b, qo_tf_op_set op_set,
                                        qo_conversion conversion);

#endif
