// Holds one pass to its promise, and says what came of it.
#include "lib/debug/numerics/check.h"

#include "lib/ir/limits.h"
#include "lib/support/printable.h"

#include <math.h>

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
static qo_ops checked_functions(qo_arena *arena, MlirOperation module) {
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
  bool ok = qo_samples_open(func, input_paths(func), QO_KEEPS_RESULTS, &samples, error);
  qo_workspace *ws = qo_limited_workspace(qo_context(func));
  qo_scope scope = qo_scope_begin(ws);
  qo_arena arena = {0};
  qo_tensors arguments;
  for (int64_t i = 0; ok && i < samples.count; ++i) {
    ok = qo_samples_read(ws, &arena, &samples, i, &arguments, error);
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
  qo_ops funcs = checked_functions(&arena, module);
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

static const char *summarize(qo_arena *arena, qo_test_case test, const char *pattern) {
  const char *through = pattern ? qo_arena_printf(arena, " through the pattern %s", pattern) : "";
  return qo_arena_printf(arena, "-%s changed the results of @%s%s", test.pass->name,
                         qo_printable(arena, test.function), through);
}

static void write_reproducer(qo_arena *arena, qo_test_case test, qo_blame blame, MlirLocation loc) {
  const char *path = qo_option_string(qo_flags(qo_context(test.module)), "numerics-reproducer");
  if (!*path) return;
  if (blame.finding.verdict != QO_DIFFERS) {
    qo_diagnose(MlirDiagnosticWarning, loc,
                "there is no reproducer: the pass alone does not do this again on one sample");
    return;
  }
  qo_test_case small = qo_shrink(test, blame);
  qo_error error;
  if (qo_write_reproducer(small, summarize(arena, small, blame.rewrite.pattern), path, &error))
    qo_diagnose(MlirDiagnosticRemark, loc, "wrote a reproducer to '%s'", path);
  else
    qo_error_at(loc, "%s", error.message);
  mlirOperationDestroy(small.module);
}

static bool report_difference(qo_arena *arena, qo_test_case test, qo_finding finding) {
  MlirOperation func = qo_find_function(test.module, test.function);
  embed_inputs(func, finding.inputs);
  qo_blame blame = qo_find_blame(test);
  qo_rewrite rewrite = blame.rewrite;
  if (rewrite.pattern) finding = blame.finding;
  qo_error_at(finding.loc, "%s: %s", summarize(arena, test, rewrite.pattern), finding.reason);
  if (rewrite.pattern && !mlirLocationEqual(rewrite.loc, finding.loc))
    qo_diagnose(MlirDiagnosticRemark, rewrite.loc, "%s was applied to this '%s'", rewrite.pattern,
                mlirIdentifierStr(rewrite.root).data);
  write_reproducer(arena, test, blame, qo_loc(func));
  return false;
}

//===--- One step -----------------------------------------------------------------------------===//

typedef struct {
  qo_arena arena;
  const qo_checked_pass *pass;
  MlirOperation before, after;
  qo_symbols *symbols;
} step;

static bool report_unchecked(const step *s, MlirOperation op, const char *reason) {
  if (qo_is(op, "func.func"))
    qo_diagnose(MlirDiagnosticWarning, qo_loc(op), "-%s is unchecked on @%s: %s", s->pass->name,
                qo_symbol_name(op), reason);
  else
    qo_diagnose(MlirDiagnosticWarning, qo_loc(op), "-%s is unchecked: %s", s->pass->name, reason);
  return true;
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

  qo_finding finding = qo_compare_functions(before, after, s->pass->promise, input_paths(before));
  if (finding.verdict == QO_UNCHECKED) return report_unchecked(s, before, finding.reason);
  if (finding.verdict == QO_DIFFERS)
    return report_difference(&s->arena, (qo_test_case){s->pass, s->before, name}, finding);
  if (s->pass->promise == QO_LOSSY)
    qo_diagnose(MlirDiagnosticRemark, qo_loc(before), "-%s is lossy: the results of @%s %s",
                s->pass->name, name,
                finding.sqnr == INFINITY
                    ? "are the same"
                    : qo_arena_printf(&s->arena, "have an SQNR of %.1f dB", finding.sqnr));
  return true;
}

bool qo_check_step(const qo_checked_pass *pass, MlirOperation before, MlirOperation after) {
  if (qo_same_structure(before, after)) return true;
  step s = {.pass = pass, .before = before, .after = after, .symbols = qo_symbols_create()};
  qo_ops funcs = checked_functions(&s.arena, before);
  if (funcs.count == 0) report_unchecked(&s, before, "there is no public function to execute");
  bool ok = true;
  for (int64_t i = 0; ok && i < funcs.count; ++i) ok = check_function(&s, funcs.at[i]);
  qo_symbols_destroy(s.symbols);
  qo_arena_clear(&s.arena);
  return ok;
}
