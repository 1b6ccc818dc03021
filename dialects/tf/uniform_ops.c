// The op set UNIFORM_QUANTIZED: integer tensors whose scales and zero points are operands.
#include "dialects/tf/uniform_ops.h"

#include "dialects/common/attrs.h"
#include "dialects/common/hooks.h"
#include "dialects/stablehlo/attrs.h"
#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/layout.h"
#include "dialects/tf/rows.h"
#include "dialects/tf/uniform_math.h"
#include "lib/quant/accumulator.h"
#include "lib/tensor/fixed_point.h"
#include "lib/tensor/shapes.h"

#include <inttypes.h>
#include <stdio.h>

bool qo_is_tf_uniform_op(MlirOperation op) {
  const qo_op_def *own = qo_row(op);
  for (const qo_op_def *row = qo_tf_uniform_ops; row->name; ++row)
    if (row == own) return true;
  return false;
}

//===--- Scales and zero points ---------------------------------------------------------------===//

// An op has a set of operands and attributes for each of its tensors, named with a prefix.
typedef struct {
  char text[48];
} prefixed_name;

static prefixed_name prefixed(const char *prefix, const char *name) {
  prefixed_name result;
  snprintf(result.text, sizeof result.text, "%s%s", prefix, name);
  return result;
}

static bool verify_parameters(MlirOperation op) {
  static const char *const prefixes[] = {"", "input_", "lhs_", "rhs_", "output_"};
  for (int64_t i = 0; i < QO_COUNT(prefixes); ++i) {
    if (!qo_has_attr(op, prefixed(prefixes[i], "quantization_min_val").text)) continue;
    int64_t scales = qo_operand_group(op, prefixed(prefixes[i], "scales").text).first;
    int64_t rank = qo_attr_int(op, prefixed(prefixes[i], "quantization_axis").text) != -1;
    if (!qo_tf_verify_rank(op, scales, rank, rank) ||
        !qo_tf_verify_rank(op, scales + 1, rank, rank))
      return false;
  }
  return true;
}

// For a tensor of rank `rank`. If `axis` is not negative, it replaces the one that the op names.
static qo_tf_affine parameters_along(qo_eval *e, MlirOperation op, const char *prefix, int64_t rank,
                                     int64_t axis) {
  int64_t first = qo_operand_group(op, prefixed(prefix, "scales").text).first;
  qo_tf_affine affine = {.scales = qo_input(e, first),
                         .zero_points = qo_input(e, first + 1),
                         .min = qo_attr_int(op, prefixed(prefix, "quantization_min_val").text),
                         .max = qo_attr_int(op, prefixed(prefix, "quantization_max_val").text)};
  int64_t named = qo_attr_int(op, prefixed(prefix, "quantization_axis").text);
  if (named == -1) return affine;
  affine.scales = qo_along_axis(e->ws, affine.scales, axis < 0 ? named : axis, rank);
  affine.zero_points = qo_along_axis(e->ws, affine.zero_points, axis < 0 ? named : axis, rank);
  return affine;
}

static qo_tf_affine parameters(qo_eval *e, MlirOperation op, const char *prefix, int64_t operand) {
  return parameters_along(e, op, prefix, qo_input(e, operand)->shape.count, -1);
}

static qo_tensor *centered(qo_eval *e, MlirOperation op, const char *prefix, int64_t operand) {
  return qo_tf_affine_center(e->ws, qo_input(e, operand), parameters(e, op, prefix, operand));
}

static qo_tensor *ratios_of(qo_workspace *ws, qo_tensor *old_scales, qo_tensor *new_scales) {
  return qo_divide(ws, qo_convert(ws, old_scales, QO_F64), qo_convert(ws, new_scales, QO_F64));
}

// Scales by ratios that are derived once. They depend on the parameters, which follow the op's
// `tensor_count` tensors, and on the ranks of those.
static qo_tensor *rescale(qo_eval *e, qo_tensor *steps, qo_derivation *ratios,
                          int64_t tensor_count) {
  int64_t ranks = 0;
  for (int64_t i = 0; i < tensor_count; ++i)
    ranks = ranks * (QO_MAX_RANK + 1) + qo_input(e, i)->shape.count;
  return qo_scale_in_fixed_point(
      e->ws, steps,
      qo_eval_once(e, ratios, ranks, qo_tensors_slice(e->inputs, tensor_count, e->inputs.count)));
}

//===--- Elementwise --------------------------------------------------------------------------===//

static bool evaluate_quantize(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_tf_affine_quantize(e->ws, qo_input(e, 0), parameters(e, op, "", 0),
                                            qo_output_dtype(e, 0)));
}

