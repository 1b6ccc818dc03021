#include "lib/driver/instrumentation.h"

#include "lib/debug/numerics/numerics.h"
#include "lib/ir/callbacks.h"
#include "lib/ir/explain.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/registry.h"

#include <stdlib.h>
#include <string.h>

struct qo_pass_watch {
  qo_explainer *explainer; // Either may be NULL.
  qo_verifier *verifier;
};

bool qo_check_flags(MlirContext context) {
  const qo_options *flags = qo_flags(context);
  qo_error error;
  return (qo_check_disabled_patterns(flags, &error) && qo_check_explain_flags(flags, &error) &&
          qo_check_numerics_flags(flags, &error)) ||
         qo_error_at(mlirLocationUnknownGet(context), "%s", error.message);
}

bool qo_pass_watch_create(MlirContext context, qo_pass_watch **out_watch) {
  *out_watch = NULL;
  if (!qo_check_flags(context)) return false;
  const qo_options *flags = qo_flags(context);
  bool explains = qo_option_is_set(flags, "explain");
  bool verifies = qo_option_bool(flags, "verify-numerics");
  if (!explains && !verifies) return true;
  // The verifier executes whatever it finds, on the threads of the pass.
  if (verifies) qo_load_needed_dialects(context, NULL);
  *out_watch = qo_alloc(1, sizeof **out_watch);
  **out_watch = (qo_pass_watch){explains ? qo_explainer_create(flags) : NULL,
                                verifies ? qo_verifier_create() : NULL};
  return true;
}

void qo_pass_watch_destroy(qo_pass_watch *watch) {
  qo_explainer_destroy(watch->explainer);
  qo_verifier_destroy(watch->verifier);
  free(watch);
}

static qo_checked_pass describe_ours(qo_arena *arena, const qo_pass_def *def,
                                     const char *const *values) {
  qo_string options = {0};
  for (int64_t i = 0; def->options && def->options[i].name; ++i)
    if (values[i]) qo_pipeline_option(arena, &options, def->options[i].name, values[i]);
  return (qo_checked_pass){
      def->name,
      options.text ? qo_arena_printf(arena, "%s{%s}", def->name, options.text + 1) : def->name,
      def->promise};
}

// MLIR's general passes all keep results.
static qo_checked_pass describe_general(qo_arena *arena, const char *text) {
  return (qo_checked_pass){qo_arena_copy(arena, text, strcspn(text, "{")), text, QO_KEEPS_RESULTS};
}

bool qo_pass_watch_tell(qo_pass_watch *watch, qo_pass_event event, MlirOperation anchor,
                        const qo_pass_def *def, const char *const *values, const char *text) {
  if (event == QO_PASS_BEGINS) {
    if (watch->explainer) qo_remarks_hold();
    return !watch->verifier || qo_verifier_enter(watch->verifier, anchor, !def && !*text);
  }
  if (watch->explainer) qo_remarks_release(watch->explainer, anchor);
  if (!watch->verifier) return true;
  qo_arena arena = {0};
  qo_checked_pass pass = def ? describe_ours(&arena, def, values) : describe_general(&arena, text);
  bool ok = qo_verifier_leave(watch->verifier, anchor, event == QO_PASS_ENDED ? &pass : NULL);
  qo_arena_clear(&arena);
  return ok;
}
