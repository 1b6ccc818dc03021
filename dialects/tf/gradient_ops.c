// Gradients of elementwise ops, biases, batch norms and slices; and losses.
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"
#include "dialects/tf/slicing.h"
#include "lib/tensor/batch_norm.h"

//===--- Elementwise --------------------------------------------------------------------------===//

// `dy` is the gradient of the forward op's result, and `at` that op's operand or result.
typedef struct {
  qo_workspace *ws;
  qo_tensor *dy, *at;
  MlirOperation op;
} point;
typedef struct {
  qo_tensor *(*formula)(point p);
  int64_t dy_operand;
  bool conjugates; // Otherwise TensorFlow leaves that to the caller.
} gradient;

static qo_tensor *number(point p, double value) { return qo_scalar_like(p.ws, p.dy, value); }
static qo_tensor *times_dy(point p, qo_tensor *slope) { return qo_multiply(p.ws, p.dy, slope); }
static qo_tensor *square(point p, qo_tensor *x) { return qo_unary(p.ws, QO_SQUARE, x); }
static qo_tensor *choose(point p, qo_comparison how, double bound, qo_tensor *x, qo_tensor *y) {
  return qo_select(p.ws, qo_compare(p.ws, how, p.at, number(p, bound)), x, y);
}

static qo_tensor *relu_grad(point p) { return choose(p, QO_GT, 0, p.dy, number(p, 0)); }
static qo_tensor *relu6_grad(point p) { return choose(p, QO_LT, 6, relu_grad(p), number(p, 0)); }

static qo_tensor *leaky_relu_grad(point p) {
  return choose(p, QO_GT, 0, p.dy, times_dy(p, number(p, qo_attr_float(p.op, "alpha"))));
}

static qo_tensor *elu_grad(point p) {
  return choose(p, QO_LT, 0, times_dy(p, qo_add(p.ws, p.at, number(p, 1))), p.dy);
}

static qo_tensor *selu_grad(point p) {
  qo_tensor *below = qo_add(p.ws, p.at, number(p, 1.7580993408473768));
  return times_dy(p, choose(p, QO_LT, 0, below, number(p, 1.0507009873554805)));
}

static qo_tensor *softplus_grad(point p) { return times_dy(p, qo_unary(p.ws, QO_LOGISTIC, p.at)); }

static qo_tensor *softsign_grad(point p) {
  return qo_divide(p.ws, p.dy, square(p, qo_add(p.ws, qo_unary(p.ws, QO_ABS, p.at), number(p, 1))));
}

static qo_tensor *sigmoid_grad(point p) {
  return times_dy(p, qo_multiply(p.ws, p.at, qo_subtract(p.ws, number(p, 1), p.at)));
}

static qo_tensor *tanh_grad(point p) {
  return times_dy(p, qo_subtract(p.ws, number(p, 1), square(p, p.at)));
}

static qo_tensor *sqrt_grad(point p) { return qo_divide(p.ws, times_dy(p, number(p, 0.5)), p.at); }

static qo_tensor *rsqrt_grad(point p) {
  return qo_multiply(p.ws, times_dy(p, number(p, -0.5)), qo_multiply(p.ws, square(p, p.at), p.at));
}

static qo_tensor *reciprocal_grad(point p) {
  return times_dy(p, qo_unary(p.ws, QO_NEGATE, square(p, p.at)));
}

static bool evaluate_elementwise(qo_eval *e, MlirOperation op) {
  const gradient *how = qo_row(op)->details;
  qo_tensor *at = qo_input(e, 1 - how->dy_operand);
  if (how->conjugates) at = qo_unary(e->ws, QO_CONJUGATE, at);
  return qo_return(e, how->formula((point){e->ws, qo_input(e, how->dy_operand), at, op}));
}

//===--- Along the channels -------------------------------------------------------------------===//

static bool infer_bias(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  if (!qo_tf_operand_shape(op, 0, &shape))
    return qo_tf_set_shape(types, QO_DIMS(QO_DYNAMIC), error);
  if (shape.count < 2) return qo_fail(error, "needs an operand of rank 2 or more");
  return qo_tf_set_shape(types, QO_DIMS(shape.at[qo_tf_channel_axis(op, shape.count)]), error);
}

