// Between MLIR's types and attributes, and tensors.
#include "lib/exec/attributes.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/internal.h"
#include "lib/ir/limits.h"
#include "lib/tensor/node.h"

#include "mlir-c/Dialect/Quant.h"

#include <stdlib.h>

//===--- Types --------------------------------------------------------------------------------===//

static MlirType complex_f32_type(MlirContext context) {
  return mlirComplexTypeGet(mlirF32TypeGet(context));
}
static MlirType complex_f64_type(MlirContext context) {
  return mlirComplexTypeGet(mlirF64TypeGet(context));
}

// The usual ones come first.
static const struct {
  qo_dtype dtype;
  MlirType (*type)(MlirContext context);
} inexact_types[] = {
    {QO_F32, mlirF32TypeGet},
    {QO_F16, mlirF16TypeGet},
    {QO_BF16, mlirBF16TypeGet},
    {QO_F64, mlirF64TypeGet},
    {QO_F4E2M1FN, mlirFloat4E2M1FNTypeGet},
    {QO_F8E3M4, mlirFloat8E3M4TypeGet},
    {QO_F8E4M3, mlirFloat8E4M3TypeGet},
    {QO_F8E4M3B11FNUZ, mlirFloat8E4M3B11FNUZTypeGet},
    {QO_F8E4M3FN, mlirFloat8E4M3FNTypeGet},
    {QO_F8E4M3FNUZ, mlirFloat8E4M3FNUZTypeGet},
    {QO_F8E5M2, mlirFloat8E5M2TypeGet},
    {QO_F8E5M2FNUZ, mlirFloat8E5M2FNUZTypeGet},
    {QO_F8E8M0FNU, mlirFloat8E8M0FNUTypeGet},
    {QO_COMPLEX_F32, complex_f32_type},
    {QO_COMPLEX_F64, complex_f64_type},
};

static bool inexact_dtype_of(MlirType element, qo_dtype *out_dtype) {
  for (int64_t i = 0; i < QO_COUNT(inexact_types); ++i) {
    *out_dtype = inexact_types[i].dtype;
    if (QO_SAME(element, inexact_types[i].type(mlirTypeGetContext(element)))) return true;
  }
  return false;
}

bool qo_dtype_of(MlirType type, qo_dtype *out_dtype) {
  MlirType element = qo_element_type(type);
  if (QO_IS_NULL(element)) return false;
  if (mlirTypeIsAIndex(element)) return qo_dtype_of_integer(64, true, out_dtype);
  if (qo_is_integer(element))
    return qo_dtype_of_integer(qo_bit_width(element), !qo_is_unsigned(element), out_dtype);
  if (qo_is_quantized(element)) {
    // Storage of 3 or 12 bits is held in the next wider type; its range keeps the values in line.
    int64_t bits = qo_bit_width(element);
    while (bits < 64 && (bits < 2 || (bits & (bits - 1)))) ++bits;
    return qo_dtype_of_integer(bits, mlirQuantizedTypeIsSigned(element), out_dtype);
  }
  const qo_type_def *row = qo_type_row(element);
  if (row) return qo_dtype_of_integer(row->integer_bits, !row->is_unsigned, out_dtype);
  return inexact_dtype_of(element, out_dtype);
}

MlirType qo_dtype_type(MlirContext context, qo_dtype dtype) {
  for (int64_t i = 0; i < QO_COUNT(inexact_types); ++i)
    if (inexact_types[i].dtype == dtype) return inexact_types[i].type(context);
  unsigned bits = (unsigned)qo_dtype_bits(dtype);
  return qo_dtype_is_unsigned(dtype) ? mlirIntegerTypeUnsignedGet(context, bits)
                                     : mlirIntegerTypeGet(context, bits);
}

