// Reading and making MLIR's builtin and quantized types.
//
// Types, attributes and the strings that they hold belong to the context and live as long as it.
#ifndef QO_TYPES_H
#define QO_TYPES_H

#include "quant-opt/handles.h"
#include "quant-opt/quantization.h"

#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/IR.h"

QO_BEGIN_C

// As it is printed, for messages.
const char *qo_type_text(MlirType type);

//===--- Shapes -------------------------------------------------------------------------------===//

bool qo_is_tensor(MlirType type);
bool qo_has_rank(MlirType type);
bool qo_has_static_shape(MlirType type);
// -1 without a rank.
int64_t qo_rank(MlirType type);
// Empty without a rank.
qo_dims qo_shape(MlirType type);
// A negative axis counts from the end. QO_DYNAMIC for an axis that the type does not have.
int64_t qo_dim(MlirType type, int64_t axis);
// QO_DYNAMIC unless the shape is static.
int64_t qo_element_count(MlirType type);
// Whether the two can have one shape at run time.
bool qo_shapes_compatible(MlirType a, MlirType b);

MlirType qo_tensor_type(qo_dims shape, MlirType element);
MlirType qo_unranked_type(MlirType element);
MlirType qo_with_shape(MlirType type, qo_dims shape);
// Keeps the shape and the encoding. For a type that is no tensor, `element` itself.
MlirType qo_with_element_type(MlirType type, MlirType element);

//===--- Elements -----------------------------------------------------------------------------===//

// A type that has no elements is its own element type, so these all take tensors and scalars.
MlirType qo_element_type(MlirType type);
bool qo_is_float(MlirType type);
bool qo_is_f32(MlirType type);
bool qo_is_bf16(MlirType type);
// Of any width and signedness, i1 included.
bool qo_is_integer(MlirType type);
bool qo_is_integer_of_width(MlirType type, int64_t bits);
bool qo_is_bool(MlirType type);
bool qo_is_unsigned(MlirType type);
bool qo_is_complex(MlirType type);
// Of the storage type, if quantized; of both parts, if complex. 0 if it has none.
int64_t qo_bit_width(MlirType type);

MlirType qo_int_type(MlirContext context, int64_t bits);
MlirType qo_f32_type(MlirContext context);

//===--- Quantized elements -------------------------------------------------------------------===//

// Whether the elements are !quant.uniform: per tensor, per axis or per block.
bool qo_is_quantized(MlirType type);
bool qo_is_per_tensor(MlirType type);
bool qo_is_per_axis(MlirType type);
bool qo_is_per_block(MlirType type);
// The arrays belong to `arena`. For a type that is not quantized, `count` is 0.
qo_quantization qo_quantization_of(qo_arena *arena, MlirType type);
// The element type, which copies the arrays. It stands for the same float type as `like`, whose
// elements are floats or are quantized. Scales are kept within that type's range, and MLIR rounds
// those of blocks to it.
MlirType qo_quantized_type(MlirType like, qo_quantization q);
// The same shape with the stored integers, or with the real numbers that they stand for, as its
// elements. A type that is not quantized comes back as it is.
MlirType qo_storage_type(MlirType type);
MlirType qo_expressed_type(MlirType type);

//===--- Functions ----------------------------------------------------------------------------===//

MlirType qo_function_type(MlirContext context, qo_types inputs, qo_types results);
qo_types qo_function_inputs(qo_arena *arena, MlirType function);
qo_types qo_function_results(qo_arena *arena, MlirType function);

QO_END_C
#endif
