// convolution, and dynamic_conv, whose padding is an operand.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "lib/tensor/shapes.h"
#include "quant-opt/description.h"

//===--- Constraints --------------------------------------------------------------------------===//

static bool check_layout(const char *name, qo_dims axes, int64_t rank, int rule, qo_error *error) {
  return qo_hlo_check_count(name, axes, rank, rule, error) &&
         qo_hlo_check_unique(name, axes, rule + 1, error) &&
         qo_hlo_check_axes(name, axes, rank, rule + 1, error);
}

static bool check_window(MlirOperation op, int64_t count, qo_error *error) {
  qo_dims reversal = qo_attr_dims(op, "window_reversal");
  return qo_hlo_check_window_list(op, "window_strides", count, 2, error) &&
         qo_hlo_check_padding(op, count, 4, error) &&
         qo_hlo_check_window_list(op, "lhs_dilation", count, 5, error) &&
         qo_hlo_check_window_list(op, "rhs_dilation", count, 7, error) &&
         (!reversal.count || qo_hlo_check_count("window_reversal", reversal, count, 9, error));
}

static bool check_multiple(const char *what, int64_t size, const char *name, int64_t groups,
                           int rule, qo_error *error) {
  return size == QO_DYNAMIC || size % groups == 0 ||
         qo_hlo_violates(error, rule, "%s, %" PRId64 ", is no multiple of %s, %" PRId64, what, size,
                         name, groups);
}

// `input` is [batch, spatial..., features], and `filter` [spatial..., inputs, outputs].
static bool check_groups(const qo_convolution *conv, qo_dims input, qo_dims filter,
                         qo_error *error) {
  const char *by_feature = "feature_group_count", *by_batch = "batch_group_count";
  int64_t features = input.at[input.count - 1];
  int64_t inputs = filter.at[filter.count - 2], outputs = filter.at[filter.count - 1];
  if (conv->feature_groups < 1 || conv->batch_groups < 1 ||
      (conv->feature_groups > 1 && conv->batch_groups > 1))
    return qo_hlo_violates(error, 23, "one of %s and %s must be 1, and the other positive",
                           by_feature, by_batch);
  if (!check_multiple("the batch size", input.at[0], by_batch, conv->batch_groups, 10, error) ||
      !check_multiple("the number of features", features, by_feature, conv->feature_groups, 11,
                      error))
    return false;
  if (features != QO_DYNAMIC && !qo_sizes_compatible(inputs, features / conv->feature_groups))
    return qo_hlo_violates(error, 14,
                           "the filter takes %" PRId64
                           " features, but each group of the input has %" PRId64,
                           inputs, features / conv->feature_groups);
  return check_multiple("the number of outputs", outputs, by_batch, conv->batch_groups, 15,
                        error) &&
         check_multiple("the number of outputs", outputs, by_feature, conv->feature_groups, 16,
                        error);
}

static bool count_positions(MlirOperation op, qo_window window, qo_dims sizes, qo_dims *out_counts,
                            qo_error *error) {
  if (qo_operand_count(op) == 3) {
    qo_dims pairs, shape = qo_hlo_operand_shape(op, 2);
    if (!qo_dims_equal(shape, QO_DIMS(sizes.count, 2)))
      return qo_hlo_violates(error, 4, "padding must have the shape [%" PRId64 ", 2], not %s",
                             sizes.count, QO_HLO_TEXT(shape));
    if (qo_const_dims(qo_operand(op, 2), &pairs))
      qo_window_set_padding(&window, pairs);
    else
      sizes = qo_dims_filled(sizes.count, QO_DYNAMIC);
  }
  if (qo_dims_contains(window.sizes, 0))
    return qo_fail(error, "the filter's window %s is empty", QO_HLO_TEXT(window.sizes));
  return qo_hlo_count_windows(&window, sizes, out_counts, error);
}

static bool infer_convolution(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims lhs = qo_hlo_operand_shape(op, 0), rhs = qo_hlo_operand_shape(op, 1);
  int64_t rank = lhs.count;
  if (rank < 2 || rhs.count != rank)
    return qo_hlo_violates(error, 1, "the operands need one rank of 2 or more, but are %s and %s",
                           QO_HLO_TEXT(lhs), QO_HLO_TEXT(rhs));
  qo_convolution conv = qo_hlo_convolution_of(op);
  if (!check_layout("the input's layout", conv.input_layout, rank, 12, error) ||
      !check_layout("the kernel's layout", conv.filter_layout, rank, 17, error) ||
      !check_layout("the output's layout", conv.output_layout, rank, 19, error) ||
      !check_window(op, rank - 2, error))
    return false;

  qo_dims input = qo_dims_pick(lhs, conv.input_layout),
          filter = qo_dims_pick(rhs, conv.filter_layout);
  qo_dims positions = QO_NO_DIMS;
  conv.window.sizes = qo_dims_slice(filter, 0, rank - 2);
  if (!check_groups(&conv, input, filter, error) ||
      !count_positions(op, conv.window, qo_dims_slice(input, 1, rank - 1), &positions, error))
    return false;
  int64_t batch = input.at[0] == QO_DYNAMIC ? QO_DYNAMIC : input.at[0] / conv.batch_groups;
  qo_dims output = qo_dims_concat(QO_DIMS(batch), positions);
  qo_dims_push(&output, filter.at[rank - 1]);
  types[0] = qo_tensor_type(qo_dims_pick(output, qo_dims_invert_permutation(conv.output_layout)),
                            qo_element_type(types[0]));
  return true;
}

