#include "quant-opt/types.h"

#include "quant-opt/attrs.h"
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

bool qo_is_per_tensor(MlirType type) { return elements_are(type, mlirTypeIsAUniformQuantizedType); }

bool qo_is_per_axis(MlirType type) {
  return elements_are(type, mlirTypeIsAUniformQuantizedPerAxisType);
}

bool qo_is_per_block(MlirType type) {
  return elements_are(type, mlirTypeIsAUniformQuantizedSubChannelType);
}

bool qo_is_quantized(MlirType type) {
  return qo_is_per_tensor(type) || qo_is_per_axis(type) || qo_is_per_block(type);
}

static void read_blocks(qo_arena *arena, MlirType element, qo_quantization *q) {
  MlirAttribute scale_list = mlirUniformQuantizedSubChannelTypeGetScales(element);
  MlirAttribute zero_point_list = mlirUniformQuantizedSubChannelTypeGetZeroPoints(element);
  q->grid = qo_shape(mlirAttributeGetType(scale_list));
  q->block = qo_dims_filled(q->grid.count, 0);
  q->axis = 0;
  for (intptr_t i = mlirUniformQuantizedSubChannelTypeGetNumBlockSizes(element) - 1; i >= 0; --i) {
    q->axis = mlirUniformQuantizedSubChannelTypeGetQuantizedDimension(element, i);
    if (q->axis >= 0 && q->axis < q->block.count)
      q->block.at[q->axis] = mlirUniformQuantizedSubChannelTypeGetBlockSize(element, i);
  }
  q->count = qo_list_size(scale_list);
  double *scales = QO_NEW(arena, double, q->count);
  int64_t *zero_points = QO_NEW(arena, int64_t, q->count);
  // The zero points have the storage type, which need not say that it is unsigned.
  int64_t mask = q->is_signed ? -1 : (INT64_C(1) << q->bits) - 1;
  for (int64_t i = 0; i < q->count; ++i) {
    scales[i] = qo_float_at(scale_list, i);
    zero_points[i] = qo_int_at(zero_point_list, i) & mask;
  }
  q->scales = scales;
  q->zero_points = zero_points;
}

qo_quantization qo_quantization_of(qo_arena *arena, MlirType type) {
  if (!qo_is_quantized(type)) return (qo_quantization){.axis = -1};
  MlirType element = qo_element_type(type);
  qo_quantization q = {
      .bits = qo_bit_width(element),
      .is_signed = mlirQuantizedTypeIsSigned(element),
      .spells_sign = !mlirIntegerTypeIsSignless(mlirQuantizedTypeGetStorageType(element)),
      .storage_min = mlirQuantizedTypeGetStorageTypeMin(element),
      .storage_max = mlirQuantizedTypeGetStorageTypeMax(element),
  };
  if (qo_is_per_block(element)) {
    read_blocks(arena, element, &q);
    return q;
  }
  bool per_axis = qo_is_per_axis(element);
  q.axis = per_axis ? mlirUniformQuantizedPerAxisTypeGetQuantizedDimension(element) : -1;
  q.count = per_axis ? mlirUniformQuantizedPerAxisTypeGetNumDims(element) : 1;
  double *scales = QO_NEW(arena, double, q.count);
  int64_t *zero_points = QO_NEW(arena, int64_t, q.count);
  for (int64_t i = 0; i < q.count; ++i) {
    scales[i] = per_axis ? mlirUniformQuantizedPerAxisTypeGetScale(element, i)
                         : mlirUniformQuantizedTypeGetScale(element);
    zero_points[i] = per_axis ? mlirUniformQuantizedPerAxisTypeGetZeroPoint(element, i)
                              : mlirUniformQuantizedTypeGetZeroPoint(element);
  }
  q.scales = scales;
  q.zero_points = zero_points;
  return q;
}

// MLIR cannot read a type back whose scale is out of the expressed type's range.
static double expressible_scale(MlirType expressed, double scale) {
  if (mlirTypeIsAF16(expressed)) return QO_MIN(QO_MAX(scale, 0x1p-24), 0x1.FFCp15);
  if (mlirTypeIsABF16(expressed)) return QO_MIN(QO_MAX(scale, 0x1p-133), 0x1.FEp127);
  return mlirTypeIsAF32(expressed) ? QO_MIN(QO_MAX(scale, FLT_TRUE_MIN), FLT_MAX) : scale;
}

static MlirType per_block_type(unsigned flags, MlirType storage, MlirType expressed,
                               qo_quantization q) {
  int32_t axes[QO_COUNT(q.block.at)];
  qo_dims sizes = QO_NO_DIMS;
  for (int32_t axis = 0; axis < q.block.count; ++axis) {
    if (q.block.at[axis] == 0) continue;
    axes[sizes.count] = axis;
    qo_dims_push(&sizes, q.block.at[axis]);
  }
  return mlirUniformQuantizedSubChannelTypeGet(
      flags, storage, expressed, qo_dense_floats_attr(qo_tensor_type(q.grid, expressed), q.scales),
      qo_dense_ints_attr(qo_tensor_type(q.grid, storage), q.zero_points), sizes.count, axes,
      sizes.at, q.storage_min, q.storage_max);
}

MlirType qo_quantized_type(MlirType like, qo_quantization q) {
  MlirContext context = mlirTypeGetContext(like);
  qo_load_dialect(context, "quant");
  MlirType expressed = qo_element_type(qo_expressed_type(like));
  MlirType storage = !q.spells_sign ? qo_int_type(context, q.bits)
                     : q.is_signed  ? mlirIntegerTypeSignedGet(context, (unsigned)q.bits)
                                    : mlirIntegerTypeUnsignedGet(context, (unsigned)q.bits);
  unsigned flags = q.is_signed ? mlirQuantizedTypeGetSignedFlag() : 0;
  double *scales = qo_alloc(q.count, sizeof *scales);
  for (int64_t i = 0; i < q.count; ++i) scales[i] = expressible_scale(expressed, q.scales[i]);
  q.scales = scales;
  MlirType type;
  if (q.block.count > 0)
    type = per_block_type(flags, storage, expressed, q);
  else if (q.axis >= 0)
    type = mlirUniformQuantizedPerAxisTypeGet(flags, storage, expressed, q.count, scales,
                                              (int64_t *)q.zero_points, (int32_t)q.axis,
                                              q.storage_min, q.storage_max);
  else
    type = mlirUniformQuantizedTypeGet(flags, storage, expressed, scales[0], q.zero_points[0],
                                       q.storage_min, q.storage_max);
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
