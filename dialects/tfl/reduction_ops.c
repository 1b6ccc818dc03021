// Ops that sum, search or transform along axes.
#include "dialects/tf/rows.h"
#include "dialects/tfl/levels.h"

#include <math.h>

// LiteRT lets an axis be listed twice.
static bool axes_of(qo_eval *e, qo_dims *out_axes) {
  qo_dims listed;
  *out_axes = QO_NO_DIMS;
  if (!qo_input_dims(e, 1, &listed)) return false;
  int64_t rank = qo_input(e, 0)->shape.count;
  for (int64_t i = 0; rank > 0 && i < listed.count; ++i) {
    if (!qo_tf_resolve_axis(&listed.at[i], rank, e->error)) return false;
    if (!qo_dims_contains(*out_axes, listed.at[i])) qo_dims_push(out_axes, listed.at[i]);
  }
  return true;
}

static bool evaluate_reduction(qo_eval *e, MlirOperation op) {
  qo_dims axes;
  if (!axes_of(e, &axes)) return false;
  qo_eval distinct = *e;
  distinct.inputs = QO_TENSORS(qo_input(e, 0), qo_tensor_from_dims(e->ws, QO_I32, axes));
  return distinct.inputs.at[1] && qo_tfl_run_twin(&distinct, op);
}

static qo_tensor *sum_of(qo_eval *e, MlirOperation op, qo_tensor *x, int64_t *out_count) {
  qo_dims axes;
  if (!axes_of(e, &axes)) return NULL;
  *out_count = qo_dims_product(qo_dims_pick(qo_input(e, 0)->shape, axes));
  return (qo_attr_bool(op, "keep_dims") ? qo_reduce_keeping_axes : qo_reduce)(e->ws, QO_ADD, x,
                                                                              axes);
}

// The multiplier is divided by the count, after it has got as many more bits as that takes.
static bool mean_of_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  int64_t count = 0;
  qo_tensor *sums = sum_of(e, op, qo_input_centered(e, 0), &count);
  qo_multiplier m = qo_multiplier_of((double)qo_tfl_input_levels(e, op, 0).scale /
                                     qo_tfl_output_levels(e, op).scale);
  if (count > 0) {
    int bits = QO_MIN(QO_MIN(63 - __builtin_clzll((uint64_t)count), 32), 31 + m.exponent);
    m = (qo_multiplier){(int32_t)(((int64_t)m.fraction << bits) / count), m.exponent - bits};
  }
  return qo_tfl_return_steps(e, op,
                             qo_apply_multipliers(ws, sums, qo_scalar_int(ws, QO_I32, m.fraction),
                                                  qo_scalar_int(ws, QO_I32, m.exponent)));
}

// As LiteRT's usual kernel does it, in floats. Its reference kernel ignores the scales.
static bool sum_of_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  int64_t count = 0;
  qo_tensor *sums = sum_of(e, op, qo_convert(ws, qo_input(e, 0), QO_I32), &count);
  qo_tfl_levels from = qo_tfl_input_levels(e, op, 0);
  float ratio = from.scale / qo_tfl_output_levels(e, op).scale;
  qo_tensor *steps =
      qo_add(ws, qo_multiply(ws, qo_convert(ws, sums, QO_F32), qo_scalar(ws, QO_F32, ratio)),
             qo_scalar(ws, QO_F32, (float)-from.zero_point * ratio * (float)count));
  steps = qo_clamp(ws, qo_scalar(ws, QO_F32, -0x1p24), qo_unary(ws, QO_ROUND_AWAY, steps),
                   qo_scalar(ws, QO_F32, 0x1p24));
  return qo_tfl_return_steps(e, op, qo_convert(ws, steps, QO_I32));
}

// Each factor brings an equal share of the ratio of the scales, so that the product stays small.
static bool multiply_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_dims axes, shape = qo_input(e, 0)->shape;
  if (!axes_of(e, &axes)) return false;
  if (qo_input(e, 0)->count == 0) return qo_tfl_evaluate_real(e, op);
  int64_t count = qo_dims_product(qo_dims_pick(shape, axes));
  qo_dims kept = qo_dims_complement(axes, shape.count),
          reduced = qo_dims_complement(kept, shape.count);
  qo_tensor *factors = qo_transpose(ws, qo_input_centered(e, 0), qo_dims_concat(reduced, kept));
  factors =
      qo_compute(ws, qo_reshape(ws, qo_convert(ws, factors, QO_I64), QO_DIMS(count, QO_DYNAMIC)));
  double share = qo_tfl_input_levels(e, op, 0).scale /
                 pow(qo_tfl_output_levels(e, op).scale, 1.0 / (double)count);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *product = qo_slice_axis(ws, factors, 0, 0, 1);
  for (int64_t i = 1; product && i < count; ++i) {
    product = qo_multiply(ws, product, qo_slice_axis(ws, factors, 0, i, i + 1));
    product = qo_convert(ws, qo_tfl_rescale(ws, product, share), QO_I64);
    qo_scope_keep(ws, scope, 1, &product);
  }
  for (int64_t i = 0; i < axes.count; ++i) shape.at[axes.at[i]] = 1;
  if (!qo_attr_bool(op, "keep_dims")) shape = qo_dims_pick(shape, kept);
  return qo_tfl_return_steps(e, op, qo_reshape(ws, qo_tfl_rescale(ws, product, share), shape));
}

