#include "lib/debug/fuzz/fuzz.h"

#include "lib/debug/fuzz/mutate.h"
#include "lib/debug/fuzz/trial.h"
#include "lib/debug/numerics/check.h"
#include "lib/debug/reduce/lit_test.h"
#include "lib/ir/files.h"

#include <inttypes.h>

enum { MAX_MUTATIONS = 8, MAX_MUTATIONS_AT_ONCE = 3, ATTEMPTS_PER_MUTANT = 30 };

const qo_option_def qo_fuzz_flags[] = {
    {"fuzz-pass", QO_OPTION_COUNT,
     .help = "First run the passes under the verifier on that many mutants of the input"},
    {0},
};

bool qo_check_fuzz_flags(const qo_options *flags, qo_error *error) {
  return !qo_option_is_set(flags, "fuzz-pass") || !qo_option_is_set(flags, "numerics-input") ||
         qo_fail(error,
                 "--fuzz-pass changes the arguments, so --numerics-input would not fit them");
}

// How to make a mutant: one function of the seed, and the seeds of its mutations.
typedef struct {
  int64_t function, count;
  uint64_t mutations[MAX_MUTATIONS];
} lineage;

// What the child leaves for its parent.
typedef struct {
  lineage current;
  int64_t mutant_count, refused_count;
  qo_census census;
} progress;

typedef struct {
  qo_arena arena;
  const qo_fuzz_job *job;
  const qo_options *flags;
  qo_ops functions;
  progress *progress;
  qo_outcome failure;
} fuzzer;

//===--- Mutants ------------------------------------------------------------------------------===//

// A module with that function and what it needs, without given inputs. The caller destroys it.
static MlirOperation isolate(const fuzzer *f, MlirOperation func) {
  MlirOperation seed = f->job->seed, module = qo_empty_copy(seed);
  qo_builder *b = qo_builder_create(qo_context(seed));
  qo_ops needed = qo_dependencies(b->arena, qo_builder_symbols(b), seed, func);
  qo_insert_at_end(b, qo_block(module, 0));
  MlirOperation copy = qo_clone(b, func, NULL);
  qo_set_public(b, copy, true);
  for (int64_t i = 0; i < mlirBlockGetNumArguments(qo_block(copy, 0)); ++i)
    qo_set_argument_attr(b, copy, i, QO_INPUT_ATTR, (MlirAttribute){0});
  for (int64_t i = 0; i < needed.count; ++i) qo_clone(b, needed.at[i], NULL);
  qo_builder_destroy(b);
  return module;
}

// Null if it is invalid, or a mutation had no effect. The caller destroys it.
static MlirOperation make_mutant(const fuzzer *f, const lineage *l) {
  MlirOperation module = isolate(f, f->functions.at[l->function]);
  bool ok = true;
  for (int64_t i = 0; ok && i < l->count; ++i) ok = qo_mutate(module, l->mutations[i]);
  if (ok && qo_verifies_quietly(module)) return module;
  mlirOperationDestroy(module);
  return (MlirOperation){0};
}

static lineage descend(lineage l, uint64_t *state) {
  int64_t more = 1 + qo_random_below(state, 2) * qo_random_below(state, MAX_MUTATIONS_AT_ONCE);
  if (l.count + more > MAX_MUTATIONS) l.count = 0;
  while (more--) l.mutations[l.count++] = qo_random_bits(state);
  return l;
}

static bool try_lineage(fuzzer *f, qo_trial *trial, lineage l) {
  MlirOperation module = make_mutant(f, &l);
  if (QO_IS_NULL(module)) return false;
  progress *p = f->progress;
  p->current = l;
  p->mutant_count += l.count > 0;
  if (!qo_trial_run(trial, module, &p->census)) p->refused_count += l.count > 0;
  mlirOperationDestroy(module);
  return true;
}

// A mutant that gets a pattern somewhere new has mutants of its own.
static void explore(qo_trial *trial, void *data) {
  fuzzer *f = data;
  QO_LIST(lineage) parents = {0};
  for (int64_t i = 0; i < f->functions.count; ++i)
    if (try_lineage(f, trial, (lineage){i})) QO_PUSH(&f->arena, &parents, (lineage){i});
  uint64_t state = (uint64_t)qo_option_int(f->flags, "numerics-seed");
  int64_t wanted = qo_option_int(f->flags, "fuzz-pass");
  for (int64_t attempt = 0; parents.count && f->progress->mutant_count < wanted &&
                            attempt / ATTEMPTS_PER_MUTANT < wanted;
       ++attempt) {
    lineage l = descend(parents.at[qo_random_below(&state, parents.count)], &state);
    int64_t discoveries = f->progress->census.discoveries;
    if (try_lineage(f, trial, l) && f->progress->census.discoveries > discoveries)
      QO_PUSH(&f->arena, &parents, l);
  }
}