static bool evaluate_dequantize(qo_eval *e, MlirOperation op) {
  qo_tf_affine from = parameters(e, op, "", 0);
  qo_tensor *steps =
      qo_convert(e->ws, qo_tf_affine_center(e->ws, qo_input(e, 0), from), qo_output_dtype(e, 0));
  return qo_return(e, qo_multiply(e->ws, steps, from.scales));
}

static qo_tensor *input_ratios(qo_eval *e, MlirOperation op, int64_t ranks QO_UNUSED) {
  return ratios_of(e->ws, parameters(e, op, "input_", 0).scales,
                   parameters(e, op, "output_", 0).scales);
}

static bool evaluate_requantize(qo_eval *e, MlirOperation op) {
  qo_tensor *steps = rescale(e, centered(e, op, "input_", 0), input_ratios, 1);
  return qo_return(
      e, qo_tf_affine_store(e->ws, steps, parameters(e, op, "output_", 0), qo_output_dtype(e, 0)));
}

static qo_tf_affine sum_parameters(qo_eval *e, MlirOperation op) {
  return parameters(e, op, "output_", qo_input(e, 1)->shape.count > qo_input(e, 0)->shape.count);
}

static qo_tensor *lhs_ratios(qo_eval *e, MlirOperation op, int64_t ranks QO_UNUSED) {
  return ratios_of(e->ws, parameters(e, op, "lhs_", 0).scales, sum_parameters(e, op).scales);
}

static qo_tensor *rhs_ratios(qo_eval *e, MlirOperation op, int64_t ranks QO_UNUSED) {
  return ratios_of(e->ws, parameters(e, op, "rhs_", 1).scales, sum_parameters(e, op).scales);
}

static bool evaluate_add(qo_eval *e, MlirOperation op) {
  qo_tensor *lhs = rescale(e, centered(e, op, "lhs_", 0), lhs_ratios, 2);
  qo_tensor *rhs = rescale(e, centered(e, op, "rhs_", 1), rhs_ratios, 2);
  return qo_return(e, qo_tf_affine_store(e->ws, qo_tf_affine_add(e->ws, lhs, rhs),
                                         sum_parameters(e, op), qo_output_dtype(e, 0)));
}

static bool evaluate_clip(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0), *bounds[] = {qo_input(e, 1), qo_input(e, 2)};
  int64_t axis = qo_attr_int(op, "quantization_axis");
  for (int64_t i = 0; axis != -1 && i < 2; ++i)
    bounds[i] = qo_along_axis(e->ws, bounds[i], axis, x->shape.count);
  return qo_return(e, qo_clamp(e->ws, bounds[0], x, bounds[1]));
}

//===--- Products -----------------------------------------------------------------------------===//

static qo_tensor *center_weights(qo_eval *e, MlirOperation op, int64_t operand) {
  return centered(e, op, "rhs_", operand);
}

static qo_tensor *weight_scales(qo_eval *e, MlirOperation op, int64_t feature_axis) {
  return parameters_along(e, op, "rhs_", qo_input(e, 1)->shape.count, feature_axis).scales;
}

static qo_tensor *product_ratios(qo_eval *e, MlirOperation op, int64_t feature_axis) {
  qo_tensor *scales =
      qo_multiply(e->ws, qo_convert(e->ws, parameters(e, op, "lhs_", 1).scales, QO_F64),
                  qo_convert(e->ws, weight_scales(e, op, feature_axis), QO_F64));
  return ratios_of(e->ws, scales, parameters(e, op, "output_", 1).scales);
}

