// Writes tensors: their types, their quantization, and the buffers of constants.
#include "dialects/tf_type/types.h"
#include "dialects/tfl/element_types.h"
#include "dialects/tfl/file/writer.h"

#include "mlir-c/Dialect/Quant.h"

#include <inttypes.h>

qo_tflite_tensor_entry *qo_tflite_new_tensor(qo_tflite_subgraph *graph, MlirType type,
                                             const char *name, MlirLocation loc) {
  qo_builder *b = graph->writer->b;
  qo_tflite_tensor_entry *tensor = QO_NEW(b->arena, qo_tflite_tensor_entry, 1);
  *tensor = (qo_tflite_tensor_entry){type, name, loc, .index = QO_TFLITE_NO_TENSOR};
  MlirType element = qo_element_type(type);
  if (mlirTypeIsACalibratedQuantizedType(element)) {
    double range[] = {mlirCalibratedQuantizedTypeGetMin(element),
                      mlirCalibratedQuantizedTypeGetMax(element)};
    tensor->type = qo_with_element_type(type, qo_f32_type(b->context));
    tensor->range = qo_dense_floats_attr(qo_with_shape(tensor->type, QO_DIMS(2)), range);
  }
  tensor->quantization = qo_quantization_of(b->arena, tensor->type);
  return tensor;
}

// An op with several results has a location for each, or else they share its name.
static const char *name_of(qo_arena *arena, MlirValue value) {
  MlirLocation loc = mlirValueGetLocation(value);
  int64_t count = qo_result_count(qo_def(value));
  if (count <= 1) return qo_loc_name(loc);
  int64_t index = mlirOpResultGetResultNumber(value);
  qo_locs parts = qo_fused_locs(arena, loc);
  if (parts.count == count) return qo_loc_name(parts.at[index]);
  const char *name = qo_loc_name(loc);
  return name && index > 0 ? qo_arena_printf(arena, "%s:%" PRId64, name, index) : name;
}

qo_tflite_tensor_entry *qo_tflite_tensor_of(qo_tflite_subgraph *graph, MlirValue value) {
  qo_arena *arena = graph->writer->b->arena;
  qo_tflite_tensor_entry *tensor = qo_map_get(&graph->tensors_by_value, value.ptr);
  if (tensor) return tensor;
  tensor = qo_tflite_new_tensor(graph, qo_type(value), name_of(arena, value),
                                mlirValueGetLocation(value));
  if (qo_is_constant_op(qo_def(value))) tensor->value = qo_attr(qo_def(value), "value");
  qo_map_set(arena, &graph->tensors_by_value, value.ptr, tensor);
  return tensor;
}

int64_t qo_tflite_index_of(qo_tflite_subgraph *graph, qo_tflite_tensor_entry *tensor) {
  if (tensor->index == QO_TFLITE_NO_TENSOR && !mlirTypeIsANone(tensor->type)) {
    tensor->index = graph->tensors.count;
    QO_PUSH(graph->writer->b->arena, &graph->tensors, tensor);
  }
  return tensor->index;
}

//===--- Buffers ------------------------------------------------------------------------------===//

int64_t qo_tflite_add_buffer(qo_tflite_writer *writer, const void *bytes, size_t size) {
  qo_flat_part data = size ? qo_flat_add_bytes(writer->flat, bytes, size) : (qo_flat_part){0};
  QO_PUSH(writer->b->arena, &writer->buffers,
          QO_FLAT_ADD_TABLE(writer->flat, {qo_tflite.buffer.data, .part = data}));
  return writer->buffers.count - 1;
}

// Their number, where each starts and where the last ends, and then their bytes.
static int64_t add_strings(qo_tflite_writer *writer, MlirAttribute value) {
  qo_arena *arena = writer->b->arena;
  uint32_t count = (uint32_t)mlirElementsAttrGetNumElements(value), start = 4 * (count + 2);
  qo_string bytes = {0};
  qo_string_append(arena, &bytes, (const char *)&count, sizeof count);
  for (uint32_t i = 0; i <= count; ++i) {
    qo_string_append(arena, &bytes, (const char *)&start, sizeof start);
    if (i < count) start += (uint32_t)mlirDenseElementsAttrGetStringValue(value, i).length;
  }
  for (uint32_t i = 0; i < count; ++i) {
    MlirStringRef text = mlirDenseElementsAttrGetStringValue(value, i);
    qo_string_append(arena, &bytes, text.data, text.length);
  }
  return qo_tflite_add_buffer(writer, bytes.text, bytes.length);
}

// Two to a byte, the low half first.
static qo_tensor *pack_4_bits(qo_workspace *ws, qo_tensor *x) {
  qo_tensor *even = qo_pad(ws, qo_reshape(ws, x, QO_DIMS(x->count)), qo_scalar_like(ws, x, 0),
                           QO_DIMS(0), QO_DIMS(x->count % 2), QO_NO_DIMS);
  return qo_bitcast(ws, qo_reshape(ws, even, QO_DIMS((x->count + 1) / 2, 2)), QO_I8);
}

