#include "lib/driver/instrumentation.h"

#include "lib/debug/numerics/numerics.h"
#include "lib/ir/explain.h"
#include "lib/ir/option_syntax.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/tally.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  qo_pass_watch watch;
  qo_explainer *explainer; // Any may be NULL.
  qo_tally *tally;
  qo_verifier *verifier;
} instruments;

bool qo_check_flags(MlirContext context) {
  const qo_options *flags = qo_flags(context);
  qo_error error;
  return (qo_check_disabled_patterns(flags, &error) && qo_check_explain_flags(flags, &error) &&
          qo_check_numerics_flags(flags, &error)) ||
         qo_error_at(mlirLocationUnknownGet(context), "%s", error.message);
}

static void destroy(qo_pass_watch *watch) {
  instruments *all = (instruments *)watch;
  qo_explainer_destroy(all->explainer);
  qo_tally_finish(all->tally);
  qo_verifier_destroy(all->verifier);
  free(all);
}

static bool tell(qo_pass_watch *watch, qo_pass_event event, MlirOperation anchor,
                 const qo_pass_def *def, const char *text) {
  const instruments *all = (instruments *)watch;
  if (def && def->has_stages) return true;
  if (event == QO_PASS_BEGINS) {
    if (all->explainer) qo_remarks_hold();
    if (all->tally) qo_tally_enter(all->tally, text);
    return !all->verifier || qo_verifier_enter(all->verifier, anchor, !*text);
  }
  if (all->tally) qo_tally_leave();
  if (all->explainer) qo_remarks_release(all->explainer, anchor);
  if (!all->verifier) return true;
  qo_arena arena = {0};
  // MLIR's general passes all keep results.
  qo_checked_pass pass = {qo_arena_copy(&arena, text, strcspn(text, "{")),
                          qo_protect_quotes(&arena, text), def ? def->promise : QO_KEEPS_RESULTS};
  bool ok = qo_verifier_leave(all->verifier, anchor, event == QO_PASS_ENDED ? &pass : NULL);
  qo_arena_clear(&arena);
  return ok;
}

bool qo_instrument(MlirContext context, qo_pass_watch **out_watch) {
  *out_watch = NULL;
  if (!qo_check_flags(context)) return false;
  const qo_options *flags = qo_flags(context);
  bool explains = qo_option_is_set(flags, "explain");
  bool verifies = qo_option_bool(flags, "verify-numerics");
  qo_tally *tally = qo_tally_create(context);
  if (!explains && !verifies && !tally) return true;
  // The verifier executes whatever it finds, on the threads of the pass.
  if (verifies) qo_load_needed_dialects(context, NULL);
  instruments *all = qo_alloc(1, sizeof *all);
  *all = (instruments){{tell, destroy},
                       explains ? qo_explainer_create(flags) : NULL,
                       tally,
                       verifies ? qo_verifier_create() : NULL};
  *out_watch = &all->watch;
  return true;
}
