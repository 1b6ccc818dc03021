#include "passes/quantize/sensitivity.h"

#include "lib/support/printable.h"
#include "passes/quantize/local_loss.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/study.h"
#include "passes/quantize/weight_matrix.h"
#include "quant-opt/pass.h"

#include <math.h>
#include <stdlib.h>

#define GRADIENT_SAMPLES 8
// So many samples have that many which are not held out.
#define SAMPLES 10
// How much more noise a step has than one of 8 bits. A range for 16 bits is about twice as wide.
#define NOISE_OF_4_BITS (127.0 * 127 / (7 * 7))
#define NOISE_OF_16_BITS (4.0 / 65536)

double qo_predicted_noise(qo_sensitivity s, qo_precision precision) {
  double weights = precision.weight_bits == 4 ? s.weights_4 : s.weights;
  return s.inputs * (precision.activation_bits == 16 ? NOISE_OF_16_BITS : 1) +
         weights * (precision.weight_bits == 16 ? NOISE_OF_16_BITS : 1);
}

//===--- From gradients -----------------------------------------------------------------------===//

typedef struct {
  qo_layer layer;
  qo_weight_matrix matrix;
  bool has_matrix;
  qo_sensitivity sums;
} tally;

typedef struct {
  tally *of;
  qo_quantization type;
  int64_t axis;
} activation;

// The errors of one channel add up before they are squared, so that clipping counts in full. Those
// of different channels are taken to be independent, which steadies the estimate.
static double noise_of(qo_workspace *ws, qo_tensor *gradient, qo_tensor *error,
                       qo_dims channel_axes) {
  qo_tensor *effects = qo_reduce(ws, QO_ADD, qo_multiply(ws, gradient, error),
                                 qo_dims_complement(channel_axes, gradient->shape.count));
  qo_tensor *noise = qo_reduce(ws, QO_ADD, qo_unary(ws, QO_SQUARE, qo_convert(ws, effects, QO_F64)),
                               qo_dims_range(0, channel_axes.count));
  return noise && isfinite(qo_tensor_double(noise, 0)) ? qo_tensor_double(noise, 0) : 0;
}

static void add_activation(qo_workspace *ws, void *state, qo_sighting seen) {
  const activation *a = state;
  if (!seen.gradient) return;
  qo_tensor *error = qo_subtract(ws, qo_round_trip(ws, seen.values, a->type), seen.values);
  a->of->sums.inputs +=
      noise_of(ws, seen.gradient, error, a->axis < 0 ? QO_NO_DIMS : QO_DIMS(a->axis));
}

// A repair holds only in the width that it was made for.
static double weight_noise(qo_workspace *ws, const tally *t, qo_sighting seen, int64_t bits) {
  qo_weight_matrix matrix = t->matrix;
  matrix.precision.weight_bits = bits;
  qo_tensor *exact = qo_float_operand(ws, t->layer.site, t->layer.weights);
  qo_tensor *rounded = qo_rounded_weights(
      ws, &matrix, bits == t->matrix.precision.weight_bits ? seen.values : exact, true);
  return noise_of(ws, seen.gradient, qo_subtract(ws, rounded, exact), matrix.scale_axes);
}

static void add_weights(qo_workspace *ws, void *state, qo_sighting seen) {
  tally *t = state;
  if (!seen.gradient) return;
  t->sums.weights += weight_noise(ws, t, seen, 8);
  t->sums.weights_4 += weight_noise(ws, t, seen, 4);
}

static void watch_layer(qo_builder *b, qo_study *study, tally *t) {
  MlirOperation call = t->layer.site;
  t->has_matrix = qo_layer_matrix(&t->layer, &t->matrix);
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    MlirValue x = qo_operand(call, i);
    activation a = {t, qo_calibrated_type(b, x, 8), qo_rank(qo_type(x)) - 1};
    if (t->has_matrix && i == t->layer.input) a.axis = t->matrix.input_axis;
    if (t->has_matrix && i == t->layer.weights && !QO_IS_NULL(qo_constant(x))) {
      qo_study_watch(study, call, i, add_weights, t);
    } else if (a.type.count > 0 && i != t->layer.bias) {
      activation *kept = QO_NEW(b->arena, activation, 1);
      *kept = a;
      qo_study_watch(study, call, i, add_activation, kept);
    }
  }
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

qo_sensitivity *qo_measure_sensitivities(qo_builder *b, MlirOperation module, qo_layers layers) {
  tally *tallies = QO_NEW(b->arena, tally, layers.count);
  qo_study *study = qo_study_create(b, GRADIENT_SAMPLES);
  for (int64_t i = 0; i < layers.count; ++i) {
    tallies[i].layer = layers.at[i];
    watch_layer(b, study, &tallies[i]);
  }
  if (!qo_study_run(study, module, "tracing errors", SAMPLES)) return NULL;
  qo_sensitivity *all = QO_NEW(b->arena, qo_sensitivity, layers.count);
  double samples = (double)qo_study_gradient_count(study), total = 0;
  for (int64_t i = 0; samples > 0 && i < layers.count; ++i) {
    qo_sensitivity sums = tallies[i].sums;
    all[i] =
        (qo_sensitivity){sums.inputs / samples, sums.weights / samples, sums.weights_4 / samples};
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
  const qo_sensitivity *all = qo_measure_sensitivities(b, module, layers);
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
        "One backward pass on each of up to 8 samples, with random seeds, tells how the errors of "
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
