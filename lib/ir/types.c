#include "quant-opt/types.h"

#include "quant-opt/op.h"

#include "mlir-c/Dialect/Quant.h"

#include <float.h>
#include <stdlib.h>

static bool is_shaped(MlirType type) { return !QO_IS_NULL(type) && mlirTypeIsAShaped(type); }

bool qo_is_tensor(MlirType type) { return !QO_IS_NULL(type) && mlirTypeIsATensor(type); }

bool qo_has_rank(MlirType type) { return is_shaped(type) && mlirShapedTypeHasRank(type); }

bool qo_has_static_shape(MlirType type) {
  return is_shaped(type) && mlirShapedTypeHasStaticShape(type);
}

int64_t qo_rank(MlirType type) { return qo_has_rank(type) ? mlirShapedTypeGetRank(type) : -1; }

qo_dims qo_shape(MlirType type) {
  qo_dims shape = QO_NO_DIMS;
  for (int64_t axis = 0, rank = qo_rank(type); axis < rank; ++axis)
    qo_dims_push(&shape, mlirShapedTypeGetDimSize(type, axis));
  return shape;
}

int64_t qo_dim(MlirType type, int64_t axis) {
  int64_t rank = qo_rank(type);
  if (rank < 0 || axis < -rank || axis >= rank) return QO_DYNAMIC;
  return mlirShapedTypeGetDimSize(type, axis < 0 ? axis + rank : axis);
}

int64_t qo_element_count(MlirType type) {
  return qo_has_rank(type) ? qo_dims_product(qo_shape(type)) : QO_DYNAMIC;
}

bool qo_shapes_compatible(MlirType a, MlirType b) {
  return QO_SAME(a, b) || !qo_has_rank(a) || !qo_has_rank(b) ||
         qo_dims_compatible(qo_shape(a), qo_shape(b));
}

MlirType qo_tensor_type(qo_dims shape, MlirType element) {
  return mlirRankedTensorTypeGet(shape.count, shape.at, element, mlirAttributeGetNull());
}

MlirType qo_unranked_type(MlirType element) { return mlirUnrankedTensorTypeGet(element); }

MlirType qo_with_shape(MlirType type, qo_dims shape) {
  return qo_tensor_type(shape, qo_element_type(type));
}

MlirType qo_with_element_type(MlirType type, MlirType element) {
  if (!qo_is_tensor(type)) return element;
  if (!qo_has_rank(type)) return qo_unranked_type(element);
  qo_dims shape = qo_shape(type);
  return mlirRankedTensorTypeGet(shape.count, shape.at, element,
                                 mlirRankedTensorTypeGetEncoding(type));
}

MlirType qo_element_type(MlirType type) {
  return is_shaped(type) ? mlirShapedTypeGetElementType(type) : type;
}

static bool elements_are(MlirType type, bool (*predicate)(MlirType)) {
  return !QO_IS_NULL(type) && predicate(qo_element_type(type));
}

bool qo_is_float(MlirType type) { return elements_are(type, mlirTypeIsAFloat); }
bool qo_is_f32(MlirType type) { return elements_are(type, mlirTypeIsAF32); }
bool qo_is_bf16(MlirType type) { return elements_are(type, mlirTypeIsABF16); }
bool qo_is_integer(MlirType type) { return elements_are(type, mlirTypeIsAInteger); }
bool qo_is_complex(MlirType type) { return elements_are(type, mlirTypeIsAComplex); }
bool qo_is_bool(MlirType type) { return qo_is_integer_of_width(type, 1); }

bool qo_is_integer_of_width(MlirType type, int64_t bits) {
  return qo_is_integer(type) && qo_bit_width(type) == bits;
}

bool qo_is_unsigned(MlirType type) {
  return qo_is_integer(type) && elements_are(type, mlirIntegerTypeIsUnsigned);
}

int64_t qo_bit_width(MlirType type) {
  MlirType element = qo_element_type(type);
  if (qo_is_integer(element)) return mlirIntegerTypeGetWidth(element);
  if (qo_is_float(element)) return mlirFloatTypeGetWidth(element);
  if (qo_is_complex(element)) return 2 * qo_bit_width(mlirComplexTypeGetElementType(element));
  return qo_is_quantized(element) ? qo_bit_width(mlirQuantizedTypeGetStorageType(element)) : 0;
}

MlirType qo_int_type(MlirContext context, int64_t bits) {
  return mlirIntegerTypeGet(context, (unsigned)bits);
}

MlirType qo_f32_type(MlirContext context) { return mlirF32TypeGet(context); }

bool qo_is_per_axis(MlirType type) {
  return elements_are(type, mlirTypeIsAUniformQuantizedPerAxisType);
}

