// The parts of -stablehlo-legalize-quant-to-math. By the time that an op is lowered, every value
// has the type of its stored integers, and only the structures here know what those stand for.
#ifndef QO_PASSES_CONVERT_QUANT_TO_MATH_LOWERING_H
#define QO_PASSES_CONVERT_QUANT_TO_MATH_LOWERING_H

#include "passes/quantize/quantized_types.h"
#include "quant-opt/emit.h"

// `type.count` is 0 for a value that never was quantized.
typedef struct {
  MlirValue value;
  qo_quantization type;
  MlirType expressed;
} qo_stored;

typedef struct {
  MlirOperation op;
  const qo_stored *operands, *results; // Only their former types.
} qo_quantized_op;

static inline qo_stored qo_stored_operand(const qo_quantized_op *q, int64_t index) {
  return (qo_stored){qo_operand(q->op, index), q->operands[index].type,
                     q->operands[index].expressed};
}

// Builds the op's one result. Null, with nothing built, if it has to be computed in floats.
typedef MlirValue qo_math_lowering(qo_builder *b, const qo_quantized_op *q);
qo_math_lowering qo_math_add, qo_math_dot, qo_math_convolution;

//===--- Types --------------------------------------------------------------------------------===//

// The stored integers. Unlike qo_storage_type(), they say whether they are unsigned.
MlirType qo_math_storage(MlirContext context, qo_quantization type);
// Whether the type is all of i32, so that nothing needs to be clamped to it.
bool qo_math_is_all_i32(qo_quantization type);
// Whether i32 holds its values.
bool qo_math_fits_i32(qo_quantization type);
// Whether two scales differ by no more than their rounding to f32 explains.
bool qo_math_same_scale(double a, double b);
// Whether an integer stands for the same number in both.
bool qo_math_same_meaning(qo_quantization a, qo_quantization b);

//===--- Casts --------------------------------------------------------------------------------===//

// A scalar, or a vector for a type that is per axis.
MlirValue qo_math_zero_points(qo_builder *b, qo_quantization type, MlirType element);

MlirValue qo_math_quantize(qo_builder *b, MlirValue x, qo_quantization to);
MlirValue qo_math_dequantize(qo_builder *b, qo_stored x);
// For a product in floats. XLA does not fold it, so the weights stay small.
MlirValue qo_math_dequantize_weights(qo_builder *b, qo_stored weights);

// In these two, types that are both per axis have the same axis.
// The levels of `to` that `x` stands for, rounded but not clamped.
MlirValue qo_math_rescale_to_i32(qo_builder *b, qo_stored x, qo_quantization to);
MlirValue qo_math_requantize(qo_builder *b, qo_stored x, qo_quantization to);
// Clamps `levels` to the range of `to`, rounds them if they are floats, and stores them.
MlirValue qo_math_store(qo_builder *b, MlirValue levels, qo_quantization to);

#endif
