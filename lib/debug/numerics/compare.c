// Runs two versions of a function on the same samples, and judges their results.
#include "lib/debug/numerics/check.h"

#include "lib/debug/numerics/samples.h"
#include "lib/debug/numerics/tolerance.h"
#include "lib/debug/numerics/trace.h"
#include "lib/exec/attributes.h"
#include "lib/exec/steering.h"
#include "lib/ir/limits.h"
#include "lib/quant/metrics.h"
#include "lib/support/printable.h"
#include "lib/tensor/dtype.h"

#include <inttypes.h>
#include <math.h>

// How many made-up samples a function gets: the least number, and more until that much work is
// done. Work is counted in the elements that ops give.
typedef struct {
  qo_recipe first;
  int64_t least_samples, work;
  int64_t most_from_files;
} effort;
static const effort function_effort = {QO_UNIT_VALUES, 3, 1 << 23, INT64_MAX};
static const effort calibration_effort = {QO_UNIT_VALUES, 1, 0, 16};
enum {
  WORK_PER_OP = 64,
  MOST_EXCERPT_WORK = 1 << 22,
  LEAST_EXCERPT_WORK = 1 << 18,
  MOST_FRUITLESS_WORK = 1 << 25
};

typedef struct {
  MlirOperation func;
  qo_types input_types, result_types;
  qo_executor *executor;
  qo_error error;
  qo_tensors arguments, results; // Of the present sample.
} version;

typedef struct {
  qo_arena arena;
  qo_workspace *ws;
  qo_promise promise;
  version before, after;
  effort effort;
  int64_t work;
  qo_sample sample; // The present one.
  qo_recipe recipe;
  bool skips_not_finite; // Elements that were NaN or infinite may be anything now.
  qo_finding finding;
  qo_finding doubt;       // The first difference that only NaN or infinity shows.
  const char *obstacle;   // Why the first sample that shows nothing does not.
  int64_t compared_count; // Of samples.
  bool is_out_of_step;    // One version has had a run that the other has not, or has failed in one.
  // Under QO_LOSSY: for each result, and the sample with the lowest SQNR.
  qo_metrics *metrics;
  qo_sample worst_sample;
  double worst_sqnr;
} comparison;

// These two return false: there is nothing more to find.
static bool conclude(comparison *c, qo_verdict verdict, MlirLocation loc, const char *reason) {
  c->finding.verdict = verdict;
  c->finding.loc = loc;
  c->finding.reason =
      qo_intern(qo_context(c->before.func), qo_ref(qo_printable(&c->arena, reason)));
  return false;
}

static bool give_up(comparison *c, const char *reason) {
  return conclude(c, QO_UNCHECKED, qo_loc(c->before.func), reason);
}

// Returns true: other samples may do.
static bool skip_sample(comparison *c, const char *when, const char *reason) {
  if (!c->obstacle) c->obstacle = qo_arena_printf(&c->arena, "%s%s", when, reason);
  return true;
}

//===--- Values on both sides of a change of type ---------------------------------------------===//

// Between a quantized type and an integer one the stored values count, and else the real ones.
static bool keeps_storage(MlirType a, MlirType b) {
  return QO_SAME(qo_element_type(a), qo_element_type(b)) ||
         (!qo_is_float(a) && !qo_is_float(b) && qo_is_quantized(a) != qo_is_quantized(b));
}

static qo_tensor *adapt(qo_workspace *ws, qo_tensor *x, MlirType from, MlirType to) {
  qo_dtype dtype;
  if (!qo_dtype_of(to, &dtype)) return x;
  if (keeps_storage(from, to)) return qo_convert(ws, x, dtype);
  return qo_stored_values(ws, qo_real_values(ws, x, from), to);
}

typedef struct {
  qo_tensor *before, *after;
} pair;

static pair result_pair(comparison *c, int64_t index) {
  MlirType from = c->before.result_types.at[index], to = c->after.result_types.at[index];
  pair p = {c->before.results.at[index], c->after.results.at[index]};
  if (qo_is_quantized(from) != qo_is_quantized(to) && keeps_storage(from, to)) return p;
  qo_tensor *before = qo_compute(c->ws, qo_real_values(c->ws, p.before, from));
  qo_tensor *after = qo_compute(c->ws, qo_real_values(c->ws, p.after, to));
  return before && after ? (pair){before, after} : p;
}

//===--- Equal up to float rounding -----------------------------------------------------------===//

