// Rounds each layer's weights so that its result on the calibration data changes least.
#include "lib/quant/rounding.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/patches.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/study.h"
#include "quant-opt/pass.h"

#include <stdlib.h>

// Weights make up for each other only within blocks of at most this many, which bounds time and
// memory by a multiple of the weights' own size.
#define MAX_BLOCK 192
#define POSITIONS_PER_SAMPLE 256

// A row of the matrix is cut into `blocks` of `size`, and the last is padded.
typedef struct {
  qo_layer layer;
  qo_patches patches;
  int64_t blocks, size;
  float *moments[QO_FOLD_COUNT]; // [groups * blocks, size, size]
  int64_t rows[QO_FOLD_COUNT];
} rounding;

static int64_t block_count(const rounding *r) { return r->patches.matrix.shape.groups * r->blocks; }

// From [a, groups, row] or [groups, a, row] to [groups * blocks, a, size].
static qo_tensor *in_blocks(qo_workspace *ws, const rounding *r, qo_tensor *x, bool groups_lead,
                            double padding) {
  qo_weight_shape shape = r->patches.matrix.shape;
  int64_t row = shape.inputs * shape.taps, count = x ? x->count / row / shape.groups : 0;
  qo_dims leading = groups_lead ? QO_DIMS(shape.groups, count) : QO_DIMS(count, shape.groups);
  x = qo_reshape(ws, x, qo_dims_concat(leading, QO_DIMS(row)));
  if (r->blocks * r->size > row)
    x = qo_pad(ws, x, qo_scalar(ws, QO_F32, padding), QO_DIMS(0, 0, 0),
               QO_DIMS(0, 0, r->blocks * r->size - row), QO_NO_DIMS);
  x = qo_reshape(ws, x, qo_dims_concat(leading, QO_DIMS(r->blocks, r->size)));
  x = qo_transpose(ws, x, groups_lead ? QO_DIMS(0, 2, 1, 3) : QO_DIMS(1, 2, 0, 3));
  return qo_compute(ws, qo_reshape(ws, x, QO_DIMS(block_count(r), count, r->size)));
}

static qo_tensor *out_of_blocks(qo_workspace *ws, const rounding *r, qo_tensor *x) {
  qo_weight_shape shape = r->patches.matrix.shape;
  x = qo_reshape(ws, x, QO_DIMS(shape.groups, r->blocks, QO_DYNAMIC, r->size));
  x = qo_reshape(ws, qo_transpose(ws, x, QO_DIMS(0, 2, 1, 3)), QO_DIMS(shape.outputs, QO_DYNAMIC));
  return qo_slice_axis(ws, x, 1, 0, shape.inputs * shape.taps);
}

static void add_moments(qo_workspace *ws, void *state, qo_sighting seen) {
  qo_fold fold = seen.fold;
  rounding *r = state;
  qo_tensor *x = qo_sample_patches(ws, &r->patches, seen.values,
                                   qo_error_weights(ws, seen.gradient), POSITIONS_PER_SAMPLE);
  x = in_blocks(ws, r, x, false, 0);
  qo_tensor *products = qo_compute(ws, qo_matmul(ws, x, x, true, false, QO_F32));
  if (!products) return;
  const float *restrict terms = qo_tensor_data(products);
  float *restrict sums = r->moments[fold];
  for (int64_t i = 0; i < products->count; ++i) sums[i] += terms[i];
  r->rows[fold] += x->shape.at[1];
}

//===--- One layer ----------------------------------------------------------------------------===//

static qo_tensor *round_blocks(qo_workspace *ws, const rounding *r, qo_tensor *weights,
                               qo_tensor *steps) {
  qo_tensor *rounded = weights && steps ? qo_tensor_new(ws, QO_F32, weights->shape) : NULL;
  if (!rounded) return NULL;
  const float *w = qo_tensor_data(weights), *step = qo_tensor_data(steps);
  float *out = qo_tensor_data(rounded);
  int64_t size = r->size, outputs = weights->shape.at[1];
  for (int64_t block = 0; block < block_count(r); ++block) {
    float *feedback =
        qo_error_feedback(&r->moments[QO_FITTING][block * size * size], size, r->rows[QO_FITTING]);
    for (int64_t at = block * outputs * size; at < (block + 1) * outputs * size; at += size)
      qo_round_with_feedback(feedback, size, &w[at], &step[at],
                             qo_weight_levels(&r->patches.matrix), &out[at]);
    free(feedback);
  }
  return rounded;
}

