#include "dialects/stablehlo/attrs.h"

#include "dialects/common/attrs.h"
#include "dialects/stablehlo/attr_syntax.h"
#include "lib/tensor/shapes.h"

#define MAKE(context, row, ...)                                                                    \
  qo_custom_attr(context, row, (MlirAttribute[]){__VA_ARGS__},                                     \
                 QO_COUNT(((MlirAttribute[]){__VA_ARGS__})), (MlirType){0})

// `attr` if `row` defines it, else null, all of whose parameters read as zero.
static MlirAttribute only(const qo_attr_def *row, MlirAttribute attr) {
  return qo_attr_row(attr) == row ? attr : (MlirAttribute){0};
}

static int64_t int_field(MlirAttribute attr, int64_t index) {
  return qo_as_int(qo_attr_parameter(attr, index));
}

static qo_dims list_field(MlirAttribute attr, int64_t index) {
  return qo_as_dims(qo_attr_parameter(attr, index));
}

//===--- Enumerations -------------------------------------------------------------------------===//

const qo_attr_def qo_hlo_enum_rows[] = {
    [QO_HLO_COMPARISON_DIRECTION] =
        QO_HLO_ENUM_ROW("stablehlo", "comparison_direction", QO_HLO_DIRECTIONS),
    [QO_HLO_COMPARISON_TYPE] =
        QO_HLO_ENUM_ROW("stablehlo", "comparison_type", QO_HLO_COMPARISON_TYPES),
    [QO_HLO_PRECISION] = QO_HLO_ENUM_ROW("stablehlo", "precision", QO_HLO_PRECISIONS),
    [QO_HLO_FFT_TYPE] =
        QO_HLO_ENUM_ROW("stablehlo", "fft_type", QO_NAMES("FFT", "IFFT", "RFFT", "IRFFT")),
    [QO_HLO_TRANSPOSE] =
        QO_HLO_ENUM_ROW("stablehlo", "transpose",
                        QO_NAMES("TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT")),
    [QO_HLO_RNG_DISTRIBUTION] = QO_HLO_ENUM_ROW("stablehlo", "rng_distribution",
                                                QO_NAMES("UNIFORM", "NORMAL"), .first_number = 1),
    [QO_HLO_RNG_ALGORITHM] =
        QO_HLO_ENUM_ROW("stablehlo", "rng_algorithm", QO_NAMES("DEFAULT", "THREE_FRY", "PHILOX")),
    [QO_HLO_ACCURACY_MODE] =
        QO_HLO_ENUM_ROW("stablehlo", "result_accuracy_mode",
                        QO_NAMES("DEFAULT", "HIGHEST", "TOLERANCE"), .in_brackets = true),
};

MlirAttribute qo_hlo_enum_attr(MlirContext context, qo_hlo_enum which, const char *name) {
  const qo_hlo_enumeration *enumeration = qo_hlo_enum_rows[which].details;
  if (qo_str_index(name, enumeration->cases) < 0) return (MlirAttribute){0};
  return MAKE(context, &qo_hlo_enum_rows[which], qo_string_attr(context, name));
}

MlirAttribute qo_hlo_enum_attr_of_number(MlirContext context, qo_hlo_enum which, int64_t number) {
  const qo_hlo_enumeration *enumeration = qo_hlo_enum_rows[which].details;
  for (int64_t i = 0; enumeration->cases[i]; ++i)
    if (enumeration->first_number + i == number)
      return qo_hlo_enum_attr(context, which, enumeration->cases[i]);
  return (MlirAttribute){0};
}

bool qo_hlo_is_enum(MlirAttribute attr, qo_hlo_enum *out_which) {
  for (int64_t which = 0; which < QO_COUNT(qo_hlo_enum_rows); ++which) {
    if (qo_attr_row(attr) != &qo_hlo_enum_rows[which]) continue;
    *out_which = (qo_hlo_enum)which;
    return true;
  }
  return false;
}

const char *qo_hlo_enum_name(MlirAttribute attr) {
  const qo_attr_def *row = qo_attr_row(attr);
  return row && row->parse == qo_hlo_parse_enum ? qo_as_string(qo_attr_parameter(attr, 0)) : NULL;
}

