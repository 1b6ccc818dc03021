// Holds one pass to its promise, and says what came of it.
#include "lib/debug/numerics/check.h"

#include "lib/debug/numerics/samples.h"
#include "lib/ir/limits.h"
#include "lib/support/printable.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const qo_option_def qo_numerics_flags[] = {
    {"verify-numerics", QO_OPTION_BOOL,
     .help = "Execute the module before and after each pass, and fail if its results change"},
    {"numerics-input", QO_OPTION_LIST,
     .help = "The next argument or its samples: a .npy file, a folder of them, or a .npz"},
    {"numerics-entry", QO_OPTION_STRING,
     .help = "The function to check (default: a public @main, else every public one)"},
    {"numerics-seed", QO_OPTION_INT, .help = "The seed of the inputs that have no file"},
    {"numerics-min-sqnr", QO_OPTION_FLOAT,
     .help = "Fail if a lossy pass leaves the results with fewer dB than this"},
    {"numerics-strict", QO_OPTION_BOOL,
     .help = "Fail on any warning of the verifier, and on any rewrite that it cannot check"},
    {"numerics-reproducer", QO_OPTION_STRING,
     .help = "Shrink a module that fails the check, and write it to this file as a lit test"},
    {0},
};

bool qo_check_numerics_flags(const qo_options *flags, qo_error *error) {
  if (qo_option_bool(flags, "verify-numerics")) return true;
  for (const qo_option_def *flag = qo_numerics_flags + 1; flag->name; ++flag)
    if (qo_option_is_set(flags, flag->name))
      return qo_fail(error, "--%s has no effect without --verify-numerics", flag->name);
  return true;
}

static const char *const *input_paths(MlirOperation op) {
  return qo_option_list(qo_flags(qo_context(op)), "numerics-input");
}

// NULL unless the user chose one.
static const char *chosen_entry(MlirOperation op) {
  const char *name = qo_option_string(qo_flags(qo_context(op)), "numerics-entry");
  return *name ? name + (*name == '@') : NULL;
}

static bool is_public_function(MlirOperation op) {
  return qo_is(op, "func.func") && qo_is_public(op) && !QO_IS_NULL(qo_block(op, 0));
}

// Null for a private @main beside public functions: it is their helper.
static MlirOperation default_entry(MlirOperation module) {
  MlirOperation entry = qo_find_function(module, "main");
  if (QO_IS_NULL(entry) || qo_is_public(entry)) return entry;
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (is_public_function(op)) return (MlirOperation){0};
  }
  return entry;
}

// A @main without results, as in a test, has nothing to compare, and stands for no other function.
qo_ops qo_checked_functions(qo_arena *arena, MlirOperation module) {
  QO_LIST(MlirOperation) funcs = {0};
  if (!qo_is(module, "builtin.module")) return (qo_ops){0};
  MlirOperation entry =
      chosen_entry(module) ? qo_find_function(module, chosen_entry(module)) : default_entry(module);
  bool is_alone = chosen_entry(module) ||
                  (!QO_IS_NULL(entry) && mlirFunctionTypeGetNumResults(qo_func_type(entry)) > 0);
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (QO_SAME(op, entry) || (!is_alone && is_public_function(op))) QO_PUSH(arena, &funcs, op);
  }
  return (qo_ops){funcs.at, funcs.count};
}

//===--- Before the first pass ----------------------------------------------------------------===//

static bool inputs_fit(MlirOperation func, qo_error *error) {
  qo_samples samples;
  bool ok = qo_samples_open(func, input_paths(func), &samples, error);
  qo_workspace *ws = qo_limited_workspace(qo_context(func));
  qo_scope scope = qo_scope_begin(ws);
  qo_arena arena = {0};
  qo_tensors arguments;
  for (int64_t i = 0; ok && i < samples.count; ++i) {
    ok = qo_samples_read(ws, &arena, &samples, (qo_sample){i}, &arguments, error);
    qo_scope_end(ws, scope);
  }
  qo_arena_clear(&arena);
  qo_workspace_destroy(ws);
  qo_samples_close(&samples);
  return ok;
}