// The squared error of each block's share of the result, on the samples that were held out.
static qo_tensor *held_out_errors(qo_workspace *ws, const rounding *r, qo_tensor *changes) {
  qo_tensor *moments = qo_tensor_borrow(ws, QO_F32, QO_DIMS(block_count(r), r->size, r->size),
                                        r->moments[QO_HELD_OUT]);
  qo_tensor *terms =
      qo_multiply(ws, qo_matmul(ws, changes, moments, false, false, QO_F32), changes);
  return qo_reduce_keeping_axes(ws, QO_ADD, terms, QO_DIMS(1, 2));
}

static double total(qo_workspace *ws, qo_tensor *x) {
  x = qo_reduce(ws, QO_ADD, x, QO_DIMS(0, 1, 2));
  return x ? qo_tensor_double(x, 0) : 0;
}

static void round_layer(qo_builder *b, const rounding *r) {
  qo_workspace *ws = qo_builder_workspace(b);
  const qo_weight_matrix *matrix = &r->patches.matrix;
  MlirOperation call = r->layer.site;
  qo_tensor *original = qo_float_operand(ws, call, r->layer.weights);
  qo_tensor *steps =
      qo_weight_steps(ws, matrix, original, qo_option_bool(b->options, "per-channel"));
  qo_tensor *weights = in_blocks(ws, r, qo_to_matrix(ws, matrix, original), true, 0);
  steps = in_blocks(ws, r, qo_to_matrix(ws, matrix, steps), true, 1);
  qo_tensor *nearest =
      qo_multiply(ws, qo_unary(ws, QO_ROUND_AWAY, qo_divide(ws, weights, steps)), steps);
  qo_tensor *rounded = round_blocks(ws, r, weights, steps);

  qo_tensor *before = held_out_errors(ws, r, qo_subtract(ws, nearest, weights));
  qo_tensor *after = held_out_errors(ws, r, qo_subtract(ws, rounded, weights));
  if (!(total(ws, after) < total(ws, before))) {
    qo_explain(b, call, "its weights are rounded to nearest, which is as good on held-out samples");
    return;
  }
  rounded = qo_select(ws, qo_compare(ws, QO_LT, after, before), rounded, nearest);
  rounded = qo_from_matrix(ws, matrix, out_of_blocks(ws, r, rounded));
  if (rounded) qo_repair_operand(b, call, r->layer.weights, rounded);
}

//===--- The module ---------------------------------------------------------------------------===//

// Weights that several layers share are stored once, so no one layer may change them.
static rounding *prepare(qo_builder *b, qo_layer layer) {
  rounding r = {layer, .patches.site = layer.site};
  MlirValue weights = qo_operand(layer.site, layer.weights);
  if (!qo_layer_matrix(&layer, &r.patches.matrix) || QO_IS_NULL(qo_constant(weights)) ||
      !qo_has_one_use(weights) || qo_is_repaired(layer.site, layer.weights))
    return NULL;
  int64_t row = r.patches.matrix.shape.inputs * r.patches.matrix.shape.taps;
  if (row < 2) return NULL;
  r.blocks = (row + MAX_BLOCK - 1) / MAX_BLOCK;
  r.size = (row + r.blocks - 1) / r.blocks;
  for (qo_fold fold = 0; fold < QO_FOLD_COUNT; ++fold)
    r.moments[fold] = QO_NEW(b->arena, float, block_count(&r) * r.size * r.size);
  rounding *kept = QO_NEW(b->arena, rounding, 1);
  *kept = r;
  return kept;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(b, module);
  qo_study *study = qo_study_create(b, QO_WEIGHING_SAMPLES);
  QO_LIST(rounding *) all = {0};
  for (int64_t i = 0; i < layers.count; ++i) {
    rounding *r = prepare(b, layers.at[i]);
    if (!r) continue;
    QO_PUSH(b->arena, &all, r);
    qo_study_watch(study, r->layer.site, r->layer.input, add_moments, r);
  }
  bool ok = qo_study_run(study, module, "rounding", QO_ENOUGH_SAMPLES);
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t i = 0; i < all.count; ++i) {
    if (ok) round_layer(b, all.at[i]);
    qo_patches_release(&all.at[i]->patches);
    qo_scope_end(ws, scope);
    qo_workspace_clear_error(ws);
  }
  return ok;
}

const qo_pass_def qo_round_weights_pass = {
    .name = "quant-round-weights",
    .summary = "Round the weights of lifted layers so that their results change least",
    .description =
        "Each weight's rounding error is made up for by the weights after it, as far as their "
        "inputs go together on the data (GPTQ), and most where gradients say that errors reach the "
        "results. The new weights are floats on the grid that "
        "quantizing will give them. They are kept only where they beat rounding to nearest on the "
        "held-out samples, and a layer that stays in float after all gets its own back. Weights "
        "that layers share are left alone.",
    .anchor = QO_MODULE,
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(QO_DATA_OPTIONS, QO_PER_CHANNEL_GRID_OPTION),
    .run = run,
};