int64_t qo_hlo_enum_number(MlirAttribute attr) {
  const char *name = qo_hlo_enum_name(attr);
  if (!name) return -1;
  const qo_hlo_enumeration *enumeration = qo_attr_row(attr)->details;
  return enumeration->first_number + qo_str_index(name, enumeration->cases);
}

MlirAttribute qo_hlo_default_precision_attr(MlirContext context) {
  MlirAttribute precision = qo_hlo_enum_attr(context, QO_HLO_PRECISION, "DEFAULT");
  return qo_array_attr(context, (MlirAttribute[]){precision, precision}, 2);
}

//===--- Dimension numbers --------------------------------------------------------------------===//

const qo_attr_def qo_hlo_dot_row =
    QO_HLO_RECORD_ROW("stablehlo", "dot",
                      QO_HLO_FIELDS({"lhs_batching_dimensions", QO_HLO_LIST_FIELD},
                                    {"rhs_batching_dimensions", QO_HLO_LIST_FIELD},
                                    {"lhs_contracting_dimensions", QO_HLO_LIST_FIELD},
                                    {"rhs_contracting_dimensions", QO_HLO_LIST_FIELD}),
                      .omits_zeros = true);

MlirAttribute qo_hlo_dot_attr(MlirContext context, const qo_contraction *numbers) {
  return MAKE(context, &qo_hlo_dot_row, qo_dims_attr(context, numbers->lhs_batching),
              qo_dims_attr(context, numbers->rhs_batching),
              qo_dims_attr(context, numbers->lhs_contracting),
              qo_dims_attr(context, numbers->rhs_contracting));
}

qo_contraction qo_hlo_as_dot(MlirAttribute attr) {
  attr = only(&qo_hlo_dot_row, attr);
  return (qo_contraction){.lhs_batching = list_field(attr, 0),
                          .rhs_batching = list_field(attr, 1),
                          .lhs_contracting = list_field(attr, 2),
                          .rhs_contracting = list_field(attr, 3)};
}

qo_contraction qo_hlo_contraction_of(MlirOperation op) {
  if (!qo_is(op, "stablehlo.dot")) return qo_hlo_as_dot(qo_attr(op, "dot_dimension_numbers"));
  return (qo_contraction){.lhs_contracting = QO_DIMS(qo_rank(qo_operand_type(op, 0)) - 1),
                          .rhs_contracting = QO_DIMS(0)};
}

const qo_attr_def qo_hlo_gather_row = QO_HLO_RECORD_ROW(
    "stablehlo", "gather",
    QO_HLO_FIELDS({"offset_dims", QO_HLO_LIST_FIELD}, {"collapsed_slice_dims", QO_HLO_LIST_FIELD},
                  {"operand_batching_dims", QO_HLO_LIST_FIELD},
                  {"start_indices_batching_dims", QO_HLO_LIST_FIELD},
                  {"start_index_map", QO_HLO_LIST_FIELD}, {"index_vector_dim", QO_HLO_INT_FIELD}),
    .omits_zeros = true);

const qo_attr_def qo_hlo_scatter_row =
    QO_HLO_RECORD_ROW("stablehlo", "scatter",
                      QO_HLO_FIELDS({"update_window_dims", QO_HLO_LIST_FIELD},
                                    {"inserted_window_dims", QO_HLO_LIST_FIELD},
                                    {"input_batching_dims", QO_HLO_LIST_FIELD},
                                    {"scatter_indices_batching_dims", QO_HLO_LIST_FIELD},
                                    {"scatter_dims_to_operand_dims", QO_HLO_LIST_FIELD},
                                    {"index_vector_dim", QO_HLO_INT_FIELD}),
                      .omits_zeros = true);

static MlirAttribute indexing_attr(MlirContext context, const qo_attr_def *row,
                                   const qo_indexing *numbers) {
  return MAKE(context, row, qo_dims_attr(context, numbers->window_axes),
              qo_dims_attr(context, numbers->collapsed_axes),
              qo_dims_attr(context, numbers->operand_batching_axes),
              qo_dims_attr(context, numbers->indices_batching_axes),
              qo_dims_attr(context, numbers->index_map),
              qo_i64_attr(context, numbers->index_vector_axis));
}