static int64_t top_k_version(MlirOperation op) {
  return qo_tfl_dtype(qo_operand_type(op, 1)) == QO_I16 ||
                 qo_tfl_dtype(qo_result_type(op, 1)) == QO_I16
             ? 3
             : 1;
}

#define REDUCTION(op_name, code, ...)                                                              \
  .operands = QO_OPERANDS({"input"}, {"axes"}), .attrs = QO_INHERENT(QO_TFL_FLAG(0, "keep_dims")), \
  QO_TFL_OP(op_name, code, 27, __VA_ARGS__)
#define SEARCH(op_name, ...)                                                                       \
  .operands = QO_OPERANDS({"input"}, {"dim"}),                                                     \
  .attrs = QO_INHERENT(QO_TFL_IMPLIED(0, "output_type", 0, qo_tfl_result_type_code)),              \
  QO_TFL_OP(op_name, __VA_ARGS__, .stored = qo_tfl_run_twin, .since = {[QO_I8] = 2, [QO_I1] = 3})
#define SEGMENTS(op_name, ...)                                                                     \
  .operands = QO_OPERANDS({"input"}, {"segment_ids"}, {"num_segments"}),                           \
  QO_TFL_OP(op_name, __VA_ARGS__)
// LiteRT always pads the selection.
#define SUPPRESSION_ATTRS                                                                          \
  QO_INHERENT(                                                                                     \
      {"pad_to_max_output_size", QO_TFL_OPTION("true", qo_as_bool, {-1}), QO_OPTIONAL, "true"})

const qo_op_def qo_tfl_reduction_ops[] = {
    {REDUCTION("tfl.mean", 40, "tf.Mean", .real = evaluate_reduction, .integer = mean_of_levels,
               .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .description = QO_DESCRIBE(QO_ROLE_AVERAGE)},
    {REDUCTION("tfl.sum", 74, "tf.Sum", .real = evaluate_reduction, .integer = sum_of_levels,
               .since = {[QO_I8] = 2})},
    {REDUCTION("tfl.reduce_prod", 81, "tf.Prod", .real = evaluate_reduction,
               .integer = multiply_levels, .since = {[QO_I8] = 2, [QO_I16] = 2})},
    {REDUCTION("tfl.reduce_max", 82, "tf.Max", .stored = evaluate_reduction,
               .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM)},
    {REDUCTION("tfl.reduce_min", 89, "tf.Min", .stored = evaluate_reduction,
               .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM)},
    {REDUCTION("tfl.reduce_any", 91, "tf.Any", .real = evaluate_reduction)},
    {REDUCTION("tfl.reduce_all", 140, "tf.All", .real = evaluate_reduction)},
    {QO_TFL_OP("tfl.cumsum", 128, 102, "tf.Cumsum"), .operands = QO_OPERANDS({"input"}, {"axis"}),
     .attrs = QO_INHERENT(QO_TFL_FLAG(0, "exclusive"), QO_TFL_FLAG(1, "reverse"))},
    {QO_TFL_OP("tfl.rfft2d", 131, 105, "tf.RFFT2D"),
     .operands = QO_OPERANDS({"input"}, {"fft_length"})},

    {SEGMENTS("tfl.unsorted_segment_sum", 155, 121, "tf.UnsortedSegmentSum")},
    {SEGMENTS("tfl.unsorted_segment_prod", 153, 118, "tf.UnsortedSegmentProd")},
    {SEGMENTS("tfl.unsorted_segment_max", 154, 119, "tf.UnsortedSegmentMax")},
    {SEGMENTS("tfl.unsorted_segment_min", 157, 120, "tf.UnsortedSegmentMin")},

    {SEARCH("tfl.arg_max", 56, 40, "tf.ArgMax")},
    {SEARCH("tfl.arg_min", 79, 57, "tf.ArgMin")},
    {QO_TFL_OP(
         "tfl.where", 109, 85, "tf.Where", .stored = qo_tfl_run_twin,
         .since =
             {[QO_F32] = 2, [QO_I8] = 2, [QO_U8] = 2, [QO_I32] = 2, [QO_U32] = 2, [QO_I64] = 2}),
     .operands = QO_OPERANDS({"condition"})},
    {QO_TFL_BUILTIN("tfl.topk_v2", QO_PURE, 48, 34, "tf.TopKV2", .stored = qo_tfl_run_twin,
                    .since = {[QO_I8] = 2, [QO_I16] = 3}, .version = top_k_version),
     .operands = QO_OPERANDS({"input"}, {"k"}), .results = QO_RESULTS({"values"}, {"indices"})},
    {QO_TFL_BUILTIN("tfl.non_max_suppression_v4", QO_PURE, 120, 95, "tf.NonMaxSuppressionV4"),
     .operands = QO_OPERANDS({"boxes"}, {"scores"}, {"max_output_size"}, {"iou_threshold"},
                             {"score_threshold"}),
     .results = QO_RESULTS({"selected_indices"}, {"valid_outputs"}), .attrs = SUPPRESSION_ATTRS},
    {QO_TFL_BUILTIN("tfl.non_max_suppression_v5", QO_PURE, 121, 96, "tf.NonMaxSuppressionV5"),
     .operands = QO_OPERANDS({"boxes"}, {"scores"}, {"max_output_size"}, {"iou_threshold"},
                             {"score_threshold"}, {"soft_nms_sigma"}),
     .results = QO_RESULTS({"selected_indices"}, {"selected_scores"}, {"valid_outputs"}),
     .attrs = SUPPRESSION_ATTRS},
    {0},
};
