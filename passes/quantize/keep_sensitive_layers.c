// Chooses a precision for each layer, for an accuracy or within a size. The layers' sensitivities
// put all choices in one order, and a few real runs find how far to go in it.
#include "dialects/quantfork/casts.h"
#include "lib/ir/files.h"
#include "lib/quant/upgrades.h"
#include "passes/quantize/accuracy.h"
#include "passes/quantize/model_run.h"
#include "passes/quantize/precision_choice.h"
#include "passes/quantize/proto_option.h"
#include "passes/quantize/sensitivity.h"
#include "passes/quantize/summary.h"
#include "quant-opt/format.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// The trials after which any choice that meets the goal will do, and how close to it is close
// enough.
#define ENOUGH_TRIALS 4
#define CLOSE_DB 1.0
#define CLOSE_SHARE_OF_SIZE 0.02
// A gradient sees no choice that flips, so no layer is trusted to have less than this share of the
// mean noise.
#define LEAST_NOISE 0.02
#define FLOAT_BITS 32

typedef struct {
  double sqnr;
  int64_t bytes;
} outcome;

typedef struct {
  qo_builder *b;
  MlirOperation module, calibrated, reference; // The last two are copies.
  qo_precision_choice choice;
  QO_LIST(qo_precision) options;
  qo_upgrade_plan plan;
  bool limits_size;
} search;

//===--- The order of choices -----------------------------------------------------------------===//

static bool read_options(search *s, int64_t block_size) {
  qo_builder *b = s->b;
  for (const char *const *weights = qo_option_list(b->options, "weight-bits"); *weights; ++weights)
    for (const char *const *inputs = qo_option_list(b->options, "activation-bits"); *inputs;
         ++inputs) {
      qo_precision precision = {strtoll(*weights, NULL, 10), strtoll(*inputs, NULL, 10),
                                block_size};
      qo_error error;
      if (!qo_check_precision(precision, &error)) return qo_error_at(b->loc, "%s", error.message);
      QO_PUSH(b->arena, &s->options, precision);
    }
  QO_PUSH(b->arena, &s->options, (qo_precision){0});
  return true;
}

static double weight_count(const qo_layer *layer) {
  MlirValue weights = qo_operand(layer->site, layer->weights);
  return qo_is_constant_op(qo_def(weights)) ? (double)QO_MAX(qo_element_count(qo_type(weights)), 0)
                                            : 0;
}

// Within a size, bytes. Otherwise its share of the model's bytes plus that of its multiply-adds,
// each of which costs as many bytes as its wider factor has.
static double cost_of(const search *s, const qo_layer *layer, qo_precision p, double all_weights,
                      double all_work) {
  double weight_bits = qo_is_float_precision(p) ? FLOAT_BITS : (double)p.weight_bits;
  double bytes = weight_count(layer) * weight_bits / 8;
  double work = qo_multiply_adds(layer->main) * fmax(weight_bits, (double)p.activation_bits) / 8;
  return s->limits_size ? bytes : bytes / fmax(all_weights, 1) + work / fmax(all_work, 1);
}

// A layer that rounds its result makes the noise that its readers would, even if they are in float.
static void charge_producers(qo_builder *b, qo_layers layers, qo_sensitivity *all) {
  qo_map of_call = {0};
  for (int64_t i = 0; i < layers.count; ++i)
    qo_map_set(b->arena, &of_call, layers.at[i].site.ptr, &all[i]);
  for (int64_t i = 0; i < layers.count; ++i) {
    MlirOperation op = qo_def(qo_skip_stats(qo_operand(layers.at[i].site, layers.at[i].input)));
    qo_sensitivity *producer = QO_IS_NULL(op) ? NULL : qo_map_get(&of_call, op.ptr);
    if (producer) producer->inputs += all[i].inputs;
  }
}