static bool check_quantized_along(const char *what, MlirType type, int64_t axis, int rule,
                                  qo_error *error) {
  return !qo_is_per_axis(type) || qo_hlo_quantized_axis(type) == axis ||
         qo_hlo_violates(error, rule,
                         "%s must be quantized along its output features, axis %" PRId64, what,
                         axis);
}

static bool check_convolution(MlirOperation op, qo_error *error) {
  MlirType lhs = qo_operand_type(op, 0), rhs = qo_operand_type(op, 1);
  MlirType result = qo_result_type(op, 0);
  if (!qo_hlo_check_precisions(op, 24, error)) return false;
  if (!qo_is_quantized(lhs) && !qo_is_quantized(rhs) && !qo_is_quantized(result))
    return qo_hlo_check_same_elements(op, 0, 2, 27, error);
  qo_hlo_conv_dims dims = qo_hlo_conv_dims_of(op);
  return qo_hlo_check_quantized_product(op, 28, 31, error) &&
         check_quantized_along("the rhs", rhs, dims.kernel_output_feature, 29, error) &&
         check_quantized_along("the result", result, dims.output_feature, 30, error);
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static qo_tensor *convolve(qo_eval *e, MlirOperation op, qo_tensor *lhs, qo_tensor *rhs,
                           qo_dtype dtype) {
  qo_convolution conv = qo_hlo_convolution_of(op);
  if (e->inputs.count == 3) {
    qo_dims pairs;
    if (!qo_input_dims(e, 2, &pairs)) return NULL;
    qo_window_set_padding(&conv.window, pairs);
  }
  return qo_convolve(e->ws, lhs, rhs, &conv, dtype);
}

static bool evaluate_convolution(qo_eval *e, MlirOperation op) {
  qo_hlo_conv_dims axes = qo_hlo_conv_dims_of(op);
  qo_dims summed =
      qo_dims_complement(QO_DIMS(axes.kernel_output_feature), qo_input(e, 1)->shape.count);
  return qo_hlo_return_product(e, op, convolve, axes.output_feature, summed);
}

//===--- Rows ---------------------------------------------------------------------------------===//

QO_HLO_DEFINE_ROW_KIND(conv_kind, qo_hlo_conv_row, "a #stablehlo.conv");

#define SHARED_ATTRS                                                                               \
  {"window_strides", &qo_dims_kind, QO_OPTIONAL}, {"lhs_dilation", &qo_dims_kind, QO_OPTIONAL},    \
      {"rhs_dilation", &qo_dims_kind, QO_OPTIONAL},                                                \
      {"window_reversal", &qo_hlo_flags_kind, QO_OPTIONAL}, {"dimension_numbers", &conv_kind},     \
      {"feature_group_count", &qo_hlo_count_kind}, {"batch_group_count", &qo_hlo_count_kind}, {    \
    "precision_config", &qo_hlo_precisions_kind, QO_OPTIONAL                                       \
  }

static bool filter_axes(MlirOperation op, qo_weight_axes *out_axes) {
  qo_hlo_conv_dims dims = qo_hlo_conv_dims_of(op);
  *out_axes =
      qo_filter_axes(dims.output_spatial.count + 2, dims.input_feature, dims.kernel_input_feature,
                     dims.kernel_output_feature, dims.output_feature);
  return true;
}

const qo_op_def qo_hlo_convolution_ops[] = {
    {"stablehlo.convolution", QO_PURE | QO_SEES_STORAGE,
     QO_OPERANDS({"lhs", &qo_hlo_tensor}, {"rhs", &qo_hlo_weights}),
     QO_HLO_RESULT(qo_hlo_any_tensor),
     QO_INHERENT(SHARED_ATTRS, {"padding", &qo_hlo_table_kind, QO_OPTIONAL}),
     .infer = infer_convolution, .evaluate = evaluate_convolution,
     QO_HLO_SYNTAX("($operands) dim_numbers = $layouts(dimension_numbers), window = $window"
                   "$attrs : $signature",
                   .check = check_convolution),
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = filter_axes)},
    {"stablehlo.dynamic_conv", QO_PURE | QO_SEES_STORAGE,
     QO_OPERANDS({"lhs", &qo_hlo_tensor}, {"rhs", &qo_hlo_weights}, {"padding", &qo_hlo_integers}),
     QO_HLO_RESULT(qo_hlo_any_tensor), QO_INHERENT(SHARED_ATTRS), .infer = infer_convolution,
     .evaluate = evaluate_convolution, QO_HLO_DETAILS(.check = check_convolution),
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1, .weight_axes = filter_axes)},
    {0},
};
