// Reads the types of tensors, and the constants among them.
#include "dialects/tf_type/types.h"
#include "dialects/tfl/element_types.h"
#include "dialects/tfl/file/reader.h"
#include "lib/tensor/range.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

qo_flat_table qo_tflite_tensor(qo_tflite_graph *graph, int64_t index) {
  qo_flat_table tensor = qo_flat_table_at(graph->tensors, index);
  if (!tensor.at)
    qo_tflite_refuse(graph->reader, "the subgraph has no tensor %" PRId64, index);
  else if (!qo_tflite_check(graph->reader))
    tensor.at = NULL;
  return tensor;
}

static qo_flat_table unchecked(qo_tflite_graph *graph, int64_t index) {
  return qo_flat_table_at(graph->tensors, index);
}

MlirLocation qo_tflite_tensor_loc(qo_tflite_graph *graph, int64_t index) {
  const char *name = qo_flat_string(unchecked(graph, index), qo_tflite.tensor.name);
  MlirLocation file = graph->reader->file_loc;
  return *name ? mlirLocationNameGet(graph->reader->b->context, qo_ref(name), file) : file;
}

static bool refuse(qo_tflite_graph *graph, int64_t index, const char *reason) {
  qo_tflite_refuse(graph->reader, "tensor %" PRId64 " ('%s') %s", index,
                   qo_flat_string(unchecked(graph, index), qo_tflite.tensor.name), reason);
  return false;
}

//===--- Elements -----------------------------------------------------------------------------===//

// Two to a byte, the low half first.
static qo_tensor *unpack_4_bits(qo_workspace *ws, MlirStringRef bytes, int64_t count) {
  qo_tensor *pairs = qo_tensor_borrow(ws, QO_I8, QO_DIMS((int64_t)bytes.length), bytes.data);
  qo_tensor *all = qo_reshape(ws, qo_bitcast(ws, pairs, QO_I4), QO_DIMS(2 * (int64_t)bytes.length));
  return qo_slice_axis(ws, all, 0, 0, count);
}

// As a vector. A failure is recorded in the workspace.
static qo_tensor *read_vector(qo_workspace *ws, MlirStringRef bytes, qo_dtype dtype,
                              int64_t count) {
  int64_t length = (int64_t)bytes.length, size = qo_dtype_size(dtype);
  if (dtype == QO_I4 && count >= 0 && length == count - count / 2)
    return unpack_4_bits(ws, bytes, count);
  if (dtype == QO_I4 || length % size || length / size != count)
    return qo_refuse(ws, "its %" PRId64 " bytes do not fill its shape", length);
  qo_tensor *stored =
      qo_tensor_borrow(ws, dtype == QO_I1 ? QO_U8 : dtype, QO_DIMS(count), bytes.data);
  return qo_convert(ws, stored, dtype);
}

// NULL after an error.
static qo_tensor *read_numbers(qo_tflite_graph *graph, int64_t index, MlirStringRef bytes,
                               qo_dtype dtype, qo_dims shape) {
  qo_tflite_reader *reader = graph->reader;
  qo_workspace *ws = qo_builder_workspace(reader->b);
  qo_flat_table sparsity = qo_flat_child(unchecked(graph, index), qo_tflite.tensor.sparsity);
  int64_t count = qo_dims_product(shape), size = qo_dtype_size(dtype);
  qo_tensor *numbers;
  if (sparsity.at) {
    reader->bytes_made += QO_MIN(QO_MAX(count, 0), INT64_C(1) << 48) * size;
    if (!qo_tflite_check(reader)) return NULL;
    numbers = qo_tflite_densify(ws, sparsity,
                                read_vector(ws, bytes, dtype, (int64_t)bytes.length / size), shape);
  } else {
    numbers = qo_reshape(ws, read_vector(ws, bytes, dtype, count), shape);
  }
  if (qo_compute(ws, numbers)) return numbers;
  refuse(graph, index,
         qo_arena_printf(reader->b->arena, "cannot be read: %s", qo_workspace_error(ws)));
  return NULL;
}

static int64_t word_at(MlirStringRef bytes, int64_t index) {
  uint32_t word;
  memcpy(&word, bytes.data + index * (int64_t)sizeof word, sizeof word);
  return word;
}

