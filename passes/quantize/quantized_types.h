// Quantized element types for activations, weights and accumulators, and the integers of a
// constant. All types that these functions make are signed.
#ifndef QO_PASSES_QUANTIZE_QUANTIZED_TYPES_H
#define QO_PASSES_QUANTIZE_QUANTIZED_TYPES_H

#include "passes/quantize/layer.h"
#include "quant-opt/builder.h"

// For the ranges of a stats op. Doubtful ranges are explained.
MlirType qo_type_for_stats(qo_builder *b, MlirOperation stats, int64_t bits);

// The one range of a stats op, stretched to hold zero, as every quantized type does.
qo_range qo_range_of_stats(MlirOperation stats);
// The same for 16 bits.
qo_range qo_wide_range_of_stats(MlirOperation stats);
MlirAttribute qo_range_attr(MlirContext context, qo_range range);
void qo_set_stats_range(qo_builder *b, MlirOperation stats, qo_range range);
// What `value` will be rounded to if it comes from a stats op. Otherwise it has no scales.
qo_quantization qo_calibrated_type(qo_builder *b, MlirValue value, int64_t bits);
// The real numbers that `x` becomes in that type.
qo_tensor *qo_round_trip(qo_workspace *ws, qo_tensor *x, qo_quantization type);

// For the values of a float constant. Both are null if it is empty or unreadable, or if a value is
// not finite.
// One scale over all 256 levels of 8 bits, with a zero point.
MlirType qo_type_for_constant(qo_builder *b, MlirValue constant);
// Symmetric, as in [-127, 127]. Also null if the granularity does not fit its shape.
MlirType qo_type_for_weights(qo_builder *b, MlirValue constant, int64_t bits,
                             qo_granularity granularity);

// The 32 bits in which products of two quantized types are summed, and a bias is added. If either
// type is per axis, the result is too, along `axis`. Null if either is per block, their numbers of
// scales do not fit, or the expressed type cannot hold a product.
MlirType qo_accumulator_type(qo_arena *arena, MlirType input, MlirType weights, int64_t axis);
// `weights`, with larger scales where the constant `bias`, whose channels lie along `axis`, would
// otherwise overflow that accumulator.
MlirType qo_weights_type_for_bias(qo_builder *b, MlirType input, MlirType weights, MlirValue bias,
                                  int64_t axis);

// Whether that accumulator holds every sum of a product, whatever the input, and finely enough for
// `result`. If not, `error` completes "stays in float: ". `operands` are the layer's, once
// quantized; a float input is one that gets 8 bits at run time.
bool qo_check_accumulator(qo_builder *b, const qo_layer *layer, qo_values operands, MlirType result,
                          qo_error *error);

// The real numbers that a type with one scale can stand for, give or take half a step.
qo_range qo_range_of_type(qo_arena *arena, MlirType quantized);
// False if `constant` is none, or is empty or unreadable, or if a value is not finite.
bool qo_range_of_constant(qo_builder *b, MlirValue constant, qo_range *out_range);
static inline bool qo_range_covers(qo_range outer, qo_range inner) {
  return outer.min <= inner.min && inner.max <= outer.max;
}

// dense<...> with the integers that `quantized` stores for a float constant. Ties go away from
// zero, as in TensorFlow. Null if `constant` is none or is unreadable, or the scales do not fit it.
MlirAttribute qo_quantize_constant(qo_builder *b, MlirValue constant, MlirType quantized);

#endif