static bool evaluate_bias(qo_eval *e, MlirOperation op) {
  int64_t rank = qo_input(e, 0)->shape.count;
  qo_dims others = qo_dims_complement(QO_DIMS(qo_tf_channel_axis(op, rank)), rank);
  return qo_return(e, qo_reduce(e->ws, QO_ADD, qo_input(e, 0), others));
}

// The last two results hold nothing, in no particular shape.
static bool infer_batch_norm(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType x = qo_operand_type(op, 1);
  if (!qo_shapes_compatible(qo_operand_type(op, 0), x))
    return qo_fail(error, "needs a gradient with the shape of x");
  if (!qo_has_rank(x)) return true;
  if (qo_rank(x) < 2) return qo_fail(error, "needs an x of rank 2 or more");
  qo_dims channels = QO_DIMS(qo_dim(x, qo_tf_channel_axis(op, qo_rank(x))));
  return qo_tf_set_shape(&types[0], qo_shape(x), error) &&
         qo_tf_set_shape(&types[1], channels, error) && qo_tf_set_shape(&types[2], channels, error);
}

static bool evaluate_batch_norm(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_batch_norm norm = {.scale = qo_input(e, 2),
                        .mean = qo_input(e, 3),
                        .variance = qo_input(e, 4),
                        .epsilon = qo_attr_float(op, "epsilon"),
                        .axis = qo_tf_channel_axis(op, qo_input(e, 1)->shape.count)};
  qo_dtype dtype = norm.scale->dtype;
  qo_batch_norm_gradients of = qo_batch_norm_backward(
      ws, &norm, qo_convert(ws, qo_input(e, 1), dtype), qo_convert(ws, qo_input(e, 0), dtype),
      qo_attr_bool(op, "is_training"));
  return qo_return_all(e,
                       QO_TENSORS(qo_convert(ws, of.x, qo_output_dtype(e, 0)), of.scale, of.offset,
                                  qo_fill(ws, dtype, qo_tf_spare_shape(qo_result_type(op, 3)), 0),
                                  qo_fill(ws, dtype, qo_tf_spare_shape(qo_result_type(op, 4)), 0)));
}

//===--- Slices -------------------------------------------------------------------------------===//

bool qo_tf_plan_slice_gradient(MlirOperation op, qo_dims shape, qo_dims bounds[3], qo_dims dy,
                               qo_tf_unslicing *out_plan, qo_error *error) {
  qo_tf_slice slice;
  qo_tf_take_bounds_as_known(bounds);
  if (qo_dims_product(shape) == QO_DYNAMIC)
    return qo_fail(error, "%s is no shape", qo_dims_format(shape).text);
  if (!qo_tf_strided_slice(op, shape, bounds, &slice, error)) return false;
  if (!qo_dims_compatible(slice.result_shape, dy))
    return qo_fail(error, "the slice has the shape %s, not %s",
                   qo_dims_format(slice.result_shape).text, qo_dims_format(dy).text);
  *out_plan = (qo_tf_unslicing){.sizes = slice.sizes};
  for (int64_t i = 0; i < shape.count; ++i) {
    int64_t size = slice.sizes.at[i], stride = size > 1 ? slice.strides.at[i] : 1;
    int64_t step = stride < 0 ? -stride : stride, covered = size ? (size - 1) * step + 1 : 0;
    int64_t low = size == 0    ? 0
                  : stride > 0 ? slice.starts.at[i]
                               : slice.starts.at[i] + 1 - covered;
    if (stride < 0) qo_dims_push(&out_plan->reversed, i);
    qo_dims_push(&out_plan->low, low);
    qo_dims_push(&out_plan->high, shape.at[i] - low - covered);
    qo_dims_push(&out_plan->interior, step - 1);
  }
  return true;
}

static bool evaluate_slice(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *dy = qo_input(e, 4);
  qo_dims shape, bounds[3];
  qo_tf_unslicing plan = {0};
  if (!qo_input_dims(e, 0, &shape)) return false;
  for (int64_t i = 0; i < 3; ++i)
    if (!qo_input_dims(e, i + 1, &bounds[i])) return false;
  if (!qo_tf_plan_slice_gradient(op, shape, bounds, dy->shape, &plan, e->error)) return false;
  return qo_return(e, qo_pad(ws, qo_reverse(ws, qo_reshape(ws, dy, plan.sizes), plan.reversed),
                             qo_scalar_like(ws, dy, 0), plan.low, plan.high, plan.interior));
}

