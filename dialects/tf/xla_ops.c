// Ops that stand for XLA's own.
#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/layout.h"
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"
#include "dialects/tf/xla_call_module.h"
#include "lib/tensor/shapes.h"
#include "quant-opt/description.h"

#include <inttypes.h>

// The operands of XlaConvV2 after the first two.
enum { STRIDES, PADDING, INPUT_DILATIONS, FILTER_DILATIONS, FEATURE_GROUPS, WINDOW_OPERANDS };

bool qo_tf_plan_xla_convolution(MlirOperation op, qo_dims input, qo_dims filter,
                                const qo_dims *operands, qo_convolution *out_plan,
                                qo_dims *out_shape, qo_error *error) {
  *out_plan = (qo_convolution){.window = {.strides = operands[STRIDES],
                                          .input_dilations = operands[INPUT_DILATIONS],
                                          .window_dilations = operands[FILTER_DILATIONS]},
                               .feature_groups = operands[FEATURE_GROUPS].at[0],
                               .batch_groups = qo_attr_int(op, "batch_group_count")};
  qo_window_set_padding(&out_plan->window, operands[PADDING]);
  return qo_tf_xla_layouts(op, out_plan, error) &&
         qo_tf_convolved_shape(input, filter, out_plan, out_shape, error);
}

static bool infer_convolution(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims input, filter, shape, operands[WINDOW_OPERANDS];
  qo_convolution plan;
  for (int64_t i = 0; i < WINDOW_OPERANDS; ++i)
    if (!(i == PADDING ? qo_tf_partly_known_ints : qo_tf_known_ints)(qo_operand(op, i + 2),
                                                                     &operands[i]))
      return true;
  if (!qo_tf_operand_shape(op, 0, &input) || !qo_tf_operand_shape(op, 1, &filter)) return true;
  return qo_tf_plan_xla_convolution(op, input, filter, operands, &plan, &shape, error) &&
         qo_tf_set_shape(types, shape, error);
}

static bool evaluate_convolution(qo_eval *e, MlirOperation op) {
  qo_tensor *input = qo_input(e, 0), *filter = qo_input(e, 1);
  qo_dims shape, operands[WINDOW_OPERANDS];
  qo_convolution plan;
  for (int64_t i = 0; i < WINDOW_OPERANDS; ++i)
    if (!qo_input_dims(e, i + 2, &operands[i])) return false;
  if (!qo_tf_plan_xla_convolution(op, input->shape, filter->shape, operands, &plan, &shape,
                                  e->error))
    return false;
  return qo_return(e, qo_convolve(e->ws, input, filter, &plan, qo_output_dtype(e, 0)));
}

static bool infer_dot(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims lhs, rhs;
  qo_contraction pairs;
  if (!qo_tf_operand_shape(op, 0, &lhs) || !qo_tf_operand_shape(op, 1, &rhs)) return true;
  if (!qo_tf_xla_contraction(op, &pairs, error)) return false;
  qo_dims lhs_paired = qo_dims_concat(pairs.lhs_batching, pairs.lhs_contracting),
          rhs_paired = qo_dims_concat(pairs.rhs_batching, pairs.rhs_contracting);
  if (!qo_dims_are_axes(lhs_paired, lhs.count) || !qo_dims_are_axes(rhs_paired, rhs.count))
    return qo_fail(error, "its dimension numbers do not fit %s and %s", qo_dims_format(lhs).text,
                   qo_dims_format(rhs).text);
  return qo_tf_set_shape(types, qo_contracted_shape(&pairs, lhs, rhs), error);
}

static bool evaluate_dot(qo_eval *e, MlirOperation op) {
  qo_contraction pairs;
  if (!qo_tf_xla_contraction(op, &pairs, e->error)) return false;
  return qo_return(
      e, qo_dot_general(e->ws, qo_input(e, 0), qo_input(e, 1), &pairs, qo_output_dtype(e, 0)));
}

static bool infer_gather(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims indices, sizes;
  qo_indexing indexing;
  if (!qo_tf_operand_shape(op, 1, &indices) || !qo_tf_partly_known_ints(qo_operand(op, 2), &sizes))
    return true;
  if (!qo_tf_xla_indexing(op, &indexing, error)) return false;
  qo_dims batch = qo_indexing_batch(&indexing, indices),
          window = qo_indexing_window(&indexing, sizes);
  int64_t rank = batch.count + window.count;
  if (window.count != indexing.window_axes.count || rank > QO_MAX_RANK ||
      !qo_dims_are_axes(indexing.window_axes, rank))
    return qo_fail(error, "its dimension numbers do not fit its slice sizes");
  return qo_tf_set_shape(types, qo_indexing_shape(&indexing, batch, window), error);
}

static bool evaluate_gather(qo_eval *e, MlirOperation op) {
  qo_dims sizes;
  qo_indexing indexing;
  if (!qo_tf_xla_indexing(op, &indexing, e->error) || !qo_input_dims(e, 2, &sizes)) return false;
  return qo_return(e, qo_gather(e->ws, qo_input(e, 0), qo_input(e, 1), &indexing, sizes));
}

