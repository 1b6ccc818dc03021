// Moves each layer's bias by the mean error that quantizing its input and weights gives a channel.
#include "lib/quant/channel_sums.h"
#include "lib/support/random.h"
#include "passes/quantize/patches.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/repairs.h"
#include "passes/quantize/topics.h"
#include "quant-opt/pass.h"

#include <stdlib.h>
#include <string.h>

// The input's range may not be known yet, so this many of its positions are kept to be rounded.
#define KEPT_POSITIONS 128

typedef struct {
  qo_channel_sums sums;
  float *kept; // [positions, channels]. On the heap until the study ends.
  int64_t offered;
} evidence;

typedef struct {
  qo_layer layer;
  qo_weight_matrix matrix;
  qo_arena *arena;
  qo_dims input_shape;
  evidence folds[QO_FOLD_COUNT];
  uint64_t random;
  qo_quantization input_type; // Without scales if the input stays in float.
} correction;

static int64_t kept_count(const evidence *e) { return QO_MIN(e->offered, KEPT_POSITIONS); }

//===--- The data -----------------------------------------------------------------------------===//

static void move_kept(evidence *e, float *to) {
  if (e->kept) memcpy(to, e->kept, (size_t)(kept_count(e) * e->sums.channels) * sizeof *to);
  free(e->kept);
  e->kept = to;
}

// All positions that have been offered are equally likely to be kept.
static void offer_positions(evidence *e, uint64_t *random, qo_tensor *x, int64_t axis) {
  int64_t channels = e->sums.channels, all = x->count / channels;
  int64_t stride = qo_dims_product(qo_dims_slice(x->shape, axis + 1, x->shape.count));
  int64_t count = QO_MIN(all, KEPT_POSITIONS);
  if (e->offered < KEPT_POSITIONS)
    move_kept(e, qo_alloc(QO_MIN(e->offered + count, KEPT_POSITIONS) * channels, sizeof(float)));
  for (int64_t i = 0; i < count; ++i) {
    int64_t slot = e->offered++;
    if (slot >= KEPT_POSITIONS) slot = qo_random_below(random, e->offered);
    if (slot >= KEPT_POSITIONS) continue;
    int64_t at = (i * all + qo_random_below(random, all)) / count;
    const float *first =
        (const float *)qo_tensor_data(x) + at / stride * stride * channels + at % stride;
    for (int64_t c = 0; c < channels; ++c) e->kept[slot * channels + c] = first[c * stride];
  }
}

static void add_input(qo_workspace *ws QO_UNUSED, void *state, qo_sighting seen) {
  correction *c = state;
  qo_add_to_channel_sums(&c->folds[seen.fold].sums, seen.values, c->matrix.input_axis);
  offer_positions(&c->folds[seen.fold], &c->random, seen.values, c->matrix.input_axis);
  c->input_shape = seen.values->shape;
}

