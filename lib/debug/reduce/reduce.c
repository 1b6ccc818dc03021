// Each try is a run of quant-opt or of the user's script, so a crash or a hang costs nothing else.
#include "lib/debug/reduce/reduce.h"

#include "lib/debug/reduce/lit_test.h"
#include "lib/debug/reduce/minimize.h"
#include "lib/debug/reduce/shrink.h"
#include "lib/debug/reduce/stage.h"
#include "lib/support/file.h"
#include "quant-opt/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  qo_arena arena;
  qo_reduction job; // Its passes get fewer.
  MlirOperation module;
  qo_outcome failure;  // Of the last run that failed as the first did.
  qo_words all_passes; // While passes are being dropped.
  qo_error *error;
  bool is_broken; // A try could not be made, and `error` says why.
} reducer;

//===--- Runs ---------------------------------------------------------------------------------===//

static qo_words concat(qo_arena *arena, qo_words a, const char *const *b, int64_t b_count) {
  qo_words all = {0};
  for (int64_t i = 0; i < a.count; ++i) QO_PUSH(arena, &all, a.at[i]);
  for (int64_t i = 0; i < b_count; ++i) QO_PUSH(arena, &all, b[i]);
  return all;
}

static qo_words with_flag(qo_arena *arena, qo_words flags, const char *flag) {
  return concat(arena, flags, &flag, 1);
}

static qo_words with_passes(qo_arena *arena, qo_words flags, qo_words passes) {
  if (passes.count == 0) return flags;
  const char *list = qo_str_join(arena, with_flag(arena, passes, NULL).at, ",");
  return with_flag(arena, flags,
                   qo_arena_printf(arena, "--pass-pipeline=builtin.module(%s)", list));
}

static bool write_input(reducer *r, MlirOperation module) {
  FILE *file = fopen(r->job.input, "we");
  if (!file) return qo_fail_with_errno(r->error, "write", r->job.input);
  qo_print_whole_module(file, module);
  bool is_written = !ferror(file);
  return (fclose(file) == 0 && is_written) || qo_fail_with_errno(r->error, "write", r->job.input);
}

static bool run(reducer *r, MlirOperation module, qo_words flags, qo_outcome *out_outcome) {
  qo_words command = {0};
  QO_PUSH(&r->arena, &command, r->job.script ? r->job.script : r->job.quant_opt);
  QO_PUSH(&r->arena, &command, r->job.input);
  command = concat(&r->arena, command, flags.at, flags.count);
  r->is_broken = r->is_broken || !write_input(r, module) ||
                 !qo_run_program(&r->arena, command, r->job.supervision, out_outcome, r->error);
  return !r->is_broken;
}

static bool fails_with(reducer *r, MlirOperation module, qo_words passes) {
  qo_outcome outcome;
  if (!run(r, module, with_passes(&r->arena, r->job.flags, passes), &outcome)) return false;
  if (r->job.script) return qo_has_succeeded(outcome);
  if (!qo_same_outcome(outcome, r->failure)) return false;
  r->failure = outcome;
  return true;
}

static bool module_fails(void *data, MlirOperation module) {
  reducer *r = data;
  return fails_with(r, module, r->job.passes);
}

//===--- Passes -------------------------------------------------------------------------------===//

static bool try_passes(void *data, const bool *is_kept) {
  reducer *r = data;
  qo_words passes = {0};
  for (int64_t i = 0; i < r->all_passes.count; ++i)
    if (is_kept[i]) QO_PUSH(&r->arena, &passes, r->all_passes.at[i]);
  if (!fails_with(r, r->module, passes)) return false;
  r->job.passes = passes;
  return true;
}

static bool drop_passes(reducer *r) {
  r->all_passes = r->job.passes;
  return qo_minimize(r->all_passes.count, try_passes, r);
}

// Takes over `module`, and goes on from there if `passes` fail on it.
static bool try_start(reducer *r, MlirOperation module, qo_words passes) {
  bool fails = fails_with(r, module, passes);
  mlirOperationDestroy(fails ? r->module : module);
  if (!fails) return false;
  r->module = module;
  r->job.passes = passes;
  return true;
}

// But for their options.
static bool is_same_pass(const char *a, const char *b) {
  size_t length = strcspn(a, "{)");
  return length == strcspn(b, "{)") && strncmp(a, b, length) == 0;
}

// Starts from what the first `count` passes make, if the others still fail on that.
static bool skip_passes(reducer *r, int64_t count) {
  qo_words all = r->job.passes,
           flags = with_passes(&r->arena, r->job.flags, (qo_words){all.at, count});
  qo_words rest = {all.at + count, all.count - count};
  const char *const to_file[] = {"--emit-bytecode", "-o", r->job.output};
  qo_outcome outcome;
  if (!run(r, r->module, concat(&r->arena, flags, to_file, QO_COUNT(to_file)), &outcome) ||
      !qo_has_succeeded(outcome))
    return false;
  MlirModule after = qo_module_read(qo_context(r->module), r->job.output);
  return !QO_IS_NULL(after) && try_start(r, mlirModuleGetOperation(after), rest);
}