static bool plan_upgrades(search *s, qo_layers layers) {
  qo_sensitivity *all =
      qo_measure_sensitivities(s->b, s->calibrated, layers, QO_RANKING_SAMPLES, true);
  if (!all) return false;
  if (!qo_option_bool(s->b->options, "float-results")) charge_producers(s->b, layers, all);
  double weights = 0, work = 0;
  qo_sensitivity least = {0};
  for (int64_t i = 0; i < layers.count; ++i) {
    double share = LEAST_NOISE / (double)layers.count;
    weights += weight_count(&layers.at[i]);
    work += qo_multiply_adds(layers.at[i].main);
    least = (qo_sensitivity){least.inputs + share * all[i].inputs,
                             least.weights + share * all[i].weights,
                             least.weights_4 + share * all[i].weights_4};
  }
  int64_t count = s->options.count;
  qo_offer *offers = QO_NEW(s->b->arena, qo_offer, s->choice.groups.count * count);
  double *alone = QO_NEW(s->b->arena, double, s->choice.groups.count);
  for (int64_t i = 0; i < layers.count; ++i) {
    int64_t group = s->choice.group_of[i];
    alone[group] += qo_predicted_noise(all[i], qo_precision_of(layers.at[i].site));
    s->choice.groups.at[group].sqnr_alone = -10 * log10(alone[group]);
    for (int64_t j = 0; j < count; ++j) {
      qo_precision p = s->options.at[j];
      qo_offer *offer = &offers[group * count + j];
      offer->cost += cost_of(s, &layers.at[i], p, weights, work);
      // Tables and sums have no other widths.
      if (layers.at[i].role != QO_ROLE_WEIGHTED && !qo_is_float_precision(p) &&
          (p.weight_bits != 8 || p.activation_bits != 8))
        offer->cost = offer->noise = INFINITY;
      else if (!qo_is_float_precision(p))
        offer->noise += qo_predicted_noise(all[i], p) + qo_predicted_noise(least, p) + 1e-30;
    }
  }
  s->plan = qo_plan_upgrades(s->b->arena, offers, s->choice.groups.count, count);
  return true;
}

static qo_offer predicted(const search *s, int64_t upgrades) {
  return upgrades == 0 ? s->plan.total : s->plan.upgrades.at[upgrades - 1].total;
}

static void choose(search *s, int64_t upgrades) {
  for (int64_t i = 0; i < s->choice.groups.count; ++i)
    s->choice.groups.at[i].precision = s->options.at[s->plan.first[i]];
  for (int64_t i = 0; i < upgrades; ++i)
    s->choice.groups.at[s->plan.upgrades.at[i].item].precision =
        s->options.at[s->plan.upgrades.at[i].option];
}

//===--- Trials -------------------------------------------------------------------------------===//

static void count_bytes(MlirStringRef piece, void *count) {
  *(int64_t *)count += (int64_t)piece.length;
}

// In the file that --emit names, or else as bytecode. It may change `module`.
static bool measure_size(qo_builder *b, MlirOperation module, int64_t *out_bytes) {
  const qo_format_def *format = qo_emitted_format(b->context);
  if (!format || !format->write) {
    mlirOperationWriteBytecode(module, count_bytes, out_bytes);
    return true;
  }
  if (format->passes_before_writing && !qo_run_pipeline(b, module, format->passes_before_writing))
    return false;
  char *bytes = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&bytes, &size);
  if (!stream) return qo_error_at(b->loc, "there is no memory to measure the model's size");
  b->loc = qo_loc(module);
  bool ok = format->write(b, module, stream);
  fclose(stream);
  free(bytes);
  *out_bytes = (int64_t)size;
  return ok;
}

// Destroys `module`.
static bool quantize_and_measure(search *s, MlirOperation module, bool runs, outcome *out) {
  qo_builder *outside = qo_builder_create(s->b->context);
  qo_accuracy accuracy = {0};
  bool ok = qo_run_pipeline(outside, module, qo_option_string(s->b->options, "quantize")) &&
            (!runs || qo_measure_accuracy(s->b, s->reference, module, INT64_MAX, &accuracy));
  *out = (outcome){qo_worst_sqnr(accuracy)};
  ok = ok && (!s->limits_size || measure_size(outside, module, &out->bytes));
  qo_builder_destroy(outside);
  mlirOperationDestroy(module);
  return ok;
}

static bool try_choice(search *s, int64_t upgrades, bool runs, outcome *out) {
  choose(s, upgrades);
  MlirOperation module = mlirOperationClone(s->calibrated);
  qo_builder *outside = qo_builder_create(s->b->context);
  qo_apply_choice(outside, &s->choice, module);
  qo_builder_destroy(outside);
  return quantize_and_measure(s, module, runs, out);
}