bool qo_check_numerics_setup(MlirOperation module) {
  if (chosen_entry(module) && QO_IS_NULL(qo_find_entry(module, chosen_entry(module)))) return false;
  if (!*input_paths(module)) return true;
  qo_arena arena = {0};
  qo_ops funcs = qo_checked_functions(&arena, module);
  qo_error error = {"the module has no public function"};
  bool fits = false;
  for (int64_t i = funcs.count - 1; !fits && i >= 0; --i) fits = inputs_fit(funcs.at[i], &error);
  if (!fits)
    qo_error_at(qo_loc(funcs.count ? funcs.at[0] : module), "--numerics-input: %s", error.message);
  qo_arena_clear(&arena);
  return fits;
}

//===--- A difference -------------------------------------------------------------------------===//

static void embed_inputs(MlirOperation func, MlirAttribute inputs) {
  qo_builder *b = qo_builder_create(qo_context(func));
  for (int64_t i = 0; i < qo_list_size(inputs); ++i)
    qo_set_argument_attr(b, func, i, QO_INPUT_ATTR, qo_attr_at(inputs, i));
  qo_builder_destroy(b);
}

static const char *summarize(qo_arena *arena, qo_test_case test, qo_rewrite rewrite) {
  const char *through =
      rewrite.pattern ? qo_arena_printf(arena, " through %s", qo_rewrite_text(arena, rewrite)) : "";
  return qo_arena_printf(arena, "-%s changed the results of @%s%s", test.pass->name,
                         qo_printable(arena, test.function), through);
}

static const char *reproducer_path(MlirOperation op) {
  return qo_option_string(qo_flags(qo_context(op)), "numerics-reproducer");
}

static void write_reproducer(qo_arena *arena, qo_test_case test, qo_blame blame, MlirLocation loc) {
  const char *path = reproducer_path(test.module);
  if (!*path) return;
  if (blame.finding.verdict != QO_DIFFERS) {
    qo_diagnose(MlirDiagnosticWarning, loc,
                "there is no reproducer: the pass alone does not do this again on one sample");
    return;
  }
  qo_test_case small = qo_shrink(test, blame);
  qo_error error;
  if (qo_write_reproducer(small, summarize(arena, small, blame.rewrite), path, &error))
    qo_diagnose(MlirDiagnosticRemark, loc, "wrote a reproducer to '%s'", path);
  else
    qo_error_at(loc, "%s", error.message);
  mlirOperationDestroy(small.module);
}

static void point_at(qo_rewrite rewrite, MlirLocation reported) {
  if (rewrite.pattern && !mlirLocationEqual(rewrite.loc, reported))
    qo_diagnose(MlirDiagnosticRemark, rewrite.loc, "%s was applied to this '%s'",
                rewrite.is_fold ? "the fold" : rewrite.pattern,
                mlirIdentifierStr(rewrite.root).data);
}

static bool report_difference(qo_arena *arena, qo_test_case test, qo_finding finding) {
  MlirOperation func = qo_find_function(test.module, test.function);
  embed_inputs(func, finding.inputs);
  qo_blame blame = qo_find_blame(test);
  if (blame.rewrite.pattern) finding = blame.finding;
  qo_error_at(finding.loc, "%s: %s", summarize(arena, test, blame.rewrite), finding.reason);
  point_at(blame.rewrite, finding.loc);
  write_reproducer(arena, test, blame, qo_loc(func));
  return false;
}

static bool report_wrong_rewrite(qo_arena *arena, const qo_checked_pass *pass,
                                 const qo_checked_rewrite *wrong) {
  qo_test_case test = {pass, wrong->excerpt, wrong->function};
  qo_error_at(wrong->finding.loc, "%s: with inputs of its own, %s",
              summarize(arena, test, wrong->rewrite), wrong->finding.reason);
  point_at(wrong->rewrite, wrong->finding.loc);
  if (QO_IS_NULL(test.module) || !*reproducer_path(test.module)) return false;
  MlirOperation func = qo_find_function(test.module, test.function);
  embed_inputs(func, wrong->finding.inputs);
  write_reproducer(arena, test, qo_find_blame(test), qo_loc(func));
  return false;
}

//===--- One step -----------------------------------------------------------------------------===//

typedef struct {
  qo_arena arena;
  const qo_checked_pass *pass;
  MlirOperation before, after;
  qo_symbols *symbols;
  bool is_strict;
  bool has_unchecked_function;
  qo_map is_reached; // The interned names of the checked functions and of what they call.
  // The first function that differs only for NaN or infinity.
  const char *doubtful_function;
  qo_finding doubt;
} step;

// Returns false if that is an error.
static bool warn(const step *s, MlirLocation loc, const char *message) {
  qo_diagnose(s->is_strict ? MlirDiagnosticError : MlirDiagnosticWarning, loc, "%s", message);
  return !s->is_strict;
}