// Their number, where each starts and where the last ends, and then their bytes.
static MlirAttribute read_strings(qo_arena *arena, MlirStringRef bytes, MlirType type) {
  int64_t count = qo_element_count(type), length = (int64_t)bytes.length;
  if (count < 0 || count > length / 4 - 2 || word_at(bytes, 0) != count) return (MlirAttribute){0};
  MlirStringRef *strings = QO_NEW(arena, MlirStringRef, count);
  for (int64_t i = 0; i < count; ++i) {
    int64_t start = word_at(bytes, i + 1), end = word_at(bytes, i + 2);
    if (start > end || end > length) return (MlirAttribute){0};
    strings[i] = mlirStringRefCreate(bytes.data + start, (size_t)(end - start));
  }
  return mlirDenseElementsAttrStringGet(type, count, strings);
}

//===--- Types --------------------------------------------------------------------------------===//

static bool read_shape(qo_tflite_graph *graph, int64_t index, qo_flat_field field,
                       qo_dims *out_shape) {
  qo_flat_vector sizes = qo_flat_items(unchecked(graph, index), field);
  *out_shape = QO_NO_DIMS;
  if (sizes.count > QO_MAX_RANK) return refuse(graph, index, "has too many axes");
  for (int64_t i = 0; i < sizes.count; ++i) {
    int64_t size = qo_flat_int_at(sizes, i);
    qo_dims_push(out_shape, size < 0 ? QO_DYNAMIC : size);
  }
  return true;
}

bool qo_tflite_states_shape(qo_tflite_graph *graph, int64_t index) {
  qo_flat_table tensor = unchecked(graph, index);
  return qo_flat_int(tensor, qo_tflite.tensor.has_rank) ||
         qo_flat_items(tensor, qo_tflite.tensor.signature).count > 0;
}

// Another tensor, which has a number for each block. NULL after an error.
static qo_tensor *read_block_parameters(qo_tflite_graph *graph, int64_t index, int64_t count,
                                        qo_dtype as) {
  qo_tflite_reader *reader = graph->reader;
  qo_flat_table tensor = qo_tflite_tensor(graph, index);
  MlirStringRef bytes;
  if (!tensor.at || !qo_tflite_buffer(reader, qo_flat_int(tensor, qo_tflite.tensor.buffer), &bytes))
    return NULL;
  MlirType element =
      qo_tfl_element_type(reader->b->context, qo_flat_int(tensor, qo_tflite.tensor.type));
  qo_dtype dtype = QO_IS_NULL(element) ? QO_TUPLE : qo_tfl_dtype(element);
  qo_workspace *ws = qo_builder_workspace(reader->b);
  if (dtype == QO_TUPLE) {
    refuse(graph, index, "holds no numbers");
    return NULL;
  }
  qo_tensor *numbers = read_numbers(graph, index, bytes, dtype, QO_DIMS(count));
  qo_tensor *converted = qo_compute(ws, qo_convert(ws, numbers, as));
  if (numbers && !converted) refuse(graph, index, "is too large");
  return converted;
}

// Blocks lie along the last axis.
static bool read_blocks(qo_tflite_graph *graph, int64_t index, qo_flat_table details, qo_dims shape,
                        qo_quantization *q) {
  qo_dims block = qo_dims_filled(QO_MAX(shape.count, 1), 1);
  block.at[block.count - 1] = qo_flat_int(details, qo_tflite.blockwise.size);
  if (qo_dims_product(block) < 1 || qo_dims_product(shape) < 1 ||
      !qo_set_granularity(q, QO_PER_BLOCK(block), shape))
    return refuse(graph, index, "is not made up of its blocks");
  qo_tensor *scales = read_block_parameters(graph, qo_flat_int(details, qo_tflite.blockwise.scales),
                                            q->count, QO_F64);
  if (!scales) return false;
  q->scales = qo_tensor_data(scales);
  q->zero_points = QO_NEW(graph->reader->b->arena, int64_t, q->count);
  int64_t zero_points_index = qo_flat_int(details, qo_tflite.blockwise.zero_points);
  if (zero_points_index == QO_TFLITE_NO_TENSOR) return true;
  qo_tensor *zero_points = read_block_parameters(graph, zero_points_index, q->count, QO_I64);
  if (zero_points) q->zero_points = qo_tensor_data(zero_points);
  return zero_points;
}

