#include "passes/quantize/sensitivity.h"

#include "lib/support/printable.h"
#include "passes/quantize/local_loss.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/study.h"
#include "passes/quantize/weight_matrix.h"
#include "quant-opt/pass.h"

#include <math.h>
#include <stdlib.h>

// How much more noise a step has than one of 8 bits. A range for 16 bits is about twice as wide.
#define NOISE_OF_4_BITS (127.0 * 127 / (7 * 7))
#define NOISE_OF_16_BITS (4.0 / 65536)

double qo_predicted_noise(qo_sensitivity s, qo_precision precision) {
  double weights = precision.weight_bits == 4 ? s.weights_4 : s.weights;
  double noise = s.inputs * (precision.activation_bits == 16 ? NOISE_OF_16_BITS : 1) +
                 weights * (precision.weight_bits == 16 ? NOISE_OF_16_BITS : 1);
  return precision.weight_bits == 8 && precision.activation_bits == 8 ? noise + s.together : noise;
}

//===--- From gradients -----------------------------------------------------------------------===//

// What the errors of one operand do to the results.
typedef struct {
  double scattered;                // The sum of the squares of what each channel's do.
  double sums[QO_RANKING_SAMPLES]; // What all of them do, in each sample.
  int64_t samples;
} effects;

typedef struct {
  qo_quantization type;
  int64_t axis;
  effects effects;
} activation;

typedef struct {
  qo_layer layer;
  qo_weight_matrix matrix;
  bool tries_4_bits;
  QO_LIST(activation *) inputs;
  effects weights, weights_4;
} tally;

static void add_effects(qo_workspace *ws, effects *e, qo_tensor *gradient, qo_tensor *error,
                        qo_dims channel_axes) {
  qo_tensor *channels = qo_reduce(ws, QO_ADD, qo_multiply(ws, gradient, error),
                                  qo_dims_complement(channel_axes, gradient->shape.count));
  channels = qo_compute(ws, channels);
  double sum = 0, squares = 0;
  for (int64_t i = 0; channels && i < channels->count; ++i) {
    double effect = ((const float *)qo_tensor_data(channels))[i];
    sum += effect;
    squares += effect * effect;
  }
  e->scattered += isfinite(squares) ? squares : 0;
  e->sums[e->samples++] = isfinite(squares) ? sum : 0;
}

static void add_activation(qo_workspace *ws, void *state, qo_sighting seen) {
  activation *a = state;
  if (!seen.gradient) return;
  qo_tensor *error = qo_subtract(ws, qo_round_trip(ws, seen.values, a->type), seen.values);
  add_effects(ws, &a->effects, seen.gradient, error, a->axis < 0 ? QO_NO_DIMS : QO_DIMS(a->axis));
}

// A repair holds only in the width that it was made for.
static qo_tensor *weight_errors(qo_workspace *ws, const tally *t, qo_tensor *present,
                                int64_t bits) {
  qo_weight_matrix matrix = t->matrix;
  matrix.precision.weight_bits = bits;
  qo_tensor *exact = qo_float_operand(ws, t->layer.site, t->layer.weights);
  qo_tensor *source = bits == t->matrix.precision.weight_bits ? present : exact;
  return qo_subtract(ws, qo_rounded_weights(ws, &matrix, source, true), exact);
}

static void add_weights(qo_workspace *ws, void *state, qo_sighting seen) {
  tally *t = state;
  if (!seen.gradient) return;
  qo_dims axes = t->matrix.scale_axes;
  add_effects(ws, &t->weights, seen.gradient, weight_errors(ws, t, seen.values, 8), axes);
  if (t->tries_4_bits)
    add_effects(ws, &t->weights_4, seen.gradient, weight_errors(ws, t, seen.values, 4), axes);
}

static void watch_layer(qo_builder *b, qo_study *study, tally *t) {
  MlirOperation call = t->layer.site;
  bool has_matrix = qo_layer_matrix(&t->layer, &t->matrix);
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    MlirValue x = qo_operand(call, i);
    qo_watch watch = {{call, i}, add_weights, t, .wants_gradient = true, .ignores_folds = true};
    qo_quantization type = qo_calibrated_type(b, x, 8);
    if (has_matrix && i == t->layer.weights && !QO_IS_NULL(qo_constant(x))) {
      qo_study_watch(study, watch);
    } else if (type.count > 0 && i != t->layer.bias) {
      activation *a = watch.state = QO_NEW(b->arena, activation, 1);
      *a = (activation){type, has_matrix && i == t->layer.input ? t->matrix.input_axis
                                                                : qo_rank(qo_type(x)) - 1};
      watch.watcher = add_activation;
      QO_PUSH(b->arena, &t->inputs, a);
      qo_study_watch(study, watch);
    }
  }
}

// Taking the channels to be independent steadies the estimate for large results, but misses how
// they add up in small ones. So it is the mean of both views.
static double noise_of(const effects *e, int64_t samples) {
  double whole = 0;
  for (int64_t i = 0; i < e->samples; ++i) whole += e->sums[i] * e->sums[i];
  return (whole + e->scattered) / 2 / (double)samples;
}