static const char *describe(comparison *c, pair p) {
  if (c->skips_not_finite && qo_dtype_is_float(p.before->dtype) &&
      p.before->dtype == p.after->dtype && qo_dims_equal(p.before->shape, p.after->shape))
    p.after = qo_select(c->ws, qo_unary(c->ws, QO_IS_FINITE, p.before), p.after, p.before);
  if (p.before->dtype != QO_TUPLE && p.after->dtype != QO_TUPLE)
    return qo_describe_difference(&c->arena, p.before, p.after);
  if (p.before->dtype != p.after->dtype || qo_tuple_size(p.before) != qo_tuple_size(p.after))
    return "has another structure now";
  const char *difference = NULL;
  for (int64_t i = 0; !difference && i < qo_tuple_size(p.before); ++i)
    difference = describe(
        c, (pair){qo_tuple_element(c->ws, p.before, i), qo_tuple_element(c->ws, p.after, i)});
  return difference;
}

// -1 if all agree.
static int64_t first_wrong_result(comparison *c) {
  for (int64_t i = 0; i < c->before.results.count; ++i)
    if (describe(c, result_pair(c, i))) return i;
  return -1;
}

static void name_divergence(comparison *c, const qo_trace *before, const qo_trace *after,
                            int64_t result) {
  qo_arena *arena = &c->arena;
  qo_divergence first = qo_find_divergence(arena, before, after, c->after.results.at[result]);
  if (!first.before)
    first = (qo_divergence){qo_map_get(&before->origins, c->before.results.at[result]),
                            describe(c, result_pair(c, result))};
  MlirLocation loc = qo_loc(first.before ? first.before->op : c->before.func);
  const char *layer = qo_loc_name(loc);
  const char *value = first.before
                          ? qo_arena_printf(arena, "that of '%s'", qo_name(first.before->op))
                          : qo_arena_printf(arena, "result %" PRId64, result);
  if (layer) value = qo_arena_printf(arena, "%s in the layer '%s'", value, layer);
  conclude(c, QO_DIFFERS, loc,
           qo_arena_printf(arena, "the first value to diverge is %s, which %s", value,
                           first.difference));
}

// Runs both versions again, one steered along the other. Names what differs if `after` follows.
static bool follows(comparison *c, version *guide, version *follower, const qo_gauge *gauge) {
  qo_trace first = {.ws = c->ws}, second = {.ws = c->ws, .gauge = gauge};
  bool has_run =
      qo_trace_run(&first, NULL, guide->executor, guide->arguments, &guide->results) &&
      qo_trace_run(&second, &first, follower->executor, follower->arguments, &follower->results);
  int64_t wrong = has_run ? first_wrong_result(c) : -1;
  if (wrong >= 0 && follower == &c->after && !gauge) name_divergence(c, &first, &second, wrong);
  qo_trace_release(&second);
  qo_trace_release(&first);
  return has_run && wrong < 0;
}

// A rounding that the pass has folded away is left only in the old version, which must follow.
static bool agree_when_steered(comparison *c, const qo_gauge *gauge) {
  return follows(c, &c->before, &c->after, gauge) || follows(c, &c->after, &c->before, gauge);
}

static bool agree_up_to_rounding(comparison *c, qo_gauge *gauge) {
  if (agree_when_steered(c, NULL)) return true;
  // Terms of a made-up sample cancel by design, as when small values meet an offset.
  double least = c->recipe == QO_UNIT_VALUES ? 0 : 1;
  qo_gauge_run(gauge, c->before.executor, c->before.arguments, c->before.input_types, least);
  qo_gauge_run(gauge, c->after.executor, c->after.arguments, c->after.input_types, least);
  return agree_when_steered(c, gauge);
}

static bool has_only_finite_results(comparison *c) {
  for (int64_t i = 0; i < c->before.results.count; ++i) {
    qo_tensor *x = c->before.results.at[i];
    for (int64_t k = 0; qo_dtype_is_float(x->dtype) && k < x->count; ++k)
      if (!isfinite(qo_tensor_double(x, k))) return false;
  }
  return true;
}

static bool agree_where_finite(comparison *c, const qo_gauge *gauge) {
  if (has_only_finite_results(c)) return false;
  c->skips_not_finite = true;
  bool agree = agree_when_steered(c, gauge);
  c->skips_not_finite = false;
  return agree;
}