//===--- A failure ----------------------------------------------------------------------------===//

static void run_once(qo_trial *trial, void *module) {
  qo_trial_run(trial, *(MlirOperation *)module, NULL);
}

static bool fails_alike(fuzzer *f, MlirOperation module, bool shows_errors) {
  qo_outcome outcome;
  qo_error error;
  return qo_run_trials(&f->arena, (qo_trial_plan){f->job, run_once, &module, shows_errors},
                       &outcome, &error) &&
         qo_same_outcome(outcome, f->failure);
}

static bool still_fails(void *data, MlirOperation module) {
  return fails_alike(data, module, false);
}

static bool write_reproducer(fuzzer *f, MlirOperation module, const char *path, qo_error *error) {
  qo_words flags = qo_plugin_flags(&f->arena);
  for (int64_t i = 0; i < f->job->flags.count; ++i) QO_PUSH(&f->arena, &flags, f->job->flags.at[i]);
  const char *summary =
      *f->failure.message
          ? f->failure.message
          : qo_arena_printf(&f->arena, "quant-opt %s", qo_describe_outcome(&f->arena, f->failure));
  qo_run_files *files = qo_run_files_begin(qo_context_files(qo_context(module)));
  qo_output *output = qo_output_open(files, path, "the reproducer", error);
  if (output)
    qo_print_lit_test(qo_output_stream(output), "quant-opt %s --verify-numerics -o /dev/null",
                      flags, summary, module);
  bool ok = output && qo_output_publish(output, error);
  qo_run_files_end(files);
  return ok;
}

static bool report_failure(fuzzer *f) {
  MlirLocation nowhere = mlirLocationUnknownGet(qo_context(f->job->seed));
  MlirOperation mutant = make_mutant(f, &f->progress->current);
  if (QO_IS_NULL(mutant)) return qo_error_at(nowhere, "--fuzz-pass could not make a mutant");
  // Each try of a case that hangs would take the whole time.
  bool can_repeat = f->failure.ending != QO_TIMED_OUT && still_fails(f, mutant);
  MlirOperation small = can_repeat ? qo_shrink_module(mutant, &(qo_failure){still_fails, f})
                                   : mlirOperationClone(mutant);
  if (can_repeat) fails_alike(f, small, true);
  const char *path = qo_option_string(f->flags, "numerics-reproducer");
  const char *subject = f->progress->current.count ? qo_arena_printf(&f->arena, "mutant %" PRId64,
                                                                     f->progress->mutant_count)
                                                   : "the input itself";
  qo_error error;
  if (write_reproducer(f, small, *path ? path : "-", &error))
    qo_error_at(nowhere, "%s %s; wrote a reproducer to %s", subject,
                qo_describe_outcome(&f->arena, f->failure),
                *path ? qo_arena_printf(&f->arena, "'%s'", path) : "standard output");
  else
    qo_error_at(nowhere, "%s", error.message);
  mlirOperationDestroy(small);
  mlirOperationDestroy(mutant);
  return false;
}

//===--- The run ------------------------------------------------------------------------------===//

static bool fuzz(fuzzer *f) {
  MlirLocation loc = qo_loc(f->job->seed);
  f->functions = qo_checked_functions(&f->arena, f->job->seed);
  if (f->functions.count == 0) {
    qo_diagnose(MlirDiagnosticWarning, loc, "--fuzz-pass finds no public function to mutate");
    return !qo_option_bool(f->flags, "numerics-strict");
  }
  qo_error error = {"cannot get memory for --fuzz-pass"};
  if (!f->progress ||
      !qo_run_trials(&f->arena, (qo_trial_plan){f->job, explore, f}, &f->failure, &error))
    return qo_error_at(loc, "%s", error.message);
  fprintf(stderr, "%" PRId64 " mutants tried, of which the passes refused %" PRId64 "\n",
          f->progress->mutant_count, f->progress->refused_count);
  qo_census_print(&f->progress->census, stderr);
  return qo_has_succeeded(f->failure) || report_failure(f);
}

bool qo_fuzz(const qo_fuzz_job *job) {
  if (!qo_check_numerics_setup(job->seed)) return false;
  fuzzer f = {.job = job,
              .flags = qo_flags(qo_context(job->seed)),
              .progress = qo_shared_memory_create(sizeof(progress))};
  bool ok = fuzz(&f);
  qo_shared_memory_destroy(f.progress, sizeof(progress));
  qo_arena_clear(&f.arena);
  return ok;
}
