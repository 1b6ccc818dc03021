#include "lib/driver/instrumentation.h"

#include "lib/debug/fuzz/fuzz.h"
#include "lib/debug/numerics/numerics.h"
#include "lib/ir/explain.h"
#include "lib/ir/option_syntax.h"
#include "lib/ir/options.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/tally.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  qo_pass_watch watch;
  qo_explainer *explainer; // Any may be NULL.
  qo_tally *tally;
  qo_verifier *verifier;
  qo_arena arena;
  const char *const *calibration;
} instruments;

bool qo_check_flags(MlirContext context) {
  const qo_options *flags = qo_flags(context);
  qo_error error;
  return (qo_check_disabled_patterns(flags, &error) && qo_check_explain_flags(flags, &error) &&
          qo_check_numerics_flags(flags, &error) && qo_check_fuzz_flags(flags, &error)) ||
         qo_error_at(mlirLocationUnknownGet(context), "%s", error.message);
}

static void destroy(qo_pass_watch *watch) {
  instruments *all = (instruments *)watch;
  qo_explainer_destroy(all->explainer);
  qo_tally_finish(all->tally);
  qo_verifier_destroy(all->verifier);
  qo_arena_clear(&all->arena);
  free(all);
}

static bool begin_pass(const instruments *all, MlirOperation anchor, const qo_checked_pass *pass) {
  if (all->explainer) qo_remarks_hold();
  if (all->tally) qo_tally_enter(all->tally, pass->name);
  qo_rewrite_observer *observer = NULL;
  bool ok = !all->verifier || qo_verifier_enter(all->verifier, anchor, pass, &observer);
  qo_activity_begin(anchor, pass->name, observer);
  return ok;
}

static bool end_pass(const instruments *all, MlirOperation anchor, const qo_checked_pass *pass,
                     bool has_failed) {
  bool ok = qo_activity_end(has_failed);
  if (all->tally) qo_tally_leave();
  if (all->explainer) qo_remarks_release(all->explainer, anchor);
  return (!all->verifier || qo_verifier_leave(all->verifier, anchor, pass, has_failed || !ok)) &&
         ok;
}

// `text` is the pass with its options.
static void note_calibration(instruments *all, const qo_pass_def *def, const char *text) {
  const char *braces = strchr(text, '{');
  qo_options options;
  qo_error error;
  if (!braces || !qo_options_parse(&all->arena, def->options, qo_unwrap(&all->arena, braces, "{"),
                                   &options, &error))
    return;
  for (const qo_option *option = options.all.at; option < options.all.at + options.all.count;
       ++option)
    if (option->def->kind == QO_OPTION_LIST && option->text &&
        qo_str_index(option->def->name, QO_NAMES("calibration", "data")) >= 0)
      all->calibration = qo_option_list(&options, option->def->name);
}

static bool tell(qo_pass_watch *watch, qo_pass_event event, MlirOperation anchor,
                 const qo_pass_def *def, const char *text) {
  instruments *all = (instruments *)watch;
  if (all->verifier && def && event == QO_PASS_BEGINS && qo_is(anchor, "builtin.module"))
    note_calibration(all, def, text);
  if (def && def->has_stages) return true;
  qo_arena arena = {0};
  // MLIR's general passes all keep results.
  qo_checked_pass pass = {qo_arena_copy(&arena, text, strcspn(text, "{")),
                          qo_protect_quotes(&arena, text), def ? def->promise : QO_KEEPS_RESULTS,
                          all->calibration};
  bool ok = event == QO_PASS_BEGINS ? begin_pass(all, anchor, &pass)
                                    : end_pass(all, anchor, &pass, event == QO_PASS_FAILED);
  qo_arena_clear(&arena);
  return ok;
}

bool qo_instrument_with_coverage(MlirContext context, qo_coverage *coverage,
                                 qo_pass_watch **out_watch) {
  *out_watch = NULL;
  if (!qo_check_flags(context)) return false;
  const qo_options *flags = qo_flags(context);
  bool explains = qo_option_is_set(flags, "explain");
  bool verifies = qo_option_bool(flags, "verify-numerics");
  // The verifier executes whatever it finds, on the threads of the pass.
  if (verifies) qo_load_needed_dialects(context, NULL);
  instruments *all = qo_alloc(1, sizeof *all);
  *all = (instruments){{tell, destroy},
                       explains ? qo_explainer_create(flags) : NULL,
                       qo_tally_create(context),
                       verifies ? qo_verifier_create(coverage) : NULL};
  *out_watch = &all->watch;
  return true;
}

bool qo_instrument(MlirContext context, qo_pass_watch **out_watch) {
  return qo_instrument_with_coverage(context, NULL, out_watch);
}