static bool report_unchecked(step *s, MlirOperation op, const char *reason) {
  s->has_unchecked_function = true;
  const char *where =
      qo_is(op, "func.func") ? qo_arena_printf(&s->arena, " on @%s", qo_symbol_name(op)) : "";
  return warn(s, qo_loc(op),
              qo_arena_printf(&s->arena, "-%s is unchecked%s: %s", s->pass->name, where, reason));
}

static bool report_doubt(step *s, const char *function, qo_rewrite rewrite, qo_finding finding) {
  const char *summary =
      summarize(&s->arena, (qo_test_case){s->pass, .function = function}, rewrite);
  return warn(
      s, finding.loc,
      qo_arena_printf(&s->arena, "%s, but only for NaN or infinity: %s", summary, finding.reason));
}

static bool is_untouched(step *s, MlirOperation before, MlirOperation after) {
  if (!qo_same_structure(before, after)) return false;
  qo_ops a = qo_dependencies(&s->arena, s->symbols, s->before, before);
  qo_ops b = qo_dependencies(&s->arena, s->symbols, s->after, after);
  bool is_same = a.count == b.count;
  for (int64_t i = 0; is_same && i < a.count; ++i) is_same = qo_same_structure(a.at[i], b.at[i]);
  return is_same;
}

static bool check_function(step *s, MlirOperation before) {
  const char *name = qo_symbol_name(before);
  MlirOperation after = qo_symbols_lookup(s->symbols, s->after, name);
  if (!qo_is(after, "func.func")) return report_unchecked(s, before, "the pass removed it");
  if (is_untouched(s, before, after)) return true;
  if (s->pass->promise == QO_NO_PROMISE)
    return report_unchecked(s, before, "the pass makes no promise about results");

  const char *const *paths = input_paths(before);
  qo_finding finding = s->pass->promise == QO_LOSSY && s->pass->calibration && !*paths
                           ? qo_compare_on_calibration(before, after, s->pass->calibration)
                           : qo_compare_functions(before, after, s->pass->promise, paths);
  if (finding.verdict == QO_UNCHECKED) return report_unchecked(s, before, finding.reason);
  if (finding.verdict == QO_DIFFERS)
    return report_difference(&s->arena, (qo_test_case){s->pass, s->before, name}, finding);
  if (finding.verdict == QO_DIFFERS_IF_NOT_FINITE && !s->doubtful_function) {
    s->doubtful_function = name;
    s->doubt = finding;
  }
  if (s->pass->promise == QO_LOSSY)
    qo_diagnose(MlirDiagnosticRemark, qo_loc(before), "-%s is lossy: the results of @%s %s",
                s->pass->name, name,
                finding.sqnr == INFINITY
                    ? "are the same"
                    : qo_arena_printf(&s->arena, "have an SQNR of %.1f dB", finding.sqnr));
  return true;
}

//===--- Its rewrites -------------------------------------------------------------------------===//

static void mark_reached(step *s, MlirOperation module, const char *name) {
  MlirOperation func = qo_symbols_lookup(s->symbols, module, name);
  if (QO_IS_NULL(func)) return;
  qo_map_set(&s->arena, &s->is_reached, qo_symbol_name(func), s);
  qo_ops callees = qo_dependencies(&s->arena, s->symbols, module, func);
  for (int64_t i = 0; i < callees.count; ++i)
    if (qo_is(callees.at[i], "func.func"))
      qo_map_set(&s->arena, &s->is_reached, qo_symbol_name(callees.at[i]), s);
}

// Passes run on several functions at once, and finish them in any order.
static int by_function(const void *a, const void *b) {
  const qo_checked_rewrite *x = *(qo_checked_rewrite *const *)a,
                           *y = *(qo_checked_rewrite *const *)b;
  int order = strcmp(x->function, y->function);
  return order ? order : QO_COMPARE(x, y);
}

typedef QO_LIST(const qo_checked_rewrite *) rewrite_list;

static rewrite_list select_rewrites(step *s, qo_ops funcs, const qo_ledger *ledger) {
  for (int64_t i = 0; ledger->count > 0 && i < funcs.count; ++i) {
    mark_reached(s, s->before, qo_symbol_name(funcs.at[i]));
    mark_reached(s, s->after, qo_symbol_name(funcs.at[i]));
  }
  rewrite_list list = {0};
  for (int64_t i = 0; i < ledger->count; ++i)
    if (!chosen_entry(s->before) || qo_map_get(&s->is_reached, ledger->at[i].function))
      QO_PUSH(&s->arena, &list, &ledger->at[i]);
  if (list.count) qsort((void *)list.at, (size_t)list.count, sizeof *list.at, by_function);
  return list;
}

