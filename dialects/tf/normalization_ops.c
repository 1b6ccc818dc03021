// Biases and normalizations: ops that work along the channel axis.
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"
#include "lib/tensor/batch_norm.h"

#include <inttypes.h>

// A vector with one value for each channel of `x`, shaped to broadcast against it.
static qo_tensor *per_channel(qo_eval *e, MlirOperation op, qo_tensor *x, qo_tensor *vector) {
  int64_t rank = x->shape.count, axis = qo_tf_channel_axis(op, rank);
  if (vector && (rank < 2 || !qo_dims_equal(vector->shape, QO_DIMS(x->shape.at[axis]))))
    return qo_refuse(e->ws, "%s does not have one value for each channel of %s",
                     qo_tensor_format_type(vector).text, qo_tensor_format_type(x).text);
  return qo_along_axis(e->ws, vector, axis, rank);
}

static bool verify_bias_add(MlirOperation op) {
  if (!qo_tf_verify_rank(op, 0, qo_tf_is_channels_first(op) ? 3 : 2, QO_MAX_RANK) ||
      !qo_tf_verify_rank(op, 1, 1, 1))
    return false;
  MlirType value = qo_operand_type(op, 0);
  int64_t channels = qo_dim(value, qo_tf_channel_axis(op, qo_rank(value))),
          biases = qo_dim(qo_operand_type(op, 1), 0);
  return qo_sizes_compatible(channels, biases) ||
         qo_op_error(op, "has %" PRId64 " biases for %" PRId64 " channels", biases, channels);
}

static bool evaluate_bias_add(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  return qo_return(e, qo_add(e->ws, x, per_channel(e, op, x, qo_input(e, 1))));
}

// The sixth result, which only the third version has, is of no particular shape.
static bool infer_batch_norm(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t rank =
      qo_str_index(qo_attr_string(op, "data_format"), QO_NAMES("NHWC", "NCHW")) < 0 ? 5 : 4;
  qo_dims shape = qo_tf_operand_shape_or(op, 0, rank);
  if (shape.count != rank) return qo_fail(error, "needs an input of rank %" PRId64, rank);
  int64_t *channels = &shape.at[qo_tf_channel_axis(op, rank)];
  if (*channels == QO_DYNAMIC) *channels = qo_dim(qo_operand_type(op, 1), 0);
  for (int64_t i = 1; i < 5; ++i)
    if (!qo_tf_set_shape(&types[i], QO_DIMS(*channels), error)) return false;
  return qo_tf_set_shape(types, shape, error);
}

qo_dims qo_tf_spare_shape(MlirType type) {
  return qo_has_static_shape(type) ? qo_shape(type) : qo_dims_filled(QO_MAX(qo_rank(type), 0), 0);
}

static qo_tensor *scaled(qo_workspace *ws, qo_tensor *x, double factor) {
  return qo_multiply(ws, x, qo_scalar_like(ws, x, factor));
}

static qo_tensor *moving_average(qo_workspace *ws, qo_tensor *old, qo_tensor *latest,
                                 double share) {
  return share == 1 ? latest : qo_add(ws, scaled(ws, old, 1 - share), scaled(ws, latest, share));
}

// In training, the statistics are those of the batch, and the operands' move toward them.
static bool evaluate_batch_norm(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *scale = qo_input(e, 1), *mean = qo_input(e, 3), *variance = qo_input(e, 4);
  qo_tensor *x = qo_convert(ws, qo_input(e, 0), scale->dtype);
  if (!x) return false;
  qo_batch_norm norm = {scale,
                        qo_input(e, 2),
                        mean,
                        variance,
                        qo_attr_float(op, "epsilon"),
                        qo_tf_channel_axis(op, x->shape.count)};

  bool is_training = qo_attr_bool(op, "is_training");
  if (is_training) {
    qo_batch_norm_measure(ws, &norm, x);
    double count = (double)x->count / (double)scale->count,
           share = qo_attr_float(op, "exponential_avg_factor");
    mean = moving_average(ws, mean, norm.mean, share);
    variance = moving_average(ws, variance, scaled(ws, norm.variance, count / QO_MAX(count - 1, 1)),
                              share);
  }

  qo_tensor *zeros = qo_fill(ws, scale->dtype, scale->shape, 0);
  qo_dims last = qo_tf_spare_shape(qo_result_type(op, e->output_count - 1));
  qo_tensor *results[] = {qo_convert(ws, qo_batch_norm_apply(ws, &norm, x), qo_output_dtype(e, 0)),
                          mean,
                          variance,
                          is_training ? norm.mean : zeros,
                          is_training ? norm.variance : zeros,
                          qo_fill(ws, scale->dtype, last, 0)};
  return qo_return_all(e, (qo_tensors){results, e->output_count});
}