static bool evaluate_pad(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims low, high, interior;
  return qo_input_dims(e, 2, &low) && qo_input_dims(e, 3, &high) &&
         qo_input_dims(e, 4, &interior) &&
         qo_return(e, qo_pad(e->ws, qo_input(e, 0), qo_input(e, 1), low, high, interior));
}

static bool evaluate_dynamic_slice(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims starts, sizes;
  return qo_input_dims(e, 1, &starts) && qo_input_dims(e, 2, &sizes) &&
         qo_return(e, qo_dynamic_slice(e->ws, qo_input(e, 0), starts, sizes));
}

static bool evaluate_update_slice(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims starts;
  return qo_input_dims(e, 2, &starts) &&
         qo_return(e, qo_update_slice(e->ws, qo_input(e, 0), qo_input(e, 1), starts));
}

static bool infer_call_module(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  MlirAttribute shapes = qo_attr(op, "Sout");
  for (int64_t i = 0; i < QO_MIN(qo_result_count(op), qo_list_size(shapes)); ++i)
    types[i] = qo_tf_shape_to_type(qo_attr_at(shapes, i), qo_element_type(types[i]));
  return true;
}

const qo_op_def qo_tf_xla_ops[] = {
    {QO_TF_XLA_OP("tf.XlaConvV2", qo_tf_numbers),
     .operands = QO_OPERANDS({"lhs", &qo_tf_numbers}, {"rhs", &qo_tf_numbers},
                             {"window_strides", &qo_tf_integers}, {"padding", &qo_tf_integers},
                             {"lhs_dilation", &qo_tf_integers}, {"rhs_dilation", &qo_tf_integers},
                             {"feature_group_count", &qo_tf_integers}),
     .attrs =
         QO_INHERENT({"batch_group_count", &qo_i64_kind, QO_OPTIONAL, "1"},
                     {"dimension_numbers", &qo_string_kind}, {"precision_config", &qo_string_kind}),
     .infer = infer_convolution, .evaluate = evaluate_convolution,
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1)},
    {QO_TF_XLA_OP("tf.XlaDotV2", qo_tf_numbers),
     .operands = QO_OPERANDS({"lhs", &qo_tf_numbers}, {"rhs", &qo_tf_numbers}),
     .attrs =
         QO_INHERENT({"dimension_numbers", &qo_string_kind}, {"precision_config", &qo_string_kind}),
     .infer = infer_dot, .evaluate = evaluate_dot,
     .description = QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 1)},
    {QO_TF_XLA_OP("tf.XlaGather", qo_any_tensor),
     .operands = QO_OPERANDS({"operand", &qo_any_tensor}, {"start_indices", &qo_tf_integers},
                             {"slice_sizes", &qo_tf_integers}),
     .attrs =
         QO_INHERENT({"dimension_numbers", &qo_string_kind}, {"indices_are_sorted", &qo_bool_kind}),
     .infer = infer_gather, .evaluate = evaluate_gather,
     .description = QO_DESCRIBE(QO_ROLE_LOOKUP, .needs_floats = true)},
    {.name = "tf.XlaCallModule",
     .traits = QO_PURE | QO_SEES_STORAGE | QO_TF_NO_FOLDING,
     .operands = QO_OPERANDS({"args", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"Sout", &qo_tf_shape_list_kind},
                          {"dim_args_spec", &qo_string_list_kind, QO_OPTIONAL, "[]"},
                          {"disabled_checks", &qo_string_list_kind, QO_OPTIONAL, "[]"},
                          {"function_list", &qo_array_kind, QO_OPTIONAL, "[]"},
                          {"has_token_input_output", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"module", &qo_string_kind},
                          {"platforms", &qo_string_list_kind, QO_OPTIONAL, "[]"},
                          {"version", &qo_i64_kind}),
     .infer = infer_call_module,
     .prepare = qo_tf_prepare_xla_call_module,
     .evaluate = qo_tf_evaluate_xla_call_module},
    {QO_TF_XLA_OP("tf.XlaPad", qo_any_tensor),
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"padding_value", &qo_any_tensor},
                             {"padding_low", &qo_tf_integers}, {"padding_high", &qo_tf_integers},
                             {"padding_interior", &qo_tf_integers}),
     .evaluate = evaluate_pad},
    {QO_TF_XLA_OP("tf.XlaDynamicSlice", qo_any_tensor),
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"start_indices", &qo_tf_integers},
                             {"size_indices", &qo_tf_integers}),
     .evaluate = evaluate_dynamic_slice},
    {QO_TF_XLA_OP("tf.XlaDynamicUpdateSlice", qo_any_tensor),
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"update", &qo_any_tensor},
                             {"indices", &qo_tf_integers}),
     .evaluate = evaluate_update_slice},
    {0},
};