// One that cannot be checked on its own still is if the whole module's runs go through it.
static bool is_checked(const step *s, const qo_checked_rewrite *r) {
  return r->finding.verdict != QO_UNCHECKED ||
         (!s->has_unchecked_function && (!r->is_nested || s->pass->promise == QO_LOSSY) &&
          (!*r->function || qo_map_get(&s->is_reached, r->function)));
}

static void count_rewrites(const step *s, rewrite_list list, qo_coverage *coverage) {
  int64_t checked = 0;
  for (int64_t i = 0; i < list.count; ++i) checked += is_checked(s, list.at[i]);
  coverage->checked_rewrites += checked;
  coverage->unchecked_rewrites += list.count - checked;
  if (checked > 0 || !s->has_unchecked_function)
    coverage->checked_passes++;
  else if (list.count == 0)
    coverage->unchecked_passes++;
}

// Each pattern is warned of once.
static bool report_rewrites(step *s, rewrite_list list) {
  for (int64_t i = 0; i < list.count; ++i)
    if (list.at[i]->finding.verdict == QO_DIFFERS)
      return report_wrong_rewrite(&s->arena, s->pass, list.at[i]);
  bool ok = true;
  qo_map is_warned_of = {0};
  for (int64_t i = 0; i < list.count; ++i) {
    const qo_checked_rewrite *r = list.at[i];
    bool is_doubtful = r->finding.verdict == QO_DIFFERS_IF_NOT_FINITE;
    if (qo_map_get(&is_warned_of, r->rewrite.pattern) ||
        (!is_doubtful && (!s->is_strict || is_checked(s, r))))
      continue;
    qo_map_set(&s->arena, &is_warned_of, r->rewrite.pattern, s);
    if (is_doubtful)
      ok &= report_doubt(s, r->function, r->rewrite, r->finding);
    else
      ok &= warn(s, r->rewrite.loc,
                 qo_arena_printf(&s->arena, "%s is unchecked in -%s: %s",
                                 qo_rewrite_text(&s->arena, r->rewrite), s->pass->name,
                                 r->finding.reason));
  }
  if (is_warned_of.count > 0 || !s->doubtful_function) return ok;
  return report_doubt(s, s->doubtful_function, (qo_rewrite){0}, s->doubt);
}

bool qo_check_step(const qo_checked_pass *pass, MlirOperation before, MlirOperation after,
                   const qo_ledger *ledger, qo_coverage *coverage) {
  if (qo_same_structure(before, after)) return true;
  step s = {.pass = pass,
            .before = before,
            .after = after,
            .symbols = qo_symbols_create(),
            .is_strict = qo_option_bool(qo_flags(qo_context(before)), "numerics-strict")};
  qo_ops funcs = qo_checked_functions(&s.arena, before);
  bool ok =
      funcs.count > 0 || report_unchecked(&s, before, "there is no public function to execute");
  for (int64_t i = 0; ok && i < funcs.count; ++i) ok = check_function(&s, funcs.at[i]);
  rewrite_list rewrites = select_rewrites(&s, funcs, ledger);
  ok = ok && report_rewrites(&s, rewrites);
  count_rewrites(&s, rewrites, coverage);
  qo_symbols_destroy(s.symbols);
  qo_arena_clear(&s.arena);
  return ok;
}

static const char *counted(qo_arena *arena, int64_t count, const char *one, const char *several) {
  return qo_arena_printf(arena, "%" PRId64 " %s", count, count == 1 ? one : several);
}

const char *qo_coverage_text(qo_arena *arena, qo_coverage coverage) {
  const char *text = qo_arena_printf(
      arena, "%s in %s checked, %" PRId64 " unchecked",
      counted(arena, coverage.checked_rewrites, "rewrite", "rewrites"),
      counted(arena, coverage.checked_passes, "pass", "passes"), coverage.unchecked_rewrites);
  if (coverage.unchecked_passes == 0) return text;
  return qo_arena_printf(arena, "%s; %s unchecked as a whole", text,
                         counted(arena, coverage.unchecked_passes, "pass", "passes"));
}