bool qo_is_quantized(MlirType type) {
  return elements_are(type, mlirTypeIsAUniformQuantizedType) || qo_is_per_axis(type);
}

qo_uniform qo_uniform_of(qo_arena *arena, MlirType type) {
  if (!qo_is_quantized(type)) return (qo_uniform){.axis = -1};
  MlirType element = qo_element_type(type);
  bool per_axis = qo_is_per_axis(element);
  int64_t count = per_axis ? mlirUniformQuantizedPerAxisTypeGetNumDims(element) : 1;
  double *scales = QO_NEW(arena, double, count);
  int64_t *zero_points = QO_NEW(arena, int64_t, count);
  for (int64_t i = 0; i < count; ++i) {
    scales[i] = per_axis ? mlirUniformQuantizedPerAxisTypeGetScale(element, i)
                         : mlirUniformQuantizedTypeGetScale(element);
    zero_points[i] = per_axis ? mlirUniformQuantizedPerAxisTypeGetZeroPoint(element, i)
                              : mlirUniformQuantizedTypeGetZeroPoint(element);
  }
  return (qo_uniform){
      .storage = mlirQuantizedTypeGetStorageType(element),
      .expressed = mlirQuantizedTypeGetExpressedType(element),
      .is_signed = mlirQuantizedTypeIsSigned(element),
      .storage_min = mlirQuantizedTypeGetStorageTypeMin(element),
      .storage_max = mlirQuantizedTypeGetStorageTypeMax(element),
      .axis = per_axis ? mlirUniformQuantizedPerAxisTypeGetQuantizedDimension(element) : -1,
      .count = count,
      .scales = scales,
      .zero_points = zero_points,
  };
}

// MLIR cannot read a type back whose scale is out of the expressed type's range.
static double expressible_scale(MlirType expressed, double scale) {
  if (mlirTypeIsAF16(expressed)) return QO_MIN(QO_MAX(scale, 0x1p-24), 0x1.FFCp15);
  if (mlirTypeIsABF16(expressed)) return QO_MIN(QO_MAX(scale, 0x1p-133), 0x1.FEp127);
  return mlirTypeIsAF32(expressed) ? QO_MIN(QO_MAX(scale, FLT_TRUE_MIN), FLT_MAX) : scale;
}

MlirType qo_uniform_type(qo_uniform uniform) {
  qo_load_dialect(mlirTypeGetContext(uniform.storage), "quant");
  unsigned flags = uniform.is_signed ? mlirQuantizedTypeGetSignedFlag() : 0;
  if (uniform.axis < 0)
    return mlirUniformQuantizedTypeGet(flags, uniform.storage, uniform.expressed,
                                       expressible_scale(uniform.expressed, uniform.scales[0]),
                                       uniform.zero_points[0], uniform.storage_min,
                                       uniform.storage_max);
  double *scales = qo_alloc(uniform.count, sizeof *scales);
  for (int64_t i = 0; i < uniform.count; ++i)
    scales[i] = expressible_scale(uniform.expressed, uniform.scales[i]);
  MlirType type = mlirUniformQuantizedPerAxisTypeGet(
      flags, uniform.storage, uniform.expressed, uniform.count, scales,
      (int64_t *)uniform.zero_points, (int32_t)uniform.axis, uniform.storage_min,
      uniform.storage_max);
  free(scales);
  return type;
}

MlirType qo_storage_type(MlirType type) {
  if (!qo_is_quantized(type)) return type;
  return qo_with_element_type(type, mlirQuantizedTypeGetStorageType(qo_element_type(type)));
}

MlirType qo_expressed_type(MlirType type) {
  if (!qo_is_quantized(type)) return type;
  return qo_with_element_type(type, mlirQuantizedTypeGetExpressedType(qo_element_type(type)));
}

MlirType qo_function_type(MlirContext context, qo_types inputs, qo_types results) {
  return mlirFunctionTypeGet(context, inputs.count, inputs.at, results.count, results.at);
}

static qo_types list_types(qo_arena *arena, MlirType function, int64_t count,
                           MlirType (*get)(MlirType, intptr_t)) {
  MlirType *types = QO_NEW(arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) types[i] = get(function, i);
  return (qo_types){types, count};
}

qo_types qo_function_inputs(qo_arena *arena, MlirType function) {
  return list_types(arena, function, mlirFunctionTypeGetNumInputs(function),
                    mlirFunctionTypeGetInput);
}

qo_types qo_function_results(qo_arena *arena, MlirType function) {
  return list_types(arena, function, mlirFunctionTypeGetNumResults(function),
                    mlirFunctionTypeGetResult);
}