// An overflow on the way, as of exp(x) in a softmax, may leave results that are finite and wrong.
// Ordinary inputs have no such excuse.
static bool has_overflowed(comparison *c) {
  if (c->recipe == QO_UNIT_VALUES) return false;
  c->is_out_of_step = true;
  qo_trace trace = {.ws = c->ws};
  qo_tensors results;
  bool overflows = qo_trace_run(&trace, NULL, c->before.executor, c->before.arguments, &results) &&
                   qo_trace_overflows(&trace);
  qo_trace_release(&trace);
  return overflows;
}

// Returns true: another sample may show a difference for finite values.
static bool keep_as_doubt(comparison *c) {
  if (c->doubt.verdict == QO_AGREES) c->doubt = c->finding;
  c->doubt.verdict = QO_DIFFERS_IF_NOT_FINITE;
  c->finding = (qo_finding){QO_AGREES};
  return true;
}

static bool holds_a_number(qo_tensor *x) {
  if (x->dtype == QO_TUPLE) return qo_tuple_size(x) > 0;
  for (int64_t i = 0; i < x->count; ++i)
    if (!isnan(qo_tensor_double(x, i))) return true;
  return false;
}

static bool judge_equality(comparison *c) {
  int64_t wrong = first_wrong_result(c);
  if (wrong < 0) return true;
  conclude(c, QO_DIFFERS, qo_loc(c->before.func),
           qo_arena_printf(&c->arena, "result %" PRId64 " %s", wrong,
                           describe(c, result_pair(c, wrong))));
  qo_gauge gauge = {c->ws, &c->arena};
  if (!agree_up_to_rounding(c, &gauge))
    return (c->recipe == QO_NOT_FINITE_VALUES || agree_where_finite(c, &gauge) ||
            has_overflowed(c)) &&
           keep_as_doubt(c);
  c->finding = (qo_finding){QO_AGREES};
  return true;
}

//===--- Lossy --------------------------------------------------------------------------------===//

// Each part of a complex number counts as an element.
static qo_tensor *as_floats(qo_workspace *ws, qo_tensor *x) {
  if (qo_dtype_is_complex(x->dtype)) x = qo_bitcast(ws, x, qo_dtype_of_parts(x->dtype));
  return qo_compute(ws, qo_convert(ws, x, QO_F32));
}

static bool measure_loss(comparison *c) {
  for (int64_t i = 0; i < c->before.results.count; ++i) {
    pair p = result_pair(c, i);
    if (p.before->dtype == QO_TUPLE || p.after->dtype == QO_TUPLE) continue;
    if (!qo_dims_equal(p.before->shape, p.after->shape) ||
        qo_dtype_is_complex(p.before->dtype) != qo_dtype_is_complex(p.after->dtype))
      return conclude(c, QO_DIFFERS, qo_loc(c->before.func),
                      qo_arena_printf(&c->arena, "result %" PRId64 " was a %s and is now a %s", i,
                                      qo_tensor_format_type(p.before).text,
                                      qo_tensor_format_type(p.after).text));
    qo_tensor *before = as_floats(c->ws, p.before);
    qo_tensor *after = as_floats(c->ws, p.after);
    if (!before || !after) return give_up(c, qo_workspace_error(c->ws));
    qo_metrics metrics = {0};
    qo_metrics_add(&metrics, qo_tensor_data(before), qo_tensor_data(after), before->count);
    qo_metrics_merge(&c->metrics[i], &metrics);
    if (qo_metrics_sqnr(&metrics) >= c->worst_sqnr) continue;
    c->worst_sqnr = qo_metrics_sqnr(&metrics);
    c->worst_sample = c->sample;
  }
  return true;
}

// By the worst result, so that a large one does not hide the loss in another.
static bool judge_loss(comparison *c) {
  c->finding.sqnr = INFINITY;
  for (int64_t i = 0; i < c->before.result_types.count; ++i)
    c->finding.sqnr = fmin(c->finding.sqnr, qo_metrics_sqnr(&c->metrics[i]));
  const qo_options *flags = qo_flags(qo_context(c->before.func));
  double least = qo_option_float(flags, "numerics-min-sqnr");
  if (!qo_option_is_set(flags, "numerics-min-sqnr") || c->finding.sqnr >= least) return true;
  return conclude(c, QO_DIFFERS, qo_loc(c->before.func),
                  qo_arena_printf(&c->arena,
                                  "their SQNR is %.1f dB, but --numerics-min-sqnr asks for %g",
                                  c->finding.sqnr, least));
}