static void merge_effects(effects *e, const effects *other) {
  e->scattered += other->scattered;
  e->samples = QO_MAX(e->samples, other->samples);
  for (int64_t i = 0; i < other->samples; ++i) e->sums[i] += other->sums[i];
}

static qo_sensitivity sensitivity_of(const tally *t, int64_t samples) {
  effects all = {0};
  for (int64_t i = 0; i < t->inputs.count; ++i) merge_effects(&all, &t->inputs.at[i]->effects);
  qo_sensitivity s = {noise_of(&all, samples), noise_of(&t->weights, samples),
                      noise_of(&t->weights_4, samples)};
  merge_effects(&all, &t->weights);
  s.together = noise_of(&all, samples) - s.inputs - s.weights;
  return s;
}

//===--- Without them -------------------------------------------------------------------------===//

static bool estimate_locally(qo_builder *b, MlirOperation module, qo_layers layers,
                             qo_sensitivity *out_all) {
  const qo_local_loss *losses = qo_measure_local_losses(b, module, layers);
  for (int64_t i = 0; losses && i < layers.count; ++i) {
    double half = pow(10, -fmax(fmin(losses[i].own, losses[i].after), -100) / 10) / 2;
    out_all[i] = (qo_sensitivity){half, half, half * NOISE_OF_4_BITS};
  }
  return losses;
}

qo_sensitivity *qo_measure_sensitivities(qo_builder *b, MlirOperation module, qo_layers layers,
                                         int64_t samples, bool tries_4_bits) {
  tally *tallies = QO_NEW(b->arena, tally, layers.count);
  qo_study *study = qo_study_create(b, samples, samples);
  for (int64_t i = 0; i < layers.count; ++i) {
    tallies[i].layer = layers.at[i];
    tallies[i].tries_4_bits = tries_4_bits || qo_precision_of(layers.at[i].site).weight_bits == 4;
    watch_layer(b, study, &tallies[i]);
  }
  if (!qo_study_run(study, module, "tracing errors")) return NULL;
  qo_sensitivity *all = QO_NEW(b->arena, qo_sensitivity, layers.count);
  double total = 0;
  for (int64_t i = 0; qo_study_gradient_count(study) > 0 && i < layers.count; ++i) {
    all[i] = sensitivity_of(&tallies[i], qo_study_gradient_count(study));
    total += all[i].inputs + all[i].weights;
  }
  return total > 0 || estimate_locally(b, module, layers, all) ? all : NULL;
}

//===--- The pass -----------------------------------------------------------------------------===//

typedef struct {
  int64_t position;
  double noise;
} ranked;

static int most_first(const void *a, const void *b) {
  const ranked *x = a, *y = b;
  return x->noise != y->noise ? QO_COMPARE(y->noise, x->noise)
                              : QO_COMPARE(x->position, y->position);
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(b, module);
  const qo_sensitivity *all =
      qo_measure_sensitivities(b, module, layers, QO_RANKING_SAMPLES, false);
  if (!all) return false;
  ranked *ranking = QO_NEW(b->arena, ranked, layers.count + 1);
  double total = 0;
  for (int64_t i = 0; i < layers.count; ++i) {
    ranking[i] = (ranked){i, qo_predicted_noise(all[i], qo_precision_of(layers.at[i].site))};
    total += ranking[i].noise;
  }
  qsort(ranking, (size_t)layers.count, sizeof *ranking, most_first);
  qo_string table = {0};
  qo_string_printf(b->arena, &table, "%6s %9s  %s\n", "share", "alone dB", "layer");
  for (int64_t i = 0; total > 0 && i < layers.count; ++i) {
    MlirOperation call = layers.at[ranking[i].position].site;
    double share = ranking[i].noise / total;
    qo_set_attr(b, call, QO_ERROR_SHARE_ATTR, qo_f32_attr(b->context, share));
    qo_string_printf(b->arena, &table, "%5.1f%% %9.1f  %s\n", 100 * share,
                     -10 * log10(ranking[i].noise), qo_printable(b->arena, qo_layer_name(call)));
  }
  if (qo_option_bool(b->options, "print")) qo_print_report(b->context, table.text);
  return true;
}

const qo_pass_def qo_rank_layers_pass = {
    .name = "quant-rank-layers",
    .summary = "Predict each calibrated layer's share of the error in the model's results",
    .description =
        "One backward pass on each of up to 16 samples, with random seeds, tells how the errors of "
        "rounding a layer's input and weights reach the results. The table also gives the SQNR "
        "that they would have, were that layer alone quantized; of several results, their noise is "
        "summed. The share stays on the call, and reaches `quant-diff` through its dumps.\n\n"
        "No gradient passes through a choice, such as an argmax, so its scores count as a result. "
        "In a model without "
        "[gradients](gradients.md), a layer counts with the noise that reaches the next layers.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_DATA_OPTIONS,
                          {"print", QO_OPTION_BOOL, "true", "Print the table after the module"}),
    .run = run,
};