qo_codec qo_codec_of(qo_workspace *ws, qo_arena *arena, MlirType type) {
  qo_dtype real;
  if (qo_is_quantized(type) && qo_dtype_of(qo_expressed_type(type), &real))
    return qo_codec_for(ws, qo_quantization_of(arena, type), real);
  qo_refuse(ws, "cannot compute with %s as a quantized type", qo_type_text(type));
  return (qo_codec){0};
}

qo_tensor *qo_real_values(qo_workspace *ws, qo_tensor *stored, MlirType type) {
  if (!qo_is_quantized(type)) return stored;
  qo_arena arena = {0};
  qo_codec codec = qo_codec_of(ws, &arena, type);
  qo_tensor *real = qo_dequantize(ws, stored, &codec);
  qo_arena_clear(&arena);
  return real;
}

qo_tensor *qo_stored_values(qo_workspace *ws, qo_tensor *real, MlirType type) {
  qo_dtype dtype;
  if (!qo_is_quantized(type)) return qo_dtype_of(type, &dtype) ? qo_convert(ws, real, dtype) : real;
  qo_arena arena = {0};
  qo_codec codec = qo_codec_of(ws, &arena, type);
  qo_tensor *stored =
      codec.scales ? qo_quantize(ws, qo_convert(ws, real, codec.scales->dtype), &codec) : NULL;
  qo_arena_clear(&arena);
  return stored;
}

//===--- From attributes ----------------------------------------------------------------------===//

// MLIR keeps a byte for each element of 2 or 4 bits, but does not extend the sign.
static qo_tensor *borrow_elements(qo_workspace *ws, qo_dtype dtype, qo_dims shape,
                                  const void *bytes) {
  qo_dtype held = qo_dtype_bits(dtype) < 8 && !qo_dtype_is_float(dtype) ? QO_U8 : dtype;
  return qo_convert(ws, qo_tensor_borrow(ws, held, shape, bytes), dtype);
}

static qo_tensor *read_dense(qo_workspace *ws, MlirAttribute attr, qo_dtype dtype, qo_dims shape) {
  qo_dims stored = mlirDenseElementsAttrIsSplat(attr) ? QO_NO_DIMS : shape;
  if (qo_dims_contains(shape, 0)) return qo_tensor_new(ws, dtype, shape);
  if (dtype != QO_I1) {
    const void *bytes = mlirDenseElementsAttrGetRawData(attr);
    return qo_broadcast_to(ws, borrow_elements(ws, dtype, stored, bytes), shape);
  }
  qo_tensor *flags = qo_tensor_new(ws, QO_I1, stored);
  for (int64_t i = 0; flags && i < flags->count; ++i)
    ((uint8_t *)qo_tensor_data(flags))[i] = qo_int_at(attr, i) != 0;
  return qo_broadcast_to(ws, flags, shape);
}

static qo_tensor *read_resource(qo_workspace *ws, MlirAttribute attr, qo_dtype dtype,
                                qo_dims shape) {
  MlirStringRef bytes = qo_bridge_resource_bytes(attr);
  if (!bytes.data) return qo_refuse(ws, "its elements were elided when the module was printed");
  int64_t size = qo_dtype_size(dtype), length = (int64_t)bytes.length;
  if (length % size || length / size != qo_dims_product(shape))
    return qo_refuse(ws, "its resource has %" PRId64 " bytes, which do not make a %s", length,
                     qo_type_text(mlirAttributeGetType(attr)));
  return borrow_elements(ws, dtype, shape, bytes.data);
}