// A convolution, or for NULL a matrix product. A hybrid op takes floats, and first quantizes each
// sample to 8 bits by its own range.
static bool return_product(qo_eval *e, MlirOperation op, const qo_convolution *convolution) {
  qo_workspace *ws = e->ws;
  qo_tensor *lhs = qo_input(e, 0);
  int64_t rank = lhs->shape.count;
  qo_hlo_conv_dims axes = {.output_feature = 1};
  if (convolution) axes = qo_hlo_conv_dims_from(convolution, rank);
  int64_t feature_axis = axes.output_feature;
  bool is_hybrid = qo_dtype_is_float(lhs->dtype);
  int64_t weight_axis = qo_attr_int(op, "rhs_quantization_axis");
  int64_t weight_features = convolution ? axes.kernel_output_feature : 1;
  if ((!is_hybrid && qo_attr_int(op, "lhs_quantization_axis") != -1) ||
      (weight_axis != -1 && weight_axis != weight_features))
    return qo_eval_error(e, "only the output features of its weights can have scales of their own");
  qo_tf_affine from =
      is_hybrid ? qo_tf_affine_of_samples(ws, lhs, axes.input_batch) : parameters(e, op, "lhs_", 0);
  if (is_hybrid) lhs = qo_tf_affine_quantize(ws, lhs, from, QO_I8);
  lhs = qo_tf_affine_center(ws, lhs, from);

  qo_tensor *zero_points = qo_input(e, qo_operand_group(op, "rhs_zero_points").first);
  qo_tensor *rhs = qo_eval_once(e, center_weights, 1, QO_TENSORS(qo_input(e, 1), zero_points));
  if (!rhs) return false;
  int64_t features = rhs->shape.count == rank ? rhs->shape.at[weight_features] : 0;
  bool fits = features == 0 ||
              qo_sums_surely_fit(QO_REACH_OF_BYTES, QO_REACH_OF_BYTES, rhs->count / features);
  qo_dtype dtype = fits ? QO_I32 : QO_I64;
  qo_tensor *sums = convolution ? qo_convolve(ws, lhs, rhs, convolution, dtype)
                                : qo_matmul(ws, lhs, rhs, false, false, dtype);
  if (!fits) sums = qo_narrow_sums(ws, sums);
  if (is_hybrid) {
    qo_tensor *lhs_scales = qo_along_axis(ws, qo_reshape(ws, from.scales, QO_DIMS(QO_DYNAMIC)),
                                          axes.output_batch, rank);
    sums = qo_multiply(ws, qo_convert(ws, sums, QO_F32), lhs_scales);
    return qo_return(e, qo_multiply(ws, sums, weight_scales(e, op, feature_axis)));
  }
  qo_tensor *ratios = qo_eval_once(e, product_ratios, feature_axis,
                                   qo_tensors_slice(e->inputs, 1, e->inputs.count));
  return qo_return(e, qo_tf_affine_store(ws, qo_scale_in_fixed_point(ws, sums, ratios),
                                         parameters(e, op, "output_", 0), qo_output_dtype(e, 0)));
}

static bool infer_dot(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_tf_set_shape(
      types, QO_DIMS(qo_dim(qo_operand_type(op, 0), 0), qo_dim(qo_operand_type(op, 1), 1)), error);
}

static bool evaluate_dot(qo_eval *e, MlirOperation op) {
  if (qo_input(e, 0)->shape.count != 2 || qo_input(e, 1)->shape.count != 2)
    return qo_eval_error(e, "needs two matrices");
  return return_product(e, op, NULL);
}

bool qo_tf_plan_uniform_convolution(MlirOperation op, qo_dims input, qo_dims filter,
                                    qo_convolution *out_plan, qo_dims *out_shape, qo_error *error) {
  int64_t count = input.count - 2;
  qo_dims pairs = qo_attr_is(op, "padding", "EXPLICIT") ? qo_attr_dims(op, "explicit_padding")
                                                        : qo_dims_filled(2 * count, 0);
  *out_plan = (qo_convolution){
      .window = {.strides = qo_attr_dims_or(op, "window_strides", count, 1),
                 .input_dilations = qo_attr_dims_or(op, "lhs_dilation", count, 1),
                 .window_dilations = qo_attr_dims_or(op, "rhs_dilation", count, 1)},
      .feature_groups = qo_attr_int(op, "feature_group_count"),
      .batch_groups = qo_attr_int(op, "batch_group_count")};
  qo_window *window = &out_plan->window;
  qo_window_set_padding(window, pairs);
  if (!qo_tf_uniform_layouts(op, input.count, out_plan, error) ||
      !qo_tf_convolved_shape(input, filter, out_plan, out_shape, error))
    return false;
  if (!qo_attr_is(op, "padding", "SAME")) return true;

  qo_hlo_conv_dims axes = qo_hlo_conv_dims_from(out_plan, input.count);
  for (int64_t i = 0; i < count; ++i) {
    int64_t size = input.at[axes.input_spatial.at[i]];
    if (size > 0) size = (size - 1) * window->input_dilations.at[i] + 1;
    qo_tf_same_padding(size, filter.at[axes.kernel_spatial.at[i]], window->strides.at[i],
                       window->window_dilations.at[i], &window->low.at[i], &window->high.at[i]);
  }
  return qo_tf_convolved_shape(input, filter, out_plan, out_shape, error);
}

static bool infer_convolution(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims input, filter, shape;
  qo_convolution plan;
  if (!qo_tf_operand_shape(op, 0, &input) || !qo_tf_operand_shape(op, 1, &filter)) return true;
  return qo_tf_plan_uniform_convolution(op, input, filter, &plan, &shape, error) &&
         qo_tf_set_shape(types, shape, error);
}

static bool evaluate_convolution(qo_eval *e, MlirOperation op) {
  qo_dims shape;
  qo_convolution plan;
  if (!qo_tf_plan_uniform_convolution(op, qo_input(e, 0)->shape, qo_input(e, 1)->shape, &plan,
                                      &shape, e->error))
    return false;
  return return_product(e, op, &plan);
}