// The fewest upgrades that reach `goal`. Each trial corrects the prediction for the next.
static bool find_accurate(search *s, double goal, int64_t *out_upgrades, outcome *out) {
  int64_t all = s->plan.upgrades.count, failing = -1, passing = all + 1;
  double correction = 1;
  for (int trials = 0; passing - failing > 1; ++trials) {
    bool has_passed = passing <= all;
    if (has_passed && (trials >= ENOUGH_TRIALS || out->sqnr < goal + CLOSE_DB)) break;
    // Each miss raises the aim, so that there are few.
    double aim = goal + CLOSE_DB * (has_passed ? 0.5 : 0.5 + trials * trials);
    int64_t next = failing + 1;
    while (next < passing - 1 && -10 * log10(correction * predicted(s, next).noise) < aim) ++next;
    outcome tried;
    if (!try_choice(s, next, true, &tried)) return false;
    qo_explain(s->b, s->module,
               "%" PRId64 " of %" PRId64 " changes give %.1f dB; predicted were %.1f", next, all,
               tried.sqnr, -10 * log10(predicted(s, next).noise));
    double ratio = pow(10, -tried.sqnr / 10) / predicted(s, next).noise;
    if (isfinite(ratio) && ratio > 0) correction = ratio;
    *(tried.sqnr >= goal ? &passing : &failing) = next;
    if (tried.sqnr >= goal || passing > all) *out = tried;
  }
  *out_upgrades = passing;
  return passing <= all ||
         qo_error_at(s->b->loc, "a result reaches only %.1f dB even with every layer in float",
                     out->sqnr);
}

// The most upgrades that fit into `limit` bytes.
static bool find_small(search *s, int64_t limit, int64_t *out_upgrades) {
  int64_t all = s->plan.upgrades.count, fitting = -1, too_large = all + 1;
  double overhead = 0;
  outcome tried = {0};
  for (int trials = 0; too_large - fitting > 1; ++trials) {
    int64_t next = too_large - 1;
    double aim = (double)limit * (1 - (fitting < 0 ? 0.002 * trials * trials : 0));
    while (next > fitting + 1 && predicted(s, next).cost + overhead > aim) --next;
    if (!try_choice(s, next, false, &tried)) return false;
    overhead = (double)tried.bytes - predicted(s, next).cost;
    *(tried.bytes <= limit ? &fitting : &too_large) = next;
    if (fitting == next && (trials >= ENOUGH_TRIALS ||
                            (double)tried.bytes > (double)limit * (1 - CLOSE_SHARE_OF_SIZE)))
      break;
  }
  *out_upgrades = fitting;
  return fitting >= 0 ||
         qo_error_at(s->b->loc, "the smallest model has %" PRId64 " bytes, more than max-size",
                     tried.bytes);
}

//===--- The whole ----------------------------------------------------------------------------===//

// Layers that lost their repairs get new ones, unless that does harm.
static bool recover(search *s, MlirOperation module, outcome *best) {
  const char *passes = qo_option_string(s->b->options, "recover");
  bool has_narrowed = false;
  for (int64_t i = 0; i < s->choice.groups.count; ++i)
    has_narrowed |= s->choice.groups.at[i].precision.weight_bits == 4;
  if (!*passes || !has_narrowed) return true;
  MlirOperation copy = mlirOperationClone(module);
  qo_builder *outside = qo_builder_create(s->b->context);
  outcome repaired;
  bool ok = qo_run_pipeline(outside, copy, passes) &&
            quantize_and_measure(s, mlirOperationClone(copy), true, &repaired);
  if (ok && repaired.sqnr > best->sqnr &&
      repaired.bytes <= QO_MAX(best->bytes, qo_option_int(s->b->options, "max-size"))) {
    *best = repaired;
    mlirRegionTakeBody(mlirOperationGetRegion(module, 0), mlirOperationGetRegion(copy, 0));
  }
  qo_builder_destroy(outside);
  mlirOperationDestroy(copy);
  return ok;
}

