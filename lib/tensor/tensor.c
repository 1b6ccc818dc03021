// Making tensors from plain values, and reading plain values out of them.
#include "lib/support/tool.h"
#include "lib/tensor/dtype.h"
#include "lib/tensor/half.h"
#include "lib/tensor/minifloat.h"
#include "lib/tensor/node.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

qo_tensor *qo_tensor_new(qo_workspace *ws, qo_dtype dtype, qo_dims shape) {
  if (dtype == QO_TUPLE) return qo_refuse(ws, "expected a tensor type, but got a tuple or token");
  qo_node *node = qo_node_create(ws, QO_NODE_READY, dtype, &shape);
  return node && qo_node_allocate(node) ? &node->tensor : NULL;
}

qo_tensor *qo_tensor_copy(qo_workspace *ws, qo_dtype dtype, qo_dims shape, const void *elements) {
  qo_tensor *copy = qo_tensor_new(ws, dtype, shape);
  if (copy && copy->count) memcpy(qo_tensor_data(copy), elements, (size_t)qo_tensor_bytes(copy));
  return copy;
}

qo_tensor *qo_tensor_borrow(qo_workspace *ws, qo_dtype dtype, qo_dims shape, const void *elements) {
  if (!elements) return qo_tensor_new(ws, dtype, shape); // There are none.
  if (dtype == QO_TUPLE || (uintptr_t)elements % (uintptr_t)qo_dtype_size(dtype))
    return qo_tensor_copy(ws, dtype, shape, elements);
  qo_node *node = qo_node_create(ws, QO_NODE_READY, dtype, &shape);
  if (!node) return NULL;
  node->data = (void *)elements;
  return &node->tensor;
}

qo_tensor *qo_tensor_from_doubles(qo_workspace *ws, qo_dtype dtype, qo_dims shape,
                                  const double *values) {
  return qo_convert(ws, qo_tensor_copy(ws, QO_F64, shape, values), dtype);
}

qo_tensor *qo_tensor_from_dims(qo_workspace *ws, qo_dtype dtype, qo_dims values) {
  return qo_convert(ws, qo_tensor_copy(ws, QO_I64, QO_DIMS(values.count), values.at), dtype);
}

qo_tensor *qo_scalar(qo_workspace *ws, qo_dtype dtype, double value) {
  return qo_tensor_from_doubles(ws, dtype, QO_NO_DIMS, &value);
}

qo_tensor *qo_scalar_int(qo_workspace *ws, qo_dtype dtype, int64_t value) {
  return qo_convert(ws, qo_tensor_copy(ws, QO_I64, QO_NO_DIMS, &value), dtype);
}

qo_tensor *qo_scalar_like(qo_workspace *ws, qo_tensor *like, double value) {
  return like ? qo_scalar(ws, like->dtype, value) : NULL;
}

//===--- Reading ------------------------------------------------------------------------------===//

void *qo_tensor_data(qo_tensor *tensor) {
  const void *elements = qo_elements(tensor);
  if (elements) return (void *)elements;
  qo_out_of_memory();
}

int64_t qo_tensor_bytes(const qo_tensor *tensor) {
  return tensor->count * qo_dtype_size(tensor->dtype);
}

static const void *element(qo_tensor *tensor, int64_t index) {
  if (qo_unbroadcast(tensor)->count == 1) return qo_tensor_data(qo_unbroadcast(tensor));
  return qo_element_at(qo_tensor_data(tensor), index, qo_dtype_size(tensor->dtype));
}

double qo_tensor_double(qo_tensor *tensor, int64_t index) {
  const void *x = element(tensor, index);
  if (qo_dtype_is_minifloat(tensor->dtype))
    return qo_minifloat_decode(*(const uint8_t *)x, tensor->dtype);
  switch (qo_dtype_of_parts(tensor->dtype)) {
  case QO_F16: return qo_f16_to_f32(*(const uint16_t *)x);
  case QO_BF16: return qo_bf16_to_f32(*(const uint16_t *)x);
  case QO_F32: return *(const float *)x;
  case QO_F64: return *(const double *)x;
  case QO_U64: return (double)*(const uint64_t *)x;
  default: return (double)qo_tensor_int(tensor, index);
  }
}

double qo_tensor_imaginary(qo_tensor *tensor, int64_t index) {
  if (!qo_dtype_is_complex(tensor->dtype)) return 0;
  const void *parts = element(tensor, index);
  return tensor->dtype == QO_COMPLEX_F32 ? ((const float *)parts)[1] : ((const double *)parts)[1];
}

int64_t qo_tensor_int(qo_tensor *tensor, int64_t index) {
  if (qo_dtype_is_inexact(tensor->dtype)) {
    double x = qo_tensor_double(tensor, index);
    return fabs(x) < 0x1p63 ? (int64_t)x : x > 0 ? INT64_MAX : x < 0 ? INT64_MIN : 0;
  }
  const void *x = element(tensor, index);
  bool is_signed = qo_dtype_is_signed(tensor->dtype);
  switch (qo_dtype_size(tensor->dtype)) {
  case 1: return is_signed ? (int64_t)*(const int8_t *)x : *(const uint8_t *)x;
  case 2: return is_signed ? (int64_t)*(const int16_t *)x : *(const uint16_t *)x;
  case 4: return is_signed ? (int64_t)*(const int32_t *)x : *(const uint32_t *)x;
  default: return *(const int64_t *)x;
  }
}