// For a pass that runs others, as -quant-ptq does: goes on with the one that fails.
static void enter_stage(reducer *r) {
  const char *const to_file[] = {
      qo_arena_printf(&r->arena, "--mlir-pass-pipeline-crash-reproducer=%s", r->job.output),
      "--mlir-pass-pipeline-local-reproducer", "--mlir-disable-threading",
      "--mlir-print-debuginfo"};
  qo_words flags = with_passes(&r->arena, r->job.flags, r->job.passes), passes = {0};
  qo_outcome outcome;
  qo_stage stage;
  if (!run(r, r->module, concat(&r->arena, flags, to_file, QO_COUNT(to_file)), &outcome) ||
      !qo_read_stage(qo_context(r->module), r->job.output, &stage))
    return;
  QO_PUSH(&r->arena, &passes, stage.pass);
  // MLIR spells out all options, so the user's spelling of the same pass is the better one.
  if (is_same_pass(stage.pass, r->job.passes.at[0]))
    mlirModuleDestroy(stage.module);
  else
    try_start(r, mlirModuleGetOperation(stage.module), passes);
}

// Skipping comes first: without an earlier pass, the same error may have another cause. A script
// may look at what any pass has done, so none is skipped for it.
static void reduce_passes(reducer *r) {
  for (int64_t count = r->job.passes.count / 2; count > 0 && !r->job.script;)
    if (count >= r->job.passes.count || !skip_passes(r, count)) count /= 2;
  drop_passes(r);
  if (r->job.passes.count == 1 && !r->job.script && r->failure.ending != QO_TIMED_OUT)
    enter_stage(r);
}

//===--- The job ------------------------------------------------------------------------------===//

static bool has_flag(qo_words flags, const char *name) {
  for (int64_t i = 0; i < flags.count; ++i)
    if (qo_str_starts_with(flags.at[i] + strspn(flags.at[i], "-"), name)) return true;
  return false;
}

static bool is_verifying(const reducer *r) {
  return has_flag(r->job.flags, "verify-numerics") || has_flag(r->job.flags, "fuzz-pass");
}

// The verifier is asked for a reproducer right away. It has the inputs that fail, and runs the same
// shrinker within its process.
static bool run_first(reducer *r) {
  qo_words flags = with_passes(&r->arena, r->job.flags, r->job.passes);
  if (is_verifying(r) && !r->job.script)
    flags = with_flag(&r->arena, flags,
                      qo_arena_printf(&r->arena, "--numerics-reproducer=%s", r->job.output));
  return run(r, r->module, flags, &r->failure);
}

static bool find_failure(reducer *r) {
  if (!run_first(r)) return false;
  if (r->job.script)
    return qo_has_succeeded(r->failure) ||
           qo_fail(r->error, "'%s' must exit with 0 for the input, but it %s", r->job.script,
                   qo_describe_outcome(&r->arena, r->failure));
  if (qo_has_succeeded(r->failure) && !is_verifying(r)) {
    r->job.flags = with_flag(&r->arena, r->job.flags, "--verify-numerics");
    if (!run_first(r)) return false;
  }
  return !qo_has_succeeded(r->failure) ||
         qo_fail(r->error, "there is nothing to reduce: the passes succeed, and keep the results");
}

static bool copy_file(const char *path, FILE *out, qo_error *error) {
  qo_file_contents contents;
  bool ok = qo_file_read(path, &contents, error);
  if (ok) fwrite(contents.bytes, 1, contents.size, out);
  qo_file_release(&contents);
  return ok;
}

static void print_test(reducer *r, FILE *out) {
  qo_arena *arena = &r->arena;
  const char *command = "quant-opt %s -o /dev/null";
  const char *summary =
      qo_arena_printf(arena, "quant-opt %s", qo_describe_outcome(arena, r->failure));
  if (r->job.script) {
    char *absolute = strchr(r->job.script, '/') ? realpath(r->job.script, NULL) : NULL;
    command = qo_arena_printf(arena, "not %s %%s",
                              qo_lit_word(arena, absolute ? absolute : r->job.script));
    summary = "The script finds this interesting";
    free(absolute);
  }
  qo_print_lit_test(out, command, with_passes(arena, r->job.flags, r->job.passes), summary,
                    r->module);
}

static bool reduce(reducer *r, FILE *out) {
  static const double slowdown = 10, spare_seconds = 5;
  if (!find_failure(r)) return false;
  if (qo_is_regular_file(r->job.output)) return copy_file(r->job.output, out, r->error);
  double *max_seconds = &r->job.supervision.max_seconds;
  *max_seconds = QO_MIN(*max_seconds, slowdown * r->failure.seconds + spare_seconds);
  reduce_passes(r);
  do {
    MlirOperation small = qo_shrink_module(r->module, &(qo_failure){module_fails, r});
    mlirOperationDestroy(r->module);
    r->module = small;
  } while (r->job.passes.count > 1 && drop_passes(r));
  if (!r->is_broken) print_test(r, out);
  return !r->is_broken;
}

bool qo_run_reduction(qo_reduction job, MlirOperation module, FILE *out, qo_error *error) {
  reducer r = {.job = job, .module = mlirOperationClone(module), .error = error};
  bool ok = reduce(&r, out);
  mlirOperationDestroy(r.module);
  qo_arena_clear(&r.arena);
  return ok;
}