//===--- Losses -------------------------------------------------------------------------------===//

static bool evaluate_l2_loss(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  qo_tensor *sum =
      qo_reduce(e->ws, QO_ADD, qo_unary(e->ws, QO_SQUARE, x), qo_dims_range(0, x->shape.count));
  return qo_return(e, qo_multiply(e->ws, sum, qo_scalar_like(e->ws, x, 0.5)));
}

static bool infer_cross_entropy(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape = qo_tf_operand_shape_or(op, 0, 2);
  bool is_sparse = qo_is(op, "tf.SparseSoftmaxCrossEntropyWithLogits");
  qo_dims labels = qo_tf_operand_shape_or(op, 1, is_sparse ? 1 : 2);
  bool fits = is_sparse ? qo_dims_compatible(labels, QO_DIMS(shape.at[0]))
                        : qo_dims_broadcast(shape, labels, &shape);
  if (!fits || shape.count != 2)
    return qo_fail(error, "needs a matrix of logits, and labels for each row");
  return qo_tf_set_shape(&types[0], QO_DIMS(shape.at[0]), error) &&
         qo_tf_set_shape(&types[1], shape, error);
}

// Gives the loss of each row, and its gradient.
static bool evaluate_cross_entropy(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *logits = qo_input(e, 0), *labels = qo_input(e, 1);
  qo_dims shape = logits->shape;
  qo_dims_broadcast(shape, labels->shape, &shape);
  logits = qo_broadcast_to(ws, logits, shape);
  qo_tensor *surprise = qo_unary(ws, QO_NEGATE, qo_log_softmax(ws, logits, 1));
  return qo_return_all(
      e, QO_TENSORS(qo_reduce(ws, QO_ADD, qo_multiply(ws, labels, surprise), QO_DIMS(1)),
                    qo_subtract(ws, qo_softmax(ws, logits, 1), labels)));
}