//===--- Running ------------------------------------------------------------------------------===//

static bool count_work(void *user, MlirOperation op QO_UNUSED, qo_tensors operands QO_UNUSED,
                       qo_tensors results) {
  comparison *c = user;
  c->work += WORK_PER_OP;
  for (int64_t i = 0; i < results.count; ++i) c->work += results.at[i]->count;
  return true;
}

static bool prepare(comparison *c, version *v, const char *when) {
  qo_exec_options options = {.observer = count_work, .user = c, .out_error = &v->error};
  qo_executor_destroy(v->executor);
  v->executor = qo_executor_create(c->ws, v->func, &options);
  return v->executor || give_up(c, qo_arena_printf(&c->arena, "%s%s", when, v->error.message));
}

// Variables and the state of a recurrent op last from run to run, so both versions start anew.
static bool start(comparison *c) {
  c->is_out_of_step = false;
  return prepare(c, &c->before, "before the pass, ") && prepare(c, &c->after, "after the pass, ");
}

// A loop is work even if its body computes nothing.
static bool run(comparison *c, version *v) {
  bool ok = qo_executor_run(v->executor, v->arguments, &v->results);
  c->work += WORK_PER_OP * qo_executor_iterations(v->executor);
  c->is_out_of_step |= !ok;
  return ok;
}

static bool judge_failure(comparison *c, const qo_samples *samples) {
  // A check op may rightly fail after a lossy pass, and an op that clamps its indices may give way
  // to one that refuses them. Only the least one is sure to be in range.
  if (c->promise == QO_LOSSY || (samples->has_indices && c->recipe != QO_ZERO_VALUES))
    return skip_sample(c, "after the pass, ", c->after.error.message);
  conclude(c, QO_DIFFERS, qo_loc(c->before.func),
           qo_arena_printf(&c->arena, "it ran before, but now %s", c->after.error.message));
  return c->recipe == QO_NOT_FINITE_VALUES && keep_as_doubt(c);
}

static bool compare_sample(comparison *c, const qo_samples *samples) {
  if (c->is_out_of_step && !start(c)) return false;
  qo_error error;
  if (!qo_samples_read(c->ws, &c->arena, samples, c->sample, &c->before.arguments, &error))
    return give_up(c, error.message);
  if (!run(c, &c->before)) {
    if (!samples->has_dynamic_sizes || c->sample.has_least_size)
      return skip_sample(c, "before the pass, ", c->before.error.message);
    c->sample.has_least_size = true;
    return compare_sample(c, samples);
  }
  int64_t count = c->before.arguments.count;
  qo_tensor **adapted = QO_NEW(&c->arena, qo_tensor *, count);
  for (int64_t i = 0; i < count; ++i)
    adapted[i] = adapt(c->ws, c->before.arguments.at[i], c->before.input_types.at[i],
                       c->after.input_types.at[i]);
  c->after.arguments = (qo_tensors){adapted, count};
  if (!run(c, &c->after)) return judge_failure(c, samples);

  bool is_telling = false;
  for (int64_t i = 0; i < c->before.results.count; ++i)
    is_telling |= holds_a_number(c->before.results.at[i]);
  c->compared_count += is_telling;
  if (!is_telling) skip_sample(c, "", "its results hold no numbers to compare");
  return c->promise == QO_LOSSY ? measure_loss(c) : judge_equality(c);
}

static MlirAttribute sample_attr(comparison *c, const qo_samples *samples, qo_sample sample) {
  MlirContext context = qo_context(c->before.func);
  qo_tensors arguments;
  qo_error error;
  if (!qo_samples_read(c->ws, &c->arena, samples, sample, &arguments, &error))
    return (MlirAttribute){0};
  MlirAttribute *inputs = QO_NEW(&c->arena, MlirAttribute, arguments.count);
  for (int64_t i = 0; i < arguments.count; ++i) {
    inputs[i] = qo_tensor_attr(context, arguments.at[i]);
    if (QO_IS_NULL(inputs[i])) return inputs[i];
  }
  return qo_array_attr(context, inputs, arguments.count);
}

static bool wants_sample(const comparison *c, const qo_samples *samples, int64_t done) {
  if (done == samples->count) return false;
  if (done == 0) return true;
  if (samples->file_count) return done < c->effort.most_from_files;
  // Under a lossy pass, larger values would only measure clipping.
  if (c->promise == QO_LOSSY) return false;
  // As when a loop never ends.
  if (c->compared_count == 0 && c->work > MOST_FRUITLESS_WORK) return false;
  return done < c->effort.least_samples || c->work < c->effort.work ||
         (c->compared_count == 0 && done < QO_RECIPE_COUNT);
}