MlirAttribute qo_hlo_gather_attr(MlirContext context, const qo_indexing *numbers) {
  return indexing_attr(context, &qo_hlo_gather_row, numbers);
}

MlirAttribute qo_hlo_scatter_attr(MlirContext context, const qo_indexing *numbers) {
  return indexing_attr(context, &qo_hlo_scatter_row, numbers);
}

qo_indexing qo_hlo_as_indexing(MlirAttribute attr) {
  if (qo_attr_row(attr) != &qo_hlo_gather_row) attr = only(&qo_hlo_scatter_row, attr);
  return (qo_indexing){.window_axes = list_field(attr, 0),
                       .collapsed_axes = list_field(attr, 1),
                       .operand_batching_axes = list_field(attr, 2),
                       .indices_batching_axes = list_field(attr, 3),
                       .index_map = list_field(attr, 4),
                       .index_vector_axis = int_field(attr, 5)};
}

qo_indexing qo_hlo_indexing_of(MlirOperation op) {
  bool is_scatter = qo_has_attr(op, "scatter_dimension_numbers");
  return qo_hlo_as_indexing(
      qo_attr(op, is_scatter ? "scatter_dimension_numbers" : "dimension_numbers"));
}

MlirAttribute qo_hlo_conv_attr(MlirContext context, const qo_hlo_conv_dims *numbers) {
  return MAKE(
      context, &qo_hlo_conv_row, qo_i64_attr(context, numbers->input_batch),
      qo_i64_attr(context, numbers->input_feature), qo_dims_attr(context, numbers->input_spatial),
      qo_i64_attr(context, numbers->kernel_input_feature),
      qo_i64_attr(context, numbers->kernel_output_feature),
      qo_dims_attr(context, numbers->kernel_spatial), qo_i64_attr(context, numbers->output_batch),
      qo_i64_attr(context, numbers->output_feature),
      qo_dims_attr(context, numbers->output_spatial));
}

qo_hlo_conv_dims qo_hlo_as_conv(MlirAttribute attr) {
  attr = only(&qo_hlo_conv_row, attr);
  return (qo_hlo_conv_dims){.input_batch = int_field(attr, 0),
                            .input_feature = int_field(attr, 1),
                            .input_spatial = list_field(attr, 2),
                            .kernel_input_feature = int_field(attr, 3),
                            .kernel_output_feature = int_field(attr, 4),
                            .kernel_spatial = list_field(attr, 5),
                            .output_batch = int_field(attr, 6),
                            .output_feature = int_field(attr, 7),
                            .output_spatial = list_field(attr, 8)};
}

qo_hlo_conv_dims qo_hlo_conv_dims_of(MlirOperation op) {
  return qo_hlo_as_conv(qo_attr(op, "dimension_numbers"));
}

static qo_dims layout_or_default(qo_dims layout, int64_t rank) {
  return layout.count ? layout : qo_dims_range(0, rank);
}

qo_hlo_conv_dims qo_hlo_conv_dims_from(const qo_convolution *convolution, int64_t rank) {
  qo_dims input = layout_or_default(convolution->input_layout, rank);
  qo_dims kernel = layout_or_default(convolution->filter_layout, rank);
  qo_dims output = layout_or_default(convolution->output_layout, rank);
  return (qo_hlo_conv_dims){.input_batch = input.at[0],
                            .input_feature = input.at[rank - 1],
                            .input_spatial = qo_dims_slice(input, 1, rank - 1),
                            .kernel_input_feature = kernel.at[rank - 2],
                            .kernel_output_feature = kernel.at[rank - 1],
                            .kernel_spatial = qo_dims_slice(kernel, 0, rank - 2),
                            .output_batch = output.at[0],
                            .output_feature = output.at[rank - 1],
                            .output_spatial = qo_dims_slice(output, 1, rank - 1)};
}