static bool evaluate_sparse_cross_entropy(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *logits = qo_input(e, 0), *labels = qo_input(e, 1);
  qo_tensor *loss =
      qo_unary(ws, QO_NEGATE, qo_take(ws, qo_log_softmax(ws, logits, 1), labels, 1, 1));
  qo_tensor *is_label = qo_compare(ws, QO_EQ, qo_iota(ws, labels->dtype, logits->shape, 1),
                                   qo_along_axis(ws, labels, 0, 2));
  return qo_return_all(e, QO_TENSORS(loss, qo_subtract(ws, qo_softmax(ws, logits, 1),
                                                       qo_convert(ws, is_label, logits->dtype))));
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define ELEMENTWISE(op_name, first, second, ...)                                                   \
  .name = (op_name), .traits = QO_PURE | QO_TF_SAME_ELEMENTS,                                      \
  .operands = QO_OPERANDS({first, &qo_tf_numbers}, {second, &qo_tf_numbers}),                      \
  .results = QO_RESULTS({"z", &qo_tf_numbers}), .details = &(const gradient){__VA_ARGS__},         \
  .infer = qo_tf_infer_broadcast, .evaluate = evaluate_elementwise
#define OF_ACTIVATION(op_name, formula) ELEMENTWISE(op_name, "gradients", "features", formula)
#define OF_FUNCTION(op_name, ...)                                                                  \
  ELEMENTWISE(op_name, "y", "dy", .dy_operand = 1, .formula = __VA_ARGS__)

// clang-format off
#define BATCH_NORM_OPERANDS \
  {"y_backprop", &qo_tf_floats}, {"x", &qo_tf_floats}, {"scale", &qo_tf_floats}, \
  {"reserve_space_1", &qo_tf_floats}, {"reserve_space_2", &qo_tf_floats}
// clang-format on

static const qo_value_def batch_norm_results[] = {
    {"x_backprop", &qo_tf_floats},      {"scale_backprop", &qo_tf_floats},
    {"offset_backprop", &qo_tf_floats}, {"reserve_space_3", &qo_tf_floats},
    {"reserve_space_4", &qo_tf_floats}, {0}};

static const qo_inherent_def batch_norm_attrs[] = {
    QO_TF_FORMAT("NHWC", "NCHW", "NDHWC", "NCDHW"),
    {"epsilon", &qo_float_kind, QO_OPTIONAL, "1.0e-4 : f32"},
    {"is_training", &qo_bool_kind, QO_OPTIONAL, "true"},
    {0},
};

#define BATCH_NORM(op_name)                                                                        \
  .name = (op_name), .traits = QO_PURE | QO_NAMED_RESULTS, .results = batch_norm_results,          \
  .attrs = batch_norm_attrs, .infer = infer_batch_norm, .evaluate = evaluate_batch_norm
#define CROSS_ENTROPY(op_name, label_kind)                                                         \
  .name = (op_name), .traits = QO_PURE | QO_NAMED_RESULTS,                                         \
  .operands = QO_OPERANDS({"features", &qo_tf_floats}, {"labels", &(label_kind)}),                 \
  .results = QO_RESULTS({"loss", &qo_tf_floats}, {"backprop", &qo_tf_floats}),                     \
  .infer = infer_cross_entropy

const qo_op_def qo_tf_gradient_ops[] = {
    {OF_ACTIVATION("tf.EluGrad", elu_grad)},
    {OF_ACTIVATION("tf.LeakyReluGrad", leaky_relu_grad),
     .attrs = QO_INHERENT({"alpha", &qo_float_kind, QO_OPTIONAL, "0.2 : f32"})},
    {OF_ACTIVATION("tf.Relu6Grad", relu6_grad)},
    {OF_ACTIVATION("tf.ReluGrad", relu_grad)},
    {OF_ACTIVATION("tf.SeluGrad", selu_grad)},
    {OF_ACTIVATION("tf.SoftplusGrad", softplus_grad)},
    {OF_ACTIVATION("tf.SoftsignGrad", softsign_grad)},
    {OF_FUNCTION("tf.InvGrad", reciprocal_grad, .conjugates = true)},
    {OF_FUNCTION("tf.ReciprocalGrad", reciprocal_grad, .conjugates = true)},
    {OF_FUNCTION("tf.RsqrtGrad", rsqrt_grad, .conjugates = true)},
    {OF_FUNCTION("tf.SigmoidGrad", sigmoid_grad)},
    {OF_FUNCTION("tf.SqrtGrad", sqrt_grad, .conjugates = true)},
    {OF_FUNCTION("tf.TanhGrad", tanh_grad)},

    {.name = "tf.BiasAddGrad",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"out_backprop", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = QO_INHERENT(QO_TF_FORMAT("NHWC", "NCHW")),
     .infer = infer_bias,
     .evaluate = evaluate_bias},
    {BATCH_NORM("tf.FusedBatchNormGrad"), .operands = QO_OPERANDS(BATCH_NORM_OPERANDS)},
    {BATCH_NORM("tf.FusedBatchNormGradV2"), .operands = QO_OPERANDS(BATCH_NORM_OPERANDS)},
    {BATCH_NORM("tf.FusedBatchNormGradV3"),
     .operands = QO_OPERANDS(BATCH_NORM_OPERANDS, {"reserve_space_3", &qo_tf_floats})},
    {.name = "tf.StridedSliceGrad",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"shape", &qo_tf_integers}, {"begin", &qo_tf_integers},
                             {"end", &qo_tf_integers}, {"strides", &qo_tf_integers},
                             {"dy", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = qo_tf_strided_slice_attrs,
     .infer = qo_tf_infer_from_shape_operand,
     .evaluate = evaluate_slice},

    {.name = "tf.L2Loss",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"x", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .infer = qo_tf_infer_scalar,
     .evaluate = evaluate_l2_loss},
    {CROSS_ENTROPY("tf.SoftmaxCrossEntropyWithLogits", qo_tf_floats),
     .evaluate = evaluate_cross_entropy},
    {CROSS_ENTROPY("tf.SparseSoftmaxCrossEntropyWithLogits", qo_tf_integers),
     .evaluate = evaluate_sparse_cross_entropy},
    {0},
};
