#include "dialects/tf/dimension_numbers.h"

#include "lib/formats/proto.h"
#include "lib/formats/proto/xla.pb-c.h"
#include "lib/tensor/shapes.h"

#define DIMS(message, field) qo_dims_from((message)->field, (int64_t)(message)->n_##field)

// The two messages for convolutions number their fields differently, but name them alike.
#define READ_LAYOUTS(convolution, numbers)                                                         \
  do {                                                                                             \
    (convolution)->input_layout =                                                                  \
        qo_image_layout((numbers)->input_batch_dimension, DIMS(numbers, input_spatial_dimensions), \
                        (numbers)->input_feature_dimension);                                       \
    (convolution)->output_layout = qo_image_layout((numbers)->output_batch_dimension,              \
                                                   DIMS(numbers, output_spatial_dimensions),       \
                                                   (numbers)->output_feature_dimension);           \
    (convolution)->filter_layout =                                                                 \
        qo_dims_concat(DIMS(numbers, kernel_spatial_dimensions),                                   \
                       QO_DIMS((numbers)->kernel_input_feature_dimension,                          \
                               (numbers)->kernel_output_feature_dimension));                       \
  } while (0)

static void *decode(qo_arena *arena, MlirOperation op, const ProtobufCMessageDescriptor *type,
                    qo_error *error) {
  MlirStringRef bytes = qo_as_bytes(qo_attr(op, "dimension_numbers"));
  void *message = qo_proto_decode(arena, type, bytes.data, bytes.length);
  if (!message) qo_fail(error, "dimension_numbers is no serialized %s", type->short_name);
  return message;
}

bool qo_tf_xla_layouts(MlirOperation op, qo_convolution *convolution, qo_error *error) {
  QO_SCRATCH(arena);
  const Qo__ConvolutionDimensionNumbers *numbers =
      decode(&arena, op, &qo__convolution_dimension_numbers__descriptor, error);
  if (numbers) READ_LAYOUTS(convolution, numbers);
  return numbers != NULL;
}

bool qo_tf_uniform_layouts(MlirOperation op, int64_t rank, qo_convolution *convolution,
                           qo_error *error) {
  if (qo_as_bytes(qo_attr(op, "dimension_numbers")).length == 0) {
    convolution->input_layout = convolution->output_layout =
        qo_image_layout(0, qo_dims_range(2, rank), 1);
    convolution->filter_layout = qo_dims_concat(qo_dims_range(2, rank), QO_DIMS(1, 0));
    return true;
  }
  QO_SCRATCH(arena);
  const Qo__UniformQuantizedConvolutionDimensionNumbersAttr *numbers = decode(
      &arena, op, &qo__uniform_quantized_convolution_dimension_numbers_attr__descriptor, error);
  if (numbers) READ_LAYOUTS(convolution, numbers);
  return numbers != NULL;
}

bool qo_tf_xla_contraction(MlirOperation op, qo_contraction *out_contraction, qo_error *error) {
  QO_SCRATCH(arena);
  const Qo__DotDimensionNumbers *numbers =
      decode(&arena, op, &qo__dot_dimension_numbers__descriptor, error);
  if (!numbers) return false;
  *out_contraction = (qo_contraction){.lhs_batching = DIMS(numbers, lhs_batch_dimensions),
                                      .rhs_batching = DIMS(numbers, rhs_batch_dimensions),
                                      .lhs_contracting = DIMS(numbers, lhs_contracting_dimensions),
                                      .rhs_contracting = DIMS(numbers, rhs_contracting_dimensions)};
  return true;
}

bool qo_tf_xla_indexing(MlirOperation op, qo_indexing *out_indexing, qo_error *error) {
  QO_SCRATCH(arena);
  const Qo__GatherDimensionNumbers *numbers =
      decode(&arena, op, &qo__gather_dimension_numbers__descriptor, error);
  if (!numbers) return false;
  *out_indexing = (qo_indexing){.window_axes = DIMS(numbers, offset_dims),
                                .collapsed_axes = DIMS(numbers, collapsed_slice_dims),
                                .operand_batching_axes = DIMS(numbers, operand_batching_dims),
                                .indices_batching_axes = DIMS(numbers, start_indices_batching_dims),
                                .index_map = DIMS(numbers, start_index_map),
                                .index_vector_axis = numbers->index_vector_dim};
  return true;
}

