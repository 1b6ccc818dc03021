// Moves each layer's bias by the mean error that quantizing its input and weights gives a channel.
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/study.h"
#include "passes/quantize/weight_matrix.h"
#include "quant-opt/pass.h"

// Sums over all positions, for each channel of the input.
typedef struct {
  double *exact, *rounded;
  int64_t positions;
} channel_sums;

typedef struct {
  qo_layer layer;
  qo_weight_matrix matrix;
  qo_quantization input_type; // Without scales if the input stays in float.
  qo_dims input_shape;
  channel_sums sums[QO_FOLD_COUNT];
} correction;

static void add_channels(qo_workspace *ws, double *sums, qo_tensor *x, int64_t axis) {
  x = qo_compute(ws, qo_reduce(ws, QO_ADD, x, qo_dims_complement(QO_DIMS(axis), x->shape.count)));
  for (int64_t i = 0; x && i < x->count; ++i) sums[i] += ((const float *)qo_tensor_data(x))[i];
}

static void add_input(qo_workspace *ws, void *state, qo_sighting seen) {
  qo_tensor *x = seen.values;
  qo_fold fold = seen.fold;
  correction *c = state;
  int64_t axis = c->matrix.input_axis;
  qo_tensor *rounded = c->input_type.count ? qo_round_trip(ws, x, c->input_type) : x;
  if (!rounded) return;
  add_channels(ws, c->sums[fold].exact, x, axis);
  add_channels(ws, c->sums[fold].rounded, rounded, axis);
  c->sums[fold].positions += x->count / x->shape.at[axis];
  c->input_shape = x->shape;
}

// The mean of each output channel, where each input channel is at its mean throughout.
static qo_tensor *mean_result(qo_workspace *ws, const correction *c, const double *sums,
                              int64_t positions, qo_tensor *weights) {
  int64_t axis = c->matrix.input_axis;
  qo_tensor *means =
      qo_divide(ws, qo_tensor_from_doubles(ws, QO_F32, QO_DIMS(c->input_shape.at[axis]), sums),
                qo_scalar(ws, QO_F32, (double)positions));
  qo_tensor *input = qo_broadcast_in_dim(ws, means, c->input_shape, QO_DIMS(axis));
  qo_tensor *y = qo_apply_weights(ws, &c->matrix, c->layer.site, input, weights);
  return y ? qo_divide(ws, qo_reduce(ws, QO_ADD, qo_convert(ws, y, QO_F64), QO_DIMS(0)),
                       qo_scalar(ws, QO_F64, (double)y->shape.at[0]))
           : NULL;
}

static qo_tensor *mean_error(qo_workspace *ws, const correction *c, qo_fold fold, qo_tensor *exact,
                             qo_tensor *rounded) {
  channel_sums sums = c->sums[fold];
  return qo_subtract(ws, mean_result(ws, c, sums.exact, sums.positions, exact),
                     mean_result(ws, c, sums.rounded, sums.positions, rounded));
}

static double energy(qo_workspace *ws, qo_tensor *x) {
  x = qo_reduce(ws, QO_ADD, qo_unary(ws, QO_SQUARE, x), QO_DIMS(0));
  return x ? qo_tensor_double(x, 0) : 0;
}

static void correct_layer(qo_builder *b, const correction *c) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirOperation call = c->layer.site;
  if (!c->sums[QO_FITTING].positions || !c->sums[QO_HELD_OUT].positions) return;
  qo_tensor *exact = qo_float_operand(ws, call, c->layer.weights);
  qo_tensor *rounded =
      qo_rounded_weights(ws, &c->matrix, qo_const_tensor(b, qo_operand(call, c->layer.weights)),
                         qo_option_bool(b->options, "per-channel"));
  qo_tensor *shift = mean_error(ws, c, QO_FITTING, exact, rounded);
  qo_tensor *held_out = mean_error(ws, c, QO_HELD_OUT, exact, rounded);
  if (!(energy(ws, qo_subtract(ws, held_out, shift)) < energy(ws, held_out))) {
    qo_explain(b, call, "its bias stays, since held-out samples have another mean error");
    return;
  }
  qo_tensor *bias = qo_float_operand(ws, call, c->layer.bias);
  bias = qo_add(ws, bias, qo_reshape(ws, qo_convert(ws, shift, QO_F32), bias->shape));
  if (qo_compute(ws, bias)) qo_repair_operand(b, call, c->layer.bias, bias);
}

static bool has_bias_for_each_channel(const qo_layer *layer, const qo_weight_matrix *matrix) {
  MlirAttribute bias = qo_constant(qo_operand(layer->site, layer->bias));
  if (QO_IS_NULL(bias) || !layer->is_whole || matrix->layer.channels == QO_DYNAMIC) return false;
  MlirType type = mlirAttributeGetType(bias);
  int64_t axis = qo_rank(type) == 1 && QO_IS_NULL(layer->broadcast)
                     ? 0
                     : qo_bias_axis_for(layer, matrix->layer.scale_axis);
  return qo_is_f32(type) && qo_element_count(type) == matrix->shape.outputs && axis >= 0 &&
         qo_dim(type, axis) == matrix->shape.outputs;
}

static correction *prepare(qo_builder *b, qo_layer layer) {
  correction *c = QO_NEW(b->arena, correction, 1);
  c->layer = layer;
  if (!qo_layer_matrix(&layer, &c->matrix) || qo_is_repaired(layer.site, layer.bias) ||
      QO_IS_NULL(qo_constant(qo_operand(layer.site, layer.weights))) ||
      !has_bias_for_each_channel(&layer, &c->matrix))
    return NULL;
  c->input_type = qo_calibrated_type(b, qo_operand(layer.site, layer.input),
                                     c->matrix.precision.activation_bits);
  int64_t channels = c->matrix.shape.groups * c->matrix.shape.inputs;
  for (qo_fold fold = 0; fold < QO_FOLD_COUNT; ++fold)
    c->sums[fold] =
        (channel_sums){QO_NEW(b->arena, double, channels), QO_NEW(b->arena, double, channels)};
  return c;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(b, module);
  qo_study *study = qo_study_create(b, 0);
  QO_LIST(correction *) all = {0};
  for (int64_t i = 0; i < layers.count; ++i) {
    correction *c = prepare(b, layers.at[i]);
    if (!c) continue;
    QO_PUSH(b->arena, &all, c);
    qo_study_watch(study, c->layer.site, c->layer.input, add_input, c);
  }
  if (!qo_study_run(study, module, "correcting biases", QO_ENOUGH_SAMPLES)) return false;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t i = 0; i < all.count; ++i) {
    correct_layer(b, all.at[i]);
    qo_scope_end(ws, scope);
    qo_workspace_clear_error(ws);
  }
  return true;
}

const qo_pass_def qo_correct_bias_pass = {
    .name = "quant-correct-bias",
    .summary = "Take the mean error of each channel out of a lifted layer's bias",
    .description =
        "The error is that of rounding the layer's weights, and its input if that has a range. A "
        "correction is kept only if it lessens the mean error on the held-out samples too. A layer "
        "needs a constant bias with a value for each channel, and one that stays in float after "
        "all "
        "gets its own back.",
    .anchor = QO_MODULE,
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(QO_DATA_OPTIONS, QO_PER_CHANNEL_GRID_OPTION),
    .run = run,
};