// clang-format off
#define PARAMETERS(prefix) \
  {prefix "scales", &qo_tf_floats}, \
  {prefix "zero_points", &qo_tf_integers}
#define STORAGE(prefix) \
  {prefix "quantization_axis", &qo_i64_kind, QO_OPTIONAL, "-1"}, \
  {prefix "quantization_min_val", &qo_i64_kind}, \
  {prefix "quantization_max_val", &qo_i64_kind}
#define WINDOW_ATTRS \
  {"batch_group_count", &qo_i64_kind, QO_OPTIONAL, "1"}, \
  {"dimension_numbers", &qo_string_kind, QO_OPTIONAL, "\"\""}, \
  {"explicit_padding", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  {"feature_group_count", &qo_i64_kind, QO_OPTIONAL, "1"}, \
  {"lhs_dilation", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  {"padding", &qo_string_kind}, \
  {"rhs_dilation", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  {"window_strides", &qo_int_list_kind, QO_OPTIONAL, "[]"}
// clang-format on

static const qo_value_def quantized_operands[] = {{"lhs", &qo_tf_qints}, {"rhs", &qo_tf_qints},
                                                  PARAMETERS("lhs_"),    PARAMETERS("rhs_"),
                                                  PARAMETERS("output_"), {0}};

static const qo_value_def hybrid_operands[] = {
    {"lhs", &qo_tf_floats}, {"rhs", &qo_tf_qints}, PARAMETERS("rhs_"), {0}};

static const qo_inherent_def quantized_attrs[] = {
    STORAGE("lhs_"), STORAGE("rhs_"), STORAGE("output_"), {0}};

static const qo_inherent_def storage_attrs[] = {STORAGE(""), {0}};

#define UNIFORM(op_name, result_kind, infer_hook, evaluate_hook)                                   \
  .name = (op_name), .traits = QO_PURE, .results = QO_RESULTS({"output", &(result_kind)}),         \
  .verify = verify_parameters, .infer = (infer_hook), .evaluate = (evaluate_hook)

const qo_op_def qo_tf_uniform_ops[] = {
    {UNIFORM("tf.UniformQuantize", qo_tf_qints, qo_infer_same_shape, evaluate_quantize),
     .operands = QO_OPERANDS({"input", &qo_tf_floats}, PARAMETERS("")), .attrs = storage_attrs},
    {UNIFORM("tf.UniformDequantize", qo_tf_floats, qo_infer_same_shape, evaluate_dequantize),
     .operands = QO_OPERANDS({"input", &qo_tf_qints}, PARAMETERS("")), .attrs = storage_attrs},
    {UNIFORM("tf.UniformRequantize", qo_tf_qints, qo_infer_same_shape, evaluate_requantize),
     .operands = QO_OPERANDS({"input", &qo_tf_qints}, PARAMETERS("input_"), PARAMETERS("output_")),
     .attrs = QO_INHERENT(STORAGE("input_"), STORAGE("output_"))},
    {UNIFORM("tf.UniformQuantizedAdd", qo_tf_qints, qo_tf_infer_broadcast, evaluate_add),
     .operands = quantized_operands, .attrs = quantized_attrs},
    {UNIFORM("tf.UniformQuantizedClipByValue", qo_tf_qints, qo_infer_same_shape, evaluate_clip),
     .operands = QO_OPERANDS({"operand", &qo_tf_qints}, {"min", &qo_tf_qints},
                             {"max", &qo_tf_qints}, PARAMETERS("")),
     .attrs = storage_attrs},
    {UNIFORM("tf.UniformQuantizedDot", qo_tf_qints, infer_dot, evaluate_dot),
     .operands = quantized_operands, .attrs = quantized_attrs},
    {UNIFORM("tf.UniformQuantizedDotHybrid", qo_tf_floats, infer_dot, evaluate_dot),
     .operands = hybrid_operands, .attrs = QO_INHERENT(STORAGE("rhs_"))},
    {UNIFORM("tf.UniformQuantizedConvolution", qo_tf_qints, infer_convolution,
             evaluate_convolution),
     .operands = quantized_operands,
     .attrs = QO_INHERENT(WINDOW_ATTRS, STORAGE("lhs_"), STORAGE("rhs_"), STORAGE("output_"))},
    {UNIFORM("tf.UniformQuantizedConvolutionHybrid", qo_tf_floats, infer_convolution,
             evaluate_convolution),
     .operands = hybrid_operands, .attrs = QO_INHERENT(WINDOW_ATTRS, STORAGE("rhs_"))},
    {0},
};