static void move_to_arena(void *state) {
  correction *c = state;
  for (evidence *e = c->folds; e < c->folds + QO_FOLD_COUNT; ++e)
    move_kept(e, QO_NEW(c->arena, float, kept_count(e) * e->sums.channels));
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

// By the site of each layer: its `correction`.
void qo_means_of_inputs(qo_inquiry q, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(q.b, module);
  for (const qo_layer *layer = layers.at; layer < layers.at + layers.count; ++layer) {
    qo_weight_matrix matrix;
    if (!qo_layer_matrix(layer, &matrix) || qo_is_repaired(layer->site, layer->bias) ||
        QO_IS_NULL(qo_constant(qo_operand(layer->site, layer->weights))) ||
        !has_bias_for_each_channel(layer, &matrix))
      continue;
    correction *c = QO_MAP_SLOT(q.arena, q.findings, layer->site.ptr, correction);
    *c = (correction){*layer, matrix, q.arena};
    for (qo_fold fold = 0; fold < QO_FOLD_COUNT; ++fold)
      c->folds[fold].sums = qo_channel_sums_new(q.arena, matrix.shape.groups * matrix.shape.inputs);
    qo_study_watch(q.study, (qo_watch){{layer->site, layer->input}, add_input, c, move_to_arena});
  }
}

//===--- One layer ----------------------------------------------------------------------------===//

// For each tap, the share of the positions at which it reads no padding.
static qo_tensor *shares_of_taps(qo_workspace *ws, const correction *c) {
  qo_patches patches = {c->matrix, c->layer.site};
  int64_t taps = c->matrix.shape.taps;
  double *shares = qo_alloc(taps, sizeof *shares);
  bool ok = qo_find_patches(ws, &patches, c->input_shape);
  for (int64_t i = 0; ok && i < patches.positions * taps; ++i)
    if (patches.offsets[i] >= 0) shares[i % taps] += 1 / (double)patches.positions;
  qo_tensor *result = ok ? qo_tensor_from_doubles(ws, QO_F32, QO_DIMS(taps), shares) : NULL;
  free(shares);
  qo_patches_release(&patches);
  return result;
}

// [groups, 1, inputs, 1] for the matrix of weights, which is [groups, outputs, inputs, taps].
static qo_tensor *means_of(qo_workspace *ws, const correction *c, qo_tensor *sums, int64_t count) {
  return qo_reshape(ws, qo_divide(ws, sums, qo_scalar(ws, QO_F32, (double)count)),
                    QO_DIMS(c->matrix.shape.groups, 1, c->matrix.shape.inputs, 1));
}

// Of each output channel, where each input channel is at its mean throughout. With the rounding
// errors dw and dx, that is w x - (w + dw) (x + dx) = -(dw x + (w + dw) dx).
static qo_tensor *mean_error(qo_workspace *ws, const correction *c, const evidence *e,
                             qo_tensor *rounded, qo_tensor *errors, qo_tensor *shares) {
  qo_dims channels = QO_DIMS(e->sums.channels);
  qo_tensor *x = means_of(ws, c, qo_tensor_from_doubles(ws, QO_F32, channels, e->sums.sums),
                          e->sums.positions);
  qo_tensor *terms = qo_multiply(ws, errors, qo_multiply(ws, x, shares));
  if (c->input_type.count > 0) {
    qo_tensor *kept = qo_tensor_borrow(ws, QO_F32, QO_DIMS(kept_count(e), channels.at[0]), e->kept);
    qo_tensor *dx = kept ? qo_subtract(ws, qo_round_trip(ws, kept, c->input_type), kept) : NULL;
    dx = means_of(ws, c, qo_reduce(ws, QO_ADD, dx, QO_DIMS(0)), kept_count(e));
    terms = qo_add(ws, terms, qo_multiply(ws, rounded, qo_multiply(ws, dx, shares)));
  }
  return qo_unary(ws, QO_NEGATE, qo_reduce(ws, QO_ADD, terms, QO_DIMS(2, 3)));
}

static double energy(qo_workspace *ws, qo_tensor *x) {
  x = qo_reduce(ws, QO_ADD, qo_unary(ws, QO_SQUARE, qo_convert(ws, x, QO_F64)), QO_DIMS(0, 1));
  return x ? qo_tensor_double(x, 0) : 0;
}

static qo_tensor *in_groups(qo_workspace *ws, const correction *c, qo_tensor *weights) {
  qo_weight_shape shape = c->matrix.shape;
  return qo_reshape(ws, qo_to_matrix(ws, &c->matrix, weights),
                    QO_DIMS(shape.groups, QO_DYNAMIC, shape.inputs, shape.taps));
}

// The new bias, or NULL unless it helps.
static qo_tensor *correct_layer(qo_workspace *ws, const void *finding, bool is_per_channel) {
  const correction *c = finding;
  MlirOperation call = c->layer.site;
  qo_tensor *present = qo_attr_tensor(ws, qo_constant(qo_operand(call, c->layer.weights)));
  qo_tensor *rounded =
      in_groups(ws, c, qo_rounded_weights(ws, &c->matrix, present, is_per_channel));
  qo_tensor *errors =
      qo_subtract(ws, rounded, in_groups(ws, c, qo_float_operand(ws, call, c->layer.weights)));
  qo_tensor *shares = shares_of_taps(ws, c);
  qo_tensor *shift = mean_error(ws, c, &c->folds[QO_FITTING], rounded, errors, shares);
  qo_tensor *held_out = mean_error(ws, c, &c->folds[QO_HELD_OUT], rounded, errors, shares);
  qo_tensor *bias = qo_float_operand(ws, call, c->layer.bias);
  if (!bias || !(energy(ws, qo_subtract(ws, held_out, shift)) < energy(ws, held_out))) return NULL;
  return qo_add(ws, bias, qo_reshape(ws, shift, bias->shape));
}

//===--- The module ---------------------------------------------------------------------------===//

static bool run(qo_builder *b, MlirOperation module) {
  const qo_map *findings = qo_findings(b, module, qo_means_of_inputs, "correcting biases");
  if (!findings) return false;
  qo_repairs repairs = {0};
  QO_FOR_EACH_OF(layer, qo_quantized_layers(b, module)) {
    correction *c = qo_map_get(findings, layer.site.ptr);
    if (!c || !c->folds[QO_FITTING].offered || !c->folds[QO_HELD_OUT].offered) continue;
    c->input_type = qo_calibrated_type(b, qo_operand(layer.site, layer.input),
                                       c->matrix.precision.activation_bits);
    int64_t work = qo_element_count(qo_operand_type(layer.site, layer.weights));
    QO_PUSH(b->arena, &repairs, (qo_repair){layer.site, layer.bias, c, work});
  }
  qo_make_repairs(b, repairs, correct_layer,
                  "its bias stays, since held-out samples have another mean error");
  return true;
}

const qo_pass_def qo_correct_bias_pass = {
    .name = "quant-correct-bias",
    .summary = "Take the mean error of each channel out of a lifted layer's bias",
    .description =
        "The error is that of rounding the layer's weights, and its input if that has a range. A "
        "correction is kept only if it lessens the mean error on the held-out samples too. A layer "
        "needs a constant bias with a value for each channel, and one that stays in float after "
        "all gets its own back.",
    .anchor = QO_MODULE,
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(QO_DATA_OPTIONS, QO_PER_CHANNEL_GRID_OPTION),
    .run = run,
};