// Negative after an error.
static int64_t add_numbers(qo_tflite_writer *writer, const qo_tflite_tensor_entry *tensor) {
  qo_workspace *ws = qo_builder_workspace(writer->b);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *x = qo_convert(ws, qo_attr_tensor(ws, tensor->value), qo_tfl_dtype(tensor->type));
  x = qo_compute(ws, x && x->dtype == QO_I4 ? pack_4_bits(ws, x) : x);
  int64_t index =
      x ? qo_tflite_add_buffer(writer, qo_tensor_data(x), (size_t)qo_tensor_bytes(x)) : -1;
  qo_scope_end(ws, scope);
  if (index < 0)
    qo_error_at(tensor->loc, "this constant cannot be written: %s", qo_workspace_error(ws));
  return index;
}

// Equal constants share one. 0 for other tensors, and negative after an error.
static int64_t buffer_of(qo_tflite_writer *writer, const qo_tflite_tensor_entry *tensor) {
  if (QO_IS_NULL(tensor->value)) return 0;
  if (qo_tf_is_string(tensor->type) && mlirAttributeIsADenseElements(tensor->value))
    return add_strings(writer, tensor->value);
  if (qo_tfl_dtype(mlirAttributeGetType(tensor->value)) != qo_tfl_dtype(tensor->type))
    return add_numbers(writer, tensor);
  int64_t *index = qo_map_get(&writer->buffers_by_value, tensor->value.ptr);
  if (index) return *index;
  index = QO_NEW(writer->b->arena, int64_t, 1);
  *index = add_numbers(writer, tensor);
  qo_map_set(writer->b->arena, &writer->buffers_by_value, tensor->value.ptr, index);
  return *index;
}

//===--- Tensors ------------------------------------------------------------------------------===//

static qo_flat_part add_quantization(qo_flat_builder *flat, const qo_tflite_tensor_entry *tensor) {
  const qo_quantization *q = &tensor->quantization;
  if (q->count > 0) {
    qo_flat_part scales = qo_flat_add_floats(flat, q->scales, q->count);
    qo_flat_part zero_points = qo_flat_add_ints(flat, QO_FLAT_I64, q->zero_points, q->count);
    return QO_FLAT_ADD_TABLE(flat, {qo_tflite.quantization.scales, .part = scales},
                             {qo_tflite.quantization.zero_points, .part = zero_points},
                             {qo_tflite.quantization.axis, QO_MAX(q->axis, 0)});
  }
  if (QO_IS_NULL(tensor->range)) return (qo_flat_part){0};
  qo_flat_part min = qo_flat_add_floats(flat, &(double){qo_float_at(tensor->range, 0)}, 1);
  qo_flat_part max = qo_flat_add_floats(flat, &(double){qo_float_at(tensor->range, 1)}, 1);
  return QO_FLAT_ADD_TABLE(flat, {qo_tflite.quantization.min, .part = min},
                           {qo_tflite.quantization.max, .part = max});
}

static qo_flat_part add_shape(qo_flat_builder *flat, qo_dims shape, int64_t dynamic) {
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] == QO_DYNAMIC) shape.at[i] = dynamic;
  return qo_flat_add_ints(flat, QO_FLAT_I32, shape.at, shape.count);
}

static bool write_tensor(qo_tflite_subgraph *graph, qo_tflite_tensor_entry *tensor,
                         qo_flat_part *out_table) {
  qo_flat_builder *flat = graph->writer->flat;
  qo_dims shape =
      qo_shape(QO_IS_NULL(tensor->value) ? tensor->type : mlirAttributeGetType(tensor->value));
  bool fits = qo_is_tensor(tensor->type) && qo_tfl_type_code(tensor->type) >= 0 &&
              !qo_is_per_block(tensor->type);
  for (int64_t i = 0; i < shape.count; ++i) fits &= shape.at[i] <= INT32_MAX;
  if (!fits)
    return qo_error_at(tensor->loc, "a .tflite file cannot hold a %s", qo_type_text(tensor->type));
  if (!tensor->name)
    tensor->name = qo_arena_printf(graph->writer->b->arena, "t%" PRId64, tensor->index);
  int64_t buffer = buffer_of(graph->writer, tensor);
  if (buffer < 0) return false;
  qo_flat_part quantization = add_quantization(flat, tensor);
  qo_flat_part name = qo_flat_add_string(flat, tensor->name), sizes = add_shape(flat, shape, 1);
  qo_flat_part signature =
      qo_dims_are_static(shape) ? (qo_flat_part){0} : add_shape(flat, shape, -1);
  *out_table = QO_FLAT_ADD_TABLE(
      flat, {qo_tflite.tensor.shape, .part = sizes}, {qo_tflite.tensor.buffer, buffer},
      {qo_tflite.tensor.name, .part = name}, {qo_tflite.tensor.quantization, .part = quantization},
      {qo_tflite.tensor.signature, .part = signature},
      {qo_tflite.tensor.type, qo_tfl_type_code(tensor->type)},
      {qo_tflite.tensor.is_variable, tensor->is_variable ? 1 : 0},
      {qo_tflite.tensor.has_rank, qo_has_rank(tensor->type) ? 1 : 0});
  return true;
}

bool qo_tflite_write_tensors(qo_tflite_subgraph *graph, qo_flat_part *out_tensors) {
  qo_tflite_parts tables = {0};

  for (int64_t i = 0; i < graph->tensors.count; ++i) {
    qo_flat_part table = {0};
    if (!write_tensor(graph, graph->tensors.at[i], &table)) return false;
    QO_PUSH(graph->writer->b->arena, &tables, table);
  }
  *out_tensors = qo_flat_add_parts(graph->writer->flat, tables.at, tables.count);
  return true;
}
