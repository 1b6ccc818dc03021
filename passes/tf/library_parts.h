// What the files of the quantized function library share. See library.h.
#ifndef QO_PASSES_TF_LIBRARY_PARTS_H
#define QO_PASSES_TF_LIBRARY_PARTS_H

#include "passes/tf/library.h"

// The next float, 2^31, would overflow.
#define QO_LARGEST_I32_IN_F32 2147483520

// A value with its parameters, which are null if it is not quantized.
typedef struct {
  MlirValue value, scale, zero_point;
} qo_scaled;

// The arguments of a layer's function. What it lacks is null, and so is the value of `result`.
typedef struct {
  qo_scaled input, weights, bias, result;
  qo_values indices; // The other operands: those of the main op, then a reshape's shape.
} qo_layer_arguments;

// The bodies of one op set.
typedef struct {
  MlirValue (*layer)(qo_builder *b, const qo_library_layer *layer, qo_layer_arguments arguments);
  MlirValue (*quantize)(qo_builder *b, qo_scaled x, int64_t bits);
  MlirValue (*dequantize)(qo_builder *b, qo_scaled x);
} qo_library;

// Plain arithmetic, for TF and XLA; and the tf.UniformQuantized* ops.
extern const qo_library qo_arithmetic_library, qo_uniform_library;

// The bias and the activation of a layer whose products are floats.
MlirValue qo_library_finish_in_float(qo_builder *b, qo_fusion fusion, qo_layer_arguments arguments,
                                     MlirValue products);
// The same for the bias alone, in any element type.
MlirValue qo_library_add_bias(qo_builder *b, qo_fusion fusion, qo_layer_arguments arguments,
                              MlirValue products);

// An attribute of the layer's main op, or what stands for it if there is none. May be null.
MlirAttribute qo_library_attr(qo_builder *b, const qo_library_layer *layer, const char *name);

#endif