static bool read_channels(qo_tflite_graph *graph, int64_t index, qo_flat_table table, qo_dims shape,
                          qo_quantization *q) {
  qo_arena *arena = graph->reader->b->arena;
  qo_flat_vector listed = qo_flat_items(table, qo_tflite.quantization.scales);
  qo_flat_vector offsets = qo_flat_items(table, qo_tflite.quantization.zero_points);
  q->count = listed.count;
  // A bias may have the axis of its filter.
  if (q->count > 1)
    q->axis = shape.count == 1 ? 0 : qo_flat_int(table, qo_tflite.quantization.axis);
  if (q->count > 1 && (q->axis < 0 || q->axis >= shape.count || shape.at[q->axis] != q->count))
    return refuse(graph, index, "has scales that fit no axis");
  if (offsets.count > 1 && offsets.count != q->count)
    return refuse(graph, index, "has not as many zero points as scales");
  double *scales = QO_NEW(arena, double, q->count);
  int64_t *zero_points = QO_NEW(arena, int64_t, q->count);
  for (int64_t i = 0; i < q->count; ++i) {
    scales[i] = qo_flat_float_at(listed, i);
    zero_points[i] = qo_flat_int_at(offsets, offsets.count > 1 ? i : 0);
  }
  q->scales = scales;
  q->zero_points = zero_points;
  return true;
}

// Leaves `*element` alone without a scale. MLIR has no quantized type of 64 bits.
static bool read_quantization(qo_tflite_graph *graph, int64_t index, qo_dims shape,
                              MlirType *element) {
  qo_dtype dtype = qo_tfl_dtype(*element);
  if (!qo_dtype_is_integer(dtype) || qo_dtype_bits(dtype) > 32) return true;
  qo_flat_table table = qo_flat_child(unchecked(graph, index), qo_tflite.tensor.quantization);
  qo_int_range range = qo_dtype_range(dtype);
  qo_quantization q = {.bits = qo_dtype_bits(dtype),
                       .is_signed = qo_dtype_is_signed(dtype),
                       .storage_min = range.low,
                       .storage_max = range.high,
                       .axis = -1};
  bool has_blocks = qo_flat_int(table, qo_tflite.quantization.details_tag) == QO_TFLITE_BLOCKWISE;
  if (has_blocks ? !read_blocks(graph, index, qo_flat_child(table, qo_tflite.quantization.details),
                                shape, &q)
                 : !read_channels(graph, index, table, shape, &q))
    return false;
  if (!q.scales || q.count == 0 || (q.count == 1 && q.scales[0] == 0)) return true;
  for (int64_t i = 0; i < q.count; ++i) {
    if (!isfinite(q.scales[i]) || q.scales[i] < 0)
      return refuse(graph, index, "has a scale that is negative or not finite");
    if (q.zero_points[i] < range.low || q.zero_points[i] > range.high)
      return refuse(graph, index, "has a zero point that its elements cannot hold");
  }
  *element = qo_quantized_type(qo_f32_type(graph->reader->b->context), q);
  return true;
}

static MlirType read_type(qo_tflite_graph *graph, int64_t index, int64_t code, qo_dims shape) {
  MlirType element = qo_tfl_element_type(
      graph->reader->b->context,
      code < 0 ? qo_flat_int(unchecked(graph, index), qo_tflite.tensor.type) : code);
  if (QO_IS_NULL(element))
    refuse(graph, index, "has elements of a type that LiteRT 2.19 does not have");
  else if (read_quantization(graph, index, shape, &element))
    return qo_tensor_type(shape, element);
  return (MlirType){0};
}

MlirType qo_tflite_tensor_type(qo_tflite_graph *graph, int64_t index, int64_t code) {
  qo_dims shape, signature;
  if (!qo_tflite_tensor(graph, index).at ||
      !read_shape(graph, index, qo_tflite.tensor.shape, &shape) ||
      !read_shape(graph, index, qo_tflite.tensor.signature, &signature))
    return (MlirType){0};
  MlirType type = read_type(graph, index, code, shape);
  return QO_IS_NULL(type) || signature.count != shape.count ? type : qo_with_shape(type, signature);
}

//===--- Values -------------------------------------------------------------------------------===//