qo_tensor *qo_attr_tensor(qo_workspace *ws, MlirAttribute attr) {
  if (QO_IS_NULL(attr)) return qo_refuse(ws, "a constant lacks its value");
  bool is_dense = mlirAttributeIsADenseElements(attr);
  bool is_resource = mlirAttributeIsADenseResourceElements(attr);
  bool is_integer = mlirAttributeIsAInteger(attr);
  if (!is_dense && !is_resource && !is_integer && !mlirAttributeIsAFloat(attr))
    return qo_refuse(ws, "only dense<...> and dense_resource<...> constants can be read");

  MlirType type = mlirAttributeGetType(attr), element = qo_element_type(type);
  qo_dtype dtype;
  // Elements of a dialect's type are stored as strings.
  if (qo_type_row(element) || qo_is_quantized(element) || !qo_dtype_of(element, &dtype))
    return qo_refuse(ws, "elements of type %s are not supported", qo_type_text(element));
  if (is_integer) return qo_scalar_int(ws, dtype, qo_as_int(attr));
  if (!is_dense && !is_resource) return qo_scalar(ws, dtype, qo_as_float(attr));
  if (!qo_has_static_shape(type))
    return qo_refuse(ws, "a constant of type %s cannot be read", qo_type_text(type));
  return (is_dense ? read_dense : read_resource)(ws, attr, dtype, qo_shape(type));
}

// For a constant that a pass could not read. If its size is why, warns, once in each pass.
static void warn_if_too_large(qo_builder *b, MlirValue constant) {
  MlirType type = qo_type(constant);
  int64_t limit = qo_limit(b->context, QO_MAX_TENSOR_BYTES);
  qo_dtype dtype;
  if (!qo_dtype_of(type, &dtype) || qo_element_count(type) <= limit / qo_dtype_size(dtype)) return;
  if (qo_builder_shared(b)->has_warned_of_size) return;
  qo_builder_shared(b)->has_warned_of_size = true;
  qo_diagnose(MlirDiagnosticWarning, qo_loc(qo_def(constant)),
              "%s is left alone: it is larger than the limit of %" PRId64
              " bytes, which --max-tensor-bytes raises",
              qo_type_text(type), limit);
}

qo_tensor *qo_const_tensor(qo_builder *b, MlirValue value) {
  MlirOperation op = qo_def(value);
  if (!qo_is_constant_op(op)) return NULL;
  qo_workspace *ws = qo_builder_workspace(b);
  bool had_failed = qo_workspace_error(ws);
  qo_tensor *tensor = NULL;
  if (!qo_evaluate_op(ws, op, QO_NO_TENSORS, &tensor)) tensor = NULL;
  if (!had_failed) qo_workspace_clear_error(ws);
  if (!tensor) warn_if_too_large(b, value);
  return tensor;
}

//===--- To attributes ------------------------------------------------------------------------===//

static MlirAttribute bool_elements_attr(MlirType type, const uint8_t *flags, int64_t count) {
  int *values = qo_alloc(count, sizeof *values);
  for (int64_t i = 0; i < count; ++i) values[i] = flags[i];
  MlirAttribute attr = mlirDenseElementsAttrBoolGet(type, count, values);
  free(values);
  return attr;
}

MlirAttribute qo_tensor_attr_as(MlirType type, qo_tensor *tensor) {
  MlirType element = qo_element_type(type);
  qo_dtype dtype;
  if (!tensor || qo_type_row(element) || qo_is_quantized(element) ||
      !qo_dtype_of(element, &dtype) || dtype != tensor->dtype)
    return (MlirAttribute){0};
  type = qo_tensor_type(tensor->shape, element);
  // One element stands for a splat, which then is never written out.
  if (tensor->count && qo_unbroadcast(tensor)->count == 1) tensor = qo_unbroadcast(tensor);
  if (dtype == QO_I2 || dtype == QO_I4)
    tensor = qo_convert(qo_node_of(tensor)->ws, tensor, dtype == QO_I2 ? QO_U2 : QO_U4);
  const void *elements = qo_elements(tensor);
  if (!elements) return (MlirAttribute){0};
  if (dtype == QO_I1) return bool_elements_attr(type, elements, tensor->count);
  return mlirDenseElementsAttrRawBufferGet(type, (size_t)qo_tensor_bytes(tensor), elements);
}

MlirAttribute qo_tensor_attr(MlirContext context, qo_tensor *tensor) {
  return tensor ? qo_tensor_attr_as(qo_dtype_type(context, tensor->dtype), tensor)
                : (MlirAttribute){0};
}