static bool find_choice(search *s, MlirOperation module, outcome *out) {
  qo_builder *b = s->b;
  double goal = qo_option_float(b->options, "min-sqnr");
  qo_builder *outside = qo_builder_create(b->context);
  bool ok = qo_run_pipeline(outside, s->calibrated, qo_option_string(b->options, "calibrate"));
  qo_builder_destroy(outside);
  if (!ok) return false;
  qo_layers layers = qo_quantized_layers(b, s->calibrated);
  s->choice = qo_group_layers(b, layers);
  int64_t block_size = 0, upgrades = 0;
  for (int64_t i = 0; i < layers.count; ++i)
    block_size = QO_MAX(block_size, qo_precision_of(layers.at[i].site).block_size);
  if (!read_options(s, block_size) || !plan_upgrades(s, layers)) return false;
  if (s->limits_size ? !find_small(s, qo_option_int(b->options, "max-size"), &upgrades) ||
                           !try_choice(s, upgrades, true, out)
                     : !find_accurate(s, goal, &upgrades, out))
    return false;
  choose(s, upgrades);
  qo_apply_choice(b, &s->choice, module);
  if (!recover(s, module, out)) return false;
  return out->sqnr >= goal || !qo_option_is_set(b->options, "min-sqnr") ||
         qo_error_at(b->loc, "within max-size, a result reaches only %.1f dB", out->sqnr);
}

static bool run(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationOptions *base =
      qo_proto_option(b, "options", &qo__quantization_options__descriptor);
  if (!base) return false;
  search s = {.b = b,
              .module = module,
              .calibrated = mlirOperationClone(module),
              .reference = qo_clone_float_model(module),
              .limits_size = qo_option_is_set(b->options, "max-size")};
  outcome best = {0};
  bool ok = find_choice(&s, module, &best);
  mlirOperationDestroy(s.reference);
  mlirOperationDestroy(s.calibrated);
  if (!ok) return false;
  const char *text = qo_choice_as_options(b->arena, &s.choice, base, best.sqnr);
  const char *path = qo_option_string(b->options, "save-options");
  qo_print_report(b->context, text);
  return !*path || qo_write_output_file(b->loc, path, "the chosen options", qo_print_text, text);
}

const qo_pass_def qo_keep_sensitive_layers_pass = {
    .name = "quant-keep-sensitive-layers",
    .summary = "Choose the widths of each lifted layer, or float, for an accuracy or within a size",
    .description =
        "The search behind `min-sqnr` and `max-size` of `-quant-ptq`. It predicts the noise of "
        "each layer in each precision, as `-quant-rank-layers` does, and orders all changes by the "
        "noise that they remove for their cost. For `min-sqnr`, that is the layer's share of the "
        "bytes "
        "plus its share of the multiply-adds, which count double in 16 bits and fourfold in float. "
        "Then it quantizes and runs a few copies of the module, to find how many of those changes "
        "it needs. The figure that it prints is measured, and the `QuantizationOptions` after it "
        "make "
        "the same choice.",
    .anchor = QO_MODULE,
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(
        {"min-sqnr", QO_OPTION_FLOAT, NULL, "The goal, in dB, for each result"},
        {"max-size", QO_OPTION_INT, NULL,
         "The most bytes that the quantized module may have, as the one file that `--emit` names "
         "or else as bytecode"},
        QO_DATA_OPTIONS,
        {"weight-bits", QO_OPTION_LIST, "8", "The widths to choose from: some of 4, 8 and 16"},
        {"activation-bits", QO_OPTION_LIST, "8", "Likewise, of 8 and 16"},
        {"float-results", QO_OPTION_BOOL, "true", "Whether `quantize` lets layers give floats"},
        {"calibrate", QO_OPTION_STRING, NULL, "The passes that run once, before all trials"},
        {"quantize", QO_OPTION_STRING, NULL, "The passes that run in each trial"},
        {"recover", QO_OPTION_STRING, NULL,
         "The passes that repair layers whose weights got 4 bits"},
        {"options", QO_OPTION_STRING, NULL, "A file with QuantizationOptions to add the choice to"},
        {"options-text", QO_OPTION_STRING, NULL, "The same text, inline"},
        {"save-options", QO_OPTION_STRING, NULL, "A file to write the resulting options to"}),
    .run = run,
};