bool qo_tensor_to_dims(qo_workspace *ws, qo_tensor *tensor, qo_dims *out_values) {
  *out_values = QO_NO_DIMS;
  if (!qo_require_integer(ws, tensor, "a list of sizes or axes")) return false;
  if (tensor->count > QO_COUNT(out_values->at))
    return qo_refuse(ws, "%s is too long for a list of sizes or axes",
                     qo_tensor_format_type(tensor).text);
  for (int64_t i = 0; i < tensor->count; ++i) {
    int64_t value = qo_tensor_int(tensor, i);
    qo_dims_push(out_values, tensor->dtype == QO_U64 && value < 0 ? INT64_MAX : value);
  }
  return true;
}

qo_dims qo_tensor_coordinates(const qo_tensor *tensor, int64_t index) {
  qo_dims coordinates = tensor->shape;
  for (int64_t axis = coordinates.count - 1; axis >= 0; --axis) {
    int64_t size = QO_MAX(tensor->shape.at[axis], 1);
    coordinates.at[axis] = index % size;
    index /= size;
  }
  return coordinates;
}

//===--- Text ---------------------------------------------------------------------------------===//

qo_tensor_text qo_tensor_format_type(const qo_tensor *tensor) {
  if (tensor->dtype == QO_TUPLE) return (qo_tensor_text){"a tuple or token"};
  qo_tensor_text result = {"tensor<"};
  size_t length = strlen(result.text);
  for (int64_t i = 0; i < tensor->shape.count; ++i)
    length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%" PRId64 "x",
                               tensor->shape.at[i]);
  snprintf(result.text + length, sizeof result.text - length, "%s>", qo_dtype_name(tensor->dtype));
  return result;
}

typedef struct {
  char text[32];
} float_text;

static float_text format_float(double x, qo_dtype dtype) {
  float_text result = {"nan"};
  if (isnan(x)) return result;
  // With fewer digits than stand before the point, 100 would print as 1e+02.
  int digits = fabs(x) >= 1 && fabs(x) < 1e9 ? (int)log10(fabs(x)) + 1 : 1;
  for (; digits <= 17; ++digits) {
    snprintf(result.text, sizeof result.text, "%.*g", digits, x);
    if (qo_round_to(dtype, strtod(result.text, NULL)) == x) break;
  }
  return result;
}

qo_tensor_text qo_tensor_format_element(qo_tensor *tensor, int64_t index) {
  qo_tensor_text result = {""};
  if (!qo_dtype_is_inexact(tensor->dtype)) {
    int64_t x = qo_tensor_int(tensor, index);
    if (tensor->dtype == QO_I1) return x ? (qo_tensor_text){"true"} : (qo_tensor_text){"false"};
    snprintf(result.text, sizeof result.text, tensor->dtype == QO_U64 ? "%" PRIu64 : "%" PRId64, x);
    return result;
  }
  // The few digits that tell a minifloat from its neighbours would be far from its value.
  qo_dtype part = qo_dtype_is_minifloat(tensor->dtype) ? QO_F32 : qo_dtype_of_parts(tensor->dtype);
  float_text real = format_float(qo_tensor_double(tensor, index), part);
  if (qo_dtype_is_complex(tensor->dtype))
    snprintf(result.text, sizeof result.text, "(%s,%s)", real.text,
             format_float(qo_tensor_imaginary(tensor, index), part).text);
  else
    snprintf(result.text, sizeof result.text, "%s", real.text);
  return result;
}

//===--- Tuples -------------------------------------------------------------------------------===//

qo_tensor *qo_tuple(qo_workspace *ws, int64_t count, qo_tensor *const *elements) {
  for (int64_t i = 0; i < count; ++i)
    if (!elements[i]) return NULL;
  qo_node *tuple = qo_node_create(ws, QO_NODE_READY, QO_TUPLE, &QO_DIMS(count));
  if (!tuple || !qo_node_allocate(tuple)) return NULL;
  for (int64_t i = 0; i < count; ++i)
    ((qo_tensor **)tuple->data)[i] = qo_tensor_retain(elements[i]);
  return &tuple->tensor;
}

int64_t qo_tuple_size(const qo_tensor *tuple) { return tuple->count; }

qo_tensor *qo_tuple_element(qo_workspace *ws, qo_tensor *tuple, int64_t index) {
  if (!tuple) return NULL;
  if (tuple->dtype != QO_TUPLE || index < 0 || index >= tuple->count)
    return qo_refuse(ws, "expected a tuple with an element %" PRId64, index);
  qo_tensor *found = ((qo_tensor **)qo_tensor_data(tuple))[index];
  qo_tensor_release(qo_tensor_retain(found));
  return found;
}
