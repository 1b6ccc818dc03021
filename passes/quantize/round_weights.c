// Rounds each layer's weights so that its result on the calibration data changes least.
#include "lib/quant/rounding.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/patches.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/repairs.h"
#include "passes/quantize/topics.h"
#include "quant-opt/pass.h"

#include <stdlib.h>

// Weights make up for each other only within blocks of at most this many, which bounds time and
// memory by a multiple of the weights' own size.
#define MAX_BLOCK 192
// A sample gives twice as many positions as a block has weights, within these bounds.
#define LEAST_POSITIONS 32
#define MOST_POSITIONS 256

// A row of the matrix is cut into `blocks` of `size`, and the last is padded.
typedef struct {
  qo_layer layer;
  qo_patches patches;
  int64_t blocks, size;
  bool is_depthwise;
  // [groups * blocks, size, size]; if depthwise, [size, size, groups]
  float *moments[QO_FOLD_COUNT];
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

//===--- The data -----------------------------------------------------------------------------===//

static void add_moments(qo_workspace *ws, void *state, qo_sighting seen) {
  rounding *r = state;
  int64_t positions =
      QO_MIN(QO_MAX(r->is_depthwise ? 0 : 2 * r->size, LEAST_POSITIONS), MOST_POSITIONS);
  qo_tensor *x = qo_sample_patches(ws, &r->patches, seen.values,
                                   qo_error_weights(ws, seen.gradient), positions);
  if (!x) return;
  float *restrict sums = r->moments[seen.fold];
  r->rows[seen.fold] += x->shape.at[0];
  if (r->is_depthwise) {
    qo_add_depthwise_moments(qo_tensor_data(x), x->shape.at[0], r->size, block_count(r), sums);
    return;
  }
  x = in_blocks(ws, r, qo_transpose(ws, x, QO_DIMS(0, 2, 1)), false, 0);
  qo_tensor *products = qo_compute(ws, qo_matmul(ws, x, x, true, false, QO_F32));
  const float *restrict terms = products ? qo_tensor_data(products) : NULL;
  for (int64_t i = 0; terms && i < products->count; ++i) sums[i] += terms[i];
}

static void release_patches(void *state) { qo_patches_release(&((rounding *)state)->patches); }

// By the site of each layer: its `rounding`. Weights that several layers share are stored once, so
// no one layer may change them.
void qo_moments_of_inputs(qo_inquiry q, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(q.b, module);
  for (const qo_layer *layer = layers.at; layer < layers.at + layers.count; ++layer) {
    qo_weight_matrix matrix;
    MlirValue weights = qo_operand(layer->site, layer->weights);
    if (!qo_layer_matrix(layer, &matrix) || QO_IS_NULL(qo_constant(weights)) ||
        !qo_has_one_use(weights) || qo_is_repaired(layer->site, layer->weights))
      continue;
    int64_t row = matrix.shape.inputs * matrix.shape.taps;
    if (row < 2) continue;
    rounding *r = QO_MAP_SLOT(q.arena, q.findings, layer->site.ptr, rounding);
    *r = (rounding){*layer, {matrix, layer->site}, (row + MAX_BLOCK - 1) / MAX_BLOCK};
    r->size = (row + r->blocks - 1) / r->blocks;
    r->is_depthwise = matrix.shape.inputs == 1 && matrix.shape.groups > 1 && r->blocks == 1;
    for (qo_fold fold = 0; fold < QO_FOLD_COUNT; ++fold)
      r->moments[fold] = QO_NEW(q.arena, float, block_count(r) * r->size * r->size);
    qo_probe input = qo_probe_of(qo_operand(layer->site, layer->input), layer->site);
    qo_study_watch(q.study, (qo_watch){input, add_moments, r, release_patches,
                                       .wants_gradient = q.weighs_errors});
  }
}

// As [groups * blocks, size, size].
static qo_tensor *moments_of(qo_workspace *ws, const rounding *r, qo_fold fold) {
  if (!r->is_depthwise)
    return qo_tensor_borrow(ws, QO_F32, QO_DIMS(block_count(r), r->size, r->size),
                            r->moments[fold]);
  qo_tensor *moments =
      qo_tensor_borrow(ws, QO_F32, QO_DIMS(r->size, r->size, block_count(r)), r->moments[fold]);
  return qo_compute(ws, qo_transpose(ws, moments, QO_DIMS(2, 0, 1)));
}

//===--- One layer ----------------------------------------------------------------------------===//

static qo_tensor *round_blocks(qo_workspace *ws, const rounding *r, qo_tensor *weights,
                               qo_tensor *steps) {
  qo_tensor *moments = weights && steps ? moments_of(ws, r, QO_FITTING) : NULL;
  qo_tensor *rounded = moments ? qo_tensor_new(ws, QO_F32, weights->shape) : NULL;
  if (!rounded) return NULL;
  const float *w = qo_tensor_data(weights), *step = qo_tensor_data(steps);
  float *out = qo_tensor_data(rounded);
  int64_t size = r->size, outputs = weights->shape.at[1];
  for (int64_t block = 0, at = 0; block < block_count(r); ++block, at += outputs * size) {
    float *feedback = qo_error_feedback(
        (const float *)qo_tensor_data(moments) + block * size * size, size, r->rows[QO_FITTING]);
    qo_round_with_feedback(feedback, size, outputs, &w[at], &step[at],
                           qo_weight_levels(&r->patches.matrix), &out[at]);
    free(feedback);
  }
  return rounded;
}

// For each block, by how much the squared error of its share of the result is less with the errors
// `a` than with `b`. For symmetric moments H, b H b - a H a is (b - a) H (b + a).
static qo_tensor *gains_over(qo_workspace *ws, qo_tensor *moments, qo_tensor *a, qo_tensor *b) {
  qo_tensor *weighed = qo_matmul(ws, qo_subtract(ws, b, a), moments, false, false, QO_F32);
  return qo_reduce_keeping_axes(ws, QO_ADD, qo_multiply(ws, weighed, qo_add(ws, b, a)),
                                QO_DIMS(1, 2));
}

// NULL unless it beats rounding to nearest.
static qo_tensor *round_layer(qo_workspace *ws, const void *finding, bool is_per_channel) {
  const rounding *r = finding;
  const qo_weight_matrix *matrix = &r->patches.matrix;
  qo_tensor *original = qo_float_operand(ws, r->layer.site, r->layer.weights);
  qo_tensor *steps = qo_weight_steps(ws, matrix, original, is_per_channel);
  qo_tensor *weights = in_blocks(ws, r, qo_to_matrix(ws, matrix, original), true, 0);
  steps = in_blocks(ws, r, qo_to_matrix(ws, matrix, steps), true, 1);
  qo_tensor *nearest =
      qo_multiply(ws, qo_unary(ws, QO_ROUND_AWAY, qo_divide(ws, weights, steps)), steps);
  qo_tensor *rounded = round_blocks(ws, r, weights, steps);

  qo_tensor *gains =
      gains_over(ws, moments_of(ws, r, QO_HELD_OUT), qo_subtract(ws, rounded, weights),
                 qo_subtract(ws, nearest, weights));
  qo_tensor *total = qo_reduce(ws, QO_ADD, gains, QO_DIMS(0, 1, 2));
  if (!total || !(qo_tensor_double(total, 0) > 0)) return NULL;
  rounded = qo_select(ws, qo_compare(ws, QO_GT, gains, qo_scalar(ws, QO_F32, 0)), rounded, nearest);
  return qo_from_matrix(ws, matrix, out_of_blocks(ws, r, rounded));
}

//===--- The module ---------------------------------------------------------------------------===//

static bool run(qo_builder *b, MlirOperation module) {
  const qo_map *findings = qo_findings(b, module, qo_moments_of_inputs, "rounding");
  if (!findings) return false;
  qo_repairs repairs = {0};
  QO_FOR_EACH_OF(layer, qo_quantized_layers(b, module)) {
    const rounding *r = qo_map_get(findings, layer.site.ptr);
    if (!r) continue;
    int64_t work = r->patches.matrix.shape.outputs * r->blocks * r->size * r->size;
    QO_PUSH(b->arena, &repairs, (qo_repair){layer.site, layer.weights, r, work});
  }
  qo_make_repairs(b, repairs, round_layer,
                  "its weights are rounded to nearest, which is as good on held-out samples");
  return true;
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