// x / (bias + alpha * the sum of squares in the nearby channels) ^ beta
static bool evaluate_local_response(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0);
  int64_t radius = qo_attr_int(op, "depth_radius");
  if (x->shape.count != 4 || radius < 0)
    return qo_eval_error(e, "needs an input of rank 4 and a depth_radius of at least 0");
  radius = QO_MIN(radius, x->shape.at[3]);
  qo_dims reach = QO_DIMS(0, 0, 0, radius);
  qo_window window = {.sizes = QO_DIMS(1, 1, 1, 2 * radius + 1), .low = reach, .high = reach};
  qo_tensor *sums =
      qo_reduce_window(ws, QO_ADD, qo_unary(ws, QO_SQUARE, x), qo_scalar_like(ws, x, 0), &window);
  qo_tensor *base = qo_add(ws, scaled(ws, sums, qo_attr_float(op, "alpha")),
                           qo_scalar_like(ws, x, qo_attr_float(op, "bias")));
  qo_tensor *beta = qo_scalar_like(ws, x, qo_attr_float(op, "beta"));
  return qo_return(e, qo_divide(ws, x, qo_binary(ws, QO_POWER, base, beta)));
}

static const qo_value_def batch_norm_operands[] = {
    {"x", &qo_tf_floats},    {"scale", &qo_tf_floats},    {"offset", &qo_tf_floats},
    {"mean", &qo_tf_floats}, {"variance", &qo_tf_floats}, {0}};

// clang-format off
#define BATCH_NORM_RESULTS \
  {"y", &qo_tf_floats}, \
  {"batch_mean", &qo_tf_floats}, \
  {"batch_variance", &qo_tf_floats}, \
  {"reserve_space_1", &qo_tf_floats}, \
  {"reserve_space_2", &qo_tf_floats}
// clang-format on

static const qo_inherent_def batch_norm_attrs[] = {
    QO_TF_FORMAT("NHWC", "NCHW", "NDHWC", "NCDHW"),
    {"epsilon", &qo_float_kind, QO_OPTIONAL, "1.0e-4 : f32"},
    {"exponential_avg_factor", &qo_float_kind, QO_OPTIONAL, "1.0 : f32"},
    {"is_training", &qo_bool_kind, QO_OPTIONAL, "true"},
    {0},
};

#define BATCH_NORM(op_name)                                                                        \
  .name = (op_name), .traits = QO_PURE | QO_NAMED_RESULTS, .operands = batch_norm_operands,        \
  .attrs = batch_norm_attrs, .infer = infer_batch_norm, .evaluate = evaluate_batch_norm

static qo_dims bias_add_axes(MlirOperation op, int64_t operand, int64_t result_rank) {
  return operand == 0 ? qo_dims_range(0, result_rank)
                      : QO_DIMS(qo_tf_channel_axis(op, result_rank));
}

const qo_op_def qo_tf_normalization_ops[] = {
    {.name = "tf.BiasAdd",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"value", &qo_tf_numbers}, {"bias", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = QO_INHERENT(QO_TF_FORMAT("NHWC", "NCHW")),
     .verify = verify_bias_add,
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_bias_add,
     .description = QO_DESCRIBE(QO_ROLE_ADD, .operand_axes = bias_add_axes)},
    {.name = "tf.BiasAddV1",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"value", &qo_tf_numbers}, {"bias", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_bias_add},
    {BATCH_NORM("tf.FusedBatchNorm"), .results = QO_RESULTS(BATCH_NORM_RESULTS)},
    {BATCH_NORM("tf.FusedBatchNormV2"), .results = QO_RESULTS(BATCH_NORM_RESULTS)},
    {BATCH_NORM("tf.FusedBatchNormV3"),
     .results = QO_RESULTS(BATCH_NORM_RESULTS, {"reserve_space_3", &qo_tf_floats})},
    {.name = "tf.LRN",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT({"alpha", &qo_float_kind, QO_OPTIONAL, "1.0 : f32"},
                          {"beta", &qo_float_kind, QO_OPTIONAL, "0.5 : f32"},
                          {"bias", &qo_float_kind, QO_OPTIONAL, "1.0 : f32"},
                          {"depth_radius", &qo_i64_kind, QO_OPTIONAL, "5"}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_local_response},
    {0},
};