//===--- Windows ------------------------------------------------------------------------------===//

MlirAttribute qo_hlo_padding_attr(MlirContext context, qo_dims low, qo_dims high) {
  int64_t pairs[2 * QO_COUNT(low.at)] = {0};
  for (int64_t i = 0; i < low.count; ++i) {
    pairs[2 * i] = low.at[i];
    pairs[2 * i + 1] = high.at[i];
  }
  return qo_dense_ints_attr(qo_tensor_type(QO_DIMS(low.count, 2), qo_int_type(context, 64)), pairs);
}

MlirAttribute qo_hlo_bools_attr(MlirContext context, qo_dims values) {
  int flags[QO_COUNT(values.at)] = {0};
  for (int64_t i = 0; i < values.count; ++i) flags[i] = values.at[i] != 0;
  return mlirDenseBoolArrayGet(context, values.count, flags);
}

static qo_window read_window(MlirOperation op, int64_t count, const char *input_dilations,
                             const char *window_dilations) {
  qo_window window = {.strides = qo_attr_dims_or(op, "window_strides", count, 1),
                      .low = qo_dims_filled(count, 0),
                      .high = qo_dims_filled(count, 0),
                      .input_dilations = qo_attr_dims_or(op, input_dilations, count, 1),
                      .window_dilations = qo_attr_dims_or(op, window_dilations, count, 1)};
  MlirAttribute padding = qo_attr(op, "padding");
  for (int64_t i = 0; i < window.low.count; ++i) {
    window.low.at[i] = qo_int_at(padding, 2 * i);
    window.high.at[i] = qo_int_at(padding, 2 * i + 1);
  }
  return window;
}

qo_window qo_hlo_window_of(MlirOperation op) {
  int64_t rank = qo_rank(qo_operand_type(op, 0));
  qo_window window = read_window(op, rank, "base_dilations", "window_dilations");
  window.sizes = qo_attr_dims(op, "window_dimensions");
  return window;
}

qo_convolution qo_hlo_convolution_of(MlirOperation op) {
  qo_hlo_conv_dims dims = qo_hlo_conv_dims_of(op);
  int64_t count = dims.input_spatial.count;
  qo_dims features = QO_DIMS(dims.kernel_input_feature, dims.kernel_output_feature);
  return (qo_convolution){
      .input_layout = qo_image_layout(dims.input_batch, dims.input_spatial, dims.input_feature),
      .filter_layout = qo_dims_concat(dims.kernel_spatial, features),
      .output_layout = qo_image_layout(dims.output_batch, dims.output_spatial, dims.output_feature),
      .window = read_window(op, count, "lhs_dilation", "rhs_dilation"),
      .reversal = qo_attr_dims_or(op, "window_reversal", count, 0),
      .feature_groups = qo_attr_int(op, "feature_group_count"),
      .batch_groups = qo_attr_int(op, "batch_group_count")};
}

//===--- Other attributes ---------------------------------------------------------------------===//

const qo_attr_def qo_hlo_channel_row =
    QO_HLO_RECORD_ROW("stablehlo", "channel_handle",
                      QO_HLO_FIELDS({"handle", QO_HLO_INT_FIELD}, {"type", QO_HLO_INT_FIELD}));

qo_hlo_channel qo_hlo_as_channel(MlirAttribute attr) {
  attr = only(&qo_hlo_channel_row, attr);
  return (qo_hlo_channel){int_field(attr, 0), int_field(attr, 1)};
}

const qo_attr_def qo_hlo_alias_row = QO_HLO_RECORD_ROW(
    "stablehlo", "output_operand_alias",
    QO_HLO_FIELDS({"output_tuple_indices", QO_HLO_LIST_FIELD}, {"operand_index", QO_HLO_INT_FIELD},
                  {"operand_tuple_indices", QO_HLO_LIST_FIELD}));

MlirAttribute qo_hlo_alias_attr(MlirContext context, const qo_hlo_alias *alias) {
  return MAKE(context, &qo_hlo_alias_row, qo_dims_attr(context, alias->output_tuple_indices),
              qo_i64_attr(context, alias->operand_index),
              qo_dims_attr(context, alias->operand_tuple_indices));
}