static void compare_samples(comparison *c, qo_samples *samples) {
  samples->rewritten = c->after.func;
  qo_samples_aim_at(samples, c->before.func);
  qo_samples_aim_at(samples, c->after.func);
  qo_samples_fit_sizes(samples, c->ws, c->before.executor);
  c->is_out_of_step = samples->has_dynamic_sizes;
  bool goes_on = true;
  for (int64_t i = 0; goes_on && wants_sample(c, samples, i); ++i) {
    c->sample = (qo_sample){(c->effort.first + i) % samples->count};
    c->recipe = qo_sample_recipe(samples, c->sample);
    qo_scope scope = qo_scope_begin(c->ws);
    if (c->recipe != QO_NOT_FINITE_VALUES || c->doubt.verdict == QO_AGREES)
      goes_on = compare_sample(c, samples);
    qo_scope_end(c->ws, scope);
    if (!goes_on) c->worst_sample = c->sample;
  }
  if (goes_on && c->doubt.verdict != QO_AGREES)
    c->finding = c->doubt;
  else if (goes_on && c->compared_count == 0)
    give_up(c, c->obstacle);
  else if (goes_on && c->promise == QO_LOSSY)
    judge_loss(c);
  if (c->finding.verdict == QO_DIFFERS)
    c->finding.inputs = sample_attr(c, samples, c->worst_sample);
}

static bool signatures_correspond(const comparison *c) {
  if (c->before.input_types.count != c->after.input_types.count ||
      c->before.result_types.count != c->after.result_types.count)
    return false;
  for (int64_t i = 0; i < c->before.input_types.count; ++i)
    if (!qo_shapes_compatible(c->before.input_types.at[i], c->after.input_types.at[i]))
      return false;
  return true;
}

static void compare(comparison *c, const char *const *paths) {
  if (!signatures_correspond(c)) {
    give_up(c, "the pass changed its signature");
    return;
  }
  if (!start(c)) return;
  // Of several functions, those that the files do not fit get random inputs.
  qo_samples samples;
  qo_error error;
  if (qo_samples_open(c->before.func, paths, &samples, &error) ||
      qo_samples_open(c->before.func, NULL, &samples, &error))
    compare_samples(c, &samples);
  else
    give_up(c, error.message);
  qo_samples_close(&samples);
}

static void set_function(qo_arena *arena, version *v, MlirOperation func) {
  v->func = func;
  v->input_types = qo_function_inputs(arena, qo_func_type(func));
  v->result_types = qo_function_results(arena, qo_func_type(func));
}

static qo_finding compare_with(effort how, MlirOperation before, MlirOperation after,
                               qo_promise promise, const char *const *paths) {
  comparison c = {.ws = qo_limited_workspace(qo_context(before)),
                  .promise = promise,
                  .effort = how,
                  .worst_sqnr = INFINITY};
  qo_workspace_set_threads(c.ws, mlirContextGetNumThreads(qo_context(before)));
  set_function(&c.arena, &c.before, before);
  set_function(&c.arena, &c.after, after);
  c.metrics = QO_NEW(&c.arena, qo_metrics, c.before.result_types.count);
  compare(&c, paths);
  qo_executor_destroy(c.after.executor);
  qo_executor_destroy(c.before.executor);
  qo_workspace_destroy(c.ws);
  qo_arena_clear(&c.arena);
  return c.finding;
}

qo_finding qo_compare_functions(MlirOperation before, MlirOperation after, qo_promise promise,
                                const char *const *paths) {
  return compare_with(function_effort, before, after, promise, paths);
}

qo_finding qo_compare_on_calibration(MlirOperation before, MlirOperation after,
                                     const char *const *paths) {
  return compare_with(calibration_effort, before, after, QO_LOSSY, paths);
}

qo_finding qo_compare_excerpts(MlirOperation before, MlirOperation after, int64_t earlier_count) {
  effort how = {QO_BOUND_VALUES, 1,
                QO_MAX(MOST_EXCERPT_WORK / (1 + earlier_count), LEAST_EXCERPT_WORK)};
  return compare_with(how, before, after, QO_KEEPS_RESULTS, NULL);
}