bool qo_tf_xla_scatter_indexing(MlirOperation op, qo_indexing *out_indexing, qo_error *error) {
  QO_SCRATCH(arena);
  const Qo__ScatterDimensionNumbers *numbers =
      decode(&arena, op, &qo__scatter_dimension_numbers__descriptor, error);
  if (!numbers) return false;
  *out_indexing =
      (qo_indexing){.window_axes = DIMS(numbers, update_window_dims),
                    .collapsed_axes = DIMS(numbers, inserted_window_dims),
                    .operand_batching_axes = DIMS(numbers, input_batching_dims),
                    .indices_batching_axes = DIMS(numbers, scatter_indices_batching_dims),
                    .index_map = DIMS(numbers, scatter_dims_to_operand_dims),
                    .index_vector_axis = numbers->index_vector_dim};
  return true;
}

// The message borrows the list.
#define SET_DIMS(message, field, dims)                                                             \
  ((message).field = (dims).at, (message).n_##field = (size_t)(dims).count)

static MlirAttribute encode(MlirContext context, const ProtobufCMessage *message) {
  QO_SCRATCH(arena);
  qo_string bytes = qo_proto_encode(&arena, message);
  return mlirStringAttrGet(context, mlirStringRefCreate(bytes.text, bytes.length));
}

// The message borrows from the two lists.
#define SET_CHANNELS_LAST(numbers, rank, spatial, taps)                                            \
  do {                                                                                             \
    (numbers).input_feature_dimension = (numbers).output_feature_dimension = (rank) - 1;           \
    (numbers).kernel_input_feature_dimension = (rank) - 2;                                         \
    (numbers).kernel_output_feature_dimension = (rank) - 1;                                        \
    SET_DIMS(numbers, input_spatial_dimensions, spatial);                                          \
    SET_DIMS(numbers, output_spatial_dimensions, spatial);                                         \
    SET_DIMS(numbers, kernel_spatial_dimensions, taps);                                            \
  } while (0)

MlirAttribute qo_tf_xla_channels_last_attr(MlirContext context, int64_t rank) {
  qo_dims spatial = qo_dims_range(1, rank - 1), taps = qo_dims_range(0, rank - 2);
  Qo__ConvolutionDimensionNumbers numbers = QO__CONVOLUTION_DIMENSION_NUMBERS__INIT;
  SET_CHANNELS_LAST(numbers, rank, spatial, taps);
  return encode(context, &numbers.base);
}

MlirAttribute qo_tf_uniform_channels_last_attr(MlirContext context) {
  qo_dims spatial = QO_DIMS(1, 2), taps = QO_DIMS(0, 1);
  Qo__UniformQuantizedConvolutionDimensionNumbersAttr numbers =
      QO__UNIFORM_QUANTIZED_CONVOLUTION_DIMENSION_NUMBERS_ATTR__INIT;
  SET_CHANNELS_LAST(numbers, 4, spatial, taps);
  return encode(context, &numbers.base);
}

MlirAttribute qo_tf_xla_contraction_attr(MlirContext context, qo_contraction pairs) {
  Qo__DotDimensionNumbers numbers = QO__DOT_DIMENSION_NUMBERS__INIT;
  SET_DIMS(numbers, lhs_batch_dimensions, pairs.lhs_batching);
  SET_DIMS(numbers, rhs_batch_dimensions, pairs.rhs_batching);
  SET_DIMS(numbers, lhs_contracting_dimensions, pairs.lhs_contracting);
  SET_DIMS(numbers, rhs_contracting_dimensions, pairs.rhs_contracting);
  return encode(context, &numbers.base);
}