bool qo_tflite_tensor_range(qo_tflite_graph *graph, int64_t index, double out_range[2]) {
  qo_flat_table table = qo_flat_child(unchecked(graph, index), qo_tflite.tensor.quantization);
  qo_flat_vector min = qo_flat_items(table, qo_tflite.quantization.min);
  qo_flat_vector max = qo_flat_items(table, qo_tflite.quantization.max);
  out_range[0] = qo_flat_float_at(min, 0);
  out_range[1] = qo_flat_float_at(max, 0);
  return min.count == 1 && max.count == 1 && out_range[0] < out_range[1];
}

void qo_tflite_define(qo_tflite_graph *graph, int64_t index, MlirValue value) {
  qo_builder *b = graph->reader->b;
  double range[2];
  if (qo_is_f32(qo_type(value)) && qo_tflite_tensor_range(graph, index, range)) {
    MlirType pair = qo_tensor_type(QO_DIMS(2), qo_f32_type(b->context));
    qo_load_dialect(b->context, "quantfork");
    value = qo_build(b, "quantfork.stats", qo_type(value), QO_VALUES(value),
                     QO_ATTRS({"layerStats", qo_dense_floats_attr(pair, range)}));
  }
  graph->values[index] = value;
}

// Null after an error.
static MlirAttribute read_elements(qo_tflite_graph *graph, int64_t index, MlirStringRef bytes,
                                   MlirType type) {
  qo_builder *b = graph->reader->b;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_dtype dtype = qo_tfl_dtype(type);
  MlirAttribute value = {0};
  if (dtype == QO_TUPLE || !qo_has_static_shape(type)) {
    if (qo_tf_is_string(type)) value = read_strings(b->arena, bytes, type);
    if (QO_IS_NULL(value)) refuse(graph, index, "has no valid elements");
    return value;
  }
  if (bytes.length == 0 && qo_element_count(type) != 0) {
    int64_t zero = qo_is_per_tensor(type) && dtype == QO_I8
                       ? qo_quantization_of(b->arena, type).zero_points[0]
                       : 0;
    return qo_splat_attr(qo_with_element_type(type, qo_dtype_type(b->context, dtype)),
                         (double)zero);
  }
  qo_scope scope = qo_scope_begin(ws);
  value = qo_tensor_attr(b->context, read_numbers(graph, index, bytes, dtype, qo_shape(type)));
  qo_scope_end(ws, scope);
  return value;
}

// A variable has no bytes, and starts at zero.
static bool read_constant(qo_tflite_graph *graph, int64_t index, qo_flat_table tensor) {
  qo_builder *b = graph->reader->b;
  MlirStringRef bytes;
  qo_dims shape;
  if (!qo_tflite_buffer(graph->reader, qo_flat_int(tensor, qo_tflite.tensor.buffer), &bytes) ||
      !read_shape(graph, index, qo_tflite.tensor.shape, &shape))
    return false;
  if (qo_dims_product(shape) < 0) return refuse(graph, index, "has no valid shape for a constant");
  bool is_variable = qo_flat_int(tensor, qo_tflite.tensor.is_variable);
  if (bytes.length == 0 && qo_dims_product(shape) != 0 && !is_variable &&
      !qo_flat_child(tensor, qo_tflite.tensor.sparsity).at)
    return refuse(graph, index, "is read, but it has no data and no op before has given it");
  MlirType type = read_type(graph, index, -1, shape);
  MlirAttribute value =
      QO_IS_NULL(type) ? (MlirAttribute){0} : read_elements(graph, index, bytes, type);
  if (QO_IS_NULL(value)) return false;

  qo_position position = qo_position_get(b);
  b->loc = qo_tflite_tensor_loc(graph, index);
  graph->values[index] = qo_tfl_build_constant(b, type, value);
  if (is_variable) qo_tflite_define(graph, index, graph->values[index]);
  qo_position_set(b, position);
  return true;
}

MlirValue qo_tflite_value(qo_tflite_graph *graph, int64_t index) {
  qo_flat_table tensor = qo_tflite_tensor(graph, index);
  if (!tensor.at || (QO_IS_NULL(graph->values[index]) && !read_constant(graph, index, tensor)))
    return (MlirValue){0};
  if (!graph->is_state[index]) return graph->values[index];
  refuse(graph, index, "holds the state of one op, and is read by another, which is not supported");
  return (MlirValue){0};
}
