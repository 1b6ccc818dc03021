// Running a pass or expanding a pipeline from its row.
#include "quant-opt/pass.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/activity.h"
#include "lib/ir/context.h"
#include "lib/ir/hooks.h"
#include "lib/ir/internal.h"
#include "lib/ir/option_syntax.h"
#include "lib/ir/options.h"
#include "lib/ir/registry.h"

#include <stdio.h>

typedef struct {
  qo_options options;
  qo_error mistake; // Empty until an option is read that the row lacks.
} pass_options;

static void note_unknown_option(void *owner, const char *name) {
  qo_fail(&((pass_options *)owner)->mistake, "reads the option '%s', which it does not declare",
          name);
}

static bool read_options(qo_arena *arena, const qo_pass_def *def, const char *text,
                         pass_options *out, qo_error *error) {
  *out->mistake.message = '\0';
  if (!qo_options_parse(arena, def->options, text, &out->options, error))
    return qo_fail(error, "-%s: %s\n", def->name, error->message);
  out->options.on_unknown = note_unknown_option;
  out->options.owner = out;
  return true;
}

const char *const *qo_check_options(qo_arena *arena, const qo_pass_def *def, const char *options,
                                    qo_error *error) {
  pass_options read;
  if (!read_options(arena, def, options, &read, error)) return NULL;
  const char **spellings = QO_NEW(arena, const char *, read.options.all.count);
  for (int64_t i = 0; i < read.options.all.count; ++i)
    spellings[i] = read.options.all.at[i].spelling;
  return spellings;
}

// On this thread. What a pass runs is its own work, and gets no watch of its own.
static _Thread_local qo_builder *running_pass;

static bool run_row(qo_builder *b, MlirOperation anchor) {
  const qo_pass_def *def = b->internals->pass;
  return def->run ? def->run(b, anchor) : qo_apply_patterns(b, anchor, def->patterns, 0);
}

static bool run_wrapped(qo_builder *b, MlirOperation anchor) {
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i)
    if (dialect->wrap_pass && !qo_bridge_is_unloaded(b->context, qo_ref(dialect->name)))
      return dialect->wrap_pass(b, anchor, b->internals->pass, run_row);
  return run_row(b, anchor);
}

bool qo_run_pass(const qo_pass_def *def, const char *options, void *pass, MlirOperation anchor) {
  qo_builder *b = qo_builder_create_for(def, qo_context(anchor));
  qo_error error;
  pass_options read;
  read_options(b->arena, def, options, &read, &error); // qo_check_options passed them.
  b->options = &read.options;
  int64_t mistakes = qo_mistake_count(b->context);
  b->loc = qo_loc(anchor);
  b->internals->bridge_pass = pass;
  b->internals->caller = running_pass;
  running_pass = b;
  bool ok = run_wrapped(b, anchor);
  running_pass = b->internals->caller;
  if (*read.mistake.message)
    qo_report_mistake(qo_loc(anchor), "-%s %s", def->name, read.mistake.message);
  ok = ok && !b->internals->aborted && qo_mistake_count(b->context) == mistakes;
  if (!ok) qo_note_failure();
  qo_builder_destroy(b);
  // What a pass has printed comes before the module, which bypasses this buffer.
  fflush(stdout);
  return ok;
}

const char *qo_expand_pipeline(qo_arena *arena, const qo_pass_def *def, const char *options,
                               qo_error *error) {
  pass_options read;
  if (!read_options(arena, def, options, &read, error)) return NULL;
  qo_string pipeline = {0};
  bool ok = def->expand(arena, &read.options, &pipeline, error);
  if (*read.mistake.message) ok = qo_fail(error, "%s", read.mistake.message);
  if (ok) return pipeline.text ? qo_protect_quotes(arena, pipeline.text) : "";
  qo_fail(error, "-%s: %s\n", def->name, error->message);
  return NULL;
}

bool qo_run_pipeline(qo_builder *b, MlirOperation op, const char *pipeline) {
  qo_pass_watch *watch = NULL;
  bool ok = (running_pass || qo_make_watch(b->context, &watch)) &&
            qo_bridge_run_pipeline(b->internals->bridge_pass, watch, op,
                                   qo_protect_quotes(b->arena, pipeline));
  qo_symbols_forget_all(b);
  mlirRewriterBaseClearInsertionPoint(b->rewriter);
  return ok;
}