qo_hlo_alias qo_hlo_as_alias(MlirAttribute attr) {
  attr = only(&qo_hlo_alias_row, attr);
  return (qo_hlo_alias){list_field(attr, 0), int_field(attr, 1), list_field(attr, 2)};
}

qo_hlo_algorithm qo_hlo_as_algorithm(MlirAttribute attr) {
  attr = only(&qo_hlo_algorithm_row, attr);
  return (qo_hlo_algorithm){qo_as_type(qo_attr_parameter(attr, 0)),
                            qo_as_type(qo_attr_parameter(attr, 1)),
                            qo_as_type(qo_attr_parameter(attr, 2)),
                            int_field(attr, 3),
                            int_field(attr, 4),
                            int_field(attr, 5),
                            qo_as_bool(qo_attr_parameter(attr, 6))};
}

static bool check_accuracy(MlirAttribute attr, qo_error *error) {
  qo_hlo_accuracy accuracy = qo_hlo_as_accuracy(attr);
  const char *mode = qo_hlo_enum_name(accuracy.mode);
  if (accuracy.atol < 0 || accuracy.rtol < 0 || accuracy.ulps < 0)
    return qo_fail(error, "atol, rtol and ulps must not be negative");
  bool has_tolerance = accuracy.atol != 0 || accuracy.rtol != 0 || accuracy.ulps != 0;
  if (has_tolerance == qo_str_eq(mode, "TOLERANCE")) return true;
  return qo_fail(error, "the mode %s takes %s of atol, rtol and ulps", mode,
                 has_tolerance ? "none" : "at least one");
}

const qo_attr_def qo_hlo_accuracy_row =
    QO_HLO_RECORD_ROW("stablehlo", "result_accuracy",
                      QO_HLO_FIELDS({"atol", QO_HLO_FLOAT_FIELD}, {"rtol", QO_HLO_FLOAT_FIELD},
                                    {"ulps", QO_HLO_INT_FIELD}, {"mode", QO_HLO_MODE_FIELD}),
                      .omits_zeros = true, .check = check_accuracy);

MlirAttribute qo_hlo_accuracy_attr(MlirContext context, qo_hlo_accuracy accuracy) {
  return MAKE(context, &qo_hlo_accuracy_row, qo_f64_attr(context, accuracy.atol),
              qo_f64_attr(context, accuracy.rtol), qo_i64_attr(context, accuracy.ulps),
              accuracy.mode);
}

qo_hlo_accuracy qo_hlo_as_accuracy(MlirAttribute attr) {
  attr = only(&qo_hlo_accuracy_row, attr);
  return (qo_hlo_accuracy){qo_as_float(qo_attr_parameter(attr, 0)),
                           qo_as_float(qo_attr_parameter(attr, 1)), int_field(attr, 2),
                           qo_attr_parameter(attr, 3)};
}

MlirAttribute qo_hlo_bounds_attr(MlirContext context, qo_dims bounds) {
  return MAKE(context, &qo_hlo_bounds_row, qo_dims_attr(context, bounds));
}

qo_dims qo_hlo_as_bounds(MlirAttribute attr) {
  return list_field(only(&qo_hlo_bounds_row, attr), 0);
}

qo_dims qo_hlo_bounds_of(MlirType type) {
  if (!qo_has_rank(type)) return QO_NO_DIMS;
  qo_dims bounds = qo_hlo_as_bounds(mlirRankedTensorTypeGetEncoding(type));
  return bounds.count == qo_rank(type) ? bounds : qo_dims_filled(qo_rank(type), QO_DYNAMIC);
}

//===--- Types --------------------------------------------------------------------------------===//

const qo_type_def qo_hlo_token_row = {.dialect = "stablehlo", .mnemonic = "token"};

MlirType qo_hlo_token_type(MlirContext context) {
  return qo_custom_type(context, &qo_hlo_token_row, NULL, 0);
}

bool qo_hlo_is_token(MlirType type) { return qo_type_row(type) == &qo_hlo_token_row; }
